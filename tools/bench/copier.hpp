#pragma once

#include <lockstow/sim/core/store.hpp>

#include <array>

namespace lockstow::bench {

inline constexpr std::uint32_t rollback_frames = 8;

/// Keeps the history that a session does: it allows for 128 frames, and lets go of those that all have vouched for.
inline void keep_a_sessions_history(Store& store) { store.keep_history(128); }
inline void forget_vouched_frames(Store& store) {
    if (store.frame().value > rollback_frames) store.forget_before(store.frame() - rollback_frames);
}

/// What other rollback libraries ask of a game, done at its best: the live state is one flat block, and each frame
/// copies it into a ring that covers the rollback window and hashes it.
class Copier {
public:
    explicit Copier(ByteSpan live_state)
        : lines_each_(live_state.size() / sizeof(Line) + 1), lines_((copies + 1) * lines_each_) {
        live = {block(copies), live_state.size()};
        for (std::size_t index = 0; index <= copies; ++index)
            std::copy(live_state.begin(), live_state.end(), block(index));
    }
    Copier(const Copier&) = delete;
    Copier& operator=(const Copier&) = delete;

    void save(Frame frame) {
        std::memcpy(block(frame.value % copies), live.data(), live.size());
        hash = hash_bytes(live);
    }
    void load(Frame frame) { std::memcpy(live.data(), block(frame.value % copies), live.size()); }

    std::span<std::uint8_t> live;
    Hash hash = 0;

private:
    /// Copying and hashing are at their quickest on whole cache lines.
    struct alignas(64) Line {
        std::array<std::uint8_t, 64> bytes;
    };

    std::uint8_t* block(std::size_t index) { return reinterpret_cast<std::uint8_t*>(&lines_[index * lines_each_]); }

    static constexpr std::size_t copies = rollback_frames + 1;

    std::size_t lines_each_;
    std::vector<Line> lines_;
};

}  // namespace lockstow::bench
