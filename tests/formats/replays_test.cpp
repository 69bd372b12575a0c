#include <lockstow/replay/verify.hpp>
#include <lockstow/scenario/rules_game.hpp>

#include <fmt/format.h>

#include "frozen.hpp"

BOOST_AUTO_TEST_SUITE(frozen_replays)

using namespace lockstow;
using namespace lockstow::test;

struct Frozen {
    std::string name;
    Hash file_hash = 0;  ///< so that a file recorded again fails, even if it holds the same
    std::string index;
    Hash contents = 0;
};

const std::vector<Frozen>& all_frozen() {
    static const std::vector<Frozen> all{
        {"v1/match.lsr", 0xb3e05197782d60e5,
         "lockstow.rules, 3 players, seed 11, 2500 frames from 0 to 2500, complete, keyframes 0 1200 2400 2500, mark "
         "potion vanished at 1234, map hillside",
         0x3e91146788bab133},
        {"v1/cut_short.lsr", 0x78ed962a602ccf85,
         "lockstow.rules, 2 players, seed 12, 219 frames from 1 to 240, incomplete, keyframes 1 111 (resync), mark "
         "rejoined at 151",
         0x6226dba4ccd92681},
        {"v1/last_seconds.lsr", 0xd7ae523ea34ae1fa,
         "pad game, 2 players, seed 13, 325 frames from 375 to 700, complete, keyframes 375 450 525 600 675, mark the "
         "end at 699",
         0xf9187644b83a9399},
        {"v1/objects.lsr", 0xfac6e965c5bc3960,
         "test.orchard, 2 players, seed 5, 200 frames from 0 to 200, complete, keyframes 0, mark odd tree at 70, map "
         "hillside",
         0xd6bca3bdf4065061},
        {"v1/scenario.lsr", 0x52650523b90e6de9,
         "lockstow.rules, 2 players, seed 7, 98 frames from 0 to 98, complete, keyframes 0", 0x12f0bea3e8f4c270},
        {"v2/match.lsr", 0x1eb6828f66c4f5c8,
         "lockstow.rules, 3 players, seed 11, 4000 frames from 0 to 4000, complete, keyframes 0 1476 2827 4000, mark "
         "potion vanished at 1234, map hillside",
         0x21b1f739ca6526fd},
        {"v2/cut_short.lsr", 0xc9e9d3ae7d600df6,
         "lockstow.rules, 2 players, seed 12, 219 frames from 1 to 240, incomplete, keyframes 1 111 (resync), mark "
         "rejoined at 151",
         0x6226dba4ccd92681},
        {"v2/last_seconds.lsr", 0xe5bbb416dc763e61,
         "pad game, 2 players, seed 13, 325 frames from 375 to 700, complete, keyframes 375 450 525 600 675, mark the "
         "end at 699",
         0xf9187644b83a9399},
        {"v2/objects.lsr", 0x91d84bfc9af95e7a,
         "test.orchard, 2 players, seed 5, 200 frames from 0 to 200, complete, keyframes 0, mark odd tree at 70, map "
         "hillside",
         0xd6bca3bdf4065061},
        {"v5/dealings.lsr", 0x44dd956201e67834,
         "lockstow.rules, 3 players, seed 3, 400 frames from 0 to 400, complete, keyframes 0 400", 0x02baf1a6e2d96f5e},
        {"v5/derby.lsr", 0x4f094d16fa552ed9,
         "test.derby, 2 players, seed 9, 34 frames from 0 to 34, complete, keyframes 0 34", 0xf347e2180f874a17},
        {"v5/desync-a.lsr", 0xc27c2cd34c1236c9,
         "test.derby, 2 players, seed 9, 1 frames from 7 to 8, complete, keyframes 7, lockstow.desync Side a ran the "
         "frame again and got the same result.",
         0x35053bd4b8ebc134},
        {"v5/desync-b.lsr", 0x5c23b4369f94d522,
         "test.derby, 2 players, seed 9, 1 frames from 7 to 8, complete, keyframes 7, lockstow.desync Side b ran the "
         "frame again and got another result, so state lies outside the store. Look for a member left out of a field "
         "list, a global, a clock, or a write from outside step.",
         0x8654aa8b160d4089},
        {"v5/from_c.lsr", 0x57f48e8998dfb350,
         "paddles, 2 players, seed 0, 40 frames from 0 to 40, complete, keyframes 0", 0xf38f4aab7359f3f8},
        {"v5/from_csharp.lsr", 0xc3fd1db6b8e2f2c1,
         "chase, 2 players, seed 2, 99 frames from 0 to 99, complete, keyframes 0", 0xac59d3af927a4414},
    };
    return all;
}

std::string outline_of(const Replay& replay) {
    const ReplayHeader& header = replay.header();
    std::string text = fmt::format("{}, {} players, seed {}, {} frames from {} to {}, {}, keyframes", header.game.id,
                                   header.setup.players, header.setup.seed, replay.frames(), replay.first_frame().value,
                                   replay.end_frame().value, replay.complete() ? "complete" : "incomplete");
    for (const Keyframe& keyframe : replay.keyframes()) {
        text += fmt::format(" {}{}", keyframe.frames_run.value, keyframe.resync ? " (resync)" : "");
    }
    for (const Mark& mark : replay.marks()) text += fmt::format(", mark {} at {}", mark.text, mark.frame.value);
    for (const auto& [key, value] : header.metadata) text += fmt::format(", {} {}", key, value);
    return text;
}

