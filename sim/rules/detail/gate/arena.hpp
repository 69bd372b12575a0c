#pragma once

#include <lockstow/sim/core/detail/inlining.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace lockstow::rules {

/// Working memory for one command. It is handed out in order and all taken back when the next command begins, so one
/// rule cannot overwrite another's lists. Its blocks are kept, so steady play does not allocate.
class Arena {
public:
    void reset() {
        next_block_ = 0;
        next_ = end_ = nullptr;
    }
    /// Room for plain values, which lasts until the command ends.
    template <class T>
    LOCKSTOW_INLINE T* take(std::size_t count) {
        static_assert(alignof(T) <= sizeof(Word));
        const std::size_t words = words_for<T>(count);
        if (static_cast<std::size_t>(end_ - next_) < words) use_next_block(words);
        next_ += words;
        return reinterpret_cast<T*>(next_ - words);
    }
    /// Only the latest room can be used again before the command ends.
    template <class T>
    void give_back(T* room, std::size_t count) {
        if (reinterpret_cast<Word*>(room) + words_for<T>(count) == next_) next_ -= words_for<T>(count);
    }

private:
    struct alignas(8) Word {
        std::byte bytes[8];
    };

    template <class T>
    static constexpr std::size_t words_for(std::size_t count) {
        return (count * sizeof(T) + sizeof(Word) - 1) / sizeof(Word);
    }
    LOCKSTOW_NOINLINE void use_next_block(std::size_t words) {
        constexpr std::size_t least_words = 1024;
        if (next_block_ == blocks_.size()) blocks_.emplace_back(least_words);
        std::vector<Word>& block = blocks_[next_block_++];
        if (block.size() < words) block.resize(2 * words);
        next_ = block.data();
        end_ = next_ + block.size();
    }

    Word* next_ = nullptr;
    Word* end_ = nullptr;
    std::size_t next_block_ = 0;
    std::vector<std::vector<Word>> blocks_;
};

template <class T>
struct ArenaAllocator {
    using value_type = T;

    ArenaAllocator(Arena& source) : arena(&source) {}
    template <class Other>
    ArenaAllocator(const ArenaAllocator<Other>& other) : arena(other.arena) {}

    T* allocate(std::size_t count) { return arena->take<T>(count); }
    void deallocate(T* room, std::size_t count) { arena->give_back(room, count); }
    bool operator==(const ArenaAllocator&) const = default;

    Arena* arena;
};

/// A list for use within one command: `Scratch<StackId> ids(change.arena);`.
template <class T>
using Scratch = std::vector<T, ArenaAllocator<T>>;

}  // namespace lockstow::rules
