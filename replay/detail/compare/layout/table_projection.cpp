#include <lockstow/replay/detail/compare/layout/renames.hpp>
#include <lockstow/sim/core/detail/snapshot/migration.hpp>

#include <algorithm>

namespace lockstow::detail {

namespace {

/// The hash that a table would have in its old layout, kept up to date from the writes to it in another.
class ProjectedTableHash {
public:
    /// An old field that `names` leaves out counts as zero.
    ProjectedTableHash(TableSchema old_table, TableSchema source, std::size_t source_index, const NewNames& names)
        : old_(std::move(old_table)), source_(std::move(source)), source_index_(source_index) {
        for (const auto& [old_name, name] : names) fields_.emplace_back(*old_.field(old_name), *source_.field(name));
    }

    /// A row in the old layout. Empty if there is no row, or if a value does not fit its old field.
    [[nodiscard]] Bytes project(ByteSpan row) const {
        if (row.size() != source_.row_size) return {};
        Bytes projected(old_.row_size);
        for (const auto& [old_field, field] : fields_) {
            const std::optional<std::uint64_t> value = convert_field(field, old_field, field.read(row));
            if (value) old_field.write(projected, *value);
            if (!value || old_field.read(projected) != *value) return {};
        }
        return projected;
    }

    /// Call it on each frame on which the side's state is known.
    Hash follow(const StateFollower& side) {
        const RowImages& rows = side.state()->tables[source_index_];
        if (side.changes() == nullptr) return hash_ = hash_all(rows);
        for (const RowWrite& write : side.changes()->rows) {
            if (write.table != source_index_) continue;
            if (old_.shape == TableShape::bulk) return hash_ = hash_all(rows);
            hash_ += hash_one(write.key, write.after) - hash_one(write.key, write.before);
        }
        return hash_;
    }

private:
    [[nodiscard]] Hash hash_one(std::uint64_t key, ByteSpan row) const {
        if (row.empty()) return 0;
        const Bytes projected = project(row);
        // A row that does not fit must still count, so that it cannot pass for one that is absent.
        if (projected.empty()) return hash_part(id_, key, hash_bytes(row));
        return row_hasher(projected.size())(id_, key, projected.data(), projected.size());
    }

    [[nodiscard]] Hash hash_all(const RowImages& rows) const {
        Hash sum = 0;
        ByteWriter bulk;
        for (const auto& [key, row] : rows) {
            const Bytes projected = old_.shape == TableShape::bulk ? project(row) : Bytes{};
            if (!projected.empty() && key == bulk.size() / old_.row_size) {
                bulk.bytes(projected);
            } else {
                sum += hash_one(key, row);
            }
        }
        return bulk.size() == 0 ? sum : sum + hash_part(id_, bulk.size(), hash_bytes(bulk.span()));
    }

    TableSchema old_;
    TableSchema source_;
    std::size_t source_index_;
    std::vector<std::pair<FieldSchema, FieldSchema>> fields_;
    Hash id_ = hash_text(old_.name);
    Hash hash_ = 0;
};

class TableProjection final : public Projection {
public:
    TableProjection(ProjectedTableHash recorded, std::vector<ProjectedTableHash> guesses, bool certain,
                    std::size_t new_index, Bytes unwritten_row)
        : Projection(guesses.size(), certain),
          recorded_(std::move(recorded)),
          guesses_(std::move(guesses)),
          new_index_(new_index),
          unwritten_row_(std::move(unwritten_row)) {}

