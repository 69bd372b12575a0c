#pragma once

#include <lockstow/sim/rules/detail/text/vocabulary.hpp>

#include <set>

namespace lockstow::scenario {

/// Stands in for a game's predicates, as the `game` statements of a case set them.
class GameRulings final : public Predicates {
public:
    /// Reads what follows `game`.
    void read(const text::Vocabulary& words, text::Tokens& in);

    [[nodiscard]] bool accepts(ActorId actor, ContainerId container, ItemId item) const override;
    [[nodiscard]] bool allows(ActorId actor, HandAction action, StackId stack, ItemId item) const override;
    [[nodiscard]] bool permits(const Attempt& attempt) const override;
    [[nodiscard]] bool in_range(const Range& range) const override;
    [[nodiscard]] std::optional<Fixed> search_radius(ActorId actor) const override;

private:
    std::set<std::tuple<ActorId, ContainerId, ItemId>> rejected_;
    std::set<std::tuple<ActorId, std::string_view, ItemId>> vetoed_;  ///< with the action's name
    std::map<ActorId, Fixed> ranges_;
};

}  // namespace lockstow::scenario
