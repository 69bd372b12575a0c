#include <lockstow/sim/core/detail/files/paths.hpp>

#include <cerrno>

#ifdef _WIN32
#include <share.h>
#endif

namespace lockstow {

std::filesystem::path path_of(std::string_view utf8) {
    try {
        return std::u8string(utf8.begin(), utf8.end());
    } catch (const std::system_error&) {
        return "?";
    }
}

std::string utf8_of(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::string generic_utf8_of(const std::filesystem::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

File open_file(const std::filesystem::path& path, const char* mode) {
#ifdef _WIN32
    // Shared, so that a recording can be read while it is written.
    return File(_wfsopen(path.c_str(), path_of(mode).c_str(), _SH_DENYNO));
#else
    return File(std::fopen(path.c_str(), mode));
#endif
}

Error file_error(const std::string& path, const char* action, std::error_code cause) {
    ErrorCode code = ErrorCode::io;
    if (cause == std::errc::no_such_file_or_directory || cause == std::errc::not_a_directory) {
        code = ErrorCode::not_found;
    } else if (cause == std::errc::file_exists || cause == std::errc::directory_not_empty) {
        code = ErrorCode::already_exists;
    }
    return Error{std::string(action) + ": " + cause.message(), code}.in(path);
}

Error last_file_error(const std::string& path, const char* action) {
    return file_error(path, action, {errno, std::generic_category()});
}

}  // namespace lockstow
