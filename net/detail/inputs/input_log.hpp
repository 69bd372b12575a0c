#pragma once

#include <lockstow/net/settings.hpp>
#include <lockstow/sim/core/wire.hpp>

#include <algorithm>

namespace lockstow::net {

inline constexpr Frame no_limit{UINT32_MAX};

/// The plain form of an input: its length plus one, or 0 for an absent seat, then its bytes.
inline void write_input(ByteWriter& out, const Input& input) {
    out.varint(input.present ? input.bytes.size() + 1 : 0);
    out.bytes(input.bytes);
}

inline Input read_input(ByteReader& in) {
    const std::uint64_t tag = in.varint();
    if (tag > max_input_size + 1) in.fail();
    return {tag != 0, tag == 0 ? ByteSpan{} : in.bytes(tag - 1)};
}

/// One seat's inputs from `first` on, in their plain form.
struct InputRun {
    Player seat;
    Frame first;
    Bytes inputs;

    LOCKSTOW_SERIALIZE(seat, first, inputs)
};

/// Every seat's inputs for recent frames. A seat's are known up to its `end`; after that come guesses if the seat is
/// open, and absence if it is closed. The log notices when a frame that has been run turns out to have other inputs.
class InputLog {
public:
    /// `frames` is a power of two.
    InputLog(std::uint8_t players, std::uint32_t frames, InputStyle style);

    /// Forgets everything. Every seat is open, and ends at `first`.
    void reset(Frame first);
    /// The same, but the inputs before `first` can still be read.
    void cut(Frame first);

    [[nodiscard]] std::uint8_t players() const { return players_; }
    [[nodiscard]] Frame end(Player seat) const { return tracks_[seat.value].end; }
    [[nodiscard]] bool is_open(Player seat) const { return tracks_[seat.value].open; }
    /// All inputs before this frame are known.
    [[nodiscard]] Frame known() const {
        Frame first = no_limit;
        for (std::size_t seat = 0; seat < players_; ++seat) {
            if (tracks_[seat].open) first = std::min(first, tracks_[seat].end);
        }
        return first;
    }
    [[nodiscard]] Input at(Player seat, Frame frame) const {
        const Slot& found = slots_[index(seat, frame)];
        return found.frame == frame ? Input{true, found.bytes()} : Input{false, {}};
    }
    /// What the input style expects of a seat that has been known up to `frame`.
    [[nodiscard]] ByteSpan expected(Player seat, Frame frame) const {
        return style_ == InputStyle::held && frame.value != 0 ? at(seat, frame - 1).bytes : ByteSpan{};
    }
    /// For a known frame with the player present: whether its input is the expected one.
    [[nodiscard]] bool was_expected(Player seat, Frame frame) const { return slots_[index(seat, frame)].expected; }

    /// Gives the input for the seat's `end`.
    void append(Player seat, const Input& input);
    void append_expected(Player seat) { put(seat, {true, expected(seat, end(seat))}, true); }
    /// For a frame from the seat's `end` on.
    void guess(Player seat, Frame frame, ByteSpan bytes) { slots_[index(seat, frame)].assign(frame, bytes); }
    void open(Player seat) { tracks_[seat.value].open = true; }
    void close(Player seat);

    [[nodiscard]] InputRun run(Player seat, Frame first, Frame last) const;
    /// Adds what is new in `run`. False if it is malformed, leaves a gap in an open seat, or reaches `limit`.
    bool merge(const InputRun& run, Frame limit);

    /// Frames before this one have been run with what the log held.
    void set_used(Frame frame) { used_ = frame; }
    /// Frames from `first` on have been undone and will be run afresh, so their guesses are dropped. Gives how many of
    /// them had been run.
    std::uint32_t undo_from(Frame first);
    /// The first used frame whose inputs have changed since the last call, or `no_limit`.
    Frame take_first_mispredicted() { return std::exchange(first_mispredicted_, no_limit); }

private:
    struct Slot {
        Frame frame = no_limit;
        std::uint16_t size = 0;
        bool expected = false;
        std::array<std::uint8_t, 33> small{};
        Bytes large;

        [[nodiscard]] ByteSpan bytes() const { return {size <= small.size() ? small.data() : large.data(), size}; }
        void assign(Frame owner, ByteSpan content) {
            frame = owner;
            size = static_cast<std::uint16_t>(content.size());
            if (content.empty()) return;
            if (size > small.size() && size > large.size()) large.resize(std::bit_ceil(content.size()));
            std::memcpy(size <= small.size() ? small.data() : large.data(), content.data(), size);
        }
    };
    struct Track {
        Frame end;
        bool open = true;
    };

    [[nodiscard]] std::size_t index(Player seat, Frame frame) const {
        return std::size_t{frame.value & mask_} * players_ + seat.value;
    }
    void put(Player seat, const Input& input, bool was_expected);

    std::uint8_t players_;
    std::uint32_t mask_;
    InputStyle style_;
    std::vector<Slot> slots_;
    std::array<Track, max_players> tracks_{};
    Frame used_;
    Frame first_mispredicted_ = no_limit;
};

}  // namespace lockstow::net
