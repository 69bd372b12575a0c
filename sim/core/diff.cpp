#include <lockstow/sim/core/detail/merge_maps.hpp>
#include <lockstow/sim/core/detail/objects/object_fields.hpp>
#include <lockstow/sim/core/diff.hpp>

#include <algorithm>

namespace lockstow {

std::string field_text(const StateImage& state, const Naming& naming, const FieldSchema& field, ByteSpan row) {
    const std::uint64_t value = field.read(row);
    if (value < field.choices.size()) return field.choices[static_cast<std::size_t>(value)];
    if (!field.domain.empty()) return naming.id(state, field.domain, value);
    if (field.kind == FieldKind::fixed) return to_string(Fixed::from_raw(static_cast<std::int64_t>(value)));
    if (field.kind == FieldKind::signed_integer) return std::to_string(static_cast<std::int64_t>(value));
    if (field.kind == FieldKind::boolean && value <= 1) return value == 1 ? "true" : "false";
    return std::to_string(value);
}

namespace {

/// One side of a comparison of one table, which that side may lack.
struct DiffSide {
    DiffSide(const StateImage& image, const Naming& names, const std::string& name) : state(image), naming(names) {
        if (const auto index = state.table_index(name); index && state.schema[*index].role == TableRole::state) {
            table = &state.schema[*index];
            rows = &state.tables[*index];
        }
    }

    [[nodiscard]] const FieldSchema* field(const std::string& name) const {
        return table != nullptr ? table->field(name) : nullptr;
    }

