#pragma once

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

struct SessionHandle : Handle<SessionHandle, LockstowSession> {
    static constexpr std::string_view kind = "session";

    /// Takes the game, and has `start` make the session for it.
    SessionHandle(GameArgument given, const TransportUse& use, const std::function<Session(GameHandle&)>& start);
    ~SessionHandle() { busy = true; }

    void check_free() const;

    GameHandle& game;
    Scoped<bool> game_taken;
    InputStyle input_style;
    TransportUse transport;
    std::deque<NoticeParts> notice_parts;
    bool busy = false;  ///< one of its calls is running, so this one comes from a callback
    Session session;
};

/// `body` takes the `Session`, or its handle.
template <class Body>
LockstowStatus with_session(LockstowSession* session, Body body) noexcept {
    return guarded([&] {
        SessionHandle& handle = SessionHandle::of(session);
        handle.check_free();
        const Scoped busy(handle.busy, true);
        if constexpr (std::is_invocable_v<Body, SessionHandle&>) {
            body(handle);
        } else {
            body(handle.session);
        }
    });
}

std::optional<std::uint32_t> unless_none(std::uint32_t value);
/// Null gives the defaults. The session checks the rest.
SessionSettings session_settings_of(const LockstowSessionSettings* chosen);

}  // namespace lockstow::c_api
