#include "session.hpp"

#include "recording.hpp"

namespace lockstow::c_api {

namespace {

static_assert(static_cast<int>(SessionState::left) == LOCKSTOW_LEFT);
static_assert(std::extent_v<decltype(LockstowSessionInfo::players)> == max_players);

void require_allowed(const Session& peer, bool asked) {
    if (!asked && peer.state() == SessionState::playing)
        fail(LOCKSTOW_WRONG_STATE, "the match's policy does not allow it");
}

void require_style(const SessionHandle& session, InputStyle style, const char* otherwise) {
    if (session.input_style != style) fail(LOCKSTOW_WRONG_STATE, otherwise);
}

void require_cut_off(const Session& session) {
    if (session.state() != SessionState::cut_off) fail(LOCKSTOW_WRONG_STATE, "the session is not cut off");
}

void update_session(SessionHandle& handle, std::int64_t now_microseconds) {
    const std::chrono::microseconds now = time_of(now_microseconds);
    readable(handle.game);
    if (!handle.notice_parts.empty()) handle.notice_parts.clear();
    handle.session.update(now);
    readable(handle.game);
}

GameHandle& game_for_a_session(GameArgument game) {
    if (readable(game).in_session)
        fail(LOCKSTOW_WRONG_STATE, "a session has this game already; each session needs a game of its own");
    GameHandle& handle = between_frames(game);
    if (handle.recording) fail(LOCKSTOW_WRONG_STATE, "the game is being recorded; use lockstow_session_record");
    if (handle.game->store().frame() != Frame{}) fail(LOCKSTOW_WRONG_STATE, "the game has run frames already");
    return handle;
}

LockstowStatus give_buttons(LockstowSession* session, bool (Session::*give)(std::size_t, ByteSpan), std::uint32_t local,
                            const void* data, std::size_t size) {
    return with_session(session, [&](SessionHandle& handle) {
        require_style(handle, InputStyle::held, "this game's inputs are lists; use lockstow_session_submit");
        check_range("size", size, 0, max_input_size);
        if (!(handle.session.*give)(local, span_of(data, size)))
            fail(LOCKSTOW_BAD_ARGUMENT, "there is no local player " + std::to_string(local));
    });
}

LockstowStatus send_away(LockstowSession* session, void (Session::*how)(PeerId), std::uint64_t peer) {
    return with_session(session, [&](SessionHandle& handle) {
        Session& host = handle.session;
        if (host.host() != (*handle.transport).self()) fail(LOCKSTOW_WRONG_STATE, "only the host can drop a peer");
        if (peer == 0 || peer == host.host().value) fail(LOCKSTOW_BAD_ARGUMENT, "the peer is 0, or the host itself");
        (host.*how)({peer});
    });
}

RecordOptions record_options_of(std::uint32_t flags, const LockstowMetadata* metadata, std::size_t count) {
    check_range("flags", flags, 0, LOCKSTOW_RECORD_CHANGES);
    RecordOptions options{.changes = flags != 0};
    for (std::size_t index = 0; index < count; ++index) {
        const LockstowMetadata& entry = not_null(metadata, "metadata")[index];
        const std::string key = LOCKSTOW_TEXT(entry.key);
        options.metadata[key] = LOCKSTOW_TEXT(entry.value);
    }
    return options;
}

}  // namespace

SessionHandle::SessionHandle(GameArgument given, const TransportUse& use,
                             const std::function<Session(GameHandle&)>& start)
    : game(game_for_a_session(given)),
      game_taken(game.in_session, true),
      input_style(game.game->info().input_style),
      transport(use),
      session(start(game)) {
    if (session.state() == SessionState::refused) fail(LOCKSTOW_BAD_ARGUMENT, session.reason());
}

void SessionHandle::check_free() const {
    if (busy || game.phase != Phase::idle) fail(LOCKSTOW_WRONG_STATE, "a callback cannot use the session");
}

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_session_new(LockstowGame* game, LockstowTransport* transport,
                                    const LockstowSessionSettings* settings, LockstowSession** session) {
    return make_handle(session, [&] {
        GameHandle& played = game_for_a_session(game);
        const TransportUse use(transport);
        return std::make_unique<SessionHandle>(played, use, [&](GameHandle& handle) {
            return Session(*handle.game, handle.setup, *use, session_settings_of(settings));
        });
    });
}

LockstowStatus lockstow_session_free(LockstowSession* session) { return free_handle<SessionHandle>(session); }

LockstowStatus lockstow_session_update(LockstowSession* session, int64_t now_microseconds) {
    return with_session(session, [&](SessionHandle& handle) { update_session(handle, now_microseconds); });
}

LockstowStatus lockstow_session_update_and_count(LockstowSession* session, int64_t now_microseconds,
                                                 LockstowUpdateCounts* counts) {
    return with_session(session, [&](SessionHandle& handle) {
        not_null(counts, "counts");
        update_session(handle, now_microseconds);
        const Session& peer = handle.session;
        counts->notices = peer.notices().size();
        counts->events = peer.events().size();
        counts->local_players = 0;
        for (const Player player : peer.players()) counts->players[counts->local_players++] = player.value;
    });
}

LockstowStatus lockstow_session_hold(LockstowSession* session, uint32_t local, const void* data, size_t size) {
    return give_buttons(session, &Session::hold, local, data, size);
}

LockstowStatus lockstow_session_press(LockstowSession* session, uint32_t local, const void* data, size_t size) {
    return give_buttons(session, &Session::press, local, data, size);
}

LockstowStatus lockstow_session_sent_commands(LockstowSession* session, void* buffer, size_t capacity, size_t* size) {
    return with_session(session,
                        [&](const Session& peer) { give_bytes(peer.sent_commands(), buffer, capacity, size); });
}

LockstowStatus lockstow_session_submit(LockstowSession* session, uint32_t local, const void* data, size_t size,
                                       uint32_t* frame) {
    return with_session(session, [&](SessionHandle& handle) {
        require_style(handle, InputStyle::commands, "this game's inputs are held; use lockstow_session_hold");
        check_range("size", size, 0, max_input_size);
        const Frame due = require(handle.session.submit(local, span_of(data, size)), LOCKSTOW_WRONG_STATE);
        if (frame != nullptr) *frame = due.value;
    });
}

LockstowStatus lockstow_session_info(LockstowSession* session, LockstowSessionInfo* info) {
    return with_session(session, [&](const SessionHandle& handle) {
        const Session& peer = handle.session;
        const SessionStats& stats = peer.stats();
        LockstowSessionInfo answer{.state = static_cast<LockstowSessionState>(peer.state()),
                                   .active = peer.active(),
                                   .paused = peer.paused(),
                                   .reason = peer.reason().c_str(),
                                   .frame = peer.frame().value,
                                   .confirmed_frame = peer.confirmed_frame().value,
                                   .confirmed_hash = peer.confirmed_hash(),
                                   .self = (*handle.transport).self().value,
                                   .host = peer.host().value,
                                   .delay_frames = stats.delay_frames,
                                   .stalled_frames = stats.stalled_frames,
                                   .rollbacks = stats.rollbacks,
                                   .rolled_back_frames = stats.rolled_back_frames,
                                   .bytes_sent = stats.bytes_sent,
                                   .result = to_c(peer.result()),
                                   .forked = peer.forked(),
                                   .spectators = stats.spectators,
                                   .frame_fraction = to_c(peer.frame_fraction()),
                                   .until_next_frame_microseconds = peer.until_next_frame().count(),
                                   .slowdown_microseconds = peer.slowdown().count()};
        for (const Player player : peer.players()) answer.players[answer.local_players++] = player.value;
        give_struct(answer, info);
    });
}

LockstowStatus lockstow_session_links(LockstowSession* session, LockstowLink* links, size_t capacity, size_t* size) {
    return with_session(session, [&](const Session& peer) {
        give_list(peer.links(), links, capacity, size, [](const LinkStats& link) {
            return LockstowLink{link.peer.value,         link.ping.count(), link.jitter.count(),
                                link.frames_ahead.raw(), link.loss_percent, link.relayed};
        });
    });
}

LockstowStatus lockstow_session_download(LockstowSession* session, uint64_t* received_bytes, uint64_t* total_bytes) {
    return with_session(session, [&](const Session& peer) {
        const Download download = peer.download().value_or(Download{});
        LOCKSTOW_AT(received_bytes) = download.received_bytes;
        LOCKSTOW_AT(total_bytes) = download.total_bytes;
    });
}

LockstowStatus lockstow_session_bytes_to_upload(LockstowSession* session, uint64_t* bytes) {
    return with_session(session, [&](const Session& peer) { LOCKSTOW_AT(bytes) = peer.bytes_to_upload(); });
}

LockstowStatus lockstow_session_record(LockstowSession* session, const char* path) {
    return lockstow_session_record_with(session, path, 0, nullptr, 0);
}

LockstowStatus lockstow_session_record_with(LockstowSession* session, const char* path, uint32_t flags,
                                            const LockstowMetadata* metadata, size_t count) {
    return with_session(session, [&](Session& peer) {
        require(peer.record(LOCKSTOW_TEXT(path), record_options_of(flags, metadata, count)), LOCKSTOW_SYSTEM_ERROR);
    });
}

LockstowStatus lockstow_session_record_to_buffer(LockstowSession* session, LockstowBuffer* buffer, uint32_t flags,
                                                 const LockstowMetadata* metadata, size_t count) {
    return with_session(
        session, [&](Session& peer) { peer.record(buffer_sink(buffer), record_options_of(flags, metadata, count)); });
}

LockstowStatus lockstow_session_mark(LockstowSession* session, const char* text) {
    return with_session(session, [&](Session& peer) { peer.mark(LOCKSTOW_TEXT(text)); });
}

LockstowStatus lockstow_session_flush_recording(LockstowSession* session) {
    return with_session(session, [](Session& peer) { require(peer.flush_recording(), LOCKSTOW_SYSTEM_ERROR); });
}

LockstowStatus lockstow_session_set_delay(LockstowSession* session, uint32_t frames) {
    return with_session(session, [&](Session& peer) {
        check_range("frames", unless_none(frames).value_or(0), 0, max_delay_frames);
        peer.set_delay(unless_none(frames));
    });
}

LockstowStatus lockstow_session_set_paused(LockstowSession* session, bool paused) {
    return with_session(session, [&](Session& peer) { require_allowed(peer, peer.set_paused(paused)); });
}

LockstowStatus lockstow_session_set_speed(LockstowSession* session, uint32_t percent) {
    return with_session(session, [&](Session& peer) {
        require_allowed(peer, peer.set_speed(in_range("percent", percent, min_speed_percent, max_speed_percent)));
    });
}

LockstowStatus lockstow_session_measure_delay_again(LockstowSession* session) {
    return with_session(session, [](Session& peer) { peer.measure_delay_again(); });
}

LockstowStatus lockstow_session_drop(LockstowSession* session, uint64_t peer) {
    return send_away(session, &Session::drop, peer);
}

LockstowStatus lockstow_session_bar(LockstowSession* session, uint64_t peer) {
    return send_away(session, &Session::bar, peer);
}

LockstowStatus lockstow_session_set_roster(LockstowSession* session, const uint64_t* peers, size_t count) {
    return with_session(session, [&](Session& peer) { peer.set_roster(peers_of(peers, count)); });
}

LockstowStatus lockstow_session_rejoin(LockstowSession* session) {
    return with_session(session, [](Session& peer) {
        require_cut_off(peer);
        peer.rejoin();
    });
}

LockstowStatus lockstow_session_fork(LockstowSession* session) {
    return with_session(session, [](Session& peer) {
        require_cut_off(peer);
        peer.fork();
    });
}

LockstowStatus lockstow_session_leave(LockstowSession* session) {
    return with_session(session, [](Session& peer) { require(peer.leave(), LOCKSTOW_SYSTEM_ERROR); });
}
