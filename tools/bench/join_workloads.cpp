#include <lockstow/bench/play.hpp>
#include <lockstow/bench/workload.hpp>
#include <lockstow/net/session.hpp>
#include <lockstow/net/sim_network.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>

#include <algorithm>
#include <filesystem>
#include <random>

namespace lockstow::bench {

namespace {

using namespace std::chrono_literals;

/// Two players of a large world on a virtual clock, with a round trip of 100 ms. Each gives ten commands a frame. Only
/// the host's updates are timed one by one, since a hitch there holds up everyone.
class LargeMatch {
public:
    LargeMatch(std::uint32_t actors, const Options& options, std::filesystem::path reports)
        : reports_(std::move(reports)),
          play_({.actors = options.scaled(actors),
                 .players = 2,
                 .frames = options.scaled(1200),
                 .commands_per_frame = Fixed::from_int(20)},
                options.seed),
          network_(options.seed, {.latency = 50ms}) {
        settings_.report_folder = utf8_of(reports_);
        settings_.delay_frames = 2;
        settings_.players_to_start = 1;
        settings_.policy.on_desync = OnDesync::resynchronise;
        add_peer(play_.new_game());
        run_until([&] { return peers_[0].session.confirmed_frame().value > 60; });
    }
    ~LargeMatch() {
        std::error_code ignored;
        std::filesystem::remove_all(reports_, ignored);
    }
    LargeMatch(const LargeMatch&) = delete;
    LargeMatch& operator=(const LargeMatch&) = delete;

    /// Makes the folder for desync reports, which are part of the host's work.
    static Result<std::filesystem::path> new_folder() {
        std::error_code error;
        std::filesystem::path path =
            std::filesystem::temp_directory_path(error) / ("lockstow-" + std::to_string(std::random_device()()));
        if (error || !std::filesystem::create_directory(path, error))
            return file_error(utf8_of(path), "cannot make the folder", error);
        return path;
    }

    /// Lets in a player who has none of the state.
    Result<Measurement> join() {
        add_peer(*make_game<RulesGame>(play_.setup()));
        return measure([&] { return peers_[1].session.state() == SessionState::playing; });
    }

    /// Makes the second player's state wrong, and plays on until it has been put right.
    Result<Measurement> resynchronise() {
        if (Result<Measurement> joined = join(); !joined) return joined;
        // The match is paused before a frame whose inputs are known, so no rollback undoes this write.
        World& world = peers_[1].game->world();
        world.apply(Teleport{world.actors().front(), {Fixed::from_int(-7), {}}});
        peers_[0].session.set_paused(false);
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
        Frame submitted_at;
    };

    void add_peer(std::unique_ptr<RulesGame> game) {
        Session session(*game, play_.setup(), network_.add_peer(), settings_);
        peers_.push_back({std::move(game), std::move(session), {}});
    }

    void submit_commands(Peer& peer) {
        const Frame frame = peer.session.frame();
        if (peer.session.state() != SessionState::playing || std::exchange(peer.submitted_at, frame) == frame) return;
        const ByteSpan input = play_.inputs(Frame{frame.value % play_.frames()})[peer.session.players()[0]].bytes;
        if (!input.empty()) LOCKSTOW_ASSERT(peer.session.submit(0, input));
    }

    [[nodiscard]] bool peers_agree() const {
        return peers_[0].session.confirmed_frame() == peers_[1].session.confirmed_frame() &&
               peers_[0].session.confirmed_hash() == peers_[1].session.confirmed_hash();
    }

    /// The ticks that it took, or nothing after a minute of them.
    template <class Done>
    std::optional<std::uint32_t> run_until(Done done) {
        for (std::uint32_t ticks = 1; ticks < 3600; ++ticks) {
            network_.advance(16'667us);
            for (Peer& peer : peers_) {
                submit_commands(peer);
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
        Measurement measured{ns,
                             {},
                             {{"worst_host_update_ms", worst_host_ns_ / 1e6},
                              {"frames", ticks.value_or(0)},
                              {"bytes", static_cast<double>(peers_[0].session.stats().bytes_sent - sent_before)}}};
        // A pause brings both to one frame.
        peers_[0].session.set_paused(true);
        int quiet_ticks = 0;
        run_until([&] { return ++quiet_ticks == 120; });
        if (!ticks || !peers_agree()) return Error{"the peers did not end in the same state", ErrorCode::mismatch};
        return measured;
    }

    std::filesystem::path reports_;
    Play play_;
    SimNetwork network_;
    SessionSettings settings_;
    std::vector<Peer> peers_;
    double worst_host_ns_ = 0;
};

using Job = Result<Measurement> (LargeMatch::*)();

Result<Measurement> measure_job(Job job, std::uint32_t actors, const Options& options) {
    const Result<std::filesystem::path> reports = LargeMatch::new_folder();
    if (!reports) return reports.error();
    LargeMatch match(actors, options, *reports);
    return (match.*job)();
}

/// With 10,000 actors, and then with ten times as many.
Result<Measurement> measure_both_sizes(Job job, const Options& options) {
    Result<Measurement> usual = measure_job(job, 10'000, options);
    if (!usual) return usual;
    Result<Measurement> tenfold = measure_job(job, 100'000, options);
    if (!tenfold) return tenfold;
    usual->figures.emplace_back("tenfold_ms", tenfold->ns / 1e6);
    for (const auto& [name, value] : tenfold->figures) usual->figures.emplace_back("tenfold_" + name, value);
    return usual;
}

}  // namespace

void add_join_workloads(std::vector<Workload>& all) {
    const auto add = [&](std::string name, Job job) {
        all.push_back({std::move(name), "no update of the host's over 16.7 ms, also with 100,000 actors",
                       [job](const Options& options) { return measure_both_sizes(job, options); }});
    };
    add("late-join", &LargeMatch::join);
    add("resync", &LargeMatch::resynchronise);
}

}  // namespace lockstow::bench
