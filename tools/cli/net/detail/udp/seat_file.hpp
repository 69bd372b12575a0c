#pragma once

#include <lockstow/net/enet/enet_transport.hpp>

namespace lockstow::cli::net {

/// What a player needs to come back after a restart. Only its owner may read the file.
struct SeatFile {
    SeatToken token;
    Bytes sent_commands;

    /// A file that does not exist is made, with a new token.
    static Result<SeatFile> open(const std::string& path);
    [[nodiscard]] Status write(const std::string& path) const;
};

}  // namespace lockstow::cli::net
