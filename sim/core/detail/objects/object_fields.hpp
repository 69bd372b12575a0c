#pragma once

#include <lockstow/sim/core/image.hpp>

// The text and the hash of attached objects, and the differences between their bytes.

namespace lockstow::detail {

/// Adds the fields that a layout finds in some bytes, under the object's name. The name may be empty.
Status add_fields(std::string_view object, const ObjectLayout& layout, ByteSpan bytes, FieldValues& fields,
                  const WalkOptions& options = {});

/// What an object's bytes add to the state's hash. `id` is the hash of its name.
Hash hash_of_object(Hash id, ByteSpan bytes);

/// Whether `path` is of a field of this object.
bool is_field_of(std::string_view object, std::string_view path);
/// The fields of one object, by their paths inside it.
FieldValues fields_inside(std::string_view object, const FieldValues& fields);

/// The parts of `within` where two runs of bytes differ, widened to whole words of four bytes and no longer than
/// `longest`. A byte that only one of them has differs.
std::vector<ByteRange> differing_ranges(ByteSpan a, ByteSpan b, ByteRange within, std::size_t longest);

/// Adds the writes that turn `before` into `after`.
void append_byte_writes(const std::string& object, ByteSpan before, ByteSpan after, std::uint32_t cause,
                        std::vector<ByteWrite>& writes);

/// `[bytes 16-19]`
std::string range_path(ByteRange range);
/// As much of the range as `bytes` has.
ByteSpan bytes_in(ByteSpan bytes, ByteRange range);

}  // namespace lockstow::detail
