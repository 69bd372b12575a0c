#pragma once

#include <lockstow/replay/detail/format/chunk.hpp>

namespace lockstow::test {

/// A recording with one bit flipped in the frames that begin at `first`, or in their changes.
inline Bytes with_damaged_frames(Bytes bytes, Frame first, bool in_changes = false) {
    const detail::Source source("", bytes);
    for (detail::ChunkReader chunks(source, detail::preamble_size); chunks.next();) {
        const detail::ChunkKind kind = chunks.head().kind;
        if (chunks.head().frame != first || !(in_changes ? kind == detail::ChunkKind::changes : holds_frames(kind)))
            continue;
        bytes[static_cast<std::size_t>(chunks.offset()) + sizeof(detail::ChunkHead) + 1] ^= 1U;
    }
    return bytes;
}

}  // namespace lockstow::test
