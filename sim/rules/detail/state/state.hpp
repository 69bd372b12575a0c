#pragma once

#include <lockstow/sim/core/table.hpp>
#include <lockstow/sim/rules/detail/equipment/gear_tables.hpp>
#include <lockstow/sim/rules/detail/state/catalogue.hpp>
#include <lockstow/sim/rules/detail/trade/trade_tables.hpp>
#include <lockstow/sim/rules/world.hpp>

// The rules' tables. An actor's stacks lie side by side, each with its own belt slot and place in hand, so a command
// reads two blocks of memory however large the world is, and nothing can point at a stack that is gone. That includes
// the stacks inside its bags, at any depth.
//
// A stack gives its container as a number, and its slot as a number. Rows say which names those numbers stand for, so
// stored state can be read without the content that made it: `kind_containers` for an actor's own containers, which
// all actors of a kind share, `held_containers` for those that its stacks hold, and `slot_names`.

namespace lockstow::rules {

inline constexpr std::int16_t no_slot = -1;

/// One of an actor's containers. Its own count from 0, as its kind lists them, and those that its stacks hold from
/// `first_held`, in no order.
using ContainerIndex = std::uint16_t;
inline constexpr ContainerIndex first_held = limits::containers_per_actor;
/// Within a command, the containers of holders that have left are still there, so there are more numbers than the
/// limit.
inline constexpr ContainerIndex held_numbers_end = 4 * limits::held_containers_per_actor;
constexpr bool is_held(ContainerIndex index) { return index >= first_held; }

/// Where a stack lies within its actor.
struct Location {
    static constexpr std::int16_t no_address = -1;

    /// None on a belt that takes no space, and within a command for a stack that has been lifted.
    std::int16_t x = no_address;
    std::uint8_t y = 0;
    ContainerIndex container = 0;
    bool rotated = false;

    [[nodiscard]] bool has_address() const { return x >= 0; }
    bool operator==(const Location&) const = default;
};

/// Whether a stack is waiting to return to hand, or a weapon to be replaced, and whether the game has vetoed that.
enum class Wait : std::uint8_t { none, due, vetoed };
constexpr auto enum_names(Wait /*wait*/) { return std::to_array<std::string_view>({"none", "due", "vetoed"}); }

struct StackRow {
    ItemId item;
    std::uint32_t count = 0;
    std::int16_t x = Location::no_address;
    ContainerIndex container = 0;
    std::int16_t slot = no_slot;
    std::uint8_t y = 0;
    std::uint8_t traits = 0;
    bool rotated = false;
    std::uint8_t drawn = 0;  ///< 0, or from 1 the order in which the stacks in hand were drawn
    bool alt_places = false;
    Wait wait = Wait::none;

    LOCKSTOW_SERIALIZE(item, count, container, x, y, rotated, slot, drawn, alt_places, wait, traits)

    [[nodiscard]] Location location() const { return {x, y, container, rotated}; }
    void locate(Location at) {
        x = at.x;
        y = at.y;
        container = at.container;
        rotated = at.rotated;
    }
    /// The container and `x` as one number. The two fields lie side by side, so it takes one read.
    [[nodiscard]] std::uint32_t column() const {
        return static_cast<std::uint16_t>(x) | std::uint32_t{container} << 16U;
    }
    [[nodiscard]] bool on_belt() const { return slot != no_slot; }
    /// Sorts in stack order, except between two held containers: see `ActorReader::precedes`.
    [[nodiscard]] std::uint32_t order() const {
        const auto within = static_cast<std::uint32_t>(x >= 0 ? 256 + y * 256 + x : slot & 0xFF);
        return std::uint32_t{container} << 17U | within;
    }
    static ContainerIndex container_in(std::uint32_t order) { return static_cast<ContainerIndex>(order >> 17U); }
};

/// A container that a stack holds. An actor has one row for each container of each of its holders.
struct HeldContainerRow {
    ContainerId container;
    StackId holder;
    std::uint32_t position = 0;  ///< in the item's list of containers

