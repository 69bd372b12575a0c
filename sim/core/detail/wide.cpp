#include <lockstow/sim/core/detail/wide.hpp>

#include <array>
#include <bit>
#include <cstddef>

namespace lockstow::wide {
namespace {

// The roots of i * 2^56, rounded down, in units of 2^8.
constexpr auto root_table = [] {
    std::array<std::uint32_t, 257> roots{};
    for (std::size_t i = 0; i < roots.size(); ++i) {
        for (std::uint32_t bit = 1U << 24; bit != 0; bit >>= 1) {
            const std::uint64_t trial = roots[i] | bit;
            if (trial * trial <= std::uint64_t{i} << 40) roots[i] |= bit;
        }
    }
    return roots;
}();

// 2^62 over each of those roots.
constexpr auto inverse_root_table = [] {
    std::array<std::uint32_t, root_table.size()> inverses{};
    for (std::size_t i = 64; i < inverses.size(); ++i)
        inverses[i] = static_cast<std::uint32_t>((std::uint64_t{1} << 54) / root_table[i]);
    return inverses;
}();

// `root` is the true root plus less than a half, rounded down, so the nearest integer is `root` or the next. The
// remainder is small, so the low halves of the value and the square are enough to tell.
std::uint64_t nearest_root(std::uint64_t value, std::uint64_t root) {
    return root + (static_cast<std::int64_t>(value - root * root) > static_cast<std::int64_t>(root) ? 1U : 0U);
}

std::uint64_t narrow_root(std::uint64_t value) {
    if (value == 0) return 0;
    // The table gives 17 good bits, and one step of Newton's method doubles them.
    const int shift = std::countl_zero(value) / 2;
    const std::uint64_t scaled = value << (2 * shift);
    const auto index = static_cast<std::size_t>(scaled >> 56);
    const std::uint64_t rise = root_table[index + 1] - root_table[index];
    const std::uint64_t estimate = (std::uint64_t{root_table[index]} << 8) + (rise * ((scaled >> 32) & 0xffffff) >> 16);
    const std::uint64_t guess = estimate >> shift;
    return nearest_root(value, (guess + value / guess) / 2);
}

}  // namespace

std::uint64_t inverse_root(std::uint64_t value) {
    // The table gives 15 good bits, and one step of Newton's method nearly doubles them.
    const int shift = value >> 62 == 0 ? 1 : 0;
    const std::uint64_t scaled = value << (2 * shift);
    const auto index = static_cast<std::size_t>(scaled >> 56);
    const std::uint64_t fall = inverse_root_table[index] - inverse_root_table[index + 1];
    const std::uint64_t guess = inverse_root_table[index] - (fall * ((scaled >> 32) & 0xffffff) >> 24);
    const auto shortfall = static_cast<std::int64_t>((std::uint64_t{1} << 60) - multiply(scaled, guess * guess).high);
    return (guess + static_cast<std::uint64_t>(static_cast<std::int64_t>(guess) * (shortfall >> 20) >> 41)) << shift;
}

std::uint64_t square_root(Uint128 value) {
    if (value.high == 0) return narrow_root(value.low);
    if (value.high >> 62 != 0) return std::uint64_t{1} << 63;
    // The root of the top half gives 32 good bits, and Newton's method the rest.
    const int shift = (65 - std::countl_zero(value.high)) / 2;
    const std::uint64_t guess = narrow_root(shift_right(value, 2 * shift)) << shift;
    const std::uint64_t root = shift_right(Uint128{0, guess} + Uint128{0, divide(value, guess)}, 1);
    return root + (multiply(root, root + 1) < value ? 1U : 0U);
}

}  // namespace lockstow::wide
