#include <lockstow/replay/playback.hpp>

#include <fmt/format.h>

namespace lockstow {

namespace {

/// A later build may play a recording whatever it has dropped: the file keeps it, and the hashes show the difference.
Status load_to_play(Store& store, ByteSpan snapshot, const Replay& replay) {
    Status loaded = store.load(snapshot, {.allow_loss = true, .saved_with = replay.header().setup.content});
    // A game may have a world and still keep its content in some form of its own.
    if (!loaded && loaded.error().code == ErrorCode::bad_text) return store.load(snapshot, {.allow_loss = true});
    return loaded;
}

}  // namespace

Playback::Playback(Replay replay, MatchSetup setup, std::unique_ptr<Game> game, bool plays_commands)
    : replay_(std::move(replay)),
      setup_(std::move(setup)),
      game_(std::move(game)),
      plays_commands_(plays_commands),
      reader_(replay_) {}

Result<Playback> Playback::open(const Replay& replay, const Engine& engine, const PlayOptions& options) {
    const ReplayHeader& header = replay.header();
    const bool commands = options.track == Track::commands && !header.game.inputs_are_commands;
    if (commands && !header.has_commands) {
        return Error{"it has no command track", ErrorCode::unsupported}.in(replay.name());
    }
    if (commands && !engine.command_factory) {
        return Error{"this build cannot run a command track", ErrorCode::unsupported}.in(replay.name());
    }
    MatchSetup setup = header.setup;
    if (options.content) setup.content = *options.content;
    auto game = commands ? engine.command_factory(setup) : engine.game_for(replay, options.content);
    if (!game) {
        if (commands) return game.error().in(replay.name() + (options.content ? ", with the content given" : ""));
        if (options.track == Track::inputs) return game.error();
        return game.error().followed_by("; its inputs are its commands, and only that game can read them");
    }

    Playback playback(replay, std::move(setup), std::move(*game), commands);
    // Whatever a game did before its first frame is in no command track.
    if (header.from_snapshot || commands) {
        if (Status loaded = playback.load(replay.keyframes().front()); !loaded) return loaded.error();
    }
    return playback;
}

Status Playback::load(const Keyframe& keyframe) {
    const Result<Bytes> snapshot = replay_.snapshot(keyframe);
    if (!snapshot) return snapshot.error();
    if (Status loaded = load_to_play(game_->store(), *snapshot, replay_); !loaded) {
        return loaded.error().in(
            fmt::format("{}: the state before frame {}", replay_.name(), keyframe.frames_run.value));
    }
    reader_ = FrameReader(replay_, keyframe.frames_run.next(), changes_);
    peeked_ = nullptr;
    return {};
}

const RecordedFrame* Playback::peek() {
    if (peeked_ != nullptr || !status_) return peeked_;
    const RecordedFrame* const frame = reader_.next();
    if (frame == nullptr) {
        status_ = reader_.status();
        return nullptr;
    }
    Status ready = frame->resync.empty() ? Status{} : load_to_play(game_->store(), frame->resync, replay_);
    if (ready && game_->store().frame() != frame->frame) {
        ready = Error{fmt::format("the game is at frame {}", game_->store().frame().value), ErrorCode::damaged};
    }
    if (ready) return peeked_ = frame;
    status_ = ready.error().in(fmt::format("{}: the state before frame {}", replay_.name(), frame->frame.value));
    return nullptr;
}

Inputs Playback::inputs_of(const RecordedFrame& frame) {
    if (!plays_commands_) return frame.inputs;
    command_seats_[0].bytes = frame.commands;
    return std::span<const Input>(command_seats_).first(frame.inputs.size());
}

Hash Playback::run() {
    LOCKSTOW_ASSERT(peeked_ != nullptr);
    return hash_ = game_->advance(inputs_of(*std::exchange(peeked_, nullptr)));
}

const RecordedFrame* Playback::step() {
    const RecordedFrame* const frame = peek();
    if (frame != nullptr) run();
    return frame;
}

bool Playback::agrees_with(const RecordedFrame& frame) const {
    if (!plays_commands_) return hash_ == frame.hash;
    // A track that ran commands leaves its hash out only where that is the frame's.
    if (!frame.track_hash && frame.outcomes.empty()) return true;
    return frame.track_hash.value_or(frame.hash) == game_->store().latest_logs().track_hash.value_or(hash_);
}

Status Playback::seek(FrameCount frames_run) {
    if (frames_run < replay_.start() || frames_run > replay_.end()) return replay_.image(frames_run).error();
    const Keyframe& keyframe = replay_.keyframe_before(frames_run);
    Store& store = game_->store();
    if (store.frame() > frames_run.next() || store.frame() < keyframe.frames_run.next() || !status_) {
        status_ = load(keyframe);
    }
    while (store.frame() < frames_run.next()) {
        const RecordedFrame* const frame = peek();
        if (frame == nullptr && !status_) return status_;
        if (frame == nullptr || frame->frame >= frames_run.next()) return replay_.missing(frames_run.last());
        run();
        if (!agrees_with(*frame)) {
            return Error{fmt::format("{}: this build does not give the recorded state at frame {}; `bisect` says why",
                                     replay_.name(), frame->frame.value),
                         ErrorCode::mismatch};
        }
    }
    return status_;
}

void Playback::read_changes() {
    changes_ = ReadChanges::yes;
    reader_ = FrameReader(replay_, game_->store().frame(), changes_);
    peeked_ = nullptr;
}

Result<StateImage> recorded_state(const Replay& replay, const Engine& engine, FrameCount frames_run) {
    const Keyframe& keyframe = replay.keyframe_before(frames_run);
    if (replay.header().has_changes || keyframe.frames_run == frames_run || frames_run < replay.start() ||
        frames_run > replay.end()) {
        Result<StateImage> image = replay.image(frames_run);
        if (image && !image->undescribed.empty() && engine.plays(replay)) {
            if (const auto game = engine.factory(replay.header().setup)) (*game)->store().name_fields(*image);
        }
        // The game can stand in for changes that are lost.
        if (image || image.error().code != ErrorCode::damaged || !engine.plays(replay)) return image;
    }
    Result<Playback> playback = Playback::open(replay, engine);
    if (playback) {
        if (Status reached = playback->seek(frames_run); !reached) return reached.error();
        return playback->game().store().image();
    }
    return Error{fmt::format("{}. Without its game or a change track, only its keyframes can be read; the last one "
                             "before is {}",
                             playback.error().message,
                             keyframe.frames_run == replay.start()
                                 ? "its start"
                                 : fmt::format("at frame {}", keyframe.frames_run.last().value)),
                 ErrorCode::unsupported};
}

}  // namespace lockstow
