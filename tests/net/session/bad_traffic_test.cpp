#include <lockstow/net/detail/messages.hpp>

#include <boost/test/unit_test.hpp>

#include "match.hpp"

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(bad_traffic)

/// Passes a peer's packets on, and now and then a damaged copy of one.
class Garbler final : public Transport {
public:
    Garbler(Transport& inner, std::uint64_t seed) : inner_(inner), random_(Random::stream(seed, "garble")) {}

    [[nodiscard]] PeerId self() const override { return inner_.self(); }
    [[nodiscard]] PeerId host() const override { return inner_.host(); }
    std::optional<Packet> receive() override { return inner_.receive(); }

    void send(PeerId to, Channel channel, ByteSpan bytes) override {
        if (random_.chance(1, channel == Channel::reliable ? 6 : rarity)) {
            Bytes damaged = to_bytes(bytes);
            const auto any_byte = [&] { return random_.between<std::uint8_t>(0, random_.chance(1, 2) ? 16 : 255); };
            damaged[static_cast<std::size_t>(random_.below(damaged.size()))] = any_byte();
            if (random_.chance(1, 8)) damaged.resize(static_cast<std::size_t>(random_.below(damaged.size() + 8)));
            inner_.send(to, channel, damaged);
        }
        inner_.send(to, channel, bytes);
    }

    std::uint32_t rarity = 150;

private:
    Transport& inner_;
    Random random_;
};

void garble(Match& match, Machine& machine, Garbler& garbler) {
    match.kill(machine);
    machine.transport = &garbler;
    match.restart(machine, PeerId{1});
}

BOOST_AUTO_TEST_CASE(a_spectators_garbage_never_touches_the_players) {
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        Match match(2, {20ms}, seed);
        match.network.set_max_packet_size(0);
        match.start();
        Machine& spectator = match.add_spectator();
        Garbler garbler(*spectator.transport, seed);
        garbler.rarity = 1;
        garble(match, spectator, garbler);
        match.run(1s);
        const std::uint64_t stalled = match[0]->stats().stalled_frames;
        for (int step = 0; step < 300; ++step) {
            // What only a member may say.
            garbler.send(match[0].id(), Channel::reliable, encoded(net::Message(net::Request{true, 10, true})));
            garbler.send(match[1].id(), Channel::reliable, encoded(net::Message(net::Prepare{1, 1, 0})));
            garbler.send(match[0].id(), Channel::reliable, Bytes(max_small_message_size + 1));
            match.step();
        }
        match.kill(spectator);
        BOOST_TEST(match.finish() == "");
        BOOST_TEST(match[0]->stats().packets_rejected >= 300U);
        BOOST_TEST(match[0]->stats().stalled_frames == stalled);
        BOOST_TEST(match[1].notices.size() == 2U);
    }
}

// A member can spoil a match, so all that is asked is that every peer lives to tell.
BOOST_AUTO_TEST_CASE(a_members_garbage_crashes_nobody) {
    std::uint64_t rejected = 0;
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        Match match(3, {20ms}, seed, InputStyle::held);
        match.defaults.policy.on_desync = OnDesync::resynchronise;
        match.defaults.policy.links = seed % 5 == 0 ? Links::relay : Links::direct;
        for (int players = 0; players < 3; ++players) match.add().rejoins = true;
        Machine& liar = match[static_cast<std::size_t>(seed % 2)];
        Garbler garbler(*liar.transport, seed);
        garble(match, liar, garbler);
        match.run(1s);
        match.add_spectator();
        match[2].game->fault = Frame{100};
        match.run(3s);
        match.kill(match[2]);
        match.restart(match[2], PeerId{1});
        match.run(4s);
        for (Machine& machine : match.machines) {
            rejected += machine->stats().packets_rejected;
            BOOST_TEST(machine->confirmed_frame().value <= machine->frame().value);
            match.kill(machine);
        }
    }
    BOOST_TEST(rejected > 100U);
}

BOOST_AUTO_TEST_CASE(another_protocol_version_is_named) {
    Match match(2);
    match.add();
    Transport& future = match.network.add_peer();
    future.send(match[0].id(), Channel::reliable, Bytes{0, 9, 200, 200, 200});
    match.run(200ms);
    const auto answer = net::read_message(future.receive()->bytes);
    BOOST_TEST(std::get<net::Refused>(*answer).reason == "the protocol differs: the host has 3, you have 9");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
