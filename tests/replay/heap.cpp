#include "heap.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <new>

namespace {

constexpr std::size_t heap_prefix = 16;

/// Some tests use threads. Those that measure do not, so the peak need not be exact among several.
struct HeapTotals {
    std::atomic<std::size_t> allocations = 0;
    std::atomic<std::size_t> bytes = 0;
    std::atomic<std::size_t> peak = 0;
};

HeapTotals& heap_totals() {
    static HeapTotals totals;
    return totals;
}

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
    auto* const block = static_cast<unsigned char*>(std::malloc(size + heap_prefix));
    if (block == nullptr) throw std::bad_alloc();
    std::memcpy(block, &size, sizeof size);
    HeapTotals& totals = heap_totals();
    ++totals.allocations;
    totals.bytes += size;
    totals.peak = std::max(totals.peak.load(), totals.bytes.load());
    return block + heap_prefix;
}

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return operator new(size); }

[[gnu::noinline]] void operator delete(void* memory) noexcept {
    if (memory == nullptr) return;
    unsigned char* const block = static_cast<unsigned char*>(memory) - heap_prefix;
    std::size_t size = 0;
    std::memcpy(&size, block, sizeof size);
    heap_totals().bytes -= size;
    std::free(block);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }

namespace lockstow::test {

HeapUse::HeapUse() : allocations_(heap_totals().allocations), bytes_(heap_totals().bytes) {
    heap_totals().peak = bytes_;
}

std::size_t HeapUse::allocations() const { return heap_totals().allocations - allocations_; }

std::size_t HeapUse::peak_bytes() const { return heap_totals().peak - bytes_; }

}  // namespace lockstow::test
