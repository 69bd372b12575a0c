#include <lockstow/replay/bisect.hpp>
#include <lockstow/replay/detail/format/chunk.hpp>
#include <lockstow/replay/detail/format/compress.hpp>
#include <lockstow/replay/verify.hpp>

#include <boost/test/unit_test.hpp>

#include "heap.hpp"
#include "orchard.hpp"

BOOST_AUTO_TEST_SUITE(recording_suite)

using namespace lockstow;
using namespace lockstow::test;

struct Match {
    std::unique_ptr<Game> game = must(orchard().factory(orchard_setup()));
    Store& store = game->store();
    ReplayHeader header = ReplayHeader::of(*game, orchard_setup());
    Bytes bytes;

    void play(Recorder& recorder, std::uint32_t until) {
        while (store.frame().value < until) {
            const OrchardInputs inputs(store.frame());
            game->advance(inputs);
            recorder.record(inputs);
        }
    }
    [[nodiscard]] Replay verified() const {
        Replay replay = must(Replay::from_bytes(bytes));
        const Verdict verdict = must(verify(replay, orchard()));
        BOOST_TEST(verdict.ok(), verdict.finding);
        BOOST_TEST(verdict.frames == replay.frames());
        return replay;
    }
};

/// Everything that a reader can get out of a replay, or nothing if it is refused.
std::optional<std::string> contents(const Bytes& bytes) {
    const Result<Replay> replay = Replay::from_bytes(bytes);
    if (!replay) return std::nullopt;
    std::string all = replay->header().setup.content + hash_to_string(replay->last_hash());
    FrameReader reader(*replay, {}, ReadChanges::yes);
    while (const RecordedFrame* frame = reader.next()) {
        all += hash_to_string(frame->hash) + std::to_string(frame->changes->rows.size());
        for (const Input& input : frame->inputs) all += as_text(input.bytes);
    }
    const Result<StateImage> last = replay->image(replay->end_frame());
    if (!reader.status() || !last) return std::nullopt;
    return all + std::string(as_text(last->to_snapshot())) + std::to_string(replay->marks().size());
}

BOOST_AUTO_TEST_CASE(a_replay_gives_back_what_was_recorded) {
    const Replay replay = Recording{}.replay();
    BOOST_TEST(replay.complete());
    BOOST_TEST(replay.header().metadata.at("map") == "hillside");
    BOOST_TEST(replay.marks().at(0).frame.value == 70U);
    BOOST_TEST((replay.header().setup == orchard_setup()));
    FrameReader reader(replay);
    Match match;
    while (const RecordedFrame* frame = reader.next()) {
        const OrchardInputs usual(frame->frame);
        const Inputs inputs = usual;
        BOOST_TEST(frame->hash == match.game->advance(inputs));
        BOOST_TEST(frame->inputs[1].present == inputs.seats()[1].present);
        BOOST_TEST(as_text(frame->inputs[1].bytes) == as_text(inputs.seats()[1].bytes));
    }
    BOOST_TEST(match.store.frame().value == 200U);
    BOOST_TEST(replay.last_hash() == match.store.hash());
}

BOOST_AUTO_TEST_CASE(a_recording_replays_whatever_was_done_to_the_state_before_it) {
    BOOST_TEST(!Recording{}.replay().header().from_snapshot);
    MatchSetup other = orchard_setup();
    ++other.seed;
    Match match;
    BOOST_REQUIRE(!!match.store.load(must(orchard().factory(other))->store().save()));
    Recorder recorder(memory_sink(match.bytes), match.header, match.store);
    match.play(recorder, 20);
    BOOST_TEST(!!recorder.finish());
    BOOST_TEST(match.verified().header().from_snapshot);
}

