#pragma once

#include <lockstow/net/session.hpp>
#include <lockstow/net/sim_network.hpp>

#include <algorithm>

namespace lockstow::bench {

struct SessionShape {
    std::uint8_t peers = 2;
    std::size_t input_size = 2;
    double loss_percent = 0;
    std::uint32_t prediction_frames = 8;
    std::optional<std::uint32_t> delay_frames = 2;
    std::chrono::microseconds latency = std::chrono::milliseconds(50);
    std::uint32_t frames_between_presses = 10;
};

/// Stands in for the simulated network.
struct OtherNetwork {
    std::function<Transport&(std::size_t peer)> transport;
    std::function<void(std::chrono::microseconds now)> advance_to;
    /// By all peers, with IP and UDP headers.
    std::function<std::uint64_t()> bytes_sent;
};

/// Peers in one process, on a virtual 60 Hz clock.
class SessionRing {
public:
    SessionRing(const SessionShape& shape, std::uint64_t seed, Frame end,
                const std::function<std::unique_ptr<Game>()>& make_game, const OtherNetwork* other = nullptr)
        : other_(other),
          network_(seed, {.latency = shape.latency, .loss_percent = shape.loss_percent}),
          random_(Random::stream(seed, "pads")),
          frames_between_presses_(shape.frames_between_presses) {
        SessionSettings settings;
        settings.prediction_frames = shape.prediction_frames;
        settings.delay_frames = shape.delay_frames;
        settings.end_frame = end;
        settings.report_folder = "";
        for (std::uint8_t peer = 0; peer < shape.peers; ++peer) {
            auto game = make_game();
            game->store().start();
            Session session(*game, {shape.peers}, other != nullptr ? other->transport(peer) : network_.add_peer(),
                            settings);
            peers_.push_back({std::move(game), std::move(session), Bytes(shape.input_size)});
        }
    }

    void run(std::uint32_t ticks) {
        for (; ticks > 0; --ticks) {
            network_.advance(std::chrono::microseconds(16'667));
            if (other_ != nullptr) other_->advance_to(network_.now());
            for (Peer& peer : peers_) {
                if (random_.chance(1, frames_between_presses_)) {
                    const auto position = static_cast<std::size_t>(random_.below(peer.pad.size()));
                    peer.pad[position] ^= random_.between<std::uint8_t>(0, 255);
                }
                peer.session.hold(0, peer.pad);
                peer.session.update(network_.now());
            }
        }
    }

    [[nodiscard]] const Session& first() const { return peers_.front().session; }
    [[nodiscard]] const Game& first_game() const { return *peers_.front().game; }
    [[nodiscard]] bool ended_alike() const {
        return std::all_of(peers_.begin(), peers_.end(), [&](const Peer& peer) {
            return peer.session.state() == SessionState::finished &&
                   peer.session.confirmed_hash() == first().confirmed_hash();
        });
    }

private:
    struct Peer {
        std::unique_ptr<Game> game;
        Session session;
        Bytes pad;
    };

    const OtherNetwork* other_;
    SimNetwork network_;
    Random random_;
    std::uint32_t frames_between_presses_;
    std::vector<Peer> peers_;
};

}  // namespace lockstow::bench
