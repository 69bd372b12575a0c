#include <lockstow/sim/core/fixed_math.hpp>
#include <lockstow/sim/core/quat.hpp>
#include <lockstow/sim/core/table.hpp>
#include <lockstow/sim/rules/platform_check.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

namespace lockstow {

namespace platform {
namespace {

/// Numbers of every size, without the help of the random streams that have their own pin.
struct Samples {
    Fixed next(unsigned shift) {
        bits = bits * 6364136223846793005U + 1442695040888963407U;
        return Fixed::from_raw(static_cast<std::int64_t>(bits) >> shift);
    }

    std::uint64_t bits = 1;
};

Hash hash_of_maths() {
    ByteWriter out;
    Samples samples;
    for (unsigned round = 0; round < 1024; ++round) {
        const Fixed a = samples.next(round % 64);
        const Fixed b = samples.next(round / 16);
        for (const Fixed result : {a + b, a - b, a * b, a / b, a % b, sqrt(a), sin(a), cos(b), atan2(a, b)}) {
            out.raw(result.raw());
        }
        out.bytes(as_bytes(to_string(a)));
    }
    return hash_bytes(out.span());
}

Hash hash_of_powers_and_turns() {
    ByteWriter out;
    Samples samples;
    for (unsigned round = 0; round < 1024; ++round) {
        const Fixed a = samples.next(round % 64);
        const Fixed b = samples.next(round / 16);
        const Fixed share = samples.next(47);
        const Fixed power = samples.next(43);
        const Vec3 vector{a, b, power};
        const Quat turn = Quat::from_axis_angle(vector, power);
        const Quat other{share, power, b, a};
        out.raw(std::array{asin(share), acos(share), exp(power), log(a), pow(abs(b), share), lerp(a, b, share),
                           a - round, length(vector), dot(turn, other)});
        out.raw(std::array{normalized(vector), cross(vector, {share, a, b}), rotate(other, vector)});
        out.raw(std::array{turn * other, normalized(other), slerp(turn, other, abs(share))});
    }
    return hash_bytes(out.span());
}

Hash hash_of_random() {
    ByteWriter out;
    Random random = Random::stream(7, "platform");
    for (unsigned round = 0; round < 256; ++round) {
        out.raw(random.next());
        out.raw(random.below(UINT64_MAX >> round % 64));
        out.raw(random.between(std::int32_t{-1000}, 1000));
        out.raw(static_cast<std::uint8_t>(random.chance(Fixed::from_ratio(1, 3))));
    }
    return hash_bytes(out.span());
}

struct SampleRow {
    Fixed amount;
    std::int32_t level = 0;
    std::uint16_t writes = 0;
    std::int8_t sign = -1;
    bool marked = false;

    LOCKSTOW_SERIALIZE(amount, level, writes, sign, marked)
};

Hash hash_of_store() {
    ByteWriter out;
    Store store;
    Table<std::uint32_t, SampleRow> rows(store, "rows");
    store.start();
    for (std::uint32_t round = 1; round <= 200; ++round) {
        const std::uint32_t key = round * round % 61 * 1000;
        if (rows.find(key) == nullptr) rows.insert(key);
        SampleRow& row = rows.edit(key);
        row.amount -= Fixed::from_raw(round);
        row.level -= static_cast<std::int32_t>(key);
        row.marked = ++row.writes % 2 == 0;
        if (round % 7 == 0) rows.erase(key);
        out.raw(store.end_frame());
        if (round % 10 == 0) store.rewind(store.frame() - 3);
    }
    out.raw(store.hash_from_scratch());
    return hash_bytes(out.span());
}

constexpr std::string_view sample_content = R"(
[item]
sword = { tags = ["slot.weapon"], size = [1, 3], rotatable = true, weight = 1.5, traits = { edge = [0.5, 9] }, equip = { role = "weapon", places = ["right"], draw_frames = 4, stow_frames = 2 } }
torch = { tags = ["slot.offhand"], equip = { role = "held", places = ["left"], draw_frames = 3 } }
potion = { tags = ["slot.consumable"], weight = 0.2, max_stack = 5, consumed_on_use = 1 }
[container]
pack = { layout = "grid", size = [6, 5], max_weight = 30 }
bar = { capacity = 3, hotbar = true }
[belt.plain]
auto_populate = true
replacement = "nearest"
[actor.knight]
containers = ["pack", "bar"]
belt = "plain"
)";

// Many of these are refused on some rounds and not on others, and both are hashed.
constexpr auto sample_commands = std::to_array<std::string_view>({"give sword",
                                                                  "give potion*3",
                                                                  "give torch",
                                                                  "press 0",
                                                                  "press 1",
                                                                  "cycle next",
                                                                  "use potion",
                                                                  "rotate sword",
                                                                  "move potion*2 to bar",
                                                                  "move sword to pack[4,2]",
                                                                  "scroll bar next",
                                                                  "sort pack",
                                                                  "transfer potion to squire",
                                                                  "drop sword",
                                                                  "busy 3",
                                                                  "pickup sword",
                                                                  "assign torch to 2",
                                                                  "draw-stack torch",
                                                                  "set-trait sword edge 1.25",
                                                                  "unassign 0",
                                                                  "drop-held",
                                                                  "consume torch",
                                                                  "interrupt"});

Hash hash_of_rules() {
    const Result<ContentPtr> content = Content::parse(sample_content);
    if (!content) return 0;
    ByteWriter out;
    World world(*content, {.seed = 7});
    for (const char* name : {"hero", "squire"}) world.apply(Spawn{.kind = id_of<KindId>("knight"), .name = name});
    Random random = Random::stream(7, "platform");
    for (std::uint32_t frame = 0; frame < 1000; ++frame) {
        const std::string_view text = sample_commands[static_cast<std::size_t>(random.below(sample_commands.size()))];
        const Result<Command> command =
            parse_command(world, (frame % 4 == 0 ? "squire " : "hero ") + std::string(text));
        if (!command) return 0;
        out.raw(outcome_byte(world.apply(*command)));
        out.raw(world.end_frame());
    }
    return hash_bytes(out.span());
}

struct Pin {
    std::string_view part;
    Hash (*run)();
    Hash expected;
};

// After a change that is meant to alter hashes, copy the new one here from the error of the `c_api` test.
constexpr std::array pins{
    Pin{"fixed-point maths", hash_of_maths, 0x5b7cab32242b7e10},
    Pin{"powers and turns", hash_of_powers_and_turns, 0x34f955134654ff53},
    Pin{"random streams", hash_of_random, 0x2da4eb1cbe06da17},
    Pin{"the store", hash_of_store, 0x5567d7fe3ef9a51f},
    Pin{"the rules", hash_of_rules, 0xd1b2e278e7694590},
};

}  // namespace
}  // namespace platform

Status check_platform() {
    std::string differences;
    for (const platform::Pin& pin : platform::pins) {
        const Hash actual = pin.run();
        if (actual == pin.expected) continue;
        differences += (differences.empty() ? "" : "; ") + std::string(pin.part) + " gave " + hash_to_string(actual) +
                       ", not " + hash_to_string(pin.expected);
    }
    if (differences.empty()) return {};
    return Error{"this platform differs from the others: " + differences, ErrorCode::mismatch};
}

}  // namespace lockstow