/// A hash of all that can be read from a replay without its game.
class Contents {
public:
    explicit Contents(const Replay& replay) {
        const ReplayHeader& header = replay.header();
        const GameInfo& game = header.game;
        add(game.rules_version, game.build, game.frames_per_second, game.input_style == InputStyle::held,
            game.inputs_are_commands, game.content_hash.value_or(0), header.setup.content, header.setup.settings,
            header.has_commands, header.has_changes, header.has_outcomes, header.from_snapshot, header.start_hash,
            replay.last_hash());
        for (const auto& [domain, names] : header.names) {
            for (const auto& [id, name] : names) add(domain, id, name);
        }
        for (const Keyframe& keyframe : replay.keyframes()) {
            add_state(opened(StateImage::from_snapshot(opened(replay.snapshot(keyframe)))));
        }
        FrameReader reader(replay, {}, ReadChanges::yes);
        while (const RecordedFrame* frame = reader.next()) add_frame(*frame);
        BOOST_TEST(!!reader.status());
        if (header.has_changes) add_state(opened(replay.image(replay.end_frame())));
    }

    [[nodiscard]] Hash hash() const { return hash_bytes(all_.span()); }

private:
    void add_one(std::uint64_t number) { all_.varint(number); }
    void add_one(ByteSpan bytes) { all_.sized(bytes); }
    void add_one(const std::string& text) { all_.sized(lockstow::as_bytes(text)); }
    template <class... Values>
    void add(const Values&... values) {
        (add_one(values), ...);
    }

    void add_state(const StateImage& state) {
        add(state.frames_run.value, state.hash);
        for (std::size_t table = 0; table < state.schema.size(); ++table) {
            add(state.schema[table].name);
            for (const auto& [key, row] : state.tables[table]) {
                for (const FieldSchema& field : state.schema[table].fields) add(key, field.name, field.read(row));
            }
        }
        for (const auto& [path, value] : state.fields) add(path, value);
        for (const auto& [name, bytes] : state.objects) add(name, bytes);
    }

    void add_frame(const RecordedFrame& frame) {
        add(frame.frame.value, frame.hash, frame.commands, frame.outcomes, frame.track_hash.value_or(0), frame.events,
            frame.event_digest, frame.resync);
        for (const Input& input : frame.inputs) add(input.present, input.bytes);
        if (frame.changes == nullptr) return;
        const std::vector<std::string>& causes = frame.changes->causes;
        for (const RowWrite& row : frame.changes->rows)
            add(row.table, row.key, row.before, row.after, causes.at(row.cause));
        for (const FieldWrite& field : frame.changes->fields) {
            add(field.path, field.before.value_or("-"), field.after.value_or("-"), causes.at(field.cause));
        }
    }

    ByteWriter all_;
};

BOOST_AUTO_TEST_CASE(each_gives_all_that_was_put_in_it) {
    for (const Frozen& frozen : all_frozen()) {
        BOOST_TEST_INFO_SCOPE(frozen.name);
        const Replay replay = opened(Replay::open(frozen_path(frozen.name)));
        BOOST_TEST(hash_to_string(hash_bytes(frozen_bytes(frozen.name))) == hash_to_string(frozen.file_hash));
        BOOST_TEST(!!replay.check());
        BOOST_TEST(outline_of(replay) == frozen.index);
        BOOST_TEST(hash_to_string(Contents(replay).hash()) == hash_to_string(frozen.contents));
    }
}

BOOST_AUTO_TEST_CASE(each_that_uses_the_rules_plays_again) {
    const Engine engine{factory_of<RulesGame>(), [](MatchSetup setup) {
                            setup.settings = RulesSettings{true}.to_bytes();
                            return factory_of<RulesGame>()(setup);
                        }};
    for (const Frozen& frozen : all_frozen()) {
        BOOST_TEST_INFO_SCOPE(frozen.name);
        const Replay replay = opened(Replay::open(frozen_path(frozen.name)));
        if (!engine.plays(replay) && replay.header().game.id != "pad game") continue;
        const PlayOptions options{.track = engine.plays(replay) ? Track::inputs : Track::commands};
        Playback playback = opened(Playback::open(replay, engine, options));
        std::uint32_t played = 0;
        while (playback.step() != nullptr) ++played;
        BOOST_TEST(played == replay.frames());
        for (const Keyframe& keyframe : replay.keyframes()) {
            // The rules alone have no place for another game's own state.
            const LoadOptions loading{.allow_loss = !engine.plays(replay)};
            BOOST_TEST(!!playback.game().store().load(opened(replay.snapshot(keyframe)), loading));
        }

        const Verdict again = opened(resimulate(replay, engine, options));
        // Other rules may play it otherwise.
        if (replay.header().game.rules_version != World::rules_version) continue;
        BOOST_TEST(again.frames == replay.frames(), again.finding);
        const Verdict verdict = opened(verify(replay, engine, options));
        BOOST_TEST(verdict.frames == replay.frames(), verdict.finding);
    }
}

BOOST_AUTO_TEST_SUITE_END()
