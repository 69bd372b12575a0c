#pragma once

#include <lockstow/sim/core/game.hpp>
#include <lockstow/sim/rules/content/content.hpp>
#include <lockstow/sim/rules/detail/gate/command_log.hpp>
#include <lockstow/sim/rules/events.hpp>
#include <lockstow/sim/rules/trade_views.hpp>
#include <lockstow/sim/rules/transaction.hpp>
#include <lockstow/sim/rules/views.hpp>

namespace lockstow {

namespace rules {
class Gate;
}

/// The most that one world holds; a command that would pass these is refused (`over_limit`). Lower them to get a
/// small `World::max_save_size`.
struct WorldLimits {
    std::uint32_t actors = 4'000'000;  ///< counting controllers whose actor is gone
    std::uint32_t stacks = 100'000'000;
    std::uint32_t traits = 100'000'000;
    std::uint32_t tag_parts = 100'000'000;
    std::uint32_t spawners = 1'000'000;

    LOCKSTOW_SERIALIZE(actors, stacks, traits, tag_parts, spawners)
    bool operator==(const WorldLimits&) const = default;
};

/// These are part of the state, so a snapshot brings its own.
struct WorldSettings {
    std::uint8_t players = 1;
    std::uint64_t seed = 0;
    bool cheats = false;  ///< players may issue authority commands
    WorldLimits limits;
};

/// The game's own say in the rules. Each answer must depend on simulation state alone, and must not read the World,
/// which is in the middle of a change. Recordings keep the answers.
class Predicates {
public:
    virtual ~Predicates() = default;

    /// Whether a container that would otherwise take an item may.
    [[nodiscard]] virtual bool accepts(ActorId /*actor*/, ContainerId /*container*/, ItemId /*item*/) const {
        return true;
    }
    /// Whether an actor may draw or stow a stack.
    [[nodiscard]] virtual bool allows(ActorId /*actor*/, HandAction /*action*/, StackId /*stack*/,
                                      ItemId /*item*/) const {
        return true;
    }

    struct Attempt {
        ActorId actor;  ///< whose command it is
        ItemAction action = ItemAction::take;
        ActorId owner;  ///< who has the stack; none while it is on its way from the ground, a shop or a trade
        StackView stack;
        std::span<const Trait> traits;  ///< valid during the call
    };
    /// Whether a command may do that to a stack. A stack that is to leave its container is asked about for `take`, and
    /// then for each other action that applies.
    [[nodiscard]] virtual bool permits(const Attempt& /*attempt*/) const { return true; }

    struct Range {
        ActorId actor;
        Vec2 from;
        Vec2 to;
        ActorId other;  ///< what is at `to`, unless it is a ground stack or a spawner
        bool within_pickup_range = false;
    };
    /// The test of range for pickups and transfers.
    [[nodiscard]] virtual bool in_range(const Range& range) const { return range.within_pickup_range; }
    /// How far a pickup looks for things to ask `in_range` about, if that may be further than `pickup_range`.
    [[nodiscard]] virtual std::optional<Fixed> search_radius(ActorId /*actor*/) const { return {}; }
};

/// Inventories, equipment and belts. Every change is a command; everything else only looks. In each frame, `apply`
/// commands, call `end_frame`, and then read `events` and the queries. One thread uses a world at a time.
class World {
public:
    /// Raised whenever the same commands may give other hashes.
    static constexpr std::uint32_t rules_version = 2;

    /// A world with a store of its own, for an engine that keeps its own state and loop.
    explicit World(ContentPtr content, const WorldSettings& settings = {});
    /// A world whose tables stand beside a game's. Make it before the store starts. The store must outlive it.
    World(Store& store, ContentPtr content, const WorldSettings& settings = {});
    ~World();
    World(const World&) = delete;
    World& operator=(const World&) = delete;

