#include <lockstow/replay/detail/format/columns.hpp>
#include <lockstow/replay/detail/format/survey.hpp>
#include <lockstow/sim/core/wire.hpp>

#include <algorithm>

namespace lockstow::detail {

namespace {

constexpr std::uint64_t end_chunk_size = sizeof(ChunkHead) + sizeof(std::uint64_t);

struct HeaderFields {
    ReplayHeader header;

    template <class Archive>
    void serialize(Archive& archive) {
        GameInfo& game = header.game;
        bool inputs_are_held = game.input_style == InputStyle::held;
        archive(game.id, game.rules_version, game.build, game.frames_per_second, inputs_are_held,
                game.inputs_are_commands, game.content_hash, header.setup, header.metadata, header.names,
                header.has_commands, header.has_changes, header.has_outcomes, header.from_snapshot, header.schema,
                header.first_frame, header.start_hash);
        game.input_style = inputs_are_held ? InputStyle::held : InputStyle::commands;
    }
};

/// Decodes a payload, which may end before any of `later`. What follows the known fields is left for later versions to
/// use.
template <class T, class... Later>
bool read_fields(ChunkReader& chunks, T& value, Later&... later) {
    ByteWriter payload;
    if (!chunks.read_payload(payload)) return false;
    ByteReader in(payload.span());
    decode(in, value);
    ((in.rest().empty() ? void() : decode(in, later)), ...);
    return in.ok() || chunks.fail("a chunk's fields cannot be read");
}

Status read_header(OpenReplay& replay) {
    ChunkReader chunks(*replay.source, preamble_size, &replay.holes);
    if (!chunks.next()) {
        return chunks.status() ? Error{"cut short inside its header", ErrorCode::damaged}.in(replay.source->name())
                               : chunks.status();
    }
    if (chunks.head_was_mended())
        replay.header_faults.push_back(replay.source->damaged(preamble_size, mended_head_cause));
    HeaderFields fields;
    if (chunks.head().kind != ChunkKind::header) chunks.fail("the header is missing");
    if (!chunks.status() || !read_fields(chunks, fields, fields.header.game.exact_rate)) return chunks.status();
    replay.header = std::move(fields.header);
    replay.body_offset = chunks.end_offset();

    const ReplayHeader& header = replay.header;
    if (header.setup.players == 0 || header.setup.players > max_players) chunks.fail("a match has 1 to 16 players");
    if (header.first_frame > max_frames_run) chunks.fail("it begins past the end of the longest match");
    const FrameRate rate = header.game.frame_rate();
    if (header.game.frames_per_second == 0 || rate.frames == 0 || rate.seconds == 0) chunks.fail("the frame rate is 0");
    if (const Status schema = check_schema(header.schema); !schema) chunks.fail(schema.error().message);
    return chunks.status();
}

/// Reads the index chunk, if there is one that can be trusted.
bool read_index(OpenReplay& replay) {
    const Source& source = *replay.source;
    if (source.size() < replay.body_offset + end_chunk_size) return false;
    ChunkReader end(source, source.size() - end_chunk_size);
    ByteWriter payload;
    if (!end.next() || end.head().kind != ChunkKind::end || !end.read_payload(payload)) return false;
    ChunkReader index(source, ByteReader(payload.span()).raw<std::uint64_t>());
    // An index that does not lead up to the end chunk belongs to other bytes than these.
    if (!index.next() || index.head().kind != ChunkKind::index || index.end_offset() != end.offset() ||
        !index.read_payload(payload)) {
        return false;
    }
    ByteReader in(payload.span());
    decode(in, replay.index);
    if (in.rest().size() >= sizeof(Hash)) replay.stored_hash = in.raw<Hash>();
    if (replay.stored_hash && !in.rest().empty()) decode(in, replay.ending);
    return replay.complete = in.ok() && replay.index.end_frame <= max_frames_run;
}

/// Makes the index of a sound file that has none.
void index_from_heads(OpenReplay& replay, Survey survey) {
    ChunkReader chunks(*replay.source, replay.body_offset);
    IndexBuilder builder(replay.header.first_frame);
    while (chunks.next()) builder.note(chunks.head(), chunks.offset());
    replay.index = std::move(builder.index());
    replay.index.marks = std::move(survey.marks);
    replay.index.last_hash = replay.header.start_hash;
    replay.ending = survey.ending;
    replay.complete = survey.complete;
    replay.passed_check = true;
}

}  // namespace

IndexBuilder::IndexBuilder(Frame first_frame) {
    index_.end_frame = first_frame;
    index_.keyframes.reserve(max_index_entries);
    index_.seek_points.reserve(max_index_entries);
}

template <class Entry>
void IndexBuilder::add(std::vector<Entry>& entries, Spacing& spacing, const Entry& entry) {
    if (spacing.seen++ % spacing.stride != 0) return;
    if (entries.size() == max_index_entries) {
        for (std::size_t i = 1; i < max_index_entries / 2; ++i) entries[i] = entries[2 * i];
        entries.resize(max_index_entries / 2);
        spacing.stride *= 2;
    }
    entries.push_back(entry);
}

void IndexBuilder::note(const ChunkHead& head, std::uint64_t offset) {
    if (holds_frames(head.kind)) {
        const Frame end = head.frame + head.count;
        if (end <= index_.end_frame) return;
        index_.frames += end - std::max(head.frame, index_.end_frame);
        index_.end_frame = end;
        if (head.kind == ChunkKind::frames && after_frames_.offset != 0) {
            add(index_.seek_points, seek_point_spacing_, after_frames_);
        }
        after_frames_ = {end, offset + sizeof head + head.stored_size,
                         hash_part(after_frames_.chain, end.value, head.checksum)};
    } else if (begins_snapshot(head.kind) || head.kind == ChunkKind::more) {
        if (head.kind != ChunkKind::more)
            unfinished_ = {FrameCount::before(head.frame), offset, head.kind == ChunkKind::resync};
        if (head.count == 0) add(index_.keyframes, keyframe_spacing_, unfinished_);
    }
}

Result<std::shared_ptr<OpenReplay>> OpenReplay::open_ends(std::shared_ptr<const Source> source) {
    // A file with a wrong signature is a replay all the same if a sound header follows.
    const Status signature = source->check_signature();
    const Result<std::uint32_t> version = source->read_version();
    if (!version) return signature ? version.error() : signature.error();
    auto replay = std::make_shared<OpenReplay>();
    replay->source = std::move(source);
    replay->version = *version;
    if (!signature) replay->header_faults.push_back(replay->source->damaged(0, "its signature is wrong"));
    if (Status status = read_header(*replay); !status) return signature ? status.error() : signature.error();
    if (read_index(*replay) && replay->stored_hash.has_value() != (*version >= 2)) {
        return replay->source->damaged(preamble_size - sizeof *version,
                                       "its index is of another version of the format");
    }
    return replay;
}

Result<std::shared_ptr<const OpenReplay>> OpenReplay::open(std::shared_ptr<const Source> source) {
    const Result<std::shared_ptr<OpenReplay>> opened = open_ends(std::move(source));
    if (!opened) return opened.error();
    const std::shared_ptr<OpenReplay>& replay = *opened;
    if (!replay->complete) {
        // The heads alone cannot be trusted: a chunk that was cut short may hide the start of another recording.
        Result<Survey> survey = Survey::of(*replay);
        if (!survey) return survey.error();
        if (!survey->faults.empty()) {
            if (Status kept = keep_what_is_sound(*replay, std::move(*survey), Needs::inputs, {}); !kept)
                return kept.error();
            return replay;
        }
        index_from_heads(*replay, std::move(*survey));
        if (replay->index.frames != 0 && !replay->read_last_hash()) {
            return Error{"its last frames cannot be read", ErrorCode::damaged}.in(replay->source->name());
        }
    }

    ReplayIndex& index = replay->index;
    const Frame first = replay->header.first_frame;
    // A keyframe or a mark is written ahead of the chunk with its frame, which a crash may have lost.
    std::erase_if(index.keyframes,
                  [&](const Keyframe& keyframe) { return keyframe.frames_run.next() > index.end_frame; });
    std::erase_if(index.marks, [&](const Mark& mark) { return mark.frame < first; });
    if (index.keyframes.empty() || index.keyframes.front().frames_run.next() != first) {
        return Error{"cut short inside its starting state", ErrorCode::damaged}.in(replay->source->name());
    }
    return replay;
}

SeekPoint OpenReplay::seek_point_for(Frame frame) const {
    SeekPoint start{header.first_frame, body_offset};
    for (auto next = index.seek_points.begin(); next != index.seek_points.end() && next->frame <= frame; ++next) {
        start = *next;
    }
    return start;
}

Result<Bytes> OpenReplay::read_snapshot(const Keyframe& keyframe) const {
    if (damage && keyframe.offset == not_in_file) {
        if (remade_start.empty()) return damage->faults.front().followed_by("; its starting state is lost");
        return remade_start;
    }
    ChunkReader chunks = chunks_at(keyframe.offset);
    if (!chunks.next() || chunks.head().frame != keyframe.frames_run.next()) chunks.fail("a keyframe is missing");
    Bytes bytes;
    if (!chunks.status() || !chunks.read_snapshot(bytes)) return chunks.status().error();
    return bytes;
}

bool OpenReplay::read_last_hash() {
    ChunkReader chunks = chunks_at(seek_point_for(index.end_frame - 1).offset);
    ByteWriter payload;
    ColumnReader columns(header, version);
    while (chunks.next()) {
        if (!holds_frames(chunks.head().kind) || !chunks.read_payload(payload)) continue;
        columns.start(chunks.head(), payload.span());
        while (const RecordedFrame* frame = columns.next()) {
            index.last_hash = frame->hash;
            if (frame->frame + 1 == index.end_frame) return true;
        }
    }
    return false;
}

Bytes encode_header(const ReplayHeader& header) {
    ByteWriter out;
    encode(out, HeaderFields{header});
    if (header.game.exact_rate) encode(out, header.game.exact_rate);
    return to_bytes(out.span());
}

}  // namespace lockstow::detail