BOOST_AUTO_TEST_CASE(a_cut_at_any_byte_keeps_the_whole_chunks_or_is_refused) {
    const Bytes whole = Recording{.frames = 130, .changes = true}.bytes();
    std::vector<std::uint32_t> lengths;
    for (std::size_t size = 0; size < whole.size(); ++size) {
        const Result<Replay> cut = Replay::from_bytes(to_bytes(ByteSpan(whole).first(size)), "cut.lsr");
        BOOST_REQUIRE(cut || (lengths.empty() && cut.error().message.starts_with("cut.lsr: ")));
        if (!cut) continue;
        BOOST_REQUIRE(!cut->complete());
        if (!lengths.empty() && lengths.back() == cut->frames()) continue;
        lengths.push_back(cut->frames());
        BOOST_TEST(must(verify(*cut, orchard())).frames == cut->frames());
        BOOST_TEST(must(cut->image(cut->end_frame())).hash == cut->last_hash());
    }
    BOOST_TEST(lengths == (std::vector<std::uint32_t>{0, 60, 120, 130}), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(no_flipped_bit_gives_a_wrong_result) {
    Bytes bytes = Recording{.frames = 12, .changes = true}.bytes();
    const std::optional<std::string> right = contents(bytes);
    BOOST_REQUIRE(right.has_value());
    std::size_t refused = 0;
    for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
        bytes[bit / 8] ^= static_cast<std::uint8_t>(1U << (bit % 8));
        const std::optional<std::string> read = contents(bytes);
        BOOST_REQUIRE_MESSAGE(!read || read == right, "bit " << bit);
        refused += read ? 0U : 1U;
        bytes[bit / 8] ^= static_cast<std::uint8_t>(1U << (bit % 8));
    }
    BOOST_TEST(refused > 6 * bytes.size());
}

BOOST_AUTO_TEST_CASE(a_chunk_of_an_unknown_kind_is_skipped) {
    Match match;
    Recorder recorder(memory_sink(match.bytes), match.header, match.store);
    match.play(recorder, 60);
    ByteWriter chunk;
    detail::ChunkPacker().pack({.kind = detail::ChunkKind{900}}, lockstow::as_bytes("from a later version"), chunk);
    match.bytes.insert(match.bytes.end(), chunk.span().begin(), chunk.span().end());
    match.play(recorder, 150);
    BOOST_TEST(!!recorder.finish());
    BOOST_TEST(match.verified().frames() == 150U);
}

BOOST_AUTO_TEST_CASE(no_frame_lies_past_the_longest_match) {
    Match match;
    match.store.start(max_frames_run - 3);
    Recorder recorder(memory_sink(match.bytes), match.header, match.store);
    match.play(recorder, max_frames_run.value);
    recorder.flush();
    BOOST_TEST(match.verified().frames() == 3U);
    match.play(recorder, max_frames_run.value + 1);
    BOOST_TEST(contains(recorder.finish().error().message, "longer than a recording can be"));

    ByteWriter chunk;
    detail::ChunkPacker().pack({detail::ChunkKind::frames, 1, max_frames_run}, Bytes{0, 0, 1, 0}, chunk);
    match.bytes.insert(match.bytes.end(), chunk.span().begin(), chunk.span().end());
    BOOST_TEST(
        contains(must(Replay::from_bytes(match.bytes)).check().error().message, "past the end of the longest match"));
}

BOOST_AUTO_TEST_CASE(an_object_stored_as_text_by_an_earlier_release_loads_in_its_own_layout_and_a_later_one) {
    for (const std::string version : {"v1", "v2"}) {
        const Replay replay = must(Replay::open(LOCKSTOW_SOURCE_DIR "/tests/formats/" + version + "/objects.lsr"));
        const StateImage last = must(replay.image(replay.end()));
        for (const bool new_fields : {false, true}) {
            const auto game = must(orchard({.new_fields = new_fields}).factory(replay.header().setup));
            BOOST_REQUIRE(game->store().load(must(replay.snapshot(replay.keyframes().front()))));
            BOOST_TEST((game->store().hash() == replay.header().start_hash) == !new_fields);
            BOOST_REQUIRE(game->store().load(last.to_snapshot()));
            BOOST_TEST((game->store().hash() == replay.last_hash()) == !new_fields);
            BOOST_TEST(game->store().image().fields.at("ledger.sales[1]") == last.fields.at("ledger.sales[1]"));
        }
    }
}

BOOST_AUTO_TEST_CASE(another_game_version_or_format_is_named) {
    const Replay replay = Recording{}.replay();
    BOOST_TEST(contains(verify(replay, orchard({.id = "vineyard"})).error().message, "the game \"test.orchard\""));
    BOOST_TEST(contains(verify(replay, orchard({.rules_version = 2})).error().message, "rules version 1"));
    Bytes bytes = Recording{}.bytes();
    bytes[8] = 1;
    BOOST_TEST(contains(Replay::from_bytes(bytes).error().message, "damaged at byte 8"));
    bytes[8] = 4;
    BOOST_TEST(contains(Replay::from_bytes(bytes).error().message, "format 4"));
    bytes.erase(bytes.begin() + 4);
    BOOST_TEST(contains(Replay::from_bytes(bytes).error().message, "line endings"));
}

BOOST_AUTO_TEST_CASE(the_game_is_made_only_from_the_recorded_setup) {
    const Replay replay = Recording{}.replay();
    std::vector<MatchSetup> setups;
    Engine engine{[&](const MatchSetup& setup) { return orchard().factory(setups.emplace_back(setup)); }};
    BOOST_TEST((engine.plays(replay) && engine.naming(replay) && verify(replay, engine) && bisect(replay, engine)));
    BOOST_TEST((!setups.empty() && setups == std::vector(setups.size(), orchard_setup())));

    setups.clear();
    engine.game_id = "vineyard";
    BOOST_TEST((verify(replay, engine).error().code == ErrorCode::wrong_game));
    BOOST_TEST(setups.empty());
}

BOOST_AUTO_TEST_CASE(a_killed_recorder_loses_less_than_a_second) {
    Match match;
    Recorder recorder(memory_sink(match.bytes), match.header, match.store);
    for (std::uint32_t frames = 1; frames < 200; frames += 7) {
        match.play(recorder, frames);
        BOOST_TEST(frames - match.verified().frames() < 60U);
    }
    match.bytes.resize(match.bytes.size() + 4096);
    BOOST_TEST(match.verified().frames() == 180U);
}

BOOST_AUTO_TEST_CASE(a_full_disk_is_reported_and_the_game_goes_on) {
    struct SmallDisk final : Sink {
        explicit SmallDisk(Bytes& file) : bytes(file) {}
        Status write(ByteSpan more) override {
            const ByteSpan fits = more.first(std::min(more.size(), 3000 - bytes.size()));
            bytes.insert(bytes.end(), fits.begin(), fits.end());
            return fits.size() == more.size() ? Status{} : Error{"no space"};
        }
        Bytes& bytes;
    };
    Match match;
    Recorder recorder(std::make_unique<SmallDisk>(match.bytes), match.header, match.store);
    match.play(recorder, 3000);
    BOOST_TEST(recorder.status().error().message == "no space");
    BOOST_TEST(!recorder.finish());
    BOOST_TEST(match.verified().frames() >= 60U);
}

BOOST_AUTO_TEST_CASE(seeking_gives_the_state_of_playing_from_the_start) {
    const Replay replay = Recording{.frames = 5000}.replay();
    BOOST_TEST(replay.keyframes().size() >= 4U);
    Playback playback = must(Playback::open(replay, orchard()));
    for (const std::uint32_t frame : {4999U, 0U, 1199U, 1200U, 3333U, 3340U, 17U}) {
        BOOST_TEST(!!playback.seek(Frame{frame + 1}));
        BOOST_TEST(playback.game().store().hash() == FrameReader(replay, Frame{frame}).next()->hash);
    }
    BOOST_TEST(contains(playback.seek(Frame{5001}).error().message, "frames 0 to 4999"));
}

BOOST_AUTO_TEST_CASE(reading_begins_at_any_frame_of_a_stream_with_or_without_the_index) {
    Bytes bytes = Recording{.frames = 9000, .changes = true}.bytes();
    const Replay whole = must(Replay::from_bytes(bytes));
    bytes.pop_back();
    const Replay cut = must(Replay::from_bytes(bytes));
    BOOST_TEST(cut.last_hash() == whole.last_hash());
    BOOST_TEST(whole.same_until(cut).value == 7680U);
    FrameReader reader(whole);
    while (const RecordedFrame* frame = reader.next()) {
        if (frame->frame.value % 480 > 0 && frame->frame.value % 480 < 479) continue;
        for (const Replay& replay : {whole, cut}) {
            BOOST_TEST(FrameReader(replay, frame->frame, ReadChanges::yes).next()->hash == frame->hash);
        }
    }
}

BOOST_AUTO_TEST_CASE(damage_loses_only_the_rest_of_its_stream) {
    Bytes bytes = Recording{.frames = 9000}.bytes();
    bytes.pop_back();
    const detail::Source source("", bytes);
    for (detail::ChunkReader chunks(source, detail::preamble_size); chunks.next();) {
        const std::uint32_t frame = chunks.head().frame.value;
        if (detail::holds_frames(chunks.head().kind) && (frame == 600 || frame == 8400)) {
            bytes[static_cast<std::size_t>(chunks.offset()) + sizeof(detail::ChunkHead) + 5] ^= 1U;
        }
    }
    const Replay replay = must(Replay::from_bytes(bytes));
    BOOST_TEST(!replay.check());
    for (const std::uint32_t frame : {599U, 3840U, 8399U})
        BOOST_TEST(FrameReader(replay, Frame{frame}).next() != nullptr);
    for (const std::uint32_t frame : {600U, 3839U, 8999U})
        BOOST_TEST(FrameReader(replay, Frame{frame}).next() == nullptr);
}

BOOST_AUTO_TEST_CASE(long_and_short_seconds_mix) {
    Match match;
    Recorder recorder(memory_sink(match.bytes), match.header, match.store);
    Random random{3};
    std::vector<Bytes> given;
    for (std::uint32_t frame = 0; frame < 1200; ++frame) {
        Bytes& input = given.emplace_back(std::array<std::size_t, 5>{1, 60, 0, 90, 700}[frame / 120 % 5]);
        for (std::uint8_t& byte : input) byte = random.between<std::uint8_t>(0, 255);
        const std::array<Input, 2> seats{Input{true, input}};
        match.game->advance({seats});
        recorder.record({seats});
    }
    BOOST_TEST(!!recorder.finish());
    const Replay replay = match.verified();
    for (std::uint32_t frame = 0; frame < 1200; frame += 37) {
        BOOST_TEST(as_text(FrameReader(replay, Frame{frame}).next()->inputs[0].bytes) == as_text(given[frame]));
    }
}

BOOST_AUTO_TEST_CASE(the_quick_check_passes_no_damage_that_reading_would_meet) {
    Bytes bytes = Recording{.frames = 130, .changes = true}.bytes();
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        bytes[at] ^= 0x10U;
        const Result<Replay> replay = Replay::from_bytes(bytes);
        BOOST_REQUIRE_MESSAGE(!replay || !replay->check() || contents(bytes), "byte " << at);
        bytes[at] ^= 0x10U;
    }
}

