#include <boost/test/unit_test.hpp>

#include "net/enet/late_join.hpp"

namespace lockstow::test {

using namespace std::chrono_literals;

BOOST_AUTO_TEST_SUITE(home_networks)

using Peer = OnlineMatch::Peer;

/// A host with an open port, and guests behind this kind of NAT.
void start(OnlineMatch& match, Nat nat) {
    match.host(match.internet.add());
    while (match.peers.size() < match.setup.players) match.join(match.internet.add(nat));
    BOOST_TEST_REQUIRE(match.all_take_part_within(3s), match.states());
    match.run(1s);
}

Peer& peer_at(OnlineMatch& match, std::size_t index) {
    return *std::next(match.peers.begin(), static_cast<std::ptrdiff_t>(index));
}

BOOST_AUTO_TEST_CASE(a_changed_port_drops_nobody) {
    for (const Nat nat : {Nat::port_restricted, Nat::symmetric}) {
        OnlineMatch match(3);
        start(match, nat);
        for (const std::size_t guest : {1U, 2U, 1U}) {
            peer_at(match, guest).machine->change_ports();
            BOOST_TEST(match.all_take_part_within(1500ms), match.states());
            match.run(6s);
        }
        for (const Peer& peer : match.peers) BOOST_TEST(peer.players_left == 0);
        BOOST_TEST(peer_at(match, 1).session->links().at(1).relayed == (nat == Nat::symmetric));
    }
}

BOOST_AUTO_TEST_CASE(after_any_outage_the_player_is_back_within_three_seconds) {
    for (const auto& [players, victim] : {std::pair<std::uint8_t, std::size_t>{2, 1}, {2, 0}, {3, 2}, {3, 0}}) {
        OnlineMatch match(players);
        start(match, Nat::port_restricted);
        for (const int seconds : {1, 5, 13, 22, 30, 31, 60}) {
            Line& line = peer_at(match, victim).machine->line;
            line.down = true;
            match.run(std::chrono::seconds(seconds));
            line.down = false;
            BOOST_TEST_REQUIRE(match.all_take_part_within(3s), "peer " << victim << " of " << int{players} << " after "
                                                                       << seconds << " s: " << match.states());
            match.run(1s);
        }
    }
}

BOOST_AUTO_TEST_CASE(a_send_error_cuts_off_only_that_peer) {
    OnlineMatch match(8);
    match.settings.policy.links = Links::relay;
    start(match, Nat::none);
    for (const std::size_t index : {1U, 3U, 4U})
        match.peers.front().machine->unreachable.insert(peer_at(match, index).machine->address());
    match.run(12s);
    const Frame frame = match.peers.front().session->confirmed_frame();
    match.run(1s);
    for (const std::size_t index : {0U, 2U, 5U, 6U, 7U}) {
        BOOST_TEST((peer_at(match, index).session->confirmed_frame() > frame + 30), match.states());
        BOOST_TEST(peer_at(match, index).players_left == 3);
    }
}

BOOST_AUTO_TEST_CASE(a_host_is_joined_by_its_second_address) {
    OnlineMatch match(2);
    match.host_address.address = match.host(match.internet.add()).machine->add_address();
    match.join(match.internet.add(Nat::port_restricted));
    BOOST_TEST(match.all_take_part_within(3s), match.states());
}

BOOST_AUTO_TEST_CASE(a_loading_screen_before_the_first_update_costs_nothing) {
    OnlineMatch match(2);
    match.host(match.internet.add());
    match.join(match.internet.add(Nat::symmetric)).update_at = 40s;
    BOOST_TEST(match.all_take_part_within(42s), match.states());
}

BOOST_AUTO_TEST_CASE(a_spectator_learns_no_address_even_when_the_host_goes_at_the_end) {
    OnlineMatch match(3);
    match.settings.end_frame = Frame{300};
    start(match, Nat::none);
    const Peer& spectator = match.join(match.internet.add(), 0);
    BOOST_TEST_REQUIRE(match.finishes_within(10s), match.states());
    match.quit(match.peers.front());
    match.run(2s);
    for (const Peer& player : match.peers) spectator.transport->send(player.transport->self(), Channel::reliable, {});
    match.run(1s);
    BOOST_TEST(spectator.machine->met == std::set{match.host_address.address});
}

BOOST_AUTO_TEST_CASE(a_spectator_finds_the_next_host) {
    for (const bool crashes : {false, true}) {
        OnlineMatch match(3);
        start(match, Nat::port_restricted);
        // After a crash nobody can tell it the address, so the next host's dial must be able to get in.
        const Peer& spectator = match.join(match.internet.add(crashes ? Nat::none : Nat::port_restricted), 0);
        BOOST_TEST_REQUIRE(match.all_take_part_within(3s), match.states());
        BOOST_TEST(spectator.machine->met.size() == 1U);
        crashes ? match.crash(match.peers.front()) : match.quit(match.peers.front());
        match.run(crashes ? 6s : 1s);
        BOOST_TEST(match.all_take_part_within(3s), match.states());
        BOOST_TEST(spectator.machine->met.size() == 2U);
    }
}

BOOST_AUTO_TEST_CASE(a_former_host_opens_the_way_to_the_present_one) {
    OnlineMatch match(3);
    start(match, Nat::port_restricted);
    Peer& first = match.peers.front();
    first.machine->line.down = true;
    match.run(8s);
    first.machine->line.down = false;
    BOOST_TEST_REQUIRE(match.all_take_part_within(3s), match.states());
    BOOST_TEST(first.session->host().value != first.transport->self().value);
    const int left = first.players_left;
    for (const std::size_t guest : {1U, 2U}) {
        peer_at(match, guest).machine->change_ports();
        match.run(6s);
    }
    BOOST_TEST(first.players_left == left);
    match.join(match.internet.add(Nat::port_restricted), 0);
    BOOST_TEST(match.all_take_part_within(3s), match.states());
}

BOOST_AUTO_TEST_CASE(a_restarted_player_finds_the_match_after_its_first_host_has_gone) {
    for (const bool keeps_port : {false, true}) {
        OnlineMatch match(4);
        match.settings.players_to_start = 3;
        match.host(match.internet.add());
        match.join(match.internet.add());
        match.join(match.internet.add());
        BOOST_TEST_REQUIRE(match.all_take_part_within(3s), match.states());
        match.network.token = SeatToken{{7}};
        match.network.port = keeps_port ? 5000 : 0;
        Machine& home = match.internet.add();
        Peer& player = match.join(home);
        BOOST_TEST_REQUIRE(match.all_take_part_within(3s), match.states());
        match.run(1s);
        if (!keeps_port) {
            for (const Endpoint address : player.transport->player_addresses())
                match.network.other_addresses.push_back(address.text());
        }
        match.quit(match.peers.front());
        match.run(1s);
        match.crash(player);
        match.run(40s);
        match.join(home);
        BOOST_TEST(match.all_take_part_within(4s), match.states());
    }
}

/// A state that packs to the size of one with 10,000 actors.
class HeavyTally final : public Game {
public:
    explicit HeavyTally(bool filled) {
        Random random = Random::stream(1, "ballast");
        for (std::uint32_t row = 0; filled && row < 5100; ++row) {
            for (std::uint32_t& word : ballast_.insert(row).words) word = random.between<std::uint32_t>(0, UINT32_MAX);
        }
        store().start();
    }
    [[nodiscard]] GameInfo info() const override { return {"heavy tally"}; }
    void step(const Inputs& inputs) override {
        for (const Input& input : inputs.seats())
            ballast_.edit(0).words[0] += static_cast<std::uint32_t>(hash_bytes(input.bytes));
    }

private:
    struct Row {
        std::array<std::uint32_t, 64> words{};

        LOCKSTOW_SERIALIZE(words)
    };

    Table<std::uint32_t, Row> ballast_{store(), "ballast"};
};

BOOST_AUTO_TEST_CASE(a_newcomer_to_a_large_state_is_seated_over_a_slow_line_and_stalls_nobody) {
    OnlineMatch match(3);
    match.make_game = [&] { return std::make_unique<HeavyTally>(match.peers.size() < 2); };
    expect_smooth_late_join(match);
}

BOOST_AUTO_TEST_CASE(a_duel_takes_fewer_than_3900_bytes_a_second) {
    OnlineMatch match(2);
    match.settings.delay_frames = 2;
    const Machine& machine = *match.host(match.internet.add(Nat::none, {.latency = 40ms})).machine;
    match.join(match.internet.add());
    match.run(5s);
    const std::uint64_t before = machine.bytes_sent;
    match.run(30s);
    BOOST_TEST((machine.bytes_sent - before) / 30 <= 3900U);
    BOOST_TEST((match.peers.front().session->confirmed_frame() > Frame{2000}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
