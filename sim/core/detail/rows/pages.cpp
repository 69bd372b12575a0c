#include <lockstow/sim/core/detail/rows/pages.hpp>

#include <algorithm>
#include <new>
#include <utility>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace lockstow::detail {

namespace {

constexpr std::size_t first_chunk_size = 4096;
constexpr std::size_t huge_page_size = std::size_t{2} << 20U;

std::align_val_t chunk_alignment(std::size_t size) {
    return std::align_val_t{size >= huge_page_size ? huge_page_size : 64};
}

/// A large world is read at random, and would otherwise miss the TLB on nearly every command.
void want_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
    if (size >= huge_page_size) madvise(memory, size, MADV_HUGEPAGE);
#endif
}

}  // namespace

void Pool::Release::operator()(std::uint8_t* memory) const { ::operator delete(memory, chunk_alignment(size)); }

std::uint8_t* Pool::take(std::size_t size_class, std::size_t size, bool in_bulk) {
    if (std::uint8_t* const block = free_[size_class]) {
        std::memcpy(&free_[size_class], block, sizeof(void*));
        return block;
    }
    for (; chunk_ < chunks_.size() && used_ + size > chunks_[chunk_].get_deleter().size; ++chunk_) used_ = 0;
    if (chunk_ == chunks_.size()) {
        const std::size_t usual = first_chunk_size << std::min<std::size_t>(3 * chunks_.size(), 9);
        const std::size_t chunk_size = std::max(usual, size);
        void* const memory = ::operator new(chunk_size, chunk_alignment(chunk_size));
        // The first touch of a huge page can take milliseconds. So in steady play a chunk is filled first, and the
        // system joins its pages in the background.
        if (in_bulk) want_huge_pages(memory, chunk_size);
        if (!chunks_.empty()) want_huge_pages(chunks_.back().get(), chunks_.back().get_deleter().size);
        chunks_.emplace_back(static_cast<std::uint8_t*>(memory), Release{chunk_size});
    }
    used_ += size;
    return chunks_[chunk_].get() + (used_ - size);
}

void Pool::give_back(std::size_t size_class, std::uint8_t* block) {
    std::memcpy(block, &free_[size_class], sizeof(void*));
    free_[size_class] = block;
}

void Pool::clear() {
    free_ = {};
    chunk_ = 0;
    used_ = 0;
}

std::size_t Pool::memory_size() const {
    std::size_t size = 0;
    for (const Chunk& chunk : chunks_) size += chunk.get_deleter().size;
    return size;
}

const Page& PageDirectory::find_hashed(std::uint64_t number) const {
    const Page* const hashed = slots_.data() + direct_;
    std::size_t slot = home(number);
    while (hashed[slot].number != number && hashed[slot].memory != nullptr) slot = (slot + 1) & mask_;
    return hashed[slot];
}

void PageDirectory::rebuild(std::size_t direct, std::size_t hashed_slots) {
    const std::vector<Page> old = std::exchange(slots_, std::vector<Page>(direct + hashed_slots));
    direct_ = direct;
    mask_ = hashed_slots - 1;
    shift_ = 64 - static_cast<unsigned>(std::countr_zero(hashed_slots));
    hashed_size_ = 0;
    for (const Page& page : old) {
        if (page.memory == nullptr) continue;
        find(page.number) = page;
        if (page.number >= direct_) ++hashed_size_;
    }
    order_->numbers.reserve(direct + hashed_slots / 2);
}

Page& PageDirectory::add(std::uint64_t number, std::uint8_t* memory) {
    ++size_;
    if (number >= direct_ && number < 4 * size_)
        rebuild(std::bit_ceil(static_cast<std::size_t>(number) + 1), mask_ + 1);
    if (number >= direct_) {
        if (2 * hashed_size_ > mask_) rebuild(direct_, 2 * (mask_ + 1));
        ++hashed_size_;
    }
    if (!order_->numbers.empty() && order_->numbers.back() > number)
        order_->stale.store(true, std::memory_order_relaxed);
    if (!order_->stale) order_->numbers.push_back(number);
    return find(number) = Page{number, memory, 0};
}

void PageDirectory::remove(Page& page) {
    --size_;
    order_->stale.store(true, std::memory_order_relaxed);
    if (page.number < direct_) {
        page = {};
        return;
    }
    --hashed_size_;
    // Close the gap, so that a search never stops short of its page.
    Page* const hashed = slots_.data() + direct_;
    auto gap = static_cast<std::size_t>(&page - hashed);
    for (std::size_t next = (gap + 1) & mask_; hashed[next].memory != nullptr; next = (next + 1) & mask_) {
        if (((next - home(hashed[next].number)) & mask_) < ((next - gap) & mask_)) continue;
        hashed[gap] = hashed[next];
        gap = next;
    }
    hashed[gap] = {};
}

void PageDirectory::clear() {
    std::fill(slots_.begin(), slots_.end(), Page{});
    size_ = hashed_size_ = 0;
    order_->numbers.clear();
    order_->stale = false;
}

const std::vector<std::uint64_t>& PageDirectory::ordered() const {
    std::vector<std::uint64_t>& numbers = order_->numbers;
    if (!order_->stale) return numbers;
    const std::lock_guard lock(order_->sorting);
    if (!order_->stale) return numbers;
    numbers.clear();
    for (const Page& page : slots_) {
        if (page.memory != nullptr) numbers.push_back(page.number);
    }
    std::sort(numbers.begin(), numbers.end());  // The numbers are distinct, so there are no ties.
    order_->stale = false;
    return numbers;
}

}  // namespace lockstow::detail
