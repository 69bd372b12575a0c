#include "session.hpp"
#include "setups.hpp"

#include <lockstow/net/lobby.hpp>

namespace lockstow::c_api {

namespace {

static_assert(static_cast<int>(LobbyState::left) == LOCKSTOW_LOBBY_LEFT);
static_assert(static_cast<int>(LobbyNotice::Kind::seats_refused) == LOCKSTOW_LOBBY_NOTICE_SEATS_REFUSED);

/// What reads from a transport outside a session. The transport's callbacks cannot use it.
struct TransportReader {
    TransportReader(LockstowTransport* given, const LockstowGameType* type)
        : transport(given), rules_alone(type == nullptr) {}

    void check_free() const {
        if (busy) fail(LOCKSTOW_WRONG_STATE, "a transport's callback cannot use what called it");
    }

    TransportUse transport;
    bool rules_alone;
    bool busy = false;
    std::optional<SetupParts> parts;
};

struct LobbyHandle : Handle<LobbyHandle, LockstowLobby>, TransportReader {
    static constexpr std::string_view kind = "lobby";
    using TransportReader::TransportReader;

    const SetupParts& setup_parts() {
        if (lobby->state() != LobbyState::open) fail(LOCKSTOW_WRONG_STATE, "the lobby is not open");
        if (!parts || parts_of != lobby->setup()) parts.emplace(lobby->setup(), rules_alone);
        parts_of = lobby->setup();
        return *parts;
    }

    MatchSetup parts_of;
    std::optional<Lobby> lobby;
};

struct MatchHandle : Handle<MatchHandle, LockstowMatch> {
    static constexpr std::string_view kind = "match";

    MatchHandle(const LobbyHandle& lobby, LobbyMatch taken)
        : transport(lobby.transport), match(std::move(taken)), parts(match.setup(), lobby.rules_alone) {}

    TransportUse transport;
    LobbyMatch match;
    SetupParts parts;
    bool played = false;
};

struct QueryHandle : Handle<QueryHandle, LockstowSetupQuery>, TransportReader {
    static constexpr std::string_view kind = "query";
    using TransportReader::TransportReader;

