#include <lockstow/cli/detail/verbs/match_result.hpp>
#include <lockstow/cli/net/detail/shared.hpp>
#include <lockstow/net/sim_network.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

namespace lockstow::cli::net {

namespace {

using std::chrono::microseconds;

double to_double(Fixed value) { return static_cast<double>(value.raw()) / Fixed::raw_one; }

/// A match of bots on a simulated network.
class SimulatedMatch {
public:
    explicit SimulatedMatch(const Call& call)
        : call_(call),
          frames_(call.number<std::uint32_t>("--frames")),
          network_(call.number("--seed"), {microseconds(std::llround(500 * to_double(call.decimal("--rtt")))),
                                           microseconds(std::llround(1000 * to_double(call.decimal("--jitter")))),
                                           to_double(call.decimal("--loss")), call.number<std::uint32_t>("--burst"), 0,
                                           0, 1000 * call.number("--bandwidth")}) {
        network_.set_max_packet_size(call.number<std::size_t>("--packet-size"));
    }

    Status set_up() {
        const auto players = call_.number<std::uint8_t>("--peers");
        const Result<MatchSetup> setup = match_setup(call_, players);
        if (!setup) return setup.error();
        SessionSettings settings = session_settings(call_);
        settings.policy = match_policy(call_);
        if (call_.has("--record-dir")) settings.report_folder = call_.text("--record-dir");

        for (std::size_t index = 0; index < players + call_.number<std::size_t>("--spectators"); ++index) {
            Result<std::unique_ptr<Game>> game = make_game(call_, *setup);
            if (!game) return game.error();
            settings.local_players = index < players ? 1 : 0;
            Session session(**game, *setup, network_.add_peer(), settings);
            if (session.state() == SessionState::refused) return Error{session.reason(), session.reason_code()};
            if (Status recording = record(session, index); !recording) return recording;
            peers_.push_back({std::move(*game), std::move(session), Bot(setup->seed + index, call_.decimal("--rate"))});
        }
        return {};
    }

    Status play() {
        const FrameRate rate = peers_.front().game->info().frame_rate();
        const microseconds tick((std::int64_t{1'000'000} * rate.seconds + rate.frames - 1) / rate.frames);
        const microseconds patience = std::chrono::seconds(30 + 4 * call_.number<std::int64_t>("--timeout"));
        const ProgressCallback progress = call_.progress("playing");
        const auto active = [](const Peer& peer) { return peer.session.active(); };
        for (microseconds moved{};
             network_.now() - moved < patience && std::any_of(peers_.begin(), peers_.end(), active);) {
            network_.advance(tick);
            for (Peer& peer : peers_) {
                if (const Result<bool> played = peer.bot.play(*peer.game, peer.session); !played) return played.error();
                const Frame before = peer.session.confirmed_frame();
                peer.session.update(network_.now());
                if (peer.session.confirmed_frame() != before) moved = network_.now();
                take_notices(peer);
            }
            progress(peers_.front().session.confirmed_frame().value, frames_);
        }
        return {};
    }

    Result<Report> conclude() {
        Report report;
        Json peers = Json::list();
        bool ok = desyncs_.empty();
        std::uint32_t frames = frames_;
        std::uint64_t stalled = 0;
        for (Peer& peer : peers_) {
            Session& session = peer.session;
            ok &= session.state() == SessionState::finished &&
                  session.confirmed_hash() == peers_.front().session.confirmed_hash();
            frames = std::min(frames, session.confirmed_frame().value);
            stalled = std::max(stalled, session.stats().stalled_frames);
            peers.add(describe(peer, report.text));
            if (const Status left = session.leave(); !left) return left.error();
        }
        report.exit = ok ? Exit::ok : Exit::finding;
        const std::optional<MatchResult> result = declared_result(*peers_.front().game, peers_.front().session);
        report.text += fmt::format("{}: {} frames in {:.1f} s; desyncs {}, stalled frames {}{}\n", ok ? "ok" : "failed",
                                   frames, std::chrono::duration<double>(network_.now()).count(), desyncs_.size(),
                                   stalled, result_suffix(result));
        report.json.set("result", result_json(result));
        report.json.set("ok", ok).set("frames", frames).set("desyncs", desyncs_.size());
        report.json.set("stalled_frames", stalled).set("peers", std::move(peers));
        return report;
    }

private:
    struct Peer {
        std::unique_ptr<Game> game;
        Session session;
        Bot bot;
    };

