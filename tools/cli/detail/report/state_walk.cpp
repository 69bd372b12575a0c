#include <lockstow/cli/detail/report/state_walk.hpp>

#include <fmt/format.h>

#include <utility>

namespace lockstow::cli::report {
namespace {

std::string spaced_hex(ByteSpan bytes) {
    std::string text;
    for (const std::uint8_t byte : bytes) text += fmt::format("{}{:02x}", text.empty() ? "" : " ", byte);
    return text;
}

}  // namespace

StateWalk::StateWalk(const Replay& replay, const Engine& engine, Timeline& out)
    : replay_(replay), out_(out), naming_(engine.naming(replay)) {
    if (auto game = engine.game_for(replay)) game_ = std::move(*game);
}

Status StateWalk::start(Frame from) {
    const Keyframe& keyframe = replay_.keyframe_before(FrameCount::before(from));
    if (Status loaded = load(keyframe); !loaded) return loaded;
    reader_.emplace(replay_, keyframe.frames_run.next(), ReadChanges::yes);
    while (state_.frames_run.next() < from && step(replay_.end_frame()) != nullptr) {
    }
    writing_ = true;
    out_.move_to(state_.frames_run);
    writer_.write_all();
    return status_;
}

const RecordedFrame* StateWalk::step(Frame end) {
    const RecordedFrame* const frame = reader_->next();
    status_ = reader_->status();
    if (frame == nullptr || frame->frame >= end) return nullptr;
    if (writing_) out_.move_to(FrameCount::after(frame->frame));
    status_ = follow(*frame);
    state_.frames_run = FrameCount::after(frame->frame);
    state_.hash = frame->hash;
    return status_ ? frame : nullptr;
}

Status StateWalk::follow(const RecordedFrame& frame) {
    commands_.reset();
    if (!frame.resync.empty()) {
        out_.set_cause("a resynchronisation");
        if (Status loaded = load(frame.resync); !loaded) return loaded;
    }
    write_inputs(frame);
    if (replay_.header().has_changes) {
        write_events(frame.events);
        return frame.changes != nullptr ? apply(*frame.changes) : Status{};
    }
    if (state() != nullptr && game_) {
        if (game_->advance(frame.inputs) == frame.hash) {
            if (replay_.header().game.inputs_are_commands) commands_ = game_->store().latest_logs().commands.span();
            write_events(game_->store().latest_logs().events.span());
            return apply(game_->store().changes_of(frame.frame));
        }
        unknown_because_ = fmt::format("This build does not give the recorded state at frame {}", frame.frame.value);
    } else if (state() != nullptr && frame.hash != state_.hash) {
        unknown_because_ = "This build cannot play this recording";
    }
    const Keyframe& keyframe = replay_.keyframe_before(FrameCount::after(frame.frame));
    if (state() != nullptr || keyframe.frames_run != FrameCount::after(frame.frame) || keyframe.resync) return {};
    out_.set_cause("");
    return load(keyframe);
}

Status StateWalk::load(const Keyframe& keyframe) {
    const Result<Bytes> snapshot = replay_.snapshot(keyframe);
    return snapshot ? load(*snapshot) : snapshot.error();
}

Status StateWalk::load(ByteSpan snapshot) {
    Result<StateImage> image = StateImage::from_snapshot(snapshot);
    if (!image) return image.error().in(replay_.name());
    state_ = std::move(*image);
    unknown_because_.clear();
    if (game_) game_->store().name_fields(state_);
    if (game_ && !replay_.header().has_changes) {
        Store& store = game_->store();
        // The game's changes name tables by position, so they are of use only in the recording's own layout.
        if (store.schema() != state_.schema || !store.load(snapshot, {.allow_loss = true})) game_.reset();
        if (game_) store.trace_objects(true);
    }
    if (writing_) writer_.write_all();
    return {};
}

Status StateWalk::apply(const FrameChanges& changes) {
    if (const Status applied = state_.apply(changes); !applied) return applied.error().in(replay_.name());
    if (writing_) writer_.write(changes);
    return {};
}

void StateWalk::write_inputs(const RecordedFrame& frame) {
    const GameInfo& info = replay_.header().game;
    // The painter lists commands, so inputs that are nothing else would stand twice.
    if (!writing_ || (info.inputs_are_commands && painted_)) return;
    for (std::size_t seat = 0; seat < frame.inputs.size(); ++seat) {
        const Input& input = frame.inputs[seat];
        const std::optional<std::string> printed =
            game_ && input.present ? game_->print_input(input.bytes) : std::nullopt;
        const std::string text = input.present ? printed.value_or(spaced_hex(input.bytes)) : "absent";
        const bool changed = std::exchange(last_inputs_[seat], text) != text;
        if (info.input_style == InputStyle::commands && input.present ? !input.bytes.empty() : changed) {
            out_.add_line(LineKind::input, 0, fmt::format("player {}: {}", seat, text));
        }
    }
}

void StateWalk::write_events(ByteSpan events) {
    bool headed = false;
    for (ByteReader log(events); writing_ && log.ok() && !log.done();) {
        const EventBytes event = EventBytes::read(log);
        if (event.is_from_track()) continue;
        const std::optional<std::string> printed = game_ ? game_->print_event(event) : std::nullopt;
        if (!std::exchange(headed, true)) out_.add_line(LineKind::game, 0, "the game");
        out_.add_line(LineKind::event, 0,
                      printed.value_or(fmt::format("event {}: {}", event.type, spaced_hex(event.bytes))));
    }
}

}  // namespace lockstow::cli::report
