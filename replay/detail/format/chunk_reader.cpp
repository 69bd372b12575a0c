#include <lockstow/replay/detail/format/chunk.hpp>
#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>

#include <algorithm>
#include <bit>

namespace lockstow::detail {

namespace {

constexpr std::size_t read_ahead = 16384;

/// Puts a head right if one bit is wrong. Other damage passes for that once in 16 million times, and then the
/// payload's checksum fails.
bool mend_one_bit(ChunkHead& head) {
    auto bytes = ByteReader(bytes_of(head)).raw<std::array<std::uint8_t, sizeof head>>();
    for (std::uint8_t& byte : bytes) {
        const std::uint8_t found = byte;
        for (unsigned bit = 0; bit < 8; ++bit) {
            byte = static_cast<std::uint8_t>(found ^ (1U << bit));
            head = ByteReader(bytes).raw<ChunkHead>();
            if (head.head_checksum == checksum_of(head)) return true;
        }
        byte = found;
    }
    return false;
}

/// Whether a chunk begins a snapshot that belongs at another frame than its own.
bool is_misplaced(const ChunkHead& head, ByteSpan payload) {
    if (!begins_snapshot(head.kind)) return false;
    ByteReader in(payload);
    const auto snapshot = in.raw<SnapshotHeader>();
    return in.ok() && snapshot.signature == SnapshotHeader::expected_signature &&
           snapshot.frames_run != FrameCount::before(head.frame);
}

}  // namespace

ChunkReader::ChunkReader(const Source& source, std::uint64_t offset, const Holes* holes)
    : source_(&source), holes_(holes), offset_(offset), end_offset_(offset) {}

ByteSpan ChunkReader::fetch(std::uint64_t offset, std::size_t size) {
    if (offset < window_offset_ || offset + size > window_offset_ + window_.size()) {
        const auto wanted =
            static_cast<std::size_t>(std::min<std::uint64_t>(std::max(size, read_ahead), source_->size() - offset));
        window_.clear();
        window_offset_ = offset;
        status_ = source_->read(offset, {window_.extend(wanted), wanted});
    }
    return window_.span().subspan(static_cast<std::size_t>(offset - window_offset_), size);
}

bool ChunkReader::next() {
    while (holes_ != nullptr && holes_->contains(end_offset_)) end_offset_ = holes_->at(end_offset_);
    if (!status_ || end_offset_ > source_->size() || source_->size() - end_offset_ < sizeof head_) return false;
    offset_ = end_offset_;
    const ByteSpan bytes = fetch(offset_, sizeof head_);
    // After a power cut, a file may end in zeros that were never written.
    if (!status_ || std::all_of(bytes.begin(), bytes.end(), [](std::uint8_t byte) { return byte == 0; })) return false;
    head_ = ByteReader(bytes).raw<ChunkHead>();
    mended_ = head_.head_checksum != checksum_of(head_);
    if (mended_ && (holes_ == nullptr || !mend_one_bit(head_)))
        return fail("a chunk's head does not match its checksum");
    if (std::max(head_.size, head_.stored_size) > max_chunk_size ||
        head_.plain_size > std::min(head_.size, head_.stored_size)) {
        return fail("a chunk's sizes are impossible");
    }
    if (std::uint64_t{head_.frame.value} + (holds_frames(head_.kind) ? head_.count : 0U) > max_frames_run.value) {
        return fail("a chunk lies past the end of the longest match");
    }
    if (source_->size() - offset_ - sizeof head_ < head_.stored_size) return false;
    end_offset_ = offset_ + sizeof head_ + head_.stored_size;
    return true;
}

bool ChunkReader::read_payload(ByteWriter& out) {
    const ByteSpan body = stored().subspan(sizeof head_);
    if (!status_) return false;
    out.clear();
    out.bytes(body.first(head_.plain_size));
    Decompressor& decompressor = holds_frames(head_.kind) ? frames_decompressor_ : other_decompressor_;
    if (!decompressor.read(body.subspan(head_.plain_size), head_.size - head_.plain_size,
                           head_.kind == ChunkKind::more_frames, out)) {
        return fail("a chunk cannot be unpacked");
    }
    if (hash_bytes(out.span()) != head_.checksum) return fail("a chunk does not match its checksum");
    return !is_misplaced(head_, out.span()) || fail("a snapshot is of another frame than its chunk");
}

bool ChunkReader::read_snapshot(Bytes& out) {
    if (!begins_snapshot(head_.kind)) return fail("no snapshot begins here");
    out.clear();
    ByteWriter piece;
    for (ChunkHead last = head_;; last = head_) {
        if (head_.size > max_snapshot_size - out.size()) return fail("a snapshot is larger than 1 GiB");
        if (!read_payload(piece)) return false;
        out.insert(out.end(), piece.span().begin(), piece.span().end());
        if (last.count == 0) return true;
        bool found = next();
        while (found && head_.kind != ChunkKind::more) found = next();
        if (!found || head_.frame != last.frame || head_.count != last.count - 1) {
            return fail("a piece of a snapshot is missing");
        }
    }
}

bool ChunkReader::fail(std::string_view cause) { return fail(source_->damaged(offset_, cause)); }

bool ChunkReader::fail(const Error& error) {
    if (status_) status_ = error;
    return false;
}

void ChunkReader::resume_at(std::uint64_t offset) {
    status_ = {};
    offset_ = end_offset_ = offset;
}

}  // namespace lockstow::detail