    const StateImage& state;
    const Naming& naming;
    const TableSchema* table = nullptr;
    const RowImages* rows = nullptr;
};

bool same_value(const FieldSchema& a, ByteSpan row_a, const FieldSchema& b, ByteSpan row_b) {
    return a.read(row_a) == b.read(row_b) && a.choices == b.choices &&
           (a.kind == FieldKind::fixed) == (b.kind == FieldKind::fixed);
}

void diff_table(const std::string& name, const DiffSide& a, const DiffSide& b, std::vector<FieldDifference>& out) {
    std::vector<std::string> fields;
    for (const TableSchema* table : {a.table, b.table}) {
        for (std::size_t i = 0; table != nullptr && i < table->fields.size(); ++i) {
            if (table == a.table || a.field(table->fields[i].name) == nullptr) fields.push_back(table->fields[i].name);
        }
        if (a.table == b.table) break;
    }
    const bool same_layout = a.table != nullptr && b.table != nullptr && *a.table == *b.table;
    const RowImages none;
    merge_maps(a.rows != nullptr ? *a.rows : none, b.rows != nullptr ? *b.rows : none,
               [&](std::uint64_t key, const Bytes* row_a, const Bytes* row_b) {
                   if (same_layout && row_a != nullptr && row_b != nullptr && *row_a == *row_b) return;
                   const DiffSide& named = row_a != nullptr ? a : b;
                   const std::string row_name = named.naming.row(named.state, *named.table, key) + ".";
                   for (const std::string& field : fields) {
                       const FieldSchema* const in_a = a.field(field);
                       const FieldSchema* const in_b = b.field(field);
                       FieldDifference difference{
                           {name, key, field}, row_name + field, {}, {}, in_a == nullptr || in_b == nullptr};
                       if (in_a != nullptr && row_a != nullptr)
                           difference.a = field_text(a.state, a.naming, *in_a, *row_a);
                       if (in_b != nullptr && row_b != nullptr)
                           difference.b = field_text(b.state, b.naming, *in_b, *row_b);
                       if (!difference.a && !difference.b) continue;
                       if (difference.a && difference.b) {
                           if (same_value(*in_a, *row_a, *in_b, *row_b)) continue;
                           // Equal words for unequal numbers are a change of layout, unless two ids share a name.
                           if (difference.a == difference.b && in_a->domain.empty()) continue;
                       }
                       out.push_back(std::move(difference));
                   }
               });
}

constexpr std::size_t bytes_in_a_line = 16;

FieldPlace place_of_bytes(const std::string& object, ByteRange range) {
    return {.field = object + detail::range_path(range), .object = object, .offset = range.offset, .size = range.size};
}

std::optional<std::string> text_of_bytes(ByteSpan bytes, ByteRange range) {
    const ByteSpan part = detail::bytes_in(bytes, range);
    if (part.empty()) return {};
    return detail::value_text(ValueKind::unnamed, part);
}

Bytes joined(ByteSpan bytes, const std::vector<ByteRange>& ranges) {
    Bytes all;
    for (const ByteRange range : ranges) {
        const ByteSpan part = detail::bytes_in(bytes, range);
        all.insert(all.end(), part.begin(), part.end());
    }
    return all;
}

/// Where to look for differences in an object's bytes that its fields do not show.
std::vector<ByteRange> bytes_to_compare(const StateImage& a, const StateImage& b, const std::string& object,
                                        bool fields_differ) {
    const Bytes& in_a = a.objects.at(object);
    const Bytes& in_b = b.objects.at(object);
    const ByteRange all{0, std::max(in_a.size(), in_b.size())};
    if (a.undescribed.contains(object) || b.undescribed.contains(object)) return {all};
    const std::vector<ByteRange> unnamed_a = a.unnamed_bytes(object);
    const std::vector<ByteRange> unnamed_b = b.unnamed_bytes(object);
    if (!a.layouts.contains(object) || !b.layouts.contains(object)) {
        // Nothing says which bytes a `visit` covers, so they are shown only where no field explains them.
        const auto all_named = [&](const StateImage& state, const std::vector<ByteRange>& unnamed) {
            return state.layouts.contains(object) && unnamed.empty();
        };
        if (fields_differ || all_named(a, unnamed_a) || all_named(b, unnamed_b)) return {};
        return {all};
    }
    if (joined(in_a, unnamed_a) == joined(in_b, unnamed_b)) return {};
    std::vector<ByteRange> either;
    std::merge(unnamed_a.begin(), unnamed_a.end(), unnamed_b.begin(), unnamed_b.end(), std::back_inserter(either),
               [](ByteRange left, ByteRange right) { return left.offset < right.offset; });
    std::vector<ByteRange> ranges;
    for (const ByteRange range : either) {
        if (ranges.empty() || ranges.back().end() < range.offset) ranges.push_back(range);
        ranges.back().size = std::max(ranges.back().end(), range.end()) - ranges.back().offset;
    }
    return ranges;
}

void diff_objects(const StateImage& a, const StateImage& b, std::vector<FieldDifference>& out) {
    std::vector<FieldWrite> writes;
    append_field_writes(a.fields, b.fields, 0, writes);
    for (const StateImage* const side : {&a, &b}) {
        for (const std::string& object : side->undescribed) {
            if (!a.objects.contains(object) || !b.objects.contains(object)) continue;
            std::erase_if(writes, [&](const FieldWrite& write) { return detail::is_field_of(object, write.path); });
        }
    }
    for (const FieldWrite& write : writes) out.push_back({{"", 0, write.path}, write.path, write.before, write.after});
    if (!a.object_bytes_known || !b.object_bytes_known) return;

    merge_maps(a.objects, b.objects, [&](const std::string& object, const Bytes* in_a, const Bytes* in_b) {
        if (in_a == nullptr || in_b == nullptr || *in_a == *in_b) return;
        const bool fields_differ = std::any_of(writes.begin(), writes.end(), [&](const FieldWrite& write) {
            return detail::is_field_of(object, write.path) && write.path.find(".#") == std::string::npos;
        });
        for (const ByteRange within : bytes_to_compare(a, b, object, fields_differ)) {
            for (const ByteRange range : detail::differing_ranges(*in_a, *in_b, within, bytes_in_a_line)) {
                const FieldPlace place = place_of_bytes(object, range);
                out.push_back({place, place.field, text_of_bytes(*in_a, range), text_of_bytes(*in_b, range)});
            }
        }
    });
}

void list_unnamed_bytes(const StateImage& state, std::vector<NamedField>& fields) {
    for (const auto& [object, bytes] : state.objects) {
        if (!state.object_bytes_known || (!state.layouts.contains(object) && !state.fields_of(object).empty()))
            continue;
        for (const ByteRange within : state.unnamed_bytes(object)) {
            for (std::size_t offset = within.offset; offset < within.end(); offset += bytes_in_a_line) {
                const ByteRange range{offset, std::min(bytes_in_a_line, within.end() - offset)};
                const FieldPlace place = place_of_bytes(object, range);
                fields.push_back({place, place.field, *text_of_bytes(bytes, range)});
            }
        }
    }
}

bool changes_bytes_at(const ByteWrite& write, const FieldPlace& place) {
    if (write.object != place.object || write.offset >= place.offset + place.size) return false;
    if (write.before.size() != write.after.size()) return true;
    const std::size_t first = std::max<std::size_t>(write.offset, place.offset);
    const ByteRange shared{first - write.offset, place.offset + place.size - first};
    return !same_bytes(detail::bytes_in(write.before, shared), detail::bytes_in(write.after, shared));
}

}  // namespace

std::string Naming::row(const StateImage& state, const TableSchema& table, std::uint64_t key) const {
    if (table.shape == TableShape::single) return table.name;
    if (table.shape != TableShape::children) return table.name + "[" + id(state, table.key_domain, key) + "]";
    return table.name + "[" + id(state, table.key_domain, key >> 32U) + "][" + std::to_string(key & 0xFFFF'FFFFU) + "]";
}

std::string Naming::id(const StateImage& /*state*/, std::string_view domain, std::uint64_t value) const {
    if (const auto known = names_.find(std::string(domain)); known != names_.end()) {
        if (const auto name = known->second.find(value); name != known->second.end()) return name->second;
    }
    return std::to_string(value);
}

std::vector<NamedField> list_fields(const StateImage& state, const Naming& naming) {
    std::vector<NamedField> fields;
    for (std::size_t index = 0; index < state.schema.size(); ++index) {
        const TableSchema& table = state.schema[index];
        if (table.role != TableRole::state) continue;
        for (const auto& [key, row] : state.tables[index]) {
            const std::string row_name = naming.row(state, table, key) + ".";
            for (const FieldSchema& field : table.fields) {
                fields.push_back(
                    {{table.name, key, field.name}, row_name + field.name, field_text(state, naming, field, row)});
            }
        }
    }
    for (const auto& [path, value] : state.fields) fields.push_back({{"", 0, path}, path, value});
    list_unnamed_bytes(state, fields);
    return fields;
}

std::vector<FieldDifference> diff_states(const StateImage& a, const StateImage& b, const Naming& naming_a,
                                         const Naming& naming_b) {
    std::vector<FieldDifference> differences;
    const auto compare = [&](const std::string& name) {
        diff_table(name, {a, naming_a, name}, {b, naming_b, name}, differences);
    };
    for (const TableSchema& table : a.schema) compare(table.name);
    for (const TableSchema& table : b.schema) {
        if (!a.table_index(table.name)) compare(table.name);
    }
    diff_objects(a, b, differences);
    return differences;
}

std::optional<std::string> last_writer(const FrameChanges& changes, const Schema& schema, const FieldPlace& place) {
    const auto text = [&](std::uint32_t cause) {
        return cause < changes.causes.size() ? std::optional(changes.causes[cause]) : std::nullopt;
    };
    for (auto write = changes.objects.rbegin(); write != changes.objects.rend(); ++write) {
        if (place.size != 0 && changes_bytes_at(*write, place)) return text(write->cause);
    }
    for (auto write = changes.fields.rbegin(); place.table.empty() && write != changes.fields.rend(); ++write) {
        if (write->path == place.field) return text(write->cause);
    }
    for (auto write = changes.rows.rbegin(); write != changes.rows.rend(); ++write) {
        if (write->key != place.key || write->table >= schema.size() || schema[write->table].name != place.table)
            continue;
        const TableSchema& table = schema[write->table];
        const FieldSchema* const field = table.field(place.field);
        if (field == nullptr) return {};
        const bool kept = write->before.size() == table.row_size && write->after.size() == table.row_size;
        if (!kept || field->read(write->before) != field->read(write->after)) return text(write->cause);
    }
    return {};
}

}  // namespace lockstow
