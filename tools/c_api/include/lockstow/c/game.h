#pragma once

#include <lockstow/c/base.h>

/// One simulation: the rules alone, your own game, or both.
typedef struct LockstowGame LockstowGame;
/// Checked content. It never changes.
typedef struct LockstowContent LockstowContent;
/// These two are valid only during the callback that gets them.
typedef struct LockstowWriter LockstowWriter;
typedef struct LockstowVisitor LockstowVisitor;

/// Parses and checks TOML, from memory or from a file. Do it once, before making games, and free the result.
LOCKSTOW_API LockstowStatus lockstow_content_parse(const char* toml, size_t size, LockstowContent** content);
LOCKSTOW_API LockstowStatus lockstow_content_read(const char* path, LockstowContent** content);
/// Games keep the content that they were made with, so it may be freed at any time.
LOCKSTOW_API void lockstow_content_free(LockstowContent* content);

/// The most that the rules hold; 0 is the default. Lower them to get a small `lockstow_max_save_size`.
typedef struct LockstowLimits {
    uint32_t actors, stacks, traits, tag_parts, spawners;
} LockstowLimits;

/// What every peer must agree on. A recording stores it.
typedef struct LockstowSetup {
    uint32_t players;  ///< 1 to 16
    uint64_t seed;
    const LockstowContent* content;  ///< for the rules
    bool cheats;                     ///< players may issue the game's commands, such as `spawn`
    LockstowLimits limits;
    const void* settings;  ///< your own game's
    size_t settings_size;
    uint64_t struct_size;
} LockstowSetup;

/// One seat's input for one frame. It may come from another machine, so a step must survive any bytes.
typedef struct LockstowInput {
    bool present;
    const void* data;
    size_t size;
} LockstowInput;

/// Your own game. Only `id` and `step` are required. A callback must return: no exception and no longjmp.
typedef struct LockstowGameType {
    const char* id;
    uint32_t rules_version;      ///< raise it when the same inputs may give other hashes; 0 is 1
    uint32_t frames_per_second;  ///< up to 1000; 0 is the content's, or 60 without content. See `rate_seconds`.
    bool inputs_are_lists;       ///< commands rather than held buttons: a missing input is predicted to be empty
    bool uses_rules;             ///< the game has inventories, and so needs content
    void* context;

    /// Makes the starting state, and may apply commands. `*context` comes as the one above; what it leaves there goes
    /// to this game's other callbacks. False refuses the setup, and then `destroy` is not called.
    bool (*create)(void** context, LockstowGame* game, const LockstowSetup* setup);
    void (*destroy)(void* context);
    /// Runs one frame, with one input for each seat.
    void (*step)(void* context, LockstowGame* game, const LockstowInput* inputs, size_t players);

    /// Your state, as the same bytes on every platform. They are hashed on every frame. For a plain struct, call
    /// `lockstow_attach_struct` instead.
    void (*save)(void* context, LockstowWriter* out);
    /// Goes with `save`. The bytes may come from a file or a peer; false refuses them.
    bool (*load)(void* context, const void* data, size_t size);
    /// Names the fields of your state, so that a desync can say which one differs.
    void (*visit)(void* context, LockstowVisitor* visitor);

    /// Guesses a player's input from their last known one. False leaves it to `inputs_are_lists`.
    bool (*predict)(void* context, uint32_t player, const void* last, size_t size, LockstowWriter* out);
    /// Writes a plausible input that follows from the 64 random bits, for `generate` and `netsim`.
    void (*random_input)(void* context, uint32_t player, uint64_t random, LockstowWriter* out);

    /// Names this build, such as by its commit, so that a desync can tell whether two peers run the same one.
    const char* build;
    /// For a rate that is not whole, the seconds that `frames_per_second` frames take: 59.94 is 60000 in 1001.
    uint32_t rate_seconds;
    /// Whether the state is one that `step` could have reached. It is asked after a snapshot from a file or a peer has
    /// been loaded, and may read the game. False refuses the snapshot.
    bool (*validate)(void* context, LockstowGame* game);
    uint64_t struct_size;
} LockstowGameType;

