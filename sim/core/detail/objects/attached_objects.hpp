#pragma once

#include <lockstow/sim/core/detail/journal/journal.hpp>
#include <lockstow/sim/core/detail/snapshot/migration.hpp>
#include <lockstow/sim/core/object.hpp>

#include <memory>

namespace lockstow::detail {

class DescribedObject;
struct StoredObject;
struct StoredObjects;

/// One state of one object, with what it takes to name its fields.
struct ObjectView {
    Bytes bytes;
    std::optional<ObjectLayout> layout;
    FieldValues own_fields;  ///< of an object without a layout
};

/// A store's attached objects: copies, hashes, describes and loads them all.
class AttachedObjects {
public:
    AttachedObjects();
    ~AttachedObjects();
    AttachedObjects(const AttachedObjects&) = delete;
    AttachedObjects& operator=(const AttachedObjects&) = delete;

    void add(std::string name, Object& object, std::unique_ptr<Object> owned = nullptr);
    void add_described(std::string name, std::unique_ptr<DescribedObject> object,
                       std::optional<std::string> required_build = {});
    [[nodiscard]] bool empty() const { return objects_.empty(); }
    [[nodiscard]] bool has(std::string_view name) const;
    [[nodiscard]] std::size_t size() const { return objects_.size(); }
    [[nodiscard]] const std::optional<std::string>& required_build() const { return required_build_; }

    /// Copies the objects, and gives the sum of the hashes that some keep of themselves.
    Hash capture(ObjectCopies& copies) const;
    /// The sum of the hashes of all other copies. Each is counted once: a second call gives 0.
    Hash hash_rest(ObjectCopies& copies) const;
    /// The objects' share of the state's hash as it is now.
    Hash hash(ObjectCopies& scratch) const;
    void restore(const ObjectCopies& copies) const;
    /// The same from an image of a state that these objects have had.
    void restore(const StateImage& state) const;

    // To describe a copy that differs from the object, these load it for a moment.

    /// The result refers to `copies`.
    [[nodiscard]] StoredObjects stored(const ObjectCopies& copies, SaveFor purpose) const;
    [[nodiscard]] std::vector<ObjectView> views(const ObjectCopies& copies, bool with_fields) const;
    void name_fields(StateImage& state) const;

    /// Adds what changed between two results of `views`.
    void append_writes(const std::vector<ObjectView>& before, const std::vector<ObjectView>& after, std::uint32_t cause,
                       std::vector<FieldWrite>& fields, std::vector<ByteWrite>& bytes) const;

    /// On an error, the objects are in no known state.
    Status load(const StoredObjects& stored, Migration& migration) const;

private:
    struct Attached {
        std::string name;
        Hash id = 0;
        Object* object = nullptr;
        std::unique_ptr<Object> owned;
        DescribedObject* described = nullptr;
        std::optional<ObjectLayout> fixed_layout;
        Bytes first_state;  ///< of a described object, for the fields that stored state lacks
        mutable std::size_t last_size = 0;
    };

    static void describe(const Attached& attached, ByteSpan bytes, bool with_fields, ObjectView& view);
    Status load_one(const Attached& attached, const StoredObject& object, const StoredObjects& stored,
                    Migration& migration) const;

    std::vector<Attached> objects_;
    std::optional<std::string> required_build_;
};

}  // namespace lockstow::detail