    LOCKSTOW_SERIALIZE(container, holder, position)
};

/// The container that `number` stands for in actors of one kind. It is written when the first of them is spawned.
struct KindContainerRow {
    KindId kind;
    ContainerId container;
    std::uint64_t number = 0;

    LOCKSTOW_SERIALIZE(kind, number, container)
};
constexpr std::uint64_t key_of(KindId kind, std::uint64_t number) { return kind.value + number; }

/// The slot that an `x` of `number` stands for in one container. It is written when the container is first used.
struct SlotNameRow {
    ContainerId container;
    TagId name;
    std::uint64_t number = 0;

    LOCKSTOW_SERIALIZE(container, number, name)
};
constexpr std::uint64_t key_of(ContainerId container, std::uint64_t number) { return container.value + number; }

/// A stack inside a holder that no actor has, at any depth.
struct ContentsRow {
    ItemId item;
    ContainerId container;
    StackId holder;
    std::uint32_t count = 0;
    std::uint32_t x = 0;
    std::uint16_t y = 0;
    bool rotated = false;
    std::uint8_t traits = 0;

    LOCKSTOW_SERIALIZE(item, count, holder, container, x, y, rotated, traits)
};

/// A container of `owner` that the game has opened for some actor; with no container, all of them.
struct OpeningRow {
    ContainerId container;
    ActorId owner;
    std::uint32_t unused = 0;

    LOCKSTOW_SERIALIZE(owner, container, unused)
};

/// What an actor's timed steps are for. `draw_to_drive` also makes the drawn stack the driver.
/// `use_unselected` is a use that began in a slot without effect: a hotbar's inactive one, or a socket not worn.
enum class Reach : std::uint8_t { none, stow, draw, draw_to_drive, use, use_unselected };
constexpr bool is_use(Reach reach) { return reach >= Reach::use; }
constexpr auto enum_names(Reach /*reach*/) {
    return std::to_array<std::string_view>({"none", "stow", "draw", "draw_to_drive", "use", "use_unselected"});
}

/// A deadline of frame 0 is none.
struct ActorRow {
    KindId kind;
    BeltId belt;
    ConfigId config;
    Frame busy_until;
    Frame step_ends;
    StackId reach_target;
    StackId step_stack;
    StackId driver;
    StackId spare;
    Player player;
    Reach reach = Reach::none;
    bool reach_alt_places = false;
    Wait replacement = Wait::none;
    std::uint8_t replacement_slot = 0;
    std::uint8_t waiting_stacks = 0;
    bool equipment_blocked = false;
    bool belt_blocked = false;
    StyleId style;
    std::uint64_t entity = 0;
    Vec2 position;

    LOCKSTOW_SERIALIZE(kind, player, entity, position, belt, config, style, equipment_blocked, belt_blocked, driver,
                       busy_until, reach, reach_target, reach_alt_places, step_stack, step_ends, waiting_stacks,
                       replacement, replacement_slot, spare)
};

struct TraitRow {
    Fixed value;

    LOCKSTOW_SERIALIZE(value)
};

/// An actor has one for each part of each of its tags, so matching a tag's parent needs no text.
struct TagRow {
    TagId tag;
    TagId matches;

    LOCKSTOW_SERIALIZE(tag, matches)
};

struct ActiveRow {
    std::int16_t slot = 0;

    LOCKSTOW_SERIALIZE(slot)
};

/// A controller whose actor was removed, by that actor's id.
struct ControllerRow {
    BeltId belt;

    LOCKSTOW_SERIALIZE(belt)
};

struct GroundRow {
    ItemId item;
    Vec2 position;
    std::uint32_t count = 0;
    std::uint32_t drop_number = 0;

    LOCKSTOW_SERIALIZE(item, count, position, drop_number)
};

struct SpawnerRow {
    SpawnerKindId kind;
    Vec2 position;
    std::uint64_t ready_at = 0;

