#pragma once

#include <lockstow/replay/detail/format/writer.hpp>

namespace lockstow::detail {

/// Writes a short replay with changes, in memory, from plain data.
class ExcerptWriter {
public:
    ExcerptWriter(ReplayHeader header, const StateImage& start);

    void add(const StoredFrame& frame);
    /// Leaves out the frames up to `state`.
    void skip_to(const StateImage& state) { writer_.write_resync(state.frames_run, state.to_snapshot()); }
    Result<Bytes> finish();

private:
    Bytes bytes_;
    std::unique_ptr<Sink> sink_ = memory_sink(bytes_);
    ReplayWriter writer_;
};

}  // namespace lockstow::detail
