#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

namespace lockstow {

/// A number that cannot be mixed up with another kind of number. Zero means none.
/// `Tag::domain` says which names stand for its values in dumps and diffs.
template <class Tag, class Number = std::uint32_t>
struct Id {
    static constexpr std::string_view domain = Tag::domain;

    Number value = 0;

    explicit constexpr operator bool() const { return value != 0; }
    friend constexpr auto operator<=>(const Id&, const Id&) = default;
};

/// A frame's number. Frames count from 0, and the state "at frame N" is the state after N has run.
struct Frame {
    static constexpr std::string_view domain = "frame";

    std::uint32_t value = 0;

    friend constexpr auto operator<=>(const Frame&, const Frame&) = default;
    friend constexpr Frame operator+(Frame frame, std::uint32_t frames) { return {frame.value + frames}; }
    friend constexpr Frame operator-(Frame frame, std::uint32_t frames) { return {frame.value - frames}; }
    /// The frames from `earlier` to `later`.
    friend constexpr std::uint32_t operator-(Frame later, Frame earlier) { return later.value - earlier.value; }
    constexpr Frame& operator++() {
        ++value;
        return *this;
    }
};

/// A moment between two frames, counted as how many frames have run. It names a state without doubt: the state after
/// frame 7 is `FrameCount::after(Frame{7})`, which is 8, and the starting state is 0.
struct FrameCount {
    static constexpr std::string_view domain = "frame";

    std::uint32_t value = 0;

    static constexpr FrameCount before(Frame frame) { return {frame.value}; }
    static constexpr FrameCount after(Frame frame) { return {frame.value + 1}; }
    /// The frame that runs next.
    [[nodiscard]] constexpr Frame next() const { return {value}; }
    /// The frame that ran last. The starting state has none.
    [[nodiscard]] constexpr Frame last() const { return {value - 1}; }

    friend constexpr auto operator<=>(const FrameCount&, const FrameCount&) = default;
};

/// A seat in a match, from 0.
struct Player {
    static constexpr std::string_view domain = "player";

    std::uint8_t value = 0;

    friend constexpr auto operator<=>(const Player&, const Player&) = default;
};

inline constexpr std::uint8_t max_players = 16;

/// An `Id`, a `Frame`, a `Player` or anything shaped like them.
template <class T>
concept Identifier = requires(T id) {
    T::domain;
    id.value;
};

}  // namespace lockstow