    Status record(Session& session, std::size_t index) const {
        if (!call_.has("--record-dir")) return {};
        const std::filesystem::path folder = path_of(call_.text("--record-dir"));
        std::error_code error;
        std::filesystem::create_directories(folder, error);
        if (error) return file_error(utf8_of(folder), "cannot make the folder", error);
        Result<std::unique_ptr<Sink>> sink = file_sink(utf8_of(folder / fmt::format("peer{}.lsr", index)));
        if (!sink) return sink.error();
        session.record(std::move(*sink), record_options(call_));
        return {};
    }

    void take_notices(const Peer& peer) {
        for (const Notice& notice : peer.session.notices()) {
            const auto* const desync = std::get_if<Desync>(&notice);
            if (desync != nullptr ? desyncs_.insert(desync->frame).second : std::holds_alternative<CutOff>(notice)) {
                call_.print(fmt::format("peer {}: {}\n", &peer - peers_.data(), to_string(notice)));
            }
        }
    }

    Json describe(const Peer& peer, std::string& text) const {
        const Session& session = peer.session;
        const SessionStats& stats = session.stats();
        const std::string hash = hash_to_string(session.confirmed_hash());
        const SimTraffic traffic = network_.traffic(PeerId{static_cast<std::uint64_t>(&peer - peers_.data()) + 1});
        const std::uint64_t bytes_per_second =
            traffic.wire_bytes * 1'000'000 / static_cast<std::uint64_t>(network_.now().count());
        text += fmt::format("peer {}: {}, hash {}, {} B/s, delay {}, rollbacks {}, stalled frames {}\n",
                            &peer - peers_.data(), name_of(session.state()), hash, bytes_per_second, stats.delay_frames,
                            stats.rollbacks, stats.stalled_frames);
        Json json = Json::object();
        json.set("hash", hash).set("bytes_per_second", bytes_per_second).set("state", name_of(session.state()));
        json.set("delay_frames", stats.delay_frames).set("rollbacks", stats.rollbacks);
        return json.set("stalled_frames", stats.stalled_frames);
    }

    const Call& call_;
    std::uint32_t frames_;
    SimNetwork network_;
    std::vector<Peer> peers_;
    std::set<Frame> desyncs_;
};

Result<Report> simulate_match(const Call& call) {
    SimulatedMatch match(call);
    if (const Status ready = match.set_up(); !ready) return ready.error();
    if (const Status played = match.play(); !played) return played.error();
    return match.conclude();
}

}  // namespace

Verb netsim_verb() {
    std::vector<Option> options{
        Option::number("--peers", "Players, each on a machine of their own", 1, max_players).by_default("2"),
        Option::number("--spectators", "Spectators", 0, MatchPolicy().max_spectators).by_default("0"),
        Option::number("--frames", "The length of the match, unless it ends sooner", 1, 100'000'000).by_default("3600"),
        Option::decimal("--rtt", "The round trip, in milliseconds", 0, 10'000).by_default("100"),
        Option::decimal("--jitter", "Milliseconds by which a packet may be early or late", 0, 10'000).by_default("0"),
        Option::decimal("--loss", "Percent of packets lost", 0, 100).by_default("0"),
        Option::number("--burst", "The mean length of a run of lost packets", 1, 1000).by_default("1"),
        Option::number("--bandwidth", "Each machine's uplink, in kilobits a second; 0 for no cap", 0, 100'000'000)
            .by_default("0"),
        Option::number("--packet-size", "The longest packet that the transport takes, in bytes", min_packet_size,
                       max_datagram_size)
            .by_default("1100"),
        Option::text("--record-dir", "DIR", "Gets a replay from each peer, and any desync reports")};
    add_peer_options(options);
    add_match_options(options);
    return {"netsim", "Play a match of bots over a simulated network",
            "netsim --content armoury.toml --peers 4 --rtt 150 --loss 10", std::move(options), simulate_match};
}

}  // namespace lockstow::cli::net
