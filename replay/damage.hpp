#pragma once

#include <lockstow/replay/tracks.hpp>

namespace lockstow {

/// The frames from `first` up to, but not including, `end`.
struct FrameSpan {
    Frame first;
    Frame end;

    [[nodiscard]] bool contains(Frame frame) const { return first <= frame && frame < end; }
    bool operator==(const FrameSpan&) const = default;
};

/// What a reader needs of each frame of a damaged replay. Each keeps fewer frames than the one before.
enum class Needs : std::uint8_t {
    inputs,   ///< its inputs, hash and logs, for a `FrameReader`
    state,    ///< also a state that leads to it, so that it can be played
    changes,  ///< also its changes, if the replay has that track
};

/// What is wrong with a replay's file, and which frames that costs. Spans are in order.
struct Damage {
    std::vector<Error> faults;    ///< the first few, each with its place in the file
    std::vector<FrameSpan> lost;  ///< frames that the file held, and the replay lacks
    /// Those of them whose own bytes are gone. The rest lack only a state or their changes.
    std::vector<FrameSpan> unreadable;
    /// Set if the damage may hide more frames than the file is known to have held: the first of those.
    std::optional<Frame> unknown_from;

    /// The span of `lost` that holds `frame`, if one does.
    [[nodiscard]] std::optional<FrameSpan> loss_at(Frame frame) const;
    /// What is lost, for people, in whole lines. It leaves out the faults.
    [[nodiscard]] std::string text() const;
};

namespace detail {
/// The parts of `spans` that are in none of `removed`.
std::vector<FrameSpan> spans_without(const std::vector<FrameSpan>& spans, const std::vector<FrameSpan>& removed);
}  // namespace detail

}  // namespace lockstow
