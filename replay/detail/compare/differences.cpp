#include <lockstow/replay/detail/compare/differences.hpp>
#include <lockstow/sim/core/detail/merge_maps.hpp>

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

/// A layout describes one state of an object, so a path that one side lacks has to show by itself whether it is a
/// member that the other layout does not have, or an element that the other state does not. When in doubt, it is the
/// state.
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
    // An optional, a variant and a pointer have their members or not by their value.
    for (const char* const flag : {".nullopt", ".index", ".valid", ".id"}) {
        const auto own_flag = own.find(path.substr(0, shared) + flag);
        const auto other_flag = other.find(path.substr(0, shared) + flag);
        if (own_flag != own.end() && other_flag != other.end() && *own_flag != *other_flag) return false;
    }
    const std::size_t element = path.find('[', shared);
    return element == std::string::npos || own.contains(path.substr(0, element) + ".size");
}

bool is_layout(const FieldDifference& field, const StateImage& a, const StateImage& b) {
    if (!field.place.table.empty() || (field.a && field.b)) return field.layout;
    const StateImage& own = field.a ? a : b;
    // What a `visit` gives may depend on the state, so a field that only one side's gives says nothing of the layout.
    const bool described = std::any_of(own.layouts.begin(), own.layouts.end(), [&](const auto& layout) {
        return field.path.starts_with(layout.first + ".") || field.path.starts_with(layout.first + "[");
    });
    return described && is_member_of_one_layout(field.path, own.fields, (field.a ? b : a).fields);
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
        if (side_.changes != nullptr && place.size != 0) return last_writer(*side_.changes, side_.state.schema, place);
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
    merge_maps(a.state.objects, b.state.objects, [&](const std::string& name, const Bytes* in_a, const Bytes* in_b) {
        // An object that only one side has would otherwise go unseen if it has no fields.
        if ((in_a != nullptr && in_b != nullptr) || !(in_a != nullptr ? a : b).state.fields_of(name).empty()) return;
        DifferingField& field = fields.emplace_back(DifferingField{{{"", 0, name}, name, {}, {}, true}});
        (in_a != nullptr ? field.a : field.b) = fmt::format("{} bytes", (in_a != nullptr ? in_a : in_b)->size());
    });
    std::stable_partition(fields.begin(), fields.end(), [](const DifferingField& field) { return !field.layout; });
    return fields;
}

std::string why_no_field_differs(const StateImage& a, const StateImage& b) {
    if (!a.object_bytes_known || !b.object_bytes_known) {
        return "The hashes differ, but no named field does. A change track of format 1 or 2 lacks the bytes that an "
               "object leaves without a name; record it again to see them.";
    }
    return "The hashes differ, but no value does. Either values are stored in another order or size, or a write went "
           "round its table, or an object's own hash covers what it does not save.";
}

std::vector<NamedField> list_object_bytes(const StateImage& state) {
    if (!state.object_bytes_known) return {};
    return list_fields({.objects = state.objects, .layouts = state.layouts}, Naming());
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

}  // namespace lockstow
