#pragma once

#include <lockstow/sim/rules/world.hpp>

namespace lockstow::cli::rules {

/// Makes commands that a fair player would not issue: with stale ids, other players' actors, counts of 0 and of the
/// maximum, and damaged saves. It works from the field lists, so it covers every command.
class Mutator {
public:
    Mutator(const World& world, Random& random);

    /// Replaces one field.
    void mutate(Command& command);
    /// A command of any verb, with most of its fields made up.
    Command invent();

private:
    struct Filler;

    const World& world_;
    Random& random_;
    std::map<std::string_view, std::vector<std::uint64_t>> ids_;  ///< of the content, by domain
};

}  // namespace lockstow::cli::rules
