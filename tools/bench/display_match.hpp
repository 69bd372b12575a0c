#pragma once

#include <lockstow/net/session.hpp>
#include <lockstow/net/sim_network.hpp>
#include <lockstow/sim/core/table.hpp>

#include <algorithm>
#include <deque>

// Matches on virtual time in which each peer updates on a display of its own. `bench pacing` and the tests share them.

namespace lockstow::bench {

/// A game with one button for each of two players, which counts their presses.
class PressCounter final : public Game {
public:
    explicit PressCounter(std::optional<FrameRate> rate) : rate_(rate) {}

    [[nodiscard]] GameInfo info() const override { return {.id = "lockstow.bench.presses", .exact_rate = rate_}; }
    void step(const Inputs& inputs) override {
        for (const auto& [player, button] : inputs.as<std::uint8_t>()) {
            State& state = state_.edit();
            if (button > std::exchange(state.down[player.value], button)) ++state.presses[player.value];
        }
    }
    [[nodiscard]] std::uint32_t presses() const { return state_->presses[0] + state_->presses[1]; }

private:
    struct State {
        std::array<std::uint32_t, 2> down{};
        std::array<std::uint32_t, 2> presses{};

        LOCKSTOW_SERIALIZE(down, presses)
    };

    std::optional<FrameRate> rate_;
    Single<State> state_{store(), "state"};
};

struct Display {
    std::int64_t millihertz = 60'000;    ///< by its machine's clock
    std::chrono::microseconds wobble{};  ///< each update comes up to this long after its refresh
    std::int64_t fast_per_million = 0;   ///< of its machine's clock
};

class DisplayMatch {
public:
    using Time = std::chrono::microseconds;

    /// What a peer's updates have done since `start_counting`.
    struct Counts {
        std::uint32_t updates = 0;
        std::uint32_t without_a_frame = 0;
        std::uint32_t with_several = 0;
        std::uint32_t delay_changes = 0;
        std::uint64_t replayed_frames = 0;

        [[nodiscard]] double uneven_percent() const { return 100.0 * (without_a_frame + with_several) / updates; }
    };

    struct Peer {
        Peer(const Display& shown_on, std::optional<FrameRate> rate, Transport& transport,
             const SessionSettings& settings)
            : display(shown_on), game(rate), session(game, {2}, transport, settings) {}

        Display display;
        PressCounter game;
        Session session;
        Counts counts;
        Time first{};  ///< refresh
        std::int64_t refreshes = 0;
        Time next{};  ///< update
    };

    DisplayMatch(std::uint64_t seed, const LinkQuality& link)
        : network(seed, link), random_(Random::stream(seed, "displays")) {}

