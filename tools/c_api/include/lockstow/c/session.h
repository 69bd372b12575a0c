#pragma once

#include <lockstow/c/rules.h>

/// Carries one session's packets.
typedef struct LockstowTransport LockstowTransport;
/// One peer of a match, in lockstep or with rollback. It runs the game, and owns no thread or clock.
typedef struct LockstowSession LockstowSession;

// Your own transport

typedef struct LockstowPacket {
    uint64_t from;
    const void* data;  ///< valid until the next call of `receive`
    size_t size;
    bool lost;  ///< the connection has ended, and `data` says why in words
} LockstowPacket;

/// Peers have numbers other than 0, the same on every machine, and one must not be able to pass for another. No
/// callback may block.
typedef struct LockstowTransportType {
    void* context;
    uint64_t self;
    uint64_t host;  ///< `self` to start a match
    /// A packet has at most 1,100 bytes. A reliable one must arrive once and in order.
    void (*send)(void* context, uint64_t to, bool reliable, const void* data, size_t size);
    /// False when nothing has arrived.
    bool (*receive)(void* context, LockstowPacket* packet);
    /// Optional: called after the last `send` of an update.
    void (*flush)(void* context);
    /// Optional: the peer is a player or the host, or is asked whether it is the host.
    void (*trust)(void* context, uint64_t peer);
    uint64_t struct_size;
} LockstowTransportType;

/// Wraps your own networking for `lockstow_session_new`. The callbacks and their context must outlive the transport.
LOCKSTOW_API LockstowStatus lockstow_transport_new(const LockstowTransportType* type, LockstowTransport** transport);
/// For your own transport, before a session has it: the most bytes that its `send` takes, from 256 up. It is 1,100
/// until this is called.
LOCKSTOW_API LockstowStatus lockstow_transport_set_max_packet_size(LockstowTransport* transport, size_t bytes);
/// Hears who is in the match, whenever that changes: the host first, and then the other players' machines, or
/// nobody once it is over. `context` is
/// the transport's, and `peers` is valid only during the call.
typedef void (*LockstowPlayersCallback)(void* context, const uint64_t* peers, size_t count);
/// For your own transport, before a session has it. Null takes the callback away.
LOCKSTOW_API LockstowStatus lockstow_transport_on_players(LockstowTransport* transport,
                                                          LockstowPlayersCallback callback);
/// Fails while a session, a lobby or a query has it. Over UDP it waits up to a second for the last messages to arrive.
LOCKSTOW_API LockstowStatus lockstow_transport_free(LockstowTransport* transport);

// UDP through ENet, authenticated and encrypted. In a build without ENet these are LOCKSTOW_WRONG_STATE.

typedef struct LockstowUdpSettings {
    const char* key;    ///< admits to the match: 32 hex digits, or a passphrase
    const char* host;   ///< whom to join; null to host
    uint32_t port;      ///< the host's; a host takes any that is free for 0
    const char* bind;   ///< the local IPv4 address, or "0.0.0.0" for all; a host's default is the loopback address
    const char* token;  ///< this peer's identity, to reclaim its seat after a restart; null for a new one
    uint64_t struct_size;
} LockstowUdpSettings;

/// Opens a socket to host or join. Pass it to `lockstow_session_new`, and free it after the session.
LOCKSTOW_API LockstowStatus lockstow_udp_open(const LockstowUdpSettings* settings, LockstowTransport** transport);
/// The local port.
LOCKSTOW_API LockstowStatus lockstow_udp_port(LockstowTransport* transport, uint32_t* port);
/// Blocks until a packet has come or the time is up.
LOCKSTOW_API LockstowStatus lockstow_udp_wait(LockstowTransport* transport, uint32_t milliseconds);
/// Writes a new secret for `LockstowUdpSettings::key`. The host makes one and shares it with the players.
LOCKSTOW_API LockstowStatus lockstow_random_key(char key[33]);
/// Writes a new identity for `LockstowUdpSettings::token`. Keep it to reclaim a seat after a restart.
LOCKSTOW_API LockstowStatus lockstow_random_token(char token[65]);

// The same through a meeting server, so that no player needs an open port.

