#pragma once

#include <lockstow/sim/core/bytes.hpp>

#include <optional>

namespace lockstow::detail {

/// Where bytes without names gained new ones. The same holds on every frame.
struct AddedBytes {
    struct Block {
        std::size_t at = 0;  ///< how many old bytes lie before it
        std::size_t size = 0;

        bool operator==(const Block&) const = default;
    };

    std::vector<Block> blocks;  ///< in order; none means that nothing was added
    bool from_end = false;      ///< the one block's `at` counts the old bytes after it
    /// If not 0, the blocks are added to each record of a list, and records had this size.
    std::size_t record_size = 0;
    std::size_t outside_records = 0;  ///< how many bytes are not in that list

    /// The old bytes, or nothing if the new ones have an impossible size.
    [[nodiscard]] std::optional<Bytes> remove_from(ByteSpan bytes) const;
    bool operator==(const AddedBytes&) const = default;
};

struct BytesSample {
    Bytes old_bytes;
    Bytes new_bytes;
};

/// The ways in which every sample's new bytes are its old ones with some added: in one place, in each record of one
/// list, or in several places if the size never changes. The simplest come first. `others` are the new
/// bytes of more frames, whose old ones are not known.
///
/// Between two added blocks there must be an old byte that varies. Otherwise a member that was always zero could
/// change, and the spare zeros of its neighbours would stand in for it.
std::vector<AddedBytes> find_added_bytes(const std::vector<BytesSample>& samples, const std::vector<Bytes>& others,
                                         std::size_t most);

}  // namespace lockstow::detail
