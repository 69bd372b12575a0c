#include <lockstow/sim/core/bytes.hpp>

namespace lockstow {

void ByteWriter::grow(std::size_t size) { memory_.resize(std::max({size, memory_.size() * 2, std::size_t{256}})); }

std::uint64_t ByteReader::long_varint() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const auto byte = raw<std::uint8_t>();
        if (shift == 63 && byte > 1) break;
        value |= static_cast<std::uint64_t>(byte & 0x7FU) << shift;
        if (byte < 0x80) return ok_ ? value : 0;
    }
    fail();
    return 0;
}

}  // namespace lockstow
