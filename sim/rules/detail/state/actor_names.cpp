#include <lockstow/sim/rules/detail/state/actor_names.hpp>

namespace lockstow::rules {

namespace {

std::string folded_name(const NameRow& row) { return fold_case(name_in(bytes_of(row))); }

/// Few enough bits that many names share the index's pages.
std::uint32_t name_key(const std::string& folded) { return static_cast<std::uint32_t>(hash_text(folded) & 0x3'FFFFU); }

void link_name(State& state, ActorId actor, const NameRow& name) {
    const std::uint32_t key = name_key(folded_name(name));
    ActorLink& latest =
        state.latest_named.find(key) != nullptr ? state.latest_named.edit(key) : state.latest_named.insert(key);
    const ActorId earlier = std::exchange(latest.actor, actor);
    if (earlier) state.name_links.edit(earlier).later = actor;
    state.name_links.insert(actor, {.earlier = earlier});
}

}  // namespace

void give_name(State& state, ActorId actor, std::string_view name) {
    if (name.empty()) return;
    NameRow& row = state.names.insert(actor);
    std::memcpy(row.text.data(), name.data(), name.size());
    link_name(state, actor, row);
}

void forget_name(State& state, ActorId actor) {
    const NameRow* const name = state.names.find(actor);
    if (name == nullptr) return;
    const NameLinks links = state.name_links[actor];
    if (links.earlier) state.name_links.edit(links.earlier).later = links.later;
    if (links.later) {
        state.name_links.edit(links.later).earlier = links.earlier;
    } else if (links.earlier) {
        state.latest_named.edit(name_key(folded_name(*name))).actor = links.earlier;
    } else {
        state.latest_named.erase(name_key(folded_name(*name)));
    }
    state.name_links.erase(actor);
    state.names.erase(actor);
}

void index_names(State& state) {
    state.names.for_each([&](ActorId actor, const NameRow& name) { link_name(state, actor, name); });
}

ActorId actor_named(const State& state, std::string_view name) {
    const std::string folded = fold_case(name);
    const ActorLink* const latest = state.latest_named.find(name_key(folded));
    ActorId actor = latest != nullptr ? latest->actor : ActorId{};
    while (actor && folded_name(state.names[actor]) != folded) actor = state.name_links[actor].earlier;
    return actor;
}

}  // namespace lockstow::rules
