#pragma once

#include <lockstow/cli/detail/rules/script.hpp>
#include <lockstow/sim/rules/detail/text/command_fields.hpp>

namespace lockstow::cli::rules {

/// Calls `visit` with each field of a cue's command that is a `T`.
template <class T, class Visit>
void for_each_field(Cue& cue, const Visit& visit) {
    if (!cue.step.command) return;
    const text::CommandFields fields(*cue.step.command);
    for (const text::CommandFields::Field& field : fields.all()) {
        if (const auto* value = std::get_if<T*>(&field.pointer)) visit(**value);
    }
}

/// Changes a cue that has a command, just before it runs in this world.
using Rewording = void (*)(const World& world, Cue& cue);

/// Runs `cues`, which are `old`'s with some left out or edited, and gives the script that they make. Ids are handed out
/// in order, so those that the cues name are put right. Cues for an actor that is no longer made are left out, and so
/// are those before the last frame that change nothing.
Script restage(const Script& old, const std::vector<Cue>& cues, Frame end, Rewording reword);

/// Names each stack in the way that depends least on other commands.
void name_stacks_sturdily(const World& world, Cue& cue);
/// By belt slot or address, rather than by id.
void name_stacks_readably(const World& world, Cue& cue);
void issue_as_usual(const World& world, Cue& cue);

}  // namespace lockstow::cli::rules