/// Room for any invitation, with its terminating zero.
#define LOCKSTOW_INVITATION_SIZE 520

typedef struct LockstowMeetingSettings {
    const char* invitation;  ///< from `lockstow_new_invitation`, or as a guest pasted or typed it
    bool hosts;              ///< open the match; otherwise join it
    const char* secret;      ///< for hosting on a server that has one; else null
    const char* bind;        ///< the local IPv4 address; null for the usual one
    const char* token;       ///< as in `LockstowUdpSettings`
    uint64_t struct_size;
} LockstowMeetingSettings;

/// Writes the invitation to a new match on `server`, which is "HOST:PORT". It sends nothing. With `private_addresses`
/// every link stays on the server.
LOCKSTOW_API LockstowStatus lockstow_new_invitation(const char* server, bool private_addresses,
                                                    char invitation[LOCKSTOW_INVITATION_SIZE]);
/// Like `lockstow_udp_open`. For a host it blocks until the server has opened the match, or for five seconds. A
/// mistyped invitation is LOCKSTOW_BAD_DATA.
LOCKSTOW_API LockstowStatus lockstow_udp_meet(const LockstowMeetingSettings* settings, LockstowTransport** transport);
/// How many of the present links are direct, and how many go through the server. Ask between updates.
LOCKSTOW_API LockstowStatus lockstow_udp_routes(LockstowTransport* transport, uint32_t* direct, uint32_t* relayed);

// The session

// NOLINTBEGIN(readability-identifier-naming)
/// Who may do a thing. The players include the host.
typedef enum LockstowAllowed {
    LOCKSTOW_ALLOWED_NO_ONE,
    LOCKSTOW_ALLOWED_HOST,
    LOCKSTOW_ALLOWED_PLAYERS
} LockstowAllowed;
// NOLINTEND(readability-identifier-naming)

/// Start from `lockstow_session_defaults`.
typedef struct LockstowSessionSettings {
    uint32_t local_players;      ///< with none, a host is headless and anyone else is a spectator
    uint32_t prediction_frames;  ///< 0 is lockstep
    uint32_t delay_frames;       ///< LOCKSTOW_NONE follows the latency
    uint32_t runahead_frames;
    uint32_t history_frames;
    uint32_t drop_after_milliseconds;
    uint32_t end_frame;         ///< no frame from this one on is run; may be LOCKSTOW_NONE
    const char* report_folder;  ///< for desync reports; null for none

    // Of these, only the values set on the first host apply.
    uint32_t players_to_start;  ///< LOCKSTOW_NONE waits for all
    uint32_t max_spectators;
    bool relay;               ///< everything goes through the host
    bool resynchronise;       ///< after a desync, rather than stop
    bool roster_from_server;  ///< nobody votes or times out: `lockstow_session_set_roster` says who plays
    uint32_t spectator_delay_seconds;
    uint32_t may_pause, may_change_speed;  ///< each a `LockstowAllowed`
    uint32_t pause_seconds;                ///< what each guest's pauses and low speeds may cost the match, in all
    uint32_t slow_percent, slow_seconds;   ///< a guest that holds the match below this speed for so long is dropped
    const uint64_t* seat_owners;           ///< for each seat, the peer that it is kept for, or 0; none keeps no seat
    size_t seat_owner_count;

    // These are each peer's own again.
    bool one_frame_per_update;  ///< the game keeps the time: see `LockstowSessionInfo::slowdown_microseconds`
    const void* sent_commands;  ///< after a restart, the last `lockstow_session_sent_commands`
    size_t sent_commands_size;
    void* context;
    /// Called from an update for each frame once it is final, in order. It cannot use the session.
    void (*on_confirmed)(void* context, uint32_t frame, const LockstowInput* inputs, size_t players, uint64_t hash);
    uint64_t struct_size;
} LockstowSessionSettings;

// NOLINTBEGIN(readability-identifier-naming)
typedef enum LockstowSessionState {
    LOCKSTOW_JOINING,
    LOCKSTOW_PLAYING,
    LOCKSTOW_WATCHING,
    LOCKSTOW_FINISHED,
    LOCKSTOW_DESYNCED,
    LOCKSTOW_CUT_OFF,
    LOCKSTOW_REFUSED,
    LOCKSTOW_LEFT
} LockstowSessionState;