    SetupQuery query{*transport};
};

/// `body` takes the `Lobby`, or its handle. It may give a `Status`, whose error is the call's.
template <class Body>
LockstowStatus with_lobby(LockstowLobby* lobby, Body body) noexcept {
    return guarded([&] {
        LobbyHandle& handle = LobbyHandle::of(lobby);
        handle.check_free();
        const Scoped busy(handle.busy, true);
        auto& taken = std::get < std::is_invocable_v<Body, Lobby&> ? 0 : 1 > (std::tie(*handle.lobby, handle));
        if constexpr (std::is_void_v<decltype(body(taken))>) {
            body(taken);
        } else {
            require(body(taken));
        }
    });
}

LobbySettings lobby_settings_of(const LockstowLobbySettings& given) {
    LobbySettings settings{given.name != nullptr ? given.name : "",
                           in_range<std::uint8_t>("local_players", given.local_players, 0, max_players)};
    if (given.drop_after_milliseconds != 0)
        settings.drop_after = std::chrono::milliseconds(given.drop_after_milliseconds);
    if (given.max_peers != 0) settings.max_peers = given.max_peers;
    return settings;
}

LockstowLobbyPeer peer_to_c(const LobbyPeer& peer) {
    std::uint32_t seats = 0;
    for (const Player seat : peer.seats) seats |= 1U << seat.value;
    return {peer.id.value,      peer.name.c_str(), seats, peer.ready, peer.choice.data(),
            peer.choice.size(), peer.ping.count()};
}

}  // namespace

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_lobby_new(LockstowTransport* transport, const LockstowGameType* type,
                                  const LockstowSetup* setup, const LockstowLobbySettings* settings,
                                  LockstowLobby** lobby) {
    return make_handle(lobby, [&] {
        auto made = std::make_unique<LobbyHandle>(transport, type);
        Transport& carrier = *made->transport;
        const bool needs_setup = setup != nullptr || carrier.host() == carrier.self();
        made->lobby.emplace(carrier,
                            needs_setup ? match_setup_of(LOCKSTOW_READ(setup), made->rules_alone) : MatchSetup{},
                            settings != nullptr ? lobby_settings_of(LOCKSTOW_READ(settings)) : LobbySettings{});
        if (made->lobby->state() == LobbyState::refused) fail(made->lobby->reason(), LOCKSTOW_BAD_ARGUMENT);
        return made;
    });
}

LockstowStatus lockstow_lobby_free(LockstowLobby* lobby) { return free_handle<LobbyHandle>(lobby); }

LockstowStatus lockstow_lobby_update(LockstowLobby* lobby, int64_t now_microseconds) {
    return with_lobby(lobby, [&](Lobby& room) { room.update(time_of(now_microseconds)); });
}

LockstowStatus lockstow_lobby_info(LockstowLobby* lobby, LockstowLobbyInfo* info) {
    return with_lobby(lobby, [&](const LobbyHandle& handle) {
        const Lobby& room = *handle.lobby;
        give_struct({static_cast<LockstowLobbyState>(room.state()), room.active(), room.can_start(),
                     room.reason().message.c_str(), (*handle.transport).self().value},
                    info);
    });
}

LockstowStatus lockstow_lobby_peers(LockstowLobby* lobby, LockstowLobbyPeer* peers, size_t capacity, size_t* size) {
    return with_lobby(lobby, [&](const Lobby& room) { give_list(room.peers(), peers, capacity, size, peer_to_c); });
}

LockstowStatus lockstow_lobby_notices(LockstowLobby* lobby, LockstowLobbyNotice* notices, size_t capacity,
                                      size_t* size) {
    return with_lobby(lobby, [&](const Lobby& room) {
        give_list(room.notices(), notices, capacity, size, [](const LobbyNotice& notice) {
            return LockstowLobbyNotice{static_cast<LockstowLobbyNoticeKind>(notice.kind), notice.peer.value,
                                       notice.name.c_str(), notice.bytes.data(), notice.bytes.size()};
        });
    });
}

LockstowStatus lockstow_lobby_setup(LockstowLobby* lobby, LockstowSetup* setup) {
    return with_lobby(lobby, [&](LobbyHandle& handle) { give_struct(handle.setup_parts().to_c(), setup); });
}

LockstowStatus lockstow_lobby_send(LockstowLobby* lobby, uint64_t to, const void* data, size_t size) {
    return with_lobby(lobby, [&](Lobby& room) {
        return room.send(span_of(data, size), to != 0 ? std::optional(PeerId{to}) : std::nullopt);
    });
}

LockstowStatus lockstow_lobby_choose_seats(LockstowLobby* lobby, uint32_t seats) {
    return with_lobby(lobby, [&](Lobby& room) {
        std::vector<Player> chosen;
        for (uint32_t rest = seats; rest != 0; rest &= rest - 1)
            chosen.push_back({static_cast<uint8_t>(std::countr_zero(rest))});
        return room.choose_seats(chosen);
    });
}

LockstowStatus lockstow_lobby_set_choice(LockstowLobby* lobby, const void* data, size_t size) {
    return with_lobby(lobby, [&](Lobby& room) { return room.set_choice(span_of(data, size)); });
}

LockstowStatus lockstow_lobby_set_ready(LockstowLobby* lobby, bool ready) {
    return with_lobby(lobby, [&](Lobby& room) { return room.set_ready(ready); });
}

LockstowStatus lockstow_lobby_rejoin(LockstowLobby* lobby) {
    return with_lobby(lobby, [](Lobby& room) {
        if (room.state() != LobbyState::cut_off) fail(LOCKSTOW_WRONG_STATE, "the lobby is not cut off");
        room.rejoin();
    });
}

LockstowStatus lockstow_lobby_leave(LockstowLobby* lobby) {
    return with_lobby(lobby, [](Lobby& room) { room.leave(); });
}

LockstowStatus lockstow_lobby_set_setup(LockstowLobby* lobby, const LockstowSetup* setup) {
    return with_lobby(lobby, [&](LobbyHandle& handle) {
        return handle.lobby->set_setup(match_setup_of(LOCKSTOW_READ(setup), handle.rules_alone));
    });
}

LockstowStatus lockstow_lobby_start(LockstowLobby* lobby, const void* settings, size_t size) {
    return with_lobby(lobby, [&](LobbyHandle& handle) {
        Lobby& room = *handle.lobby;
        if (settings == nullptr) return room.start();
        if (handle.rules_alone) fail(LOCKSTOW_BAD_ARGUMENT, "the rules alone have no settings of your own");
        return room.start(pack_settings(handle.setup_parts().rules(), span_of(settings, size)));
    });
}

LockstowStatus lockstow_lobby_drop(LockstowLobby* lobby, uint64_t peer) {
    return with_lobby(lobby, [&](Lobby& room) { return room.drop({peer}); });
}

LockstowStatus lockstow_lobby_take_match(LockstowLobby* lobby, LockstowMatch** match) {
    return with_lobby(lobby, [&](LobbyHandle& handle) {
        LOCKSTOW_AT(match) = nullptr;
        if (std::optional<LobbyMatch> taken = handle.lobby->take_match())
            *match = (new MatchHandle(handle, std::move(*taken)))->token();
    });
}

LockstowStatus lockstow_match_free(LockstowMatch* match) { return free_handle<MatchHandle>(match); }

LockstowStatus lockstow_match_info(LockstowMatch* match, LockstowMatchInfo* info) {
    return guarded([&] {
        const LobbyMatch& started = MatchHandle::of(match).match;
        LockstowMatchInfo answer{started.number()};
        std::transform(started.seat_owners().begin(), started.seat_owners().end(), answer.seat_owners,
                       [](PeerId peer) { return peer.value; });
        give_struct(answer, info);
    });
}

LockstowStatus lockstow_match_setup(LockstowMatch* match, LockstowSetup* setup) {
    return guarded([&] { give_struct(MatchHandle::of(match).parts.to_c(), setup); });
}

LockstowStatus lockstow_match_play(LockstowMatch* match, LockstowGame* game, const LockstowSessionSettings* settings,
                                   LockstowSession** session) {
    return make_handle(session, [&] {
        MatchHandle& started = MatchHandle::of(match);
        if (started.played) fail(LOCKSTOW_WRONG_STATE, "this match has had its session");
        return std::make_unique<SessionHandle>(game, started.transport, [&](GameHandle& handle) {
            const MatchSetup& wanted = started.match.setup();
            if (handle.setup.players != wanted.players || handle.setup.seed != wanted.seed)
                fail(LOCKSTOW_BAD_ARGUMENT, "the game was not made from this match's setup");
            SessionSettings chosen = session_settings_of(settings);
            started.played = true;
            return started.match.play(*handle.game, std::move(chosen));
        });
    });
}

LockstowStatus lockstow_query_new(LockstowTransport* transport, const LockstowGameType* type,
                                  LockstowSetupQuery** query) {
    return make_handle(query, [&] { return std::make_unique<QueryHandle>(transport, type); });
}

LockstowStatus lockstow_query_free(LockstowSetupQuery* query) { return free_handle<QueryHandle>(query); }

LockstowStatus lockstow_query_poll(LockstowSetupQuery* query, int64_t now_microseconds, bool* answered,
                                   LockstowSetup* setup) {
    return guarded([&] {
        QueryHandle& handle = QueryHandle::of(query);
        handle.check_free();
        const Scoped busy(handle.busy, true);
        LOCKSTOW_AT(answered) = false;
        if (!handle.parts) {
            std::optional<Result<MatchSetup>> answer = handle.query.poll(time_of(now_microseconds));
            if (!answer) return;
            handle.parts.emplace(require(std::move(*answer)), handle.rules_alone);
        }
        give_struct(handle.parts->to_c(), setup);
        *answered = true;
    });
}
