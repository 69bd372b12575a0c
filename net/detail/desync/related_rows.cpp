#include <lockstow/net/detail/desync/related_rows.hpp>
#include <lockstow/sim/core/detail/merge_maps.hpp>
#include <lockstow/sim/core/detail/snapshot/stored_objects.hpp>

namespace lockstow::net {

namespace {

constexpr std::size_t largest_kept_whole = std::size_t{256} << 10U;
constexpr std::uint32_t most_groups_of_a_small_table = 2048;
constexpr std::size_t most_related_rows_a_table = 8192;
/// A child may be a mere position, which every parent has.
constexpr std::size_t most_owners_a_table = 64;
constexpr std::size_t largest_named_object = 65536;

using LastWrites = std::map<std::pair<std::uint32_t, std::uint64_t>, const RowWrite*>;

LastWrites last_writes(const FrameChanges& changes, const Schema& schema) {
    LastWrites last;
    for (const RowWrite& write : changes.rows) {
        if (write.table < schema.size()) last[{write.table, write.key}] = &write;
    }
    return last;
}

}  // namespace

RelatedRows::RelatedRows(ByteSpan snapshot, const Schema& schema, const FrameChanges& a, const FrameChanges& b)
    : parts_(*detail::split_snapshot(snapshot)),
      keeps_all_(parts_.tables.size() <= largest_kept_whole),
      image_{parts_.header.frames_run, parts_.header.hash, schema, std::vector<RowImages>(schema.size())},
      written_(schema.size()),
      in_(parts_.tables) {
    merge_maps(last_writes(a, schema), last_writes(b, schema),
               [&](const auto& row, const auto* by_a, const auto* by_b) {
                   written_[row.first].insert(row.second);
                   if (by_a != nullptr && by_b != nullptr && (*by_a)->after == (*by_b)->after) return;
                   if (by_a != nullptr) note_ids(**by_a);
                   if (by_b != nullptr) note_ids(**by_b);
               });
}

void RelatedRows::note_ids(const RowWrite& write) {
    const TableSchema& table = image_.schema[write.table];
    if (table.shape == TableShape::children) {
        ids_.insert({detail::parent_of(write.key), detail::child_of(write.key)});
    } else {
        ids_.insert(write.key);
    }
    for (const Bytes* const row : {&write.before, &write.after}) {
        for (const FieldSchema& field : table.fields) {
            if (!field.domain.empty() && row->size() == table.row_size) ids_.insert(field.read(*row));
        }
    }
}

bool RelatedRows::advance(WorkBudget& budget) {
    while (table_ < image_.schema.size()) {
        if (!groups_) groups_ = in_.raw<std::uint32_t>();
        for (; group_ < *groups_; ++group_) {
            if (budget.spent()) return false;
            const std::size_t left = in_.rest().size();
            look_at(detail::read_group(in_, image_.schema[table_], group_));
            budget.spend(left - in_.rest().size(), ByteCost::searching);
        }
        groups_.reset();
        group_ = 0;
        owners_in_table_ = 0;
        if (++table_ < image_.schema.size() || owners_.empty()) continue;
        ids_ = std::exchange(owners_, {});
        first_pass_ = false;
        table_ = 0;
        in_ = ByteReader(parts_.tables);
    }
    const auto objects = detail::StoredObjects::read(parts_.objects, parts_.header.version);
    LOCKSTOW_ASSERT(objects && objects->add_to(image_, largest_named_object));
    return true;
}

void RelatedRows::look_at(const detail::SavedGroup& group) {
    const TableSchema& table = image_.schema[table_];
    RowImages& rows = image_.tables[table_];
    const std::set<std::uint64_t>& written = written_[table_];
    const bool related = *groups_ <= most_groups_of_a_small_table || ids_.contains(group.key);
    const auto offer = [&](std::uint64_t key, const std::uint8_t* row) {
        if (keeps_all_ || (related && rows.size() < most_related_rows_a_table) || written.contains(key))
            rows.try_emplace(rows.end(), key, row, row + table.row_size);
    };
    if (table.shape != TableShape::children) return offer(group.key, group.bytes);

    const auto next_written = written.lower_bound(group.key << 32U);
    const bool wanted =
        keeps_all_ || related || (next_written != written.end() && detail::parent_of(*next_written) == group.key);
    const bool may_own = first_pass_ && !keeps_all_ && owners_in_table_ < most_owners_a_table;
    if (!wanted && !may_own) return;
    group.for_each_child(table.row_size, [&](std::uint32_t child, const std::uint8_t* row) {
        if (wanted) offer(group.key << 32U | child, row);
        if (may_own && ids_.contains(child) && !ids_.contains(group.key) && owners_.insert(group.key).second)
            ++owners_in_table_;
    });
}

}  // namespace lockstow::net
