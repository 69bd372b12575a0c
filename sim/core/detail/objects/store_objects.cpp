#include <lockstow/sim/core/store.hpp>

#include <algorithm>

namespace lockstow {

namespace {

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
        const bool bare = path.empty() || path.front() == '[';
        fields_.insert_or_assign(object_ + (bare ? "" : ".") + std::string(path), std::string(value));
    }
    void part(std::string_view name, Hash hash) override { text("#" + std::string(name), hash_to_string(hash)); }

private:
    const std::string& object_;
    FieldValues& fields_;
};

}  // namespace

void Store::attach(std::string name, Object& object) {
    const Hash id = hash_text(name);
    LOCKSTOW_ASSERT(
        std::none_of(objects_.begin(), objects_.end(), [&](const Attached& other) { return other.id == id; }) &&
        "each object of a store needs a name of its own");
    objects_.push_back({std::move(name), id, &object, nullptr});
}

void Store::attach(std::string name, std::unique_ptr<Object> object) {
    attach(std::move(name), *object);
    objects_.back().owned = std::move(object);
}

Hash Store::capture_objects(ByteWriter& out, bool need_bytes) const {
    Hash total = 0;
    for (const Attached& attached : objects_) {
        PartSum parts(attached.id);
        attached.object->hash(parts);
        if (need_bytes || !parts.sum) {
            out.raw(std::uint32_t{0});
            const std::size_t start = out.size();
            attached.object->save(out);
            const auto size = static_cast<std::uint32_t>(out.size() - start);
            std::memcpy(out.data() + start - sizeof size, &size, sizeof size);
            if (!parts.sum) parts.sum = hash_part(attached.id, size, hash_bytes(out.span().subspan(start)));
        }
        total += *parts.sum;
    }
    return total;
}

void Store::restore_objects(ByteSpan captured) {
    ByteReader in(captured);
    for (const Attached& attached : objects_) {
        const ByteSpan bytes = in.bytes(in.raw<std::uint32_t>());
        LOCKSTOW_ASSERT(in.ok() && "call start() once the objects are attached, and keep history to rewind them");
        LOCKSTOW_ASSERT(attached.object->load(bytes) && "an object must load what it saved");
    }
}

FieldValues Store::object_fields() const {
    FieldValues fields;
    for (const Attached& attached : objects_) {
        FieldCollector collector(attached.name, fields);
        attached.object->visit(collector);
        attached.object->hash(collector);
    }
    return fields;
}

FieldValues Store::object_fields_after(FrameCount frames_run) {
    if (objects_.empty()) return {};
    ByteWriter now;
    capture_objects(now);
    const ByteSpan then = record(frames_run.last()).objects.span();
    if (std::equal(then.begin(), then.end(), now.span().begin(), now.span().end())) return object_fields();
    restore_objects(then);
    FieldValues fields = object_fields();
    restore_objects(now.span());
    return fields;
}

void Store::trace_objects(bool on) {
    tracing_ = on && !objects_.empty();
    open_.record->fields_traced = tracing_ && !begun_;
    traced_fields_ = tracing_ ? object_fields() : FieldValues{};
}

void Store::trace_fields() {
    FieldValues now = object_fields();
    append_field_writes(traced_fields_, now, open_.cause, open_.record->field_writes);
    traced_fields_ = std::move(now);
}

Status Store::load_objects(const StateImage& stored) {
    for (const Attached& attached : objects_) {
        const auto bytes = stored.objects.find(attached.name);
        if (bytes == stored.objects.end()) continue;
        FieldValues own;
        for (auto field = stored.fields.lower_bound(attached.name);
             field != stored.fields.end() && field->first.starts_with(attached.name); ++field) {
            const std::string path = field->first.substr(attached.name.size());
            if (path.empty() || path.front() == '[') own.emplace(path, field->second);
            if (path.starts_with('.')) own.emplace(path.substr(1), field->second);
        }
        if (const Status status = attached.object->load_stored(bytes->second, own); !status) {
            return status.error().in(attached.name);
        }
    }
    return {};
}

}  // namespace lockstow
