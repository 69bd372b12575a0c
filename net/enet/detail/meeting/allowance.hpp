#pragma once

#include <lockstow/net/enet/detail/datagrams.hpp>

namespace lockstow::net::meeting {

/// Limits a rate, and lets up to a second's worth through at once. It holds the time at which all that was spent will
/// have been earned.
class Allowance {
public:
    bool spend(std::uint64_t cost, std::uint32_t each_second, Time now) {
        const std::chrono::nanoseconds earned_at = std::max<std::chrono::nanoseconds>(earned_at_, now) +
                                                   std::chrono::nanoseconds(cost * 1'000'000'000 / each_second);
        if (earned_at > now + std::chrono::seconds(1)) return false;
        earned_at_ = earned_at;
        return true;
    }
    [[nodiscard]] bool is_whole(Time now) const { return earned_at_ <= now; }

private:
    std::chrono::nanoseconds earned_at_{};
};

}  // namespace lockstow::net::meeting
