#include <lockstow/sim/core/detail/objects/attached_objects.hpp>
#include <lockstow/sim/core/detail/objects/described_object.hpp>
#include <lockstow/sim/core/detail/objects/object_fields.hpp>
#include <lockstow/sim/core/detail/snapshot/stored_objects.hpp>

#include <algorithm>
#include <tuple>

namespace lockstow::detail {

namespace {

template <class Set>
bool one_includes_the_other(const Set& a, const Set& b) {
    return std::includes(a.begin(), a.end(), b.begin(), b.end()) ||
           std::includes(b.begin(), b.end(), a.begin(), a.end());
}

/// Whether two layouts differ only in how many of these bytes they name, as when a struct has since been described.
bool name_the_same_places(const ObjectLayout& a, const ObjectLayout& b, ByteSpan bytes) {
    std::array<std::vector<std::tuple<std::size_t, std::size_t, ValueKind, std::string>>, 2> places;
    auto list = places.begin();
    for (const ObjectLayout* const layout : {&a, &b}) {
        const auto add = [&](const PlacedValue& value) {
            if (value.kind != ValueKind::unnamed)
                list->emplace_back(value.offset, value.bytes.size(), value.kind, value.path);
        };
        if (!walk_layout(*layout, bytes, add)) return false;
        ++list;
    }
    return one_includes_the_other(places[0], places[1]);
}

/// Whether the object, which has just taken the stored bytes, reads them as the build that stored them did.
bool reads_bytes_alike(const DescribedObject& described, const StoredObject& object, const FieldValues& stored_text) {
    const ObjectLayout layout = described.layout();
    if (object.form == ObjectForm::layout)
        return layout.nodes == object.layout.nodes || name_the_same_places(layout, object.layout, object.bytes);
    if (stored_text.empty()) return true;
    for (const PathStyle style : {PathStyle::unique, PathStyle::repeating}) {
        FieldValues fields;
        if (!add_fields({}, layout, object.bytes, fields, {.paths = style})) return false;
        if (layout.fixed ? one_includes_the_other(fields, stored_text) : fields == stored_text) return true;
    }
    return false;
}

/// Adds the unnamed bytes to a report. A short run of zeros is taken for padding, where there may be any.
void note_unnamed(const std::string& name, const ObjectLayout& layout, ByteSpan bytes, bool may_have_padding,
                  std::set<std::string>& report) {
    const std::vector<ByteRange> ranges = unnamed_ranges(layout, bytes);
    const auto first = std::find_if(ranges.begin(), ranges.end(), [&](ByteRange range) {
        const ByteSpan run = bytes_in(bytes, range);
        return !may_have_padding || range.size >= 8 ||
               std::any_of(run.begin(), run.end(), [](std::uint8_t byte) { return byte != 0; });
    });
    if (first != ranges.end())
        report.insert(name + " (its bytes without a name, from " + std::to_string(first->offset) + ")");
}

FieldValues with_present_names(const std::string& name, const FieldValues& stored, const EarlierNames& names) {
    FieldValues renamed;
    for (const auto& [path, value] : stored) {
        const std::string whole = names.present_path(full_path(name, path));
        const std::string_view inside = std::string_view(whole).substr(std::min(name.size(), whole.size()));
        std::string present(inside.substr(inside.starts_with('.') ? 1 : 0));
        // A field that has the new name already was stored by a build that had both.
        if (stored.contains(present) || renamed.contains(present)) present = path;
        renamed.emplace(std::move(present), value);
    }
    return renamed;
}

}  // namespace

Status AttachedObjects::load_one(const Attached& attached, const StoredObject& object, const StoredObjects& stored,
                                 Migration& migration) const {
    const std::string& name = attached.name;
    const bool has_text = object.form == ObjectForm::own_text || object.form == ObjectForm::complete_text;
    FieldValues fields = has_text ? fields_inside(object.name, stored.fields) : FieldValues{};
    DescribedObject* const described = attached.described;
    if (described != nullptr && stored.bytes_are_current) {
        if (described->load(object.bytes) && reads_bytes_alike(*described, object, fields)) return {};
    }
    if (object.form == ObjectForm::bytes_only) return attached.object->load(object.bytes);

    migration.same_layout = false;
    if (object.form == ObjectForm::layout) {
        if (Status named = add_fields({}, object.layout, object.bytes, fields); !named) return named;
    }
    fields = with_present_names(name, fields, migration.names);
    if (described == nullptr) return attached.object->load_stored(object.bytes, fields);

    described->restore(attached.first_state);
    const ObjectLayout first_layout = described->layout();
    FieldValues defaults;
    if (Status named = add_fields({}, first_layout, attached.first_state, defaults); !named) return named;
    if (fields.empty() && has_text && !object.bytes.empty()) migration.passed_over.insert(object.name);
    FieldSource source(std::move(fields), std::move(defaults));
    if (Status migrated = described->migrate(source); !migrated) return migrated;

    const bool padded = required_build_.has_value();
    note_unnamed(object.name, object.layout, object.bytes, padded, migration.passed_over);
    note_unnamed(name, first_layout, attached.first_state, padded, migration.defaulted);
    for (const auto& [path, value] : source.unread())
        migration.passed_over.insert(without_positions(full_path(name, path)));
    for (const std::string& path : source.defaulted()) {
        // Format 1 kept the text of only the last field of a repeated name.
        const bool lost = object.form == ObjectForm::own_text && path.find("(2)") != std::string::npos;
        (lost ? migration.passed_over : migration.defaulted).insert(without_positions(full_path(name, path)));
    }
    return {};
}

Status AttachedObjects::load(const StoredObjects& stored, Migration& migration) const {
    std::vector<const StoredObject*> left;
    for (const StoredObject& object : stored.objects) left.push_back(&object);
    for (const Attached& attached : objects_) {
        auto found =
            std::find_if(left.begin(), left.end(), [&](const auto* one) { return one->name == attached.name; });
        if (found == left.end()) {
            migration.same_layout = false;
            found = std::find_if(left.begin(), left.end(), [&](const auto* one) {
                return migration.names.present_path(one->name) == attached.name;
            });
        }
        if (found == left.end()) {
            migration.defaulted.insert(attached.name);
            if (attached.described != nullptr) attached.described->restore(attached.first_state);
            continue;
        }
        if (const Status loaded = load_one(attached, **found, stored, migration); !loaded)
            return loaded.error().in(attached.name);
        left.erase(found);
    }
    for (const StoredObject* const object : left) {
        migration.same_layout = false;
        migration.passed_over.insert(object->name);
    }
    return {};
}

}  // namespace lockstow::detail
