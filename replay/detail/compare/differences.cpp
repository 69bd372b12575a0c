#include <lockstow/replay/detail/compare/differences.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow {

namespace {

bool has_fields_under(const FieldValues& fields, const std::string& path) {
    const auto has_prefix = [&](const std::string& prefix) {
        const auto next = fields.lower_bound(prefix);
        return next != fields.end() && next->first.starts_with(prefix);
    };
    return has_prefix(path + ".") || has_prefix(path + "[");
}

/// Objects have no schema, so a path that one side lacks has to show by itself whether it is a member that the other
/// layout does not have, or an element that the other state does not. When in doubt, it is the state.
bool is_member_of_one_layout(const std::string& path, const FieldValues& own, const FieldValues& other) {
    std::size_t shared = path.find_last_of(".[");
    while (shared != std::string::npos && shared != 0 && !has_fields_under(other, path.substr(0, shared))) {
        shared = path.find_last_of(".[", shared - 1);
    }
    if (shared == std::string::npos) {
        shared = 0;
    } else if (path[shared] == '[' || path.find_first_of("0123456789", shared) == shared + 1) {
        return false;
    }
    const std::size_t element = path.find('[', shared);
    return element == std::string::npos || own.contains(path.substr(0, element) + ".size");
}

/// A table of one row has none until its first write, which may be to a field that only one layout has.
bool is_unwritten_single(const FieldPlace& place, const StateImage& own, const StateImage& other) {
    const auto in_own = own.table_index(place.table);
    const auto in_other = other.table_index(place.table);
    return in_own && in_other && own.schema[*in_own].shape == TableShape::single &&
           own.schema[*in_own] != other.schema[*in_other] && own.read(place.table, 0, place.field) == 0U;
}

bool is_layout(const FieldDifference& field, const StateImage& a, const StateImage& b) {
    const bool in_object = field.place.table.empty();
    // An object's own hashes of its parts change with its layout too.
    if (field.layout || (in_object && field.path.find(".#") != std::string::npos)) return true;
    if (field.a && field.b) return false;
    const StateImage& own = field.a ? a : b;
    const StateImage& other = field.a ? b : a;
    return in_object ? is_member_of_one_layout(field.path, own.fields, other.fields)
                     : is_unwritten_single(field.place, own, other);
}

bool only_layout_differs(const std::array<StateImage, 2>& compared, const std::array<StateImage, 2>& whole) {
    const Naming numbers;
    const std::vector<FieldDifference> fields = diff_states(compared[0], compared[1], numbers, numbers);
    return std::all_of(fields.begin(), fields.end(),
                       [&](const FieldDifference& field) { return is_layout(field, whole[0], whole[1]); });
}

/// Finds last writers without a search of the whole frame for each field.
class Writers {
public:
    explicit Writers(const ComparedSide& side) : side_(side) {
        if (side.changes == nullptr) return;
        one_row_.causes = side.changes->causes;
        for (const RowWrite& write : side.changes->rows) rows_.emplace(write.key, &write);
        for (const FieldWrite& write : side.changes->fields) fields_[write.path] = &write;
    }

    std::optional<std::string> of(const FieldPlace& place) {
        one_row_.rows.clear();
        one_row_.fields.clear();
        for (auto [write, end] = rows_.equal_range(place.key); write != end; ++write) {
            one_row_.rows.push_back(*write->second);
        }
        if (const auto write = fields_.find(place.field); write != fields_.end()) one_row_.fields = {*write->second};
        return last_writer(one_row_, side_.state.schema, place);
    }

private:
    const ComparedSide& side_;
    std::multimap<std::uint64_t, const RowWrite*> rows_;
    std::map<std::string_view, const FieldWrite*> fields_;
    FrameChanges one_row_;
};

}  // namespace

std::vector<DifferingField> differing_fields(const ComparedSide& a, const ComparedSide& b) {
    Writers writers_a(a);
    Writers writers_b(b);
    std::vector<DifferingField> fields;
    for (FieldDifference& difference : diff_states(a.state, b.state, a.naming, b.naming)) {
        DifferingField& field = fields.emplace_back(DifferingField{std::move(difference)});
        field.layout = is_layout(field, a.state, b.state);
        field.cause_a = writers_a.of(field.place);
        field.cause_b = writers_b.of(field.place);
    }
    std::stable_partition(fields.begin(), fields.end(), [](const DifferingField& field) { return !field.layout; });
    return fields;
}

std::optional<std::string> joint_cause(const std::optional<std::string>& a, const std::optional<std::string>& b) {
    if (a && b && *a != *b) return *a + " vs " + *b;
    return a ? a : b;
}

std::string print_fields(const std::vector<DifferingField>& fields, std::string_view name_a, std::string_view name_b,
                         std::size_t limit) {
    std::string text;
    const std::size_t shown = std::min(fields.size(), limit);
    for (std::size_t index = 0; index < shown; ++index) {
        const DifferingField& field = fields[index];
        text += fmt::format("  {}: {} vs {}{}\n", field.path, field.a.value_or("(absent)"),
                            field.b.value_or("(absent)"), field.layout ? " (layout)" : "");
        if (index + 1 < shown && fields[index + 1].cause_a == field.cause_a &&
            fields[index + 1].cause_b == field.cause_b) {
            continue;
        }
        if (field.cause_a) text += fmt::format("      {}: written by `{}`\n", name_a, *field.cause_a);
        if (field.cause_b) text += fmt::format("      {}: written by `{}`\n", name_b, *field.cause_b);
    }
    if (shown < fields.size()) text += fmt::format("  and {} more\n", fields.size() - shown);
    return text;
}

SharedFields::SharedFields(StateImage a, StateImage b)
    : whole_{std::move(a), std::move(b)}, agree_(only_layout_differs(whole_, whole_)) {
    for (std::size_t side = 0; side < 2; ++side) written_[side].schema = whole_[side].schema;
}

Status SharedFields::advance(const FrameChanges& a, const FrameChanges& b) {
    if (Status applied = whole_[0].apply(a); !applied) return applied;
    if (Status applied = whole_[1].apply(b); !applied) return applied;
    if (a.rows.empty() && a.fields.empty() && b.rows.empty() && b.fields.empty()) return {};
    for (StateImage& written : written_) {
        written.tables.assign(written.schema.size(), {});
        written.fields.clear();
    }
    take_written(a, whole_[0].schema);
    take_written(b, whole_[1].schema);
    agree_ = only_layout_differs(written_, whole_);
    return {};
}

void SharedFields::take_written(const FrameChanges& changes, const Schema& schema) {
    for (std::size_t side = 0; side < 2; ++side) {
        const StateImage& whole = whole_[side];
        for (const RowWrite& write : changes.rows) {
            const std::optional<std::size_t> table = whole.table_index(schema[write.table].name);
            if (!table) continue;
            const RowImages& rows = whole.tables[*table];
            if (const auto row = rows.find(write.key); row != rows.end()) written_[side].tables[*table].insert(*row);
        }
        for (const FieldWrite& write : changes.fields) {
            const auto field = whole.fields.find(write.path);
            if (field != whole.fields.end()) written_[side].fields.insert(*field);
        }
    }
}

}  // namespace lockstow
