#include <lockstow/net/detail/inputs/input_log.hpp>

namespace lockstow::net {

InputLog::InputLog(std::uint8_t players, std::uint32_t frames, InputStyle style)
    : players_(players), mask_(frames - 1), style_(style), slots_(std::size_t{players} * frames) {}

void InputLog::reset(Frame first) {
    for (Slot& slot : slots_) slot.frame = no_limit;
    cut(first);
}

void InputLog::cut(Frame first) {
    for (Slot& slot : slots_) {
        if (slot.frame >= first) slot.frame = no_limit;
    }
    tracks_.fill({first, true});
    used_ = first;
    first_mispredicted_ = no_limit;
}

void InputLog::append(Player seat, const Input& input) {
    put(seat, input, same_bytes(input.bytes, expected(seat, end(seat))));
}

void InputLog::put(Player seat, const Input& input, bool was_expected) {
    const Frame frame = end(seat);
    ++tracks_[seat.value].end;
    Slot& slot = slots_[index(seat, frame)];
    slot.expected = was_expected;
    if (frame < used_) {
        if ((slot.frame == frame) == input.present && (!input.present || same_bytes(slot.bytes(), input.bytes))) return;
        first_mispredicted_ = std::min(first_mispredicted_, frame);
    }
    slot.assign(input.present ? frame : no_limit, input.bytes);
}

void InputLog::close(Player seat) {
    if (!std::exchange(tracks_[seat.value].open, false)) return;
    for (Frame frame = end(seat); frame < used_; ++frame) {
        slots_[index(seat, frame)].frame = no_limit;
        first_mispredicted_ = std::min(first_mispredicted_, frame);
    }
}

std::uint32_t InputLog::undo_from(Frame first) {
    for (Player seat; seat.value < players_; ++seat.value) {
        for (Frame frame = std::max(first, end(seat)); frame <= used_; ++frame) {
            slots_[index(seat, frame)].frame = no_limit;
        }
    }
    return std::exchange(used_, first) - first;
}

InputRun InputLog::run(Player seat, Frame first, Frame last) const {
    ByteWriter out;
    for (Frame frame = first; frame < last; ++frame) write_input(out, at(seat, frame));
    return {seat, first, to_bytes(out.span())};
}

bool InputLog::merge(const InputRun& run, Frame limit) {
    if (run.seat.value >= players_ || run.first > limit) return false;
    Track& track = tracks_[run.seat.value];
    if (run.first > track.end) {
        if (track.open) return false;
        track.end = run.first;
    }
    ByteReader in(run.inputs);
    for (Frame frame = run.first; !in.rest().empty(); ++frame) {
        const Input input = read_input(in);
        if (!in.ok() || frame >= limit) return false;
        if (frame == track.end) append(run.seat, input);
    }
    return true;
}

}  // namespace lockstow::net