/// From `save`, `predict` or `random_input`: appends a copy of some bytes to the answer.
LOCKSTOW_API LockstowStatus lockstow_write(LockstowWriter* out, const void* data, size_t size);
/// From `visit`: these three report one field each, under a path such as "ball.x".
LOCKSTOW_API LockstowStatus lockstow_visit_int(LockstowVisitor* visitor, const char* path, int64_t value);
LOCKSTOW_API LockstowStatus lockstow_visit_fixed(LockstowVisitor* visitor, const char* path, LockstowFixed value);
LOCKSTOW_API LockstowStatus lockstow_visit_text(LockstowVisitor* visitor, const char* path, const char* value);

/// With a null `type`, the game is the rules alone: an input is a list of commands, and `lockstow` plays its
/// recordings.
LOCKSTOW_API LockstowStatus lockstow_game_new(const LockstowGameType* type, const LockstowSetup* setup,
                                              LockstowGame** game);
/// Fails while a session has the game, and from its own callbacks. Like every `free`, it takes null.
LOCKSTOW_API LockstowStatus lockstow_game_free(LockstowGame* game);

// Frames

/// Runs and ends a frame. Seats from `count` on are present with an empty input. `hash` may be null.
LOCKSTOW_API LockstowStatus lockstow_advance(LockstowGame* game, const LockstowInput* inputs, size_t count,
                                             uint64_t* hash);
/// The frame being run, or between frames the next one.
LOCKSTOW_API LockstowStatus lockstow_frame(LockstowGame* game, uint32_t* frame);
/// The hash of the whole state. Compare it between frames to see whether two games agree.
LOCKSTOW_API LockstowStatus lockstow_hash(LockstowGame* game, uint64_t* hash);
/// How many frames can be rewound: 16 by default, and from 1 to 2^20.
LOCKSTOW_API LockstowStatus lockstow_keep_history(LockstowGame* game, uint32_t frames);
/// Undoes `frame` and all after it.
LOCKSTOW_API LockstowStatus lockstow_rewind(LockstowGame* game, uint32_t frame);
/// From `step`: logs an event of your own, of a type below 0xFF00 and up to 65,535 bytes, for a session to deliver.
LOCKSTOW_API LockstowStatus lockstow_emit(LockstowGame* game, uint32_t type, const void* data, size_t size);
/// From `step`: names the system whose writes follow, until the next label or the end of the step. A desync gives it
/// as the cause. The text is copied; null ends the label.
LOCKSTOW_API LockstowStatus lockstow_label(LockstowGame* game, const char* system);
/// For a language in which each call to C is slow: gives the address of a flag, which lasts as long as the game. In a
/// step that finds it false, no write could take its cause from a label, so `lockstow_label` may be left out.
LOCKSTOW_API LockstowStatus lockstow_labels_matter(LockstowGame* game, const bool** flag);
/// From `step`: gives the frame up. Once `step` returns, all that it wrote is undone, and the call that ran the frame
/// gives LOCKSTOW_CALLBACK_FAILED with this message. It is how a binding carries an exception past the library.
/// From `create`: refuses the setup, with this message as the reason.
LOCKSTOW_API LockstowStatus lockstow_fail(LockstowGame* game, const char* message);

typedef struct LockstowOwnEvent {
    uint32_t type;
    const void* data;  ///< as given to `lockstow_emit`, and not aligned; it lasts until the game next changes
    size_t size;
} LockstowOwnEvent;

/// Your events of the frame being run, or between frames of the last one. A session has `lockstow_session_events`.
LOCKSTOW_API LockstowStatus lockstow_own_events(LockstowGame* game, LockstowOwnEvent* events, size_t capacity,
                                                size_t* size);

// The end of a match

typedef struct LockstowResult {
    bool ended;
    uint32_t winners;  ///< a bit for each seat; none for a draw
    uint32_t detail;   ///< your own, such as a score or a reason
} LockstowResult;

/// From `step`: makes this frame the match's last. A rollback takes that back with the frame.
LOCKSTOW_API LockstowStatus lockstow_end_match(LockstowGame* game, uint32_t winners, uint32_t detail);
/// Whether the last frame ended the match. In a session that may be a prediction: use `LockstowSessionInfo::result`.
LOCKSTOW_API LockstowStatus lockstow_result(LockstowGame* game, LockstowResult* result);

// Snapshots

