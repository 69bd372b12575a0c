#pragma once

#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>

// The order in which routing tries an actor's containers (rule I1).

namespace lockstow::rules {

/// One container that routing may try.
struct RoutingChoice {
    ContainerIndex index = 0;
    bool is_full = false;  ///< known to have no free place, and no stack of the item to top up
    std::int32_t priority = 0;
    ActorReader::HeldPlace place;
};

/// The actor's own containers and the held ones that it carries, from the highest priority down, then in stack order.
void list_by_priority(const ActorEditor& editor, ItemId item, Scratch<RoutingChoice>& all);

/// Calls `offer(index, is_full)` once for each container, until no items are left.
template <class Offer>
void for_each_in_routing_order(const ActorEditor& editor, const IncomingItems& incoming, Offer offer) {
    Scratch<RoutingChoice> with_held(editor.change.arena);
    if (editor.may_hold() && !editor.held_containers().empty()) list_by_priority(editor, incoming.item->id, with_held);
    const std::vector<TagSet>& prefer = incoming.item->prefer;
    const std::size_t count = with_held.empty() ? editor.containers() : with_held.size();
    for (auto preference = prefer.begin();; ++preference) {
        for (std::size_t rank = 0; rank < count; ++rank) {
            const ContainerIndex index = with_held.empty() ? editor.kind().by_priority[rank] : with_held[rank].index;
            auto first_match = prefer.begin();
            while (first_match != prefer.end() && !first_match->meets(editor.container(index).tags)) ++first_match;
            if (first_match != preference) continue;
            offer(index, !with_held.empty() && with_held[rank].is_full);
            if (incoming.left == 0) return;
        }
        if (preference == prefer.end()) return;
    }
}

}  // namespace lockstow::rules
