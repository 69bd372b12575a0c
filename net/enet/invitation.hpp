#pragma once

#include <lockstow/net/enet/enet_transport.hpp>

namespace lockstow {

/// Where a host or a meeting server listens.
struct NetworkAddress {
    std::string host;  ///< an IPv4 address, or a name of up to 253 letters, digits, dots, hyphens and underscores
    std::uint16_t port = 0;

    /// From `HOST:PORT`. It looks no name up.
    static Result<NetworkAddress> parse(std::string_view text);
    /// What `parse` reads back.
    [[nodiscard]] std::string text() const;
};

/// All that a guest needs to join a match through a meeting server. It holds the match's key, so keep it from
/// strangers. It names no host, and so stays good when the host changes.
struct Invitation {
    NetworkAddress server;
    MatchKey key = MatchKey::random();
    /// Every link stays on the server, and no peer learns another's address. With this changed, an invitation is one
    /// to another match.
    bool private_addresses = false;

    /// Reads what a player has pasted or typed. It forgives case, spaces, line breaks, punctuation, a leading
    /// "invitation:", and O for 0 or I and L for 1. The error says whether the text is cut short or mistyped.
    static Result<Invitation> parse(std::string_view text);
    /// Letters and digits in groups of six: 42 of them if the server is given by its IPv4 address. The server must be
    /// one that `NetworkAddress::parse` accepts.
    [[nodiscard]] std::string text() const;
};

}  // namespace lockstow
