#include <lockstow/sim/core/cereal_object.hpp>

#include <boost/test/unit_test.hpp>
#include <cereal/types/bitset.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/queue.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/variant.hpp>

#include "sample_state.hpp"

BOOST_AUTO_TEST_SUITE(cereal_types_suite)

using namespace lockstow;
using namespace lockstow::test;

/// A store that holds one cereal object.
template <class T>
struct Held {
    explicit Held(T first = {}) : value(std::move(first)) {
        attach_object(store, "it", value);
        store.start();
    }

    [[nodiscard]] Bytes bytes() const { return store.image().objects.at("it"); }

    T value;
    Store store;
};

struct Timer {
    std::uint32_t due = 0;
    std::uint32_t what = 0;

    bool operator<(const Timer& other) const { return due < other.due; }
    LOCKSTOW_SERIALIZE(due, what)
};

struct Timers {
    std::multimap<std::uint32_t, std::uint32_t> by_frame;
    std::multiset<Timer> sorted;
    std::priority_queue<Timer> queue;
    std::shared_ptr<Timer> shared;
    std::variant<Timer, std::string> either;

    LOCKSTOW_SERIALIZE(by_frame, sorted, queue, shared, either)
};

BOOST_AUTO_TEST_CASE(elements_that_compare_equal_keep_their_order) {
    Held<Timers> held;
    Timers& timers = held.value;
    timers.shared = std::make_shared<Timer>();
    for (std::uint32_t what = 0; what < 20; ++what) {
        timers.by_frame.emplace(what % 2, what);
        timers.sorted.insert({what % 2, what});
        timers.queue.push({what % 2, what});
        const Hash hash = held.store.end_frame();
        BOOST_REQUIRE(held.store.rewind(held.store.frame()));
        BOOST_REQUIRE(held.store.hash() == hash);
        Held<Timers> other;
        BOOST_REQUIRE(other.store.load(held.store.save()));
        BOOST_REQUIRE(other.store.hash() == hash);
    }
}

template <bool Later>
struct RepeatedNames {
    std::array<Order, 3> orders{};
    std::uint8_t added = 5;

    template <class Archive>
    void serialize(Archive& archive) {
        if (Later) archive(CEREAL_NVP(added));
        for (Order& order : orders) archive(CEREAL_NVP(order));
    }
};

BOOST_AUTO_TEST_CASE(fields_of_one_name_keep_their_own_values) {
    const Held<RepeatedNames<false>> old({{{{1}, {2}, {3}}}});
    BOOST_TEST(old.store.image().fields.at("it.order(2).target") == "2");
    Held<RepeatedNames<false>> same;
    BOOST_REQUIRE(same.store.load(old.store.save()));
    BOOST_TEST(same.bytes() == old.bytes());
    Held<RepeatedNames<true>> later;
    BOOST_REQUIRE(later.store.load(old.store.save()));
    BOOST_TEST(later.bytes() == (Bytes{5, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0}));
}

struct Reversed {
    std::uint8_t a = 1;
    std::uint8_t b = 2;

    LOCKSTOW_SERIALIZE(b, a)
};
struct Partial {
    std::uint8_t a = 3;
    std::uint8_t cache = 4;

    LOCKSTOW_SERIALIZE(a)
};
struct Branching {
    std::uint8_t alive = 1;
    std::uint8_t health = 6;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(alive));
        if (alive != 0) archive(CEREAL_NVP(health));
    }
};
enum class Coded : std::uint8_t { one = 1 };
template <class Archive>
std::uint8_t save_minimal(const Archive& /*archive*/, const Coded& value) {
    return static_cast<std::uint8_t>(static_cast<unsigned>(value) + 100);
}
template <class Archive>
void load_minimal(const Archive& /*archive*/, Coded& value, const std::uint8_t& stored) {
    value = static_cast<Coded>(stored - 100);
}
struct NotWhole {
    std::array<Reversed, 2> reversed;
    std::array<Partial, 2> partial;
    std::array<Branching, 3> branching;
    std::array<Coded, 2> coded{Coded::one, Coded::one};

    LOCKSTOW_SERIALIZE(reversed, partial, branching, coded)
};

BOOST_AUTO_TEST_CASE(only_a_value_that_lists_all_its_bytes_in_order_is_copied_whole) {
    const std::array<Unit, 3> units{};
    BOOST_TEST(detail::can_copy_whole<detail::BytesSaver>(units));

    Held<NotWhole> held;
    held.value.branching[1].alive = 0;
    const Bytes expected{2, 1, 2, 1, 3, 3, 1, 6, 0, 1, 6, 101, 101};
    BOOST_TEST(held.bytes() == expected);
    held.store.end_frame();
    held.value.branching[1] = {1, 9};
    held.value.partial[1] = {8, 9};
    BOOST_REQUIRE(held.store.rewind(Frame{1}));
    BOOST_TEST(held.bytes() == expected);
    BOOST_TEST(held.value.partial[1].cache == 9);
    BOOST_TEST(held.value.branching[1].health == 9);
}

