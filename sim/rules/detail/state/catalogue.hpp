#pragma once

#include <lockstow/sim/core/diff.hpp>
#include <lockstow/sim/rules/content/spec.hpp>

#include <algorithm>

// Content in the form that the rules read quickly: names resolved, tags as bits. Nothing numbered here enters state.

namespace lockstow::rules {

/// Tags by their number among all the tags that some query mentions.
struct TagSet {
    std::uint64_t first = 0;          ///< a bit for each of the first 64
    std::vector<std::uint32_t> rest;  ///< ascending

    [[nodiscard]] bool empty() const { return first == 0 && rest.empty(); }
    [[nodiscard]] bool meets(const TagSet& other) const {
        return (first & other.first) != 0 || (!rest.empty() && meets_rest(other));
    }
    [[nodiscard]] bool meets_rest(const TagSet& other) const;
    [[nodiscard]] bool within(const TagSet& other) const {
        return (first & ~other.first) == 0 &&
               std::includes(other.rest.begin(), other.rest.end(), rest.begin(), rest.end());
    }
};

struct TagQuery {
    bool empty = true;
    TagSet any;
    TagSet all;
    TagSet none;

    [[nodiscard]] bool matches(const TagSet& tags) const {
        return empty || ((any.empty() || any.meets(tags)) && all.within(tags) && !none.meets(tags));
    }
};

/// The places that a drawn stack takes.
struct Grip {
    std::uint64_t places = 0;             ///< a bit for each
    std::vector<std::uint64_t> in_order;  ///< the same bits, as the content lists them
};

struct TraitRange {
    TraitId id;
    Fixed low;
    Fixed high;
    bool saved = true;
    bool whole = false;  ///< then `low` and `high` are whole numbers, and both can be rolled
};

/// A stat that an item adds or requires.
struct StatAmount {
    StatId id;
    Fixed value;
    TraitId trait;  ///< if any, the value is that of the stack's trait, or 0 for a stack without it
};

struct Container;

struct Item {
    ItemId id;
    std::uint32_t max_stack = 1;
    std::uint32_t max_total = 0;
    std::uint64_t weight = 0;
    std::uint8_t width = 1;
    std::uint8_t height = 1;
    bool rotatable = false;
    Role role = Role::worn;
    std::uint32_t sort_rank = 0;
    const ItemSpec* spec = nullptr;
    const EquipSpec* equip = nullptr;
    TagSet tags;
    std::array<Grip, 2> grips;  ///< `places`, then `alt_places`
    std::vector<TagSet> prefer;
    std::vector<TraitRange> traits;  ///< by id
    TagQuery tolerate;
    TagQuery equip_slots;
    bool forbids_drop = false;  ///< also when it forbids giving away
    bool forbids_give_away = false;
    bool forbids_unequip = false;
    std::uint32_t use_frames = 0;
    std::uint32_t cooldown_frames = 0;
    CooldownId cooldown;  ///< its group's or its own; none if it has neither a group nor `cooldown_frames`
    const Item* leaves = nullptr;
    std::vector<const Container*> containers;  ///< never a hotbar
    TagSet also;                               ///< meets the `name` of each slot that it blocks
    std::vector<TagSet> also_in_order;         ///< the same, as the content lists them
    std::vector<StatAmount> stats;
    std::vector<StatAmount> requirements;

    [[nodiscard]] bool is_holder() const { return !containers.empty(); }
    [[nodiscard]] bool drawable() const { return grips[0].places != 0; }
    [[nodiscard]] bool is_weapon() const { return role == Role::weapon && drawable(); }
    [[nodiscard]] const Grip& grip(bool alt) const { return grips[alt ? 1 : 0]; }
};

struct ContainerSlot {
    TagId id;
    TagSet name;
    TagQuery accepts;
    std::uint32_t max_stack = limits::count;  ///< the lower of its own and its container's
};

struct Container {
    ContainerId id;
    Layout layout = Layout::list;
    bool equips = false;
    bool carried = false;         ///< accessible, and does not equip
    bool carried_hotbar = false;  ///< an accessible hotbar with `carried = true`
    Access access = Access::owner;
    std::uint32_t max_stack = limits::count;
    std::uint32_t width = 0;  ///< for a list or slots, their number
    std::uint32_t height = 1;
    const ContainerSpec* spec = nullptr;
    TagSet tags;  ///< with its name
    TagQuery accepts;
    std::vector<ContainerSlot> slots;
    TagSet name;  ///< without its tags

    /// The largest stack of `item` at that index or column.
    [[nodiscard]] std::uint32_t stack_limit(const Item& item, std::size_t x) const {
        return std::min(item.max_stack, x < slots.size() ? slots[x].max_stack : max_stack);
    }
};

struct BeltFilter {
    TagSet tag;
    std::string_view text;