    /// The definitions that the world was made with. The reference lasts as long as the world.
    [[nodiscard]] const Content& content() const;
    /// The same, to copy if it is needed for longer.
    [[nodiscard]] const ContentPtr& shared_content() const;
    /// The settings now in force, which loading a snapshot may have replaced.
    [[nodiscard]] WorldSettings settings() const;
    /// Where the tables are: for history, snapshots, the audit and recording. It lasts as long as the world.
    [[nodiscard]] Store& store() const;
    /// Gives the game its say in later commands; null takes it away. The world keeps the pointer, so the object must
    /// live until it is replaced or the world is gone.
    void set_predicates(const Predicates* predicates);

    // A frame

    /// Begins a frame by firing the timers that are due. `apply` and `end_frame` do this if you have not.
    void advance();
    /// Runs a command now, as the game's own code, which may issue any command for any actor. A refused command changes
    /// nothing.
    Outcome apply(const Command& command);
    /// The same for a player, who must own the actor, and needs cheats for an authority command.
    Outcome apply(Player player, const Command& command);
    /// Applies each player's list of commands, starting with player `frame mod players`. A list stops at the first
    /// bytes that are no command.
    void apply_inputs(const Inputs& inputs);
    /// Runs an entry of a command log again, with its answers in place of the predicates.
    Outcome apply_logged(const LoggedCommand& logged);
    /// What `apply` would do now, or between frames at the start of the next. Nothing changes.
    Preview preview(const Command& command) const;
    Preview preview(Player player, const Command& command) const;
    /// Calls `body(Transaction&)`, and keeps all that it did or none of it: its commands, its writes to the game's own
    /// tables, and its events. Attached objects are not taken back. The outcome is the first refusal, and its `actor`
    /// is the last one spawned. A refused transaction is still logged. Inside the body, `apply` and `transact` become
    /// part of this one, and queries see what it has done so far; do not end the frame there.
    template <class Body>
    Outcome transact(const TransactionSettings& settings, const Body& body) {
        return run_transaction(settings, std::cref(body));
    }
    /// The outcome that `transact` would have now. The body runs, and all that it did to tables is taken back.
    template <class Body>
    Outcome preview_transaction(const TransactionSettings& settings, const Body& body) const {
        return try_transaction(settings, std::cref(body));
    }
    /// Runs `plan`, which may apply commands and look at what they did, and then takes all of it back.
    void rehearse(const std::function<void()>& plan);
    /// Ends the frame of the whole store, and returns its hash. Inside a `Game`, `Game::advance` does this.
    Hash end_frame() { return store().end_frame(); }
    /// The frame being run, or between frames the next one.
    [[nodiscard]] Frame frame() const { return store().frame(); }
    /// The hash of the whole store. Compare it between frames to see whether two worlds agree.
    [[nodiscard]] Hash hash() const { return store().hash(); }

    /// The events of the frame being run, or between frames of the last one. The range is valid until the next command,
    /// frame, rewind or load, so copy those that you want to keep.
    [[nodiscard]] Events<Event> events() const { return store().events<Event>(); }
    /// The events of the latest `apply`, or of the timers after `advance`. Valid for as long as `events`.
    [[nodiscard]] Events<Event> latest_events() const;
    /// Turns the gathering of `explanations` on or off. It is for debugging, and changes no outcome and no hash.
    void explain(bool on);
    /// Why things did not happen in the latest `apply` or `advance`. Valid until the next of those, or
    /// `explain(false)`.
    [[nodiscard]] std::span<const Explanation> explanations() const;

    // Inside someone else's rollback

    /// No snapshot of the rules' tables is larger, given the world's limits.
    [[nodiscard]] std::uint64_t max_save_size() const;
    /// Writes a snapshot between frames, without allocating. Gives the bytes written, or 0 if they do not fit.
    [[nodiscard]] std::size_t save(std::span<std::uint8_t> buffer) const { return store().save(buffer); }
    /// Goes back to what `save` wrote, reusing the world's memory. For bytes from elsewhere, use `load`.
    Status restore(ByteSpan snapshot) { return store().restore(snapshot); }
    /// Loads and checks a snapshot from a file or a peer. On an error nothing changes. If it was saved with other
    /// content, stacks may have to move, or be left out; `options` can ask for a report of that, or refuse it.
    Status load(ByteSpan snapshot, const LoadOptions& options = {}) { return store().load(snapshot, options); }
    /// Applies a `Load` as the game's own code, with the `report` and `strict` of `options`. On an error nothing
    /// changes.
    Status load_actor(ActorId actor, ByteSpan save, const LoadOptions& options = {});
    /// The first broken invariant of the whole world, or of one actor, if any.
    [[nodiscard]] Status check_invariants() const;
    [[nodiscard]] Status check_invariants(ActorId actor) const;

