#include <lockstow/sim/core/detail/objects/described_object.hpp>
#include <lockstow/sim/core/detail/objects/object_fields.hpp>
#include <lockstow/sim/core/detail/rows/hash.hpp>

#include <algorithm>

namespace lockstow::detail {

void DescribedObject::visit(FieldVisitor& visitor) const {
    ByteWriter bytes;
    save(bytes);
    FieldValues fields;
    LOCKSTOW_ASSERT(add_fields({}, layout(), bytes.span(), fields) && "an object must list the same fields each time");
    for (const auto& [path, value] : fields) visitor.text(path, value);
}

Status add_fields(std::string_view object, const ObjectLayout& layout, ByteSpan bytes, FieldValues& fields,
                  const WalkOptions& options) {
    const auto add = [&](const PlacedValue& value) {
        if (value.kind == ValueKind::unnamed) return;
        fields.insert_or_assign(object.empty() ? value.path : full_path(object, value.path),
                                value_text(value.kind, value.bytes));
    };
    return walk_layout(layout, bytes, add, options);
}

Hash hash_of_object(Hash id, ByteSpan bytes) { return hash_part(id, bytes.size(), hash_bytes(bytes)); }

bool is_field_of(std::string_view object, std::string_view path) {
    if (!path.starts_with(object)) return false;
    return path.size() == object.size() || path[object.size()] == '.' || path[object.size()] == '[';
}

FieldValues fields_inside(std::string_view object, const FieldValues& fields) {
    FieldValues inside;
    for (auto field = fields.lower_bound(std::string(object));
         field != fields.end() && field->first.starts_with(object); ++field) {
        if (!is_field_of(object, field->first)) continue;
        const std::string_view path = std::string_view(field->first).substr(object.size());
        inside.emplace_hint(inside.end(), path.substr(path.starts_with('.') ? 1 : 0), field->second);
    }
    return inside;
}

ByteSpan bytes_in(ByteSpan bytes, ByteRange range) {
    const ByteSpan rest = bytes.subspan(std::min(range.offset, bytes.size()));
    return rest.first(std::min(range.size, rest.size()));
}

std::vector<ByteRange> differing_ranges(ByteSpan a, ByteSpan b, ByteRange within, std::size_t longest) {
    constexpr std::size_t word = 4;
    constexpr std::size_t block = 256;
    const auto same_up_to_next = [&](std::size_t offset, std::size_t multiple, ByteRange& part) {
        part = {offset, std::min(within.end(), offset / multiple * multiple + multiple) - offset};
        return same_bytes(bytes_in(a, part), bytes_in(b, part));
    };
    std::vector<ByteRange> ranges;
    ByteRange part{within.offset, 0};
    while (part.end() < within.end()) {
        const std::size_t offset = part.end();
        if ((offset % block == 0 && same_up_to_next(offset, block, part)) || same_up_to_next(offset, word, part))
            continue;
        if (!ranges.empty() && ranges.back().end() == offset && ranges.back().size + part.size <= longest) {
            ranges.back().size += part.size;
        } else {
            ranges.push_back(part);
        }
    }
    return ranges;
}

void append_byte_writes(const std::string& object, ByteSpan before, ByteSpan after, std::uint32_t cause,
                        std::vector<ByteWrite>& writes) {
    const auto add = [&](std::size_t offset, ByteSpan was, ByteSpan is) {
        writes.push_back({object, static_cast<std::uint32_t>(offset), to_bytes(was), to_bytes(is), cause});
    };
    if (before.size() == after.size()) {
        for (const ByteRange range : differing_ranges(before, after, {0, after.size()}, SIZE_MAX))
            add(range.offset, bytes_in(before, range), bytes_in(after, range));
        return;
    }
    const auto start = static_cast<std::size_t>(
        std::mismatch(before.begin(), before.end(), after.begin(), after.end()).first - before.begin());
    before = before.subspan(start);
    after = after.subspan(start);
    const auto same_tail = static_cast<std::size_t>(
        std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin());
    add(start, before.first(before.size() - same_tail), after.first(after.size() - same_tail));
}

std::string range_path(ByteRange range) {
    if (range.size == 1) return "[byte " + std::to_string(range.offset) + "]";
    return "[bytes " + std::to_string(range.offset) + "-" + std::to_string(range.end() - 1) + "]";
}

}  // namespace lockstow::detail
