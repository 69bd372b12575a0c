#pragma once

#include <lockstow/net/enet/enet_transport.hpp>

namespace lockstow::cli::net {

/// What a player needs to come back after a restart. Only its owner may read the file.
struct SeatFile {
    SeatToken token;
    Bytes sent_commands;
    Hash match = 0;  ///< of the address and key that were joined
    std::vector<std::string> player_addresses;

    /// Forgets the addresses if they are those of another match.
    void enter(Hash joined) {
        if (std::exchange(match, joined) != joined) player_addresses.clear();
    }

    [[nodiscard]] Bytes to_bytes() const;
    /// Only the token must be whole. Commands or addresses that a crash has cut short are left out.
    static Result<SeatFile> from_bytes(ByteSpan bytes);

    /// A file that does not exist is made, with a new token.
    static Result<SeatFile> open(const std::string& path);
    /// Replaces the file, and waits for the disk.
    [[nodiscard]] Status write(const std::string& path) const;
    /// The same during play, which cannot wait: writes over the file. The token's bytes stay as they are, so not even
    /// a power cut loses it.
    [[nodiscard]] Status update(const std::string& path) const;
};

}  // namespace lockstow::cli::net
