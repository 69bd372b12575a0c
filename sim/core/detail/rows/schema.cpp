#include <lockstow/sim/core/detail/rows/schema.hpp>

#include <algorithm>
#include <set>

namespace lockstow {

namespace {

bool is_integer_size(std::size_t size) { return size <= 8 && std::has_single_bit(size); }

Status check_table_schema(const TableSchema& table) {
    if (table.row_size == 0 || table.row_size > max_row_size)
        return Error{"its rows have an impossible size", ErrorCode::damaged};
    const std::size_t widest_key = table.shape == TableShape::keyed ? 8 : 4;
    if (!is_integer_size(table.key_size) || table.key_size > widest_key || !is_integer_size(table.child_size) ||
        table.child_size > 4) {
        return Error{"its keys have an impossible size", ErrorCode::damaged};
    }
    std::vector<bool> covered(table.row_size);
    std::set<std::string_view> names;
    for (const FieldSchema& field : table.fields) {
        if (!names.insert(field.name).second)
            return Error{"the field " + field.name + " is listed twice", ErrorCode::damaged};
        if (!is_integer_size(field.size) || field.offset + field.size > table.row_size) {
            return Error{"the field " + field.name + " is not a member of the row", ErrorCode::bad_argument};
        }
        for (std::size_t byte = 0; byte < field.size; ++byte) {
            if (covered[field.offset + byte])
                return Error{"the field " + field.name + " overlaps another", ErrorCode::damaged};
            covered[field.offset + byte] = true;
        }
    }
    if (std::find(covered.begin(), covered.end(), false) != covered.end()) {
        return Error{"its fields do not cover the row: list every member", ErrorCode::damaged};
    }
    return {};
}

}  // namespace

std::uint64_t FieldSchema::read(ByteSpan row) const {
    std::uint64_t value = 0;
    std::memcpy(&value, row.data() + offset, size);
    const std::uint64_t sign = std::uint64_t{1} << (size * 8U - 1);
    return kind == FieldKind::signed_integer ? (value ^ sign) - sign : value;
}

void FieldSchema::write(std::span<std::uint8_t> row, std::uint64_t value) const {
    std::memcpy(row.data() + offset, &value, size);
}

const FieldSchema* TableSchema::field(std::string_view field_name) const {
    const auto found =
        std::find_if(fields.begin(), fields.end(), [&](const auto& one) { return one.name == field_name; });
    return found != fields.end() ? &*found : nullptr;
}

Status check_schema(const Schema& schema) {
    std::set<std::string_view> names;
    for (const TableSchema& table : schema) {
        if (!names.insert(table.name).second) return Error{"two tables are named " + table.name, ErrorCode::damaged};
        if (const Status status = check_table_schema(table); !status) return status.error().in("table " + table.name);
    }
    return {};
}

}  // namespace lockstow