    LOCKSTOW_SERIALIZE(kind, position, ready_at)
};

/// The random stream for traits, and the latest id or number handed out of each kind.
struct CountersRow {
    /// Leaves room for all that one command can make, so a counter is checked once, afterwards.
    static constexpr std::uint32_t highest = 0xFFF0'0000;

    Random random;
    std::uint32_t actors = 0;
    std::uint32_t stacks = 0;
    std::uint32_t spawners = 0;
    std::uint32_t drops = 0;

    LOCKSTOW_SERIALIZE(random, actors, stacks, spawners, drops)
};

struct SettingsRow {
    std::uint64_t seed = 0;
    WorldLimits limits;
    std::uint16_t players = 1;
    std::uint16_t cheats = 0;

    LOCKSTOW_SERIALIZE(seed, limits, players, cheats)
};

struct NameRow {
    std::array<std::uint64_t, limits::actor_name_bytes / 8> text{};

    LOCKSTOW_SERIALIZE(text)
};

/// The text in a `NameRow`'s bytes.
inline std::string name_in(ByteSpan row) { return std::string(as_text(row).substr(0, as_text(row).find('\0'))); }

/// Which content the state is for.
struct ContentRow {
    Hash hash = 0;

    LOCKSTOW_SERIALIZE(hash)
};

/// An index's row that only points at an actor.
struct ActorLink {
    ActorId actor;

    LOCKSTOW_SERIALIZE(actor)
};

/// Links the actors whose names share a key, in order of id.
struct NameLinks {
    ActorId earlier;
    ActorId later;

    LOCKSTOW_SERIALIZE(earlier, later)
};

/// A ground stack or a spawner, in the index of the map's cells.
struct NearbyRow {
    ItemId item;

    LOCKSTOW_SERIALIZE(item)
};

/// How much of an item lies on the ground, and how many spawners make it.
struct SupplyRow {
    std::uint64_t on_ground = 0;
    std::uint64_t spawners = 0;

    LOCKSTOW_SERIALIZE(on_ground, spawners)
};

using StackTable = ChildTable<ActorId, StackId, StackRow>;
/// A stack's row with its id. Adding or removing any stack of the same actor moves it.
using Stack = StackTable::Entry;

/// All that the rules remember, as tables in a store, which hashes, rewinds and saves them. The tables' names, order
/// and rows are part of the hash and of saved files.
struct State {
    State(Store& owner, ContentPtr shared)
        : store(owner), content(std::move(shared)), catalogue(content->catalogue()) {}

    /// Whether the world holds no more than its limits allow.
    [[nodiscard]] bool within_limits() const;
    /// Has the actor's deadlines looked at in that frame.
    void schedule(ActorId actor, Frame deadline) {
        due.insert(deadline, static_cast<std::uint32_t>(due.of(deadline).size()), {actor});
    }

    Store& store;
    ContentPtr content;
    const Catalogue& catalogue;