/// Between frames: writes a snapshot of the whole state, for `lockstow_load` or `lockstow_restore`.
LOCKSTOW_API LockstowStatus lockstow_save(LockstowGame* game, void* buffer, size_t capacity, size_t* size);
/// The same without calling `visit`, for your own rollback. Only this build can load it.
LOCKSTOW_API LockstowStatus lockstow_save_for_this_build(LockstowGame* game, void* buffer, size_t capacity,
                                                         size_t* size);
/// Loads and checks a snapshot from a file or a peer. On an error nothing changes. It is an error, whose message lists
/// them, if the snapshot has values that this build has no place for.
LOCKSTOW_API LockstowStatus lockstow_load(LockstowGame* game, const void* data, size_t size);
/// `lockstow_load`, which passes over such values.
LOCKSTOW_API LockstowStatus lockstow_load_allowing_loss(LockstowGame* game, const void* data, size_t size);
/// Goes back to what this program saved, as in your own rollback. It is quicker, and does not check the rules.
LOCKSTOW_API LockstowStatus lockstow_restore(LockstowGame* game, const void* data, size_t size);
/// No snapshot of a game that is the rules alone is larger, given its limits.
LOCKSTOW_API LockstowStatus lockstow_max_save_size(LockstowGame* game, uint64_t* size);

// Recording. In a session, use `lockstow_session_record`.

/// Keeps every write with its cause, as for a golden replay.
#define LOCKSTOW_RECORD_CHANGES 1U
/// Holds frames back until `lockstow_record_confirm`, so that they may be rewound or restored over.
#define LOCKSTOW_RECORD_ROLLBACK 2U

/// From here, `lockstow_advance` records its frames. Call it between frames. A file that is at `path` already is
/// renamed to `NAME.1.lsr`, or the next free number.
LOCKSTOW_API LockstowStatus lockstow_record_start(LockstowGame* game, const char* path, uint32_t flags);

/// Bytes in memory, which one recording fills.
typedef struct LockstowBuffer LockstowBuffer;

LOCKSTOW_API LockstowStatus lockstow_buffer_new(LockstowBuffer** buffer);
/// It may be freed at any time. A recording that is filling it goes on unseen.
LOCKSTOW_API LockstowStatus lockstow_buffer_free(LockstowBuffer* buffer);
/// A copy of what it holds so far, which is a replay as a file would hold it.
LOCKSTOW_API LockstowStatus lockstow_buffer_bytes(LockstowBuffer* buffer, void* bytes, size_t capacity, size_t* size);

/// `lockstow_record_start` without a file. The buffer must be new.
LOCKSTOW_API LockstowStatus lockstow_record_to_buffer(LockstowGame* game, LockstowBuffer* buffer, uint32_t flags);
/// The same, keeping only the last so many seconds, for a bug report.
LOCKSTOW_API LockstowStatus lockstow_record_recent(LockstowGame* game, uint32_t seconds, uint32_t flags);
/// Puts what `lockstow_record_recent` has kept in a new buffer, as a complete replay. Recording goes on.
LOCKSTOW_API LockstowStatus lockstow_record_dump(LockstowGame* game, LockstowBuffer* buffer);

/// Records the held frames up to and including `frame`. If they are run again, it must be with the same inputs.
LOCKSTOW_API LockstowStatus lockstow_record_confirm(LockstowGame* game, uint32_t frame);
/// Points at the last frame recorded.
LOCKSTOW_API LockstowStatus lockstow_record_mark(LockstowGame* game, const char* text);
/// Writes the frames so far, as when the game pauses, or says why recording stopped.
LOCKSTOW_API LockstowStatus lockstow_record_flush(LockstowGame* game);
/// Completes the file, or says why recording stopped. Without it, the replay is marked incomplete.
LOCKSTOW_API LockstowStatus lockstow_record_finish(LockstowGame* game);

// Tools. These make games of their own, so a `type` needs a `create` that gives each one its own state.

/// Simulates a recording again and compares every hash. `frames`, which may be null, gets how many agreed.
/// In a damaged file it tries the sound frames, and gives LOCKSTOW_BAD_DATA with a message that says what is lost.
LOCKSTOW_API LockstowStatus lockstow_verify(const LockstowGameType* type, const char* path, uint64_t* frames);
/// The whole command line for your game: `verify`, `bisect`, `netsim` and the rest. It returns the exit status.
LOCKSTOW_API int lockstow_main(const LockstowGameType* type, int argc, char** argv);