    // Queries. Call them at any time but from a predicate. Results are copies that later commands leave alone; text
    // views and pointers in them last as long as the content. An actor or a container that does not exist has nothing.

    /// Every actor, in order of id.
    [[nodiscard]] std::vector<ActorId> actors() const;
    [[nodiscard]] std::uint32_t actor_count() const;
    /// The id that the next `Spawn` will get.
    [[nodiscard]] ActorId next_actor() const;
    /// An actor's owner, position and what it is busy with.
    [[nodiscard]] std::optional<ActorView> actor(ActorId actor) const;
    /// The name given to `Spawn`, which stays after the actor is removed for as long as its controller does.
    [[nodiscard]] std::string name(ActorId actor) const;
    /// The latest actor that has this `name`, in any letter case, or none.
    [[nodiscard]] ActorId actor_named(std::string_view name) const;
    /// Whether the actor or its style has this tag or a child of it.
    [[nodiscard]] bool has_tag(ActorId actor, std::string_view tag) const;
    /// Whether no reach and no move is running anywhere.
    [[nodiscard]] bool settled() const;
    /// In the order that the actor's kind lists them.
    [[nodiscard]] std::vector<ContainerId> containers(ActorId actor) const;
    [[nodiscard]] std::uint32_t stack_count(ActorId actor) const;
    /// All of an actor's stacks in stack order: by container, then by position, and then what those hold.
    [[nodiscard]] std::vector<StackView> stacks(ActorId actor) const;
    /// The stack that a command would take this reference to mean.
    [[nodiscard]] std::optional<StackView> stack(ActorId actor, const StackRef& stack) const;
    /// What lies in the containers of one of an actor's stacks, in stack order. Ask again for what those hold.
    [[nodiscard]] std::vector<StackView> contents(ActorId actor, const StackRef& holder) const;
    /// Why a container is shut to `actor`'s player, or `Refusal::none` if it is open. For another actor's container
    /// or a held one, say where it is: `access(hero, box, {.of = chest})`.
    [[nodiscard]] Refusal access(ActorId actor, ContainerId container, const Within& within = {}) const;
    /// What `Open` has opened for the actor.
    [[nodiscard]] std::vector<OpeningView> openings(ActorId actor) const;
    /// The values, such as durability, that belong to one stack, whether an actor has it or it lies on the ground.
    [[nodiscard]] std::vector<Trait> traits(StackId stack) const;
    [[nodiscard]] std::optional<Fixed> trait(StackId stack, TraitId trait) const;
    /// How many of an item the actor has in all of its containers, at any depth.
    [[nodiscard]] std::uint64_t count(ActorId actor, ItemId item) const;
    /// The total of what is in the container, at any depth.
    [[nodiscard]] Weight weight(ActorId actor, ContainerId container, const Within& within = {}) const;
    /// The first container that `Give` would put some in, or none if it would be refused.
    ContainerId route(ActorId actor, ItemId item, std::uint32_t count = 1) const;

