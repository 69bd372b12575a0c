#include <lockstow/replay/detail/format/chunk.hpp>
#include <lockstow/replay/detail/format/writer.hpp>
#include <lockstow/replay/verify.hpp>

#include <boost/test/unit_test.hpp>

#include <set>

#include "orchard.hpp"

BOOST_AUTO_TEST_SUITE(damage_suite)

using namespace lockstow;
using namespace lockstow::test;
using lockstow::detail::ChunkHead;
using lockstow::detail::ChunkKind;

struct PlacedChunk {
    ChunkHead head;
    std::size_t first = 0;
    std::size_t end = 0;
};

std::string text_of_frame(const RecordedFrame& frame) {
    std::string text = hash_to_string(frame.hash);
    for (const Input& input : frame.inputs) text += (input.present ? "+" : "-") + std::string(as_text(input.bytes));
    return frame.changes != nullptr ? text + std::to_string(frame.changes->rows.size()) : text;
}

/// A sound recording of 96 frames, and what is where in it. It is in miniature: a chunk has 4 frames and a stream 16,
/// keyframes fall inside chunks, and two resynchronisations change the state, one of them with a gap.
struct Sample {
    Sample(bool changes, bool complete, std::uint64_t variant = 0) {
        const auto game = must(orchard().factory(orchard_setup()));
        Store& store = game->store();
        store.trace_objects(true);
        ReplayHeader header = ReplayHeader::of(*game, orchard_setup());
        header.has_changes = changes;
        header.schema = store.schema();
        header.start_hash = store.hash();
        const auto sink = memory_sink(bytes);
        lockstow::detail::ReplayWriter writer(*sink, header);
        writer.write_header();
        Bytes snapshot;
        while (store.frame().value < 96) {
            const std::uint32_t now = store.frame().value;
            if (now % 16 == 0) writer.end_stream();
            if (now % 22 == 0) writer.begin_keyframe(writer.frames_run(), snapshot = store.save());
            if (now == 0) writer.flush();
            if (now == 30) writer.write_mark({Frame{29}, "here"});
            if (now == 40 || now == 72) {
                const auto other = must(orchard().factory(orchard_setup()));
                while (other->store().frame().value < (now == 40 ? 40 : 76)) {
                    other->advance(OrchardInputs(other->store().frame(), now + 1));
                }
                BOOST_REQUIRE(!!store.load(other->store().save()));
                writer.write_resync(FrameCount::before(store.frame()), snapshot = store.save());
            }
            const Frame frame = store.frame();
            const OrchardInputs seats(frame, variant);
            const Inputs inputs = seats;
            game->advance(inputs);
            RecordedFrame recorded = RecordedFrame::of(store, frame, inputs);
            const FrameChanges written = store.changes_of(frame);
            hashes[frame] = recorded.hash;
            frames[frame] = text_of_frame(recorded);
            recorded.changes = &written;
            frames_with_changes[frame] = changes ? text_of_frame(recorded) : frames[frame];
            writer.write_frame(recorded);
            if (store.frame().value % 4 == 0) writer.flush();
        }
        if (complete) BOOST_REQUIRE(!!writer.finish());

        const lockstow::detail::Source source("", bytes);
        for (lockstow::detail::ChunkReader reader(source, lockstow::detail::preamble_size); reader.next();) {
            chunks.push_back({reader.head(), static_cast<std::size_t>(reader.offset()),
                              static_cast<std::size_t>(reader.end_offset())});
        }
    }

    [[nodiscard]] const PlacedChunk& chunk(ChunkKind kind, std::uint32_t frame) const {
        return *std::find_if(chunks.begin(), chunks.end(), [&](const PlacedChunk& one) {
            return one.head.kind == kind && one.head.frame.value == frame;
        });
    }

    Bytes bytes;
    std::vector<PlacedChunk> chunks;
    std::map<Frame, Hash> hashes;
    std::map<Frame, std::string> frames;
    std::map<Frame, std::string> frames_with_changes;
};

