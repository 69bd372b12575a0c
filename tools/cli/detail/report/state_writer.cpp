#include <lockstow/cli/detail/report/state_writer.hpp>
#include <lockstow/replay/detail/compare/differences.hpp>

#include <algorithm>
#include <utility>

namespace lockstow::cli::report {
namespace {

bool may_be_parent(const TableSchema& table, const TableSchema& of) {
    if (of.shape != TableShape::children || of.key_domain.empty()) return false;
    // A schema does not say what kind of id a child is, so it may be any other than its parent's.
    return (table.shape == TableShape::children) != (table.key_domain == of.key_domain);
}

}  // namespace

StateWriter::StateWriter(const StateImage& state, const Naming& naming, Timeline& out)
    : state_(state), naming_(naming), out_(out), objects_table_(out.add_table(TableUse::state, "", {"", ""})) {}

void StateWriter::follow_schema() {
    if (schema_ == state_.schema) return;
    for (const auto& [name, id] : names_) out_.erase_row(tables_[id.first].number, id.second);
    names_.clear();
    tables_.clear();
    schema_ = state_.schema;
    for (const TableSchema& table : schema_) {
        std::vector<std::string> columns{""};
        for (const FieldSchema& field : table.fields) columns.push_back(field.name);
        ShownTable& shown = tables_.emplace_back();
        shown.number = out_.add_table(TableUse::state, table.name, columns);
        for (std::uint32_t other = 0; other < schema_.size(); ++other) {
            if (may_be_parent(table, schema_[other])) shown.child_tables.push_back(other);
        }
    }
}

void StateWriter::write_all() {
    follow_schema();
    for (const auto& [name, id] : names_) {
        if (!state_.tables[id.first].contains(id.second)) write_row(id, {});
    }
    for (std::uint32_t table = 0; table < schema_.size(); ++table) {
        if (schema_[table].role != TableRole::state) continue;
        for (const auto& [key, bytes] : state_.tables[table]) write_row({table, key}, bytes);
    }
    write_names();

    std::set<std::string> gone;
    for (const auto& [path, field] : object_fields_) {
        if (!state_.fields.contains(path) && !byte_runs_.contains(path)) gone.insert(path);
    }
    for (const std::string& path : gone) write_object_field(path, {});
    for (const auto& [path, value] : state_.fields) write_object_field(path, value);
    write_object_bytes(nullptr);
}

void StateWriter::write(const FrameChanges& changes) {
    const auto blame = [&](std::uint32_t cause) {
        out_.set_cause(cause < changes.causes.size() ? std::string_view(changes.causes[cause]) : "");
    };
    std::map<std::string, std::set<std::uint64_t>> renamed_ids;
    for (const RowWrite& write : changes.rows) {
        const TableSchema& table = schema_[write.table];
        if (table.role == TableRole::labels && !table.key_domain.empty())
            renamed_ids[table.key_domain].insert(write.key);
        if (table.role != TableRole::state) continue;
        blame(write.cause);
        write_row({write.table, write.key}, write.after);
    }
    for (const auto& [domain, ids] : renamed_ids) write_renamed_ids(domain, ids);
    write_names();
    for (const FieldWrite& write : changes.fields) {
        blame(write.cause);
        write_object_field(write.path, write.after);
    }
    if (!changes.objects.empty() || !state_.object_bytes_known) write_object_bytes(&changes);
}

void StateWriter::write_row(RowId id, ByteSpan bytes, bool ids_too) {
    ShownTable& table = tables_[id.first];
    ShownRow& row = table.rows[id.second];
    Bytes& shown = row.bytes;
    if (bytes.empty() && !shown.empty()) out_.erase_row(table.number, id.second);
    const std::vector<FieldSchema>& fields = schema_[id.first].fields;
    for (std::size_t i = 0; i < fields.size() && !bytes.empty(); ++i) {
        const FieldSchema& field = fields[i];
        const ByteSpan value = bytes.subspan(field.offset, field.size);
        const bool same = !shown.empty() && std::equal(value.begin(), value.end(), shown.begin() + field.offset);
        if (!same || (ids_too && !field.domain.empty()))
            out_.set_cell(table.number, id.second, i + 1, field_text(state_, naming_, field, bytes));
    }
    // A row that is erased and made again in one frame has lost its name on the page.
    if (row.name && shown.empty() && !bytes.empty()) out_.set_cell(table.number, id.second, 0, (*row.name)->first);
    shown.assign(bytes.begin(), bytes.end());
    to_name_.push_back(id);
}

void StateWriter::write_names() {
    ++rounds_;
    while (!to_name_.empty()) {
        being_named_.clear();
        being_named_.swap(to_name_);
        // In the schema's order, as in a whole state: a naming finds a row's owner at once if it has just named that.
        std::sort(being_named_.begin(), being_named_.end());
        for (const RowId& id : being_named_) write_name(id);
    }
}

void StateWriter::write_name(RowId id) {
    ShownTable& table = tables_[id.first];
    const auto found = table.rows.find(id.second);
    if (found == table.rows.end() || std::exchange(found->second.named_in, rounds_) == rounds_) return;
    ShownRow& row = found->second;
    const bool goes = row.bytes.empty();
    std::string name = goes ? "" : naming_.row(state_, schema_[id.first], id.second);
    if (goes || !row.name) {
        for (const std::uint32_t children : table.child_tables) rename_children(children, detail::child_of(id.second));
    }
    if (row.name) {
        if (!goes && (*row.name)->first == name) return;
        rename_those_named_after(*row.name);
        names_.erase(*row.name);
    }
    if (goes) {
        table.rows.erase(found);
    } else {
        out_.set_cell(table.number, id.second, 0, name);
        row.name = names_.emplace(std::move(name), id);
    }
}

void StateWriter::rename_those_named_after(RowsByName::const_iterator row) {
    // What lies in `hero.pack[1] (bag)` is `hero.pack[1].satchel[0] (herb)`. Such names sort just after it.
    const std::string_view stem = std::string_view(row->first).substr(0, row->first.rfind(" ("));
    for (++row; row != names_.end() && row->first.starts_with(stem) && row->first[stem.size()] <= '.'; ++row)
        to_name_.push_back(row->second);
}

void StateWriter::rename_children(std::uint32_t table, std::uint32_t parent) {
    const RowImages& rows = state_.tables[table];
    for (auto row = rows.lower_bound(std::uint64_t{parent} << 32U);
         row != rows.end() && detail::parent_of(row->first) == parent; ++row) {
        to_name_.emplace_back(table, row->first);
    }
}

void StateWriter::write_renamed_ids(const std::string& domain, const std::set<std::uint64_t>& ids) {
    for (std::uint32_t table = 0; table < schema_.size(); ++table) {
        const TableSchema& schema = schema_[table];
        if (schema.role != TableRole::state) continue;
        for (const std::uint64_t id : ids) {
            if (schema.key_domain != domain) break;
            if (schema.shape == TableShape::children) rename_children(table, detail::child_of(id));
            to_name_.emplace_back(table, id);
        }
        for (const FieldSchema& field : schema.fields) {
            if (field.domain != domain) continue;
            for (const auto& [key, bytes] : state_.tables[table]) {
                if (ids.contains(field.read(bytes))) write_row({table, key}, bytes, true);
            }
        }
    }
}

void StateWriter::write_object_field(const std::string& path, const std::optional<std::string>& value) {
    ShownField& shown = object_fields_.try_emplace(path, ShownField{object_fields_.size(), {}}).first->second;
    if (shown.value == value) return;
    if (!shown.value) out_.set_cell(objects_table_, shown.key, 0, path);
    value ? out_.set_cell(objects_table_, shown.key, 1, *value) : out_.erase_row(objects_table_, shown.key);
    shown.value = value;
}

void StateWriter::write_object_bytes(const FrameChanges* changes) {
    std::set<std::string> gone = std::exchange(byte_runs_, {});
    for (const NamedField& run : list_object_bytes(state_)) {
        const auto shown = object_fields_.find(run.path);
        if (changes != nullptr && (shown == object_fields_.end() || shown->second.value != run.value))
            out_.set_cause(last_writer(*changes, schema_, run.place).value_or(""));
        write_object_field(run.path, run.value);
        gone.erase(run.path);
        byte_runs_.insert(run.path);
    }
    for (const std::string& path : gone) write_object_field(path, {});
}

}  // namespace lockstow::cli::report
