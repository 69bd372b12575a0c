#pragma once

#include <lockstow/sim/core/detail/objects/field_paths.hpp>
#include <lockstow/sim/core/store.hpp>

#include <cereal/cereal.hpp>

#include <mutex>

namespace lockstow::detail {

template <class Sink>
struct Saver : cereal::OutputArchive<Saver<Sink>> {
    explicit Saver(Sink& to) : cereal::OutputArchive<Saver>(this), medium(to) {}

    Sink& medium;
    std::unique_lock<std::mutex> versions_lock;
};

template <class Source>
struct Loader : cereal::InputArchive<Loader<Source>> {
    explicit Loader(Source& from) : cereal::InputArchive<Loader>(this), medium(from) {}

    Source& medium;
};

}  // namespace lockstow::detail

CEREAL_SETUP_ARCHIVE_TRAITS(lockstow::detail::Loader<lockstow::detail::BytesSource>,
                            lockstow::detail::Saver<lockstow::detail::BytesSink>)
CEREAL_SETUP_ARCHIVE_TRAITS(lockstow::detail::Loader<lockstow::detail::FieldsSource>,
                            lockstow::detail::Saver<lockstow::detail::FieldsSink>)

namespace lockstow::detail {

template <class T>
inline constexpr bool is_node = !is_named_field<T> && !is_instance<T, cereal::SizeTag>;

template <class Medium, class T>
void enter_node(Medium& medium, const T& value) {
    static_assert(!std::is_floating_point_v<T>, "floats differ between platforms: use lockstow::Fixed");
    static_assert(
        !requires { typename T::hasher; },
        "unordered containers iterate differently on each platform: use std::map or std::set");
    if constexpr (is_named_field<T>) {
        medium.name(value.name);
    } else if constexpr (std::is_same_v<T, Fixed>) {
        medium.enter(PathStep::fixed);
    } else if constexpr (is_node<T>) {
        medium.enter(cereal::traits::has_minimal_output_serialization<T, Saver<FieldsSink>>::value ? PathStep::wrapper
                                                                                                   : PathStep::plain);
    }
}

template <class T, class Archive>
inline constexpr bool is_versioned =
    std::disjunction_v<cereal::traits::has_member_versioned_serialize<T, Archive>,
                       cereal::traits::has_non_member_versioned_serialize<T, Archive>,
                       cereal::traits::has_member_versioned_save<T, Archive>,
                       cereal::traits::has_non_member_versioned_save<T, Archive>,
                       cereal::traits::has_member_versioned_save_minimal<T, Archive>,
                       cereal::traits::has_non_member_versioned_save_minimal<T, Archive>>;

/// Just after the prologue of a type with a version, cereal writes to a table that all threads share. Its own lock
/// for that is a macro, which would have to be the same in all of a user's program.
inline std::mutex cereal_versions_mutex;

template <class Sink, class T>
void prologue(Saver<Sink>& archive, const T& value) {
    if (archive.versions_lock) archive.versions_lock.unlock();
    if constexpr (is_versioned<T, Saver<Sink>>) archive.versions_lock = std::unique_lock(cereal_versions_mutex);
    enter_node(archive.medium, value);
}
template <class Source, class T>
void prologue(Loader<Source>& archive, const T& value) {
    enter_node(archive.medium, value);
}
template <class Sink, class T>
void epilogue(Saver<Sink>& archive, const T& /*value*/) {
    if (archive.versions_lock) archive.versions_lock.unlock();
    if constexpr (is_node<T>) archive.medium.leave();
}
template <class Source, class T>
void epilogue(Loader<Source>& archive, [[maybe_unused]] const T& value) {
    if constexpr (NamedEnum<T> && std::is_same_v<Source, FieldsSource>) {
        if (static_cast<std::uint64_t>(value) >= enum_names(value).size()) archive.medium.refuse();
    }
    if constexpr (is_node<T>) archive.medium.leave();
}

template <class Sink, class T>
std::enable_if_t<std::is_arithmetic_v<T>> save(Saver<Sink>& archive, const T& value) {
    archive.medium.number(value);
}
template <class Source, class T>
std::enable_if_t<std::is_arithmetic_v<T>> load(Loader<Source>& archive, T& value) {
    archive.medium.number(value);
}

template <class Sink>
void save(Saver<Sink>& archive, const std::string& value) {
    archive.medium.text(value);
}
template <class Source>
void load(Loader<Source>& archive, std::string& value) {
    archive.medium.text(value);
}

template <class Sink, class T>
void save(Saver<Sink>& archive, const cereal::NameValuePair<T>& field) {
    archive(field.value);
}
template <class Source, class T>
void load(Loader<Source>& archive, cereal::NameValuePair<T>& field) {
    archive(field.value);
}

template <class Sink, class T>
void save(Saver<Sink>& archive, const cereal::SizeTag<T>& tag) {
    archive.medium.size(tag.size);
}
template <class Source, class T>
void load(Loader<Source>& archive, cereal::SizeTag<T>& tag) {
    tag.size = static_cast<std::remove_reference_t<T>>(archive.medium.size());
}

template <class T>
class CerealObject final : public Object {
public:
    explicit CerealObject(T& object) : object_(object) {
        Collector collector(defaults_);
        CerealObject::visit(collector);
    }

    void save(ByteWriter& out) const override { write(BytesSink{{}, out}); }
    void visit(FieldVisitor& visitor) const override { write(FieldsSink(visitor)); }

    Status load(ByteSpan bytes) override {
        BytesSource source{{}, ByteReader(bytes)};
        if (Status status = read(source); !status) return status;
        if (!source.in.done()) return Error{"the bytes are not those of this object", ErrorCode::damaged};
        return {};
    }
    Status load_stored(ByteSpan /*bytes*/, const FieldValues& fields) override {
        FieldValues all = fields;
        all.insert(defaults_.begin(), defaults_.end());
        FieldsSource source(all);
        if (Status status = read(source); !status) return status;
        return source.status();
    }

private:
    struct Collector final : FieldVisitor {
        explicit Collector(FieldValues& into) : fields(into) {}
        void text(std::string_view path, std::string_view value) override { fields.emplace(path, value); }

        FieldValues& fields;
    };

    template <class Sink>
    void write(Sink sink) const {
        Saver<Sink> archive(sink);
        archive(object_);
    }
    template <class Source>
    Status read(Source& source) {
        try {
            Loader<Source> archive(source);
            archive(object_);
        } catch (const std::exception& error) {
            return Error{error.what(), ErrorCode::damaged};
        }
        return {};
    }

    T& object_;
    FieldValues defaults_;
};

}  // namespace lockstow::detail

namespace lockstow {

/// Makes any object that cereal can serialise part of a store's state: it is saved and hashed whole on every frame.
/// Use fixed-width integers in it. A field that stored state lacks takes the value that it has now.
template <class T>
void attach_object(Store& store, std::string name, T& object) {
    store.attach(std::move(name), std::make_unique<detail::CerealObject<T>>(object));
}

}  // namespace lockstow
