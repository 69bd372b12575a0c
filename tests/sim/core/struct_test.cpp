#include <lockstow/sim/core/diff.hpp>
#include <lockstow/sim/core/struct_object.hpp>

#include <boost/test/unit_test.hpp>

#include <cmath>

BOOST_AUTO_TEST_SUITE(struct_suite)

using namespace lockstow;

struct Fighter {
    std::int32_t x;
    std::int16_t health;
    bool blocking;
    std::uint8_t combo;
};
struct Ring {
    Fighter fighters[2];
    std::uint32_t seed;
    std::uint8_t tiles[2][4];
};
LOCKSTOW_DESCRIBE(Fighter, health, x, blocking)
LOCKSTOW_DESCRIBE(Ring, fighters, tiles)

/// The same bytes, with no description.
struct BareRing {
    std::uint32_t words[7];
};

struct LaterFighter {
    std::int64_t x = 0;
    std::int32_t life = 0;
    std::int32_t stamina = 50;
};
struct LaterRing {
    LaterFighter fighters[2];
};
LOCKSTOW_DESCRIBE(LaterFighter, x, life, stamina)
LOCKSTOW_DESCRIBE(LaterRing, fighters)

struct Ship {
    double speed;
    float heading;
    std::uint8_t lives;
};
LOCKSTOW_DESCRIBE(Ship, speed, heading, lives)

template <class T>
struct HeldStruct {
    HeldStruct() {
        if constexpr (std::is_same_v<T, Ship>) {
            std::memset(&value, 0, sizeof value);
            attach_struct_for_one_build(store, "it", value);
        } else {
            attach_struct(store, "it", value);
        }
        store.start();
    }

    T value{};
    Store store;
};

std::string differences(const Store& a, const Store& b) {
    std::string text;
    for (const FieldDifference& one : diff_states(a.image(), b.image(), Naming(), Naming()))
        text += one.path + ": " + one.a.value_or("none") + " / " + one.b.value_or("none") + "\n";
    return text;
}

BOOST_AUTO_TEST_CASE(a_struct_is_hashed_rewound_and_saved_as_it_is) {
    HeldStruct<BareRing> held;
    const Hash start = held.store.hash();
    held.value.words[6] = 1;
    const Hash changed = held.store.end_frame();
    BOOST_TEST(changed != start);
    HeldStruct<BareRing> other;
    BOOST_TEST(differences(held.store, other.store) == "it[bytes 24-27]: 01 00 00 00 / 00 00 00 00\n");
    BOOST_TEST(list_fields(held.store.image(), Naming()).back().path == "it[bytes 16-27]");
    BOOST_REQUIRE(other.store.load(held.store.save()));
    BOOST_TEST(other.store.hash() == changed);
    BOOST_REQUIRE(held.store.rewind(Frame{0}));
    BOOST_TEST(held.value.words[6] == 0U);
    BOOST_TEST(!held.store.required_build().has_value());
}

BOOST_AUTO_TEST_CASE(described_bytes_differ_by_name_and_the_rest_by_offset_and_both_have_causes) {
    HeldStruct<Ring> held;
    held.store.trace_objects(true);
    {
        const Savepoint label(held.store, "damage");
        held.value.fighters[1].health = -3;
        held.value.tiles[1][2] = 4;
    }
    {
        const Savepoint label(held.store, "combos");
        held.value.fighters[1].combo = 2;
    }
    held.store.end_frame();
    const HeldStruct<Ring> other;
    BOOST_TEST(differences(held.store, other.store) ==
               "it.fighters[1].health: -3 / 0\nit.tiles[1][2]: 4 / 0\nit[byte 15]: 02 / 00\n");
    const FrameChanges changes = held.store.changes_of(Frame{0});
    std::string causes;
    for (const FieldDifference& one : diff_states(held.store.image(), other.store.image(), Naming(), Naming()))
        causes += last_writer(changes, {}, one.place).value_or("none") + " ";
    BOOST_TEST(causes == "damage damage combos ");
}

BOOST_AUTO_TEST_CASE(describing_a_struct_changes_no_hash_and_loses_no_save) {
    HeldStruct<BareRing> bare;
    bare.value = {{1, 2, 3, 4, 5, 6, 7}};
    HeldStruct<Ring> described;
    BOOST_REQUIRE(described.store.load(bare.store.save()));
    BOOST_TEST(described.value.seed == 5U);
    BOOST_TEST(described.store.hash() == bare.store.hash());

    bare.value.words[1] = 0x0002'0000;
    BOOST_TEST(!described.store.load(bare.store.save()));
    BOOST_TEST(described.value.fighters[0].health == 2);
}

BOOST_AUTO_TEST_CASE(a_changed_struct_loads_by_name_and_its_unnamed_bytes_are_a_loss) {
    HeldStruct<Ring> old;
    old.value.fighters[1] = {-5, 60, true, 1};
    HeldStruct<LaterRing> later;
    later.store.add_earlier_name("it.fighters.life", "health");
    LoadReport report;
    BOOST_TEST((later.store.load(old.store.save()).error().code == ErrorCode::data_loss));
    BOOST_REQUIRE(later.store.load(old.store.save(), {.allow_loss = true, .report = &report}));
    BOOST_TEST(report.passed_over == (std::vector<std::string>{"it (its bytes without a name, from 7)",
                                                               "it.fighters[].blocking", "it.tiles[][]"}));
    BOOST_TEST(later.value.fighters[1].x == -5);
    BOOST_TEST(later.value.fighters[1].life == 60);
    BOOST_TEST(later.value.fighters[1].stamina == 50);
}

BOOST_AUTO_TEST_CASE(one_ulp_and_padding_are_shown) {
    HeldStruct<Ship> a;
    HeldStruct<Ship> b;
    BOOST_TEST(a.store.required_build().has_value());
    a.value.speed = 1;
    b.value.speed = std::nextafter(1.0, 2.0);
    reinterpret_cast<std::uint8_t*>(&b.value)[14] = 0xAB;
    BOOST_TEST(differences(a.store, b.store) ==
               "it.speed: 1 / 1.0000000000000002\nit[bytes 13-15]: 00 00 00 / 00 ab 00\n");
}

BOOST_AUTO_TEST_SUITE_END()
