#include <lockstow/replay/detail/format/writer.hpp>
#include <lockstow/sim/core/wire.hpp>

#include <algorithm>

namespace lockstow::detail {

namespace {

constexpr std::uint32_t max_chunk_frames = 1000;
constexpr std::size_t full_chunk_size = std::size_t{512} << 10U;

}  // namespace

ReplayWriter::ReplayWriter(Sink& sink, ReplayHeader header)
    : sink_(sink),
      header_(std::move(header)),
      chunk_frames_(std::min(header_.game.frames_per_second, max_chunk_frames)),
      next_(header_.first_frame) {
    if (header_.first_frame != Frame{}) header_.from_snapshot = true;
    if (header_.setup.players == 0 || header_.setup.players > max_players)
        fail({"a match has 1 to 16 players", ErrorCode::bad_argument});
    if (chunk_frames_ == 0) fail({"a recording needs a frame rate", ErrorCode::bad_argument});
    index_builder_.index().last_hash = header_.start_hash;
    payload_.reserve(snapshot_piece_size);
    out_.reserve(2 * snapshot_piece_size);
}

void ReplayWriter::write_header() {
    write_preamble(out_);
    pack({.kind = ChunkKind::header}, encode_header(header_));
    send();
}

void ReplayWriter::write_frame(const RecordedFrame& frame) {
    LOCKSTOW_ASSERT(frame.frame == next_);
    ++next_;
    if (frame.frame >= max_frames_run) fail({"the match is longer than a recording can be", ErrorCode::over_limit});
    if (frame.inputs.size() > header_.setup.players)
        fail({"a frame has more inputs than the match has players", ErrorCode::bad_argument});
    if (!writing()) return;
    columns_.add(frame);
    if (header_.has_changes) encode(changes_, *frame.changes);
    index_builder_.index().last_hash = frame.hash;
    if (frame.result && !ending_.result) ending_ = {frame.result, frame.frame};
    ++frames_held_;

    if (writing_snapshot()) pack_piece();
    // Chunks end on whole seconds, so that two peers' recordings of one match have the same chunks.
    if (next_.value % chunk_frames_ == 0 || columns_.size() + changes_.size() >= full_chunk_size) pack_frames();
    send();
}

void ReplayWriter::begin_keyframe(FrameCount frames_run, ByteSpan snapshot) {
    LOCKSTOW_ASSERT(!writing_snapshot());
    if (snapshot.size() > max_snapshot_size)
        fail({"the state is larger than 1 GiB, and cannot be recorded", ErrorCode::over_limit});
    if (!writing()) return;
    snapshot_ = snapshot;
    piece_ = {.kind = ChunkKind::keyframe, .frame = frames_run.next()};
}

void ReplayWriter::write_resync(FrameCount frames_run, ByteSpan snapshot) {
    LOCKSTOW_ASSERT(frames_run.next() >= next_);
    flush();
    next_ = frames_run.next();
    begin_keyframe(frames_run, snapshot);
    piece_.kind = ChunkKind::resync;
    flush();
}

void ReplayWriter::write_mark(const Mark& mark) {
    pack({.kind = ChunkKind::mark, .frame = mark.frame}, encoded(mark));
    index_builder_.index().marks.push_back(mark);
    send();
}

void ReplayWriter::set_result(std::optional<MatchResult> result) {
    if (result != std::optional<MatchResult>(ending_.result)) ending_ = {result, std::nullopt};
}

void ReplayWriter::write_chunks(ByteSpan chunks) {
    indexed_ = false;
    if (writing()) status_ = sink_.write(chunks);
}

void ReplayWriter::write_snapshot_piece() {
    pack_piece();
    send();
}

void ReplayWriter::flush() {
    while (writing_snapshot()) write_snapshot_piece();
    pack_frames();
    send();
}

Status ReplayWriter::finish() {
    flush();
    if (ending_.result) pack({.kind = ChunkKind::result, .frame = next_}, encoded(ending_));
    send();
    const std::uint64_t index_offset = indexed_ ? sent_ : 0;
    payload_.clear();
    encode(payload_, index_builder_.index());
    payload_.raw(stored_hash_);
    if (ending_.result) encode(payload_, ending_);
    if (indexed_) pack({.kind = ChunkKind::index}, payload_.span());
    pack({.kind = ChunkKind::end, .plain_size = sizeof index_offset}, bytes_of(index_offset));
    send();
    if (writing()) status_ = sink_.close();
    finished_ = true;
    return status_;
}

void ReplayWriter::fail(Error error) {
    if (status_) status_ = std::move(error);
}

void ReplayWriter::pack(const ChunkHead& head, ByteSpan payload) {
    if (payload.size() > max_chunk_size)
        fail({"a frame holds more than 256 MiB, and cannot be recorded", ErrorCode::over_limit});
    if (!writing()) return;
    const std::size_t start = out_.size();
    const ChunkHead packed = head.kind == ChunkKind::frames ? frame_packer_.pack_frames(head, payload, out_)
                                                            : other_packer_.pack(head, payload, out_);
    index_builder_.note(packed, sent_ + start);
    stored_hash_ = chain_stored(stored_hash_, out_.span().subspan(start));
}

void ReplayWriter::pack_piece() {
    const ByteSpan piece = snapshot_.first(std::min(snapshot_.size(), snapshot_piece_size));
    snapshot_ = snapshot_.subspan(piece.size());
    piece_.count = static_cast<std::uint16_t>((snapshot_.size() + snapshot_piece_size - 1) / snapshot_piece_size);
    pack(piece_, piece);
    piece_.kind = ChunkKind::more;
}

void ReplayWriter::pack_frames() {
    if (frames_held_ == 0) return;
    ChunkHead head{.kind = ChunkKind::changes, .count = frames_held_, .frame = next_ - frames_held_};
    // Changes go first, so that a file cut anywhere has them for every frame that it has.
    if (header_.has_changes) pack(head, changes_.span());
    head.kind = ChunkKind::frames;
    head.plain_size = static_cast<std::uint32_t>(columns_.take(payload_));
    pack(head, payload_.span());
    changes_.clear();
    frames_held_ = 0;
}

void ReplayWriter::send() {
    if (out_.size() == 0) return;
    if (writing()) status_ = sink_.write(out_.span());
    sent_ += out_.size();
    out_.clear();
}

}  // namespace lockstow::detail
