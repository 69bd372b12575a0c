#pragma once

#include <cstddef>

namespace lockstow::test {

/// Counts this program's use of `operator new`, from the moment it is made.
class HeapUse {
public:
    HeapUse();

    [[nodiscard]] std::size_t allocations() const;
    [[nodiscard]] std::size_t peak_bytes() const;

private:
    std::size_t allocations_;
    std::size_t bytes_;
};

}  // namespace lockstow::test
