#pragma once

#include <lockstow/sim/core/bytes.hpp>
#include <lockstow/sim/core/detail/rows/hash.hpp>
#include <lockstow/sim/core/fields.hpp>
#include <lockstow/sim/core/result.hpp>

#include <string>
#include <vector>

namespace lockstow {

enum class FieldKind : std::uint8_t { unsigned_integer, signed_integer, boolean, fixed };
constexpr auto enum_names(FieldKind /*kind*/) {
    return std::to_array<std::string_view>({"unsigned", "signed", "bool", "fixed"});
}

/// One number in a row. Nested structs and arrays are flattened: `position.x`, `ammo[2]`.
struct FieldSchema {
    std::string name;
    FieldKind kind = FieldKind::unsigned_integer;
    std::uint16_t offset = 0;
    std::uint8_t size = 0;
    std::string domain;                ///< for an id, the kind of thing that it names
    std::vector<std::string> choices;  ///< for a named enum, its values

    LOCKSTOW_SERIALIZE(name, kind, offset, size, domain, choices)
    bool operator==(const FieldSchema&) const = default;

    /// The field's value in `row`, sign-extended if it has a sign.
    [[nodiscard]] std::uint64_t read(ByteSpan row) const;
    void write(std::span<std::uint8_t> row, std::uint64_t value) const;
};

enum class TableShape : std::uint8_t {
    single,    ///< one row, with key 0
    keyed,     ///< one row for each key
    children,  ///< a parent in the key's upper 32 bits, a child in the lower
    bulk,      ///< rows 0 to n - 1, copied and hashed as one
};
constexpr auto enum_names(TableShape /*shape*/) {
    return std::to_array<std::string_view>({"single", "keyed", "children", "bulk"});
}

enum class TableRole : std::uint8_t {
    state,   ///< journalled, saved and hashed
    labels,  ///< journalled and saved: names for people, which never change a result
    index,   ///< journalled only: rebuilt on load, and never changes a result
};
constexpr auto enum_names(TableRole /*role*/) { return std::to_array<std::string_view>({"state", "labels", "index"}); }

struct TableSchema {
    std::string name;
    TableShape shape = TableShape::keyed;
    TableRole role = TableRole::state;
    std::uint16_t row_size = 0;
    std::string key_domain;     ///< of the key, or of the parent
    std::uint8_t key_size = 4;  ///< in bytes, likewise
    std::uint8_t child_size = 4;
    std::vector<FieldSchema> fields;

    LOCKSTOW_SERIALIZE(name, shape, role, row_size, key_domain, key_size, child_size, fields)
    bool operator==(const TableSchema&) const = default;

    [[nodiscard]] const FieldSchema* field(std::string_view field_name) const;
};

/// The saved tables of a store, in the order they were made.
using Schema = std::vector<TableSchema>;

/// Whether names are unique and every table's fields cover its row exactly. Check any schema that was read.
Status check_schema(const Schema& schema);

namespace detail {

constexpr std::uint32_t parent_of(std::uint64_t key) { return static_cast<std::uint32_t>(key >> 32U); }
constexpr std::uint32_t child_of(std::uint64_t key) { return static_cast<std::uint32_t>(key); }

/// The archive that turns the field list of `Struct`, a row or a part of one, into a schema.
template <class Struct>
struct SchemaArchive {
    std::vector<FieldSchema>& fields;
    const std::uint8_t* row;
    std::string prefix;

    template <class... Fields>
    void operator()(Fields&&... listed) {
        static_assert((is_named_field<Fields> && ...), "name every field of a row: use CEREAL_NVP or LOCKSTOW_FIELDS");
        static_assert((sizeof(listed.value) + ... + 0) == sizeof(Struct),
                      "a row's fields must add up to its size: list every member in one archive call, order the "
                      "members from widest to narrowest, and fill any padding with a member of its own");
        (add(prefix + listed.name, listed.value), ...);
    }

    template <class T>
    void add(const std::string& name, T& value) {
        static_assert(!std::is_floating_point_v<T>, "floats differ between platforms: use lockstow::Fixed");
        static_assert(!std::is_pointer_v<T>, "state cannot hold a pointer: store an id");
        if constexpr (std::is_array_v<T> || is_std_array<T>) {
            for (std::size_t i = 0; i < std::size(value); ++i) add(name + "[" + std::to_string(i) + "]", value[i]);
        } else if constexpr (std::is_class_v<T> && !Identifier<T> && !std::is_same_v<T, Fixed>) {
            SchemaArchive<T> nested{fields, row, name + "."};
            value.serialize(nested);
        } else {
            FieldSchema& field = fields.emplace_back();
            field.name = name;
            field.offset = static_cast<std::uint16_t>(reinterpret_cast<const std::uint8_t*>(&value) - row);
            field.size = sizeof(T);
            if constexpr (Identifier<T>) field.domain = T::domain;
            if constexpr (NamedEnum<T>) {
                for (const std::string_view choice : enum_names(T{})) field.choices.emplace_back(choice);
            }
            if (std::is_signed_v<T> && !std::is_same_v<T, char>) field.kind = FieldKind::signed_integer;
            if (std::is_same_v<T, bool>) field.kind = FieldKind::boolean;
            if (std::is_same_v<T, Fixed>) field.kind = FieldKind::fixed;
        }
    }
};

}  // namespace detail

template <class Row, class Key = std::uint32_t, class Child = std::uint32_t>
TableSchema describe_table(std::string_view name, TableShape shape, TableRole role) {
    static_assert(std::is_trivially_copyable_v<Row>, "a row is plain data: put what varies in size in child rows");
    static_assert(sizeof(Row) <= max_row_size, "a row holds at most 256 bytes: split it, or use child rows");
    static_assert(alignof(Row) <= 8, "a row is aligned to at most 8 bytes");
    TableSchema table{.name = std::string(name), .shape = shape, .role = role, .row_size = sizeof(Row)};
    if constexpr (Identifier<Key>) table.key_domain = Key::domain;
    table.key_size = sizeof(Key);
    table.child_size = sizeof(Child);
    Row row{};
    detail::SchemaArchive<Row> archive{table.fields, reinterpret_cast<const std::uint8_t*>(&row), ""};
    row.serialize(archive);
    return table;
}

}  // namespace lockstow
