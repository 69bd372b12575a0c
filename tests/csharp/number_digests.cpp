// Prints a digest of a million results of each operation. NumberTests.cs does the same in C#, and compares.

#include <lockstow/sim/core/fixed_math.hpp>
#include <lockstow/sim/core/quat.hpp>
#include <lockstow/sim/core/random.hpp>
#include <lockstow/sim/core/vec2.hpp>

#include <cstring>
#include <iostream>
#include <utility>

using namespace lockstow;

namespace {

/// Four numbers of any size, and what is made of them. Each round shifts a new one in.
struct Operands {
    void shift() {
        const std::uint64_t bits = stream.next();
        const std::uint64_t size = stream.next();
        // Every fourth lies next to a power of two, where carries and limits are.
        const std::uint64_t raw = (size & 0xC0U) == 0 ? (bits & 0x8000'0000'0000'0000U) + (bits >> 62U << 61U) : bits;
        a = std::exchange(b, std::exchange(c, d));
        d = Fixed::from_raw(static_cast<std::int64_t>(
            static_cast<std::uint64_t>(static_cast<std::int64_t>(raw) >> (size % 64)) + (size >> 62U) - 2));
    }

    [[nodiscard]] std::int32_t n() const { return static_cast<std::int32_t>(b.raw() % 1'000'000); }
    [[nodiscard]] Vec2 p() const { return {a, b}; }
    [[nodiscard]] Vec2 q() const { return {c, d}; }
    [[nodiscard]] Vec3 u() const { return {a, b, c}; }
    [[nodiscard]] Vec3 v() const { return {d, a, c}; }
    [[nodiscard]] Quat r() const { return {a, b, c, d}; }
    [[nodiscard]] Quat s() const { return {d, a, c, -b}; }

    Random stream = Random::stream(1, "operands");
    Fixed a, b, c, d;
};

template <class Operation>
void print_digest(const char* name, Operation operation) {
    Operands operands;
    std::uint64_t digest = 0;
    for (int round = 0; round < 1'000'000; ++round) {
        operands.shift();
        const auto result = operation(operands);
        std::array<std::uint32_t, sizeof result / 4> words{};
        std::memcpy(words.data(), &result, sizeof result);
        for (const std::uint32_t word : words) digest = (std::rotl(digest, 5) ^ word) * 0x9e3779b97f4a7c15;
    }
    std::cout << name << ": " << digest << '\n';
}

}  // namespace

int main() {
    print_digest("add", [](Operands& o) { return o.a + o.b; });
    print_digest("subtract", [](Operands& o) { return o.a - o.b; });
    print_digest("negate", [](Operands& o) { return -o.a; });
    print_digest("multiply", [](Operands& o) { return o.a * o.b; });
    print_digest("divide", [](Operands& o) { return o.a / o.b; });
    print_digest("remainder", [](Operands& o) { return o.a % o.b; });
    print_digest("compare", [](Operands& o) { return o.a < o.b ? 1 : o.a == o.b ? 2 : 3; });
    print_digest("add integer", [](Operands& o) { return o.a + o.n(); });
    print_digest("subtract from integer", [](Operands& o) { return o.n() - o.a; });
    print_digest("multiply by integer", [](Operands& o) { return o.a * o.n(); });
    print_digest("divide by integer", [](Operands& o) { return o.a / o.n(); });
    print_digest("compare with integer", [](Operands& o) { return o.a < o.n() ? 1 : o.a == o.n() ? 2 : 3; });
    print_digest("from integer", [](Operands& o) { return Fixed::from_int(o.a.raw()); });
    print_digest("from ratio", [](Operands& o) { return Fixed::from_ratio(o.a.raw(), o.b.raw()); });
    print_digest("floor", [](Operands& o) { return o.a.floor(); });
    print_digest("ceiling", [](Operands& o) { return o.a.ceil(); });
    print_digest("round", [](Operands& o) { return o.a.round(); });
    print_digest("abs", [](Operands& o) { return abs(o.a); });
    print_digest("clamp", [](Operands& o) { return clamp(o.a, o.b, o.c); });
    print_digest("lerp", [](Operands& o) { return lerp(o.a, o.b, o.c); });
    print_digest("sqrt", [](Operands& o) { return sqrt(o.a); });
    print_digest("sin", [](Operands& o) { return sin(o.a); });
    print_digest("cos", [](Operands& o) { return cos(o.a); });
    print_digest("asin", [](Operands& o) { return asin(o.a); });
    print_digest("acos", [](Operands& o) { return acos(o.a); });
    print_digest("exp", [](Operands& o) { return exp(o.a); });
    print_digest("log", [](Operands& o) { return log(o.a); });
    print_digest("atan2", [](Operands& o) { return atan2(o.a, o.b); });
    print_digest("pow", [](Operands& o) { return pow(o.a, o.b); });
    print_digest("vec2 arithmetic", [](Operands& o) { return -o.p() + o.q() * o.c - o.p() / o.d; });
    print_digest("vec2 dot", [](Operands& o) { return dot(o.p(), o.q()); });
    print_digest("vec2 cross", [](Operands& o) { return cross(o.p(), o.q()); });
    print_digest("vec2 length", [](Operands& o) { return length(o.p()); });
    print_digest("vec2 distance", [](Operands& o) { return distance(o.p(), o.q()); });
    print_digest("vec2 normalized", [](Operands& o) { return normalized(o.p()); });
    print_digest("vec2 lerp", [](Operands& o) { return lerp(o.p(), o.q(), o.d); });
    print_digest("vec3 arithmetic", [](Operands& o) { return -o.u() + o.v() * o.c - o.u() / o.d; });
    print_digest("vec3 dot", [](Operands& o) { return dot(o.u(), o.v()); });
    print_digest("vec3 cross", [](Operands& o) { return cross(o.u(), o.v()); });
    print_digest("vec3 length", [](Operands& o) { return length(o.u()); });
    print_digest("vec3 distance", [](Operands& o) { return distance(o.u(), o.v()); });
    print_digest("vec3 normalized", [](Operands& o) { return normalized(o.u()); });
    print_digest("vec3 lerp", [](Operands& o) { return lerp(o.u(), o.v(), o.d); });
    print_digest("quat from axis", [](Operands& o) { return Quat::from_axis_angle(o.u(), o.d); });
    print_digest("quat multiply", [](Operands& o) { return o.r() * o.s(); });
    print_digest("quat conjugate", [](Operands& o) { return conjugate(o.r()); });
    print_digest("quat dot", [](Operands& o) { return dot(o.r(), o.s()); });
    print_digest("quat length", [](Operands& o) { return length(o.r()); });
    print_digest("quat normalized", [](Operands& o) { return normalized(o.r()); });
    print_digest("quat rotate", [](Operands& o) { return rotate(o.r(), o.v()); });
    print_digest("quat slerp", [](Operands& o) { return slerp(o.r(), o.s(), o.c); });
    print_digest("random below", [](Operands& o) { return o.stream.below(static_cast<std::uint64_t>(o.a.raw())); });
    print_digest("random between", [](Operands& o) { return o.stream.between(o.a, o.b); });
    print_digest("random integer", [](Operands& o) { return o.stream.between(-o.n() / 2, o.n()); });
    print_digest("random chance", [](Operands& o) { return o.stream.chance(o.a) ? 1 : 0; });
    print_digest("text", [](Operands& o) { return *parse_fixed(to_string(o.a)); });
    print_digest("decimal", [](Operands& o) { return *parse_fixed(std::to_string(o.a.raw()) + "e-7"); });
}
