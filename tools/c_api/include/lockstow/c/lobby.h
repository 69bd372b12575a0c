#pragma once

#include <lockstow/c/session.h>

// Before and between matches. Where a call takes a `type`, it only tells your own game from the rules alone.

/// Who is connected, their messages and their seats, and any number of matches on the same connections.
typedef struct LockstowLobby LockstowLobby;
/// A match that a lobby's host has started. This peer is in it until this and its session are both freed.
typedef struct LockstowMatch LockstowMatch;

/// All zero gives a nameless spectator, and the usual limits.
typedef struct LockstowLobbySettings {
    const char* name;        ///< what the others see, up to 32 bytes
    uint32_t local_players;  ///< how many seats to take on arrival
    uint32_t drop_after_milliseconds;
    uint32_t max_peers;  ///< the host's, itself included
    uint64_t struct_size;
} LockstowLobbySettings;

// NOLINTBEGIN(readability-identifier-naming)
typedef enum LockstowLobbyState {
    LOCKSTOW_LOBBY_JOINING,
    LOCKSTOW_LOBBY_OPEN,
    LOCKSTOW_LOBBY_CUT_OFF,
    LOCKSTOW_LOBBY_REFUSED,
    LOCKSTOW_LOBBY_LEFT
} LockstowLobbyState;

typedef enum LockstowLobbyNoticeKind {
    LOCKSTOW_LOBBY_NOTICE_JOINED,  ///< also for each peer that was there before this one, and for this one
    LOCKSTOW_LOBBY_NOTICE_LEFT,
    LOCKSTOW_LOBBY_NOTICE_MESSAGE,
    LOCKSTOW_LOBBY_NOTICE_SEATS_REFUSED  ///< another peer was quicker to a seat that this one chose
} LockstowLobbyNoticeKind;
// NOLINTEND(readability-identifier-naming)

typedef struct LockstowLobbyInfo {
    LockstowLobbyState state;
    bool active;         ///< joining or open
    bool can_start;      ///< this is the host, every seat is taken, and all who have one are ready
    const char* reason;  ///< why it was refused or cut off
    uint64_t self;
    uint64_t struct_size;
} LockstowLobbyInfo;

typedef struct LockstowLobbyPeer {
    uint64_t id;
    const char* name;
    uint32_t seats;  ///< a bit for each that it has in the next match
    bool ready;
    const void* choice;  ///< from its `lockstow_lobby_set_choice`
    size_t choice_size;
    int64_t ping_microseconds;  ///< to the host
    uint64_t struct_size;
} LockstowLobbyPeer;

typedef struct LockstowLobbyNotice {
    LockstowLobbyNoticeKind kind;
    uint64_t peer;
    const char* name;
    const void* data;  ///< a message, which may be any bytes at all
    size_t size;
    uint64_t struct_size;
} LockstowLobbyNotice;

/// Hosts or joins, as the transport says. The host gives the setup. A guest's may be null; it counts only for its
/// content, which is not sent if it is the host's. Null settings take one seat.
LOCKSTOW_API LockstowStatus lockstow_lobby_new(LockstowTransport* transport, const LockstowGameType* type,
                                               const LockstowSetup* setup, const LockstowLobbySettings* settings,
                                               LockstowLobby** lobby);
/// Without `lockstow_lobby_leave`, the others see a peer that has crashed.
LOCKSTOW_API LockstowStatus lockstow_lobby_free(LockstowLobby* lobby);
/// Takes in all packets, and sends. Call it every frame, just before a session's update, for as long as a match runs.
LOCKSTOW_API LockstowStatus lockstow_lobby_update(LockstowLobby* lobby, int64_t now_microseconds);

// Where things stand. What these point at lasts until the lobby is next updated or changed.

LOCKSTOW_API LockstowStatus lockstow_lobby_info(LockstowLobby* lobby, LockstowLobbyInfo* info);
/// Everyone, in order of arrival, so the host is first. Nobody unless the lobby is open.
LOCKSTOW_API LockstowStatus lockstow_lobby_peers(LockstowLobby* lobby, LockstowLobbyPeer* peers, size_t capacity,
                                                 size_t* size);
