#include <lockstow/scenario/detail/game_rulings.hpp>

namespace lockstow::scenario {

namespace {

constexpr auto vetoable = [] {
    constexpr auto of_hands = std::to_array<std::string_view>({"draw", "stow"});
    constexpr auto of_items = enum_names(ItemAction{});
    std::array<std::string_view, of_hands.size() + of_items.size()> all;
    std::copy(of_items.begin(), of_items.end(), std::copy(of_hands.begin(), of_hands.end(), all.begin()));
    return all;
}();

template <class Action>
std::string_view name_of_action(Action action) {
    return enum_names(action)[static_cast<std::size_t>(action)];
}

}  // namespace

void GameRulings::read(const text::Vocabulary& words, text::Tokens& in) {
    constexpr auto verbs = std::to_array<std::string_view>({"relents", "rejects", "vetoes", "range"});
    const std::string_view verb = verbs[in.one_of("ruling", verbs)];
    if (verb == "relents") {
        *this = GameRulings{};
        return;
    }
    const ActorId actor = words.read_actor(in);
    if (verb == "rejects") {
        const auto container = words.read_name<ContainerId>(in);
        rejected_.emplace(actor, container, words.read_name<ItemId>(in));
    } else if (verb == "vetoes") {
        const std::string_view action = vetoable[in.one_of("action", vetoable)];
        vetoed_.emplace(actor, action, words.read_name<ItemId>(in));
    } else {
        ranges_[actor] = in.decimal("a distance");
    }
}

bool GameRulings::accepts(ActorId actor, ContainerId container, ItemId item) const {
    return !rejected_.contains({actor, container, item});
}

bool GameRulings::allows(ActorId actor, HandAction action, StackId /*stack*/, ItemId item) const {
    return !vetoed_.contains({actor, name_of_action(action), item});
}

bool GameRulings::permits(const Attempt& attempt) const {
    return !vetoed_.contains({attempt.actor, name_of_action(attempt.action), attempt.stack.item});
}

bool GameRulings::in_range(const Range& range) const {
    const std::optional<Fixed> radius = search_radius(range.actor);
    return radius ? distance(range.from, range.to) <= *radius : range.within_pickup_range;
}

std::optional<Fixed> GameRulings::search_radius(ActorId actor) const {
    const auto found = ranges_.find(actor);
    if (found == ranges_.end()) return std::nullopt;
    return found->second;
}

}  // namespace lockstow::scenario