BOOST_AUTO_TEST_CASE(a_store_that_runs_ahead_on_wrong_predictions_gets_right_keyframes) {
    Match match;
    Recorder recorder(memory_sink(match.bytes), match.header, match.store);
    for (Frame frame; frame.value < 3000; ++frame) {
        match.store.rewind(frame);
        match.game->advance(OrchardInputs(frame));
        for (std::uint32_t ahead = 1; ahead <= 3; ++ahead) match.game->advance(OrchardInputs(frame + ahead, 1));
        recorder.record(frame, OrchardInputs(frame));
    }
    BOOST_TEST(!!recorder.finish());
    const Replay replay = match.verified();
    BOOST_REQUIRE(replay.keyframes().size() >= 3U);
    BOOST_TEST(!!must(Playback::open(replay, orchard())).seek(Frame{3000}));
}

BOOST_AUTO_TEST_CASE(a_rollback_recorder_keeps_only_what_was_confirmed) {
    Match match;
    RollbackRecorder recorder(Recorder(memory_sink(match.bytes), match.header, match.store));
    for (Frame frame; frame.value < 3000; frame = frame + 4) {
        const Bytes saved = match.store.save();
        for (const std::uint64_t variant : {1U, 0U}) {
            BOOST_REQUIRE(!!match.store.restore(saved));
            for (std::uint32_t ahead = 0; ahead < 4; ++ahead) {
                const OrchardInputs inputs(frame + ahead, variant);
                match.game->advance(inputs);
                recorder.record(inputs);
            }
        }
        recorder.confirm(frame + 2);
    }
    BOOST_TEST(!!recorder->finish());
    const Replay replay = match.verified();
    BOOST_TEST(replay.last_hash() == Recording{.frames = 2999}.replay().last_hash());
    BOOST_REQUIRE(replay.keyframes().size() >= 3U);
    BOOST_TEST(!!must(Playback::open(replay, orchard())).seek(Frame{2999}));
}

