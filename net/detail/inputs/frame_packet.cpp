#include <lockstow/net/detail/inputs/frame_packet.hpp>

namespace lockstow::net {

namespace {

constexpr std::uint8_t timing_flag = 0x40;

/// Inputs are a series of steps. Each starts with a varint: a count of expected inputs, times four, plus one of these.
enum class InputStep : std::uint8_t {
    end,
    one_byte,    ///< an input that differs from the expected one in one byte: its position and value
    some_bytes,  ///< the same after a count
    whole,       ///< an input's length and bytes
};

void write_step(ByteWriter& out, std::uint32_t expected_inputs, InputStep step) {
    out.varint(std::uint64_t{expected_inputs} << 2U | static_cast<std::uint8_t>(step));
}

void write_change(ByteWriter& out, std::uint32_t expected_inputs, ByteSpan expected, ByteSpan input) {
    std::size_t differing = 0;
    if (expected.size() == input.size()) {
        for (std::size_t i = 0; i < input.size(); ++i) differing += expected[i] != input[i] ? 1U : 0U;
    }
    if (differing == 0 || (differing > 1 && 2 * differing > input.size())) {
        write_step(out, expected_inputs, InputStep::whole);
        return out.sized(input);
    }
    write_step(out, expected_inputs, differing == 1 ? InputStep::one_byte : InputStep::some_bytes);
    if (differing > 1) out.varint(differing);
    for (std::size_t i = 0; differing > 0; ++i) {
        if (expected[i] == input[i]) continue;
        out.varint(i);
        out.raw(input[i]);
        --differing;
    }
}

/// Reads a patch, and applies it to `input` if there is one.
void read_patch(ByteReader& in, InputStep step, ByteWriter* input) {
    for (std::uint64_t left = step == InputStep::one_byte ? 1 : in.varint(); left > 0 && in.ok(); --left) {
        const std::uint64_t position = in.varint();
        const auto value = in.raw<std::uint8_t>();
        if (input == nullptr) continue;
        if (position >= input->size()) return in.fail();
        input->data()[position] = value;
    }
}

void write_offset(ByteWriter& out, Frame frame, Frame origin) {
    encode(out, static_cast<std::int32_t>(frame - origin));
}

Frame read_offset(ByteReader& in, Frame origin) {
    std::int32_t offset = 0;
    decode(in, offset);
    return origin + static_cast<std::uint32_t>(offset);
}

template <class Short>
std::uint32_t read_nearest(ByteReader& in, std::uint32_t reference) {
    return reference + static_cast<std::uint32_t>(static_cast<std::make_signed_t<Short>>(in.raw<Short>() - reference));
}

}  // namespace

LOCKSTOW_FLATTEN void write_frame_header(ByteWriter& out, const FrameHeader& header) {
    out.raw(std::array{static_cast<std::uint8_t>(frame_tag | (header.timing ? timing_flag : 0) | header.sequence),
                       static_cast<std::uint8_t>(header.view), static_cast<std::uint8_t>(header.first.value),
                       static_cast<std::uint8_t>(header.first.value >> 8U)});
    write_offset(out, header.ack, header.first);
    write_offset(out, header.confirmed, header.first);
    out.raw(header.running_hash);
    if (!header.timing) return;
    out.raw(header.timing->echo);
    write_offset(out, header.timing->position, header.first);
    encode(out, 2 * header.timing->advantage + (header.timing->leaning ? 1 : 0));
}

LOCKSTOW_FLATTEN FrameHeader read_frame_header(ByteReader& in, View view, Frame frame) {
    FrameHeader header;
    const auto tag = in.raw<std::uint8_t>();
    if (tag < frame_tag) in.fail();
    header.sequence = tag & sequence_mask;
    header.view = read_nearest<std::uint8_t>(in, view);
    header.first.value = read_nearest<std::uint16_t>(in, frame.value);
    header.ack = read_offset(in, header.first);
    header.confirmed = read_offset(in, header.first);
    header.running_hash = in.raw<std::uint32_t>();
    if ((tag & timing_flag) == 0) return header;
    FrameTiming& timing = header.timing.emplace();
    timing.echo = in.raw<Echo>();
    timing.position = read_offset(in, header.first);
    decode(in, timing.advantage);
    timing.leaning = (timing.advantage & 1) != 0;
    timing.advantage >>= 1;
    return header;
}

LOCKSTOW_FLATTEN void write_input_changes(ByteWriter& out, const InputLog& log, Player seat, Frame first, Frame last) {
    Frame written = first;
    for (Frame frame = first; frame < last; ++frame) {
        if (log.was_expected(seat, frame)) continue;
        write_change(out, frame - written, log.expected(seat, frame), log.at(seat, frame).bytes);
        written = frame + 1;
    }
    write_step(out, last - written, InputStep::end);
}

LOCKSTOW_FLATTEN void read_input_changes(ByteReader& in, InputLog& log, Player seat, Frame first, Frame limit,
                                         ByteWriter& scratch) {
    for (Frame frame = first;; ++frame) {
        const std::uint64_t head = in.varint();
        const auto step = static_cast<InputStep>(head & 3U);
        if (!in.ok() || frame.value + (head >> 2U) >= limit.value) return in.fail();
        frame = frame + static_cast<std::uint32_t>(head >> 2U);
        while (log.end(seat) < frame) log.append_expected(seat);
        if (step == InputStep::end) return;

        const bool is_new = frame == log.end(seat);
        ByteSpan input;
        if (step == InputStep::whole) {
            input = in.sized();
        } else {
            scratch.clear();
            if (is_new) scratch.bytes(log.expected(seat, frame));
            read_patch(in, step, is_new ? &scratch : nullptr);
            input = scratch.span();
        }
        if (!in.ok() || input.size() > max_input_size) return in.fail();
        if (is_new) log.append(seat, {true, input});
    }
}

}  // namespace lockstow::net
