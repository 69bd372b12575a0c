#pragma once

#include <lockstow/sim/core/detail/objects/cereal_media.hpp>
#include <lockstow/sim/core/detail/objects/whole_copy.hpp>

#include <atomic>
#include <bitset>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <queue>
#include <set>
#include <variant>

// The two cereal archives. They handle numbers, arrays and vectors themselves, so as to copy what they can whole, and
// pass all else to cereal.

namespace lockstow::detail {

template <class Sink>
struct Saver;
using BytesSaver = Saver<BytesSink>;
template <class Source>
struct Loader;

template <class T>
inline constexpr bool is_vector = false;
template <class T, class Allocator>
inline constexpr bool is_vector<std::vector<T, Allocator>> = !std::is_same_v<T, bool>;

template <class T>
inline constexpr bool is_list = is_any_array<T> || is_vector<T>;

template <class T>
concept PointsToVirtual = std::is_polymorphic_v<typename T::element_type> && !std::is_final_v<typename T::element_type>;

template <class T>
inline constexpr bool is_bitset = false;
template <std::size_t Size>
inline constexpr bool is_bitset<std::bitset<Size>> = true;

/// cereal cannot load one of these whose first number is missing. That is its only number, or says what follows.
template <class T>
concept NeedsFirstNumber =
    is_instance<T, std::optional> || is_instance<T, std::variant> || is_instance<T, std::unique_ptr> ||
    is_instance<T, std::shared_ptr> || is_instance<T, std::weak_ptr> || is_bitset<T> || is_instance<T, std::atomic> ||
    is_instance<T, std::chrono::duration> || is_instance<T, std::chrono::time_point>;

/// Fails the build, with one message, for a type that cannot be state.
template <class T>
constexpr bool can_be_state() {
    constexpr bool is_float = std::is_floating_point_v<T>;
    static_assert(!is_float,
                  "floats differ between platforms: use lockstow::Fixed, or attach_struct_for_one_build for a plain "
                  "struct");
    static_assert(!std::is_pointer_v<T>, "state cannot hold a pointer: store an index or an id");
    constexpr bool is_unordered = requires { typename T::hasher; };
    static_assert(!is_unordered, "unordered containers iterate differently on each platform: use std::map or std::set");
    static_assert(!PointsToVirtual<T>,
                  "a pointer to a class with virtual functions cannot be saved: hold a std::variant of the classes");
    if constexpr (is_float || std::is_pointer_v<T> || is_unordered || PointsToVirtual<T>) {
        return false;
    } else if constexpr (is_list<T> || is_instance<T, cereal::base_class> ||
                         is_instance<T, cereal::virtual_base_class> || is_instance<T, cereal::DeferredData>) {
        return true;
    } else {
        // Some of cereal's own wrappers are only saved, and some only loaded.
        constexpr bool has_field_list =
            std::disjunction_v<cereal::traits::detail::count_output_serializers<T, BytesSaver>,
                               cereal::traits::detail::count_input_serializers<T, Loader<BytesSource>>>;
        static_assert(has_field_list,
                      "this type has no field list: include its header from cereal/types if it is a standard one; "
                      "else give it LOCKSTOW_SERIALIZE, or call attach_struct if the whole object is a plain struct");
        return has_field_list;
    }
}

template <class Sink>
struct Saver : cereal::OutputArchive<Saver<Sink>> {
    explicit Saver(Sink& to) : cereal::OutputArchive<Saver>(this), medium(to) {}

    template <class... Values>
    LOCKSTOW_INLINE Saver& operator()(const Values&... values) {
        (write(values), ...);
        return *this;
    }
    template <class T>
    Saver& operator&(const T& value) {
        return (*this)(value);
    }
    template <class T>
    Saver& operator<<(const T& value) {
        return (*this)(value);
    }

    template <class T>
    LOCKSTOW_INLINE void write(const T& value) {
        if constexpr (is_named_field<T>) {
            medium.name(value.name);
            write(value.value);
        } else if constexpr (is_plain_number<T>) {
            medium.enter(PathStep::plain);
            medium.number(value);
            medium.leave();
        } else if constexpr (is_list<T>) {
            medium.enter(PathStep::plain);
            if (is_vector<T>) medium.size(std::size(value));
            write_elements(std::data(value), std::size(value));
            medium.leave();
        } else if constexpr (can_be_state<T>()) {
            write_compound(value);
        }
    }

    template <class T>
    void write_compound(const T& value) {
        if constexpr (std::is_same_v<Sink, BytesSink>) {
            if (can_copy_whole<BytesSaver>(value)) return medium.out.bytes({address_of(value), sizeof value});
        }
        cereal::OutputArchive<Saver>::operator()(value);
    }

    template <class T>
    void write_elements(const T* elements, std::size_t count) {
        if (count == 0) return;
        if (!can_copy_all<BytesSaver>(elements, count)) {
            for (std::size_t index = 0; index < count; ++index) write(elements[index]);
        } else if constexpr (std::is_same_v<Sink, BytesSink>) {
            medium.out.bytes({address_of(*elements), count * sizeof(T)});
        } else {
            write(*elements);
            medium.builder.repeat(count - 1);
        }
    }

    Sink& medium;
    std::unique_lock<std::mutex> versions_lock;
};

template <class Source>
struct Loader : cereal::InputArchive<Loader<Source>> {
    explicit Loader(Source& from) : cereal::InputArchive<Loader>(this), medium(from) {}

