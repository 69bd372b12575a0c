#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>
#include <lockstow/sim/core/wire.hpp>

#include <xxhash.h>

#include <algorithm>

namespace lockstow::detail {

namespace {

constexpr std::size_t checksummed_from = offsetof(SnapshotHeader, size);

void write_header(SnapshotHeader header, std::span<std::uint8_t> snapshot) {
    header.size = snapshot.size();
    // The versions differ only in their objects, so a snapshot without any stays open to every release.
    if (header.size == sizeof header + header.schema_size + header.tables_size) header.version = 1;
    std::memcpy(snapshot.data(), &header, sizeof header);
}

void write_checksum(Hash checksum, std::span<std::uint8_t> snapshot) {
    std::memcpy(snapshot.data() + offsetof(SnapshotHeader, checksum), &checksum, sizeof checksum);
}

}  // namespace

Result<SnapshotParts> open_snapshot(ByteSpan bytes) {
    ByteReader in(bytes);
    const auto header = in.raw<SnapshotHeader>();
    if (!in.ok() || header.signature != SnapshotHeader::expected_signature)
        return Error{"this is not a snapshot", ErrorCode::damaged};
    if (header.version == 0 || header.version > SnapshotHeader::latest_version) {
        return Error{
            "the snapshot has format version " + std::to_string(header.version) + ", which this build does not know",
            ErrorCode::newer_format};
    }
    if (header.size < sizeof header || header.size > bytes.size())
        return Error{"the snapshot is cut short", ErrorCode::damaged};
    bytes = bytes.first(static_cast<std::size_t>(header.size));
    if (hash_bytes(bytes.subspan(checksummed_from)) != header.checksum) {
        return Error{"the snapshot is damaged: its checksum does not match", ErrorCode::damaged};
    }
    if (header.frames_run.next() > max_frames_run) {
        return Error{"the snapshot is of frame " + std::to_string(header.frames_run.value) +
                         ", and a match has at most " + std::to_string(max_frames_run.value),
                     ErrorCode::over_limit};
    }
    return split_snapshot(bytes);
}

Result<SnapshotParts> split_snapshot(ByteSpan snapshot) {
    ByteReader in(snapshot);
    SnapshotParts parts{in.raw<SnapshotHeader>()};
    parts.schema = in.bytes(parts.header.schema_size);
    parts.tables = in.bytes(parts.header.tables_size);
    parts.objects = in.rest();
    if (!in.ok()) return Error{"the snapshot's parts do not fit in it", ErrorCode::damaged};
    return parts;
}

void close_snapshot(SnapshotHeader header, std::span<std::uint8_t> snapshot) {
    write_header(header, snapshot);
    write_checksum(hash_bytes(snapshot.subspan(checksummed_from)), snapshot);
}

SnapshotSeal::SnapshotSeal(SnapshotHeader header, std::span<std::uint8_t> snapshot)
    : snapshot_(snapshot),
      hashed_(checksummed_from),
      state_(XXH3_createState(), [](void* state) { XXH3_freeState(static_cast<XXH3_state_t*>(state)); }) {
    LOCKSTOW_ASSERT(state_ != nullptr);
    XXH3_64bits_reset(static_cast<XXH3_state_t*>(state_.get()));
    write_header(header, snapshot);
}

std::size_t SnapshotSeal::advance(std::size_t most) {
    auto* const state = static_cast<XXH3_state_t*>(state_.get());
    const std::size_t size = std::min(most, snapshot_.size() - hashed_);
    XXH3_64bits_update(state, snapshot_.data() + hashed_, size);
    hashed_ += size;
    if (done()) write_checksum(XXH3_64bits_digest(state), snapshot_);
    return size;
}

Result<StateImage> read_tables(const SnapshotParts& parts) {
    auto schema = decoded<Schema>(parts.schema);
    if (!schema) return Error{"the snapshot's schema is malformed", ErrorCode::damaged};
    if (const Status status = check_schema(*schema); !status) return status.error().in("the snapshot's schema");

    StateImage state{parts.header.frames_run, parts.header.hash, std::move(*schema)};
    ByteReader in(parts.tables);
    for (const TableSchema& table : state.schema) {
        RowImages& rows = state.tables.emplace_back();
        read_rows(in, table,
                  [&](std::uint64_t key, ByteSpan row) { rows.emplace_hint(rows.end(), key, to_bytes(row)); });
    }
    if (!in.done()) return Error{"the snapshot's tables are malformed", ErrorCode::damaged};
    return state;
}

}  // namespace lockstow::detail
