#include <lockstow/sim/core/detail/files/paths.hpp>
#include <lockstow/sim/core/detail/files/read_file.hpp>

#include <array>

namespace lockstow {

namespace {

Error file_too_large(const std::string& path, std::size_t max_size) {
    constexpr std::size_t mebibyte = std::size_t{1} << 20U;
    const std::string limit =
        max_size % mebibyte == 0 ? std::to_string(max_size / mebibyte) + " MiB" : std::to_string(max_size) + " bytes";
    return Error{"larger than " + limit, ErrorCode::over_limit}.in(path);
}

}  // namespace

Result<std::string> read_whole_file(const std::string& path, std::size_t max_size, ReadUntil until) {
    const std::filesystem::path name = path_of(path);
    const File file = open_file(name, "rb");
    if (!file) return last_file_error(path, "cannot read");
    std::error_code has_no_size;
    if (std::filesystem::file_size(name, has_no_size) > max_size && !has_no_size) return file_too_large(path, max_size);

    std::string whole;
    std::array<char, 16384> block{};
    while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
        if (size > max_size - whole.size()) return file_too_large(path, max_size);
        whole.append(block.data(), size);
        if (until == ReadUntil::zero_byte && whole.find('\0', whole.size() - size) != std::string::npos) break;
    }
    if (std::ferror(file.get()) != 0) return last_file_error(path, "cannot read");
    return whole;
}

}  // namespace lockstow
