#pragma once

#include <lockstow/sim/core/detail/inlining.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace lockstow {

static_assert(std::endian::native == std::endian::little, "Lockstow's state and formats need a little-endian target");

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

/// These two view the same memory, and copy nothing.
inline ByteSpan as_bytes(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}
inline std::string_view as_text(ByteSpan bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
inline Bytes to_bytes(ByteSpan bytes) { return {bytes.begin(), bytes.end()}; }
inline bool same_bytes(ByteSpan a, ByteSpan b) { return std::equal(a.begin(), a.end(), b.begin(), b.end()); }

/// The bytes of a value that has no padding.
template <class T>
requires std::has_unique_object_representations_v<T> ByteSpan bytes_of(const T& value) {
    return {reinterpret_cast<const std::uint8_t*>(&value), sizeof value};
}

/// XXH3 of some bytes, or a sum of such hashes. It is the same on every platform, and no defence against cheating.
using Hash = std::uint64_t;

Hash hash_bytes(ByteSpan bytes);
inline Hash hash_text(std::string_view text) { return hash_bytes(as_bytes(text)); }
/// Sixteen hex digits.
std::string hash_to_string(Hash hash);

/// A growing buffer. It keeps its memory when cleared, so steady use does not allocate.
class ByteWriter {
public:
    /// Adds `size` bytes for the caller to fill. The pointer is valid until the next write.
    LOCKSTOW_INLINE std::uint8_t* extend(std::size_t size) {
        const std::size_t start = size_;
        reserve(start + size);
        size_ = start + size;
        return memory_.data() + start;
    }
    void bytes(ByteSpan bytes) {
        if (!bytes.empty()) std::memcpy(extend(bytes.size()), bytes.data(), bytes.size());
    }
    /// The first `size` of `source`. For a few bytes, copying a fixed number is quicker than copying just those.
    LOCKSTOW_INLINE void short_prefix(ByteSpan source, std::size_t size) {
        constexpr std::size_t fixed = 32;
        if (size > fixed || source.size() < fixed) return bytes(source.first(size));
        std::memcpy(extend(fixed), source.data(), fixed);
        size_ -= fixed - size;
    }
    /// Little-endian, at the type's own width.
    template <class T>
    void raw(const T& value) {
        std::memcpy(extend(sizeof value), &value, sizeof value);
    }
    /// Seven bits a byte, lowest first.
    void varint(std::uint64_t value) {
        reserve(size_ + 10);
        std::uint8_t* const start = memory_.data();
        std::uint8_t* at = start + size_;
        for (; value >= 0x80; value >>= 7U) *at++ = static_cast<std::uint8_t>(value | 0x80U);
        *at++ = static_cast<std::uint8_t>(value);
        size_ = static_cast<std::size_t>(at - start);
    }
    /// A varint length, then the bytes.
    void sized(ByteSpan content) {
        varint(content.size());
        bytes(content);
    }

    LOCKSTOW_INLINE void reserve(std::size_t size) {
        if (size > memory_.size()) [[unlikely]] {
            grow(size);
        }
    }
    void truncate(std::size_t size) { size_ = size; }
    void clear() { size_ = 0; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t capacity() const { return memory_.size(); }
    [[nodiscard]] std::uint8_t* data() { return memory_.data(); }
    /// All that was written. Valid until the next write.
    [[nodiscard]] ByteSpan span() const { return {memory_.data(), size_}; }

private:
    void grow(std::size_t size);

    Bytes memory_;
    std::size_t size_ = 0;
};

/// Reads untrusted bytes. After any failure every read gives zero or nothing, so check `ok()` once at the end.
/// Its spans are views of the bytes that it was given.
class ByteReader {
public:
    explicit ByteReader(ByteSpan bytes) : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

    LOCKSTOW_INLINE ByteSpan bytes(std::uint64_t size) {
        if (size > left()) [[unlikely]] {
            fail();
            return {};
        }
        const ByteSpan taken(next_, static_cast<std::size_t>(size));
        next_ += taken.size();
        return taken;
    }
    template <class T>
    LOCKSTOW_INLINE T raw() {
        T value{};
        const ByteSpan taken = bytes(sizeof value);
        if (!taken.empty()) std::memcpy(&value, taken.data(), sizeof value);
        return value;
    }
    LOCKSTOW_INLINE std::uint64_t varint() {
        if (left() != 0 && *next_ < 0x80) return *next_++;
        // Two or three bytes, as most ids are, are read without a branch on which.
        if (left() < 3 || (next_[1] & next_[2] & 0x80U) != 0) return long_varint();
        const std::uint32_t third = next_[1] >> 7U;
        const std::uint32_t value = (next_[0] & 0x7FU) | (next_[1] & 0x7FU) << 7U | next_[2] * third << 14U;
        next_ += 2 + third;
        return value;
    }
    ByteSpan sized() { return bytes(varint()); }

    void fail() {
        ok_ = false;
        next_ = end_;
    }
    [[nodiscard]] bool ok() const { return ok_; }
    /// Everything was read, and nothing is left over.
    [[nodiscard]] bool done() const { return ok_ && next_ == end_; }
    [[nodiscard]] ByteSpan rest() const { return {next_, end_}; }

private:
    [[nodiscard]] std::size_t left() const { return static_cast<std::size_t>(end_ - next_); }
    std::uint64_t long_varint();

    const std::uint8_t* next_;
    const std::uint8_t* end_;
    bool ok_ = true;
};

}  // namespace lockstow
