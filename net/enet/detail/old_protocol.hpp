#pragma once

#include <lockstow/sim/core/bytes.hpp>

#include <optional>

// Version 1 of the transport ran on ENet's own protocol. This is just enough of that for both sides to learn that
// their versions differ. It keeps no state, and each answer is shorter than what it answers.

namespace lockstow::net::old_protocol {

/// What makes a client of version 1 say that the protocol differs, if `packet` is its request to connect.
std::optional<Bytes> refusal_of(ByteSpan packet);

/// A request to connect, which only a host of version 1 accepts.
Bytes request(std::uint32_t number);
/// What frees that host's slot again, if `packet` accepts the request with this number.
std::optional<Bytes> withdrawal_after(ByteSpan packet, std::uint32_t number);

}  // namespace lockstow::net::old_protocol
