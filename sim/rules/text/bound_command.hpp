#pragma once

#include <lockstow/sim/rules/text/command_text.hpp>

namespace lockstow {

/// The command of a key binding, which leaves out who acts ("press 0"), for this actor.
inline Result<Command> parse_bound_command(const World& world, ActorId actor, std::string_view command) {
    return parse_command(world, text::Vocabulary(world).print(actor) + ' ' + std::string(command));
}

}  // namespace lockstow
