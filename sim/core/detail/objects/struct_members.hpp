#pragma once

#include <lockstow/sim/core/detail/objects/memory_object.hpp>
#include <lockstow/sim/core/detail/objects/this_build.hpp>

#include <cereal/access.hpp>

namespace lockstow::detail {

template <class T>
Member describe_member(T& value);

/// The archive that turns the field list of a plain struct into its members.
struct MemberArchive {
    using is_loading = std::false_type;
    using is_saving = std::true_type;

    std::uintptr_t start;
    std::vector<Member> members;

    template <class... Fields>
    MemberArchive& operator()(Fields&&... fields) {
        (add("", fields), ...);
        return *this;
    }
    template <class Field>
    MemberArchive& operator&(Field&& field) {
        return (*this)(field);
    }

    template <class T>
    void add(const char* name, T& value) {
        if constexpr (is_named_field<T>) {
            add(value.name, value.value);
        } else {
            Member& member = members.emplace_back(describe_member(value));
            member.name = name;
            member.offset = reinterpret_cast<std::uintptr_t>(std::addressof(value)) - start;
        }
    }
};

template <class T>
concept ListsItsMembers = requires(MemberArchive& archive, T& value) {
    cereal::access::member_serialize(archive, value);
};
template <class T>
concept DescribedFromOutside = requires(MemberArchive& archive, T& value) {
    serialize(archive, value);
};

/// A struct without a field list is unnamed bytes.
template <class T>
Member describe_member(T& value) {
    static_assert(!std::is_pointer_v<T>, "state cannot hold a pointer: store an index or an id");
    Member member{.size = sizeof(T)};
    if constexpr (std::is_array_v<T> || is_std_array<T>) {
        Member element = describe_member(value[0]);
        if (element.kind == ValueKind::unnamed) return member;
        element.count = std::size(value);
        member.kind = ValueKind::group;
        member.members.push_back(std::move(element));
    } else if constexpr (std::is_same_v<T, Fixed>) {
        member.kind = ValueKind::fixed;
    } else if constexpr (std::is_enum_v<T>) {
        member.kind = kind_of_number<std::underlying_type_t<T>>();
        if constexpr (NamedEnum<T>) member.choices = enum_names(T{}).size();
    } else if constexpr (std::is_arithmetic_v<T> && sizeof(T) <= 8) {
        member.kind = kind_of_number<std::remove_cv_t<T>>();
        if (member.kind == ValueKind::boolean) member.choices = 2;
    } else if constexpr (ListsItsMembers<T> || DescribedFromOutside<T>) {
        MemberArchive archive{reinterpret_cast<std::uintptr_t>(std::addressof(value))};
        if constexpr (ListsItsMembers<T>) {
            cereal::access::member_serialize(archive, value);
        } else {
            serialize(archive, value);
        }
        member.kind = ValueKind::group;
        member.members = std::move(archive.members);
    } else if constexpr (Identifier<T>) {
        if (sizeof(T) == sizeof value.value) return describe_member(value.value);
    }
    return member;
}

template <class T>
void attach_plain(Store& store, std::string name, T& object, std::optional<std::string> required_build) {
    static_assert(std::is_trivially_copyable_v<T>,
                  "this is not a plain struct: it has a container or a virtual function, so use attach_object");
    if constexpr (std::is_trivially_copyable_v<T>) {
        const Status attached = attach_memory(store, std::move(name), std::addressof(object), describe_member(object),
                                              std::move(required_build));
        if (!attached) assertion_failed(attached.error().message.c_str(), __FILE__, __LINE__);
    }
}

}  // namespace lockstow::detail
