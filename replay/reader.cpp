#include <lockstow/replay/detail/format/columns.hpp>
#include <lockstow/replay/detail/format/survey.hpp>
#include <lockstow/replay/reader.hpp>
#include <lockstow/sim/core/wire.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow {

using detail::ChunkKind;

namespace {

/// Whether every chunk is as it was written, which is much quicker to see than what is in them.
bool matches_its_index(const detail::OpenReplay& file) {
    if (!file.stored_hash || !file.header_faults.empty()) return false;
    detail::ChunkReader chunks(*file.source, detail::preamble_size);
    Hash chain = 0;
    while (chunks.next() && chunks.head().kind != ChunkKind::index)
        chain = detail::chain_stored(chain, chunks.stored());
    return chain == file.stored_hash && chunks.next() && chunks.end_offset() == file.source->size();
}

}  // namespace

Result<Replay> Replay::open(const std::string& path) {
    auto source = detail::Source::open(path);
    if (!source) return source.error();
    auto file = detail::OpenReplay::open(std::move(*source));
    if (!file) return file.error();
    return Replay(*file);
}

Result<Replay> Replay::from_bytes(Bytes bytes, std::string name) {
    auto file = detail::OpenReplay::open(std::make_unique<detail::Source>(std::move(name), std::move(bytes)));
    if (!file) return file.error();
    return Replay(*file);
}

const std::string& Replay::name() const { return file_->source->name(); }
const ReplayHeader& Replay::header() const { return file_->header; }
std::uint64_t Replay::size_bytes() const { return file_->source->size(); }
bool Replay::complete() const { return file_->complete; }
Frame Replay::end_frame() const { return file_->index.end_frame; }
std::uint32_t Replay::frames() const { return file_->index.frames; }
std::optional<MatchResult> Replay::result() const { return file_->ending.result; }
Hash Replay::last_hash() const { return file_->index.last_hash; }
const std::vector<Mark>& Replay::marks() const { return file_->index.marks; }
const std::vector<Keyframe>& Replay::keyframes() const { return file_->index.keyframes; }

const Keyframe& Replay::keyframe_before(FrameCount frames_run) const {
    const auto found = std::find_if(keyframes().rbegin(), keyframes().rend(), [&](const Keyframe& keyframe) {
        return keyframe.frames_run < frames_run || (keyframe.frames_run == frames_run && !keyframe.resync);
    });
    return found != keyframes().rend() ? *found : keyframes().front();
}

Result<Bytes> Replay::snapshot(const Keyframe& keyframe) const { return file_->read_snapshot(keyframe); }

Result<StateImage> Replay::image(FrameCount frames_run) const {
    if (frames_run < start() || frames_run > end()) {
        if (damage() != nullptr && damage()->loss_at(frames_run.last())) return missing(frames_run.last());
        if (frames() == 0) return Error{"it has no frames", ErrorCode::not_found}.in(name());
        return Error{fmt::format("{}: it has frames {} to {}", name(), first_frame().value, end_frame().value - 1),
                     ErrorCode::not_found};
    }
    const Keyframe& keyframe = keyframe_before(frames_run);
    const Result<Bytes> bytes = snapshot(keyframe);
    if (!bytes) return bytes.error();
    Result<StateImage> state = StateImage::from_snapshot(*bytes);
    if (!state) return state.error().in(name());
    if (keyframe.frames_run == frames_run) return state;
    if (!header().has_changes) return Error{"it has no change track", ErrorCode::unsupported}.in(name());

    FrameReader reader(*this, keyframe.frames_run.next(), ReadChanges::yes);
    while (const RecordedFrame* frame = reader.next()) {
        if (frame->frame >= frames_run.next()) break;
        if (!frame->resync.empty()) state = StateImage::from_snapshot(frame->resync);
        if (!state) return state.error().in(name());
        if (Status applied = state->apply(*frame->changes); !applied) return applied.error().in(name());
        state->hash = frame->hash;
        state->frames_run = FrameCount::after(frame->frame);
        if (state->frames_run == frames_run) return state;
    }
    if (!reader.status()) return reader.status().error();
    return missing(frames_run.last());
}