    Peer& add(const Display& display, SessionSettings settings) {
        settings.report_folder = "";
        Peer& peer = peers.emplace_back(display, rate, network.add_peer(), settings);
        peer.next = peer.first = network.now() + Time(random_.between<std::int64_t>(0, 16'666));
        return peer;
    }

    void start_counting() {
        for (Peer& peer : peers) peer.counts = {};
    }

    /// Calls `after` with the peer and the frames that it ran, after each update. That may change `Peer::next`.
    void run(Time time, const std::function<void(Peer&, std::uint32_t)>& after = {}) {
        for (const Time end = network.now() + time;;) {
            Peer& peer = *std::min_element(peers.begin(), peers.end(),
                                           [](const Peer& a, const Peer& b) { return a.next < b.next; });
            network.advance(std::min(peer.next, end) - network.now());
            if (peer.next > end) return;
            const std::uint32_t frames = update(peer);
            if (after) after(peer, frames);
        }
    }

    SimNetwork network;
    std::deque<Peer> peers;
    std::optional<FrameRate> rate;   ///< of the games that are added
    std::uint32_t tap_percent = 10;  ///< the chance that a player taps the button between two updates
    std::uint32_t taps = 0;

private:
    std::uint32_t update(Peer& peer) {
        Session& session = peer.session;
        session.hold(0, bytes_of(std::uint8_t{0}));
        if (session.state() == SessionState::playing && random_.chance(tap_percent, 100)) {
            taps += session.press(0, bytes_of(std::uint8_t{1})) ? 1U : 0U;
        }
        const Frame frame = session.frame();
        const SessionStats before = session.stats();
        const std::int64_t clock_rate = 1'000'000 + peer.display.fast_per_million;
        session.update(network.now() * clock_rate / 1'000'000);

        const std::uint32_t frames = session.frame() - frame;
        ++peer.counts.updates;
        if (frames == 0) ++peer.counts.without_a_frame;
        if (frames > 1) ++peer.counts.with_several;
        if (frame.value != 0 && session.stats().delay_frames != before.delay_frames) ++peer.counts.delay_changes;
        peer.counts.replayed_frames += session.stats().rolled_back_frames - before.rolled_back_frames;

        const Time refresh = Time(++peer.refreshes * 1'000'000'000 / peer.display.millihertz) * 1'000'000 / clock_rate;
        const Time late(random_.between<std::int64_t>(0, peer.display.wobble.count()));
        peer.next = std::max(network.now(), peer.first + refresh + late);
        return frames;
    }

    Random random_;
};

/// The worst of some matches, on each count.
struct PacingFigures {
    double updates_a_minute_without_a_frame = 0;
    double uneven_percent = 0;
    double delay_changes = 0;
    double replayed_percent = 0;
    std::uint64_t updates = 0;
    std::uint32_t presses_lost = 0;
};

/// Plays `matches` of each kind, with a round trip of 100 ms, and counts for `length` once they have settled.
inline PacingFigures measure_pacing(std::uint64_t seed, std::uint32_t matches, std::chrono::seconds length) {
    using namespace std::chrono_literals;
    using Counts = DisplayMatch::Counts;
    PacingFigures worst;
    const auto play = [&](const LinkQuality& link, const Display& a, const Display& b, bool fixed_delay) {
        DisplayMatch match(seed++, link);
        SessionSettings settings;
        if (fixed_delay) settings.delay_frames = 2;
        match.add(a, settings);
        match.add(b, settings);
        if (fixed_delay) match.run(10s);
        match.start_counting();
        match.run(length);
        const std::array counts{match.peers[0].counts, match.peers[1].counts};
        match.tap_percent = 0;
        match.run(2s);
        worst.presses_lost += match.taps - match.peers[0].game.presses();
        worst.updates += counts[0].updates + counts[1].updates;
        return counts;
    };
    const auto note = [](double& figure, double value) { figure = std::max(figure, value); };
    const LinkQuality wire{.latency = 50ms, .jitter = 2ms};
    const LinkQuality wifi{
        .latency = 50ms, .jitter = 30ms, .loss_percent = 3, .burst_packets = 3, .reorder_percent = 3};
    for (; matches > 0; --matches) {
        for (const Counts& peer : play(wire, {60'000, 1ms}, {60'000, 1ms}, true)) {
            note(worst.updates_a_minute_without_a_frame, 3600.0 * peer.without_a_frame / peer.updates);
        }
        for (const auto& [a, b] : {std::pair(60'000, 60'000), std::pair(59'940, 59'940), std::pair(60'000, 59'940)}) {
            for (const Counts& peer : play(wire, {a, 4ms}, {b, 4ms}, true)) {
                note(worst.uneven_percent, peer.uneven_percent());
            }
        }
        for (const Counts& peer : play(wifi, {60'000, 1ms}, {60'000, 1ms}, false)) {
            note(worst.delay_changes, peer.delay_changes);
        }
        const auto [fast, slow] = play(wire, {60'000, 1ms, 10'000}, {60'000, 1ms}, true);
        note(worst.replayed_percent, 100 * static_cast<double>(std::max(fast.replayed_frames, slow.replayed_frames)) /
                                         static_cast<double>(fast.replayed_frames + slow.replayed_frames));
    }
    return worst;
}

}  // namespace lockstow::bench
