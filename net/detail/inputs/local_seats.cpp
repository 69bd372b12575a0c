#include <lockstow/net/detail/inputs/local_seats.hpp>

namespace lockstow::net {

LocalSeats::LocalSeats(SessionContext& context) : context_(context), entries_(context.settings.local_players) {
    for (Entry& entry : entries_) {
        for (ByteWriter& commands : entry.queue) commands.reserve(256);
    }
}

bool LocalSeats::hold(std::size_t local, ByteSpan input) {
    if (!can_hold(local, input)) return false;
    entries_[local].held.hold(input);
    return true;
}

bool LocalSeats::press(std::size_t local, ByteSpan buttons) {
    if (!can_hold(local, buttons)) return false;
    // What is drummed out in a pause, or before the match, must not play on for seconds afterwards.
    const bool in_play = context_.role == Role::member && context_.roster.phase != Phase::lobby &&
                         context_.timeline.frame() < context_.rest_frame();
    entries_[local].held.press(buttons, in_play ? UINT8_MAX : 1);
    return true;
}

Result<Frame> LocalSeats::submit(std::size_t local, ByteSpan command) {
    if (context_.terms.held_input) return Error{"this game's input is held, not submitted", ErrorCode::unsupported};
    if (context_.role != Role::member || local >= context_.seats.size())
        return Error{"this player has no seat", ErrorCode::wrong_time};
    if (command.size() > max_input_size) {
        return Error{"a command may have at most " + std::to_string(max_input_size) + " bytes", ErrorCode::over_limit};
    }
    Entry& entry = entries_[local];
    const Frame next = context_.timeline.inputs().end(context_.seats[local]);
    Frame frame = std::max(entry.last_queued, next);
    if (entry.queue[frame.value % queue_frames].size() + command.size() > max_input_size) ++frame;
    if (frame >= context_.end_frame()) return Error{"the match ends before the command's frame", ErrorCode::wrong_time};
    if (frame - next >= queue_frames) return Error{"too many commands are waiting to be sent", ErrorCode::over_limit};
    entry.queue[frame.value % queue_frames].bytes(command);
    entry.last_queued = frame;
    return frame;
}

bool LocalSeats::lock_in(Frame end) {
    InputLog& log = context_.timeline.inputs();
    bool any_locked = false;
    for (std::size_t local = 0; local < context_.seats.size(); ++local) {
        Entry& entry = entries_[local];
        for (const Player seat = context_.seats[local]; log.end(seat) < end; any_locked = true) {
            ByteWriter& commands = entry.queue[log.end(seat).value % queue_frames];
            const bool held = context_.terms.held_input;
            log.append(seat, {true, held ? entry.held.next(log.expected(seat, log.end(seat))) : commands.span()});
            commands.clear();
        }
    }
    return any_locked;
}

void LocalSeats::lock_in_commands() {
    for (const Entry& entry : entries_) {
        if (entry.queue[entry.last_queued.value % queue_frames].size() != 0) lock_in(entry.last_queued + 1);
    }
}

void LocalSeats::clear() {
    for (Entry& entry : entries_) {
        for (ByteWriter& commands : entry.queue) commands.clear();
        entry.last_queued = {};
    }
}

std::vector<SentCommand> LocalSeats::sent_commands() const {
    std::vector<SentCommand> sent;
    if (context_.terms.held_input) return sent;
    const InputLog& log = context_.timeline.inputs();
    for (std::size_t local = 0; local < context_.seats.size(); ++local) {
        const Player seat = context_.seats[local];
        const Frame first = std::max(context_.vouched, context_.roster.seats[seat.value].from);
        for (Frame frame = first; frame < log.end(seat) + queue_frames; ++frame) {
            const ByteSpan input = frame < log.end(seat) ? log.at(seat, frame).bytes
                                                         : entries_[local].queue[frame.value % queue_frames].span();
            if (input.empty()) continue;
            for (const ByteSpan command : context_.game.split_input(input).value_or(std::vector{input})) {
                sent.push_back({seat, frame, to_bytes(command)});
            }
        }
    }
    return sent;
}

}  // namespace lockstow::net
