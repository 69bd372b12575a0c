#pragma once

#include <lockstow/sim/core/detail/objects/struct_members.hpp>

/// Names the fields of a struct from outside it. Write it after the struct, in the struct's namespace:
/// `LOCKSTOW_DESCRIBE(Fighter, x, y, health)`. It is a `serialize` function, so cereal can use it too.
#define LOCKSTOW_DESCRIBE(Type, ...)                                                      \
    template <class Archive>                                                              \
    void serialize(Archive& archive, Type& described) { /* NOLINT(*-macro-parentheses) */ \
        archive(LOCKSTOW_MEMBERS(described, __VA_ARGS__));                                \
    }

namespace lockstow {

/// Makes a plain struct part of a store's state, as it is: its bytes are copied and hashed on every frame. Call it from
/// the game's constructor, once the struct has its first values. The struct must outlive every use of the store, and
/// hold no pointer.
///
/// Tools show its bytes by offset, and by name as far as `LOCKSTOW_DESCRIBE` or a `serialize` function lists them.
template <class T>
void attach_struct(Store& store, std::string name, T& object) {
    static_assert(!std::is_trivially_copyable_v<T> || std::has_unique_object_representations_v<T>,
                  "this struct has floats or padding, which differ between builds: use lockstow::Fixed and fill the "
                  "padding with members, or call attach_struct_for_one_build");
    detail::attach_plain(store, std::move(name), object, std::nullopt);
}

/// `attach_struct` for a struct with floats or padding, in a game whose players all run one binary. A session refuses
/// a peer with another build. Padding is hashed with the rest, so zero the struct before you fill it in.
template <class T>
void attach_struct_for_one_build(Store& store, std::string name, T& object) {
    detail::attach_plain(store, std::move(name), object, LOCKSTOW_THIS_BUILD);
}

}  // namespace lockstow
