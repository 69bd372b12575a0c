#pragma once

#include <lockstow/sim/rules/actor_save.hpp>
#include <lockstow/sim/rules/detail/gate/arena.hpp>
#include <lockstow/sim/rules/detail/gate/event_queue.hpp>
#include <lockstow/sim/rules/detail/inventory/occupancy.hpp>
#include <lockstow/sim/rules/detail/state/actor_reader.hpp>

// One command or timer in progress. Rules write freely and refuse at any point: the gate undoes what a refused command
// wrote. Most events are not raised by the rules, but worked out at the end from each stack's state before and after.

namespace lockstow::rules {

class Change;

/// A stack as it was before the command.
struct StackBefore {
    StackId id;
    std::uint32_t position = 0;  ///< where to look for it first
    std::uint32_t earlier = 0;   ///< the one before it in its bucket of the `EditLog`, counting from 1
    bool existed = false;
    bool equipped = false;
    bool trait_changed = false;
    bool gone = false;           ///< known to have left, which saves looking for it
    bool known_carried = false;  ///< as the belt last heard; kept only where there are holders
    StackRow row;
};

/// How a stack came to be carried, which decides what the belt does with it.
enum class Arrival : std::uint8_t { fresh, split, product, landed_on_belt };

/// What a command has done to one actor so far: each stack that it touched, as it was before, and a few notes for the
/// belt. Comparing these with the present gives the command's events, so no rule has to raise them. It is not for
/// undoing, which the store's savepoint does. The lists keep their memory from one command to the next.
struct EditLog {
    struct OldSelection {
        ContainerIndex container = 0;
        std::int16_t slot = no_slot;
    };
    struct EmptiedSlot {
        std::int16_t slot = no_slot;
        ItemId item;
        bool ran_out = false;  ///< its stack was used up, and did not go elsewhere
    };
    struct NewStack {
        StackId id;
        Arrival arrival = Arrival::fresh;
    };

    [[nodiscard]] std::uint32_t latest_like(StackId stack) const {
        return ((buckets_in_use >> (stack.value % 64)) & 1U) != 0 ? buckets[stack.value % 64] : 0;
    }

    detail::Buffer<StackBefore> stacks;
    /// The stacks are chained in buckets by the low bits of their ids. These are the latest, counting from 1.
    std::array<std::uint32_t, 64> buckets{};
    std::uint64_t buckets_in_use = 0;
    detail::Buffer<OldSelection> active_slots;
    detail::Buffer<EmptiedSlot> emptied_slots;
    detail::Buffer<NewStack> arrivals;
};

/// Changes one actor and its stacks during a command. Rules write through it rather than to the tables, because it
/// notes in an `EditLog` how each stack was before. Get one from `Change::editor`; it lasts until the command ends.
/// Adding or removing a stack moves the actor's other stacks, so find them again by id.
class ActorEditor : public ActorReader {
public:
    ActorEditor(Change& owner, EditLog& own_edits, ActorId id, const ActorRow& row);

    /// The row, to write to. The reference is valid until a row is added to its table or removed from it.
    ActorRow& edit();
    StackRow& edit(const Stack& stack);
    /// Notes how a stack and its contents are now, ahead of a change that is not to its row.
    StackBefore& remember(const Stack& stack);
    /// The stack that a command names, or null. Rule A3: an item's name prefers a stack that is open to the command.
    [[nodiscard]] const Stack* resolve(const StackRef& stack);
    [[nodiscard]] std::optional<ContainerIndex> resolve(ContainerId container, const Within& within);
    /// The stack as it is now, if the actor still has it.
    [[nodiscard]] const Stack* now(const StackBefore& before) const {
        if (before.gone) return nullptr;
        const bool unmoved = before.position < stacks().size() && stacks()[before.position].key() == before.id;
        return unmoved ? &stacks()[before.position] : find(before.id);
    }
    /// Adds a stack, whose traits are in place. A holder gets its containers, empty.
    void insert(StackId stack, const StackRow& row, Arrival arrival);
    /// Moves a stack, which leaves the belt and the hand if it stops being carried.
    void relocate(const Stack& stack, Location to);
    /// Takes a stack and its contents away from this actor, and leaves their traits for their next owner.
    void release(const Stack& stack);
    /// The same for all stacks, whose events come in the order of the list.
    void release_all(std::span<const OrderedStack> all);
    /// Takes some of a stack. If that is all of it, it is destroyed with its contents, and its slot may pass
    /// to `heir`.
    void reduce(const Stack& stack, std::uint32_t count, StackId heir = {});
    /// Rule N3: tells the belt and the hand of contents that became carried, or ceased to be. False if there were none.
    bool settle_contents();
    /// Call it once the events are out. False if the actor has more held containers than it may.
    bool forget_lost_containers();
    void set_active_slot(ContainerIndex index, std::int16_t slot);
    /// Call after changing the row's belt, config, style or the actor's tags.
    void refresh();

    /// Adds an event about this actor, and returns it for the caller to complete.
    Event& raise(EventKind kind);
    Event& raise(EventKind kind, StackId stack_id, const StackRow& stack);
    Event& raise(EventKind kind, const Stack& stack) { return raise(kind, stack.key(), stack.row); }
    void explain(Omission omission, Reason reason, StackId stack, ItemId item, std::int16_t slot = no_slot,
                 ContainerId in = {}) const;
    void explain(Omission omission, Reason reason, const Stack& stack) const {
        explain(omission, reason, stack.key(), stack->item, stack->slot);
    }
    /// Raises the events for all that has changed.
    void report();

