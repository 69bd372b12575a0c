#pragma once

#include <lockstow/sim/core/diff.hpp>
#include <lockstow/sim/rules/content/content.hpp>

namespace lockstow {

/// Names the rules' rows as `hero.pack[2] (potion)`, and any other row as `Naming` does. A game that has a World
/// returns this from `Game::naming`.
class RulesNaming : public Naming {
public:
    /// `more` are the names of the game's own ids.
    explicit RulesNaming(ContentPtr content, const Names& more = {});

    [[nodiscard]] std::string row(const StateImage& state, const TableSchema& table, std::uint64_t key) const override;
    [[nodiscard]] std::string id(const StateImage& state, std::string_view domain, std::uint64_t value) const override;

private:
    ContentPtr content_;
};

}  // namespace lockstow