typedef enum LockstowEventStatus { LOCKSTOW_PREDICTED, LOCKSTOW_CONFIRMED, LOCKSTOW_CANCELLED } LockstowEventStatus;

typedef enum LockstowNoticeKind {
    LOCKSTOW_NOTICE_PLAYER_JOINED,
    LOCKSTOW_NOTICE_PLAYER_LEFT,
    LOCKSTOW_NOTICE_HOST_CHANGED,
    LOCKSTOW_NOTICE_PAUSED,
    LOCKSTOW_NOTICE_RESUMED,
    LOCKSTOW_NOTICE_SPEED_CHANGED,
    LOCKSTOW_NOTICE_LINK_INTERRUPTED,
    LOCKSTOW_NOTICE_LINK_RESTORED,
    LOCKSTOW_NOTICE_STATE_LOADED,
    LOCKSTOW_NOTICE_COMMANDS_LOST,
    LOCKSTOW_NOTICE_CUT_OFF,
    LOCKSTOW_NOTICE_DESYNC,
    LOCKSTOW_NOTICE_AUDIT_FAULT,
    LOCKSTOW_NOTICE_RECORDING_FAILED,
    LOCKSTOW_NOTICE_WRONG_INPUT_SIZE  ///< only for a game whose step is written in C++
} LockstowNoticeKind;

/// What a peer got when it ran the bad frame of a desync again, from the same state and inputs.
typedef enum LockstowRerun { LOCKSTOW_NOT_RUN, LOCKSTOW_SAME_RESULT, LOCKSTOW_OTHER_RESULT } LockstowRerun;

typedef enum LockstowDesyncFinding {
    LOCKSTOW_FINDING_UNKNOWN,           ///< the inputs differ, or a side did not run the frame again
    LOCKSTOW_FINDING_OUTSIDE_STORE,     ///< a side got another result, so some state is not saved
    LOCKSTOW_FINDING_DIFFERENT_BUILDS,  ///< each side got its own result again, and they run different builds
    LOCKSTOW_FINDING_MACHINE_OR_PEER    ///< each side got its own result again; the builds are not known to differ
} LockstowDesyncFinding;
// NOLINTEND(readability-identifier-naming)

typedef struct LockstowSessionInfo {
    LockstowSessionState state;
    bool active;  ///< joining, playing or watching
    bool paused;
    const char* reason;        ///< why it was refused or cut off; it lasts until the next update
    uint32_t frame;            ///< the next to run
    uint32_t confirmed_frame;  ///< frames before this one are final
    uint64_t confirmed_hash;
    uint64_t self, host;
    uint32_t local_players;
    uint32_t players[16];  ///< their seats
    uint32_t delay_frames;
    uint64_t stalled_frames, rollbacks, rolled_back_frames, bytes_sent;
    LockstowResult result;  ///< once it has finished; the same on every peer
    bool forked;
    uint32_t spectators;           ///< on the host
    LockstowFixed frame_fraction;  ///< from 0 to 1: how far to draw from the state before the last frame to the next
    int64_t until_next_frame_microseconds;  ///< from the latest update, for a loop that sleeps
    int64_t slowdown_microseconds;          ///< with `one_frame_per_update`: how much longer than a frame to take
    uint64_t struct_size;
} LockstowSessionInfo;

typedef struct LockstowLink {
    uint64_t peer;
    int64_t ping_microseconds, jitter_microseconds;
    LockstowFixed frames_ahead;
    uint32_t loss_percent;
    bool relayed;
    uint64_t struct_size;
} LockstowLink;

typedef struct LockstowDesyncField {
    const char* path;   ///< such as "state.ball.x", or "state[bytes 16-19]" for bytes that have no name
    const char *a, *b;  ///< each side's value; null where it has no such field
} LockstowDesyncField;

typedef struct LockstowDesyncSide {
    LockstowRerun rerun;
    const char* build;        ///< from its `LockstowGameType`
    const char* toolchain;    ///< the compiler, platform and options of its Lockstow
    const char* report_file;  ///< null if none was written
} LockstowDesyncSide;

