#pragma once

#include <lockstow/sim/rules/detail/state/state.hpp>

// Keeps `State::kind_containers` and `State::slot_names`, which say what the numbers in stack rows stand for.

namespace lockstow::rules {

/// Call it when an actor of this kind is made.
void name_containers(State& state, const Kind& kind);
/// Call it when a stack that holds this container is made.
void name_slots(State& state, const Container& container);
/// Call it when the world is made. Content has few belts, configs and styles, so all are named at once.
void name_settings(State& state);
void add_content_name(State& state, std::uint64_t id, std::string_view name);
/// Call it when something of this definition is made, so that a load can name it once the content no longer does.
template <class NameId>
void keep_name(State& state, NameId id) {
    if (state.content_names.find(id.value) == nullptr) [[unlikely]]
        add_content_name(state, id.value, state.content->name(id));
}
/// Whether every stored number stands for the same container or slot in the world's content.
bool names_match_content(const State& state);

}  // namespace lockstow::rules