/// A sample after random harm, and which of its bytes were touched.
struct Harmed {
    Harmed(const Sample& sample, const Bytes& other_recording, Random& random)
        : bytes(sample.bytes), touched(bytes.size()) {
        const std::size_t body = sample.chunks.front().end;
        const auto place = [&] { return random.between<std::size_t>(body, touched.size() - 1); };
        const auto touch = [&](std::size_t first, std::size_t end) {
            for (std::size_t at = first; at < std::min(end, touched.size()); ++at) touched[at] = true;
        };
        for (std::uint64_t flips = random.below(3); flips > 0; --flips) {
            // Half of them in heads, which are few of the bytes.
            const PlacedChunk& chunk = sample.chunks[random.between<std::size_t>(1, sample.chunks.size() - 1)];
            const std::size_t at = random.chance(1, 2) ? chunk.first + random.between<std::size_t>(0, 31) : place();
            bytes[at] ^= static_cast<std::uint8_t>(1U << random.below(8));
            touch(at, at + 1);
        }
        if (random.chance(1, 4)) {
            const std::size_t first = place();
            const std::size_t end = std::min(bytes.size(), first + random.between<std::size_t>(1, 600));
            const bool zeros = random.chance(1, 2);
            for (std::size_t at = first; at < end; ++at) bytes[at] = zeros ? 0 : random.between<std::uint8_t>(0, 255);
            touch(first, end);
        }
        if (random.chance(1, 2)) {
            const std::size_t first = place();
            const std::size_t end = std::min(
                bytes.size(), random.chance(1, 2) ? bytes.size() : first + random.between<std::size_t>(1, 600));
            bytes.erase(bytes.begin() + static_cast<std::ptrdiff_t>(first),
                        bytes.begin() + static_cast<std::ptrdiff_t>(end));
            touch(first, end);
        }
        const std::uint64_t tail = random.below(6);
        if (tail == 0) bytes.insert(bytes.end(), other_recording.begin(), other_recording.end());
        if (tail == 1) bytes.resize(bytes.size() + random.between<std::size_t>(1, 300));
        for (std::uint64_t junk = tail == 2 ? 1 + random.below(300) : 0; junk > 0; --junk) {
            bytes.push_back(random.between<std::uint8_t>(0, 255));
        }
    }

    [[nodiscard]] bool spared(const PlacedChunk& chunk) const {
        const auto end = touched.begin() + static_cast<std::ptrdiff_t>(chunk.end);
        return std::find(touched.begin() + static_cast<std::ptrdiff_t>(chunk.first), end, true) == end;
    }

    Bytes bytes;
    std::vector<bool> touched;
};

/// Reads to the end or the first error, and requires each frame to be as it was recorded.
std::set<Frame> right_frames(FrameReader& reader, const std::map<Frame, std::string>& recorded) {
    std::set<Frame> read;
    while (const RecordedFrame* frame = reader.next()) {
        BOOST_REQUIRE(read.empty() || frame->frame > *read.rbegin());
        BOOST_REQUIRE(recorded.contains(frame->frame) && recorded.at(frame->frame) == text_of_frame(*frame));
        read.insert(frame->frame);
    }
    return read;
}

/// Reads a salvaged replay, and requires it to have told what it lacks.
std::set<Frame> salvaged_frames(const Replay& replay, const Sample& sample, ReadChanges changes) {
    FrameReader reader(replay, {}, changes);
    std::set<Frame> read =
        right_frames(reader, changes == ReadChanges::yes ? sample.frames_with_changes : sample.frames);
    BOOST_REQUIRE_MESSAGE(!!reader.status(), (reader.status() ? "" : reader.status().error().message));
    BOOST_REQUIRE(read.size() == replay.frames());
    BOOST_REQUIRE(read.empty() || replay.last_hash() == sample.hashes.at(*read.rbegin()));
    const Damage* const damage = replay.damage();
    for (const auto& [frame, text] : sample.frames) {
        const bool told_lost = damage != nullptr && damage->loss_at(frame);
        const bool past_the_end =
            frame >= replay.end_frame() && (!replay.complete() || (damage && damage->unknown_from));
        BOOST_REQUIRE_MESSAGE(read.contains(frame) ? !told_lost : told_lost || past_the_end, "frame " << frame.value);
    }
    return read;
}

