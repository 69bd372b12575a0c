#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace lockstow::net {

/// What a byte of state costs in each kind of work, roughly in proportion to the time that it takes.
struct ByteCost {
    static constexpr std::size_t new_memory = 2;
    static constexpr std::size_t saving = 3;
    static constexpr std::size_t checksum = 1;
    static constexpr std::size_t compressing = 4;
    static constexpr std::size_t searching = 3;
    /// Memory cannot be given back in parts. If this spends a budget, it is given back in an update of its own.
    static constexpr std::size_t freeing = 1;
    /// Of all that makes a snapshot ready to send.
    static constexpr std::size_t packing = new_memory + saving + checksum + compressing;
};

/// The work on a large state that one update may still do. It counts bytes, not time, so a simulated match is the
/// same on every machine.
class WorkBudget {
public:
    /// About 4 ms on a desktop.
    static constexpr std::uint64_t an_update = std::uint64_t{8} << 20U;

    explicit WorkBudget(std::uint64_t units = an_update) : left_(units) {}
    static WorkBudget unlimited() { return WorkBudget(UINT64_MAX); }

    [[nodiscard]] bool spent() const { return left_ == 0; }
    /// How many bytes it still pays for, rounded up.
    [[nodiscard]] std::size_t bytes_at(std::size_t cost) const {
        return static_cast<std::size_t>(
            std::min<std::uint64_t>(left_ / cost + (left_ % cost != 0 ? 1 : 0), SIZE_MAX / 2));
    }
    void spend(std::size_t bytes, std::size_t cost) { left_ -= std::min(left_, std::uint64_t{bytes} * cost); }

private:
    std::uint64_t left_;
};

}  // namespace lockstow::net
