#pragma once

#include <lockstow/sim/input/input_map.hpp>
#include <lockstow/sim/rules/detail/state/limits.hpp>
#include <lockstow/sim/rules/ids.hpp>

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// Content as plain structs, one member for each key of the content file and with the same defaults. Fill them in code
// or read them from TOML, then make a `Content`.

namespace lockstow {

using Words = std::vector<std::string>;

/// A test of tags. A tag in it matches itself and its children; an empty query matches everything.
struct Query {
    Words any;
    Words all;
    Words none;
};

inline bool is_empty(const Query& query) { return query.any.empty() && query.all.empty() && query.none.empty(); }

enum class Role : std::uint8_t { worn, held, weapon };
constexpr auto enum_names(Role /*role*/) { return std::to_array<std::string_view>({"worn", "held", "weapon"}); }

struct Attachment {
    std::string asset;
    std::string socket;
    std::array<Fixed, 3> offset{};
    std::array<Fixed, 3> rotation{};
    std::array<Fixed, 3> scale{Fixed::from_int(1), Fixed::from_int(1), Fixed::from_int(1)};
};

struct EquipSpec {
    Role role = Role::worn;
    Words places;
    Words alt_places;
    std::uint32_t draw_frames = 0;
    std::uint32_t stow_frames = 0;
    Query slots;
    Words abilities;
    std::map<std::string, Fixed> stats;
    std::vector<Attachment> attach;
    bool show_only_when_active = false;
    /// The entries of the key `stats` that name a trait: each stat, and the trait that gives its value.
    std::map<std::string, std::string> trait_stats;
    Words also;
    /// The key `requires`.
    std::map<std::string, Fixed> requirements;
};

/// One value, or with a greater `high` a range that is rolled for each new stack.
struct TraitSpec {
    Fixed value;
    std::optional<Fixed> high;
    bool saved = true;
    bool whole = false;
    Words aliases;
};

enum class Forbid : std::uint8_t { drop, give_away, unequip };
constexpr auto enum_names(Forbid /*forbid*/) {
    return std::to_array<std::string_view>({"drop", "give_away", "unequip"});
}

/// One of the game's own values in an item's `data` or `display`: a number, a text, or true or false.
using ItemValue = std::variant<Fixed, std::string, bool>;
/// By key, in lower case. The keys of a table within are joined to its own with a dot, as in `name.fr`.
using ItemValues = std::map<std::string, ItemValue>;

struct ItemSpec {
    Words tags;
    Words aliases;
    std::uint32_t max_stack = 1;
    std::uint32_t max_total = 0;
    std::array<std::uint32_t, 2> size{1, 1};
    bool rotatable = false;
    Weight weight;
    Words prefer;
    Query tolerate;
    std::optional<std::uint32_t> belt_limit;
    std::uint32_t consumed_on_use = 0;
    std::map<std::string, TraitSpec> traits;
    std::optional<EquipSpec> equip;
    Words containers;
    std::vector<Forbid> forbids;
    std::uint32_t use_frames = 0;
    std::uint32_t cooldown_frames = 0;
    std::string cooldown_group;
    std::string leaves;
    ItemValues data;
    /// Not part of `Content::hash`, so it may differ between players. A simulation must not read it.
    ItemValues display;
};

enum class Layout : std::uint8_t { list, grid, slots };
constexpr auto enum_names(Layout /*layout*/) { return std::to_array<std::string_view>({"list", "grid", "slots"}); }

struct SlotSpec {
    std::string name;
    Query accepts;
    std::optional<std::uint32_t> max_stack;
    Words aliases;
};

enum class Access : std::uint8_t { owner, nearby, opened, game };
constexpr auto enum_names(Access /*access*/) {
    return std::to_array<std::string_view>({"owner", "nearby", "opened", "game"});
}

struct ContainerSpec {
    Layout layout = Layout::list;
    std::uint32_t capacity = limits::capacity;
    std::array<std::uint32_t, 2> size{1, 1};
    std::vector<SlotSpec> slots;
    Words tags;
    std::int32_t priority = 0;
    Query accepts;
    std::optional<Weight> max_weight;
    bool accessible = true;
    bool equips = false;
    bool hotbar = false;
    bool auto_select = false;
    bool skip_empty = false;
    bool active_only = false;
    bool carried = false;
    bool keep_selection = false;
    Access access = Access::owner;
    std::optional<std::uint32_t> max_stack;
    Words aliases;
};

enum class Replacement : std::uint8_t { none, forward, backward, nearest, previous };
constexpr auto enum_names(Replacement /*replacement*/) {
    return std::to_array<std::string_view>({"none", "forward", "backward", "nearest", "previous"});
}

struct BeltSpec {
    Words slots{"", "", ""};
    Words blocked_tags{"state.belt_blocked"};
    std::uint32_t max_copies = 0;
    bool auto_populate = false;
    bool auto_draw = true;
    bool restore = true;
    bool weapon_keeps_place = true;
    Words refill{"slot.consumable"};
    Replacement replacement = Replacement::none;
    std::uint32_t replacement_limit = 0;
    Query populate;
    bool remember = false;
};

struct ConfigSpec {
    Words belt_slots;
    bool has_belt = true;
    bool belt_takes_space = true;
};

struct StyleSpec {
    Words tags;
};

struct RecipeSpec {
    std::map<std::string, std::uint32_t> takes;
    std::map<std::string, std::uint32_t> makes;
    std::map<std::string, std::uint32_t> takes_tagged;
};

struct ShopSpec {
    std::string currency;
    std::map<std::string, std::uint32_t> sells;
    std::map<std::string, std::uint32_t> buys;
};

/// It names an item, another table or neither.
struct LootEntrySpec {
    std::uint32_t weight = 1;
    std::string item;
    std::array<std::uint32_t, 2> count{1, 1};  ///< the least and the most
    std::string loot;
};

struct LootSpec {
    std::uint32_t rolls = 1;
    std::vector<LootEntrySpec> entries;
};

struct SpawnerSpec {
    std::string item;
    std::uint32_t count = 1;
    std::uint32_t cooldown_frames = 0;
    Words assets;
};

struct StartingItem {
    std::string item;
    std::uint32_t count = 1;
};

/// An empty name means none.
struct ActorSpec {
    Words containers;
    std::string belt;
    std::string config;
    std::vector<StartingItem> starting_items;
    bool draw_starting_items = false;
    std::string default_item;
    bool change_while_busy = false;
    Fixed pickup_range = Fixed::from_int(2);
    bool accepts_gifts = true;
    bool timed_hands = false;
    std::string shop;
    Words aliases;
};

struct ContentSpec {
    std::uint32_t frames_per_second = 60;
    std::map<std::string, ItemSpec> items;
    std::map<std::string, ContainerSpec> containers;
    std::map<std::string, BeltSpec> belts;
    std::map<std::string, ConfigSpec> configs;
    std::map<std::string, StyleSpec> styles;
    std::map<std::string, RecipeSpec> recipes;
    std::map<std::string, SpawnerSpec> spawners;
    std::map<std::string, ActorSpec> actors;
    /// The tables `context`, `layer` and `widget`, for an `input::Router`. The rules never read them.
    input::InputMap input;
    std::map<std::string, ShopSpec> shops;
    std::map<std::string, LootSpec> loot;
};

}  // namespace lockstow
