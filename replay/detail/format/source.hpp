#pragma once

#include <lockstow/replay/tracks.hpp>

#include <fstream>
#include <mutex>

namespace lockstow::detail {

inline constexpr std::uint64_t preamble_size = 12;

/// The magic bytes and the format's version.
void write_preamble(ByteWriter& out);

/// The bytes of a replay, in a file or in memory.
class Source {
public:
    static Result<std::unique_ptr<Source>> open(const std::string& path);
    Source(std::string name, Bytes bytes) : name_(std::move(name)), size_(bytes.size()), bytes_(std::move(bytes)) {}

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }
    /// Fills `out`, which must lie within `size()`.
    Status read(std::uint64_t offset, std::span<std::uint8_t> out) const;
    /// Whether it begins with the magic bytes, or as many of them as it has room for.
    [[nodiscard]] Status check_signature() const;
    /// The version of the format, if it is one that this build reads.
    [[nodiscard]] Result<std::uint32_t> read_version() const;
    [[nodiscard]] Error damaged(std::uint64_t offset, std::string_view cause) const;

private:
    std::string name_;
    std::uint64_t size_;
    Bytes bytes_;
    mutable std::ifstream file_;
    mutable std::mutex mutex_;
};

}  // namespace lockstow::detail
