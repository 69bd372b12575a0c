#include <boost/test/unit_test.hpp>

#include "match.hpp"

// Slow uplinks, long round trips, outages and loading screens.

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(home_network)

/// The packed state of 10,000 actors.
constexpr std::uint32_t large_state = 1'300'000;

bool plays(Machine& machine) { return machine->state() == SessionState::playing; }

/// Starts a match without an end, with a session's own defaults.
void begin(Match& match, std::uint8_t players) {
    match.defaults.end_frame.reset();
    match.defaults.drop_after = SessionSettings().drop_after;
    match.defaults.players_to_start = players;
    match.start();
    match.run(2s);
}

/// Whether the machine's confirmed frames go on, and nobody has seen a desync.
bool goes_on(Match& match, Machine& machine) {
    const Frame before = machine->confirmed_frame();
    match.run(2s);
    return machine->confirmed_frame() > before + 100 && machine.all<Desync>().empty();
}

/// A transport with connections: in an outage it reports them lost, and drops all that it is given.
struct Line final : Transport {
    explicit Line(Transport& simulated) : inner(simulated) {}

    [[nodiscard]] PeerId self() const override { return inner.self(); }
    [[nodiscard]] PeerId host() const override { return inner.host(); }
    void send(PeerId to, Channel channel, ByteSpan bytes) override {
        if (!cut.contains(to) && bytes.size() <= longest_that_passes) inner.send(to, channel, bytes);
    }
    std::optional<Packet> receive() override {
        if (const auto peer = lost.extract(lost.empty() ? PeerId{} : *lost.begin()))
            return Packet{peer.value(), as_bytes("timed out"), true};
        return inner.receive();
    }
    void set_host(PeerId peer) override { hosts.push_back(peer); }
    void set_players(std::span<const PeerId> peers) override { players.assign(peers.begin(), peers.end()); }

    Transport& inner;
    std::set<PeerId> cut;
    std::set<PeerId> lost;
    std::size_t longest_that_passes = SIZE_MAX;
    std::vector<PeerId> hosts;
    std::vector<PeerId> players;
};

/// Gives each machine that has been added a `Line`, before the first step.
void lay_lines(Match& match, std::deque<Line>& lines) {
    for (Machine& machine : match.machines) {
        match.kill(machine);
        machine.transport = &lines.emplace_back(*machine.transport);
        match.restart(machine, PeerId{1});
    }
}

BOOST_AUTO_TEST_CASE(a_newcomer_is_seated_over_a_slow_uplink_and_nobody_stalls) {
    for (const Time latency : {15ms, 50ms, 75ms}) {
        Match match(3, {.latency = latency, .jitter = 2ms, .bits_per_second = 1'000'000}, 1, InputStyle::held);
        match.state_bytes = large_state;
        begin(match, 2);
        const auto stalls = [&] { return match[0]->stats().stalled_frames + match[1]->stats().stalled_frames; };
        const std::uint64_t stalled = stalls();
        const Time start = match.network.now();
        Machine& newcomer = match.add();
        std::set<std::uint64_t> percents;
        BOOST_TEST(match.run_until(
            [&] {
                if (const auto download = newcomer->download())
                    percents.insert(100 * download->received_bytes / download->total_bytes);
                return !newcomer.all<StateLoaded>().empty();
            },
            15s));
        BOOST_TEST(stalls() == stalled);
        BOOST_TEST(match.run_until([&] { return plays(newcomer); }, start + 15s - match.network.now()));
        BOOST_TEST_MESSAGE("seated after " << (match.network.now() - start).count() << " us");
        BOOST_TEST(goes_on(match, newcomer));
        BOOST_TEST(stalls() == stalled);
        BOOST_TEST(percents.size() > 90U);
        BOOST_TEST((newcomer.all<StateLoaded>().size() == 1U && !newcomer->download()));
    }
}

