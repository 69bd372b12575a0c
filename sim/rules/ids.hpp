#pragma once

#include <lockstow/sim/core/bytes.hpp>
#include <lockstow/sim/core/fields.hpp>

namespace lockstow {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, not expressions.
#define LOCKSTOW_ID(Name, domain_name, Number)                  \
    struct Name##Tag {                                          \
        static constexpr std::string_view domain = domain_name; \
    };                                                          \
    using Name = Id<Name##Tag, Number>
// NOLINTEND(bugprone-macro-parentheses)

// Things in a world, numbered from 1 as they are made. Within one timeline a number is never used twice.
LOCKSTOW_ID(ActorId, "actor", std::uint32_t);
LOCKSTOW_ID(StackId, "stack", std::uint32_t);
LOCKSTOW_ID(SpawnerId, "spawner", std::uint32_t);

// Definitions in content. An id is the hash of a name, so it does not depend on what else is defined.
LOCKSTOW_ID(ItemId, "item", std::uint64_t);
LOCKSTOW_ID(ContainerId, "container", std::uint64_t);
LOCKSTOW_ID(BeltId, "belt", std::uint64_t);
LOCKSTOW_ID(ConfigId, "config", std::uint64_t);
LOCKSTOW_ID(StyleId, "style", std::uint64_t);
LOCKSTOW_ID(RecipeId, "recipe", std::uint64_t);
LOCKSTOW_ID(SpawnerKindId, "spawner_kind", std::uint64_t);
LOCKSTOW_ID(KindId, "actor_kind", std::uint64_t);
LOCKSTOW_ID(TagId, "tag", std::uint64_t);
LOCKSTOW_ID(TraitId, "trait", std::uint32_t);
LOCKSTOW_ID(ShopId, "shop", std::uint64_t);
LOCKSTOW_ID(LootId, "loot", std::uint64_t);
LOCKSTOW_ID(StatId, "stat", std::uint32_t);
/// A wait between uses, which belongs to one item or to a `cooldown_group`.
LOCKSTOW_ID(CooldownId, "cooldown", std::uint32_t);

#undef LOCKSTOW_ID

/// A name with its letters in lower case, which is how names are compared.
std::string fold_case(std::string_view name);

/// The id of a name in any letter case: `id_of<ItemId>("sword")`.
template <class NameId>
NameId id_of(std::string_view name) {
    const auto value = static_cast<decltype(NameId::value)>(hash_text(fold_case(name)));
    return NameId{value != 0 ? value : 1};
}

/// A slot of a belt, from 0.
struct Slot {
    static constexpr std::string_view domain = "slot";

    std::uint32_t value = 0;

    friend constexpr auto operator<=>(const Slot&, const Slot&) = default;
};

/// The owner of an actor that only the game's own code commands, such as a chest.
inline constexpr Player nobody{0xFF};

/// A weight, exact to three decimals.
struct Weight {
    std::uint64_t thousandths = 0;

    friend constexpr auto operator<=>(const Weight&, const Weight&) = default;
};

/// A position in a container: in a list or among slots `x` is the index, in a grid `x` and `y` are a cell.
struct Address {
    ContainerId container;
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    bool rotated = false;

    LOCKSTOW_SERIALIZE(container, x, y, rotated)
    bool operator==(const Address&) const = default;
};

}  // namespace lockstow
