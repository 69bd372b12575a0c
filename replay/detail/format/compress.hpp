#pragma once

#include <lockstow/sim/core/bytes.hpp>

#include <optional>

namespace lockstow {

/// Whether zstd could have made `packed` of so many bytes: a block holds at most 128 KiB, and takes at least 4 bytes.
constexpr bool may_unpack_to(ByteSpan packed, std::uint64_t size) { return size / 32768 <= packed.size(); }

Bytes compress(ByteSpan bytes);
/// Nothing, unless `packed` is what `compress` makes of at most `max_size` bytes. There is no checksum.
std::optional<Bytes> decompress(ByteSpan packed, std::size_t max_size);

}  // namespace lockstow
