#include "handles.hpp"

#include <lockstow/sim/rules/text/command_text.hpp>

namespace lockstow::c_api {

namespace {

class CallbackPredicates final : public Predicates {
public:
    CallbackPredicates(const LockstowPredicates& given, Phase& phase) : given_(given), phase_(phase) {}

    [[nodiscard]] bool accepts(ActorId actor, ContainerId container, ItemId item) const override {
        return given_.accepts == nullptr || ask(given_.accepts, actor.value, container.value, item.value);
    }
    [[nodiscard]] bool allows(ActorId actor, HandAction action, StackId stack, ItemId item) const override {
        return given_.allows == nullptr ||
               ask(given_.allows, actor.value, action == HandAction::draw, stack.value, item.value);
    }
    [[nodiscard]] bool permits(const Attempt& attempt) const override {
        if (given_.permits == nullptr) return true;
        std::array<LockstowTrait, limits::traits_per_stack> traits{};
        std::size_t count = 0;
        for (const Trait& trait : attempt.traits) traits.at(count++) = {trait.id.value, trait.value.raw()};
        const LockstowAttempt asked{attempt.actor.value, static_cast<std::uint32_t>(attempt.action),
                                    attempt.owner.value, stack_to_c(attempt.stack),
                                    traits.data(),       count};
        return ask(given_.permits, &asked);
    }
    [[nodiscard]] bool in_range(const Range& range) const override {
        if (given_.in_range == nullptr) return range.within_pickup_range;
        const LockstowVec2 from = to_c(range.from);
        const LockstowVec2 to = to_c(range.to);
        return ask(given_.in_range, range.actor.value, &from, &to, range.other.value, range.within_pickup_range);
    }
    [[nodiscard]] std::optional<Fixed> search_radius(ActorId actor) const override {
        if (given_.search_radius == nullptr) return {};
        return Fixed::from_raw(ask(given_.search_radius, actor.value));
    }

private:
    template <class Answer, class... Parameters, class... Arguments>
    Answer ask(Answer (*callback)(Parameters...), Arguments... arguments) const {
        const Scoped in_callback(phase_, Phase::in_callback);
        return callback(given_.context, arguments...);
    }

