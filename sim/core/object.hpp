#pragma once

#include <lockstow/sim/core/image.hpp>

namespace lockstow {

/// Receives the fields of an object. Paths are relative to the object, and each is given once.
class FieldVisitor {
public:
    virtual ~FieldVisitor() = default;

    virtual void text(std::string_view path, std::string_view value) = 0;

    void field(std::string_view path, Fixed value) { text(path, to_string(value)); }
    void field(std::string_view path, bool value) { text(path, value ? "true" : "false"); }
    template <class Integer>
    requires std::is_integral_v<Integer>
    void field(std::string_view path, Integer value) { text(path, std::to_string(value)); }
};

/// Receives the hashes that an object keeps of its own parts.
class HashVisitor {
public:
    virtual ~HashVisitor() = default;

    virtual void part(std::string_view name, Hash hash) = 0;
};

/// State that lives outside tables, such as a game's own ECS. A store that it is attached to saves, hashes, rewinds
/// and describes it with the rest. It is saved whole on every frame, and savepoints do not undo it.
class Object {
public:
    virtual ~Object() = default;

    virtual void save(ByteWriter& out) const = 0;
    /// Replaces the state with what `save` wrote. The bytes may come from a file or a peer.
    virtual Status load(ByteSpan bytes) = 0;
    /// Names the fields, for tools and desync notices. What it leaves out is shown by its offset in the saved bytes.
    virtual void visit(FieldVisitor& visitor) const = 0;

    /// Gives named hashes that stand for the object in the state's hash. Without any, the saved bytes are hashed.
    virtual void hash(HashVisitor& /*visitor*/) const {}
    /// `load` for bytes that this very object saved, as in a rollback. They need no checks.
    virtual void restore(ByteSpan bytes) { LOCKSTOW_ASSERT(load(bytes) && "an object must load what it saved"); }
    /// `load` for a snapshot that was saved for any build, and so may have an earlier layout: `fields` are what
    /// `visit` gave at the time.
    virtual Status load_stored(ByteSpan bytes, const FieldValues& /*fields*/) { return load(bytes); }
};

}  // namespace lockstow
