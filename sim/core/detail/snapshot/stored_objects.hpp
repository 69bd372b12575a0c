#pragma once

#include <lockstow/sim/core/image.hpp>

// The last part of a snapshot, which is empty for a store without attached objects.

namespace lockstow::detail {

/// What a snapshot holds of an object beside its bytes.
enum class ObjectForm : std::uint8_t {
    bytes_only,
    layout,
    complete_text,  ///< fields that cover all its bytes, in place of a layout that is out of date
    own_text,       ///< what its `visit` gave; all objects of format 1 count as this
};
constexpr auto enum_names(ObjectForm /*form*/) {
    return std::to_array<std::string_view>({"bytes only", "layout", "complete text", "own text"});
}

struct StoredObject {
    std::string name;
    ObjectForm form = ObjectForm::bytes_only;
    ObjectLayout layout;
    ByteSpan bytes;  ///< a view of the snapshot, or of what it is being made from
};

struct StoredObjects {
    /// The hash in the snapshot's header is that of exactly this state. A changed image cannot promise that.
    bool hash_is_exact = false;
    bool bytes_are_current = true;
    std::vector<StoredObject> objects;
    FieldValues fields;  ///< of the objects that are stored with text

    void write(ByteWriter& out) const;
    static Result<StoredObjects> read(ByteSpan section, std::uint32_t version);

    /// Valid while `state` is unchanged.
    static StoredObjects of(const StateImage& state);
    /// Gives `state` these objects, and the text of their fields.
    Status add_to(StateImage& state, std::size_t largest_named) const;
};

/// `StateImage::from_snapshot`. An object of more than `largest_named` bytes keeps its layout, but counts as
/// `undescribed` and gets no text, which would take a quarter of a second for each megabyte.
Result<StateImage> read_image(ByteSpan snapshot, std::size_t largest_named);

}  // namespace lockstow::detail