/// The first frame on which two peers differ. Side `a` is this peer's.
typedef struct LockstowDesync {
    bool inputs_differ;
    const LockstowDesyncField* fields;
    size_t field_count;
    const char* cause;  ///< the label or command that last wrote the first field; empty if it cannot be known
    LockstowDesyncFinding finding;
    const char* explanation;  ///< the finding in words
    const char* problem;      ///< why fields or files are missing; empty if none are
    LockstowDesyncSide a, b;
} LockstowDesync;

typedef struct LockstowNotice {
    LockstowNoticeKind kind;
    uint32_t frame, player;  ///< LOCKSTOW_NONE if the kind has none
    uint64_t peer;
    const char* text;              ///< in words; for a desync, with its fields, its cause and its report's files
    const LockstowDesync* desync;  ///< null for any other kind
    uint64_t struct_size;
} LockstowNotice;

/// The type of the rules' events.
#define LOCKSTOW_RULES_EVENT 0xFF00U

/// Each event comes once as predicted, and then once as confirmed or cancelled.
typedef struct LockstowSessionEvent {
    uint32_t frame;
    LockstowEventStatus status;
    uint32_t type;
    const void* data;  ///< as given to `lockstow_emit`, and not aligned
    size_t size;
    LockstowEvent rules;  ///< if the type is LOCKSTOW_RULES_EVENT
    uint64_t struct_size;
} LockstowSessionEvent;

/// Fills in the default settings. Call it first, then change what you need.
LOCKSTOW_API LockstowStatus lockstow_session_defaults(LockstowSessionSettings* settings);
/// Hosts or joins, as the transport says. The game has run no frame, and from here only the session may change it.
/// `settings` may be null.
LOCKSTOW_API LockstowStatus lockstow_session_new(LockstowGame* game, LockstowTransport* transport,
                                                 const LockstowSessionSettings* settings, LockstowSession** session);
/// Without `lockstow_session_leave`, the others see a peer that has crashed.
LOCKSTOW_API LockstowStatus lockstow_session_free(LockstowSession* session);

/// Takes in packets, rolls back if it must, runs the frames that are due, and sends. Call it at least once a frame,
/// with the time from any steady clock, from 0 to 2^62.
LOCKSTOW_API LockstowStatus lockstow_session_update(LockstowSession* session, int64_t now_microseconds);

/// What an update left to be read.
typedef struct LockstowUpdateCounts {
    size_t notices, events;
    uint32_t local_players;
    uint32_t players[16];  ///< their seats
} LockstowUpdateCounts;

/// The same for a language in which each call to C is slow. On most frames it spares the calls that read empty lists.
LOCKSTOW_API LockstowStatus lockstow_session_update_and_count(LockstowSession* session, int64_t now_microseconds,
                                                              LockstowUpdateCounts* counts);

/// Held buttons: the input for every frame from now on. `local` counts this machine's players from 0.
LOCKSTOW_API LockstowStatus lockstow_session_hold(LockstowSession* session, uint32_t local, const void* data,
                                                  size_t size);
/// Held buttons: the bits that have gone down. Each reaches a frame even if it is released before that.
LOCKSTOW_API LockstowStatus lockstow_session_press(LockstowSession* session, uint32_t local, const void* data,
                                                   size_t size);
/// Lists: adds a command. `frame`, which may be null, gets the frame that will apply it on every peer.
LOCKSTOW_API LockstowStatus lockstow_session_submit(LockstowSession* session, uint32_t local, const void* data,
                                                    size_t size, uint32_t* frame);
/// The commands that could still be lost. To survive a crash, store them after a submit and before the next update.
LOCKSTOW_API LockstowStatus lockstow_session_sent_commands(LockstowSession* session, void* buffer, size_t capacity,
                                                           size_t* size);

/// The session's state and counters. Read them after an update.
LOCKSTOW_API LockstowStatus lockstow_session_info(LockstowSession* session, LockstowSessionInfo* info);
/// The quality of the connection to each peer, for a network display.
LOCKSTOW_API LockstowStatus lockstow_session_links(LockstowSession* session, LockstowLink* links, size_t capacity,
                                                   size_t* size);