BOOST_AUTO_TEST_CASE(ten_times_the_state_crosses_a_fast_link_with_a_long_round_trip) {
    Match match(2, {.latency = 75ms, .bits_per_second = 50'000'000}, 1, InputStyle::held);
    match.state_bytes = 10 * large_state;
    begin(match, 1);
    Machine& newcomer = match.add();
    BOOST_TEST(match.run_until([&] { return plays(newcomer); }, 9s));
    BOOST_TEST(newcomer.all<StateLoaded>().size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_crowd_of_newcomers_gets_one_snapshot_each_and_holds_up_no_round) {
    Match match(3, {.latency = 40ms, .bits_per_second = 1'000'000}, 1, InputStyle::held);
    match.state_bytes = 200'000;
    begin(match, 2);
    for (int spectators = 0; spectators < 8; ++spectators) match.add_spectator();
    Machine& player = match.add();
    match.run(3s);
    BOOST_TEST(match[0]->bytes_to_upload() > 500'000U);
    match[0]->set_speed(110);
    BOOST_TEST(match.run_until([&] { return !match[1].all<SpeedChanged>().empty(); }, 300ms));
    BOOST_TEST(match.run_until([&] { return plays(player); }, 15s));
    match.run(25s);
    for (std::size_t index = 2; index < match.machines.size(); ++index) {
        BOOST_TEST(match[index].all<StateLoaded>().size() == 1U);
        BOOST_TEST(match[index]->frame().value + 120 > match[0]->frame().value);
    }
    BOOST_TEST(match[1]->stats().stalled_frames < 5U);
}

BOOST_AUTO_TEST_CASE(a_newcomer_who_cannot_be_seated_is_told_why) {
    for (const bool slow_machine : {false, true}) {
        std::deque<Line> lines;
        Match match(2, {20ms}, 1, InputStyle::held);
        match.state_bytes = 100'000;
        match.defaults.players_to_start = 1;
        match.defaults.end_frame.reset();
        match.frames_per_second = slow_machine ? 600 : 60;
        match.add();
        lay_lines(match, lines);
        match.run(1s);
        Machine& newcomer = match.add();
        if (slow_machine) newcomer.ticks_an_update = 12;
        if (!slow_machine) lines[0].longest_that_passes = 600;
        BOOST_TEST(match.run_until([&] { return !newcomer->active(); }, 30s));
        BOOST_TEST(newcomer->reason() == (slow_machine
                                              ? "this machine or its link is too slow to catch up with the match"
                                              : "the host's long packets do not get through to this peer"));
    }
}

BOOST_AUTO_TEST_CASE(a_large_state_is_resynchronised_over_slow_links_and_nobody_is_dropped) {
    // The host is the odd one, so the state goes to it and then to each of the others, which all takes many timeouts.
    Match match(3, {.latency = 30ms, .bits_per_second = 256'000}, 1, InputStyle::held);
    match.state_bytes = 300'000;
    match.defaults.policy.on_desync = OnDesync::resynchronise;
    match.start();
    match[0].game->fault = Frame{100};
    BOOST_TEST(match.run_until([&] { return match[0]->download().has_value(); }, 5s));
    BOOST_TEST(match.run_until([&] { return match[2]->download().has_value(); }, 30s));
    match[0]->set_speed(120);
    BOOST_TEST(match.finish() == "");
    for (Machine& machine : match.machines) {
        BOOST_TEST((machine.all<Desync>().size() == 1U && machine.all<PlayerLeft>().empty()));
    }
}

BOOST_AUTO_TEST_CASE(a_round_does_not_wait_behind_evidence) {
    Match match(4, {.latency = 30ms, .bits_per_second = 256'000}, 1, InputStyle::held);
    match.state_bytes = 300'000;
    match.defaults.policy.on_desync = OnDesync::resynchronise;
    match.start();
    match[0].game->fault = Frame{100};
    BOOST_TEST(match.run_until([&] { return match[0]->download().has_value(); }, 5s));
    BOOST_TEST(match[1]->bytes_to_upload() > 250'000U);
    match[0]->drop(match[3].id());
    BOOST_TEST(match.run_until([&] { return !match[2].all<PlayerLeft>().empty(); }, 500ms));
    match.kill(match[3]);
    BOOST_TEST(match.finish() == "");
}

BOOST_AUTO_TEST_CASE(after_any_outage_a_player_and_a_spectator_are_back_within_three_seconds) {
    enum class Loss { unnoticed, at_once, at_once_on_host, after_ten_seconds };
    for (const Time outage : {1000ms, 4900ms, 5050ms, 5400ms, 13'000ms, 21'000ms, 60'000ms}) {
        for (const Loss loss : {Loss::unnoticed, Loss::at_once, Loss::at_once_on_host, Loss::after_ten_seconds}) {
            BOOST_TEST_INFO_SCOPE(outage.count() << " us, case " << static_cast<int>(loss));
            std::deque<Line> lines;
            Match match(3, {50ms, 5ms, 2}, 1, InputStyle::held);
            match.defaults.end_frame.reset();
            match.defaults.drop_after = SessionSettings().drop_after;
            match.state_bytes = 20'000;
            for (int players = 0; players < 3; ++players) match.add();
            Machine& player = match[2];
            Machine& spectator = match.add_spectator();
            lay_lines(match, lines);
            match.run(2s);

            // The game asks once, and then it is for the session to keep asking.
            int rejoins = 0;
            const auto run = [&](Time time) {
                match.run_until(
                    [&] {
                        if (player->state() == SessionState::cut_off && rejoins++ == 0) player->rejoin();
                        return false;
                    },
                    time);
            };
            match.network.partition({player.id()});
            match.network.partition({spectator.id()});
            const Time noticed = loss == Loss::after_ten_seconds ? 10s : 0s;
            run(std::min(noticed, outage));
            for (std::size_t away = 2; away < 4 && loss != Loss::unnoticed && noticed < outage; ++away) {
                match.network.restart(match[away].id(), PeerId{1});
                for (std::size_t other = 0; other < 2; ++other) {
                    lines[other].cut.insert(*lines[other].lost.insert(match[away].id()).first);
                    lines[away].cut.insert(match[other].id());
                    if (loss != Loss::at_once_on_host) lines[away].lost.insert(match[other].id());
                }
            }
            run(outage - std::min(noticed, outage));
            match.network.heal();
            for (Line& line : lines) line.cut.clear();
            const Frame reached = match[0]->frame();
            run(3s);
            BOOST_TEST((plays(player) && player->confirmed_frame() > reached + 30));
            BOOST_TEST(spectator->frame().value > reached.value);
            BOOST_TEST(goes_on(match, player));
        }
    }
}

BOOST_AUTO_TEST_CASE(two_players_resume_after_a_minute_apart) {
    Match match(2, {50ms}, 1, InputStyle::held);
    begin(match, 2);
    match.network.partition({match[1].id()});
    match.run(6s);
    match[1]->rejoin();
    match.run(54s);
    match.network.heal();
    BOOST_TEST(match.run_until([&] { return plays(match[1]); }, 3s));
    BOOST_TEST(goes_on(match, match[1]));
}

BOOST_AUTO_TEST_CASE(any_player_shows_the_way_to_a_new_host_and_the_transports_are_told) {
    std::deque<Line> lines;
    Match match(4, {30ms}, 1, InputStyle::held);
    match.defaults.end_frame = Frame{1200};
    for (int players = 0; players < 4; ++players) match.add();
    Machine& spectator = match.add_spectator();
    lay_lines(match, lines);
    match.run(1s);
    BOOST_TEST((lines[4].players == std::vector{PeerId{1}, PeerId{2}, PeerId{3}, PeerId{4}}));
    match.kill(match[0]);
    match.run(4s);
    for (const std::size_t index : {1U, 3U, 4U}) {
        BOOST_TEST((lines[index].hosts == std::vector{PeerId{1}, PeerId{2}}));
        BOOST_TEST((lines[index].players == std::vector{PeerId{2}, PeerId{3}, PeerId{4}}));
    }
    match.kill(spectator);
    for (Machine* const returning : {&match[0], &spectator}) match.restart(*returning, PeerId{4});
    BOOST_TEST(match.run_until([&] { return plays(match[0]) && spectator->host() == PeerId{2}; }, 2s));
    BOOST_TEST(match.finish() == "");
}

BOOST_AUTO_TEST_CASE(long_settings_are_fetched_and_a_loading_screen_counts_against_nobody) {
    Match match(2, {30ms, 10ms, 20});
    match.setup.settings.resize(100'000);
    match.add();
    Machine& guest = match.add();
    match.kill(guest);
    SetupQuery query(*guest.transport, 3s);
    std::optional<Result<MatchSetup>> setup = query.poll(match.network.now());
    match.network.partition({guest.id()});
    match.run(6s);
    match.network.heal();
    match.run_until([&] { return (setup = query.poll(match.network.now())).has_value(); });
    BOOST_TEST((setup && *setup && (*setup)->settings == match.setup.settings));

    match.restart(guest, PeerId{1});
    guest.ticks_an_update = UINT32_MAX;
    match.run(20s);
    guest.ticks_an_update = 1;
    BOOST_TEST(match.finish() == "");
}

BOOST_AUTO_TEST_CASE(at_heavy_loss_all_connect_and_spectators_see_the_end_of_players_who_leave_at_once) {
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        Match match(2, {50ms, 10ms, 20, 1, 0, 0, 1'000'000}, seed);
        match.defaults.end_frame = Frame{120};
        match.state_bytes = 100'000;
        match.start();
        match.run(500ms);
        Machine& spectator = match.add_spectator();
        match.run_until([&] {
            for (const std::size_t index : {0U, 1U}) {
                if (match[index].session && !match[index]->active() && match[index]->leave())
                    match[index].session.reset();
            }
            return !spectator->active();
        });
        BOOST_TEST(name_of(spectator->state()) == "finished");
    }
}

BOOST_AUTO_TEST_CASE(the_highest_rate_and_speed_trip_no_limit) {
    SimNetwork network(1, {1ms});
    network.set_max_packet_size(default_packet_size);
    const MatchSetup setup = Tally::setup(2, InputStyle::held);
    std::deque<Tally> games;
    std::vector<Session> sessions;
    for (const std::uint8_t seats : Bytes{1, 1, 0}) {
        games.emplace_back(setup).about.frames_per_second = 1000;
        SessionSettings settings{.local_players = seats, .prediction_frames = 60, .end_frame = Frame{12'000}};
        sessions.emplace_back(games.back(), setup, network.add_peer(), settings);
    }
    while (sessions[2].active() && network.now() < 5s) {
        network.advance(125us);
        if (network.now() == 100ms) sessions[0].set_speed(max_speed_percent);
        for (Session& session : sessions) {
            session.update(network.now());
            for (const Notice& notice : session.notices()) BOOST_REQUIRE(!std::holds_alternative<StateLoaded>(notice));
        }
    }
    BOOST_TEST(network.now().count() < 3'000'000);
    for (const Session& session : sessions) {
        BOOST_TEST((session.state() == SessionState::finished && session.stats().packets_rejected == 0));
        BOOST_TEST((session.stats().packets_sent * 1s / network.now()) < 2500U);
    }
}

BOOST_AUTO_TEST_CASE(a_transport_with_too_short_packets_is_refused) {
    Match match(2);
    match.network.set_max_packet_size(min_packet_size - 1);
    BOOST_TEST(match.add()->reason() == "the transport's max_packet_size is 255, and must be at least 256");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
