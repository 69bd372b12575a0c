#pragma once

#include <lockstow/sim/core/result.hpp>

#include <cstdio>
#include <filesystem>
#include <memory>

// Paths cross the public API as UTF-8 text. On Windows, `fopen`, `path(text)` and `path::string` take text to be in the
// user's code page instead, so every path goes to the system through `path_of` and comes back through `utf8_of`.
// Elsewhere the bytes pass unchanged.
namespace lockstow {

/// On Windows, text that is not UTF-8 gives a path that no file can have.
std::filesystem::path path_of(std::string_view utf8);
std::string utf8_of(const std::filesystem::path& path);
/// With `/` between folders on every system.
std::string generic_utf8_of(const std::filesystem::path& path);

struct CloseFile {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// As `fopen`: null on failure, with `errno` set.
File open_file(const std::filesystem::path& path, const char* mode);
/// "path: action: reason", with the code `not_found`, `already_exists` or `io`.
Error file_error(const std::string& path, const char* action, std::error_code cause);
/// The same from `errno`. Call it straight after the call that failed.
Error last_file_error(const std::string& path, const char* action);

}  // namespace lockstow
