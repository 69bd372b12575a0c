#include <lockstow/replay/detail/format/source.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

namespace lockstow::detail {

namespace {

// As in PNG, the last four bytes show a transfer that converted line endings.
constexpr std::string_view magic = "\x89LSR\r\n\x1a\n";

}  // namespace

void write_preamble(ByteWriter& out) {
    out.bytes(lockstow::as_bytes(magic));
    out.raw(replay_format_version);
}

Result<std::unique_ptr<Source>> Source::open(const std::string& path) {
    auto source = std::make_unique<Source>(path, Bytes{});
    std::error_code error;
    const std::filesystem::path file = path_of(path);
    source->size_ = std::filesystem::file_size(file, error);
    if (!error) {
        source->file_.rdbuf()->pubsetbuf(nullptr, 0);
        source->file_.open(file, std::ios::binary);
        if (!source->file_) error = {errno, std::generic_category()};
    }
    if (error) return file_error(path, "cannot read", error);
    return source;
}

Status Source::read(std::uint64_t offset, std::span<std::uint8_t> out) const {
    if (!file_.is_open()) {
        std::copy_n(bytes_.begin() + static_cast<std::ptrdiff_t>(offset), out.size(), out.begin());
        return {};
    }
    const std::lock_guard lock(mutex_);
    file_.seekg(static_cast<std::streamoff>(offset));
    if (file_.read(reinterpret_cast<char*>(out.data()), static_cast<std::streamsize>(out.size()))) return {};
    return Error{fmt::format("{}: cannot read at byte {}", name_, offset), ErrorCode::io};
}

Status Source::check_signature() const {
    if (size_ == 0) return Error{"the file is empty", ErrorCode::damaged}.in(name_);
    Bytes start(static_cast<std::size_t>(std::min(size_, preamble_size)));
    if (Status status = read(0, start); !status) return status.error();
    const std::string_view found = as_text(start).substr(0, magic.size());
    if (!magic.starts_with(found)) {
        if (found.starts_with(magic.substr(0, 4))) {
            return damaged(4, "its line endings were converted; copy it as binary, and give Git `*.lsr binary`");
        }
        return Error{"not a Lockstow replay", ErrorCode::damaged}.in(name_);
    }
    return {};
}

Result<std::uint32_t> Source::read_version() const {
    if (size_ < preamble_size) return Error{"cut short before its header", ErrorCode::damaged}.in(name_);
    std::array<std::uint8_t, sizeof(std::uint32_t)> bytes{};
    if (Status status = read(magic.size(), bytes); !status) return status.error();
    const auto version = ByteReader(bytes).raw<std::uint32_t>();
    if (version == 0) return damaged(magic.size(), "there is no format 0");
    if (version > replay_format_version) {
        return Error{fmt::format("{}: in replay format {}, which is newer than this build's format {}", name_, version,
                                 replay_format_version),
                     ErrorCode::newer_format};
    }
    return version;
}

Error Source::damaged(std::uint64_t offset, std::string_view cause) const {
    return {fmt::format("{}: damaged at byte {}: {}", name_, offset, cause), ErrorCode::damaged};
}

}  // namespace lockstow::detail
