#pragma once

#include <lockstow/replay/format/chunk.hpp>
#include <lockstow/replay/format/event_digest.hpp>

// The payload of a frames chunk. Each track is a column of its own, so that like bytes are compressed together and
// hashes, which cannot be, are left out.

namespace lockstow::detail {

template <class Column>
struct Columns {
    Column hashes;
    Column digests;
    Column shapes;  ///< what each frame has in the other columns, and how much
    Column inputs;
    Column commands;
    Column outcomes;
    Column events;

    /// In the payload's order.
    std::array<Column*, 7> all() { return {&hashes, &digests, &shapes, &inputs, &commands, &outcomes, &events}; }
};

/// What a frame is taken to repeat unless its shape says otherwise. Every chunk starts afresh.
struct Repeated {
    Hash hash = 0;
    Hash rules_hash = 0;
    std::uint64_t absent_seats = 0;
};

class ColumnWriter {
public:
    explicit ColumnWriter(const ReplayHeader& header);

    void add(const RecordedFrame& frame);
    [[nodiscard]] std::size_t size();
    /// Moves the frames so far into `payload`, and gives the size of the part that is not worth compressing.
    std::size_t take(ByteWriter& payload);

private:
    unsigned add_inputs(std::span<const Input> inputs);
    unsigned add_events(ByteSpan log);
    unsigned add_sized(ByteWriter& column, ByteSpan bytes, unsigned flag);

    const ReplayHeader& header_;
    Columns<ByteWriter> columns_;
    Repeated last_;
    std::array<ByteWriter, max_players> held_;
    SplitEvents split_;
};

class ColumnReader {
public:
    explicit ColumnReader(const ReplayHeader& header) : header_(header) {}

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

    void read_inputs(unsigned shape);

    const ReplayHeader& header_;
    Columns<Column> columns_;
    Repeated last_;
    std::array<Input, max_players> seats_{};
    RecordedFrame frame_;
    Frame next_;
    std::uint32_t left_ = 0;
    bool ok_ = true;
};

}  // namespace lockstow::detail
