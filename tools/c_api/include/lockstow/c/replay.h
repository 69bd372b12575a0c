#pragma once

#include <lockstow/c/session.h>

// Reading recordings, and playing them in a game, as for a replay viewer or a kill camera.

/// An open recording. It reads the file only as it is asked to.
typedef struct LockstowReplay LockstowReplay;
/// A game that plays a replay.
typedef struct LockstowPlayback LockstowPlayback;

/// A recording that was cut short opens up to its last whole second.
LOCKSTOW_API LockstowStatus lockstow_replay_open(const char* path, LockstowReplay** replay);
/// The same for one in memory. The bytes are copied.
LOCKSTOW_API LockstowStatus lockstow_replay_from_bytes(const void* data, size_t size, LockstowReplay** replay);
/// Playbacks keep their replay, so it may be freed at any time.
LOCKSTOW_API LockstowStatus lockstow_replay_free(LockstowReplay* replay);

// What these point at lasts as long as the replay.

typedef struct LockstowReplayInfo {
    const char* game_id;
    const char* build;
    uint32_t rules_version;
    uint32_t rate_frames, rate_seconds;  ///< so many frames in so many seconds
    uint32_t players;
    uint64_t seed;
    uint32_t first_frame;
    uint32_t end_frame;  ///< one past the last
    bool complete;       ///< its recorder finished it
    bool has_changes;
    uint64_t last_hash;
    LockstowResult result;
    uint64_t struct_size;
} LockstowReplayInfo;

typedef struct LockstowMark {
    uint32_t frame;
    const char* text;
} LockstowMark;

LOCKSTOW_API LockstowStatus lockstow_replay_info(LockstowReplay* replay, LockstowReplayInfo* info);
LOCKSTOW_API LockstowStatus lockstow_replay_marks(LockstowReplay* replay, LockstowMark* marks, size_t capacity,
                                                  size_t* size);
LOCKSTOW_API LockstowStatus lockstow_replay_metadata(LockstowReplay* replay, LockstowMetadata* metadata,
                                                     size_t capacity, size_t* size);

/// One frame as it was recorded. Its inputs' bytes last until the next frame is read or played.
typedef struct LockstowRecordedFrame {
    uint32_t frame;
    uint64_t hash;
    uint32_t players;
    LockstowInput inputs[16];
    uint64_t struct_size;
} LockstowRecordedFrame;

/// Reads a frame, without a game. It is quickest in order. LOCKSTOW_NOT_FOUND if the replay lacks it.
LOCKSTOW_API LockstowStatus lockstow_replay_frame(LockstowReplay* replay, uint32_t frame,
                                                  LockstowRecordedFrame* recorded);

/// Makes a game of this type, or with null the rules alone, in the replay's starting state. `create` is called once,
/// and must give the game its own state.
LOCKSTOW_API LockstowStatus lockstow_playback_new(LockstowReplay* replay, const LockstowGameType* type,
                                                  LockstowPlayback** playback);
/// Frees its game too.
LOCKSTOW_API LockstowStatus lockstow_playback_free(LockstowPlayback* playback);
/// The game, to look at and to draw. Only the playback may change it.
LOCKSTOW_API LockstowStatus lockstow_playback_game(LockstowPlayback* playback, LockstowGame** game);
/// Runs the next frame. LOCKSTOW_NOT_FOUND at the end. LOCKSTOW_MISMATCH if the frame gave another hash than the
/// recorded one; it has then been run, and you may go on. `recorded` may be null.
LOCKSTOW_API LockstowStatus lockstow_playback_step(LockstowPlayback* playback, LockstowRecordedFrame* recorded);
/// Goes forward or back to the state just before `frame` runs, by way of a keyframe if that is shorter.
LOCKSTOW_API LockstowStatus lockstow_playback_seek(LockstowPlayback* playback, uint32_t frame);
