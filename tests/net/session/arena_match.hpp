#pragma once

#include <lockstow/net/session.hpp>
#include <lockstow/net/sim_network.hpp>

#include <boost/test/unit_test.hpp>

#include <deque>

#include "arena.hpp"

namespace lockstow::test {

/// Peers of an `Arena`, over any transports. The host plays in lockstep and stalls now and then, so that the others
/// roll back.
struct ArenaMatch {
    struct Peer {
        Peer(Holding holding, Bug bug, std::uint8_t machine) : game(holding, bug, machine) {}

        Arena game;
        std::optional<Session> session;
        std::vector<Hash> hashes;  ///< of its final frames
        std::vector<Desync> desyncs;
    };

    ArenaMatch(Holding holding, Bug bug, std::uint8_t machines = 2) {
        for (std::uint8_t machine = 0; machine < machines; ++machine) peers.emplace_back(holding, bug, machine);
        settings.delay_frames = 0;
        settings.report_folder = "";
        settings.drop_after = std::chrono::seconds(60);
    }

    /// Starts the next peer's session.
    Peer& connect(Transport& transport) {
        Peer& peer = peers[connected];
        SessionSettings own = settings;
        if (connected++ == 0) own.prediction_frames = 0;
        own.on_confirmed = [&peer](const ConfirmedFrame& frame) { peer.hashes.push_back(frame.hash); };
        peer.session.emplace(peer.game, MatchSetup{2}, transport, std::move(own));
        return peer;
    }

    /// One frame's time. False once no session is active.
    bool step() {
        ++steps;
        bool active = false;
        for (Peer& peer : peers) {
            if (!peer.session) continue;
            active |= peer.session->active();
            if (&peer == &peers.front() && steps % 16 < 4) continue;
            // The host's input after a stall differs from the one before it.
            peer.session->hold(0, bytes_of(static_cast<std::uint8_t>(steps % 6)));
            peer.session->update(steps * std::chrono::microseconds(16'667));
            for (const Notice& notice : peer.session->notices()) {
                if (const auto* desync = std::get_if<Desync>(&notice)) peer.desyncs.push_back(*desync);
            }
        }
        return active;
    }

    /// The third peer comes when the match is too old to catch up with from its inputs.
    void play_with_a_late_spectator(SimNetwork& network) {
        settings.end_frame = Frame{700};
        connect(network.add_peer());
        connect(network.add_peer());
        settings.local_players = 0;
        while (step() && steps < 3000) {
            network.advance(std::chrono::microseconds(16'667));
            if (connected == 2 && peers[0].hashes.size() > 600) connect(network.add_peer());
        }
    }

    /// Checks that both players were told the first frame whose hashes differ, `health`, "combat" and this finding.
    void expect_blame(DesyncFinding finding) {
        const std::vector<Hash>& a = peers[0].hashes;
        const std::vector<Hash>& b = peers[1].hashes;
        const auto first_bad = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
        for (const Peer* peer : {&peers[0], &peers[1]}) {
            BOOST_TEST_REQUIRE(peer->desyncs.size() == 1U);
            const Desync& desync = peer->desyncs[0];
            const std::string text = to_string(desync);
            BOOST_TEST_CONTEXT(text) {
                BOOST_TEST(text.starts_with("desync at frame " + std::to_string(first_bad) + "\n  " +
                                            peer->game.health_path() + ": "));
                BOOST_TEST(desync.fields.size() == 1U);
                BOOST_TEST(text.find("\n  cause: combat\n  finding: ") != std::string::npos);
                BOOST_TEST(name_of(desync.finding) == name_of(finding));
                BOOST_TEST(desync.problem == "");
            }
        }
    }

    std::deque<Peer> peers;
    SessionSettings settings;
    std::size_t connected = 0;
    std::int64_t steps = 0;
};

}  // namespace lockstow::test