struct Army {
    std::vector<Unit> units;

    LOCKSTOW_SERIALIZE(units)
};

BOOST_AUTO_TEST_CASE(a_snapshot_holds_a_layout_and_no_text) {
    const Held<Army> held({std::vector<Unit>(1000)});
    BOOST_TEST(held.store.save().size() < 1000 * sizeof(Unit) + 250);
    BOOST_TEST(held.store.image().fields.at("it.units[999].ammo[1]") == "0");
    BOOST_TEST(held.store.image().fields.at("it.units.size") == "1000");
}

struct Soldier {
    std::int64_t life = 0;
    std::uint8_t rank = 2;

    LOCKSTOW_SERIALIZE(life, rank)
};
struct LaterArmy {
    std::vector<Soldier> soldiers;

    LOCKSTOW_SERIALIZE(soldiers)
};

BOOST_AUTO_TEST_CASE(a_later_layout_follows_earlier_names_and_reports_the_rest) {
    const Held<Army> old({{Unit{.health = -7}, Unit{.health = 8}}});
    Held<LaterArmy> later;
    later.store.add_earlier_name("it.soldiers", "units");
    later.store.add_earlier_name("it.soldiers[].life", "health");
    LoadReport report;
    BOOST_TEST((later.store.load(old.store.save(), {.report = &report}).error().code == ErrorCode::data_loss));
    BOOST_TEST(later.value.soldiers.empty());
    BOOST_TEST(report.passed_over.size() == 5U);
    BOOST_TEST(report.passed_over.front() == "it.soldiers[].ammo[]");
    BOOST_TEST(report.defaulted == std::vector<std::string>{"it.soldiers[].rank"});

    BOOST_REQUIRE(later.store.load(old.store.save(), {.allow_loss = true}));
    BOOST_TEST(later.value.soldiers.at(0).life == -7);
    BOOST_TEST(later.value.soldiers.at(1).life == 8);
    BOOST_TEST(later.value.soldiers.at(1).rank == 2);
}

struct LaterOrder {
    std::uint32_t target = 0;
    std::optional<std::uint8_t> deadline;
    std::optional<std::uint8_t> retries = 3;
    std::variant<std::uint8_t, std::string> note = "none";

    LOCKSTOW_SERIALIZE(target, deadline, retries, note)
};

BOOST_AUTO_TEST_CASE(an_optional_or_a_variant_added_to_the_elements_of_a_list_gets_its_default) {
    const Held<std::vector<Order>> old({{4}, {5}});
    Held<std::vector<LaterOrder>> later;
    LoadReport report;
    BOOST_REQUIRE(later.store.load(old.store.save(), {.report = &report}));
    const Held<std::vector<LaterOrder>> expected({{.target = 4}, {.target = 5}});
    BOOST_TEST(later.bytes() == expected.bytes());
    BOOST_TEST(report.defaulted == (std::vector<std::string>{"it[].deadline", "it[].note", "it[].retries"}));

    StateImage untagged = expected.store.image();
    BOOST_REQUIRE(untagged.fields.erase("it[1].retries.nullopt") == 1U);
    BOOST_TEST(later.store.load(untagged.to_snapshot()).error().message ==
               "it: the stored [1].retries.nullopt does not fit its field");
}

struct LaterEntry {
    std::uint32_t target;
    std::uint32_t without_initialiser;
    std::chrono::duration<std::int32_t> wait{5};
    std::bitset<4> flags{3};

    LOCKSTOW_SERIALIZE(target, without_initialiser, wait, flags)
};

BOOST_AUTO_TEST_CASE(what_was_not_stored_of_a_maps_entry_is_its_default_or_zero) {
    const Held<std::map<std::uint32_t, Order>> old({{1, {4}}, {2, {5}}});
    Held<std::map<std::uint32_t, LaterEntry>> later;
    BOOST_REQUIRE(later.store.load(old.store.save()));
    const Held<std::map<std::uint32_t, LaterEntry>> expected({{1, {4, 0}}, {2, {5, 0}}});
    BOOST_TEST(later.bytes() == expected.bytes());

    Held<std::map<std::uint32_t, std::uint32_t>> numbers;
    StateImage damaged = decltype(numbers)({{1, 10}, {2, 20}, {3, 30}}).store.image();
    BOOST_REQUIRE(damaged.fields.erase("it[1].value") + damaged.fields.erase("it[2].key") == 2U);
    BOOST_REQUIRE(numbers.store.load(damaged.to_snapshot()));
    BOOST_CHECK(numbers.value == (std::map<std::uint32_t, std::uint32_t>{{0, 30}, {1, 10}, {2, 0}}));
}

BOOST_AUTO_TEST_SUITE_END()
