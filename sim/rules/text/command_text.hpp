#pragma once

#include <lockstow/sim/rules/world.hpp>

namespace lockstow {

/// A command as scenarios write it, with the names that `world` knows.
std::string print_command(const World& world, const Command& command);
Result<Command> parse_command(const World& world, std::string_view text);

std::string print_event(const World& world, const Event& event);

}  // namespace lockstow
