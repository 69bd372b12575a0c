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
    /// The id of one of an actor's containers, or 0.
    [[nodiscard]] std::uint64_t container(const StateImage& state, std::uint64_t actor, std::uint64_t index) const;
    [[nodiscard]] std::string address(const StateImage& state, std::uint64_t container_id, std::uint64_t x,
                                      std::uint64_t y) const;
    /// Such as `pack[1].satchel[0]`. `depth` holders have been passed on the way here.
    [[nodiscard]] std::string place(const StateImage& state, std::uint64_t key, std::uint32_t depth) const;
    [[nodiscard]] std::string stack(const StateImage& state, std::uint64_t key) const;
    [[nodiscard]] std::string ground_stack(const StateImage& state, std::uint64_t stack_id) const;
    [[nodiscard]] std::string stack_anywhere(const StateImage& state, std::uint64_t stack_id) const;

    ContentPtr content_;
    /// The actor that each stack was last seen with. It makes one object unfit to share between threads.
    mutable std::map<std::uint64_t, std::uint64_t> owners_;
};

}  // namespace lockstow