    template <class... Values>
    LOCKSTOW_INLINE Loader& operator()(Values&&... values) {
        (read(values), ...);
        return *this;
    }
    template <class T>
    Loader& operator&(T&& value) {
        return (*this)(value);
    }
    template <class T>
    Loader& operator>>(T&& value) {
        return (*this)(value);
    }

    template <class T>
    LOCKSTOW_INLINE void read(T& value) {
        if constexpr (is_named_field<T>) {
            medium.name(value.name);
            read(value.value);
        } else if constexpr (is_plain_number<T>) {
            medium.enter(PathStep::plain);
            medium.number(value);
            medium.leave();
        } else if constexpr (is_list<T>) {
            medium.enter(PathStep::plain);
            if constexpr (is_vector<T>) value.resize(static_cast<std::size_t>(medium.size()));
            read_elements(std::data(value), std::size(value));
            medium.leave();
        } else if constexpr (can_be_state<std::remove_const_t<T>>()) {
            if constexpr (std::is_same_v<Source, PathSource> && NeedsFirstNumber<T>) {
                if (medium.skip_if_absent()) return;
            }
            cereal::InputArchive<Loader>::operator()(value);
        }
    }

    template <class T>
    void read_elements(T* elements, std::size_t count) {
        if constexpr (std::is_same_v<Source, BytesSource> && std::has_unique_object_representations_v<T>) {
            // Bytes from elsewhere may hold a bool or an enum that no such value can be.
            const bool safe = medium.trusted || (is_plain_number<T> && !std::is_same_v<T, bool>);
            if (count != 0 && safe && can_copy_whole<BytesSaver>(*elements) &&
                holds_whole_values<BytesSaver, T>(medium.in.rest(), count)) {
                std::memcpy(static_cast<void*>(elements), medium.in.bytes(count * sizeof(T)).data(), count * sizeof(T));
                return;
            }
        }
        for (std::size_t index = 0; index < count; ++index) read(elements[index]);
    }

    Source& medium;
};

}  // namespace lockstow::detail

CEREAL_SETUP_ARCHIVE_TRAITS(lockstow::detail::Loader<lockstow::detail::BytesSource>, lockstow::detail::BytesSaver)
CEREAL_SETUP_ARCHIVE_TRAITS(lockstow::detail::Loader<lockstow::detail::PathSource>,
                            lockstow::detail::Saver<lockstow::detail::LayoutSink>)

namespace lockstow::detail {

// cereal calls `prologue` and `epilogue` round each value that it handles.

template <class T>
inline constexpr bool is_node = !is_named_field<T> && !is_instance<T, cereal::SizeTag>;

template <class Medium, class T>
void enter_node(Medium& medium, [[maybe_unused]] const T& value) {
    if constexpr (is_named_field<T>) {
        medium.name(value.name);
    } else if constexpr (std::is_same_v<T, Fixed>) {
        medium.enter(PathStep::fixed);
    } else if constexpr (is_node<T> && can_be_state<T>()) {
        medium.enter(cereal::traits::has_minimal_output_serialization<T, BytesSaver>::value ? PathStep::wrapper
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
    if constexpr (NamedEnum<T>) {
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

template <class Source, class Map>
void load_map(Loader<Source>& archive, Map& map) {
    map.clear();
    for (std::uint64_t left = archive.medium.size(); left != 0; --left) {
        std::pair<typename Map::key_type, typename Map::mapped_type> item{};
        archive(cereal::make_map_item(item.first, item.second));
        map.emplace_hint(map.end(), std::move(item));
    }
}

template <class Source, class Set>
void load_set(Loader<Source>& archive, Set& set) {
    set.clear();
    for (std::uint64_t left = archive.medium.size(); left != 0; --left) {
        typename Set::key_type key{};
        archive(key);
        set.emplace_hint(set.end(), std::move(key));
    }
}

// cereal's own loaders for these two read into variables that they do not initialise, and a migration leaves a field
// that was not stored as it finds it.

template <class Key, class Value, class Compare, class Allocator>
void load(Loader<PathSource>& archive, std::map<Key, Value, Compare, Allocator>& map) {
    load_map(archive, map);
}

template <class Key, class Compare, class Allocator>
void load(Loader<PathSource>& archive, std::set<Key, Compare, Allocator>& set) {
    load_set(archive, set);
}

// cereal's own loaders for these three change the order of elements that compare equal.

template <class Source, class Key, class Value, class Compare, class Allocator>
void load(Loader<Source>& archive, std::multimap<Key, Value, Compare, Allocator>& map) {
    load_map(archive, map);
}

template <class Source, class Key, class Compare, class Allocator>
void load(Loader<Source>& archive, std::multiset<Key, Compare, Allocator>& set) {
    load_set(archive, set);
}

template <class Source, class T, class Container, class Compare>
void load(Loader<Source>& archive, std::priority_queue<T, Container, Compare>& queue) {
    struct Opened : std::priority_queue<T, Container, Compare> {
        static void fill(Loader<Source>& from, std::priority_queue<T, Container, Compare>& into) {
            Compare& compare = into.*&Opened::comp;
            Container& heap = into.*&Opened::c;
            from(cereal::make_nvp("comparator", compare), cereal::make_nvp("container", heap));
            if (!std::is_heap(heap.begin(), heap.end(), compare)) std::make_heap(heap.begin(), heap.end(), compare);
        }
    };
    Opened::fill(archive, queue);
}

}  // namespace lockstow::detail
