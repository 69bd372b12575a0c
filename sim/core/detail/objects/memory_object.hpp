#pragma once

#include <lockstow/sim/core/store.hpp>

namespace lockstow::detail {

/// A struct, an array or a number, and where it lies in the struct or array round it.
struct Member {
    std::string name;  ///< empty for an array's element
    std::size_t offset = 0;
    std::size_t size = 0;   ///< of one
    std::size_t count = 1;  ///< for an array's element, the array's length
    ValueKind kind = ValueKind::unnamed;
    std::uint64_t choices = 0;  ///< if not 0, a loaded value must be below it
    std::vector<Member> members;
};

/// Attaches `whole.size` bytes of plain memory. It fails if members overlap or lie outside what holds them.
/// `required_build` is given for memory that may hold floats or padding.
Status attach_memory(Store& store, std::string name, void* memory, Member whole,
                     std::optional<std::string> required_build);

}  // namespace lockstow::detail
