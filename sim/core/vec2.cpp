#include <lockstow/sim/core/vec2.hpp>

#include <bit>

namespace lockstow {
namespace {

struct ExactProduct {
    bool negative;
    wide::Uint128 magnitude;
};

ExactProduct exact_product(Fixed a, Fixed b) {
    return {(a.raw() ^ b.raw()) < 0, wide::multiply(wide::magnitude(a.raw()), wide::magnitude(b.raw()))};
}

Fixed rounded_sum(const ExactProduct& a, const ExactProduct& b) {
    if (a.negative == b.negative) return Fixed::from_product(a.negative, a.magnitude + b.magnitude);
    if (a.magnitude < b.magnitude) return Fixed::from_product(b.negative, b.magnitude - a.magnitude);
    return Fixed::from_product(a.negative, a.magnitude - b.magnitude);
}

std::uint64_t hypotenuse(std::uint64_t x, std::uint64_t y) {
    return wide::square_root(wide::multiply(x, x) + wide::multiply(y, y));
}

}  // namespace

Fixed dot(Vec2 a, Vec2 b) { return rounded_sum(exact_product(a.x, b.x), exact_product(a.y, b.y)); }

Fixed cross(Vec2 a, Vec2 b) {
    const ExactProduct subtracted = exact_product(a.y, b.x);
    return rounded_sum(exact_product(a.x, b.y), {!subtracted.negative, subtracted.magnitude});
}

Fixed length(Vec2 vector) {
    return Fixed::from_magnitude(false, hypotenuse(wide::magnitude(vector.x.raw()), wide::magnitude(vector.y.raw())));
}

// A component of the difference saturates only where the distance does too.
Fixed distance(Vec2 a, Vec2 b) { return length(a - b); }

Vec2 normalized(Vec2 vector) {
    std::uint64_t x = wide::magnitude(vector.x.raw());
    std::uint64_t y = wide::magnitude(vector.y.raw());
    if ((x | y) == 0) return vector;
    // At 31 bits the length is 15 bits finer than the result, and its square still fits in 64.
    const int shift = std::countl_zero(x | y);
    x = x << shift >> 33;
    y = y << shift >> 33;
    const std::uint64_t size = hypotenuse(x, y);
    const auto share = [size](Fixed sign, std::uint64_t part) {
        return Fixed::from_magnitude(sign < Fixed{}, wide::divide_rounded({0, part << Fixed::fraction_bits}, size));
    };
    return {share(vector.x, x), share(vector.y, y)};
}

}  // namespace lockstow
