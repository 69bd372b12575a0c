#pragma once

#include "boundary.hpp"

// What a C program holds is no address but a token: a place in one table, and how often that place has been used. So a
// handle that was freed, is of another kind or was never made is an error, and no memory is touched.

namespace lockstow::c_api {

/// The part of an object that has a token for as long as it lives.
class Registered {
public:
    Registered(const Registered&) = delete;
    Registered& operator=(const Registered&) = delete;

    /// Fails the call unless `token` is that of a living object of this kind.
    static Registered& find(const void* token, std::string_view kind);

protected:
    /// `kind` is a literal.
    explicit Registered(std::string_view kind);
    ~Registered();

    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never followed.
    [[nodiscard]] void* token() const { return reinterpret_cast<void*>(token_); }

private:
    std::string_view kind_;
    std::uintptr_t token_ = 0;
};

/// The base of `Object`, which C knows as a pointer to `Opaque`. `Object::kind` names it in messages.
template <class Object, class Opaque>
class Handle : public Registered {
public:
    Handle() : Registered(Object::kind) {}

    [[nodiscard]] Opaque* token() const { return static_cast<Opaque*>(Registered::token()); }
    static Object& of(const Opaque* token) { return static_cast<Object&>(find(token, Object::kind)); }
};

/// The body of a call that makes a handle. `make` gives a `std::unique_ptr`, and the handle is null if it fails.
template <class Opaque, class Make>
LockstowStatus make_handle(Opaque** handle, Make make) noexcept {
    return guarded([&] {
        LOCKSTOW_AT(handle) = nullptr;
        auto made = make();
        *handle = made ? made.release()->token() : nullptr;
    });
}

/// The body of a `free`. An object's `check_free`, if it has one, may refuse.
template <class Object, class Opaque>
LockstowStatus free_handle(Opaque* handle) noexcept {
    return guarded([&] {
        if (handle == nullptr) return;
        Object& object = Object::of(handle);
        if constexpr (requires { object.check_free(); }) object.check_free();
        delete &object;
    });
}

}  // namespace lockstow::c_api
