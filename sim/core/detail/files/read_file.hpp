#pragma once

#include <lockstow/sim/core/result.hpp>

#include <cstddef>

namespace lockstow {

enum class ReadUntil {
    end,
    zero_byte,  ///< for text: the result ends soon after the first zero byte, so a binary file is not read through
};

/// The bytes of the file, pipe or device at the UTF-8 `path`, unless there are more than `max_size`. An error names
/// the path.
Result<std::string> read_whole_file(const std::string& path, std::size_t max_size = std::size_t{16} << 20U,
                                    ReadUntil until = ReadUntil::end);

}  // namespace lockstow
