#include <lockstow/sim/core/detail/objects/attached_objects.hpp>
#include <lockstow/sim/core/detail/objects/described_object.hpp>
#include <lockstow/sim/core/detail/objects/object_fields.hpp>
#include <lockstow/sim/core/detail/snapshot/stored_objects.hpp>

#include <algorithm>

namespace lockstow::detail {

namespace {

/// Copying and hashing are quickest on whole cache lines.
constexpr std::size_t cache_line = 64;

class PartSum final : public HashVisitor {
public:
    explicit PartSum(Hash object) : object_(object) {}
    void part(std::string_view name, Hash hash) override {
        sum = sum.value_or(0) + hash_part(object_, hash_text(name), hash);
    }

    std::optional<Hash> sum;

private:
    Hash object_;
};

class FieldCollector final : public FieldVisitor, public HashVisitor {
public:
    FieldCollector(const std::string& object, FieldValues& fields) : object_(object), fields_(fields) {}
    void text(std::string_view path, std::string_view value) override {
        fields_.insert_or_assign(full_path(object_, path), std::string(value));
    }
    void part(std::string_view name, Hash hash) override { text("#" + std::string(name), hash_to_string(hash)); }

private:
    const std::string& object_;
    FieldValues& fields_;
};

Bytes saved_bytes(const Object& object) {
    ByteWriter out;
    object.save(out);
    return to_bytes(out.span());
}

void collect_fields(const std::string& name, const Object& object, FieldValues& fields) {
    FieldCollector collector(name, fields);
    object.visit(collector);
    object.hash(collector);
}

/// The fields of a view. With `changed`, only those that lie in these ranges.
FieldValues fields_of_view(const std::string& name, const ObjectView& view, const std::vector<ByteRange>* changed) {
    if (!view.layout) return view.own_fields;
    WalkOptions options;
    if (changed != nullptr) {
        options.wanted = [&](ByteRange range) {
            const auto next = std::partition_point(changed->begin(), changed->end(),
                                                   [&](ByteRange one) { return one.end() <= range.offset; });
            return next != changed->end() && next->offset < range.end();
        };
    }
    FieldValues fields;
    LOCKSTOW_ASSERT(add_fields(name, *view.layout, view.bytes, fields, options) &&
                    "an object must list the same fields each time");
    return fields;
}

}  // namespace

AttachedObjects::AttachedObjects() = default;
AttachedObjects::~AttachedObjects() = default;

bool AttachedObjects::has(std::string_view name) const {
    return std::any_of(objects_.begin(), objects_.end(),
                       [&](const Attached& one) { return one.id == hash_text(name); });
}

void AttachedObjects::add(std::string name, Object& object, std::unique_ptr<Object> owned) {
    LOCKSTOW_ASSERT(!has(name) && "each object of a store needs a name of its own");
    const Hash id = hash_text(name);
    objects_.push_back({std::move(name), id, &object, std::move(owned)});
}

void AttachedObjects::add_described(std::string name, std::unique_ptr<DescribedObject> object,
                                    std::optional<std::string> required_build) {
    DescribedObject& described = *object;
    add(std::move(name), described, std::move(object));
    Attached& attached = objects_.back();
    attached.described = &described;
    attached.first_state = saved_bytes(described);
    if (ObjectLayout layout = described.layout(); layout.fixed) attached.fixed_layout = std::move(layout);
    if (required_build) required_build_ = std::move(required_build);
}

Hash AttachedObjects::capture(ObjectCopies& copies) const {
    if (copies.size() != objects_.size()) copies.resize(objects_.size());
    Hash total = 0;
    auto copy = copies.begin();
    for (const Attached& attached : objects_) {
        ByteWriter& out = copy->buffer;
        out.reserve(attached.last_size + cache_line);
        copy->start = (0 - reinterpret_cast<std::uintptr_t>(out.data())) % cache_line;
        out.truncate(copy->start);
        attached.object->save(out);
        attached.last_size = out.size() - copy->start;

        PartSum parts(attached.id);
        if (attached.described == nullptr) attached.object->hash(parts);
        total += parts.sum.value_or(0);
        copy++->hashed = parts.sum.has_value();
    }
    return total;
}

Hash AttachedObjects::hash_rest(ObjectCopies& copies) const {
    Hash total = 0;
    auto attached = objects_.begin();
    for (ObjectCopy& copy : copies) {
        if (!std::exchange(copy.hashed, true)) total += hash_of_object(attached->id, copy.bytes());
        ++attached;
    }
    return total;
}

Hash AttachedObjects::hash(ObjectCopies& scratch) const {
    const Hash own = capture(scratch);
    return own + hash_rest(scratch);
}

void AttachedObjects::restore(const ObjectCopies& copies) const {
    LOCKSTOW_ASSERT(copies.size() == objects_.size() && "call start() once the objects are attached");
    auto copy = copies.begin();
    for (const Attached& attached : objects_) attached.object->restore(copy++->bytes());
}

void AttachedObjects::restore(const StateImage& state) const {
    for (const Attached& attached : objects_) attached.object->restore(state.objects.at(attached.name));
}

void AttachedObjects::describe(const Attached& attached, ByteSpan bytes, bool with_fields, ObjectView& view) {
    if (!with_fields) return;
    if (attached.fixed_layout) {
        view.layout = attached.fixed_layout;
        return;
    }
    ByteWriter now;
    attached.object->save(now);
    const bool differs = !same_bytes(now.span(), bytes);
    if (differs) attached.object->restore(bytes);
    if (attached.described != nullptr) {
        view.layout = attached.described->layout();
    } else {
        collect_fields(attached.name, *attached.object, view.own_fields);
    }
    if (differs) attached.object->restore(now.span());
}

StoredObjects AttachedObjects::stored(const ObjectCopies& copies, SaveFor purpose) const {
    LOCKSTOW_ASSERT(copies.size() == objects_.size() && "call start() once the objects are attached");
    StoredObjects stored{.hash_is_exact = true};
    auto copy = copies.begin();
    for (const Attached& attached : objects_) {
        StoredObject& object =
            stored.objects.emplace_back(StoredObject{.name = attached.name, .bytes = copy++->bytes()});
        if (attached.described == nullptr && purpose == SaveFor::this_build) continue;
        ObjectView view;
        describe(attached, object.bytes, true, view);
        object.form = view.layout ? ObjectForm::layout : ObjectForm::own_text;
        if (view.layout) object.layout = std::move(*view.layout);
        stored.fields.merge(view.own_fields);
    }
    return stored;
}

std::vector<ObjectView> AttachedObjects::views(const ObjectCopies& copies, bool with_fields) const {
    LOCKSTOW_ASSERT(copies.size() == objects_.size() && "call start() once the objects are attached");
    std::vector<ObjectView> views;
    auto copy = copies.begin();
    for (const Attached& attached : objects_) {
        ObjectView& view = views.emplace_back(ObjectView{to_bytes(copy++->bytes())});
        describe(attached, view.bytes, with_fields, view);
    }
    return views;
}

void AttachedObjects::name_fields(StateImage& state) const {
    for (const Attached& attached : objects_) {
        const auto stored = state.objects.find(attached.name);
        if (stored == state.objects.end() || !state.undescribed.contains(attached.name)) continue;
        const Bytes now = saved_bytes(*attached.object);
        // Bytes that do not come back as they went in are of another layout, and this build's names would be wrong.
        if (attached.object->load(stored->second) && saved_bytes(*attached.object) == stored->second) {
            std::erase_if(state.fields, [&](const auto& field) { return is_field_of(attached.name, field.first); });
            collect_fields(attached.name, *attached.object, state.fields);
            if (attached.described != nullptr) state.layouts[attached.name] = attached.described->layout();
            state.undescribed.erase(attached.name);
        }
        attached.object->restore(now);
    }
}

void AttachedObjects::append_writes(const std::vector<ObjectView>& before, const std::vector<ObjectView>& after,
                                    std::uint32_t cause, std::vector<FieldWrite>& fields,
                                    std::vector<ByteWrite>& bytes) const {
    for (std::size_t index = 0; index < objects_.size(); ++index) {
        const std::string& name = objects_[index].name;
        const ObjectView& was = before[index];
        const ObjectView& is = after[index];
        const std::size_t first_write = bytes.size();
        append_byte_writes(name, was.bytes, is.bytes, cause, bytes);

        // Where no field has moved, only those that were written need their text.
        const bool in_place = is.layout && was.layout == is.layout && was.bytes.size() == is.bytes.size() &&
                              (bytes.size() == first_write || has_constant_offsets(*is.layout));
        std::vector<ByteRange> changed;
        for (std::size_t write = first_write; in_place && write < bytes.size(); ++write)
            changed.push_back({bytes[write].offset, bytes[write].after.size()});
        if (in_place && changed.empty()) continue;
        append_field_writes(fields_of_view(name, was, in_place ? &changed : nullptr),
                            fields_of_view(name, is, in_place ? &changed : nullptr), cause, fields);
    }
}

}  // namespace lockstow::detail
