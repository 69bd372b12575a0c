#pragma once

#include <lockstow/net/detail/pacing/latency_estimator.hpp>

// The packet that a member sends to each other member once a frame: a header, then the inputs of each of its seats.

namespace lockstow::net {

/// What peers keep in step by. One packet in four carries it.
struct FrameTiming {
    Echo echo;
    Frame position;              ///< the frame that the sender's clock has reached
    std::int32_t advantage = 0;  ///< how far past the receiver's `position` it finds itself, in eighths of a frame
    bool leaning = false;        ///< see `TimeSync`
};

struct FrameHeader {
    std::uint8_t sequence = 0;
    View view = 0;
    Frame first;  ///< of the inputs that follow
    Frame ack;    ///< the sender holds the receiver's inputs up to here
    Frame confirmed;
    std::uint32_t running_hash = 0;  ///< the low half of the sender's running hash at `confirmed`
    std::optional<FrameTiming> timing;
};

void write_frame_header(ByteWriter& out, const FrameHeader& header);
/// Views and frames are cut short on the wire, and are read as the ones nearest to `view` and `frame`.
FrameHeader read_frame_header(ByteReader& in, View view, Frame frame);

/// Writes a seat's inputs from `first` up to `last`, as their differences from what the input style expects.
void write_input_changes(ByteWriter& out, const InputLog& log, Player seat, Frame first, Frame last);
/// Appends those that are new and before `limit`. `first` is not past the seat's end.
void read_input_changes(ByteReader& in, InputLog& log, Player seat, Frame first, Frame limit, ByteWriter& scratch);

}  // namespace lockstow::net
