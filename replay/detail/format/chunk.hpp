#pragma once

#include <lockstow/replay/detail/format/compress.hpp>
#include <lockstow/replay/detail/format/source.hpp>

// The container: a preamble, then chunks. docs/replay-format.md describes the bytes.

namespace lockstow::detail {

enum class ChunkKind : std::uint16_t {
    header = 1,
    frames,
    changes,
    keyframe,
    resync,
    more,
    mark,
    index,
    end,
    more_frames,  ///< continues the zstd stream of the frames before it
    result,
};

constexpr bool holds_frames(ChunkKind kind) { return kind == ChunkKind::frames || kind == ChunkKind::more_frames; }
constexpr bool begins_snapshot(ChunkKind kind) { return kind == ChunkKind::keyframe || kind == ChunkKind::resync; }

struct ChunkHead {
    ChunkKind kind{};
    std::uint16_t count = 0;  ///< frames, or for a piece of a snapshot the pieces still to come
    Frame frame;
    std::uint32_t stored_size = 0;
    std::uint32_t size = 0;        ///< of the payload, unpacked
    Hash checksum = 0;             ///< of the payload, unpacked
    std::uint32_t plain_size = 0;  ///< this much of the payload's start is not compressed
    std::uint32_t head_checksum = 0;
};
static_assert(sizeof(ChunkHead) == 32);

inline constexpr std::size_t max_chunk_size = std::size_t{256} << 20U;
inline constexpr std::size_t snapshot_piece_size = std::size_t{128} << 10U;
inline constexpr std::size_t max_snapshot_size = std::size_t{1} << 30U;

std::uint32_t checksum_of(const ChunkHead& head);
/// Adds one chunk, as it stands in the file, to a hash of all before it.
Hash chain_stored(Hash chain, ByteSpan chunk);

/// Turns payloads into chunks. It keeps its working memory, which suits payloads of one kind and similar sizes.
class ChunkPacker {
public:
    /// Appends a chunk with the kind, frame, count and plain size in `head`, and gives the whole head.
    ChunkHead pack(ChunkHead head, ByteSpan payload, ByteWriter& out);
    /// The same for frames. A second of most games is too short to compress alone, so short payloads share a stream,
    /// and all but its first chunk become `more_frames`.
    ChunkHead pack_frames(ChunkHead head, ByteSpan payload, ByteWriter& out);
    /// The next chunk will be one that can be read without those before it.
    void end_stream() { stream_chunks_ = stream_bytes_ = 0; }

private:
    Compressor compressor_;
    std::size_t stream_chunks_ = 0;
    std::size_t stream_bytes_ = 0;
};

/// The bytes of a damaged file that hold no sound chunk: where each run of them begins, and where it ends.
using Holes = std::map<std::uint64_t, std::uint64_t>;

inline constexpr std::string_view mended_head_cause = "one bit of a chunk's head is wrong, and was put right";

/// Walks from chunk to chunk. A payload is read, and checked, only when it is asked for.
class ChunkReader {
public:
    /// With `holes`, which must outlive it, it steps over those, and mends any head that has one wrong bit.
    ChunkReader(const Source& source, std::uint64_t offset, const Holes* holes = nullptr);

    /// Moves to the next chunk. False where the file ends, even inside a chunk, and after an error.
    bool next();
    [[nodiscard]] const ChunkHead& head() const { return head_; }
    [[nodiscard]] bool head_was_mended() const { return mended_; }
    [[nodiscard]] std::uint64_t offset() const { return offset_; }
    [[nodiscard]] std::uint64_t end_offset() const { return end_offset_; }
    /// The whole chunk as it stands in the file, unchecked.
    ByteSpan stored() { return fetch(offset_, sizeof head_ + head_.stored_size); }
    /// Replaces `out` with this chunk's payload. False after an error. For `more_frames`, the payload of each earlier
    /// chunk of its stream must have been read, once.
    bool read_payload(ByteWriter& out);
    /// Replaces `out` with the snapshot that begins in this chunk, and moves on to its last piece.
    bool read_snapshot(Bytes& out);

    /// Records that this chunk is damaged, and gives false.
    bool fail(std::string_view cause);
    bool fail(const Error& error);
    [[nodiscard]] const Status& status() const { return status_; }
    /// Forgets an error, and has `next` look at `offset`. A stream of frames can go on from there.
    void resume_at(std::uint64_t offset);

private:
    ByteSpan fetch(std::uint64_t offset, std::size_t size);

    const Source* source_;
    const Holes* holes_;
    ChunkHead head_;
    bool mended_ = false;
    std::uint64_t offset_;
    std::uint64_t end_offset_;
    ByteWriter window_;
    std::uint64_t window_offset_ = 0;
    Decompressor frames_decompressor_;
    Decompressor other_decompressor_;
    Status status_;
};

}  // namespace lockstow::detail
