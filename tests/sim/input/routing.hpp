#pragma once

#include <lockstow/sim/input/router.hpp>

#include <boost/test/unit_test.hpp>

namespace lockstow::input {

inline Binding on_key(const char* key, const char* command = "", bool consume = true) {
    return {.source = Source::key, .name = key, .command = command, .consume = consume};
}

inline Binding on_action(const char* action, const char* command = "", bool consume = true) {
    return {.name = action, .command = command, .consume = consume};
}

inline void must(const Status& status) { BOOST_REQUIRE_MESSAGE(status, (status ? "" : status.error().message)); }

/// Ends `count` frames, and lists what fired as `receiver/action/command`.
inline std::string frames(Router& router, int count = 1) {
    std::string text;
    for (int i = 0; i < count; ++i) {
        for (const Fired& fired : router.end_frame()) {
            text += (text.empty() ? "" : " ") + fired.receiver + '/' + fired.action + '/' + fired.command;
        }
    }
    return text;
}

/// What a key fires when it goes down and up in one frame.
inline std::string strike(Router& router, const char* key) {
    router.key_down(key);
    router.key_up(key);
    return frames(router);
}

/// Who would see the key, in order.
inline std::string seen_by(const Router& router, const char* key) {
    std::string text;
    for (const Visit& visit : router.trace(key).visits) {
        text += (text.empty() ? "" : " ") + visit.name + (visit.phase == Phase::preview ? "?" : "");
    }
    return text;
}

}  // namespace lockstow::input
