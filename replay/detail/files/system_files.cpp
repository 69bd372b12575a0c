#include <lockstow/replay/detail/files/system_files.hpp>

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <random>

#ifdef _WIN32
#include <io.h>
#include <share.h>
#else
#include <unistd.h>
#endif

namespace lockstow::detail {

namespace {

#ifdef _WIN32

File create_with_flags(const std::filesystem::path& path, int flags) {
    int descriptor = -1;
    _wsopen_s(&descriptor, path.c_str(), _O_RDWR | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT | flags, _SH_DENYNO,
              _S_IREAD | _S_IWRITE);
    return File(descriptor < 0 ? nullptr : _fdopen(descriptor, "w+b"));
}

bool wait_for_disk(std::FILE* file) { return std::fflush(file) == 0 && _commit(_fileno(file)) == 0; }

#else

File file_of_descriptor(int descriptor, const char* mode) {
    File file(descriptor < 0 ? nullptr : fdopen(descriptor, mode));
    if (!file && descriptor >= 0) close(descriptor);
    return file;
}

File create_with_flags(const std::filesystem::path& path, int flags, std::filesystem::perms allowed) {
    const auto mode = static_cast<mode_t>(static_cast<unsigned>(allowed) & 0666U);
    return file_of_descriptor(open(path.c_str(), O_RDWR | O_CLOEXEC | flags, mode), "w+b");
}

bool wait_for_disk(std::FILE* file) {
    // Some file systems cannot be asked.
    return std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOSYS);
}

#endif

std::filesystem::path folder_of(const std::filesystem::path& path) {
    return path.has_parent_path() ? path.parent_path() : ".";
}

std::optional<int> descriptor_named_by(const std::filesystem::path& path) {
    const std::string name = utf8_of(path.filename());
    int number = 0;
    const auto [end, problem] = std::from_chars(name.data(), name.data() + name.size(), number);
    std::error_code ignored;
    const bool is_number = problem == std::errc{} && end == name.data() + name.size();
    if (is_number && std::filesystem::equivalent(folder_of(path), "/dev/fd", ignored)) return number;
    return std::nullopt;
}

bool copy_whole_file(std::FILE* from, std::FILE* to) {
    if (std::fseek(from, 0, SEEK_SET) != 0) return false;
    std::array<char, 16384> block{};
    while (const std::size_t size = std::fread(block.data(), 1, block.size(), from)) {
        if (std::fwrite(block.data(), 1, size, to) != size) return false;
    }
    return std::ferror(from) == 0;
}

}  // namespace

Destination Destination::of(const std::string& name) {
    constexpr int max_links = 40;
    std::error_code error;
    Destination found{path_of(name), std::filesystem::status(path_of(name), error), std::nullopt};
    for (int links = 0; links < max_links; ++links) {
        found.descriptor = descriptor_named_by(found.path);
        if (found.descriptor || !std::filesystem::is_symlink(found.path, error)) break;
        const std::filesystem::path next = std::filesystem::read_symlink(found.path, error);
        if (error) break;
        found.path = found.path.parent_path() / next;
    }
    return found;
}

bool Destination::is_plain() const {
#ifdef _WIN32
    if (path == L"NUL" || path == L"nul") return false;
#endif
    if (descriptor || !path.has_filename()) return false;
    return std::filesystem::is_regular_file(status) || status.type() == std::filesystem::file_type::not_found;
}

File Destination::open_in_place() const {
#ifndef _WIN32
    // Opening the name again would start at the beginning of a log that the stream is redirected to.
    if (descriptor) {
        static_cast<void>(std::fflush(stdout));
        return file_of_descriptor(dup(*descriptor), "wb");
    }
#endif
    return open_file(path, "wb");
}

File create_new_file(const std::filesystem::path& path, [[maybe_unused]] std::filesystem::perms allowed) {
#ifdef _WIN32
    File file = create_with_flags(path, 0);
    // A folder in the way is reported as a lack of permission.
    if (const int cause = errno; !file) {
        std::error_code ignored;
        const bool taken = std::filesystem::exists(path, ignored);
        errno = taken ? EEXIST : cause;
    }
    return file;
#else
    return create_with_flags(path, O_CREAT | O_EXCL, allowed);
#endif
}

std::filesystem::path temporary_beside(const std::filesystem::path& path) {
    std::random_device random;
    return path.parent_path() / (".lockstow-" + std::to_string(random()) + "-" + std::to_string(random()));
}

File create_unnamed_file(const std::filesystem::path& path, [[maybe_unused]] std::filesystem::perms allowed) {
#ifdef _WIN32
    return create_with_flags(temporary_beside(path), _O_TEMPORARY);
#else
#if defined(__linux__) && defined(O_TMPFILE)
    if (File file = create_with_flags(folder_of(path), O_TMPFILE, allowed)) return file;
#endif
    const std::filesystem::path name = temporary_beside(path);
    File file = create_new_file(name, allowed);
    if (file) unlink(name.c_str());
    return file;
#endif
}

bool save_unnamed_file(std::FILE* file, const std::filesystem::path& path, std::filesystem::perms allowed) {
#ifdef __linux__
    if (!wait_for_disk(file)) return false;
    const std::string open_name = "/dev/fd/" + std::to_string(fileno(file));
    if (linkat(AT_FDCWD, open_name.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0) return true;
#endif
    const File copy = create_new_file(path, allowed);
    return copy && copy_whole_file(file, copy.get()) && wait_for_disk(copy.get());
}

}  // namespace lockstow::detail
