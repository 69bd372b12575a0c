#include <lockstow/sim/core/wire.hpp>
#include <lockstow/sim/rules/detail/gate/command_log.hpp>

namespace lockstow {

namespace {

/// Reads what follows the first byte of an entry, up to a transaction's label.
void read_entry(ByteReader& commands, std::uint8_t head, LoggedCommand& logged) {
    using namespace detail::logged_head;
    const std::uint8_t issuer = head & issuer_bits;
    if (issuer > issued_by_stranger) commands.fail();
    logged.player =
        issuer == issued_by_game ? std::nullopt : std::optional(issuer < max_players ? Player{issuer} : nobody);
    logged.answers = {};
    if ((head & has_answers) != 0) decode(commands, logged.answers);
    logged.command.reset();
    logged.transaction.reset();
    logged.steps.clear();
    if ((head & (is_timers | is_transaction)) == 0) decode(commands, logged.command.emplace());
}

void read_transaction(ByteReader& commands, LoggedCommand& logged) {
    using namespace detail::logged_head;
    LoggedTransaction& transaction = logged.transaction.emplace();
    decode(commands, transaction.label);
    decode(commands, transaction.actor);
    for (auto head = commands.raw<std::uint8_t>(); commands.ok() && head != transaction_end;
         head = commands.raw<std::uint8_t>()) {
        // Nothing ran after the game's refusal, so what follows that is read and left out.
        const bool over = transaction.refusal != Refusal::none;
        if (head == game_refused) {
            Refusal refusal = Refusal::none;
            decode(commands, refusal);
            if (!over) transaction.refusal = refusal;
        } else if (head < is_timers) {
            read_entry(commands, head, logged.steps.emplace_back());
            if (over) logged.steps.pop_back();
        } else {
            commands.fail();
        }
    }
}

}  // namespace

void detail::write_answers(ByteWriter& commands, const Answers& answers) { encode(commands, answers); }

void write_transaction_head(ByteWriter& commands, std::optional<Player> player, std::string_view label, ActorId actor) {
    using namespace detail::logged_head;
    commands.raw(static_cast<std::uint8_t>(issuer_of(player) | is_transaction));
    commands.sized(as_bytes(label));
    encode(commands, actor);
}

void write_transaction_refusal(ByteWriter& commands, Refusal refusal) {
    commands.raw(detail::logged_head::game_refused);
    encode(commands, refusal);
}

void write_transaction_end(ByteWriter& commands) { commands.raw(detail::logged_head::transaction_end); }

void write_logged(ByteWriter& commands, const LoggedCommand& logged) {
    if (!logged.transaction) {
        write_logged_head(commands, logged.player, logged.answers, !logged.command);
        if (logged.command) write_command(commands, *logged.command);
        return;
    }
    write_transaction_head(commands, logged.player, logged.transaction->label, logged.transaction->actor);
    for (const LoggedCommand& step : logged.steps) write_logged(commands, step);
    if (logged.transaction->refusal != Refusal::none) write_transaction_refusal(commands, logged.transaction->refusal);
    write_transaction_end(commands);
}

bool read_logged(ByteReader& commands, LoggedCommand& logged) {
    using namespace detail::logged_head;
    const auto head = commands.raw<std::uint8_t>();
    const bool transaction = (head & is_transaction) != 0;
    if (transaction && (head & (has_answers | is_timers)) != 0) commands.fail();
    read_entry(commands, head, logged);
    if (transaction) read_transaction(commands, logged);
    return commands.ok();
}

}  // namespace lockstow
