#pragma once

#include <cstdint>
#include <string_view>

namespace lockstow::net {

/// Why a connection ended or was refused. The numbers go over the wire, and the first five mean the same to version 1.
enum class CloseReason : std::uint8_t {
    closed,
    wrong_key,
    other_version,
    full,
    misbehaved,
    own_token,
    older_version,
    silent,
    replaced,
};

constexpr std::string_view close_reason_text(CloseReason reason) {
    switch (reason) {
        case CloseReason::wrong_key: return "the key is wrong";
        case CloseReason::other_version: return "the protocol differs: the host runs another version of the game";
        case CloseReason::full: return "the match is full: the host takes no more connections";
        case CloseReason::misbehaved: return "the connection was closed for bad or excessive traffic";
        case CloseReason::own_token: return "the host has this peer's own seat token";
        case CloseReason::older_version: return "the protocol differs: the host runs an older version of the game";
        case CloseReason::silent: return "the connection fell silent";
        case CloseReason::replaced: return "the connection was lost, and made anew";
        default: return "the connection was closed";
    }
}

}  // namespace lockstow::net