    std::vector<Reading> read(const StateFollower& old_side, const StateFollower& new_side) override {
        std::vector<Reading> readings;
        const RowImages& rows = new_side.state()->tables[new_index_];
        for (const std::size_t index : live()) {
            ProjectedTableHash& guess = guesses_[index];
            readings.push_back({index, guess.follow(new_side)});
            // A table of one row has none until its first write, which may have been to an added field.
            const Bytes unwritten = guess.project(unwritten_row_);
            if (!unwritten.empty() && rows.size() == 1 && guess.project(rows.begin()->second) == unwritten) {
                readings.push_back({index, 0});
            }
        }
        if (old_side.state() == nullptr) return readings;
        const Hash recorded = recorded_.follow(old_side);
        std::erase_if(readings, [&](const Reading& reading) { return reading.hash != recorded; });
        return readings;
    }

private:
    ProjectedTableHash recorded_;
    std::vector<ProjectedTableHash> guesses_;
    std::size_t new_index_;
    Bytes unwritten_row_;
};

using SampleSide = StateImage StateSample::*;

std::vector<ValueColumn> field_columns(const LayoutEvidence& evidence, SampleSide side, std::size_t table) {
    std::vector<ValueColumn> columns;
    for (const FieldSchema& field : (evidence.samples.front().*side).schema[table].fields) {
        ValueColumn& column = columns.emplace_back();
        column.name = field.name;
        for (const StateSample& sample : evidence.samples) {
            const StateImage& state = sample.*side;
            for (const auto& [key, row] : state.tables[table]) {
                column.add(hash_part(0, key, state.frames_run.value), field.read(row));
            }
        }
    }
    return columns;
}

/// For each hashed table, which rows it had. A rename is first matched by that, and then proved field by field.
std::vector<ValueColumn> table_columns(const LayoutEvidence& evidence, SampleSide side) {
    std::vector<ValueColumn> columns;
    const Schema& schema = (evidence.samples.front().*side).schema;
    for (std::size_t table = 0; table < schema.size(); ++table) {
        if (schema[table].role != TableRole::state) continue;
        ValueColumn& column = columns.emplace_back();
        column.name = schema[table].name;
        for (const StateSample& sample : evidence.samples) {
            for (const auto& row : (sample.*side).tables[table]) column.add((sample.*side).frames_run.value, row.first);
        }
        const std::vector<ValueColumn> fields = field_columns(evidence, side, table);
        column.varies = std::any_of(fields.begin(), fields.end(), [](const auto& field) { return field.varies; });
    }
    return columns;
}

std::unique_ptr<Projection> project_table(const LayoutEvidence& evidence, std::size_t old_index, std::size_t new_index,
                                          LayoutNotes& notes) {
    const TableSchema& old_table = evidence.samples.front().old_state.schema[old_index];
    const TableSchema& new_table = evidence.samples.front().new_state.schema[new_index];
    notes.changed = notes.changed || old_table != new_table;
    const std::vector<NewNames> matches =
        match_columns(field_columns(evidence, &StateSample::old_state, old_index),
                      field_columns(evidence, &StateSample::new_state, new_index), old_table.name, notes);
    std::vector<ProjectedTableHash> guesses;
    guesses.reserve(matches.size());
    for (const NewNames& names : matches) guesses.emplace_back(old_table, new_table, new_index, names);
    NewNames kept;
    for (const auto& names : matches.front()) kept[names.first] = names.first;

    const auto unwritten = evidence.unwritten_rows.find(new_table.name);
    const bool gained_fields = new_table.fields.size() > kept.size() && unwritten != evidence.unwritten_rows.end();
    return std::make_unique<TableProjection>(ProjectedTableHash(old_table, old_table, old_index, kept),
                                             std::move(guesses),
                                             old_table.name == new_table.name && kept == matches.front(), new_index,
                                             gained_fields ? unwritten->second : Bytes{});
}

}  // namespace

void project_tables(const LayoutEvidence& evidence, Projections& projections, LayoutNotes& notes) {
    const StateSample& start = evidence.samples.front();
    const std::vector<NewNames> matches = match_columns(table_columns(evidence, &StateSample::old_state),
                                                        table_columns(evidence, &StateSample::new_state), "", notes);
    for (const auto& [old_name, new_name] : matches.front()) {
        projections.push_back(project_table(evidence, *start.old_state.table_index(old_name),
                                            *start.new_state.table_index(new_name), notes));
    }
}

}  // namespace lockstow::detail
