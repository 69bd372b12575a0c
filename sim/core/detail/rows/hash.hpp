#pragma once

#include <lockstow/sim/core/bytes.hpp>

namespace lockstow {

inline constexpr std::size_t max_row_size = 256;

/// XXH3 of a table's id, a row's key and its bytes, in that order.
using RowHasher = Hash (*)(Hash table, std::uint64_t key, const std::uint8_t* row, std::size_t size);

/// The quickest function for rows of this size, which is at most `max_row_size`.
RowHasher row_hasher(std::size_t size);

/// What a whole block of state adds to the hash, given the hash of its bytes.
Hash hash_part(Hash table, std::uint64_t key, Hash content);

}  // namespace lockstow
