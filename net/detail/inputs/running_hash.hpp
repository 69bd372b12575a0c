#pragma once

#include <lockstow/net/detail/inputs/input_log.hpp>

namespace lockstow::net {

/// The running hash after a frame. It covers the running hash before it, the frame's number, its inputs, the state
/// it left, and its result if it ended the match.
inline Hash extend_running_hash(ByteWriter& scratch, Hash running_hash, const ConfirmedFrame& frame,
                                const std::optional<MatchResult>& result) {
    scratch.clear();
    scratch.raw(std::array<std::uint64_t, 3>{running_hash, frame.frame.value, frame.hash});
    for (const Input& input : frame.inputs.seats()) write_input(scratch, input);
    if (result) scratch.raw(std::array{result->winners, result->detail});
    return hash_bytes(scratch.span());
}

}  // namespace lockstow::net
