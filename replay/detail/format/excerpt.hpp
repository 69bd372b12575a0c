#pragma once

#include <lockstow/replay/detail/format/writer.hpp>

namespace lockstow::detail {

/// The header of a short replay with changes, which begins with a snapshot of `start`.
ReplayHeader excerpt_header(ReplayHeader header, const StateImage& start);
/// Writes that replay's next frame.
void write_stored_frame(ReplayWriter& writer, const StoredFrame& frame);

/// Writes such a replay in memory, from plain data.
class ExcerptWriter {
public:
    ExcerptWriter(ReplayHeader header, const StateImage& start);

    void add(const StoredFrame& frame) { write_stored_frame(writer_, frame); }
    /// Leaves out the frames up to `state`.
    void skip_to(const StateImage& state) { writer_.write_resync(state.frames_run, state.to_snapshot()); }
    Result<Bytes> finish();

private:
    Bytes bytes_;
    std::unique_ptr<Sink> sink_ = memory_sink(bytes_);
    ReplayWriter writer_;
};

}  // namespace lockstow::detail
