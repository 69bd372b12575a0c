#pragma once

#include <lockstow/sim/core/bytes.hpp>

#include <optional>

namespace lockstow {

Bytes compress(ByteSpan bytes);
/// Nothing, unless `packed` is what `compress` makes of at most `max_size` bytes. There is no checksum.
std::optional<Bytes> decompress(ByteSpan packed, std::size_t max_size);

}  // namespace lockstow
