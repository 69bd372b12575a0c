#pragma once

#include <lockstow/net/lobby.hpp>
#include <lockstow/net/sim_network.hpp>

#include <boost/test/unit_test.hpp>

#include <deque>

#include "../session/tally.hpp"

namespace lockstow::test {

using namespace std::chrono_literals;

/// Counts what a machine sends, and can report a lost connection.
struct Wire final : Transport {
    explicit Wire(Transport& simulated) : inner(simulated) {}

    [[nodiscard]] PeerId self() const override { return inner.self(); }
    [[nodiscard]] PeerId host() const override { return inner.host(); }
    void send(PeerId to, Channel channel, ByteSpan bytes) override {
        BOOST_REQUIRE(bytes.size() <= default_packet_size);
        bytes_sent += bytes.size();
        if (keeps) kept.push_back(to_bytes(bytes));
        inner.send(to, channel, bytes);
    }
    std::optional<Packet> receive() override {
        if (lost) return Packet{std::exchange(lost, {}), as_bytes("the cable is cut"), true};
        return inner.receive();
    }
    [[nodiscard]] std::size_t max_packet_size() const override { return inner.max_packet_size(); }
    void trust(PeerId peer) override { trusted.push_back(peer); }

    Transport& inner;
    std::size_t bytes_sent = 0;
    bool keeps = false;
    std::vector<Bytes> kept;
    std::vector<PeerId> trusted;
    PeerId lost;
};

/// A program with a lobby, which plays every match that it is given.
struct Machine {
    Machine(Transport& transport, MatchSetup setup, LobbySettings settings)
        : wire(transport), lobby(wire, std::move(setup), std::move(settings)) {}

    void update(std::chrono::microseconds now, Frame end) {
        lobby.update(now);
        notices.insert(notices.end(), lobby.notices().begin(), lobby.notices().end());
        if (auto match = session || !takes_matches ? std::nullopt : lobby.take_match()) {
            number = match->number();
            game = std::make_unique<Tally>(match->setup());
            SessionSettings settings;
            settings.end_frame = end;
            settings.report_folder.clear();
            session = match->play(*game, settings);
        }
        if (!session) return;
        session->hold(0, bytes_of(static_cast<std::uint8_t>(now / 100ms + number)));
        session->update(now);
        if (!session->players().empty()) seats.assign(session->players().begin(), session->players().end());
        if (session->active()) return;
        endings.push_back({session->state(), session->confirmed_hash(), std::exchange(seats, {}), number});
        BOOST_CHECK(session->leave());
        session.reset();
    }
    [[nodiscard]] std::string heard(LobbyNotice::Kind kind) const {
        std::string words;
        for (const LobbyNotice& notice : notices) {
            if (notice.kind == kind) words += notice.name + std::string(as_text(notice.bytes)) + " ";
        }
        return words;
    }
    [[nodiscard]] PeerId id() const { return wire.self(); }

    struct Ending {
        SessionState state;
        Hash hash;
        std::vector<Player> seats;
        std::uint32_t match;
    };

    Wire wire;
    Lobby lobby;
    std::unique_ptr<Tally> game;
    std::optional<Session> session;
    std::uint32_t number = 0;
    bool runs = true;
    bool takes_matches = true;
    std::vector<Player> seats;
    std::vector<LobbyNotice> notices;
    std::vector<Ending> endings;
};

/// Machines named a, b, c and so on, of which the first hosts.
struct Party {
    explicit Party(std::uint8_t players, std::size_t size, std::uint64_t seed = 1,
                   const LinkQuality& quality = {40ms, 10ms, 15, 2, 5, 10})
        : network(seed, quality), setup(Tally::setup(players, InputStyle::held)) {
        while (machines.size() < size) arrive();
    }

    Machine& add(LobbySettings settings = {}, std::string content = "") {
        if (settings.name.empty()) settings.name.assign(1, static_cast<char>('a' + machines.size()));
        const MatchSetup own = machines.empty() ? setup : MatchSetup{.content = std::move(content)};
        return machines.emplace_back(network.add_peer(), own, settings);
    }
    Machine& arrive(LobbySettings settings = {}, std::string content = "") {
        Machine& machine = add(std::move(settings), std::move(content));
        until([&] { return machine.lobby.state() != LobbyState::joining; });
        return machine;
    }
    void run(std::chrono::microseconds time) {
        for (const auto stop = network.now() + time; network.now() < stop;) {
            network.advance(16'667us);
            for (Machine& machine : machines) {
                if (machine.runs) machine.update(network.now(), end);
            }
        }
    }
    void until(const std::function<bool()>& done) {
        for (int frames = 0; frames < 3600 && !done(); ++frames) run(1us);
        BOOST_REQUIRE(done());
    }
    void start() {
        run(2s);
        for (Machine& machine : machines) {
            if (machine.lobby.active()) BOOST_REQUIRE(machine.lobby.set_ready(true));
        }
        until([&] { return host().can_start(); });
        BOOST_REQUIRE(host().start());
    }
    void until_under_way() {
        until([&] { return machines[0].session && machines[0].session->confirmed_frame() > Frame{30}; });
    }
    void until_over() {
        run(1s);
        until([&] {
            return std::none_of(machines.begin(), machines.end(), [](auto& one) { return one.runs && one.session; });
        });
    }
    /// Checks that these machines finished their latest match in the same state.
    void check_agree(std::initializer_list<std::size_t> indexes) {
        for (const std::size_t index : indexes) {
            BOOST_REQUIRE(!machines[index].endings.empty());
            BOOST_TEST(name_of(machines[index].endings.back().state) == "finished");
            BOOST_TEST(machines[index].endings.back().hash == machines[*indexes.begin()].endings.back().hash);
        }
    }
    Lobby& host() { return machines[0].lobby; }
    Machine& operator[](std::size_t index) { return machines[index]; }

    SimNetwork network;
    MatchSetup setup;
    Frame end{90};
    std::deque<Machine> machines;
};

}  // namespace lockstow::test
