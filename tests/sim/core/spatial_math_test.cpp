#include <lockstow/sim/core/fixed_math.hpp>
#include <lockstow/sim/core/quat.hpp>
#include <lockstow/sim/core/table.hpp>

#include "precise.hpp"

BOOST_AUTO_TEST_SUITE(spatial_math)

using namespace lockstow;
using test::Precise, test::precise, test::WorstError;

struct PreciseQuat {
    Precise x, y, z, w;

    static PreciseQuat of(Quat q) { return {precise(q.x), precise(q.y), precise(q.z), precise(q.w)}; }
    static PreciseQuat of(Vec3 v) { return of(Quat{v.x, v.y, v.z, {}}); }
    [[nodiscard]] Precise dot(const PreciseQuat& b) const { return x * b.x + y * b.y + z * b.z + w * b.w; }
    [[nodiscard]] Precise size() const { return sqrt(dot(*this)); }
    [[nodiscard]] PreciseQuat unit() const { return *this * (1 / size()); }
    PreciseQuat operator*(const Precise& factor) const { return {x * factor, y * factor, z * factor, w * factor}; }
    PreciseQuat operator+(const PreciseQuat& b) const { return {x + b.x, y + b.y, z + b.z, w + b.w}; }
    PreciseQuat operator*(const PreciseQuat& b) const {
        return {w * b.x + x * b.w + y * b.z - z * b.y, w * b.y - x * b.z + y * b.w + z * b.x,
                w * b.z + x * b.y - y * b.x + z * b.w, w * b.w - x * b.x - y * b.y - z * b.z};
    }
};

void note(WorstError& worst, Vec3 found, const PreciseQuat& truth, const Precise& allowed = 0) {
    worst.note(found.x, truth.x, allowed);
    worst.note(found.y, truth.y, allowed);
    worst.note(found.z, truth.z, allowed);
}

void note(WorstError& worst, Quat found, const PreciseQuat& truth) {
    note(worst, Vec3{found.x, found.y, found.z}, truth);
    worst.note(found.w, truth.w);
}

/// Every other one has components of like size, and none is zero.
Quat sample_quat(Random& random) {
    const bool alike = random.chance(1, 2);
    Quat q;
    for (Fixed* const part : {&q.x, &q.y, &q.z, &q.w})
        *part = alike ? random.between(-1_fx, 1_fx) : sample_fixed(random);
    return q.x == 0 ? sample_quat(random) : q;
}

Vec3 sample_vec3(Random& random) {
    const Quat q = sample_quat(random);
    return {q.x, q.y, q.z};
}

BOOST_AUTO_TEST_CASE(products_and_lengths_are_rounded_once) {
    Random random = Random::stream(1, "products");
    WorstError worst;
    for (int round = 0; round < 1000; ++round) {
        const Vec3 a = sample_vec3(random);
        const Vec3 b = sample_vec3(random);
        const Quat p = sample_quat(random);
        const Quat q = sample_quat(random);
        const PreciseQuat product = PreciseQuat::of(a) * PreciseQuat::of(b);
        const PreciseQuat apart = PreciseQuat::of(b) + PreciseQuat::of(a) * Precise(-1);
        worst.note(dot(a, b), -product.w);
        note(worst, cross(a, b), product);
        worst.note(length(a), PreciseQuat::of(a).size());
        worst.note(distance(a, b), apart.size());
        note(worst, lerp(a, b, p.x), PreciseQuat::of(a) + apart * precise(p.x));
        note(worst, p * q, PreciseQuat::of(p) * PreciseQuat::of(q));
        worst.note(dot(p, q), PreciseQuat::of(p).dot(PreciseQuat::of(q)));
        worst.note(length(p), PreciseQuat::of(p).size());
    }
    BOOST_TEST(worst.places <= 0.5);

    constexpr Quat lowest{Fixed::min(), Fixed::min(), Fixed::min(), Fixed::min()};
    static_assert(dot(lowest, lowest) == Fixed::max());
    BOOST_TEST(length(lowest) == Fixed::max());
}