/// Arrivals, departures and messages from the latest update.
LOCKSTOW_API LockstowStatus lockstow_lobby_notices(LockstowLobby* lobby, LockstowLobbyNotice* notices, size_t capacity,
                                                   size_t* size);
/// The host's setup for the next match, once the lobby is open. Its content is the lobby's, so do not free it.
LOCKSTOW_API LockstowStatus lockstow_lobby_setup(LockstowLobby* lobby, LockstowSetup* setup);

// What any peer may do while the lobby is open

/// Sends up to 1,024 bytes to one peer, or with 0 to everyone, this peer included.
LOCKSTOW_API LockstowStatus lockstow_lobby_send(LockstowLobby* lobby, uint64_t to, const void* data, size_t size);
/// Asks for these seats, a bit for each, in place of its own. With none it spectates.
LOCKSTOW_API LockstowStatus lockstow_lobby_choose_seats(LockstowLobby* lobby, uint32_t seats);
/// Shows up to 128 bytes of your own, such as a character, to all who are there or come later.
LOCKSTOW_API LockstowStatus lockstow_lobby_set_choice(LockstowLobby* lobby, const void* data, size_t size);
/// Agrees to play the setup as it is now. A change of setup or the start of a match takes that back.
LOCKSTOW_API LockstowStatus lockstow_lobby_set_ready(LockstowLobby* lobby, bool ready);
/// When cut off: asks to come back.
LOCKSTOW_API LockstowStatus lockstow_lobby_rejoin(LockstowLobby* lobby);
/// Call it last, after `lockstow_session_leave`.
LOCKSTOW_API LockstowStatus lockstow_lobby_leave(LockstowLobby* lobby);

// What only the host may do

/// Changes the next match. Nobody is then ready, unless only the seed has changed.
LOCKSTOW_API LockstowStatus lockstow_lobby_set_setup(LockstowLobby* lobby, const LockstowSetup* setup);
/// Starts a match, for which all who have a seat must be ready. `settings`, unless null, replaces your own in the setup
/// for this match, so that it can hold the players' choices.
LOCKSTOW_API LockstowStatus lockstow_lobby_start(LockstowLobby* lobby, const void* settings, size_t size);
/// Sends a guest away, from any match too, and does not let it back.
LOCKSTOW_API LockstowStatus lockstow_lobby_drop(LockstowLobby* lobby, uint64_t peer);

// Matches

typedef struct LockstowMatchInfo {
    uint32_t number;           ///< counts the lobby's matches from 1
    uint64_t seat_owners[16];  ///< the peer in each seat, or 0
    uint64_t struct_size;
} LockstowMatchInfo;

/// Gives each match once, when it has started or this peer arrives during it, and otherwise null. Ask after each
/// update.
LOCKSTOW_API LockstowStatus lockstow_lobby_take_match(LockstowLobby* lobby, LockstowMatch** match);
LOCKSTOW_API LockstowStatus lockstow_match_free(LockstowMatch* match);
LOCKSTOW_API LockstowStatus lockstow_match_info(LockstowMatch* match, LockstowMatchInfo* info);
/// Make the game from this. What it points at is the match's, and lasts as long.
LOCKSTOW_API LockstowStatus lockstow_match_setup(LockstowMatch* match, LockstowSetup* setup);
/// This peer's session, in the seats that it chose or else as a spectator. Call it once. `settings` may be null.
LOCKSTOW_API LockstowStatus lockstow_match_play(LockstowMatch* match, LockstowGame* game,
                                                const LockstowSessionSettings* settings, LockstowSession** session);

// Without a lobby

/// Asks a host for its setup, for a game that learns the players, seed and settings only from there.
typedef struct LockstowSetupQuery LockstowSetupQuery;

/// Free it before making the session on this transport.
LOCKSTOW_API LockstowStatus lockstow_query_new(LockstowTransport* transport, const LockstowGameType* type,
                                               LockstowSetupQuery** query);
LOCKSTOW_API LockstowStatus lockstow_query_free(LockstowSetupQuery* query);
/// Call it every frame or so, until `*answered` or an error, such as ten seconds of silence. The setup comes without
/// content, and what it points at lasts as long as the query.
LOCKSTOW_API LockstowStatus lockstow_query_poll(LockstowSetupQuery* query, int64_t now_microseconds, bool* answered,
                                                LockstowSetup* setup);
