#pragma once

#include <lockstow/sim/core/bytes.hpp>

// A replay in a form that a fuzzer can change: unpacked, and without sizes, offsets or checksums.

namespace lockstow::fuzz {

Bytes loosen_replay(Bytes file);
/// Whatever `loose` holds, the file's chunks and snapshots have checksums that match.
Bytes seal_replay(ByteSpan loose);

}  // namespace lockstow::fuzz
