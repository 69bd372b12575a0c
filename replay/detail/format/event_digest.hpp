#pragma once

#include <lockstow/replay/tracks.hpp>

namespace lockstow::detail {

/// A digest has one byte for each of a log's first events, and the last of those stands for all that remain.
inline constexpr std::size_t digested_events = 8;

/// Appends a few bytes that change with `log`, from the first changed event onwards. An empty log gives none.
void digest_events(ByteSpan log, ByteWriter& out);

/// An event log in two parts, because a command track gives its own events again but not the game's own.
struct SplitEvents {
    ByteWriter track;
    ByteWriter game;

    void assign(ByteSpan log);
};

}  // namespace lockstow::detail
