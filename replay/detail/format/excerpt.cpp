#include <lockstow/replay/detail/format/excerpt.hpp>
#include <lockstow/replay/recorder.hpp>

namespace lockstow::detail {

ReplayHeader excerpt_header(ReplayHeader header, const StateImage& start) {
    header.schema = start.schema;
    header.first_frame = start.frames_run.next();
    header.start_hash = start.hash;
    header.has_changes = true;
    header.from_snapshot = true;
    return header;
}

ExcerptWriter::ExcerptWriter(ReplayHeader header, const StateImage& start)
    : writer_(*sink_, excerpt_header(std::move(header), start)) {
    writer_.write_header();
    const Bytes snapshot = start.to_snapshot();
    writer_.begin_keyframe(start.frames_run, snapshot);
    writer_.flush();
}

void write_stored_frame(ReplayWriter& writer, const StoredFrame& frame) {
    std::vector<Input> seats;
    for (const auto& input : frame.inputs) seats.push_back({input.has_value(), input ? *input : ByteSpan{}});
    FrameChanges changes = frame.changes;
    changes.frame = writer.next_frame();
    writer.write_frame({.frame = writer.next_frame(),
                        .hash = frame.hash,
                        .inputs = seats,
                        .commands = frame.commands,
                        .outcomes = frame.outcomes,
                        .track_hash = frame.track_hash,
                        .events = frame.events,
                        .changes = &changes,
                        .result = frame.result});
}

Result<Bytes> ExcerptWriter::finish() {
    if (Status finished = writer_.finish(); !finished) return finished.error();
    return std::move(bytes_);
}

}  // namespace lockstow::detail

namespace lockstow {

Result<Bytes> write_excerpt(ReplayHeader header, const StateImage& start, std::span<const StoredFrame> frames) {
    detail::ExcerptWriter excerpt(std::move(header), start);
    for (const StoredFrame& frame : frames) excerpt.add(frame);
    return excerpt.finish();
}

}  // namespace lockstow
