#include <lockstow/bench/display_match.hpp>
#include <lockstow/bench/session_ring.hpp>
#include <lockstow/bench/workload.hpp>
#include <lockstow/sim/core/table.hpp>

#include <algorithm>

#ifdef LOCKSTOW_HAS_ENET
#include "udp/loopback_peers.hpp"
#endif

namespace lockstow::bench {

namespace {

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

Result<Measurement> measure_session(const SessionShape& shape, const Options& options,
                                    const OtherNetwork* other = nullptr) {
    constexpr std::uint32_t warm_up = 600;
    const std::uint32_t ticks = options.scaled(100'000);
    SessionRing ring(
        shape, options.seed, Frame{warm_up + ticks + 60}, [] { return std::make_unique<Mixer>(); }, other);
    ring.run(warm_up);
    const SessionStats before = ring.first().stats();
    const Frame start = ring.first().frame();
    const auto bytes_sent = [&] {
        return other != nullptr ? other->bytes_sent() / shape.peers : ring.first().stats().bytes_sent;
    };
    const std::uint64_t bytes_before = bytes_sent();
    const double ns = time_ns([&] { ring.run(ticks); });
    const std::uint64_t bytes = bytes_sent() - bytes_before;
    const SessionStats after = ring.first().stats();
    const std::uint32_t frames = ring.first().frame() - start;
    for (std::uint32_t left = ticks + warm_up; left > 0 && ring.first().active(); --left) ring.run(1);
    ring.run(60);
    if (!ring.ended_alike()) return Error{"the peers did not end in the same state", ErrorCode::mismatch};

    const auto per_second = [&](std::uint64_t count) { return static_cast<double>(count) * 60 / ticks; };
    return Measurement{ns / ticks / shape.peers,
                       {},
                       {{"bytes_per_second", per_second(bytes)},
                        {"packets_per_second", per_second(after.packets_sent - before.packets_sent)},
                        {"frames_per_second", per_second(frames)},
                        {"delay_frames", after.delay_frames}}};
}

#ifdef LOCKSTOW_HAS_ENET
Result<Measurement> measure_udp_session(const Options& options) {
    const SessionShape shape;
    LoopbackPeers peers(shape.latency);
    if (const Status opened = peers.open_for(shape.peers); !opened) return opened.error();
    const OtherNetwork udp{[&](std::size_t peer) -> Transport& { return peers.transport(peer); },
                           [&](std::chrono::microseconds now) { peers.advance_to(now); },
                           [&] { return peers.bytes_sent(); }};
    return measure_session(shape, options, &udp);
}
#endif

Result<Measurement> measure_displays(const Options& options) {
    PacingFigures worst;
    const double ns = time_ns([&] {
        worst =
            measure_pacing(options.seed, std::max(8 / options.shrink, 1U), std::chrono::seconds(options.scaled(180)));
    });
    if (worst.presses_lost != 0) return Error{"the game did not count every press", ErrorCode::mismatch};
    return Measurement{ns / static_cast<double>(worst.updates),
                       {},
                       {{"updates_a_minute_without_a_frame", worst.updates_a_minute_without_a_frame},
                        {"uneven_updates_percent", worst.uneven_percent},
                        {"delay_changes", worst.delay_changes},
                        {"replayed_frames_percent", worst.replayed_percent}}};
}

}  // namespace

void add_session_workloads(std::vector<Workload>& all) {
    const auto add = [&](std::string name, std::string target, SessionShape shape) {
        all.push_back({std::move(name), std::move(target),
                       [shape](const Options& options) { return measure_session(shape, options); }});
    };
    add("session", "5,000 instructions a frame; 1,000 bytes and 62 packets a second", {});
    add("session-4", "15,000 instructions a frame; 3,200 bytes a second", {4, 16, 10});
#ifdef LOCKSTOW_HAS_ENET
    all.push_back(
        {"session-udp", "12,000 instructions a frame; 3,900 bytes a second with IP headers", measure_udp_session});
#endif
    add("lockstep", "60 frames a second with a delay of 4, found automatically", {2, 2, 0, 0, std::nullopt});
    all.push_back({"pacing",
                   "1 update a minute without a frame; 0.25% uneven; 3 changes of delay; 67% of replayed frames",
                   measure_displays});
}

}  // namespace lockstow::bench