    /// The selected slot of a hotbar, if there is one.
    [[nodiscard]] std::optional<std::uint32_t> active_slot(ActorId actor, ContainerId hotbar) const;
    /// The stack in hand that occupies a place.
    [[nodiscard]] std::optional<StackView> in_place(ActorId actor, std::string_view place) const;
    /// What the actor's equipped and drawn stacks let it do. Ask again after a command.
    [[nodiscard]] std::vector<Grant> abilities(ActorId actor) const;
    /// A stat's base, and what the actor's equipped and drawn stacks add to it.
    [[nodiscard]] Fixed stat(ActorId actor, std::string_view stat) const;
    /// What `SetStat` last set, or 0.
    [[nodiscard]] Fixed base_stat(ActorId actor, std::string_view stat) const;
    /// Whether the actor's stats are now at least those that the item requires: for a tooltip. To allow for what it
    /// would displace, preview the command.
    [[nodiscard]] bool meets_requirements(ActorId actor, ItemId item) const;
    /// The stack, such as a two-hander, that keeps an equipment slot empty from another slot.
    [[nodiscard]] std::optional<StackView> blocker(ActorId actor, const Address& slot, const Within& within = {}) const;
    /// The frames from `frame()` until the actor may use the item again; 0 if no cooldown is in the way.
    [[nodiscard]] std::uint32_t cooldown_left(ActorId actor, ItemId item) const;
    /// The models to attach to the actor when drawing it.
    [[nodiscard]] std::vector<Shown> shown(ActorId actor) const;
    /// Bytes for `Load`; empty if there is no such actor.
    [[nodiscard]] Bytes save_actor(ActorId actor) const;

    /// One entry for each slot, empty or not, for drawing the belt.
    [[nodiscard]] std::vector<SlotView> belt(ActorId actor) const;
    /// The slot of the driver, the weapon in hand that the actor fights with, if there is one.
    [[nodiscard]] std::optional<Slot> driver_slot(ActorId actor) const;
    /// How many of the belt's slots hold this item.
    [[nodiscard]] std::uint32_t belt_copies(ActorId actor, ItemId item) const;
    /// How many of the belt's slots may hold this item. 0 is no limit.
    [[nodiscard]] std::uint32_t belt_limit(ActorId actor, ItemId item) const;
    /// Whether `Assign` would succeed now: for highlighting slots during a drag.
    bool can_assign(ActorId actor, const StackRef& stack, Slot slot) const {
        return static_cast<bool>(preview(Assign{actor, stack, slot}).outcome);
    }
    /// The assets that the belt's items show, each once, in alphabetical order.
    [[nodiscard]] std::vector<std::string_view> belt_assets(ActorId actor) const;

    /// Every stack on the ground, in order of id.
    [[nodiscard]] std::vector<GroundView> ground() const;
    /// Those within `radius`. It uses an index, so prefer it in a large world.
    [[nodiscard]] std::vector<GroundView> ground_near(Vec2 position, Fixed radius) const;
    /// All that is inside a stack on the ground, at any depth, in order of id.
    [[nodiscard]] std::vector<StackView> ground_contents(StackId holder) const;
    /// How many of an item lie on the ground anywhere, leaving out what is inside holders.
    [[nodiscard]] std::uint64_t ground_count(ItemId item) const;
    /// Every spawner, with the frame from which it has an item to give.
    [[nodiscard]] std::vector<SpawnerView> spawners() const;

    /// The currency and prices of the shop that an actor keeps, if it keeps one.
    [[nodiscard]] std::optional<ShopView> shop(ActorId keeper) const;
    /// How many of an item the actor's player could pay: what it carries in containers that are open to it.
    [[nodiscard]] std::uint64_t spendable(ActorId actor, ItemId item) const;
    /// The trade between two actors as the first sees it, if there is one. Ask again after a `trade_` event.
    [[nodiscard]] std::optional<TradeView> trade(ActorId actor, ActorId other) const;
    /// Everyone with whom the actor has a trade, in order of id.
    [[nodiscard]] std::vector<ActorId> trade_partners(ActorId actor) const;

private:
    Outcome run_transaction(const TransactionSettings& settings, const std::function<void(Transaction&)>& body);
    Outcome try_transaction(const TransactionSettings& settings, const std::function<void(Transaction&)>& body) const;

    std::unique_ptr<Store> own_store_;
    std::unique_ptr<rules::Gate> gate_;
};

}  // namespace lockstow
