#pragma once

#include <lockstow/sim/core/ids.hpp>

#include <algorithm>
#include <optional>

namespace lockstow::net {

/// How many frames of history to keep. The need wavers with every lost packet, and each new peak would allocate. So
/// this keeps half as many again as the most needed in the first period, and then changes only when it has too few, or
/// far too many for a whole period.
class HistoryDepth {
public:
    std::uint32_t frames_to_keep(Frame now, std::uint32_t needed) {
        if (!period_start_) period_start_ = now;
        peak_ = std::max(peak_, needed);
        const bool period_over = now >= *period_start_ + period_frames;
        if (!settled_ || needed > kept_ || (period_over && 2 * kept_ > 5 * peak_)) kept_ = peak_ + peak_ / 2;
        if (period_over) {
            settled_ = true;
            period_start_ = now;
            peak_ = 0;
        }
        return kept_;
    }

private:
    static constexpr std::uint32_t period_frames = 1024;

    std::optional<Frame> period_start_;
    bool settled_ = false;
    std::uint32_t peak_ = 0;  ///< in this period
    std::uint32_t kept_ = 0;
};

}  // namespace lockstow::net