    [[nodiscard]] bool admits(const Item& item) const { return tag.empty() || tag.meets(item.tags); }
};

struct Belt {
    BeltId id;
    const BeltSpec* spec = nullptr;
    std::vector<BeltFilter> filters;
    TagSet refill;
    std::vector<TagId> blocked_tags;
    TagQuery populate;
};

struct Config {
    ConfigId id;
    const ConfigSpec* spec = nullptr;
    std::vector<BeltFilter> filters;
};

struct Style {
    StyleId id;
    std::vector<TagId> tags;  ///< with their parents
};

struct Amount {
    const Item* item = nullptr;
    std::uint32_t count = 0;
};

struct TaggedAmount {
    TagSet tag;
    std::uint32_t count = 0;
};

struct Recipe {
    RecipeId id;
    std::vector<Amount> takes;
    std::vector<Amount> makes;
    std::vector<TaggedAmount> takes_tagged;  ///< in order of the tags' names
};

struct Shop {
    ShopId id;
    const Item* currency = nullptr;
    std::map<ItemId, std::uint32_t> sells;  ///< the price of one, which may be 0
    std::map<ItemId, std::uint32_t> buys;
};

struct LootEntry {
    std::uint32_t weight = 1;
    const Item* item = nullptr;
    std::uint32_t least = 1;  ///< may be 0
    std::uint32_t most = 1;
    LootId loot;
};

/// Rolling one keeps within `limits::loot_rolls` and `limits::loot_depth`.
struct Loot {
    LootId id;
    std::uint32_t rolls = 1;
    std::uint32_t total_weight = 0;  ///< above 0
    std::vector<LootEntry> entries;
};

struct SpawnerKind {
    SpawnerKindId id;
    const SpawnerSpec* spec = nullptr;
    const Item* item = nullptr;
};

struct Kind {
    KindId id;
    const ActorSpec* spec = nullptr;
    std::vector<const Container*> containers;
    std::vector<std::uint8_t> by_priority;
    bool has_hotbar = false;
    BeltId belt;
    ConfigId config;
    std::vector<Amount> starting_items;
    const Item* default_item = nullptr;
    const Shop* shop = nullptr;
};

/// Whether any definition uses each feature, so that a game without it pays for one test.
struct Features {
    bool holders = false;
    bool access = false;      ///< other than `owner`
    bool stack_caps = false;  ///< `max_stack` on a container or a slot
    bool forbids = false;
    bool cooldowns = false;
    bool timed_leavings = false;  ///< a use that takes time and `leaves` something
    bool also = false;
    bool requirements = false;
    bool trait_stats = false;
    bool carried_hotbars = false;
    bool timed_hands = false;
    bool remembering_belts = false;
    bool previous_replacement = false;
};

/// Definitions in order of name, found by id in constant time.
template <class Definition>
class Definitions {
public:
    using Key = decltype(Definition::id);

    explicit Definitions(std::vector<Definition> all = {})
        : all_(std::move(all)), slots_(std::bit_ceil(4 * all_.size() + 1)), mask_(slots_.size() - 1) {
        for (const Definition& definition : all_) slots_[slot_of(definition.id)] = {definition.id, &definition};
    }
    Definitions(Definitions&&) noexcept = default;
    Definitions& operator=(Definitions&&) noexcept = default;

    [[nodiscard]] const Definition* find(Key id) const { return slots_[slot_of(id)].second; }
    /// For an id in checked state.
    const Definition& operator[](Key id) const { return *find(id); }
    [[nodiscard]] const std::vector<Definition>& all() const { return all_; }

private:
    [[nodiscard]] std::size_t slot_of(Key id) const {
        auto slot = static_cast<std::size_t>(id.value & mask_);
        while (slots_[slot].first != id && slots_[slot].second != nullptr) slot = (slot + 1) & mask_;
        return slot;
    }

    std::vector<Definition> all_;
    std::vector<std::pair<Key, const Definition*>> slots_;
    std::size_t mask_;
};

struct Catalogue {
    /// `spec` is valid and outlives this. Adds every name to `names`.
    Catalogue(const ContentSpec& spec, Names& names);

    Definitions<Item> items;
    Definitions<Container> containers;
    Definitions<Belt> belts;
    Definitions<Config> configs;
    Definitions<Style> styles;
    Definitions<Recipe> recipes;
    Definitions<SpawnerKind> spawners;
    Definitions<Kind> kinds;
    Definitions<Shop> shops;
    Definitions<Loot> loot;
    Features uses;
    std::map<ItemId, const Item*> aliases;
    std::map<std::string, std::uint64_t> places;  ///< each one's bit
    TagId equipment_blocked;
    /// The ground is indexed in square cells of 2 to this power in `Fixed`'s raw units, about twice any pickup range.
    unsigned cell_shift = 0;
};

inline constexpr std::string_view equipment_blocked_tag = "state.equipment_blocked";

/// The name of the item's wait between uses, or "" for none. An item's own cannot be taken for a group's.
inline std::string cooldown_name(const std::string& name, const ItemSpec& item) {
    if (!item.cooldown_group.empty()) return item.cooldown_group;
    return item.cooldown_frames != 0 ? "item:" + name : "";
}

/// Calls `visit` with `a`, `a.b` and `a.b.c`.
template <class Visit>
void for_each_tag_part(std::string_view tag, Visit visit) {
    for (std::size_t dot = tag.find('.'); dot != std::string_view::npos; dot = tag.find('.', dot + 1)) {
        visit(tag.substr(0, dot));
    }
    visit(tag);
}

}  // namespace lockstow::rules
