#pragma once

#include <lockstow/sim/core/hash.hpp>
#include <lockstow/sim/core/ids.hpp>

namespace lockstow::bench {

inline constexpr std::uint32_t rollback_frames = 8;

/// What other rollback libraries ask of a game, done at its best: the live state is one flat block, and each frame
/// copies it into a ring that covers the rollback window and hashes it.
class Copier {
public:
    explicit Copier(Bytes live_state, std::uint32_t window = rollback_frames)
        : live(std::move(live_state)), ring_(window + 1, live) {}

    void save(Frame frame) {
        std::memcpy(ring_[frame.value % ring_.size()].data(), live.data(), live.size());
        hash = hash_bytes(live);
    }
    void load(Frame frame) { std::memcpy(live.data(), ring_[frame.value % ring_.size()].data(), live.size()); }

    Bytes live;
    Hash hash = 0;

private:
    std::vector<Bytes> ring_;
};

}  // namespace lockstow::bench
