#include <lockstow/replay/detail/format/columns.hpp>

#include <algorithm>

namespace lockstow::detail {

namespace {

// The bits of a frame's shape.
constexpr unsigned new_hash = 1U << 0U;
constexpr unsigned new_presence = 1U << 1U;
constexpr unsigned with_inputs = 1U << 2U;
constexpr unsigned with_commands = 1U << 3U;
constexpr unsigned with_outcomes = 1U << 4U;
constexpr unsigned with_events = 1U << 5U;
constexpr unsigned with_track_hash = 1U << 6U;
constexpr unsigned new_track_hash = 1U << 7U;

constexpr std::size_t column_reserve = 16384;

}  // namespace

ColumnWriter::ColumnWriter(const ReplayHeader& header) : header_(header) {
    for (ByteWriter* column : {&hashes_, &digests_, &rows_}) column->reserve(column_reserve);
}

void ColumnWriter::add(const RecordedFrame& frame) {
    const std::size_t shape_offset = rows_.size();
    rows_.extend(1);
    unsigned shape = 0;
    if (frame.hash != last_.hash) {
        shape |= new_hash;
        hashes_.raw(last_.hash = frame.hash);
    }
    if (header_.has_commands && !header_.game.inputs_are_commands) {
        shape |= add_sized(frame.commands, with_commands);
        if (frame.track_hash) shape |= with_track_hash;
        if (frame.track_hash && *frame.track_hash != last_.track_hash) {
            shape |= new_track_hash;
            hashes_.raw(last_.track_hash = *frame.track_hash);
        }
    }
    if (header_.has_outcomes) {
        shape |= add_sized(frame.outcomes, with_outcomes);
        shape |= add_events(frame.events);
    }
    shape |= add_inputs(frame.inputs);
    rows_.data()[shape_offset] = static_cast<std::uint8_t>(shape);
}

unsigned ColumnWriter::add_inputs(std::span<const Input> inputs) {
    std::array<ByteSpan, max_players> bytes{};
    std::uint64_t absent = 0;
    std::uint64_t given = 0;
    for (std::size_t seat = 0; seat < header_.setup.players; ++seat) {
        if (seat >= inputs.size() || !inputs[seat].present) absent |= std::uint64_t{1} << seat;
        if (seat < inputs.size()) bytes[seat] = inputs[seat].bytes;
        if (!same_bytes(held_[seat].span(), bytes[seat])) {
            given |= std::uint64_t{1} << seat;
        }
    }
    unsigned shape = 0;
    if (absent != last_.absent_seats) {
        shape |= new_presence;
        rows_.varint(last_.absent_seats = absent);
    }
    if (given == 0) return shape;
    rows_.varint(given);
    for (; given != 0; given &= given - 1) {
        const auto seat = static_cast<std::size_t>(std::countr_zero(given));
        rows_.sized(bytes[seat]);
        if (header_.game.input_style == InputStyle::held) {
            held_[seat].clear();
            held_[seat].bytes(bytes[seat]);
        }
    }
    return shape | with_inputs;
}

unsigned ColumnWriter::add_events(ByteSpan log) {
    if (log.empty()) return 0;
    if (header_.has_changes) return add_sized(log, with_events);
    const std::size_t start = digests_.size();
    if (header_.game.inputs_are_commands) {
        digest_events(log, digests_);
    } else {
        split_.assign(log);
        digests_.extend(1);
        digest_events(split_.track.span(), digests_);
        digests_.data()[start] = static_cast<std::uint8_t>(digests_.size() - start - 1);
        digest_events(split_.game.span(), digests_);
    }
    rows_.varint(digests_.size() - start);
    return with_events;
}

unsigned ColumnWriter::add_sized(ByteSpan bytes, unsigned flag) {
    if (bytes.empty()) return 0;
    rows_.sized(bytes);
    return flag;
}

std::size_t ColumnWriter::take(ByteWriter& payload) {
    std::size_t plain_size = 0;
    payload.clear();
    for (ByteWriter* column : {&hashes_, &digests_, &rows_}) {
        if (column == &rows_) plain_size = payload.size();
        payload.sized(column->span());
        column->clear();
    }
    last_ = {};
    for (ByteWriter& held : held_) held.clear();
    return plain_size;
}

void ColumnReader::start(const ChunkHead& head, ByteSpan payload) {
    ByteReader in(payload);
    for (Column& each : std::span(columns_).first(tracks_apart_ ? places : inputs)) each = Column(in.sized());
    ok_ = in.ok();
    last_ = {};
    seats_ = {};
    next_ = head.frame;
    left_ = head.count;
}

void ColumnReader::read_inputs(unsigned shape) {
    if ((shape & new_presence) != 0) last_.absent_seats = column(rows).varint();
    const std::uint64_t given = (shape & with_inputs) != 0 ? column(rows).varint() : 0;
    const bool held = header_.game.input_style == InputStyle::held;
    for (std::size_t seat = 0; seat < header_.setup.players; ++seat) {
        Input& input = seats_[seat];
        input.present = ((last_.absent_seats >> seat) & 1U) == 0;
        if (((given >> seat) & 1U) != 0) {
            input.bytes = sized(inputs);
        } else if (!held) {
            input.bytes = {};
        }
    }
}

RecordedFrame* ColumnReader::next() {
    if (left_ == 0 || !ok_) return nullptr;
    const unsigned shape = column(rows).raw<std::uint8_t>();
    const auto given = [&](Place place, unsigned flag) { return (shape & flag) != 0 ? sized(place) : ByteSpan{}; };
    if (tracks_apart_) read_inputs(shape);
    if ((shape & new_hash) != 0) last_.hash = column(hashes).raw<Hash>();
    if ((shape & new_track_hash) != 0) last_.track_hash = column(hashes).raw<Hash>();
    frame_ = {.frame = next_, .hash = last_.hash, .inputs = std::span(seats_).first(header_.setup.players)};
    if ((shape & with_track_hash) != 0) frame_.track_hash = last_.track_hash;
    frame_.commands = given(commands, with_commands);
    frame_.outcomes = given(outcomes, with_outcomes);
    if (header_.has_changes) {
        frame_.events = given(events, with_events);
    } else {
        frame_.event_digest = given(digests, with_events);
    }
    if (!tracks_apart_) read_inputs(shape);
    ++next_;
    --left_;
    for (const Column& each : columns_) ok_ = ok_ && each.ok();
    return ok_ ? &frame_ : nullptr;
}

}  // namespace lockstow::detail
