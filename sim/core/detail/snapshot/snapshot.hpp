#pragma once

#include <lockstow/sim/core/detail/snapshot/row_layout.hpp>
#include <lockstow/sim/core/image.hpp>

#include <memory>

// The bytes of a snapshot: a header, the schema, each table's rows in schema order, then the attached objects.

namespace lockstow::detail {

struct SnapshotHeader {
    static constexpr std::array<char, 4> expected_signature{'L', 'S', 'S', 'N'};
    static constexpr std::uint32_t latest_version = 2;

    std::array<char, 4> signature = expected_signature;
    std::uint32_t version = latest_version;
    Hash checksum = 0;       ///< of all that follows it
    std::uint64_t size = 0;  ///< of the whole
    Hash hash = 0;
    std::uint64_t tables_size = 0;
    std::uint32_t schema_size = 0;
    FrameCount frames_run;
};

struct SnapshotParts {
    SnapshotHeader header;
    ByteSpan schema;
    ByteSpan tables;
    ByteSpan objects;  ///< for `StoredObjects::read`
};

/// Checks the header and the checksum, and ignores bytes after the end.
Result<SnapshotParts> open_snapshot(ByteSpan bytes);
/// The parts of a whole snapshot whose header and checksum need no check.
Result<SnapshotParts> split_snapshot(ByteSpan snapshot);
/// Writes the header at the start of `snapshot`, whose other parts are in place.
void close_snapshot(SnapshotHeader header, std::span<std::uint8_t> snapshot);

/// Does the work of `close_snapshot` over many calls.
class SnapshotSeal {
public:
    SnapshotSeal(SnapshotHeader header, std::span<std::uint8_t> snapshot);

    /// Adds at most `most` bytes to the checksum, and gives how many.
    std::size_t advance(std::size_t most);
    [[nodiscard]] bool done() const { return hashed_ == snapshot_.size(); }

private:
    std::span<std::uint8_t> snapshot_;
    std::size_t hashed_;
    std::unique_ptr<void, void (*)(void*)> state_;
};

/// An image without the attached objects.
Result<StateImage> read_tables(const SnapshotParts& parts);

}  // namespace lockstow::detail
