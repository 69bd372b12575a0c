#pragma once

#include <lockstow/net/detail/transfer/work_budget.hpp>
#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>

namespace lockstow::net {

/// Reads the state that a bad frame ran on from its snapshot, a part at a time. An image of a large state would take
/// several times its memory, so that has only what it takes to compare two sides and name their differences:
///
/// - the rows that either side wrote, the small tables, and the attached objects;
/// - the rows whose key or parent is an id in a row that differs: its key, parent or child, or a field that is an id;
/// - likewise those of a parent that has such an id as a child.
class RelatedRows {
public:
    /// The snapshot must outlive it, and be of a store with this schema. The changes may come from another machine.
    RelatedRows(ByteSpan snapshot, const Schema& schema, const FrameChanges& a, const FrameChanges& b);

    /// True once the image is complete. A large object has its bytes and layout there, but no text.
    bool advance(WorkBudget& budget);
    StateImage& image() { return image_; }

private:
    void note_ids(const RowWrite& write);
    void look_at(const detail::SavedGroup& group);

    detail::SnapshotParts parts_;
    bool keeps_all_;
    StateImage image_;
    std::vector<std::set<std::uint64_t>> written_;  ///< the keys, for each table
    std::set<std::uint64_t> ids_;
    std::set<std::uint64_t> owners_;  ///< the parents that the first pass has found by their children
    bool first_pass_ = true;

    ByteReader in_;
    std::size_t table_ = 0;
    std::optional<std::uint32_t> groups_;  ///< of that table, once it has been begun
    std::uint32_t group_ = 0;
    std::size_t owners_in_table_ = 0;
};

}  // namespace lockstow::net
