#pragma once

#include <lockstow/sim/core/detail/objects/layout.hpp>
#include <lockstow/sim/core/detail/rows/schema.hpp>

#include <map>
#include <optional>
#include <set>

// State as plain data that describes itself, so that tools can read and compare it without the game.

namespace lockstow {

/// The longest match. A snapshot from later than this is refused, so that deadlines and windows cannot wrap.
inline constexpr Frame max_frames_run{4'000'000'000};

/// The fields of attached objects: each one's text, by path.
using FieldValues = std::map<std::string, std::string>;

/// One cause's change to one row. Empty bytes mean that the row was absent.
struct RowWrite {
    std::uint32_t table = 0;  ///< index into the schema
    std::uint64_t key = 0;
    Bytes before;
    Bytes after;
    std::uint32_t cause = 0;  ///< index into `FrameChanges::causes`

    LOCKSTOW_SERIALIZE(table, key, before, after, cause)
};

/// One cause's change to one field of an attached object.
struct FieldWrite {
    std::string path;
    std::optional<std::string> before;
    std::optional<std::string> after;
    std::uint32_t cause = 0;

    LOCKSTOW_SERIALIZE(path, before, after, cause)
};

/// One cause's change to the bytes of an attached object: `after` takes the place of `before`, and may be of another
/// size.
struct ByteWrite {
    std::string object;
    std::uint32_t offset = 0;
    Bytes before;
    Bytes after;
    std::uint32_t cause = 0;

    LOCKSTOW_SERIALIZE(object, offset, before, after, cause)
};

/// All that a frame wrote, in order. A cause is a command's text or a system's label.
struct FrameChanges {
    Frame frame;
    std::vector<std::string> causes;
    std::vector<RowWrite> rows;
    std::vector<FieldWrite> fields;
    std::vector<ByteWrite> objects;
    bool has_object_bytes = true;  ///< false in a replay of format 1 or 2, which has no `objects`

    LOCKSTOW_SERIALIZE(frame, causes, rows, fields, objects, has_object_bytes)
};

/// Adds a write for each field that differs.
void append_field_writes(const FieldValues& before, const FieldValues& after, std::uint32_t cause,
                         std::vector<FieldWrite>& writes);

using RowImages = std::map<std::uint64_t, Bytes>;

/// A copy of a whole state, which owns all its data.
struct StateImage {
    FrameCount frames_run;
    Hash hash = 0;  ///< as the snapshot gave it; `apply` and `undo` leave it alone
    Schema schema;
    std::vector<RowImages> tables;  ///< parallel to `schema`
    FieldValues fields;
    std::map<std::string, Bytes> objects;  ///< each attached object's own bytes
    /// Of cereal objects and plain structs. Once `apply` has changed a cereal object, its layout has no nodes.
    std::map<std::string, ObjectLayout> layouts;
    /// The objects that were stored without their fields. `Store::name_fields` can add those.
    std::set<std::string> undescribed;
    /// False once changes without `has_object_bytes` have been applied, which may leave `objects` out of date.
    bool object_bytes_known = true;

    /// Reads what `Store::save` wrote, in any layout.
    static Result<StateImage> from_snapshot(ByteSpan snapshot);
    /// A snapshot of the tables, fields and objects as they stand here.
    [[nodiscard]] Bytes to_snapshot() const;

    /// Moves a frame forward (reading only `after`) or back (reading only `before`). Changes that do not fit the
    /// state are an error and change nothing. Those to the bytes of an object that the image lacks are passed over.
    Status apply(const FrameChanges& changes);
    Status undo(const FrameChanges& changes);

    /// The bytes of an object that its layout gives no name, in order. Without a layout that is all of them, since
    /// nothing says which bytes the object's `visit` covers.
    [[nodiscard]] std::vector<ByteRange> unnamed_bytes(const std::string& object) const;
    /// The fields of one object, by their paths inside it.
    [[nodiscard]] FieldValues fields_of(const std::string& object) const;
    /// A table's position in `schema`.
    [[nodiscard]] std::optional<std::size_t> table_index(std::string_view name) const;
    /// One field of one row, if there is such a table, row and field.
    [[nodiscard]] std::optional<std::uint64_t> read(std::string_view table, std::uint64_t key,
                                                    std::string_view field) const;
};

}  // namespace lockstow
