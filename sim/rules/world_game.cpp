#include <lockstow/sim/rules/detail/state/naming.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>
#include <lockstow/sim/rules/world_game.hpp>

namespace lockstow {

std::optional<std::string> print_world_event(const World& world, EventBytes event) {
    if (!event.is<Event>()) return {};
    const auto typed = event.as<Event>();
    const bool known = static_cast<std::size_t>(typed.kind) < enum_names(typed.kind).size() &&
                       static_cast<std::size_t>(typed.reason) < enum_names(typed.reason).size();
    return known ? std::optional(print_event(world, typed)) : std::nullopt;
}

std::optional<std::string> WorldGame::print_event(EventBytes event) const { return print_world_event(world_, event); }

std::unique_ptr<Naming> WorldGame::naming() const { return std::make_unique<RulesNaming>(world_.shared_content()); }

}  // namespace lockstow
