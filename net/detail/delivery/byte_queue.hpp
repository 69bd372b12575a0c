#pragma once

#include <lockstow/net/detail/delivery/shared_bytes.hpp>

#include <algorithm>
#include <deque>

namespace lockstow::net {

/// Bytes that come at the back and go from the front. They lie in blocks, so that neither moves all the others.
class ByteQueue {
public:
    void push(ByteSpan bytes) {
        if (blocks_.empty() || !blocks_.back().shared.empty() || blocks_.back().own.size() >= block_size)
            blocks_.push_back({end_, {}, {}});
        blocks_.back().own.insert(blocks_.back().own.end(), bytes.begin(), bytes.end());
        end_ += bytes.size();
    }
    void push(const SharedBytes& bytes) {
        if (bytes.empty()) return;
        blocks_.push_back({end_, {}, bytes});
        end_ += bytes.size();
    }
    void pop(std::size_t size) {
        begin_ += size;
        while (!blocks_.empty() && blocks_.front().end() <= begin_) blocks_.pop_front();
    }

    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end_ - begin_); }
    /// So many bytes, from `offset` past the front. They are valid until the next call.
    ByteSpan read(std::size_t offset, std::size_t size) {
        const std::uint64_t first = begin_ + offset;
        auto block =
            std::partition_point(blocks_.begin(), blocks_.end(), [&](auto& one) { return one.end() <= first; });
        for (joined_.clear(); joined_.size() < size; ++block) {
            const ByteSpan rest =
                block->bytes().subspan(static_cast<std::size_t>(first + joined_.size() - block->begin));
            if (joined_.size() == 0 && rest.size() >= size) return rest.first(size);
            joined_.bytes(rest.first(std::min(rest.size(), size - joined_.size())));
        }
        return joined_.span();
    }

private:
    static constexpr std::size_t block_size = std::size_t{64} << 10U;

    struct Block {
        std::uint64_t begin = 0;
        Bytes own;
        SharedBytes shared;

        [[nodiscard]] ByteSpan bytes() const { return shared.empty() ? ByteSpan(own) : shared.span(); }
        [[nodiscard]] std::uint64_t end() const { return begin + bytes().size(); }
    };

    std::deque<Block> blocks_;
    std::uint64_t begin_ = 0;
    std::uint64_t end_ = 0;
    ByteWriter joined_;
};

}  // namespace lockstow::net
