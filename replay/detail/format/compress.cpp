#include <lockstow/replay/detail/format/compress.hpp>
#include <lockstow/sim/core/result.hpp>

#include <zstd.h>

namespace lockstow {

Bytes compress(ByteSpan bytes) {
    Bytes packed(ZSTD_compressBound(bytes.size()));
    const std::size_t size = ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1);
    LOCKSTOW_ASSERT(ZSTD_isError(size) == 0);
    packed.resize(size);
    return packed;
}

std::optional<Bytes> decompress(ByteSpan packed, std::size_t max_size) {
    const std::uint64_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
    if (size > max_size || !may_unpack_to(packed, size)) return std::nullopt;
    Bytes bytes(static_cast<std::size_t>(size));
    if (ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()) != size) return std::nullopt;
    return bytes;
}

}  // namespace lockstow