/// For a progress bar, while the match's state is on its way here. Both get 0 when it is not.
LOCKSTOW_API LockstowStatus lockstow_session_download(LockstowSession* session, uint64_t* received_bytes,
                                                      uint64_t* total_bytes);
/// The bytes of long messages that have yet to reach other peers. Leaving hands them to the transport all at once.
LOCKSTOW_API LockstowStatus lockstow_session_bytes_to_upload(LockstowSession* session, uint64_t* bytes);
/// Joins, drops and desyncs from the latest update. All that they point at is valid until the next one.
LOCKSTOW_API LockstowStatus lockstow_session_notices(LockstowSession* session, LockstowNotice* notices, size_t capacity,
                                                     size_t* size);
/// The game's events from the latest update, for sound and effects. Their data is valid until the next one.
LOCKSTOW_API LockstowStatus lockstow_session_events(LockstowSession* session, LockstowSessionEvent* events,
                                                    size_t capacity, size_t* size);

/// Records confirmed frames until `lockstow_session_leave`. Once there are any, a file that is at `path` already is
/// renamed to `NAME.1.lsr`. If a write fails, a notice says so, and play goes on.
LOCKSTOW_API LockstowStatus lockstow_session_record(LockstowSession* session, const char* path);

/// One of the game's own facts about a recording, such as the map.
typedef struct LockstowMetadata {
    const char* key;
    const char* value;
} LockstowMetadata;

/// As `lockstow_session_record`. `flags` is 0 or LOCKSTOW_RECORD_CHANGES. `metadata` may be null if `count` is 0.
LOCKSTOW_API LockstowStatus lockstow_session_record_with(LockstowSession* session, const char* path, uint32_t flags,
                                                         const LockstowMetadata* metadata, size_t count);
/// The same into a new buffer.
LOCKSTOW_API LockstowStatus lockstow_session_record_to_buffer(LockstowSession* session, LockstowBuffer* buffer,
                                                              uint32_t flags, const LockstowMetadata* metadata,
                                                              size_t count);
/// Puts a mark in the recording, on the frame that ran last.
LOCKSTOW_API LockstowStatus lockstow_session_mark(LockstowSession* session, const char* text);
/// Writes every confirmed frame and every mark now, as before an app is suspended, or says why recording stopped.
LOCKSTOW_API LockstowStatus lockstow_session_flush_recording(LockstowSession* session);
/// Changes how many frames pass before this machine's input takes effect.
LOCKSTOW_API LockstowStatus lockstow_session_set_delay(LockstowSession* session, uint32_t frames);
/// With rollback and no fixed delay: takes the delay that the last seconds call for. Call it between rounds.
LOCKSTOW_API LockstowStatus lockstow_session_measure_delay_again(LockstowSession* session);
/// Pauses or resumes the match for everyone, if the host's settings allow it.
LOCKSTOW_API LockstowStatus lockstow_session_set_paused(LockstowSession* session, bool paused);
/// Changes the pace of the match for everyone, likewise. 100 is normal.
LOCKSTOW_API LockstowStatus lockstow_session_set_speed(LockstowSession* session, uint32_t percent);
/// On the host: sends a peer away, and frees its seats. It cannot rejoin.
LOCKSTOW_API LockstowStatus lockstow_session_drop(LockstowSession* session, uint64_t peer);
/// The same, and the peer is refused for the rest of the match.
LOCKSTOW_API LockstowStatus lockstow_session_bar(LockstowSession* session, uint64_t peer);
/// With `roster_from_server`, tell every peer who may play or host.
LOCKSTOW_API LockstowStatus lockstow_session_set_roster(LockstowSession* session, const uint64_t* peers, size_t count);
/// When cut off: asks to come back, or plays on with those who were cut off too.
LOCKSTOW_API LockstowStatus lockstow_session_rejoin(LockstowSession* session);
LOCKSTOW_API LockstowStatus lockstow_session_fork(LockstowSession* session);
/// Says goodbye, and finishes the recording.
LOCKSTOW_API LockstowStatus lockstow_session_leave(LockstowSession* session);
