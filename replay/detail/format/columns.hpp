#pragma once

#include <lockstow/replay/detail/format/chunk.hpp>
#include <lockstow/replay/detail/format/event_digest.hpp>

// The payload of a frames chunk. Hashes and digests cannot be compressed, and stand apart. All else about a frame lies
// together, because one command's length, bytes and outcome recur together.

namespace lockstow::detail {

/// What a frame is taken to repeat unless its shape says otherwise. Every chunk starts afresh.
struct Repeated {
    Hash hash = 0;
    Hash track_hash = 0;
    std::uint64_t absent_seats = 0;
};

class ColumnWriter {
public:
    explicit ColumnWriter(const ReplayHeader& header);

    void add(const RecordedFrame& frame);
    [[nodiscard]] std::size_t size() const { return hashes_.size() + digests_.size() + rows_.size(); }
    /// Moves the frames so far into `payload`, and gives the size of the part that is not worth compressing.
    std::size_t take(ByteWriter& payload);

private:
    unsigned add_inputs(std::span<const Input> inputs);
    unsigned add_events(ByteSpan log);
    unsigned add_sized(ByteSpan bytes, unsigned flag);

    const ReplayHeader& header_;
    ByteWriter hashes_;
    ByteWriter digests_;
    ByteWriter rows_;
    Repeated last_;
    std::array<ByteWriter, max_players> held_;
    SplitEvents split_;
};

class ColumnReader {
public:
    ColumnReader(const ReplayHeader& header, std::uint32_t version) : header_(header), tracks_apart_(version == 1) {}

    /// `payload` must stay as it is while its frames are read.
    void start(const ChunkHead& head, ByteSpan payload);
    /// Null after the last frame, and on bytes that make no sense.
    RecordedFrame* next();
    [[nodiscard]] bool ok() const { return ok_; }

private:
    struct Column : ByteReader {
        Column() : ByteReader({}) {}
        using ByteReader::ByteReader;
    };

    /// In the payload's order. The last four are in version 1 alone; later, their bytes are in the rows.
    enum Place : std::uint8_t { hashes, digests, rows, inputs, commands, outcomes, events, places };

    Column& column(Place place) { return columns_[tracks_apart_ ? place : std::min(place, rows)]; }
    ByteSpan sized(Place place) { return column(place).bytes(column(rows).varint()); }
    void read_inputs(unsigned shape);

    const ReplayHeader& header_;
    bool tracks_apart_;
    std::array<Column, places> columns_;
    Repeated last_;
    std::array<Input, max_players> seats_{};
    RecordedFrame frame_;
    Frame next_;
    std::uint32_t left_ = 0;
    bool ok_ = true;
};

}  // namespace lockstow::detail
