#pragma once

#include <lockstow/cli/detail/other_build.hpp>
#include <lockstow/sim/core/game.hpp>

// A small game whose source is edited at run time, and which can keep its state in each of the ways that a game can.

namespace lockstow::test {

enum class Storage : std::uint8_t {
    table,
    bulk_table,
    cereal,
    described_struct,
    c_struct,
    bare_struct,
    partial_visit,
    c
};
constexpr auto enum_names(Storage /*storage*/) {
    return std::to_array<std::string_view>(
        {"table", "bulk table", "cereal", "described struct", "C struct", "bare struct", "partial visit", "C"});
}

constexpr bool is_in_c(Storage storage) { return storage == Storage::c || storage == Storage::c_struct; }

/// What a field of a unit is for, whatever its name and place. The last three are not in the first version.
enum class Role : std::uint8_t { health, gold, flash, steps, mana, armour, spark };

struct UnitField {
    Role role;
    std::string name;
};

/// Each of these is a change of behaviour.
enum class RuleEdit : std::uint8_t {
    none,
    double_damage,
    brighter_flash,  ///< `flash` has another value for the one frame in which it is not zero
    gold_for_a_frame,
    longer_steps,
    later_spawn,
    other_event,
};
inline constexpr std::uint32_t rule_edits = 6;

struct ArenaSource {
    Storage storage = Storage::table;
    std::vector<UnitField> fields{
        {Role::health, "health"}, {Role::gold, "gold"}, {Role::flash, "flash"}, {Role::steps, "steps"}};
    std::string units_name = "units";  ///< of the table or the object
    RuleEdit rule = RuleEdit::none;
    bool empty_at_ends = false;  ///< no unit is there at the start or at the end, so no keyframe shows one
};

inline constexpr std::uint32_t arena_frames = 40;
inline constexpr std::uint32_t flash_frame = 22;

/// The units, each with a value for each field.
using Units = std::vector<std::vector<std::int32_t>>;

/// The rules. They give the frame's event, if it has one.
std::optional<std::int32_t> step_units(const ArenaSource& source, Units& units, std::uint32_t frame, std::uint8_t hit);
Units starting_units(const ArenaSource& source);
Bytes pack_units(const Units& units);
bool unpack_units(ByteSpan bytes, std::size_t fields, Units& units);

struct Ran {
    int status = 0;
    std::string out;
};

/// Runs the command line of a game built from `source`.
Ran run_arena(const ArenaSource& source, const std::vector<std::string>& arguments);
Ran run_c_arena(const ArenaSource& source, std::vector<std::string> arguments);
Ran run_game(const GameFactory& factory, const std::vector<std::string>& arguments);

}  // namespace lockstow::test
