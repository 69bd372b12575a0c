#pragma once

#include <lockstow/sim/core/detail/inlining.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace lockstow::detail {

/// A list of plain values that keeps its memory. Unlike `std::vector`'s, its `push` is small enough to be inlined.
template <class T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    /// Adds a place for the caller to fill. It holds what was last there.
    LOCKSTOW_INLINE T& push() {
        if (size_ == capacity_) [[unlikely]] {
            grow();
        }
        return memory_[size_++];
    }
    LOCKSTOW_INLINE void push(const T& value) { push() = value; }
    void truncate(std::size_t size) { size_ = size; }
    void clear() { size_ = 0; }
    void reserve(std::size_t capacity) {
        if (capacity <= capacity_) return;
        memory_.resize(capacity);
        capacity_ = capacity;
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] std::size_t capacity() const { return capacity_; }
    T& operator[](std::size_t index) { return memory_[index]; }
    const T& operator[](std::size_t index) const { return memory_[index]; }
    T& back() { return memory_[size_ - 1]; }
    T* begin() { return memory_.data(); }
    T* end() { return memory_.data() + size_; }
    [[nodiscard]] const T* begin() const { return memory_.data(); }
    [[nodiscard]] const T* end() const { return memory_.data() + size_; }

private:
    LOCKSTOW_NOINLINE void grow() { reserve(std::max<std::size_t>(2 * capacity_, 16)); }

    std::vector<T> memory_;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

}  // namespace lockstow::detail
