#include <lockstow/net/session.hpp>
#include <lockstow/net/sim_network.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

#include <boost/test/unit_test.hpp>

#include <cstdlib>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "net/session/tally.hpp"
#ifdef LOCKSTOW_HAS_ENET
#include "../../../tools/bench/udp/loopback_peers.hpp"
#endif

// A program of its own, since it replaces the allocator.

namespace {

std::uint64_t allocations = 0;
std::size_t bytes_held = 0;

std::size_t size_of([[maybe_unused]] void* memory) {
#ifdef __GLIBC__
    return malloc_usable_size(memory);
#else
    return memory != nullptr ? 16 : 0;  // the least that a block can be taken to cost
#endif
}

}  // namespace

// Were these inlined, GCC would take malloc and free for a mismatch with new and delete.
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++allocations;
    void* const memory = std::malloc(size == 0 ? 1 : size);
    bytes_held += size_of(memory);
    return memory;
}
[[gnu::noinline]] void* operator new(std::size_t size) {
    void* const memory = operator new(size, std::nothrow);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
    bytes_held -= size_of(memory);
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(steady)

/// In 3,000 frames of four players and a spectator, after as many to warm up.
std::uint64_t allocations_in_play(InputStyle style, Links links, std::uint32_t prediction_frames) {
    using namespace std::chrono_literals;
    SimNetwork network(1, {.latency = 50ms, .loss_percent = 10});
    const MatchSetup setup = Tally::setup(4, style);
    std::vector<std::unique_ptr<Tally>> games;
    std::vector<Session> sessions;
    for (int peer = 0; peer < 5; ++peer) {
        SessionSettings settings;
        settings.local_players = peer < 4 ? 1 : 0;
        settings.prediction_frames = prediction_frames;
        settings.policy.links = links;
        sessions.emplace_back(*games.emplace_back(std::make_unique<Tally>(setup)), setup, network.add_peer(), settings);
    }
    Random random = Random::stream(1, "input");
    const auto play = [&] {
        const std::uint64_t before = allocations;
        for (int frame = 0; frame < 3000; ++frame) {
            network.advance(16'667us);
            for (Session& session : sessions) {
                // Tally takes no note of these as commands, so its own tables do not grow.
                const std::uint32_t input = random.between(0U, 255U) << 16U;
                if (!session.players().empty() && random.chance(1, 10) && !session.hold(0, bytes_of(input))) {
                    LOCKSTOW_ASSERT(session.submit(0, bytes_of(input)));
                }
                session.update(network.now());
            }
        }
        return allocations - before;
    };
    BOOST_TEST(play() > 0U);
    const std::uint64_t steady = play();
    BOOST_TEST(sessions.back().confirmed_frame().value > 5000U);
    return steady;
}

BOOST_AUTO_TEST_CASE(a_steady_frame_does_not_allocate) {
    BOOST_TEST(allocations_in_play(InputStyle::held, Links::direct, 8) == 0U);
    BOOST_TEST(allocations_in_play(InputStyle::commands, Links::relay, 8) == 0U);
    BOOST_TEST(allocations_in_play(InputStyle::commands, Links::direct, 0) == 0U);
}

#ifdef LOCKSTOW_HAS_ENET
BOOST_AUTO_TEST_CASE(nor_does_one_over_udp_with_a_spectator) {
    using namespace std::chrono_literals;
    bench::LoopbackPeers peers(50ms);
    BOOST_REQUIRE(peers.open_for(3));
    const MatchSetup setup = Tally::setup(2, InputStyle::held);
    std::array<Tally, 3> games{Tally(setup), Tally(setup), Tally(setup)};
    std::array<Session, 3> sessions{Session(games[0], setup, peers.transport(0)),
                                    Session(games[1], setup, peers.transport(1)),
                                    Session(games[2], setup, peers.transport(2), {.local_players = 0})};
    std::uint64_t before = 0;
    for (std::uint32_t frame = 0; frame < 3000; ++frame) {
        if (frame == 1500) before = allocations;
        peers.advance_to(frame * 16'667us);
        for (Session& session : sessions) {
            if (!session.players().empty()) session.hold(0, bytes_of(frame / 10));
            session.update(peers.now());
        }
    }
    const std::uint64_t made = allocations - before;
    BOOST_TEST(made == 0U);
    BOOST_TEST(sessions.back().confirmed_frame().value > 2500U);
}
#endif

BOOST_AUTO_TEST_CASE(a_world_steps_rewinds_saves_and_restores_without_allocating) {
    World world(*Content::read(LOCKSTOW_SOURCE_DIR "/tests/scenarios/armoury.toml"));
    world.apply(*parse_command(world, "spawn hero knight"));
    world.store().start();
    std::vector<Command> round;
    for (const char* line :
         {"give sword", "give potion*6", "press 1", "press 0", "interrupt", "drop-held", "pickup sword",
          "move sword to pack[7]", "sort pack", "consume potion*4", "consume potion", "consume sword"}) {
        round.push_back(*parse_command(world, std::string("hero ") + line));
    }
    Bytes buffer(65536);
    std::uint32_t refused = 0;
    const auto play = [&](std::uint32_t frames, bool restoring) {
        for (std::uint32_t frame = 0; frame < frames; ++frame) {
            world.apply(Busy{ActorId{1}, 5});
            world.end_frame();
            refused += world.store().rewind(world.frame() - 1) ? 0U : 1U;
            refused += world.apply(round[frame % round.size()]) ? 0U : 1U;
            world.end_frame();
            if (restoring && (world.save(buffer) == 0 || !world.restore(buffer))) ++refused;
        }
    };
    for (const bool restoring : {false, true}) {
        play(1200, restoring);
        const std::uint64_t before = allocations;
        play(1200, restoring);
        const std::uint64_t made = allocations - before;
        BOOST_TEST(made == 0U);
    }
    BOOST_TEST(refused == 0U);
}

BOOST_AUTO_TEST_CASE(a_host_keeps_nothing_of_the_spectators_that_have_gone) {
    using namespace std::chrono_literals;
    SimNetwork network(1, {.latency = 10ms});
    const MatchSetup setup = Tally::setup(1, InputStyle::held);
    Tally game(setup);
    Session host(game, setup, network.add_peer());
    std::vector<Transport*> visitors(350);
    for (Transport*& visitor : visitors) visitor = &network.add_peer();
    const auto visit = [&](int visits) {
        for (; visits > 0; --visits) {
            Tally own(setup);
            Session spectator(own, setup, *visitors.back(), {.local_players = 0});
            visitors.pop_back();
            for (int tick = 0; tick < 100 && spectator.state() != SessionState::watching; ++tick) {
                network.advance(100ms);
                host.update(network.now());
                spectator.update(network.now());
            }
            BOOST_REQUIRE(spectator.state() == SessionState::watching);
            BOOST_REQUIRE(spectator.leave());
        }
        return bytes_held;
    };
    const std::size_t before = visit(50);
    const std::size_t after = visit(300);
    BOOST_TEST_MESSAGE("held before and after: " << before << ", " << after);
    // The network keeps a route for each visitor, and the last packets that were on their way to it.
    BOOST_TEST(after < before + 300 * 2048);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