BOOST_AUTO_TEST_CASE(a_replay_goes_on_after_a_resynchronisation_to_any_frame) {
    for (const std::uint32_t to : {85U, 90U, 400U}) {
        Match host;
        while (host.store.frame().value < to) host.game->advance(OrchardInputs(host.store.frame(), 2));
        Match match;
        match.header.has_changes = true;
        Recorder recorder(memory_sink(match.bytes), match.header, match.store);
        match.play(recorder, 90);
        const Hash before = match.store.hash();
        BOOST_REQUIRE(!!match.store.load(host.store.save()));
        recorder.resync();
        match.play(recorder, 700);
        BOOST_TEST(!!recorder.finish());
        const Replay replay = match.verified();
        BOOST_TEST(replay.frames() == 790 - std::max(to, 90U));
        BOOST_TEST(must(replay.image(Frame{90})).hash == before);
        BOOST_TEST(diff_states(must(replay.image(Frame{700})), match.store.image(), Naming(), Naming()).empty());
    }
}

BOOST_AUTO_TEST_CASE(the_last_minutes_are_kept_in_bounded_memory) {
    Match match;
    Recorder recorder(RecentLimits{.seconds = 10}, match.header, match.store);
    match.play(recorder, 5000);
    const HeapUse heap;
    match.play(recorder, 30'011);
    BOOST_TEST(heap.peak_bytes() < 20'000U);
    recorder.mark("there");
    BOOST_TEST(!!recorder.dump(*memory_sink(match.bytes)));
    const Replay replay = match.verified();
    BOOST_TEST(replay.complete());
    BOOST_TEST(replay.end_frame().value == 30'011U);
    BOOST_TEST((replay.frames() >= 600U && replay.frames() <= 920U), replay.frames());
    BOOST_TEST(replay.marks().at(0).frame.value == 30'010U);
}

BOOST_AUTO_TEST_CASE(recording_adds_no_allocation_to_a_steady_frame) {
    struct Discard final : Sink {
        Status write(ByteSpan /*bytes*/) override { return {}; }
    };
    Match match;
    Recorder recorder(std::make_unique<Discard>(), match.header, match.store);
    match.play(recorder, 200);
    std::size_t allocations = 0;
    while (match.store.frame().value < 1100) {
        const OrchardInputs inputs(match.store.frame());
        match.game->advance(inputs);
        const HeapUse heap;
        recorder.record(inputs);
        allocations += heap.allocations();
    }
    BOOST_TEST(allocations == 0U);
}

BOOST_AUTO_TEST_CASE(verify_and_bisect_use_no_more_memory_for_a_longer_replay) {
    const auto peak = [](std::uint32_t frames) {
        const Replay a = Recording{.frames = frames, .changes = true}.replay();
        const Replay b = Recording{.frames = frames, .changes = true, .other_input = Frame{frames - 5}}.replay();
        const HeapUse heap;
        BOOST_TEST(must(verify(a, orchard())).frames == frames);
        BOOST_TEST(must(bisect(a, b, orchard())).frame.value == frames - 5);
        BOOST_TEST(!must(bisect(a, orchard())).found());
        return heap.peak_bytes();
    };
    // Both end equally far into a stream of frames, where `bisect` begins to read.
    BOOST_TEST(peak(6 * 3840 + 800) < peak(3840 + 800) * 5 / 4);
}

BOOST_AUTO_TEST_CASE(unpacking_is_bounded) {
    const Bytes plain(5000, 7);
    BOOST_TEST((decompress(compress(plain), 5000) == plain));
    BOOST_TEST(!decompress(compress(plain), 4999).has_value());
    const Bytes flat(3'000'000);
    BOOST_TEST((decompress(compress(flat), flat.size()) == flat));
    BOOST_TEST(!decompress(ByteSpan(compress(flat)).first(20), flat.size()).has_value());
    BOOST_TEST(!decompress(plain, 1'000'000).has_value());
}

BOOST_AUTO_TEST_SUITE_END()
