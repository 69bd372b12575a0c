#pragma once

#include <lockstow/sim/rules/detail/gate/change.hpp>

namespace lockstow::rules {

// Rules T1 and T3.
Outcome run(ActorEditor& editor, const Pay& command);
Outcome run(ActorEditor& editor, const Buy& command);
Outcome run(ActorEditor& editor, const Sell& command);

// Rule T4.
Outcome run(ActorEditor& editor, const Offer& command);
Outcome run(ActorEditor& editor, const Withdraw& command);
Outcome run(ActorEditor& editor, const Accept& command);

// Rule T5.

/// Whether the stack lies, at any depth, in another that its actor has offered to `to`.
bool is_in_offered_holder(const ActorReader& reader, const Stack& stack, ActorId to);
/// Whether the actor carries enough of the stack, outside the holders on the same side.
bool offer_stands(const ActorReader& reader, const OfferRow& offer);
/// Raises a trade's revision, and clears both acceptances.
void revise_trade(Change& change, ActorId one, ActorId other);
/// Takes back all that `actor` offers to `to`, and nothing else.
void withdraw_offers(State& state, ActorId actor, ActorId to);
void end_trade(Change& change, ActorId one, ActorId other);
/// Call it before the actor is removed.
void end_trades(ActorEditor& editor);
/// Call it at the end of every command and timer, with the editors that it used. It drops the offers that no longer
/// stand, and revises each trade once if its offered stacks changed. So no other rule needs to know of trades.
void review_trades(Change& change, std::span<const std::optional<ActorEditor>> editors);

/// The first broken invariant of an actor's trades, or null. The actor's stacks have been checked.
const char* check_trades(const ActorReader& reader);

}  // namespace lockstow::rules