Status Replay::check() const {
    if (file_->damage) return file_->salvaged ? Status() : file_->damage->faults.front();
    if (!file_->passed_check && !matches_its_index(*file_)) {
        const Result<detail::Survey> survey = detail::Survey::of(*file_);
        if (!survey) return survey.error();
        if (!survey->faults.empty()) return survey->faults.front();
    }
    file_->passed_check = true;
    return {};
}

Result<Replay> Replay::salvage(Needs needs, const GameFactory& factory) const {
    if (!file_->damage && check()) return *this;
    const auto opened = detail::OpenReplay::open_ends(file_->source);
    if (!opened) return opened.error();
    Result<detail::Survey> survey = detail::Survey::of(**opened);
    if (!survey) return survey.error();
    if (survey->faults.empty()) return Error{"it changed while it was read", ErrorCode::io}.in(name());
    (*opened)->salvaged = true;
    if (Status kept = keep_what_is_sound(**opened, std::move(*survey), needs, factory); !kept) return kept.error();
    return Replay(*opened);
}

const Damage* Replay::damage() const { return file_->damage ? &*file_->damage : nullptr; }

Error Replay::missing(Frame frame) const {
    if (const std::optional<FrameSpan> lost = file_->damage ? file_->damage->loss_at(frame) : std::nullopt) {
        return file_->damage->faults.front().followed_by(
            fmt::format("; that leaves it without frames {} to {}", lost->first.value, lost->end.value - 1));
    }
    return {fmt::format("{}: a resynchronisation skipped frame {}", name(), frame.value), ErrorCode::not_found};
}

Frame Replay::same_until(const Replay& other) const {
    if (file_->damage || other.file_->damage) return {};
    const auto& ours = file_->index.seek_points;
    const auto& theirs = other.file_->index.seek_points;
    Frame same;
    auto candidate = theirs.begin();
    for (const detail::SeekPoint& seek_point : ours) {
        while (candidate != theirs.end() && candidate->frame < seek_point.frame) ++candidate;
        if (candidate == theirs.end()) break;
        if (candidate->frame == seek_point.frame && candidate->chain == seek_point.chain) same = seek_point.frame;
    }
    return same;
}

struct FrameReader::State {
    State(std::shared_ptr<const detail::OpenReplay> replay, Frame first, bool changes)
        : file(std::move(replay)),
          chunks(file->chunks_at(file->body_offset)),
          columns(file->header, file->version),
          from(first),
          end(file->index.end_frame),
          wants_changes(changes) {
        if (file->damage) choose_stretch();
        const detail::SeekPoint start = file->seek_point_for(from);
        expected = start.frame;
        if (chunks.status()) chunks.resume_at(start.offset);
    }

    /// In a damaged replay, one `State` reads one stretch: the first that has frames from `from` on.
    void choose_stretch() {
        const auto stretch = std::find_if(file->stretches.begin(), file->stretches.end(),
                                          [&](const detail::Stretch& one) { return one.span.end > from; });
        if (stretch == file->stretches.end()) {
            end = {};
            return;
        }
        if (from < stretch->span.first && !file->salvaged) chunks.fail(file->damage->faults.front());
        from = std::max(from, stretch->span.first);
        end = stretch->span.end;
        if (!stretch->state || from != stretch->span.first) return;
        Result<Bytes> state = file->read_snapshot(*stretch->state);
        if (!state) chunks.fail(state.error());
        if (state) resync = std::move(*state);
        resync_frame = from;
    }

    /// Call after the last frame of a stretch. Whether to go on with another.
    bool may_pass_damage() {
        if (!file->damage || !chunks.status()) return false;
        const bool more = end != Frame{} && end < file->index.end_frame;
        if (file->salvaged) return more;
        const bool end_is_lost = file->damage->unknown_from || file->damage->loss_at(file->index.end_frame);
        return (more || end_is_lost) && chunks.fail(file->damage->faults.front());
    }

