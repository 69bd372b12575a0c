#include <lockstow/bench/play.hpp>
#include <lockstow/bench/workload.hpp>
#include <lockstow/net/session.hpp>
#include <lockstow/net/sim_network.hpp>

#include <algorithm>

namespace lockstow::bench {

namespace {

using namespace std::chrono_literals;

/// Two players of a large world on a virtual clock, with a round trip of 100 ms. Only the host's updates are timed
/// one by one, since a hitch there holds up everyone.
class LargeMatch {
public:
    LargeMatch(std::uint32_t actors, std::uint64_t seed)
        : play_({.actors = actors, .players = 2}, seed), network_(seed, {.latency = 50ms}) {
        settings_.report_folder = "";
        settings_.players_to_start = 1;
        settings_.policy.on_desync = OnDesync::resynchronise;
        add_peer(play_.new_game());
        run_until([&] { return peers_[0].session.confirmed_frame().value > 60; });
    }

    /// Lets in a player who has none of the state.
    Result<Measurement> join() {
        add_peer(*make_game<RulesGame>(play_.setup()));
        return measure([&] { return peers_[1].session.state() == SessionState::playing; });
    }

    /// Makes the second player's state wrong, and plays on until it has been put right.
    Result<Measurement> resynchronise() {
        if (Result<Measurement> joined = join(); !joined) return joined;
        World& world = peers_[1].game->world();
        world.apply(Teleport{world.actors().front(), {Fixed::from_int(-7), {}}});
        return measure([&] {
            const std::span<const Notice> notices = peers_[1].session.notices();
            return std::any_of(notices.begin(), notices.end(),
                               [](const Notice& notice) { return std::holds_alternative<StateLoaded>(notice); });
        });
    }

private:
    struct Peer {
        std::unique_ptr<RulesGame> game;
        Session session;
    };

    void add_peer(std::unique_ptr<RulesGame> game) {
        Session session(*game, play_.setup(), network_.add_peer(), settings_);
        peers_.push_back({std::move(game), std::move(session)});
    }

    /// The ticks that it took, or nothing after a minute of them.
    template <class Done>
    std::optional<std::uint32_t> run_until(Done done) {
        for (std::uint32_t ticks = 1; ticks < 3600; ++ticks) {
            network_.advance(16'667us);
            for (Peer& peer : peers_) {
                const double ns = time_ns([&] { peer.session.update(network_.now()); });
                if (&peer == peers_.data()) worst_host_ns_ = std::max(worst_host_ns_, ns);
            }
            if (done()) return ticks;
        }
        return std::nullopt;
    }

    template <class Done>
    Result<Measurement> measure(Done done) {
        worst_host_ns_ = 0;
        const std::uint64_t sent_before = peers_[0].session.stats().bytes_sent;
        std::optional<std::uint32_t> ticks;
        const double ns = time_ns([&] { ticks = run_until(done); });
        if (!ticks || peers_[0].game->store().hash() != peers_[1].game->store().hash()) {
            return Error{"the peers did not end in the same state", ErrorCode::mismatch};
        }
        return Measurement{ns,
                           {},
                           {{"worst_host_update_ms", worst_host_ns_ / 1e6},
                            {"frames", *ticks},
                            {"bytes", static_cast<double>(peers_[0].session.stats().bytes_sent - sent_before)}}};
    }

    Play play_;
    SimNetwork network_;
    SessionSettings settings_;
    std::vector<Peer> peers_;
    double worst_host_ns_ = 0;
};

}  // namespace

void add_join_workloads(std::vector<Workload>& all) {
    const auto add = [&](std::string name, std::uint32_t actors, Result<Measurement> (LargeMatch::*job)()) {
        all.push_back({std::move(name), "time in proportion to the state", [=](const Options& options) {
                           LargeMatch match(options.scaled(actors), options.seed);
                           return (match.*job)();
                       }});
    };
    add("late-join", 10'000, &LargeMatch::join);
    add("late-join-10x", 100'000, &LargeMatch::join);
    add("resync", 10'000, &LargeMatch::resynchronise);
    add("resync-10x", 100'000, &LargeMatch::resynchronise);
}

}  // namespace lockstow::bench
