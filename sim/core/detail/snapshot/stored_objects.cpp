#include <lockstow/sim/core/detail/objects/object_fields.hpp>
#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>
#include <lockstow/sim/core/detail/snapshot/stored_objects.hpp>
#include <lockstow/sim/core/wire.hpp>

namespace lockstow::detail {

namespace {

/// Whether the layout gives just the fields that the image has, which a caller may have changed.
bool layout_is_current(const StateImage& state, const std::string& name, const ObjectLayout& layout) {
    FieldValues fields;
    return state.object_bytes_known && add_fields({}, layout, state.objects.at(name), fields) &&
           fields == state.fields_of(name);
}

}  // namespace

void StoredObjects::write(ByteWriter& out) const {
    if (objects.empty() && fields.empty()) return;
    Encoder{out}(hash_is_exact, bytes_are_current);
    out.varint(objects.size());
    for (const StoredObject& object : objects) {
        Encoder{out}(object.name, object.form);
        if (object.form == ObjectForm::layout) encode(out, object.layout);
        out.sized(object.bytes);
    }
    encode(out, fields);
}

Result<StoredObjects> StoredObjects::read(ByteSpan section, std::uint32_t version) {
    StoredObjects stored;
    if (section.empty()) return stored;
    ByteReader in(section);
    if (version >= 2) Decoder{in}(stored.hash_is_exact, stored.bytes_are_current);
    std::set<std::string> names;
    for (std::uint64_t left = in.varint(); left != 0 && in.ok(); --left) {
        StoredObject& object = stored.objects.emplace_back(StoredObject{.form = ObjectForm::own_text});
        decode(in, object.name);
        if (!names.insert(object.name).second) in.fail();
        if (version >= 2) decode(in, object.form);
        if (object.form == ObjectForm::layout) decode(in, object.layout);
        object.bytes = in.sized();
    }
    decode(in, stored.fields);
    if (!in.done()) return Error{"the snapshot's objects are malformed", ErrorCode::damaged};
    return stored;
}

StoredObjects StoredObjects::of(const StateImage& state) {
    StoredObjects stored{.bytes_are_current = state.object_bytes_known, .fields = state.fields};
    for (const auto& [name, bytes] : state.objects) {
        StoredObject& object = stored.objects.emplace_back(StoredObject{.name = name, .bytes = bytes});
        const auto layout = state.layouts.find(name);
        const bool has_layout = layout != state.layouts.end();
        if (state.undescribed.contains(name)) {
            if (has_layout) object.layout = layout->second;
            object.form = object.layout.nodes.empty() ? ObjectForm::bytes_only : ObjectForm::layout;
        } else if (has_layout && layout_is_current(state, name, layout->second)) {
            object.form = ObjectForm::layout;
            object.layout = layout->second;
            for (const auto& [path, value] : state.fields_of(name)) stored.fields.erase(full_path(name, path));
        } else {
            object.form =
                has_layout && state.unnamed_bytes(name).empty() ? ObjectForm::complete_text : ObjectForm::own_text;
        }
    }
    return stored;
}

Status StoredObjects::add_to(StateImage& state, std::size_t largest_named) const {
    state.object_bytes_known = bytes_are_current;
    state.fields.insert(fields.begin(), fields.end());
    for (const StoredObject& object : objects) {
        state.objects[object.name] = to_bytes(object.bytes);
        if (object.form == ObjectForm::bytes_only) state.undescribed.insert(object.name);
        if (object.form == ObjectForm::layout || object.form == ObjectForm::complete_text)
            state.layouts[object.name] = object.layout;
        if (object.form != ObjectForm::layout) continue;
        if (object.bytes.size() > largest_named) {
            state.undescribed.insert(object.name);
            continue;
        }
        if (const Status named = add_fields(object.name, object.layout, object.bytes, state.fields); !named)
            return named.error().in("the snapshot's object " + object.name);
    }
    return {};
}

Result<StateImage> read_image(ByteSpan snapshot, std::size_t largest_named) {
    const auto parts = open_snapshot(snapshot);
    if (!parts) return parts.error();
    Result<StateImage> state = read_tables(*parts);
    if (!state) return state;
    const auto objects = StoredObjects::read(parts->objects, parts->header.version);
    if (!objects) return objects.error();
    if (const Status added = objects->add_to(*state, largest_named); !added) return added.error();
    return state;
}

}  // namespace lockstow::detail
