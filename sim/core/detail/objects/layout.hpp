#pragma once

#include <lockstow/sim/core/bytes.hpp>
#include <lockstow/sim/core/fields.hpp>
#include <lockstow/sim/core/result.hpp>

#include <functional>

// A layout says how to read the bytes of an attached object: it is to an object what a schema is to a table. It is a
// tree of values in the order of their bytes. Like siblings are one node with a count, so the layout of an array is no
// larger than that of its element. Paths and text are made from a layout only to show or to migrate.

namespace lockstow {

enum class ValueKind : std::uint8_t {
    group,    ///< a struct or a list: its bytes are those of its children
    unnamed,  ///< bytes that the description leaves out
    unsigned_integer,
    signed_integer,
    boolean,
    fixed,
    floating,
    text,    ///< a varint length, then the characters
    length,  ///< of the list that it stands in, as a varint
};
constexpr auto enum_names(ValueKind /*kind*/) {
    return std::to_array<std::string_view>(
        {"group", "unnamed", "unsigned", "signed", "bool", "fixed", "float", "text", "length"});
}

struct LayoutNode {
    std::string name;  ///< empty for a value that is known by its position
    ValueKind kind = ValueKind::group;
    std::uint32_t size = 0;         ///< of a number or of unnamed bytes
    std::uint32_t count = 1;        ///< how many times it stands in a row
    std::uint32_t descendants = 0;  ///< how many of the nodes after it are inside it

    LOCKSTOW_SERIALIZE(name, kind, size, count, descendants)
    bool operator==(const LayoutNode&) const = default;
};

struct ObjectLayout {
    /// The root, and each node before its children.
    std::vector<LayoutNode> nodes;
    /// It holds for every state of the object, as that of a plain struct does. If not, it holds for one state's bytes.
    bool fixed = false;

    LOCKSTOW_SERIALIZE(nodes, fixed)
    bool operator==(const ObjectLayout&) const = default;
};

struct ByteRange {
    std::size_t offset = 0;
    std::size_t size = 0;

    [[nodiscard]] std::size_t end() const { return offset + size; }
    bool operator==(const ByteRange&) const = default;
};

namespace detail {

/// `char` has a sign on some platforms only, so it counts as unsigned everywhere.
template <class T>
constexpr ValueKind kind_of_number() {
    if (std::is_same_v<T, bool>) return ValueKind::boolean;
    if (std::is_floating_point_v<T>) return ValueKind::floating;
    return std::is_signed_v<T> && !std::is_same_v<T, char> ? ValueKind::signed_integer : ValueKind::unsigned_integer;
}

/// One value that a walk has come to. It is valid during the call that it is passed to.
struct PlacedValue {
    const std::string& path;  ///< `fighters[1].health`; the second `unit` of a group is `unit(2)`
    ValueKind kind;
    std::size_t offset;
    ByteSpan bytes;
};

enum class PathStyle : std::uint8_t {
    unique,
    repeating,  ///< without the number of a repeated name, as snapshots of format 1 have them
    none,
};

struct WalkOptions {
    PathStyle paths = PathStyle::unique;
    /// Where this is false for a value or a group of known size, the walk passes over it.
    std::function<bool(ByteRange)> wanted;
};

/// Visits each value and each run of unnamed bytes, in order. Both the layout and the bytes may come from a file.
Status walk_layout(const ObjectLayout& layout, ByteSpan bytes, const std::function<void(const PlacedValue&)>& visit,
                   const WalkOptions& options = {});

/// Whether every value has a size that does not depend on the bytes.
bool has_constant_offsets(const ObjectLayout& layout);
/// The ranges of `bytes` that have no name, in order.
std::vector<ByteRange> unnamed_ranges(const ObjectLayout& layout, ByteSpan bytes);

/// Adds to a path the step for a name, or without one for a position. `ordinal` counts the like steps from 1.
void append_step(std::string& path, std::string_view name, std::uint64_t ordinal);
/// The path of a field in the state, given its path in its object.
std::string full_path(std::string_view object, std::string_view path);

std::string value_text(ValueKind kind, ByteSpan bytes);
/// The bits of the number that `value_text` gave, if a number of this kind and size can hold it.
std::optional<std::uint64_t> parse_value(const std::string& text, ValueKind kind, std::size_t size);

/// Makes a layout from values given in the order of their bytes.
class LayoutBuilder {
public:
    void open(std::string_view name);
    /// Makes the open node a value, not a group.
    void set_value(ValueKind kind, std::size_t size);
    void close();
    /// The node just closed stands `more` times again.
    void repeat(std::size_t more);
    /// An unnamed value, opened and closed.
    void add(ValueKind kind, std::size_t size);
    ObjectLayout finish(bool fixed) { return {std::move(nodes_), fixed}; }

private:
    static constexpr std::size_t no_node = SIZE_MAX;
    struct Open {
        std::size_t node;
        std::size_t sibling_before;
    };

    std::vector<LayoutNode> nodes_;
    std::vector<Open> open_;
    std::size_t last_closed_ = no_node;  ///< among the children of the open node
};

}  // namespace detail

}  // namespace lockstow
