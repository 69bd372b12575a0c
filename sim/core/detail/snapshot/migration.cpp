#include <lockstow/sim/core/detail/snapshot/migration.hpp>

#include <algorithm>

namespace lockstow::detail {

std::optional<std::uint64_t> convert_field(const FieldSchema& from, const FieldSchema& to, std::uint64_t value) {
    if (!from.choices.empty() && !to.choices.empty()) {
        if (value >= from.choices.size()) return {};
        const auto found =
            std::find(to.choices.begin(), to.choices.end(), from.choices[static_cast<std::size_t>(value)]);
        if (found == to.choices.end()) return {};
        return found - to.choices.begin();
    }
    const auto is_signed = [](const FieldSchema& field) {
        return field.kind == FieldKind::signed_integer || field.kind == FieldKind::fixed;
    };
    const auto number = static_cast<std::int64_t>(value);
    if (number < 0 && is_signed(from) != is_signed(to)) return {};
    if (from.kind == FieldKind::fixed && to.kind != FieldKind::fixed) {
        if (number % Fixed::raw_one != 0) return {};
        return number / Fixed::raw_one;
    }
    if (from.kind != FieldKind::fixed && to.kind == FieldKind::fixed) {
        if (Fixed::from_int(number).floor() != number) return {};
        return Fixed::from_int(number).raw();
    }
    return value;
}

namespace {

/// The stored table or field with this name, or else the one that has been renamed to it.
template <class Stored>
const Stored* find_stored(const std::vector<Stored>& all, const std::string& owner, const std::string& name,
                          const EarlierNames& names) {
    const auto path_of = [&](const std::string& step) { return owner.empty() ? step : owner + "." + step; };
    auto found = std::find_if(all.begin(), all.end(), [&](const Stored& one) { return one.name == name; });
    if (found == all.end()) {
        found = std::find_if(all.begin(), all.end(),
                             [&](const Stored& one) { return names.present_path(path_of(one.name)) == path_of(name); });
    }
    return found != all.end() ? &*found : nullptr;
}

Status migrate_rows(const TableSchema& from, const TableSchema& to, ByteSpan default_row, RowImages& rows,
                    Migration& migration) {
    if ((from.shape == TableShape::children) != (to.shape == TableShape::children)) {
        return Error{"it was stored with another kind of key", ErrorCode::invalid_state};
    }
    if (rows.empty()) return {};
    if (to.shape == TableShape::bulk && rows.rbegin()->first != rows.size() - 1) {
        return Error{"it was stored with gaps between its keys", ErrorCode::invalid_state};
    }
    std::vector<std::pair<const FieldSchema*, const FieldSchema*>> shared;
    for (const FieldSchema& field : to.fields) {
        const FieldSchema* const old = find_stored(from.fields, to.name, field.name, migration.names);
        if (old != nullptr) shared.emplace_back(old, &field);
        if (old == nullptr) migration.defaulted.insert(without_positions(to.name + "." + field.name));
    }
    for (const FieldSchema& old : from.fields) {
        if (std::none_of(shared.begin(), shared.end(), [&](const auto& pair) { return pair.first == &old; }))
            migration.passed_over.insert(without_positions(from.name + "." + old.name));
    }
    for (auto& [key, row] : rows) {
        Bytes converted = to_bytes(default_row);
        for (const auto& [old, field] : shared) {
            const auto value = convert_field(*old, *field, old->read(row));
            if (value) field->write(converted, *value);
            if (!value || field->read(converted) != *value)
                return Error{"a stored " + field->name + " does not fit its field", ErrorCode::invalid_state};
        }
        row = std::move(converted);
    }
    return {};
}

}  // namespace

std::string without_positions(std::string_view path) {
    std::string general;
    bool in_position = false;
    for (const char letter : path) {
        in_position = letter >= '0' && letter <= '9' && (in_position || general.ends_with('['));
        if (!in_position) general += letter;
    }
    return general;
}

void EarlierNames::add(std::string_view path, std::string earlier) {
    std::string plain = without_positions(path);
    std::erase_if(plain, [](char letter) { return letter == '[' || letter == ']'; });
    const std::size_t last_step = plain.rfind('.') + 1;
    names_[{plain.substr(0, last_step), std::move(earlier)}] = plain.substr(last_step);
}

std::string EarlierNames::present_path(std::string_view stored) const {
    if (names_.empty()) return std::string(stored);
    std::string present;
    std::string owner;
    while (!stored.empty()) {
        const std::string_view step = stored.substr(0, std::min(stored.find('.'), stored.size() - 1) + 1);
        std::string name(step.substr(0, step.find_first_of(".[(")));
        const std::string_view after_name = step.substr(name.size());
        if (const auto renamed = names_.find({owner, name}); renamed != names_.end()) name = renamed->second;
        present.append(name).append(after_name);
        owner.append(name).append(".");
        stored.remove_prefix(step.size());
    }
    return present;
}

Status Migration::conclude(const LoadOptions& options) const {
    if (options.report != nullptr)
        *options.report = {{passed_over.begin(), passed_over.end()}, {defaulted.begin(), defaulted.end()}};
    if (passed_over.empty() || options.allow_loss) return {};
    constexpr std::size_t most_named = 8;
    std::string message = "this build has no place for the stored ";
    std::size_t named = 0;
    for (auto path = passed_over.begin(); path != passed_over.end() && named < most_named; ++path)
        message.append(named++ == 0 ? "" : ", ").append(*path);
    if (named < passed_over.size()) message += " and " + std::to_string(passed_over.size() - named) + " more";
    return Error{message + "; give what was renamed its earlier name, or allow the loss", ErrorCode::data_loss};
}

Result<StateImage> migrate_tables(StateImage state, const Schema& schema, const std::vector<ByteSpan>& defaults,
                                  Migration& migration) {
    migration.same_layout = false;
    std::vector<RowImages> tables(schema.size());
    for (std::size_t index = 0; index < schema.size(); ++index) {
        const TableSchema& table = schema[index];
        const TableSchema* const stored = find_stored(state.schema, {}, table.name, migration.names);
        if (stored == nullptr) {
            migration.defaulted.insert(table.name);
            continue;
        }
        tables[index].swap(state.tables[static_cast<std::size_t>(stored - state.schema.data())]);
        if (const Status status = migrate_rows(*stored, table, defaults[index], tables[index], migration); !status)
            return status.error().in("table " + table.name);
    }
    for (std::size_t index = 0; index < state.schema.size(); ++index) {
        if (!state.tables[index].empty()) migration.passed_over.insert(state.schema[index].name);
    }
    state.schema = schema;
    state.tables = std::move(tables);
    return state;
}

}  // namespace lockstow::detail