void check_harm(const Sample& sample, const Harmed& harmed) {
    const Result<Replay> file = Replay::from_bytes(harmed.bytes);
    std::set<Frame> sound;
    bool stream_is_sound = false;
    for (const PlacedChunk& chunk : sample.chunks) {
        if (!holds_frames(chunk.head.kind)) continue;
        stream_is_sound = harmed.spared(chunk) && (stream_is_sound || chunk.head.kind == ChunkKind::frames);
        for (std::uint32_t at = 0; stream_is_sound && at < chunk.head.count; ++at) sound.insert(chunk.head.frame + at);
    }
    BOOST_REQUIRE(file || (sound.empty() && !harmed.spared(sample.chunks[1])));
    if (!file) return;
    FrameReader unsalvaged(*file, {}, ReadChanges::yes);
    right_frames(unsalvaged, sample.frames_with_changes);

    const std::set<Frame> read = salvaged_frames(must(file->salvage(Needs::inputs)), sample, ReadChanges::no);
    BOOST_REQUIRE(std::includes(read.begin(), read.end(), sound.begin(), sound.end()));

    const Replay playable = must(file->salvage(Needs::state, orchard().factory));
    BOOST_REQUIRE((playable.damage() == nullptr) == !!file->check());
    const std::set<Frame> played = salvaged_frames(playable, sample, ReadChanges::no);
    const Verdict verdict = must(verify(playable, orchard()));
    BOOST_REQUIRE_MESSAGE(verdict.ok() && verdict.frames == played.size(), verdict.finding);
    for (const PlacedChunk& chunk : sample.chunks) {
        const bool holds_state = chunk.head.kind == ChunkKind::keyframe || chunk.head.kind == ChunkKind::resync;
        if (holds_state && harmed.spared(chunk) && sound.contains(chunk.head.frame)) {
            BOOST_REQUIRE_MESSAGE(played.contains(chunk.head.frame), "keyframe " << chunk.head.frame.value);
        }
    }

    const Result<Replay> without_the_game = file->salvage(Needs::changes);
    BOOST_REQUIRE(without_the_game || !harmed.spared(sample.chunks[1]));
    if (!without_the_game) return;
    const std::set<Frame> shown = salvaged_frames(*without_the_game, sample, ReadChanges::yes);
    if (shown.empty() || !file->header().has_changes) return;
    BOOST_REQUIRE(must(without_the_game->image(without_the_game->end())).hash == sample.hashes.at(*shown.rbegin()));
}

