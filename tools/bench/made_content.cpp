#include <lockstow/bench/made_content.hpp>
#include <lockstow/sim/core/random.hpp>

#include <fmt/format.h>

namespace lockstow::bench {

namespace {

std::string made_item(std::uint32_t number, Random& random) {
    const std::uint32_t small = random.between(1U, 3U);
    const std::uint32_t large = random.between(2U, 20U);
    const std::string shown = fmt::format(R"(attach = [{{ asset = "mesh/{}", socket = "grip" }}])", number);
    switch (random.below(6)) {
        case 0:
            return fmt::format(
                R"(tags = ["slot.weapon.class{1}"], size = [1, {0}], rotatable = true, traits = {{ wear = [0, {1}] }}, )"
                R"(equip = {{ role = "weapon", places = ["right"], draw_frames = {1}, abilities = ["hit"], {2} }})",
                small, large, shown);
        case 1:
            return fmt::format(R"(tags = ["slot.offhand"], equip = {{ role = "held", places = ["left"], )"
                               R"(stow_frames = {}, stats = {{ guard = 0.{} }}, {} }})",
                               small, large, shown);
        case 2: return fmt::format(R"(tags = ["slot.head"], equip = {{ stats = {{ guard = {} }} }})", small);
        case 3: return fmt::format(R"(tags = ["slot.consumable"], max_stack = {}, consumed_on_use = 1)", large);
        case 4: return fmt::format("max_stack = {}, traits = {{ grade = {} }}", large, small);
        default: return fmt::format("max_stack = {}, weight = 0.{}", 5 * large, small);
    }
}

std::string made_item_for_dealings(Random& random) {
    const std::uint32_t amount = random.between(2U, 9U);
    switch (random.below(4)) {
        case 0:
        case 1: return fmt::format(R"(containers = ["pocket"], weight = 0.{})", amount);
        case 2: return fmt::format(R"(tags = ["slot.head"], equip = {{ requires = {{ might = {} }} }})", amount);
        default:
            return fmt::format(R"(tags = ["slot.consumable"], max_stack = {0}, consumed_on_use = 1, use_frames = {0}, )"
                               R"(cooldown_frames = {0}, leaves = "herb")",
                               amount);
    }
}

constexpr std::string_view tables_for_dealings = R"(
[container.pocket]
capacity = 6
priority = 1
max_weight = 1000
[container.chest]
capacity = 20
access = "nearby"
[shop.stall]
currency = "herb"
sells = { thing_1 = 2, thing_2 = 3, thing_3 = 1 }
buys = { thing_1 = 1, thing_2 = 2, thing_3 = 1 }
[loot.cache]
rolls = 3
entries = [{ item = "herb", count = 3 }, { item = "thing_1" }, { item = "thing_2" }]
[actor.keeper]
containers = ["chest"]
shop = "stall"
)";

}  // namespace

std::string made_content(std::uint32_t items, std::uint32_t stacks, std::uint64_t seed, Dealings dealings) {
    std::uint32_t side = 4;
    while (side * side < 3 * stacks) ++side;
    std::string toml = fmt::format(
        "[container]\nsack = {{ capacity = {}, max_weight = 100000 }}\n"
        "case = {{ layout = \"grid\", size = [{}, {}] }}\n",
        stacks + stacks / 2, side, side);
    toml += R"(
worn = { layout = "slots", equips = true, priority = -1, accepts = ["slot"], slots = ["main", "off", "head"] }
rail = { layout = "slots", hotbar = true, priority = -2, accepts = ["slot.weapon"], slots = ["a", "b", "c"] }
[belt]
sash = { slots = ["slot.weapon", "", "", "", "slot.consumable"], auto_populate = true, replacement = "forward" }
[config]
short = { belt_slots = ["", ""] }
[style]
bound = { tags = ["state.belt_blocked"] }
[recipe]
mix = { takes = { herb = 2 }, makes = { herb = 1 } }
[spawner]
bush = { item = "herb" }
[actor]
ranger = { containers = ["sack", "worn", "rail"], belt = "sash", starting_items = ["herb*30"] }
trader = { containers = ["case", "worn"], belt = "sash", starting_items = ["herb*30"] }
[item]
herb = { max_stack = 30 }
)";
    Random random = Random::stream(seed, "content");
    for (std::uint32_t number = 1; number < items; ++number) {
        const bool deals = dealings == Dealings::with && number % 4 == 0;
        toml += fmt::format("thing_{} = {{ {} }}\n", number,
                            deals ? made_item_for_dealings(random) : made_item(number, random));
    }
    if (dealings == Dealings::with) toml += tables_for_dealings;
    return toml;
}

}  // namespace lockstow::bench
