#pragma once

#include <lockstow/replay/detail/format/chunk.hpp>
#include <lockstow/replay/reader.hpp>

#include <atomic>

namespace lockstow::detail {

inline constexpr std::size_t max_index_entries = 1024;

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

/// How a recorded match ended.
struct Ending {
    std::optional<StoredResult> result;
    std::optional<Frame> frame;  ///< the one that gave it, unless it came from elsewhere, as with a snapshot

    LOCKSTOW_SERIALIZE(result, frame)

    [[nodiscard]] std::optional<MatchResult> result_of(Frame of) const { return frame == of ? result : std::nullopt; }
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

/// A part of a damaged replay that can be read straight through.
struct Stretch {
    FrameSpan span;
    std::uint32_t frames = 0;       ///< fewer than the span's, if a resynchronisation left some out
    std::optional<Keyframe> state;  ///< to load before its first frame
};

struct OpenReplay {
    /// As a keyframe's offset.
    static constexpr std::uint64_t not_in_file = 0;

    std::shared_ptr<const Source> source;
    std::uint32_t version = 0;
    ReplayHeader header;
    std::uint64_t body_offset = 0;  ///< of the first chunk after the header
    ReplayIndex index;
    Ending ending;
    bool complete = false;
    std::optional<Hash> stored_hash;   ///< `chain_stored` over all chunks before the index, if that holds it
    std::vector<Error> header_faults;  ///< damage before `body_offset` that the header outlived
    mutable std::atomic<bool> passed_check = false;

    // The rest is set once damage has been found.

    std::optional<Damage> damage;
    bool salvaged = false;  ///< a reader goes from one stretch to the next, where it would otherwise fail
    Holes holes;
    std::vector<Stretch> stretches;
    Bytes remade_start;

    /// Reads only the header, and the index chunk if there is one.
    static Result<std::shared_ptr<OpenReplay>> open_ends(std::shared_ptr<const Source> source);
    static Result<std::shared_ptr<const OpenReplay>> open(std::shared_ptr<const Source> source);

    [[nodiscard]] ChunkReader chunks_at(std::uint64_t offset) const {
        return {*source, offset, damage ? &holes : nullptr};
    }
    /// Where to begin reading, to come upon `frame`.
    [[nodiscard]] SeekPoint seek_point_for(Frame frame) const;
    [[nodiscard]] Result<Bytes> read_snapshot(const Keyframe& keyframe) const;
    /// Sets the index's last hash from the last frame. False if that cannot be read.
    bool read_last_hash();
};

Bytes encode_header(const ReplayHeader& header);

}  // namespace lockstow::detail