    Single<SettingsRow> settings{store, "world.settings"};
    Single<CountersRow> counters{store, "world.counters"};
    Table<ActorId, ActorRow> actors{store, "world.actors"};
    StackTable stacks{store, "world.stacks"};
    ChildTable<StackId, TraitId, TraitRow> traits{store, "world.traits"};
    ChildTable<ActorId, std::uint32_t, TagRow> tags{store, "world.tags"};
    ChildTable<ActorId, ContainerIndex, ActiveRow> active_slots{store, "world.active_slots"};
    Table<ActorId, ControllerRow> controllers{store, "world.controllers"};
    Table<StackId, GroundRow> ground{store, "world.ground"};
    Table<SpawnerId, SpawnerRow> spawners{store, "world.spawners"};
    ChildTable<ActorId, ContainerIndex, HeldContainerRow> held_containers{store, "world.held_containers"};
    /// By the outermost holder, which lies on the ground.
    ChildTable<StackId, StackId, ContentsRow> ground_contents{store, "world.ground_contents"};
    /// By the actor that they were opened for.
    ChildTable<ActorId, std::uint32_t, OpeningRow> openings{store, "world.openings"};
    TradeTables trade{store};
    Single<Random> loot_stream{store, "world.loot_stream"};
    GearTables gear{store};
    Table<ActorId, NameRow> names{store, "world.names", TableRole::labels};
    Table<std::uint64_t, KindContainerRow> kind_containers{store, "world.kind_containers", TableRole::labels};
    Table<std::uint64_t, SlotNameRow> slot_names{store, "world.slot_names", TableRole::labels};
    /// Its one row has the key 0. State of rules version 1 has none.
    Table<std::uint8_t, ContentRow> made_with{store, "world.made_with", TableRole::labels};
    /// By id, the start of the name of each definition and slot that the world has had.
    Table<std::uint64_t, NameRow> content_names{store, "world.content_names", TableRole::labels};

    /// Calls `visit(table, most_rows)` for each table above that is hashed, which is all but labels. The rules' own
    /// hash and the largest size of a snapshot follow from this list. `hotbars` is the most that one actor has.
    template <class Visit>
    void for_each_hashed_table(const Visit& visit, const WorldLimits& most = {}, std::uint64_t hotbars = 0) const {
        visit(settings, 1U);
        visit(counters, 1U);
        // Tables that share a limit count it once, for the one with the larger rows.
        visit(actors, most.actors);
        visit(controllers, 0U);
        visit(ground, most.stacks);
        visit(stacks, 0U);
        visit(traits, most.traits);
        visit(tags, most.tag_parts);
        visit(active_slots, most.actors * hotbars);
        visit(spawners, most.spawners);
        gear.for_each_hashed_table(visit, catalogue, most.actors);
        visit(held_containers, catalogue.uses.holders ? std::uint64_t{most.stacks} * limits::containers_per_item : 0U);
        visit(ground_contents, catalogue.uses.holders ? most.stacks : 0U);
        visit(openings, std::uint64_t{most.actors} * limits::mean_openings);
        trade.for_each_hashed_table(visit, most.actors, most.stacks);
        visit(loot_stream, 1U);
    }

    // Indexes. They are neither hashed nor saved: `Gate::rebuild_indexes` makes them again after a load.

    /// An entry whose deadline has since moved stays here until its frame, and then does nothing.
    ChildTable<Frame, std::uint32_t, ActorLink> due{store, "world.due", TableRole::index};
    ChildTable<std::uint32_t, StackId, NearbyRow> ground_cells{store, "world.ground_cells", TableRole::index};
    ChildTable<std::uint32_t, SpawnerId, NearbyRow> spawner_cells{store, "world.spawner_cells", TableRole::index};
    Table<std::uint32_t, ActorLink> latest_named{store, "world.latest_named", TableRole::index};
    Table<ActorId, NameLinks> name_links{store, "world.name_links", TableRole::index};
    /// For each actor, those for whom it has been opened.
    ChildTable<ActorId, ActorId, ActorLink> opened_for{store, "world.opened_for", TableRole::index};
    Table<ItemId, SupplyRow> supply{store, "world.supply", TableRole::index};
};

/// The lowest key from `first` up that none of a parent's rows has.
template <class Entry>
std::uint32_t lowest_free_key(std::span<const Entry> rows, std::uint32_t first) {
    const auto gap = std::partition_point(rows.begin(), rows.end(), [&](const Entry& row) {
        return row.key() == first + static_cast<std::uint32_t>(&row - rows.data());
    });
    return first + static_cast<std::uint32_t>(gap - rows.begin());
}

/// The first broken invariant, if any. These trust nothing in the tables.
Status check_invariants(const State& state);
Status check_invariants(const State& state, ActorId id);

}  // namespace lockstow::rules
