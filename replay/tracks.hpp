#pragma once

#include <lockstow/sim/core/game.hpp>

// What a replay holds: a header, then frames.

namespace lockstow {

inline constexpr std::uint32_t replay_format_version = 3;

/// What a recording says of itself. Make one with `of`, set what you want, and hand it to a `Recorder`.
struct ReplayHeader {
    GameInfo game;
    MatchSetup setup;
    std::map<std::string, std::string> metadata;  ///< the game's own, such as the map and the players' names
    Names names;
    bool has_commands = true;  ///< keeps the command track, unless the inputs are the commands
    bool has_changes = false;  ///< keeps the change track, and every event in full

    // A recorder fills in the rest.

    /// Playing begins by loading the starting state. A recorder sets it unless the store `is_as_made`.
    bool from_snapshot = false;
    bool has_outcomes = true;  ///< false where outcomes and events were unknown, as for another peer's frames
    Schema schema;
    Frame first_frame;
    Hash start_hash = 0;

    /// The header for a match of `game`, which was made from `setup`.
    static ReplayHeader of(const Game& game, const MatchSetup& setup);
};

/// A moment that a player or the game pointed at.
struct Mark {
    Frame frame;
    std::string text;

    LOCKSTOW_SERIALIZE(frame, text)
};

/// Such as "player 1 wins" or "a draw (detail 3)".
std::string to_string(const MatchResult& result);

/// A `MatchResult` that `encode` and `decode` can carry.
struct StoredResult : MatchResult {
    StoredResult() = default;
    StoredResult(const MatchResult& result) : MatchResult(result) {}

    LOCKSTOW_SERIALIZE(winners, detail)
};

/// One frame, as a view of the memory of the reader or the store that it came from.
struct RecordedFrame {
    Frame frame;
    Hash hash = 0;
    std::span<const Input> inputs;
    ByteSpan commands;               ///< empty if the inputs are the commands
    ByteSpan outcomes;               ///< one byte for each command
    std::optional<Hash> track_hash;  ///< of the command track's own tables, where it gave one
    ByteSpan events;                 ///< read back only from a replay with changes
    ByteSpan event_digest;           ///< read back from any other
    const FrameChanges* changes = nullptr;
    ByteSpan resync;                    ///< a snapshot that replaced the state just before this frame, if any did
    std::optional<MatchResult> result;  ///< if the frame ended the match; read back only for `Replay::result`

    /// A frame that `store` still has in its history, without its changes. Valid until the store next changes.
    static RecordedFrame of(const Store& store, Frame frame, const Inputs& inputs);
};

/// One frame that owns its data. `encode` and `decode` can carry it to another peer.
struct StoredFrame {
    Hash hash = 0;
    std::vector<std::optional<Bytes>> inputs;  ///< nothing for an absent seat
    Bytes commands;
    Bytes outcomes;
    std::optional<Hash> track_hash;
    Bytes events;
    FrameChanges changes;
    std::optional<StoredResult> result;

    LOCKSTOW_SERIALIZE(hash, inputs, commands, outcomes, track_hash, events, changes, result)

    /// A frame that `store` still has in its history, with its changes.
    static StoredFrame of(Store& store, Frame frame, const Inputs& inputs);
    /// A copy of a view, with these changes.
    static StoredFrame of(const RecordedFrame& view, FrameChanges changes);
};

}  // namespace lockstow
