#pragma once

#include <lockstow/net/transport.hpp>

// The packets that carry a message which is too long for one. courier.hpp tells how they are used.

namespace lockstow::net {

using Time = std::chrono::microseconds;

// Their first bytes. No message of a session or a lobby starts with one of these.
inline constexpr std::uint8_t open_tag = 0x7A;     ///< then a `StreamId`
inline constexpr std::uint8_t piece_tag = 0x7B;    ///< then a `PieceHeader`, and bytes of the stream
inline constexpr std::uint8_t receipt_tag = 0x7C;  ///< then a `Receipt`, and a bit for each piece from its `next` on
inline constexpr std::uint8_t part_tag = 0x7D;     ///< then a `PartHeader`, and bytes of the message

using StreamId = std::uint32_t;
/// In a stream, this stands before each message.
using MessageSize = std::uint32_t;

/// No piece is sent or kept that is this far past the first one missing.
inline constexpr std::uint32_t max_pieces_ahead = 4096;

/// Milliseconds, which wrap.
inline std::uint16_t wire_clock(Time now) { return static_cast<std::uint16_t>(now.count() / 1000); }

struct PieceHeader {
    StreamId stream = 0;
    std::uint32_t number = 0;
    std::uint16_t clock = 0;
    std::uint16_t unconfirmed = 0;  ///< the sender has receipts for all but this many of the pieces before
};

struct Receipt {
    /// As `next`: the receiver does not have the stream, so it must start again.
    static constexpr std::uint32_t unknown = UINT32_MAX;
    /// As `held`: no piece has come since the last receipt.
    static constexpr std::uint16_t untimed = UINT16_MAX;

    StreamId stream = 0;
    std::uint32_t next = 0;        ///< the first piece missing
    std::uint16_t clock = 0;       ///< of the quickest piece since the last receipt
    std::uint16_t held = untimed;  ///< the milliseconds since that one arrived
};

struct PartHeader {
    std::uint32_t message = 0;
    std::uint16_t number = 0;
    std::uint16_t count = 0;
};

}  // namespace lockstow::net
