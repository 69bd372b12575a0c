#pragma once

#include <lockstow/replay/detail/format/chunk.hpp>
#include <lockstow/replay/reader.hpp>

namespace lockstow::detail {

/// A place between two streams of frames, where reading can begin.
struct SeekPoint {
    Frame frame;  ///< every earlier frame is before `offset`, and every other after it
    std::uint64_t offset = 0;
    Hash chain = 0;  ///< over the checksums of all earlier frames

    LOCKSTOW_SERIALIZE(frame, offset, chain)
};

/// All that is known of a replay without reading its frames. The index chunk holds one; without that, the chunks'
/// heads give the same.
struct ReplayIndex {
    Frame end_frame;
    std::uint32_t frames = 0;
    Hash last_hash = 0;
    std::vector<Keyframe> keyframes;
    std::vector<SeekPoint> seek_points;
    std::vector<Mark> marks;

    LOCKSTOW_SERIALIZE(end_frame, frames, last_hash, keyframes, seek_points, marks)
};

/// Finds an index's keyframes, seek points and frame counts in chunk heads. In a long replay it keeps every second,
/// then every fourth, and so on, so its memory is fixed.
class IndexBuilder {
public:
    explicit IndexBuilder(Frame first_frame);

    /// Takes each chunk in the file's order.
    void note(const ChunkHead& head, std::uint64_t offset);
    ReplayIndex& index() { return index_; }

private:
    struct Spacing {
        std::uint64_t stride = 1;
        std::uint64_t seen = 0;
    };

    template <class Entry>
    static void add(std::vector<Entry>& entries, Spacing& spacing, const Entry& entry);

    ReplayIndex index_;
    Keyframe unfinished_;
    Spacing keyframe_spacing_;
    Spacing seek_point_spacing_;
    SeekPoint after_frames_;
};

struct OpenReplay {
    std::unique_ptr<Source> source;
    std::uint32_t version = 0;
    ReplayHeader header;
    std::uint64_t body_offset = 0;  ///< of the first chunk after the header
    ReplayIndex index;
    bool complete = false;
    std::optional<Hash> stored_hash;  ///< `chain_stored` over all chunks before the index, if that holds it

    static Result<std::shared_ptr<const OpenReplay>> open(std::unique_ptr<Source> source);
};

Bytes encode_header(const ReplayHeader& header);

}  // namespace lockstow::detail