    /// Moves to the next chunk of frames that are wanted.
    bool next_chunk() {
        while (expected < end && chunks.next()) {
            const detail::ChunkHead head = chunks.head();
            const bool wanted = head.frame + head.count > from;
            if (head.kind == ChunkKind::resync) {
                if (head.frame < expected) return chunks.fail("a resynchronisation goes back in time");
                expected = head.frame;
                if (head.frame < from) continue;
                resync_frame = head.frame;
                if (!chunks.read_snapshot(resync)) return false;
            } else if (head.kind == ChunkKind::changes && wants_changes && wanted) {
                if (!chunks.read_payload(changes_payload)) return false;
                changes_reader = ByteReader(changes_payload.span());
            } else if (detail::holds_frames(head.kind)) {
                // The first chunk of a recording's last minutes may begin before their keyframe.
                const bool leads_in = expected == file->header.first_frame && head.frame < expected;
                const bool after_loss = file->damage && head.frame > expected && head.frame <= from;
                if (head.frame != expected && !leads_in && !after_loss)
                    return chunks.fail("frames are missing or out of order");
                expected = head.frame + head.count;
                if (head.kind == ChunkKind::frames) unread_stream = chunks.offset();
                if (!wanted) continue;
                if (!read_stream()) return false;
                columns.start(head, payload.span());
                return true;
            }
        }
        return expected < end && chunks.fail("frames are missing");
    }

    /// Reads this chunk's payload, after any earlier ones of its stream that were passed over.
    bool read_stream() {
        const std::uint64_t here = chunks.offset();
        if (const std::uint64_t start = std::exchange(unread_stream, 0); start != 0 && start != here) {
            chunks.resume_at(start);
            while (chunks.next() && chunks.offset() != here) {
                if (detail::holds_frames(chunks.head().kind)) chunks.read_payload(payload);
            }
        }
        return chunks.status() && chunks.read_payload(payload);
    }

    RecordedFrame* next_frame() {
        RecordedFrame* frame = columns.next();
        while (frame == nullptr && columns.ok() && next_chunk()) frame = columns.next();
        if (!columns.ok()) chunks.fail("its frames cannot be read");
        if (frame == nullptr || !wants_changes) return frame;
        FrameChanges& read = frame_changes;
        detail::Decoder{changes_reader}(read.frame, read.causes, read.rows, read.fields);
        read.has_object_bytes = false;
        if (file->version >= 3) detail::Decoder{changes_reader}(read.objects, read.has_object_bytes);
        frame->changes = &frame_changes;
        if (changes_reader.ok() && frame_changes.frame == frame->frame) return frame;
        chunks.fail("its changes cannot be read");
        return nullptr;
    }

    std::shared_ptr<const detail::OpenReplay> file;
    detail::ChunkReader chunks;
    detail::ColumnReader columns;
    Frame from;
    Frame end;
    Frame expected;
    bool wants_changes;
    std::uint64_t unread_stream = 0;  ///< where the stream begins, while none of it has been read
    ByteWriter payload;
    ByteWriter changes_payload;
    ByteReader changes_reader{{}};
    FrameChanges frame_changes;
    Bytes resync;
    Frame resync_frame;
};

FrameReader::FrameReader(const Replay& replay, Frame from, ReadChanges changes)
    : state_(std::make_unique<State>(replay.file_, std::max(from, replay.first_frame()),
                                     changes == ReadChanges::yes && replay.header().has_changes)) {}

FrameReader::FrameReader(FrameReader&&) noexcept = default;
FrameReader& FrameReader::operator=(FrameReader&&) noexcept = default;
FrameReader::~FrameReader() = default;

const RecordedFrame* FrameReader::next() {
    while (status()) {
        RecordedFrame* const frame = state_->next_frame();
        if (frame == nullptr) {
            if (!state_->may_pass_damage()) break;
            state_ = std::make_unique<State>(state_->file, state_->end, state_->wants_changes);
            continue;
        }
        if (frame->frame < state_->from) continue;
        if (frame->frame == state_->resync_frame) frame->resync = state_->resync;
        frame->result = state_->file->ending.result_of(frame->frame);
        return frame;
    }
    return nullptr;
}

const Status& FrameReader::status() const { return state_->chunks.status(); }

}  // namespace lockstow