BOOST_AUTO_TEST_CASE(after_flips_cuts_and_appends_every_sound_stream_is_read_and_nothing_wrong_is) {
    for (const bool changes : {false, true}) {
        const Bytes other_recording = Sample(changes, true, 1).bytes;
        for (const bool complete : {false, true}) {
            const Sample sample(changes, complete);
            for (std::uint64_t seed = 0; seed < 150; ++seed) {
                BOOST_TEST_INFO_SCOPE("changes " << changes << ", complete " << complete << ", seed " << seed);
                Random random = Random::stream(seed, "harm");
                check_harm(sample, Harmed(sample, other_recording, random));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(one_bad_bit_in_a_head_or_junk_at_the_end_loses_no_frame) {
    const Sample sample(false, false);
    for (std::size_t index = 0; index <= sample.chunks.size(); ++index) {
        Bytes bytes = sample.bytes;
        if (index < sample.chunks.size()) {
            bytes[sample.chunks[index].first + index % 32] ^= static_cast<std::uint8_t>(1U << (index % 8));
        } else {
            bytes.resize(bytes.size() + 100, 'j');
        }
        const Replay file = must(Replay::from_bytes(bytes));
        BOOST_TEST((verify(file, orchard()).error().code == ErrorCode::damaged));
        BOOST_TEST(must(verify(must(file.salvage()), orchard())).frames == sample.frames.size());
    }
}

BOOST_AUTO_TEST_CASE(a_wrong_signature_is_damage_that_loses_no_frame) {
    for (const bool complete : {false, true}) {
        Sample sample(false, complete);
        sample.bytes[2] ^= 4U;
        const Replay file = must(Replay::from_bytes(sample.bytes));
        BOOST_TEST(contains(file.check().error().message, "its signature is wrong"));
        BOOST_TEST(must(verify(must(file.salvage()), orchard())).frames == sample.frames.size());
    }
}

BOOST_AUTO_TEST_CASE(a_cut_that_hides_the_header_of_an_appended_recording_gives_none_of_its_frames) {
    const Sample sample(false, false);
    const Sample other(false, false, 1);
    Bytes bytes = to_bytes(ByteSpan(sample.bytes).first(sample.chunks[1].end - other.chunks[0].end));
    bytes.insert(bytes.end(), other.bytes.begin(), other.bytes.end());
    BOOST_TEST(FrameReader(must(Replay::from_bytes(bytes))).next() == nullptr);
}

BOOST_AUTO_TEST_CASE(a_snapshot_with_a_damaged_piece_costs_no_inputs) {
    Bytes whole;
    const auto sink = memory_sink(whole);
    lockstow::detail::ReplayWriter writer(*sink, {.game = {"pieces"}});
    const Bytes three_pieces(2 * lockstow::detail::snapshot_piece_size + 1);
    writer.write_header();
    for (Frame frame; frame.value < 200; ++frame) {
        if (frame.value == 0 || frame.value == 59) writer.begin_keyframe(writer.frames_run(), three_pieces);
        if (frame.value == 130) writer.write_resync(writer.frames_run(), three_pieces);
        writer.write_frame({.frame = frame});
    }
    writer.flush();
    const lockstow::detail::Source source("", whole);
    std::vector<std::uint32_t> playable;
    for (lockstow::detail::ChunkReader chunks(source, lockstow::detail::preamble_size); chunks.next();) {
        if (chunks.head().kind != ChunkKind::more || chunks.head().frame == Frame{}) continue;
        Bytes bytes = whole;
        bytes[static_cast<std::size_t>(chunks.offset()) + sizeof(ChunkHead)] ^= 1U;
        const Replay file = must(Replay::from_bytes(bytes));
        BOOST_TEST(must(file.salvage(Needs::inputs)).frames() == 200U);
        const Replay replay = must(file.salvage());
        BOOST_TEST(replay.keyframes().size() == 2U);
        for (const Keyframe& keyframe : replay.keyframes())
            BOOST_TEST((must(replay.snapshot(keyframe)) == three_pieces));
        playable.push_back(replay.frames());
    }
    BOOST_TEST(playable == (std::vector<std::uint32_t>{200, 200, 130, 130}), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(whole_chunks_that_are_cut_out_are_missed) {
    const Sample sample(false, true);
    for (const std::uint32_t first : {12U, 92U}) {
        const PlacedChunk& chunk = sample.chunk(ChunkKind::more_frames, first);
        Bytes bytes = to_bytes(ByteSpan(sample.bytes).first(chunk.first));
        bytes.insert(bytes.end(), sample.bytes.begin() + static_cast<std::ptrdiff_t>(chunk.end), sample.bytes.end());
        const Replay replay = must(must(Replay::from_bytes(bytes)).salvage(Needs::inputs));
        BOOST_REQUIRE(replay.damage() != nullptr);
        BOOST_TEST((replay.damage()->lost == std::vector<FrameSpan>{{Frame{first}, Frame{first + 4}}}));
    }
}

BOOST_AUTO_TEST_CASE(what_is_lost_is_told_by_frame) {
    Sample sample(false, true);
    sample.bytes[sample.chunk(ChunkKind::more_frames, 8).first + 40] ^= 1U;
    const Replay replay = must(must(Replay::from_bytes(sample.bytes)).salvage());
    BOOST_TEST(replay.damage()->text() ==
               "Lost: frames 8 to 15.\nLeft out, for want of their state or changes: frames 16 to 21.\n");
    BOOST_TEST(replay.damage()->faults.size() == 1U);
    BOOST_TEST(replay.marks().at(0).text == "here");
    Playback playback = must(Playback::open(replay, orchard()));
    BOOST_TEST(contains(playback.seek(Frame{12}).error().message, "without frames 8 to 21"));
    BOOST_TEST(!!playback.seek(Frame{30}));
}

BOOST_AUTO_TEST_CASE(a_lost_start_is_made_again_by_the_game_or_else_passed_over) {
    Sample sample(true, false);
    sample.bytes[sample.chunks[1].first + 60] ^= 1U;
    const Replay file = must(Replay::from_bytes(sample.bytes));
    const Replay whole = must(file.salvage(Needs::changes, orchard().factory));
    BOOST_TEST(must(whole.image(Frame{3})).hash == sample.hashes.at(Frame{2}));
    BOOST_TEST(must(file.salvage()).first_frame().value == 22U);
    BOOST_TEST(must(verify(must(file.salvage()), orchard())).frames == sample.frames.size() - 22);
}

BOOST_AUTO_TEST_CASE(a_sound_snapshot_of_another_frame_is_damage) {
    const Sample sample(true, false);
    const Replay sound = must(Replay::from_bytes(sample.bytes));
    const Bytes earlier = must(sound.snapshot(sound.keyframes().at(1)));
    for (const PlacedChunk& chunk : {sample.chunk(ChunkKind::keyframe, 44), sample.chunk(ChunkKind::resync, 40)}) {
        ByteWriter forged;
        forged.bytes(ByteSpan(sample.bytes).first(chunk.first));
        lockstow::detail::ChunkPacker().pack({chunk.head.kind, 0, chunk.head.frame}, earlier, forged);
        forged.bytes(ByteSpan(sample.bytes).subspan(chunk.end));
        const Replay replay = must(Replay::from_bytes(to_bytes(forged.span())));
        const Status checked = replay.check();
        BOOST_REQUIRE(!checked);
        BOOST_TEST(contains(checked.error().message, "a snapshot is of another frame"));

        const Replay saved = must(replay.salvage(Needs::changes));
        const Frame next = std::max(chunk.head.frame, Frame{44}) + 1;
        BOOST_TEST(must(saved.image(next)).hash == sample.hashes.at(next - 1));
        BOOST_TEST(must(verify(saved, orchard())).ok());
    }
}

BOOST_AUTO_TEST_SUITE_END()
