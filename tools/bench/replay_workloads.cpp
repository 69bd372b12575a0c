#include <lockstow/bench/play.hpp>
#include <lockstow/bench/workload.hpp>
#include <lockstow/cli/detail/other_build.hpp>
#include <lockstow/replay/bisect.hpp>
#include <lockstow/replay/recorder.hpp>
#include <lockstow/replay/verify.hpp>

#include <algorithm>

namespace lockstow::bench {

namespace {

constexpr std::uint32_t frames_in_an_hour = 60 * 60 * 60;

Result<Recorder> start_recording(const Play& play, RulesGame& game, const std::string& path, bool changes) {
    auto sink = file_sink(path);
    if (!sink) return sink.error();
    ReplayHeader header = ReplayHeader::of(game, play.setup());
    header.from_snapshot = true;
    header.has_changes = changes;
    return Recorder(std::move(*sink), std::move(header), game.store());
}

Result<Measurement> measure_record(const Options& options) {
    const Result<cli::TemporaryFolder> folder = cli::TemporaryFolder::create();
    if (!folder) return folder.error();
    // Long enough for a keyframe of this world to fall due.
    const Play play(army_size(options.scaled(10'000), options.scaled(36'000)), options.seed);
    const auto plain = play.new_game();
    const auto game = play.new_game();
    Result<Recorder> recorder = start_recording(play, *game, folder->file("army.lsr"), false);
    if (!recorder) return recorder.error();

    double plain_ns = 0;
    double recording_ns = 0;
    double worst_ns = 0;
    // The two take turns, so that a busy machine slows both alike.
    for (Frame end; end.value < play.frames();) {
        end = Frame{std::min(end.value + 1000, play.frames())};
        for (Frame frame = plain->store().frame(); frame < end; ++frame) {
            plain_ns += time_ns([&] { plain->advance(play.inputs(frame)); });
        }
        for (Frame frame = game->store().frame(); frame < end; ++frame) {
            const double frame_ns = time_ns([&] {
                game->advance(play.inputs(frame));
                recorder->record(play.inputs(frame));
            });
            recording_ns += frame_ns;
            worst_ns = std::max(worst_ns, frame_ns);
        }
    }
    recorder->flush();
    if (!recorder->status()) return recorder->status().error();
    const Result<Replay> replay = Replay::open(folder->file("army.lsr"));
    if (!replay) return replay.error();
    Result<Playback> playback = Playback::open(*replay, {factory_of<RulesGame>()});
    if (!playback) return playback.error();
    // This plays a frame from the last keyframe, and so checks it.
    const Frame after_keyframe = std::min(replay->keyframes().back().frames_run.next() + 1, replay->end_frame());
    if (const Status sought = playback->seek(after_keyframe); !sought) return sought.error();
    if (replay->last_hash() != plain->store().hash())
        return Error{"the recording ended in another state", ErrorCode::mismatch};
    return Measurement{recording_ns / play.frames(),
                       plain_ns / play.frames(),
                       {{"times_army", recording_ns / plain_ns},
                        {"worst_frame_ms", worst_ns / 1e6},
                        {"later_keyframes", static_cast<double>(replay->keyframes().size() - 1)}}};
}

/// Eight players and eight actors, at 300 commands a minute for each player.
Play one_hour(const Options& options) {
    return {{8, 8, options.scaled(frames_in_an_hour), Fixed::from_ratio(2, 3)}, options.seed};
}

/// In the frame `dropped`, if there is one, nobody's input arrives.
Result<Replay> record_play(const Play& play, const std::string& path, bool changes, std::optional<Frame> dropped = {}) {
    const auto game = play.new_game();
    Result<Recorder> recorder = start_recording(play, *game, path, changes);
    if (!recorder) return recorder.error();
    const std::vector<Input> nothing(play.setup().players);
    for (Frame frame; frame.value < play.frames(); ++frame) {
        game->advance(frame == dropped ? Inputs(nothing) : play.inputs(frame));
        recorder->record(play.inputs(frame));
    }
    if (Status finished = recorder->finish(); !finished) return finished.error();
    return Replay::open(path);
}

Result<Measurement> measure_seek(const Options& options) {
    const Result<cli::TemporaryFolder> folder = cli::TemporaryFolder::create();
    if (!folder) return folder.error();
    const Play play = one_hour(options);
    const Result<Replay> replay = record_play(play, folder->file("hour.lsr"), false);
    if (!replay) return replay.error();
    Result<Playback> playback = Playback::open(*replay, {factory_of<RulesGame>()});
    if (!playback) return playback.error();
    const double whole_ns = time_ns([&] {
        while (playback->peek() != nullptr) playback->run();
    });
    if (playback->game().store().hash() != play.last_hash())
        return Error{"the replay ended in another state", ErrorCode::mismatch};

    constexpr std::uint32_t seeks = 200;
    Random random = Random::stream(options.seed, "seek");
    Status status;
    const double seek_ns = time_ns([&] {
        for (std::uint32_t count = 0; count < seeks && status; ++count) {
            status = playback->seek(Frame{random.between(1U, play.frames())});
        }
    });
    if (!status) return status.error();
    // The average frame is half way through.
    return Measurement{seek_ns / seeks,
                       whole_ns / 2,
                       {{"file_bytes", static_cast<double>(replay->size_bytes())},
                        {"keyframes", static_cast<double>(replay->keyframes().size())}}};
}

Result<Measurement> measure_bisect(const Options& options) {
    const Result<cli::TemporaryFolder> folder = cli::TemporaryFolder::create();
    if (!folder) return folder.error();
    const Play play = one_hour(options);
    const auto has_commands = [&](Frame frame) {
        const std::span<const Input> seats = play.inputs(frame).seats();
        return std::any_of(seats.begin(), seats.end(), [](const Input& input) { return !input.bytes.empty(); });
    };
    // Late in the match, and in a frame whose one command, and no timer, changes something.
    const Result<Replay> a = record_play(play, folder->file("a.lsr"), true);
    if (!a) return a.error();
    FrameReader reader(*a, Frame{play.frames() / 10 * 9}, ReadChanges::yes);
    const RecordedFrame* fault = reader.next();
    while (fault != nullptr && (!has_commands(fault->frame) || fault->changes->causes.size() != 1 ||
                                fault->changes->causes[0].starts_with("end of") || fault->outcomes.size() != 1 ||
                                fault->outcomes[0] != 0)) {
        fault = reader.next();
    }
    const std::optional<Frame> dropped = fault != nullptr ? std::optional(fault->frame) : std::nullopt;
    if (const Result<Replay> b = record_play(play, folder->file("b.lsr"), true, dropped); !b) return b.error();

    const Engine engine{factory_of<RulesGame>()};
    Result<Verdict> verdict = Error{};
    const double verify_ns = time_ns([&] { verdict = verify(*Replay::open(folder->file("b.lsr")), engine); });
    Result<Verdict> whole = Error{};
    const double whole_ns = time_ns([&] { whole = verify(*Replay::open(folder->file("a.lsr")), engine); });
    Result<Divergence> found = Error{};
    const double bisect_ns = time_ns(
        [&] { found = bisect(*Replay::open(folder->file("a.lsr")), *Replay::open(folder->file("b.lsr")), engine); });
    if (!found || !verdict || !whole || !whole->ok() || found->found() == verdict->ok() ||
        (found->found() && found->frame != verdict->first_bad_frame)) {
        return Error{"bisect and verify found different frames", ErrorCode::mismatch};
    }
    Result<Divergence> same = Error{};
    const double same_ns = time_ns(
        [&] { same = bisect(*Replay::open(folder->file("a.lsr")), *Replay::open(folder->file("a.lsr")), engine); });
    if (!same || same->found()) return Error{"bisect found a recording to differ from itself", ErrorCode::mismatch};
    return Measurement{bisect_ns,
                       std::min(verify_ns, whole_ns),
                       {{"speedup_without_divergence", whole_ns / std::max(same_ns, 1.0)},
                        {"frame", static_cast<double>(found->frame.value)},
                        {"fields", static_cast<double>(found->fields.size())},
                        {"file_bytes", static_cast<double>(a->size_bytes())}}};
}

}  // namespace

void add_replay_workloads(std::vector<Workload>& all) {
    all.push_back({"record", "at most 1.25x army's time; no frame over 4 ms", measure_record});
    all.push_back({"seek", "50x playing from the start; the file under 3 MB", measure_seek});
    all.push_back({"bisect", "5x one verify", measure_bisect});
}

}  // namespace lockstow::bench
