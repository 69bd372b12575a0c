#include <boost/test/unit_test.hpp>

#include "net/enet/online_match.hpp"
#include "net/session/environment.hpp"

namespace lockstow::test {

using namespace std::chrono_literals;

BOOST_AUTO_TEST_SUITE(udp_soak)

/// A match of a random shape, which meets faults that all pass.
class TroubledMatch : public OnlineMatch {
public:
    explicit TroubledMatch(std::uint64_t seed)
        : OnlineMatch(static_cast<std::uint8_t>(2 + seed % 3), seed),
          dice_(Random::stream(seed, "troubles")),
          is_long_(seed % 8 == 0),
          end_{is_long_ ? 3600U : 1000U} {
        settings.end_frame = end_;
        settings.prediction_frames = dice_.chance(1, 4) ? 0 : 8;
        const bool served = dice_.chance(1, 2);
        if (served) machines_.push_back(&serve(dice_.chance(1, 4)));
        host(new_machine(served ? any_nat() : Nat::none));
        while (peers.size() < setup.players) join(new_machine(any_nat()));
        if (dice_.chance(1, 3)) join(new_machine(served ? any_nat() : Nat::none), 0);
    }

    /// Several may be at work at once. They stop well before the last frame, so that nobody is absent then.
    void meet_faults() {
        for (int faults = dice_.between(1, 4); faults > 0 && peers.front().session->frame() + 400 < end_; --faults) {
            std::vector<std::function<void()>> mendings{break_something()};
            if (dice_.chance(1, 3)) mendings.push_back(break_something());
            // Those who are left play on, and must not reach the end alone.
            run_until(std::chrono::milliseconds(is_long_ ? dice_.between(20'000, 50'000) : dice_.between(100, 9000)),
                      [&] {
                          return std::any_of(peers.begin(), peers.end(),
                                             [&](const Peer& peer) { return peer.session->frame() + 400 > end_; });
                      });
            std::for_each(mendings.rbegin(), mendings.rend(), [](const auto& mend) { mend(); });
            run(std::chrono::milliseconds(dice_.between(0, 2000)));
        }
    }

private:
    Nat any_nat() { return static_cast<Nat>(dice_.between(0, 2)); }

    Machine& new_machine(Nat nat) {
        const Line line{.latency = std::chrono::milliseconds(dice_.between(1, 40)),
                        .jitter = std::chrono::milliseconds(dice_.between(0, 10)),
                        .loss_percent = dice_.between<std::uint32_t>(0, 3),
                        .bits_a_second = dice_.chance(1, 2) ? 1'000'000U : 0U};
        return *machines_.emplace_back(&internet.add(nat, line));
    }
    Machine& any_machine() { return *machines_[static_cast<std::size_t>(dice_.below(machines_.size()))]; }

    /// Gives what mends it.
    std::function<void()> break_something() {
        Machine& machine = any_machine();
        const Line before = machine.line;
        switch (dice_.between(0, 6)) {
            case 0: machine.change_ports(); break;
            case 1: machine.line.loss_percent = 20; break;
            case 2: machine.line.jitter = 80ms; break;
            case 3: machine.unreachable.insert(any_machine().address()); break;
            case 4:
                for (Peer& peer : peers) {
                    if (peer.machine == &machine) peer.update_at += std::chrono::milliseconds(dice_.between(100, 6000));
                }
                break;
            default: machine.line.down = true;
        }
        return [this, &machine, before] {
            machine.line = before;
            machine.unreachable.clear();
            for (Peer& peer : peers) peer.update_at = std::min(peer.update_at, internet.now() + update_interval);
        };
    }

    Random dice_;
    bool is_long_;  ///< enough for a fault to outlast a connection
    Frame end_;
    std::vector<Machine*> machines_;
};

BOOST_AUTO_TEST_CASE(matches_with_faults_that_pass_all_finish_with_one_hash) {
    const std::uint64_t first = from_environment("LOCKSTOW_FIRST_MATCH", 1);
    for (std::uint64_t seed = first; seed < first + from_environment("LOCKSTOW_MATCHES", 24); ++seed) {
        TroubledMatch match(seed);
        BOOST_TEST(match.all_take_part_within(10s), "seed " << seed << " did not start: " << match.states());
        match.meet_faults();
        const bool finished = match.finishes_within(120s);
        BOOST_TEST(finished, "seed " << seed << ": " << match.states());
        BOOST_TEST(match.internet.largest <= 1280U);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
