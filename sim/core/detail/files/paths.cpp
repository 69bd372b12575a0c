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

Error last_file_error(const std::string& path, const char* action) {
    const std::string reason = std::generic_category().message(errno);
    return Error{std::string(action) + ": " + reason, ErrorCode::io}.in(path);
}

}  // namespace lockstow
