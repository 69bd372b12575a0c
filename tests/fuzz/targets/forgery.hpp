#pragma once

#include <lockstow/sim/core/bytes.hpp>

namespace lockstow::fuzz {

/// A packet that a machine of a match is made to send.
struct Forgery {
    std::uint8_t step = 0;
    std::uint8_t from = 0;
    std::uint8_t to = 0;
    bool replaces = false;  ///< in that step, its session's own packets of the same kind to that machine are lost
    Bytes packet;
};

/// Snapshots and evidence inside the packet are written unpacked, so that a fuzzer can change them.
void write_forgery(ByteWriter& out, const Forgery& forgery);
/// Packs them again, with checksums that match.
std::vector<Forgery> read_forgeries(ByteSpan bytes);

}  // namespace lockstow::fuzz
