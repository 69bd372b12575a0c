#include <lockstow/bench/workload.hpp>
#include <lockstow/net/session.hpp>
#include <lockstow/net/sim_network.hpp>
#include <lockstow/sim/core/table.hpp>

#include <algorithm>

namespace lockstow::bench {

namespace {

using namespace std::chrono_literals;

/// 64 bytes of state, with one multiply and one xor for each four bytes of input.
class Mixer final : public Game {
public:
    [[nodiscard]] GameInfo info() const override { return {"lockstow.bench.mixer"}; }

    void step(const Inputs& inputs) override {
        std::array<std::uint32_t, 16>& words = state_.edit().words;
        std::size_t next = 0;
        for (const Input& input : inputs.seats()) {
            for (std::size_t at = 0; at < input.bytes.size(); at += 4) {
                ByteReader in(input.bytes.subspan(at));
                const std::uint32_t part = in.rest().size() >= 4 ? in.raw<std::uint32_t>() : in.raw<std::uint16_t>();
                std::uint32_t& word = words[next++ % words.size()];
                word = (word ^ (part + 1)) * 16'777'619U;
            }
        }
    }

private:
    struct State {
        std::array<std::uint32_t, 16> words{};

        LOCKSTOW_SERIALIZE(words)
    };

    Single<State> state_{store(), "state"};
};

struct SessionShape {
    std::uint8_t peers = 2;
    std::size_t input_size = 2;
    double loss_percent = 0;
    std::uint32_t prediction_frames = 8;
    std::optional<std::uint32_t> delay_frames = 2;
};

/// Peers in one process, on a virtual 60 Hz clock, with a round trip of 100 ms.
class SessionRing {
public:
    SessionRing(const SessionShape& shape, std::uint64_t seed, Frame end)
        : network_(seed, {.latency = 50ms, .loss_percent = shape.loss_percent}), random_(Random::stream(seed, "pads")) {
        SessionSettings settings;
        settings.prediction_frames = shape.prediction_frames;
        settings.delay_frames = shape.delay_frames;
        settings.end_frame = end;
        settings.report_folder = "";
        for (std::uint8_t peer = 0; peer < shape.peers; ++peer) {
            auto game = std::make_unique<Mixer>();
            game->store().start();
            Session session(*game, {shape.peers}, network_.add_peer(), settings);
            peers_.push_back({std::move(game), std::move(session), Bytes(shape.input_size)});
        }
    }

    void run(std::uint32_t ticks) {
        for (; ticks > 0; --ticks) {
            network_.advance(16'667us);
            for (Peer& peer : peers_) {
                if (random_.chance(1, 10)) {
                    const auto position = static_cast<std::size_t>(random_.below(peer.pad.size()));
                    peer.pad[position] ^= random_.between<std::uint8_t>(0, 255);
                }
                peer.session.hold(0, peer.pad);
                peer.session.update(network_.now());
            }
        }
    }

    [[nodiscard]] const Session& first() const { return peers_.front().session; }
    [[nodiscard]] bool ended_alike() const {
        return std::all_of(peers_.begin(), peers_.end(), [&](const Peer& peer) {
            return peer.session.state() == SessionState::finished &&
                   peer.session.confirmed_hash() == first().confirmed_hash();
        });
    }

private:
    struct Peer {
        std::unique_ptr<Mixer> game;
        Session session;
        Bytes pad;
    };

    SimNetwork network_;
    Random random_;
    std::vector<Peer> peers_;
};

Result<Measurement> measure_session(const SessionShape& shape, const Options& options) {
    constexpr std::uint32_t warm_up = 600;
    const std::uint32_t ticks = options.scaled(100'000);
    SessionRing ring(shape, options.seed, Frame{warm_up + ticks + 60});
    ring.run(warm_up);
    const SessionStats before = ring.first().stats();
    const Frame start = ring.first().frame();
    const double ns = time_ns([&] { ring.run(ticks); });
    const SessionStats after = ring.first().stats();
    const std::uint32_t frames = ring.first().frame() - start;
    for (std::uint32_t left = ticks + warm_up; left > 0 && ring.first().active(); --left) ring.run(1);
    ring.run(60);
    if (!ring.ended_alike()) return Error{"the peers did not end in the same state", ErrorCode::mismatch};

    const auto per_second = [&](std::uint64_t count) { return static_cast<double>(count) * 60 / ticks; };
    return Measurement{ns / ticks / shape.peers,
                       {},
                       {{"bytes_per_second", per_second(after.bytes_sent - before.bytes_sent)},
                        {"packets_per_second", per_second(after.packets_sent - before.packets_sent)},
                        {"frames_per_second", per_second(frames)},
                        {"delay_frames", after.delay_frames}}};
}

}  // namespace

void add_session_workloads(std::vector<Workload>& all) {
    const auto add = [&](std::string name, std::string target, SessionShape shape) {
        all.push_back({std::move(name), std::move(target),
                       [shape](const Options& options) { return measure_session(shape, options); }});
    };
    add("session", "5,000 instructions a frame; 1,000 bytes and 62 packets a second", {});
    add("session-4", "15,000 instructions a frame; 3,200 bytes a second", {4, 16, 10});
    add("lockstep", "60 frames a second with a delay of 4, found automatically", {2, 2, 0, 0, std::nullopt});
}

}  // namespace lockstow::bench
