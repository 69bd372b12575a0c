#include <lockstow/sim/core/fixed_math.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <utility>

namespace lockstow {
namespace {

// The tables have 30 fraction bits. The compiler fills them by integer series, so no platform's libm has a say.
constexpr int table_bits = 30;
constexpr std::int64_t table_pi = 3'373'259'426;

// 1,024 steps of a whole turn, which keeps linear interpolation within 0.31 of the last place.
constexpr auto sine_table = [] {
    std::array<std::int32_t, 1025> sines{};
    for (std::size_t step = 0; step <= 256; ++step) {
        const std::int64_t angle = table_pi * static_cast<std::int64_t>(step) / 512;
        std::int64_t sum = 0;
        for (std::int64_t term = angle, power = 1; term != 0; power += 2) {
            sum += term;
            term = -(((term * angle) >> table_bits) * angle >> table_bits) / ((power + 1) * (power + 2));
        }
        sines[step] = sines[512 - step] = static_cast<std::int32_t>(sum);
        sines[512 + step] = sines[1024 - step] = static_cast<std::int32_t>(-sum);
    }
    return sines;
}();

// The angles of the slopes i / 256, by Euler's series. The last entry is there for the slope 1 to interpolate towards.
constexpr auto arctangent_table = [] {
    std::array<std::int32_t, 258> angles{};
    for (std::int64_t rise = 0; rise < 258; ++rise) {
        const std::int64_t square = 65'536 + rise * rise;
        std::int64_t sum = 0;
        for (std::int64_t term = (rise << (table_bits + 8)) / square, n = 2; term != 0; n += 2) {
            sum += term;
            term = term * n * rise * rise / ((n + 1) * square);
        }
        angles[static_cast<std::size_t>(rise)] = static_cast<std::int32_t>(sum);
    }
    return angles;
}();

// `position` is an index with 16 fraction bits.
template <std::size_t Size>
std::int64_t interpolate(const std::array<std::int32_t, Size>& table, std::uint64_t position) {
    const auto index = static_cast<std::size_t>(position >> 16);
    const std::int64_t rise = table[index + 1] - table[index];
    return table[index] + (rise * static_cast<std::int64_t>(position & 0xffff) >> 16);
}

Fixed round_table_value(bool negate, std::int64_t value) {
    constexpr int extra_bits = table_bits - Fixed::fraction_bits;
    return Fixed::from_raw(wide::negate_if(negate, (value + (1 << (extra_bits - 1))) >> extra_bits));
}

// The angle's size in units of 2^-64 turns, so that whole turns overflow away. The factor is 2^48 / (2 pi) with 64
// fraction bits, which is enough for the largest angle.
std::uint64_t phase_of(Fixed radians) {
    const std::uint64_t raw = wide::magnitude(radians.raw());
    return raw * 0x28be60db9391 + wide::multiply(raw, 0x54a7f09d5f47d4d).high;
}

std::int64_t sine_of_phase(std::uint64_t phase) { return interpolate(sine_table, phase >> 38); }

// A value kept from -1 to 1, and the other side of a right triangle whose longest side is 1, both in the tables' bits.
std::pair<Fixed, Fixed> sides_of_triangle(Fixed value) {
    const std::int64_t side = clamp(value, -1_fx, 1_fx).raw() * (1 << (table_bits - Fixed::fraction_bits));
    const auto square = static_cast<std::uint64_t>((std::int64_t{1} << (2 * table_bits)) - side * side);
    return {Fixed::from_raw(side), Fixed::from_magnitude(false, wide::square_root({0, square}))};
}

}  // namespace

Fixed sqrt(Fixed value) {
    const auto raw = static_cast<std::uint64_t>(std::max<std::int64_t>(value.raw(), 0));
    return Fixed::from_raw(static_cast<std::int64_t>(wide::square_root(wide::shift_left(raw, Fixed::fraction_bits))));
}

Fixed sin(Fixed radians) { return round_table_value(radians.raw() < 0, sine_of_phase(phase_of(radians))); }

Fixed cos(Fixed radians) {
    return round_table_value(false, sine_of_phase(phase_of(radians) + (std::uint64_t{1} << 62)));
}

Fixed atan2(Fixed y, Fixed x) {
    const std::uint64_t across = wide::magnitude(x.raw());
    const std::uint64_t up = wide::magnitude(y.raw());
    if ((across | up) == 0) return {};

    // Fold into the first octant, where the slope is at most 1, and take the slope to 24 bits.
    const bool steep = up > across;
    const std::uint64_t rise = std::min(across, up);
    const std::uint64_t run = across ^ up ^ rise;
    const int shift = std::countl_zero(run);
    const std::uint64_t slope = (rise << shift >> 32 << 24) / (run << shift >> 32);

    std::int64_t angle = interpolate(arctangent_table, slope);
    angle = wide::negate_if(steep, angle - table_pi / 4) + table_pi / 4;
    angle = wide::negate_if(x.raw() < 0, angle - table_pi / 2) + table_pi / 2;
    return round_table_value(y.raw() < 0, angle);
}

Fixed asin(Fixed sine) {
    const auto [up, across] = sides_of_triangle(sine);
    return atan2(up, across);
}

Fixed acos(Fixed cosine) {
    const auto [across, up] = sides_of_triangle(cosine);
    return atan2(up, across);
}

}  // namespace lockstow
