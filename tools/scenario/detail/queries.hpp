#pragma once

#include <lockstow/scenario/detail/stepper.hpp>
#include <lockstow/scenario/detail/value_forms.hpp>

namespace lockstow::scenario {

/// What a query gives: a list of words, which is `-` when empty.
struct Value {
    Words words;
    Form form = Form::any_text;

    static Value number(std::string digits) { return {{std::move(digits)}, Form::number}; }
    [[nodiscard]] std::string print() const;
};

/// Reads what follows `expect A`, up to the comparison, and answers it.
Value query_actor(Stepper& stepper, ActorId actor, text::Tokens& in);

/// A stack by its address with those of its holders, or by its belt slot if it takes no space.
StackRef place_of(const World& world, ActorId actor, const StackView& stack);

/// The innermost holder that `within` names, which must name one.
StackRef holder_in(const Within& within);
/// Those of `owner`'s containers that the game has opened for `actor`.
std::vector<ContainerId> opened_containers(const World& world, ActorId actor, ActorId owner);
/// The same reference with `of owner`, or for none without an `of`.
StackRef stack_of(const StackRef& stack, ActorId owner);

/// Queries that between them show what a player can see of an actor, as `belt` and `container pack`.
std::vector<std::string> telling_queries(Stepper& stepper, ActorId actor);

}  // namespace lockstow::scenario
