#include <lockstow/replay/detail/format/recent.hpp>
#include <lockstow/replay/detail/format/writer.hpp>

#include <algorithm>

namespace lockstow::detail {

RecentChunks::RecentChunks(RecentLimits limits, std::uint32_t frames_per_second)
    : frames_(std::uint64_t{std::max(limits.seconds, 1U)} * frames_per_second), max_bytes_(limits.max_bytes) {}

Status RecentChunks::write(ByteSpan bytes) {
    segments_[used_ - 1].chunks.bytes(bytes);
    return {};
}

bool RecentChunks::segment_is_full(Frame next) const {
    const Segment& last = segments_[used_ - 1];
    const std::uint64_t frames = next - last.first;
    // Where one snapshot fills a segment, every frame would otherwise begin another.
    constexpr std::uint64_t min_frames = 60;
    return frames * segments_wanted >= frames_ ||
           (frames >= min_frames && last.chunks.size() >= max_bytes_ / segments_wanted);
}

void RecentChunks::begin_segment(FrameCount frames_run, Hash hash) {
    std::size_t bytes = max_bytes_ / segments_wanted;
    for (std::size_t i = 0; i < used_; ++i) bytes += segments_[i].chunks.size();
    while (used_ > 1 && (frames_run.next() - segments_[1].first >= frames_ || bytes > max_bytes_)) {
        bytes -= segments_[0].chunks.size();
        std::rotate(segments_.begin(), segments_.begin() + 1, segments_.end());
        --used_;
    }
    if (used_ == segments_.size()) segments_.emplace_back();
    Segment& segment = segments_[used_++];
    segment.first = frames_run.next();
    segment.hash = hash;
    segment.chunks.clear();
}

Status RecentChunks::dump(ReplayHeader header, const Ending& ending, Sink& sink) const {
    header.first_frame = segments_[0].first;
    header.start_hash = segments_[0].hash;
    ReplayWriter writer(sink, std::move(header));
    writer.write_header();
    for (std::size_t i = 0; i < used_; ++i) writer.write_chunks(segments_[i].chunks.span());
    writer.set_ending(ending);
    return writer.finish();
}

}  // namespace lockstow::detail
