#pragma once

#include <lockstow/net/transport.hpp>
#include <lockstow/sim/core/result.hpp>

#include <array>

namespace lockstow {

/// The secret that admits to a match: 128 bits.
struct MatchKey {
    std::array<std::uint8_t, 16> bytes{};

    static MatchKey random();
    /// 32 hex digits are the key itself. Any other text is a passphrase, and goes through Argon2id, which takes 64 MiB
    /// and a moment. Space at either end is ignored.
    static Result<MatchKey> parse(std::string_view text);
    [[nodiscard]] std::string text() const;
};

/// The secret behind a peer's id. Whoever holds it is that peer, and can reclaim its seats.
struct SeatToken {
    std::array<std::uint8_t, 32> bytes{};

    static SeatToken random();
    /// From 64 hex digits.
    static Result<SeatToken> parse(std::string_view text);
    [[nodiscard]] std::string text() const;
};

}  // namespace lockstow
