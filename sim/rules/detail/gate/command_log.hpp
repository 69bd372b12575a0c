#pragma once

#include <lockstow/sim/core/detail/journal/journal.hpp>
#include <lockstow/sim/rules/commands.hpp>
#include <lockstow/sim/rules/outcome.hpp>

// What a World writes into `FrameLogs::commands` and `FrameLogs::outcomes`: enough to run the rules again without the
// game.

namespace lockstow {

/// What the game's predicates said during one command, where that was not what the rules would say alone.
struct Answers {
    /// The questions to `Predicates::permits` are numbered apart from the others, from here.
    static constexpr std::uint32_t first_permission = 1'000'000'000;

    /// The questions that the game answered otherwise, numbered from 0 in the order they were asked.
    std::vector<std::uint32_t> overruled;
    /// How far a pickup looked, when the game has its own test of range.
    std::optional<Fixed> search_radius;

    LOCKSTOW_SERIALIZE(overruled, search_radius)
    [[nodiscard]] bool empty() const { return overruled.empty() && !search_radius; }
};

/// What a log keeps of a transaction, besides its player and its commands.
struct LoggedTransaction {
    std::string label;
    ActorId actor;
    Refusal refusal = Refusal::none;  ///< the one that the game gave after the commands, if it gave one
};

/// One entry of the log: a command, a transaction, or else the frame's timers, which are logged only for their answers.
struct LoggedCommand {
    std::optional<Player> player;  ///< nothing for the game's own code
    std::optional<Command> command;
    Answers answers;
    std::optional<LoggedTransaction> transaction;
    /// A transaction's commands, each with its own issuer and answers, also those that came after a refused one.
    std::vector<LoggedCommand> steps;

    [[nodiscard]] bool is_timers() const { return !command && !transaction; }
};

namespace detail {

/// An entry starts with one byte: the issuer, and three flags. A transaction goes on with its label, its actor, an
/// entry for each command, `game_refused` and a refusal wherever the game gave one, and `transaction_end`.
namespace logged_head {
inline constexpr std::uint8_t issuer_bits = 0x1F;
inline constexpr std::uint8_t issued_by_game = 0x10;
inline constexpr std::uint8_t issued_by_stranger = 0x11;
inline constexpr std::uint8_t has_answers = 0x20;
inline constexpr std::uint8_t is_timers = 0x40;
inline constexpr std::uint8_t is_transaction = 0x80;
inline constexpr std::uint8_t game_refused = 0xFE;
inline constexpr std::uint8_t transaction_end = 0xFF;

LOCKSTOW_INLINE std::uint8_t issuer_of(std::optional<Player> player) {
    if (!player) return issued_by_game;
    return player->value < max_players ? player->value : issued_by_stranger;
}
}  // namespace logged_head

LOCKSTOW_NOINLINE void write_answers(ByteWriter& commands, const Answers& answers);

}  // namespace detail

void write_logged(ByteWriter& commands, const LoggedCommand& logged);
/// The start of an entry, which its command follows unless it is for the timers.
LOCKSTOW_INLINE void write_logged_head(ByteWriter& commands, std::optional<Player> player, const Answers& answers,
                                       bool timers) {
    using namespace detail::logged_head;
    const std::uint8_t head = issuer_of(player);
    const bool answered = !answers.empty();
    commands.raw(static_cast<std::uint8_t>(head | (answered ? has_answers : 0) | (timers ? is_timers : 0)));
    if (answered) detail::write_answers(commands, answers);
}
/// The parts of a transaction's entry.
void write_transaction_head(ByteWriter& commands, std::optional<Player> player, std::string_view label, ActorId actor);
void write_transaction_refusal(ByteWriter& commands, Refusal refusal);
void write_transaction_end(ByteWriter& commands);
/// False, with the reader failed, unless a whole entry is next.
bool read_logged(ByteReader& commands, LoggedCommand& logged);

/// The outcomes of a frame are one such byte for each command, and one for each transaction.
std::uint8_t outcome_byte(const Outcome& outcome);
std::optional<Outcome> outcome_from_byte(std::uint8_t byte);

}  // namespace lockstow
