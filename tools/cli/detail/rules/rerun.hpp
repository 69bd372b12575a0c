#pragma once

#include <lockstow/cli/detail/rules/script.hpp>
#include <lockstow/sim/rules/detail/text/command_fields.hpp>

namespace lockstow::cli::rules {

/// Calls `visit` with each field of each of a step's commands.
void for_each_pointer(LoggedCommand& step, const std::function<void(const text::FieldPointer&)>& visit);

/// The same for the fields that are a `T`.
template <class T, class Visit>
void for_each_field(LoggedCommand& step, const Visit& visit) {
    for_each_pointer(step, [&](const text::FieldPointer& field) {
        if (const auto* value = std::get_if<T*>(&field)) visit(**value);
    });
}

/// Changes a command, just before it runs in this world.
using EntryEdit = void (*)(const World& world, LoggedCommand& step);

/// Runs `entries`, which are `old`'s with some left out or edited, and gives the script that they make. Ids are handed
/// out in order, so those that the entries name are put right. Entries for an actor that is no longer made are left
/// out, and so are those before the last frame that change nothing.
Script rerun(const Script& old, const std::vector<ScriptEntry>& entries, Frame end, EntryEdit edit_entry);

/// Names each stack in the way that depends least on other commands.
void name_stacks_sturdily(const World& world, LoggedCommand& step);
/// By belt slot or address, rather than by id.
void name_stacks_readably(const World& world, LoggedCommand& step);
void issue_as_usual(const World& world, LoggedCommand& step);

}  // namespace lockstow::cli::rules
