#pragma once

#include <lockstow/sim/rules/detail/text/vocabulary.hpp>

namespace lockstow {

/// A command as scenarios write it, with the names that `world` knows. It parses back to the same command.
std::string print_command(const World& world, const Command& command);
/// Reads one command, such as "hero give potion*3", without running it. Actors' names are looked up now, so parse it
/// after the actor has been spawned.
Result<Command> parse_command(const World& world, std::string_view text);

/// Its kind, then each field that it has: `slot_lit actor=hero player=0 stack=@1 item=sword count=1 slot=0`.
std::string print_event(const World& world, const Event& event);
/// `ok`, `waiting`, `remainder 3` or `refused busy`.
std::string print_outcome(const Outcome& outcome);

// The same with a vocabulary, which can remember actors that are gone.
namespace text {

/// As `lockstow::print_command`.
std::string print_command(const Vocabulary& words, const Command& command);
/// Reads the rest of `in` as one command.
Command read_command(const Vocabulary& words, Tokens& in);

/// An event or an explanation in words.
struct Record {
    std::string_view kind;
    std::vector<std::pair<std::string_view, std::string>> fields;

    [[nodiscard]] std::string print() const;
};

/// The names that a record's fields can have.
inline constexpr auto record_fields =
    std::to_array<std::string_view>({"actor", "player", "stack", "item", "count", "container", "x", "y", "slot",
                                     "amount", "trait", "reason", "holder", "other", "stat"});

/// Splits an event or an explanation into named fields, for a table or a filter. Its views are of constant text.
Record record_of(const Vocabulary& words, const Event& event);
Record record_of(const Vocabulary& words, const Explanation& explanation);
/// Its record, and then the same as a sentence.
std::string print_explanation(const Vocabulary& words, const Explanation& explanation);

}  // namespace text
}  // namespace lockstow