    Change& change;
    EditLog& edits;
    bool slots_changed = false;
    bool has_homeless = false;      ///< a stack may lack an address that it needs
    bool selection_is_set = false;  ///< the command chose the active slots itself
    bool driver_left = false;       ///< the driver left the belt
    bool leaving = false;           ///< the actor is removed once its events are out
    bool receives_gift = false;     ///< rule A5: nothing that arrives is drawn
    bool starting = false;          ///< it is being spawned, so rule E10 keeps nothing from it
    bool may_empty_hand = false;    ///< rule D10: the command is a use or a drop
    bool beat_the_clock = false;    ///< rule D10: it took a stack out of the hand, and must be refused
    bool check_totals = false;      ///< rule I6 is still to be checked for the stacks that arrived
    std::optional<bool> in_range;   ///< of the command's actor, once that has been asked

private:
    /// The caller fills in how the stack was.
    StackBefore& add_to_edits(StackId stack);
    StackBefore* remembered(StackId stack);
    StackBefore& remember_alone(const Stack& stack);
    StackBefore& remember_with_contents(const Stack& stack);
    void stop_carrying(const Stack& stack);
    void release_alone(const Stack& stack);
    void add_containers(StackId holder, const Item& item);
    /// Returns the holder, which has moved in memory.
    const Stack& remove_contents(const Stack& stack, bool destroy);

    bool lost_containers_ = false;
    bool too_many_containers_ = false;
    StackId driver_before_;
    std::span<const BeltFilter> filters_before_;
};

/// What the running command or timer works with: the tables, an editor for each actor involved, the events so far, the
/// game's predicates and scratch memory. The gate has one and reuses it, calling `begin`, the rule, and `finish`.
class Change {
public:
    explicit Change(State& world) : state(world) {}

    void begin() {
        editors_in_use_ = 0;
        events.clear();
        arena.reset();
        grew = false;
        by_player = false;
    }
    /// Runs upkeep for each actor involved and gives out the events, unless that has to refuse the command.
    Refusal finish();

    /// Null if there is no such actor. A command involves at most three.
    ActorEditor* editor(ActorId actor);
    /// The same for the command's own actor, just after `begin`.
    ActorEditor* first_editor(ActorId actor);
    /// The actor whose command or timer this is. There must be one.
    ActorEditor& actor() { return *editors_[acting_]; }
    /// While it lives, the rules take the command for one of that actor's, from its player or from the game.
    class OnBehalfOf;
    /// The frame in which something that starts now and takes `frames` frames ends.
    [[nodiscard]] Frame deadline(std::uint32_t frames) const;
    /// Adds an event, and returns it for the caller to complete.
    Event& raise(EventKind kind) { return events.add({.kind = kind}); }
    StackId new_stack_id() { return {++state.counters.edit().stacks}; }

    // The game's predicates, or their recorded answers.
    bool accepts(const ActorEditor& editor, const Container& container, const Item& item);
    bool allows(const ActorEditor& editor, HandAction action, const Stack& stack);
    /// Whether any of these can give another answer than the usual one.
    [[nodiscard]] bool asks_game() const { return predicates != nullptr || recorded != nullptr; }
    /// Rule A7.
    bool permits(const ActorEditor& owner, ItemAction action, const Stack& stack);
    /// The same for items that may be new or on the ground, and so have no owner.
    bool permits(ActorId owner, ItemAction action, const StackView& stack);
    bool in_range(const ActorEditor& editor, Vec2 to, ActorId other = {});
    /// Whether another actor is within range of the command's own. The game is asked once at most.
    bool in_range(ActorEditor& other);
    Fixed search_radius(const ActorEditor& editor);

    State& state;
    std::optional<Player> issuer;
    const Predicates* predicates = nullptr;
    const Answers* recorded = nullptr;  ///< stands in for the predicates
    Answers answers;
    std::uint32_t questions = 0;
    std::uint32_t permissions = 0;  ///< the questions of rule A7, which are numbered apart
    Preview* preview = nullptr;
    std::vector<LoadNote>* load_notes = nullptr;  ///< where a `Load` tells what it could not put back
    bool explaining = false;
    /// A player issued the command, and it is not one of the game's. Only then do A1, A6, E10 and D10 apply.
    bool by_player = false;
    bool grew = false;  ///< rows were added, so the world's limits need checking
    EventQueue events;
    std::vector<Explanation> explanations;

    Arena arena;
    ActorSave save;

private:
    template <class Ask>
    bool answer(std::uint32_t question, bool usual, Ask ask);
    Refusal finish(ActorEditor& editor);

    ActorEditor* add_editor(std::size_t index, ActorId actor);

    std::size_t editors_in_use_ = 0;
    std::size_t acting_ = 0;
    std::array<EditLog, 3> edit_logs_;
    std::array<std::optional<ActorEditor>, 3> editors_;
};

class Change::OnBehalfOf {
public:
    OnBehalfOf(ActorEditor& editor, bool as_player)
        : change_(editor.change), by_player_(std::exchange(change_.by_player, as_player)) {
        while (&change_.actor() != &editor) ++change_.acting_;
    }
    ~OnBehalfOf() {
        change_.acting_ = 0;
        change_.by_player = by_player_;
    }
    OnBehalfOf(const OnBehalfOf&) = delete;
    OnBehalfOf& operator=(const OnBehalfOf&) = delete;

private:
    Change& change_;
    bool by_player_;
};

inline ActorRow& ActorEditor::edit() { return change.state.actors.edit(id(), row()); }

}  // namespace lockstow::rules
