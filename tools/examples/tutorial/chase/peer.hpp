#pragma once

#include "chase.hpp"

#include <lockstow/net/session.hpp>

#include <iostream>

template <class T>
T or_exit(Result<T> result) {
    if (result) return std::move(*result);
    std::cerr << result.error().message << '\n';
    std::exit(2);
}

struct Peer {
    MatchSetup setup{.players = 2, .seed = 7};
    std::unique_ptr<Chase> game = or_exit(make_game<Chase>(setup));
    Session session;

    Peer(Transport& transport, const std::string& recording) : session(*game, setup, transport) {
        session.record(or_exit(file_sink(recording)));
    }

    void update(std::chrono::microseconds now) {
        for (const Player player : session.players()) session.hold(0, bytes_of(game->towards_flag(player)));
        session.update(now);
        for (const Notice& notice : session.notices()) std::cout << to_string(notice) << '\n';
        for (const auto& [frame, status, event] : session.events()) {
            if (status != EventStatus::confirmed || !event.is<Scored>()) continue;
            std::cout << "player " << int{event.as<Scored>().player.value} << " scores at frame " << frame.value
                      << '\n';
        }
    }

    bool finish() {
        const std::optional<MatchResult> result = session.result();
        std::cout << name_of(session.state()) << ": " << (result ? to_string(*result) : session.reason()) << '\n';
        const Status recorded = session.leave();
        if (!recorded) std::cerr << recorded.error().message << '\n';
        return result && recorded;
    }
};
