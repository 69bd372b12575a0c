#include <lockstow/sim/core/bytes.hpp>

#include <algorithm>

namespace lockstow {

void ByteWriter::grow(std::size_t size) { memory_.resize(std::max({size, memory_.size() * 2, std::size_t{256}})); }

}  // namespace lockstow
