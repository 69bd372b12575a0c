#pragma once

#include <lockstow/replay/detail/format/index.hpp>
#include <lockstow/replay/recorder.hpp>

namespace lockstow::detail {

/// The chunks of the last minutes, in segments that each begin with a keyframe and are dropped whole.
class RecentChunks final : public Sink {
public:
    RecentChunks(RecentLimits limits, std::uint32_t frames_per_second);

    Status write(ByteSpan bytes) override;
    [[nodiscard]] bool segment_is_full(Frame next) const;
    /// The next chunk is the keyframe of this state.
    void begin_segment(FrameCount frames_run, Hash hash);
    Status dump(ReplayHeader header, const Ending& ending, Sink& sink) const;

private:
    struct Segment {
        Frame first;
        Hash hash = 0;
        ByteWriter chunks;
    };

    /// So much more than was asked for is kept, at most, as a fraction.
    static constexpr std::uint32_t segments_wanted = 4;

    std::uint64_t frames_;
    std::size_t max_bytes_;
    std::vector<Segment> segments_;  ///< the first `used_` are in use; the rest keep their memory
    std::size_t used_ = 0;
};

}  // namespace lockstow::detail
