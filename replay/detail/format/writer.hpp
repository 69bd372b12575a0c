#pragma once

#include <lockstow/replay/detail/format/columns.hpp>
#include <lockstow/replay/detail/format/index.hpp>
#include <lockstow/replay/files.hpp>

namespace lockstow::detail {

/// Lays frames and snapshots out as chunks. After its first error it writes nothing more.
class ReplayWriter {
public:
    /// The header has its schema, first frame and start hash.
    ReplayWriter(Sink& sink, ReplayHeader header);
    ReplayWriter(const ReplayWriter&) = delete;
    ReplayWriter& operator=(const ReplayWriter&) = delete;

    void write_header();
    /// The frame must be `next_frame()`, and have its changes if the replay does.
    void write_frame(const RecordedFrame& frame);
    /// Adds a snapshot of the state after `frames_run` frames, all of which have been written. It goes out in pieces,
    /// one with each frame, so that no frame pays for all of it; its bytes must stay as they are while
    /// `writing_snapshot()`.
    void begin_keyframe(FrameCount frames_run, ByteSpan snapshot);
    [[nodiscard]] bool writing_snapshot() const { return !snapshot_.empty(); }
    /// Writes its next piece without waiting for a frame.
    void write_snapshot_piece();
    /// Goes on from `frames_run`, which is not before `next_frame()`, in the state of `snapshot`.
    void write_resync(FrameCount frames_run, ByteSpan snapshot);
    /// What is written from here on can be read without what came before.
    void end_stream() { frame_packer_.end_stream(); }
    void write_mark(const Mark& mark);
    /// In place of the first that a frame gave. `finish` writes it.
    void set_result(std::optional<MatchResult> result);
    void set_ending(const Ending& ending) { ending_ = ending; }
    /// Copies chunks that another writer made. The replay then gets no index.
    void write_chunks(ByteSpan chunks);
    void flush();
    Status finish();

    [[nodiscard]] const ReplayHeader& header() const { return header_; }
    [[nodiscard]] const Ending& ending() const { return ending_; }
    [[nodiscard]] Frame next_frame() const { return next_; }
    [[nodiscard]] FrameCount frames_run() const { return FrameCount::before(next_); }
    [[nodiscard]] Hash last_hash() { return index_builder_.index().last_hash; }
    [[nodiscard]] bool writing() const { return status_ && !finished_; }
    [[nodiscard]] const Status& status() const { return status_; }
    void fail(Error error);

private:
    void pack(const ChunkHead& head, ByteSpan payload);
    void pack_piece();
    void pack_frames();
    void send();

    Sink& sink_;
    ReplayHeader header_;
    ColumnWriter columns_{header_};
    IndexBuilder index_builder_{header_.first_frame};
    ChunkPacker frame_packer_;
    ChunkPacker other_packer_;
    ByteWriter changes_;
    ByteWriter payload_;
    ByteWriter out_;
    std::uint64_t sent_ = 0;
    Hash stored_hash_ = 0;
    std::uint32_t chunk_frames_;
    std::uint16_t frames_held_ = 0;
    Frame next_;
    ByteSpan snapshot_;  ///< what is still to be written
    ChunkHead piece_;
    Ending ending_;
    bool indexed_ = true;
    bool finished_ = false;
    Status status_;
};

}  // namespace lockstow::detail