BOOST_AUTO_TEST_CASE(directions_and_turns_keep_to_their_stated_errors) {
    Random random = Random::stream(1, "turns");
    WorstError unit;
    WorstError turned;
    WorstError about_axis;
    WorstError between;
    for (int round = 0; round < 500; ++round) {
        const Vec3 v = sample_vec3(random);
        const Quat p = sample_quat(random);
        const PreciseQuat start = PreciseQuat::of(p).unit();
        note(unit, normalized(v), PreciseQuat::of(v).unit());
        note(unit, normalized(p), start);
        note(turned, rotate(p, v), start * PreciseQuat::of(v) * PreciseQuat{-start.x, -start.y, -start.z, start.w},
             PreciseQuat::of(v).size() / (1 << 27));

        const Fixed angle = random.between(-100_fx, 100_fx);
        const Precise half = precise(angle) / 2;
        note(about_axis, Quat::from_axis_angle(v, angle),
             PreciseQuat::of(v).unit() * sin(half) + PreciseQuat{0, 0, 0, cos(half)});

        // Every other pair lies close together, where the usual formula divides by almost nothing.
        const Quat q = round % 2 == 0 ? sample_quat(random) : normalized(p) * Quat::from_axis_angle(v, angle / 10'000);
        const Fixed share = random.between(0_fx, 1_fx);
        PreciseQuat end = PreciseQuat::of(q).unit();
        if (abs(start.dot(end)) < 1e-8) continue;  // either way round is as short
        if (start.dot(end) < 0) end = end * Precise(-1);
        const Precise whole = acos(std::min(start.dot(end), Precise(1) - 1e-30));
        const Precise part = whole * precise(share);
        note(between, slerp(p, q, share), (start * sin(whole - part) + end * sin(part)) * (1 / sin(whole)));
    }
    BOOST_TEST(unit.places < 0.501);
    BOOST_TEST(turned.places <= 0.5);
    BOOST_TEST(about_axis.places < 2);
    BOOST_TEST(between.places < 3);
}

BOOST_AUTO_TEST_CASE(turns_follow_the_right_hand_and_zero_turns_nothing) {
    constexpr Vec3 x{1_fx, {}, {}};
    constexpr Vec3 y{{}, 1_fx, {}};
    constexpr Vec3 z = cross(x, y);
    static_assert(z.z == 1);
    const Quat about_z = Quat::from_axis_angle(z * 7_fx, half_pi);
    const Quat about_x = Quat::from_axis_angle(x, half_pi);
    BOOST_CHECK(rotate(about_z, x) == y);
    BOOST_CHECK(rotate(conjugate(about_z), y) == x);
    BOOST_CHECK(rotate(about_x * about_z, x) == z);
    BOOST_CHECK(slerp(Quat{}, about_z, 9_fx) == slerp(Quat{}, about_z, 1_fx));
    BOOST_CHECK(slerp(about_z, Quat{}, -9_fx) == about_z);

    constexpr Quat zero{{}, {}, {}, {}};
    constexpr Vec3 far_away{1e13_fx, -2e13_fx, 0.5_fx};
    BOOST_CHECK(rotate(zero, far_away) == far_away);
    BOOST_CHECK(normalized(zero) == Quat{});
    BOOST_CHECK(normalized(Vec3{}) == Vec3{});
    BOOST_CHECK(Quat::from_axis_angle({}, pi) == Quat{});
}

struct Pose {
    Vec3 position;
    Quat facing;

    LOCKSTOW_SERIALIZE(position, facing)
};

BOOST_AUTO_TEST_CASE(they_are_fields_of_a_row) {
    Store store;
    Single<Pose> pose(store, "pose");
    store.start();
    pose.edit().position += Vec3{1_fx, 2_fx, 3_fx} * 3_fx / 2_fx - Vec3{0.5_fx, {}, {}};
    store.end_frame();
    BOOST_CHECK((pose->position == -Vec3{-1_fx, -3_fx, -4.5_fx}));
    const TableSchema schema = store.image().schema.front();
    BOOST_TEST(schema.fields.size() == 7U);
    BOOST_TEST(schema.fields.back().name == "facing.w");
}

BOOST_AUTO_TEST_SUITE_END()
