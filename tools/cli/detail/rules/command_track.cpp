#include <lockstow/cli/detail/rules/command_track.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow::cli::rules {
namespace {

Result<ContentPtr> content_for(const Replay& replay, const std::optional<std::string>& path) {
    if (path) return Content::read(*path);
    const std::string& toml = replay.header().setup.content;
    Result<ContentPtr> content = Content::parse(toml, replay.name() + "'s content");
    if (replay.header().game.id == RulesGame::id || (content && !toml.empty())) return content;
    return Error{
        "this verb needs a game that uses the rules, and the recording does not hold their content as TOML; "
        "if the game does use them, name that file with an option (see --help)",
        ErrorCode::unsupported}
        .in(replay.name());
}

/// The last keyframe from which frame `first` can be run, be it a resynchronisation just before that frame.
const Keyframe& keyframe_for(const Replay& replay, Frame first) {
    const std::vector<Keyframe>& all = replay.keyframes();
    return *std::find_if(all.rbegin(), all.rend(),
                         [&](const Keyframe& keyframe) { return keyframe.frames_run.next() <= first; });
}

/// Brings a playback to a keyframe without judging its hashes, which before a resynchronisation are likely wrong.
Status wind_to(Playback& playback, const Keyframe& keyframe) {
    const Replay& replay = playback.replay();
    const Keyframe* loadable = &keyframe;
    while (loadable->resync && loadable != &replay.keyframes().front())
        loadable = &replay.keyframe_before(loadable->frames_run);
    if (Status found = playback.seek(loadable->frames_run); !found) return found;
    while (playback.peek() != nullptr && playback.peek()->frame < keyframe.frames_run.next()) playback.run();
    return playback.status();
}

}  // namespace

Result<CommandTrack> CommandTrack::open(const Replay& replay, const Engine& engine, std::optional<Frame> from,
                                        const std::optional<std::string>& content_path) {
    const ReplayHeader& header = replay.header();
    if (!header.has_commands && !header.game.inputs_are_commands)
        return Error{"it has no command track", ErrorCode::unsupported}.in(replay.name());
    const Frame first = from.value_or(replay.first_frame());
    if (first < replay.first_frame() || first > replay.end_frame()) {
        return Error{fmt::format("{}: it holds {} frames, from frame {}", replay.name(), replay.frames(),
                                 replay.first_frame().value),
                     ErrorCode::not_found};
    }
    Result<ContentPtr> content = content_for(replay, content_path);
    if (!content) return content.error();

    CommandTrack track(replay, std::move(*content));
    if (content_path && Content::parse(header.setup.content)) track.saved_with_ = header.setup.content;
    if (const Status started = track.start(engine, keyframe_for(replay, first)); !started) return started.error();
    if (const Status played = track.play(first, Resync::follow); !played) return played.error();
    return track;
}

Status CommandTrack::start(const Engine& engine, const Keyframe& keyframe) {
    Result<Bytes> snapshot = replay_.snapshot(keyframe);
    if (!snapshot) return snapshot.error();
    auto stepper =
        scenario::Stepper::open({content_, {}, std::make_shared<const Bytes>(std::move(*snapshot)), saved_with_});
    if (!stepper)
        return stepper.error().in(
            fmt::format("{}: the state before frame {}", replay_.name(), keyframe.frames_run.value));
    stepper_ = std::move(*stepper);
    recorded_hash_ = stepper_->world().hash();
    if (!replay_.header().game.inputs_are_commands) {
        reader_.emplace(replay_, keyframe.frames_run.next());
        return {};
    }
    const bool is_rules_game = replay_.header().game.id == RulesGame::id;
    Result<Playback> playback = Playback::open(replay_, is_rules_game ? Engine{factory_of<RulesGame>()} : engine);
    if (!playback) return playback.error();
    return wind_to(decoder_.emplace(std::move(*playback)), keyframe);
}

scenario::StepperSetup CommandTrack::setup_here() const {
    const World& world = stepper_->world();
    scenario::StepperSetup setup{content_, world.settings()};
    if (world.frame() != Frame{} || world.hash() != scenario::Stepper(setup).world().hash()) {
        setup.snapshot = std::make_shared<const Bytes>(world.store().save());
    }
    return setup;
}

Status CommandTrack::play(Frame end, Resync resync, const ProgressCallback& progress) {
    const Frame first = stepper_->world().frame();
    for (Frame now = first; now < end; now = stepper_->world().frame()) {
        const RecordedFrame* const frame = decoder_ ? decoder_->step() : reader_->next();
        if (frame == nullptr) return decoder_ ? decoder_->status() : reader_->status();
        if (frame->frame >= end) return replay_.missing(end - 1);
        if (frame->frame < now) continue;  // `play_next` has run it
        const ByteSpan commands = decoder_ ? decoder_->game().store().latest_logs().commands.span() : frame->commands;
        if (const Status played = play_frame(*frame, commands, resync); !played) {
            return played.error().in(fmt::format("{}: frame {}", replay_.name(), frame->frame.value));
        }
        if (progress) progress(now - first, end - first);
    }
    return {};
}

Status CommandTrack::play_frame(const RecordedFrame& frame, ByteSpan commands, Resync resync) {
    if (!frame.resync.empty()) {
        const auto loaded_alone =
            scenario::Stepper::open({content_, {}, std::make_shared<const Bytes>(to_bytes(frame.resync)), saved_with_});
        if (!loaded_alone) return loaded_alone.error();
        const bool changes_nothing =
            stepper_->world().frame() == frame.frame && stepper_->world().hash() == (*loaded_alone)->world().hash();
        if (!changes_nothing && resync == Resync::refuse) {
            return Error{
                "the match was resynchronised here, which a scenario cannot do; stay on one side of it with --from or "
                "--to",
                ErrorCode::unsupported};
        }
        if (Status loaded = changes_nothing ? Status{} : stepper_->load(frame.resync, saved_with_); !loaded)
            return loaded;
        recorded_hash_ = stepper_->world().hash();
    }
    if (Status ran = stepper_->run_frame(commands); !ran) return ran;

    const bool rules_alone = replay_.header().game.id == RulesGame::id;
    // Where the rules are all the state, the gate logs no hash of its own, and the frame's stands for it.
    const bool known =
        rules_alone || frame.track_hash || !frame.outcomes.empty() || frame.hash == stepper_->world().hash();
    if (!known) return {};
    recorded_hash_ = frame.track_hash.value_or(frame.hash);
    if (!divergence_ && recorded_hash_ != stepper_->world().hash()) divergence_ = frame.frame;
    return {};
}

std::string CommandTrack::divergence_note() const {
    if (!divergence_) return {};
    return fmt::format(
        "From frame {} these rules and this content do not give the recorded state; `bisect` says why.\n",
        divergence_->value);
}

Result<scenario::StartState> read_start(const Engine& engine, const std::string& path, std::optional<Frame> frame) {
    const Result<Replay> replay = Replay::open(path);
    if (!replay) return replay.error();
    const Result<CommandTrack> track = CommandTrack::open(*replay, engine, frame ? std::optional(*frame + 1) : frame);
    if (!track) return track.error();
    if (track->divergence()) {
        return Error{fmt::format("{}: this build does not give the recorded state at frame {}", path,
                                 track->divergence()->value),
                     ErrorCode::mismatch};
    }
    return scenario::StartState{replay->header().setup.content, track->stepper().world().store().save()};
}

}  // namespace lockstow::cli::rules