    LockstowPredicates given_;
    Phase& phase_;
};

std::optional<Player> issuer_of(std::uint32_t player) {
    if (player == LOCKSTOW_NOBODY) return {};
    return Player{in_range<std::uint8_t>("player", player, 0, max_players - 1)};
}

Command command_from_text(GameArgument game, const char* command) {
    const World& world = world_of(game);
    return require(parse_command(world, LOCKSTOW_TEXT(command)));
}

Command command_from_bytes(const void* data, std::size_t size) {
    ByteReader in(span_of(data, size));
    Command command;
    if (!read_command(in, command) || !in.done()) fail(LOCKSTOW_BAD_DATA, "the bytes are not one command");
    return command;
}

LockstowOutcome outcome_to_c(const Outcome& outcome) {
    return {static_cast<std::uint32_t>(outcome.refusal),
            outcome.waiting,
            outcome.remainder,
            outcome.actor.value,
            outcome.spawner.value,
            outcome.stack.value,
            outcome.container.value};
}

void apply_command(GameHandle& game, std::uint32_t player, const Command& command, LockstowOutcome* outcome) {
    World& world = writable_world(game);
    const std::optional<Player> issuer = issuer_of(player);
    const Outcome result = issuer ? world.apply(*issuer, command) : world.apply(command);
    game.mid_frame = game.rules_alone;
    if (outcome != nullptr) *outcome = outcome_to_c(result);
}

LockstowPreview preview_command(GameArgument game, std::uint32_t player, const Command& command) {
    World& world = world_of(game);
    const std::optional<Player> issuer = issuer_of(player);
    const Preview preview = issuer ? world.preview(*issuer, command) : world.preview(command);
    LockstowPreview result{outcome_to_c(preview.outcome)};
    static_assert(std::extent_v<decltype(result.steps)> >= std::tuple_size_v<decltype(preview.reach)>);
    for (const ReachStep& step : preview.steps()) result.steps[result.step_count++] = to_c(step);
    return result;
}

Outcome transact_in(GameHandle& game, std::uint32_t player, const LockstowTransaction& given, bool keep) {
    World& world = keep ? writable_world(game) : world_of(game);
    not_null(given.body, "body");
    const TransactionSettings settings{given.label != nullptr ? given.label : "", issuer_of(player), {given.actor}};
    const Scoped phase(game.phase, Phase::transacting);
    const Scoped mid_frame(game.mid_frame, game.mid_frame);
    const auto body = [&](Transaction& whole) {
        const std::uint32_t refusal = given.body(given.context, game.token());
        whole.refuse(enum_of<Refusal>("the body's refusal", refusal));
    };
    return keep ? world.transact(settings, body) : world.preview_transaction(settings, body);
}

/// Names and sentences are literals, so they end with a zero.
template <NamedEnum E>
const char* name_or_null(std::uint32_t value) {
    return value <= last_of<E> ? name_of(static_cast<E>(value)).data() : nullptr;
}

template <NamedEnum E>
std::int32_t number_named(const char* name) {
    for (std::uint32_t value = 0; name != nullptr && value <= last_of<E>; ++value) {
        if (name_of(static_cast<E>(value)) == name) return static_cast<std::int32_t>(value);
    }
    return -1;
}

std::uint32_t widen(std::uint16_t value) { return value == Event::none ? LOCKSTOW_NONE : value; }

std::uint16_t narrow(const char* name, std::uint32_t value) {
    return value == LOCKSTOW_NONE ? Event::none : in_range<std::uint16_t>(name, value, 0, Event::none - 1);
}

Event event_from_c(const LockstowEvent& event) {
    return {enum_of<EventKind>("kind", event.kind),
            Player{in_range<std::uint8_t>("player", event.player, 0, nobody.value)},
            narrow("slot", event.slot),
            {event.actor},
            {event.stack},
            event.count,
            {event.item},
            {event.container},
            event.amount,
            narrow("x", event.x),
            in_range<std::uint8_t>("y", event.y, 0, UINT8_MAX),
            enum_of<Refusal>("reason", event.reason)};
}

}  // namespace

// A command from anywhere else would be missing from recordings and from the other peers.
World& writable_world(GameArgument game) {
    World& world = world_of(game);
    if (const Phase phase = game.handle.phase; phase != Phase::idle && phase != Phase::validating) return world;
    if (!at_rest(game).rules_alone) fail(LOCKSTOW_WRONG_STATE, "a game of your own applies commands in create or step");
    return world;
}

static_assert(LOCKSTOW_ACTION_COMBINE == last_of<ItemAction>);
static_assert(LOCKSTOW_NOBODY == nobody.value && LOCKSTOW_RULES_EVENT == Event::event_type);

LockstowEvent to_c(const Event& event) {
    return {static_cast<std::uint32_t>(event.kind),
            event.player.value,
            event.actor.value,
            event.stack.value,
            event.count,
            event.amount,
            event.item.value,
            event.container.value,
            widen(event.slot),
            widen(event.x),
            event.y,
            static_cast<std::uint32_t>(event.reason)};
}

LockstowStep to_c(const ReachStep& step) {
    return {step.action == HandAction::draw, step.stack.value, step.item.value, step.frames,
            step.action == HandAction::use};
}

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

const char* lockstow_refusal_name(uint32_t refusal) { return name_or_null<Refusal>(refusal); }

const char* lockstow_refusal_sentence(uint32_t refusal) {
    return refusal <= last_of<Refusal> ? sentence(static_cast<Refusal>(refusal)).data() : nullptr;
}

int32_t lockstow_refusal_named(const char* name) { return number_named<Refusal>(name); }

const char* lockstow_event_kind_name(uint32_t kind) { return name_or_null<EventKind>(kind); }

int32_t lockstow_event_kind_named(const char* name) { return number_named<EventKind>(name); }

bool lockstow_event_kind_is_private(uint32_t kind) {
    return kind <= last_of<EventKind> && traits_of(static_cast<EventKind>(kind)).audience == Audience::owner;
}

LockstowStatus lockstow_apply(LockstowGame* game, uint32_t player, const char* command, LockstowOutcome* outcome) {
    return guarded([&] {
        GameHandle& handle = GameHandle::of(game);
        apply_command(handle, player, command_from_text(handle, command), outcome);
    });
}

LockstowStatus lockstow_apply_bytes(LockstowGame* game, uint32_t player, const void* data, size_t size,
                                    LockstowOutcome* outcome) {
    return guarded([&] { apply_command(GameHandle::of(game), player, command_from_bytes(data, size), outcome); });
}

LockstowStatus lockstow_apply_inputs(LockstowGame* game, const LockstowInput* inputs, size_t count) {
    return guarded([&] {
        GameHandle& handle = GameHandle::of(game);
        World& world = writable_world(handle);
        if (handle.phase == Phase::transacting) fail(LOCKSTOW_WRONG_STATE, "inputs cannot be part of a transaction");
        Seats seats{};
        world.apply_inputs(inputs_of(handle, inputs, count, seats));
        handle.mid_frame = handle.rules_alone;
    });
}

LockstowStatus lockstow_preview(LockstowGame* game, uint32_t player, const char* command, LockstowPreview* preview) {
    return guarded([&] {
        GameHandle& handle = GameHandle::of(game);
        give_struct(preview_command(handle, player, command_from_text(handle, command)), preview);
    });
}

LockstowStatus lockstow_preview_bytes(LockstowGame* game, uint32_t player, const void* data, size_t size,
                                      LockstowPreview* preview) {
    return guarded([&] { give_struct(preview_command(game, player, command_from_bytes(data, size)), preview); });
}

LockstowStatus lockstow_transact(LockstowGame* game, uint32_t player, const LockstowTransaction* transaction,
                                 LockstowOutcome* outcome) {
    return guarded([&] {
        GameHandle& handle = GameHandle::of(game);
        const Outcome result = transact_in(handle, player, LOCKSTOW_READ(transaction), true);
        handle.mid_frame = handle.rules_alone;
        if (outcome != nullptr) *outcome = outcome_to_c(result);
    });
}

LockstowStatus lockstow_preview_transaction(LockstowGame* game, uint32_t player, const LockstowTransaction* transaction,
                                            LockstowOutcome* outcome) {
    return guarded([&] {
        LOCKSTOW_AT(outcome) =
            outcome_to_c(transact_in(GameHandle::of(game), player, LOCKSTOW_READ(transaction), false));
    });
}

LockstowStatus lockstow_encode_command(LockstowGame* game, const char* command, void* buffer, size_t capacity,
                                       size_t* size) {
    return guarded([&] {
        ByteWriter out;
        write_command(out, command_from_text(game, command));
        give_bytes(out.span(), buffer, capacity, size);
    });
}

LockstowStatus lockstow_print_command(LockstowGame* game, const void* data, size_t data_size, char* text,
                                      size_t capacity, size_t* size) {
    return guarded([&] {
        const World& world = world_of(game);
        give_text(print_command(world, command_from_bytes(data, data_size)), text, capacity, size);
    });
}

LockstowStatus lockstow_set_predicates(LockstowGame* game, const LockstowPredicates* predicates) {
    return guarded([&] {
        GameHandle& handle = GameHandle::of(game);
        World& world = world_of(handle);
        handle.predicates = predicates != nullptr
                                ? std::make_unique<CallbackPredicates>(LOCKSTOW_READ(predicates), handle.phase)
                                : nullptr;
        world.set_predicates(handle.predicates.get());
    });
}

LockstowStatus lockstow_events(LockstowGame* game, LockstowEvent* events, size_t capacity, size_t* size) {
    return guarded([&] {
        give_list(world_of(game).events(), events, capacity, size, [](const Event& event) { return to_c(event); });
    });
}

LockstowStatus lockstow_print_event(LockstowGame* game, const LockstowEvent* event, char* text, size_t capacity,
                                    size_t* size) {
    return guarded([&] {
        const World& world = world_of(game);
        give_text(print_event(world, event_from_c(LOCKSTOW_AT(event))), text, capacity, size);
    });
}
