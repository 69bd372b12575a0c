#include "handles.hpp"

#include <lockstow/net/session.hpp>

#include <deque>

namespace lockstow::c_api {

/// What a `LockstowNotice` points at.
struct NoticeParts {
    std::string text;
    std::vector<LockstowDesyncField> fields;
    std::optional<LockstowDesync> desync;
};

}  // namespace lockstow::c_api

struct LockstowSession {
    LockstowGame& game;
    LockstowTransport& transport;
    lockstow::Session session;
    std::deque<lockstow::c_api::NoticeParts> notice_parts;
    bool busy = false;  ///< one of its calls is running, so this one comes from a callback
};

namespace lockstow::c_api {

namespace {

static_assert(std::variant_size_v<Notice> == LOCKSTOW_NOTICE_WRONG_INPUT_SIZE + 1 &&
              std::is_same_v<std::variant_alternative_t<LOCKSTOW_NOTICE_DESYNC, Notice>, Desync>);
static_assert(static_cast<int>(SessionState::left) == LOCKSTOW_LEFT);
static_assert(static_cast<int>(Rerun::other_result) == LOCKSTOW_OTHER_RESULT);
static_assert(static_cast<int>(DesyncFinding::machine_or_peer) == LOCKSTOW_FINDING_MACHINE_OR_PEER);
static_assert(static_cast<int>(EventStatus::cancelled) == LOCKSTOW_CANCELLED);
static_assert(std::extent_v<decltype(LockstowSessionInfo::players)> == max_players);

void check_not_busy(const LockstowSession& session) {
    if (session.busy || session.game.phase != Phase::idle)
        fail(LOCKSTOW_WRONG_STATE, "a callback cannot use the session");
}

template <class Body>
LockstowStatus with_session(LockstowSession* session, Body body) noexcept {
    return guarded([&] {
        check_not_busy(LOCKSTOW_AT(session));
        const Scoped busy(session->busy, true);
        body(session->session);
    });
}

std::optional<std::uint32_t> unless_none(std::uint32_t value) {
    return value != LOCKSTOW_NONE ? std::optional(value) : std::nullopt;
}

/// The session checks the rest.
SessionSettings session_settings_of(const LockstowSessionSettings& given) {
    SessionSettings settings;
    settings.local_players = in_range<std::uint8_t>("local_players", given.local_players, 0, max_players);
    settings.prediction_frames = given.prediction_frames;
    settings.delay_frames = unless_none(given.delay_frames);
    settings.runahead_frames = given.runahead_frames;
    settings.history_frames = given.history_frames;
    settings.drop_after = std::chrono::milliseconds(given.drop_after_milliseconds);
    if (given.end_frame != LOCKSTOW_NONE) settings.end_frame = Frame{given.end_frame};
    settings.report_folder = given.report_folder != nullptr ? given.report_folder : "";
    if (given.players_to_start != LOCKSTOW_NONE) {
        settings.players_to_start = in_range<std::uint8_t>("players_to_start", given.players_to_start, 1, max_players);
    }
    settings.policy.max_spectators = in_range<std::uint16_t>("max_spectators", given.max_spectators, 0, UINT16_MAX);
    settings.policy.links = given.relay ? Links::relay : Links::direct;
    settings.policy.on_desync = given.resynchronise ? OnDesync::resynchronise : OnDesync::stop;
    return settings;
}

void fill_parts(const Notice& notice, NoticeParts& parts) {
    parts.text = to_string(notice);
    const auto* const desync = std::get_if<Desync>(&notice);
    if (desync == nullptr) return;
    for (const FieldDifference& field : desync->fields) {
        parts.fields.push_back(
            {field.path.c_str(), field.a ? field.a->c_str() : nullptr, field.b ? field.b->c_str() : nullptr});
    }
    const auto side = [&](std::size_t index) {
        const DesyncSide& own = desync->sides[index];
        return LockstowDesyncSide{static_cast<LockstowRerun>(own.rerun), own.build.c_str(), own.toolchain.c_str(),
                                  index < desync->report_files.size() ? desync->report_files[index].c_str() : nullptr};
    };
    parts.desync = LockstowDesync{.inputs_differ = desync->kind == DesyncKind::inputs,
                                  .fields = parts.fields.data(),
                                  .field_count = parts.fields.size(),
                                  .cause = desync->cause.c_str(),
                                  .finding = static_cast<LockstowDesyncFinding>(desync->finding),
                                  .explanation = desync->explanation.c_str(),
                                  .problem = desync->problem.c_str(),
                                  .a = side(0),
                                  .b = side(1)};
}

LockstowNotice notice_to_c(const Notice& notice, const NoticeParts& parts) {
    LockstowNotice result{
        static_cast<LockstowNoticeKind>(notice.index()), LOCKSTOW_NONE, LOCKSTOW_NONE, 0, parts.text.c_str(),
        parts.desync ? &*parts.desync : nullptr};
    std::visit(
        [&](const auto& typed) {
            if constexpr (requires { typed.frame; }) result.frame = typed.frame.value;
            if constexpr (requires { typed.player; }) result.player = typed.player.value;
            if constexpr (requires { typed.peer; }) result.peer = typed.peer.value;
            if constexpr (requires { typed.host; }) result.peer = typed.host.value;
        },
        notice);
    return result;
}

void require_allowed(const Session& peer, bool asked) {
    if (!asked && peer.state() == SessionState::playing)
        fail(LOCKSTOW_WRONG_STATE, "the match's policy does not allow it");
}

void require_style(const LockstowSession& session, InputStyle style, const char* otherwise) {
    if (session.game.game->info().input_style != style) fail(LOCKSTOW_WRONG_STATE, otherwise);
}

void require_cut_off(const Session& session) {
    if (session.state() != SessionState::cut_off) fail(LOCKSTOW_WRONG_STATE, "the session is not cut off");
}

}  // namespace

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_session_defaults(LockstowSessionSettings* settings) {
    return guarded([&] {
        static const SessionSettings usual;
        LOCKSTOW_AT(settings) = {.local_players = usual.local_players,
                                 .prediction_frames = usual.prediction_frames,
                                 .delay_frames = usual.delay_frames.value_or(LOCKSTOW_NONE),
                                 .runahead_frames = usual.runahead_frames,
                                 .history_frames = usual.history_frames,
                                 .drop_after_milliseconds = static_cast<uint32_t>(usual.drop_after.count()),
                                 .end_frame = LOCKSTOW_NONE,
                                 .report_folder = usual.report_folder.c_str(),
                                 .players_to_start = LOCKSTOW_NONE,
                                 .max_spectators = usual.policy.max_spectators,
                                 .relay = usual.policy.links == Links::relay,
                                 .resynchronise = usual.policy.on_desync == OnDesync::resynchronise};
    });
}

LockstowStatus lockstow_session_new(LockstowGame* game, LockstowTransport* transport,
                                    const LockstowSessionSettings* settings, LockstowSession** session) {
    return guarded([&] {
        LOCKSTOW_AT(session) = nullptr;
        if (readable(game).in_session)
            fail(LOCKSTOW_WRONG_STATE, "a session has this game already; each session needs a game of its own");
        if (between_frames(game).recording)
            fail(LOCKSTOW_WRONG_STATE, "the game is being recorded; use lockstow_session_record");
        if (game->game->store().frame() != Frame{}) fail(LOCKSTOW_WRONG_STATE, "the game has run frames already");
        if (LOCKSTOW_AT(transport).in_session) fail(LOCKSTOW_WRONG_STATE, "a session has this transport");
        SessionSettings chosen = settings != nullptr ? session_settings_of(*settings) : SessionSettings{};
        {
            const Scoped game_taken(game->in_session, true);
            const Scoped transport_taken(transport->in_session, true);
            Session made(*game->game, game->setup, *transport->transport, std::move(chosen));
            if (made.state() == SessionState::refused) fail(LOCKSTOW_BAD_ARGUMENT, made.reason());
            *session = new LockstowSession{*game, *transport, std::move(made)};
        }
        game->in_session = transport->in_session = true;
    });
}

LockstowStatus lockstow_session_free(LockstowSession* session) {
    return guarded([&] {
        if (session == nullptr) return;
        check_not_busy(*session);
        LockstowGame& game = session->game;
        LockstowTransport& transport = session->transport;
        session->busy = true;
        delete session;
        game.in_session = transport.in_session = false;
    });
}

LockstowStatus lockstow_session_update(LockstowSession* session, int64_t now_microseconds) {
    return with_session(session, [&](Session& peer) {
        if (now_microseconds < 0) fail(LOCKSTOW_BAD_ARGUMENT, "the time is negative");
        check_range("the time", static_cast<uint64_t>(now_microseconds), 0, uint64_t{1} << 62U);
        readable(&session->game);
        session->notice_parts.clear();
        peer.update(std::chrono::microseconds(now_microseconds));
        readable(&session->game);
    });
}

LockstowStatus lockstow_session_hold(LockstowSession* session, uint32_t local, const void* data, size_t size) {
    return with_session(session, [&](Session& peer) {
        require_style(*session, InputStyle::held, "this game's inputs are lists; use lockstow_session_submit");
        check_range("size", size, 0, max_input_size);
        if (!peer.hold(local, span_of(data, size)))
            fail(LOCKSTOW_BAD_ARGUMENT, "there is no local player " + std::to_string(local));
    });
}

LockstowStatus lockstow_session_submit(LockstowSession* session, uint32_t local, const void* data, size_t size,
                                       uint32_t* frame) {
    return with_session(session, [&](Session& peer) {
        require_style(*session, InputStyle::commands, "this game's inputs are held; use lockstow_session_hold");
        check_range("size", size, 0, max_input_size);
        const Frame due = require(peer.submit(local, span_of(data, size)), LOCKSTOW_WRONG_STATE);
        if (frame != nullptr) *frame = due.value;
    });
}

LockstowStatus lockstow_session_info(LockstowSession* session, LockstowSessionInfo* info) {
    return with_session(session, [&](const Session& peer) {
        const SessionStats& stats = peer.stats();
        LOCKSTOW_AT(info) = {.state = static_cast<LockstowSessionState>(peer.state()),
                             .active = peer.active(),
                             .paused = peer.paused(),
                             .reason = peer.reason().c_str(),
                             .frame = peer.frame().value,
                             .confirmed_frame = peer.confirmed_frame().value,
                             .confirmed_hash = peer.confirmed_hash(),
                             .self = session->transport.transport->self().value,
                             .host = peer.host().value,
                             .delay_frames = stats.delay_frames,
                             .stalled_frames = stats.stalled_frames,
                             .rollbacks = stats.rollbacks,
                             .rolled_back_frames = stats.rolled_back_frames,
                             .bytes_sent = stats.bytes_sent};
        for (const Player player : peer.players()) info->players[info->local_players++] = player.value;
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

LockstowStatus lockstow_session_notices(LockstowSession* session, LockstowNotice* notices, size_t capacity,
                                        size_t* size) {
    return with_session(session, [&](const Session& peer) {
        std::deque<NoticeParts>& parts = session->notice_parts;
        for (const Notice& notice : peer.notices().subspan(parts.size())) fill_parts(notice, parts.emplace_back());
        auto own = parts.begin();
        give_list(peer.notices(), notices, capacity, size,
                  [&](const Notice& notice) { return notice_to_c(notice, *own++); });
    });
}

LockstowStatus lockstow_session_events(LockstowSession* session, LockstowSessionEvent* events, size_t capacity,
                                       size_t* size) {
    return with_session(session, [&](const Session& peer) {
        give_list(peer.events(), events, capacity, size, [](const auto& fed) {
            const EventBytes event = fed.event;
            return LockstowSessionEvent{
                fed.frame.value,    static_cast<LockstowEventStatus>(fed.status),
                event.type,         event.bytes.data(),
                event.bytes.size(), event.is<Event>() ? to_c(event.as<Event>()) : LockstowEvent{}};
        });
    });
}

LockstowStatus lockstow_session_record(LockstowSession* session, const char* path) {
    return lockstow_session_record_with(session, path, 0, nullptr, 0);
}

LockstowStatus lockstow_session_record_with(LockstowSession* session, const char* path, uint32_t flags,
                                            const LockstowMetadata* metadata, size_t count) {
    return with_session(session, [&](Session& peer) {
        check_range("flags", flags, 0, LOCKSTOW_RECORD_CHANGES);
        RecordOptions options{.changes = flags != 0};
        for (size_t index = 0; index < count; ++index) {
            const LockstowMetadata& entry = not_null(metadata, "metadata")[index];
            const std::string key = LOCKSTOW_TEXT(entry.key);
            options.metadata[key] = LOCKSTOW_TEXT(entry.value);
        }
        require(peer.record(LOCKSTOW_TEXT(path), std::move(options)), LOCKSTOW_SYSTEM_ERROR);
    });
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

LockstowStatus lockstow_session_drop(LockstowSession* session, uint64_t peer) {
    return with_session(session, [&](Session& host) {
        const PeerId self = session->transport.transport->self();
        if (host.host() != self) fail(LOCKSTOW_WRONG_STATE, "only the host can drop a peer");
        if (peer == 0 || peer == self.value) fail(LOCKSTOW_BAD_ARGUMENT, "the peer is 0, or the host itself");
        host.drop({peer});
    });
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
