#pragma once

#include <lockstow/net/detail/inputs/input_log.hpp>

namespace lockstow::net {

/// The chained hash after a frame. It covers the chain before it, the frame's number, its inputs and the state it left.
inline Hash extend_chain(ByteWriter& scratch, Hash chain, const ConfirmedFrame& frame) {
    scratch.clear();
    scratch.raw(std::array<std::uint64_t, 3>{chain, frame.frame.value, frame.hash});
    for (const Input& input : frame.inputs.seats()) write_input(scratch, input);
    return hash_bytes(scratch.span());
}

}  // namespace lockstow::net
