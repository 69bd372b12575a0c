#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace lockstow {

static_assert(std::endian::native == std::endian::little, "Lockstow's state and formats need a little-endian target");

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

inline ByteSpan as_bytes(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}
inline std::string_view as_text(ByteSpan bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
inline Bytes to_bytes(ByteSpan bytes) { return {bytes.begin(), bytes.end()}; }

/// The bytes of a value that has no padding.
template <class T>
requires std::has_unique_object_representations_v<T> ByteSpan bytes_of(const T& value) {
    return {reinterpret_cast<const std::uint8_t*>(&value), sizeof value};
}

/// A growing buffer. It keeps its memory when cleared, so steady use does not allocate.
class ByteWriter {
public:
    /// Adds `size` bytes for the caller to fill.
    std::uint8_t* extend(std::size_t size) {
        reserve(size_ + size);
        size_ += size;
        return memory_.data() + (size_ - size);
    }
    void bytes(ByteSpan bytes) {
        if (!bytes.empty()) std::memcpy(extend(bytes.size()), bytes.data(), bytes.size());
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

    void reserve(std::size_t size) {
        if (size > memory_.size()) grow(size);
    }
    void truncate(std::size_t size) { size_ = size; }
    void clear() { size_ = 0; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t capacity() const { return memory_.size(); }
    [[nodiscard]] std::uint8_t* data() { return memory_.data(); }
    [[nodiscard]] ByteSpan span() const { return {memory_.data(), size_}; }

private:
    void grow(std::size_t size);

    Bytes memory_;
    std::size_t size_ = 0;
};

/// Reads untrusted bytes. After any failure every read gives zero or nothing, so check `ok()` once at the end.
class ByteReader {
public:
    explicit ByteReader(ByteSpan bytes) : rest_(bytes) {}

    ByteSpan bytes(std::uint64_t size) {
        if (size > rest_.size()) {
            fail();
            return {};
        }
        const ByteSpan taken = rest_.first(static_cast<std::size_t>(size));
        rest_ = rest_.subspan(taken.size());
        return taken;
    }
    template <class T>
    T raw() {
        T value{};
        const ByteSpan taken = bytes(sizeof value);
        if (!taken.empty()) std::memcpy(&value, taken.data(), sizeof value);
        return value;
    }
    std::uint64_t varint() {
        // Up to three bytes are read at once, without a branch on how many there are.
        if (rest_.size() >= 3 && (rest_[0] & rest_[1] & rest_[2] & 0x80U) == 0) {
            const std::uint32_t second = rest_[0] >> 7U;
            const std::uint32_t third = second & (rest_[1] >> 7U);
            const std::uint32_t value =
                (rest_[0] & 0x7FU) | (rest_[1] & 0x7FU) * second << 7U | rest_[2] * third << 14U;
            rest_ = rest_.subspan(1 + second + third);
            return value;
        }
        return any_varint();
    }
    ByteSpan sized() { return bytes(varint()); }

    void fail() {
        ok_ = false;
        rest_ = {};
    }
    [[nodiscard]] bool ok() const { return ok_; }
    /// Everything was read, and nothing is left over.
    [[nodiscard]] bool done() const { return ok_ && rest_.empty(); }
    [[nodiscard]] ByteSpan rest() const { return rest_; }

private:
    std::uint64_t any_varint();

    ByteSpan rest_;
    bool ok_ = true;
};

}  // namespace lockstow
