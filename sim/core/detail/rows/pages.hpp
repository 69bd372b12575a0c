#pragma once

#include <lockstow/sim/core/bytes.hpp>

#include <array>
#include <atomic>
#include <memory>
#include <mutex>

namespace lockstow::detail {

/// Blocks of a few sizes, cut from chunks that are kept until the pool dies.
class Pool {
public:
    static constexpr std::size_t size_classes = 64;

    /// Every block of one class has the same size, a multiple of 8.
    /// `in_bulk` says that the caller is busy for long anyway, as in a load, and may be kept waiting.
    std::uint8_t* take(std::size_t size_class, std::size_t size, bool in_bulk);
    void give_back(std::size_t size_class, std::uint8_t* block);
    /// Takes back every block.
    void clear();
    [[nodiscard]] std::size_t memory_size() const;

private:
    struct Release {
        std::size_t size;

        void operator()(std::uint8_t* memory) const;
    };
    using Chunk = std::unique_ptr<std::uint8_t, Release>;

    std::array<std::uint8_t*, size_classes> free_{};
    std::vector<Chunk> chunks_;
    std::size_t chunk_ = 0;
    std::size_t used_ = 0;
};

/// The places of 32 neighbouring keys.
struct Page {
    static constexpr std::uint32_t width = 32;

    std::uint64_t number = 0;
    std::uint8_t* memory = nullptr;
    std::uint32_t used = 0;  ///< a bit for each key
};

/// Finds pages by number in constant time, and lists them in order on demand. Low numbers, while there are enough pages
/// among them, are their own index; the others are hashed into the slots that follow.
class PageDirectory {
public:
    PageDirectory() : slots_(direct_ + mask_ + 1) { order_->numbers.reserve(slots_.size()); }

    /// The page, or if there is none a vacant slot, in which no key is used.
    [[nodiscard]] LOCKSTOW_INLINE const Page& find(std::uint64_t number) const {
        return number < direct_ ? slots_[static_cast<std::size_t>(number)] : find_hashed(number);
    }
    Page& find(std::uint64_t number) {
        return const_cast<Page&>(static_cast<const PageDirectory&>(*this).find(number));
    }
    Page& add(std::uint64_t number, std::uint8_t* memory);
    void remove(Page& page);
    void clear();

    /// The numbers of all pages, ascending. Threads may ask at the same time.
    [[nodiscard]] const std::vector<std::uint64_t>& ordered() const;
    /// Every slot, vacant or not, in no meaningful order.
    [[nodiscard]] const std::vector<Page>& slots() const { return slots_; }
    [[nodiscard]] std::size_t memory_size() const {
        return slots_.size() * sizeof(Page) + order_->numbers.capacity() * sizeof(std::uint64_t);
    }

private:
    /// It is sorted by the first reader to need it.
    struct Order {
        std::vector<std::uint64_t> numbers;
        std::atomic<bool> stale = false;
        std::mutex sorting;
    };

    [[nodiscard]] std::size_t home(std::uint64_t number) const {
        return static_cast<std::size_t>((number * 0x9E37'79B9'7F4A'7C15ULL) >> shift_);
    }
    [[nodiscard]] const Page& find_hashed(std::uint64_t number) const;
    void rebuild(std::size_t direct, std::size_t hashed_slots);

    std::size_t direct_ = 1;
    std::size_t mask_ = 7;
    std::vector<Page> slots_;
    unsigned shift_ = 61;
    std::size_t size_ = 0;
    std::size_t hashed_size_ = 0;
    std::unique_ptr<Order> order_ = std::make_unique<Order>();
};

}  // namespace lockstow::detail
