#include <lockstow/replay/bisect.hpp>
#include <lockstow/replay/recorder.hpp>
#include <lockstow/replay/verify.hpp>
#include <lockstow/scenario/rules_game.hpp>

#include <formats/yard.hpp>

#include "loose_replay.hpp"
#include "target.hpp"

// An input is a file if it begins as one does, and otherwise a loose replay.

namespace lockstow::fuzz {
namespace {

constexpr std::string_view file_name = "given.lsr";

const Engine& small_games() {
    static const Engine engine{[](const MatchSetup& setup) -> Result<std::unique_ptr<Game>> {
        const Result<RulesSettings> settings = RulesSettings::from_bytes(setup.settings);
        if (settings && settings->actors > 4) return Error{"so many actors take too long"};
        return factory_of<RulesGame>()(setup);
    }};
    return engine;
}

/// The game for a replay: the rules, or for its attached objects, the one that made some of the frozen files.
const Engine& engine_for(const Replay& replay) {
    static const Engine yard{factory_of<test::Yard>()};
    return replay.header().game.id == "test.yard" ? yard : small_games();
}

/// A few frames of random play in several chunks, with a mark and a resynchronisation.
Bytes sample_recording(bool with_changes) {
    constexpr std::string_view content = R"(item.a = { max_stack = 3, equip = { places = ["h"], draw_frames = 2 } }
container.c.capacity = 2
belt.b.slots = [""]
actor.k = { containers = ["c"], belt = "b" })";
    const MatchSetup setup{2, 1, std::string(content), RulesGame::random_play_settings(2)};
    const std::unique_ptr<Game> game = must(small_games().factory(setup), "the game is made");
    ReplayHeader header = ReplayHeader::of(*game, setup);
    header.has_changes = with_changes;
    if (with_changes) header.game.exact_rate = FrameRate{60000, 1001};
    Bytes file;
    Recorder recorder(memory_sink(file), header, game->store());
    Random random = Random::stream(1, "play");
    for (int frame = 0; frame < 12; ++frame) {
        ByteWriter input;
        game->random_input(Player{0}, random, Fixed::from_int(1), input);
        const std::array seats{Input{true, input.span()}, Input{frame < 9, {}}};
        game->advance({seats});
        recorder.record({seats});
        if (frame % 4 == 3) recorder.flush();
        if (frame == 2) recorder.mark("here");
        if (frame == 7 && with_changes) recorder.resync();
    }
    if (with_changes) recorder.set_result(MatchResult::won_by(Player{1}, 3));
    must(recorder.finish(), "the recording is made");
    return file;
}

bool read_through(const Replay& replay) {
    FrameReader reader(replay, {}, ReadChanges::yes);
    std::optional<Frame> last;
    while (const RecordedFrame* frame = reader.next()) {
        require(!last || frame->frame > *last, "frames come in order");
        require(frame->frame < max_frames_run, "no frame is past the longest match");
        require(frame->inputs.size() == replay.header().setup.players, "each seat has an input");
        last = frame->frame;
    }
    return accepted(reader.status());
}

void seek_around(const Replay& replay) {
    const Frame middle = replay.first_frame() + (replay.end_frame() - replay.first_frame()) / 2;
    const Result<StateImage> image = replay.image(middle);
    require(!accepted(image) || image->frames_run.next() == middle, "an image is of the frame asked for");
    Result<Playback> playback = Playback::open(replay, engine_for(replay));
    if (!accepted(playback)) return;
    for (const Frame frame : {replay.end_frame(), middle}) {
        if (!accepted(playback->seek(frame))) break;
        require(playback->game().store().frame() == frame, "a seek ends where it was sent");
    }
    if (auto* const rules = dynamic_cast<RulesGame*>(&playback->game()))
        must(rules->world().check_invariants(), "the invariants hold");
}

void salvage_all(const Replay& replay) {
    for (const Needs needs : {Needs::inputs, Needs::state, Needs::changes}) {
        const Result<Replay> saved = replay.salvage(needs, engine_for(replay).factory);
        if (!accepted(saved)) continue;
        must(saved->check(), "what is salvaged is sound");
        read_through(*saved);
        if (needs == Needs::state) seek_around(*saved);
    }
}

bool run_replay(ByteSpan input) {
    static const Replay usual = must(Replay::from_bytes(sample_recording(true)), "the sample opens");
    static const Replay usual_yard = must(Replay::from_bytes(frozen_file("v3/yard_changes.lsr")), "the yard opens");
    const bool is_file = as_text(input).starts_with("\x89");
    const Result<Replay> replay =
        Replay::from_bytes(is_file ? to_bytes(input) : seal_replay(input), std::string(file_name));
    require(replay || replay.error().message.starts_with(file_name), "errors name the file");
    if (!replay) return false;
    const bool sound = accepted(replay->check());
    const bool read = read_through(*replay);
    sound ? seek_around(*replay) : salvage_all(*replay);

    const Engine& engine = engine_for(*replay);
    const Replay& other = &engine == &small_games() ? usual : usual_yard;
    const Result<Verdict> verdict = verify(*replay, engine);
    require(!accepted(verdict) || verdict->ok() || !verdict->finding.empty(), "a bad frame has a finding");
    require(!verdict || !verdict->ok() || sound, "a damaged replay does not verify");
    const Result<Divergence> found =
        verdict && !verdict->ok() ? bisect(*replay, engine) : bisect(*replay, other, engine);
    require(!accepted(found) || !found->text().empty(), "a comparison prints");
    return sound && read;
}

std::vector<Bytes> replay_seeds() {
    std::vector<Bytes> seeds{sample_recording(false), sample_recording(true), loosen_replay(sample_recording(false)),
                             loosen_replay(sample_recording(true))};
    for (const std::string_view frozen :
         {"v1/scenario.lsr", "v1/objects.lsr", "v2/objects.lsr", "v3/yard.lsr", "v3/yard_changes.lsr", "v4/tour.lsr"}) {
        seeds.push_back(loosen_replay(frozen_file(frozen)));
    }
    return seeds;
}

const Target replay_target{"replay", run_replay, replay_seeds};

}  // namespace
}  // namespace lockstow::fuzz
