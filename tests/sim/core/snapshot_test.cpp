#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>
#include <lockstow/sim/core/diff.hpp>
#include <lockstow/sim/core/wire.hpp>

#include <boost/test/unit_test.hpp>

#include "sample_state.hpp"

BOOST_AUTO_TEST_SUITE(snapshot_suite)

using namespace lockstow;
using namespace lockstow::test;

struct PlayedState : SampleState {
    PlayedState() {
        for (int frame = 0; frame < 60; ++frame) play_frame(2);
    }
};

BOOST_FIXTURE_TEST_CASE(a_snapshot_gives_the_same_state_and_future, PlayedState) {
    SampleState loaded;
    SampleState restored;
    restored.play_frame(9);
    Bytes padded(store.save_size() + 100);
    BOOST_TEST(store.save(std::span(padded).first(store.save_size() - 1)) == 0U);
    BOOST_TEST(store.save(padded) == store.save_size());
    BOOST_REQUIRE(loaded.store.load(store.save()));
    BOOST_REQUIRE(restored.store.restore(padded));
    for (int frame = 0; frame < 50; ++frame) {
        const Hash hash = play_frame(2);
        BOOST_TEST(loaded.play_frame(2) == hash);
        BOOST_TEST(restored.play_frame(2) == hash);
    }
}

BOOST_FIXTURE_TEST_CASE(a_cut_or_flipped_snapshot_is_refused_and_changes_nothing, PlayedState) {
    const Bytes good = store.save();
    for (std::size_t at = 0; at < good.size(); ++at) {
        Bytes flipped = good;
        flipped[at] ^= static_cast<std::uint8_t>(1U << (at % 8));
        BOOST_REQUIRE(!store.load(flipped));
        BOOST_REQUIRE(!store.restore(ByteSpan(good).first(at)));
    }
    BOOST_TEST(store.save() == good);
}

BOOST_FIXTURE_TEST_CASE(damage_behind_a_good_checksum_is_refused_or_loads_soundly, PlayedState) {
    const Bytes good = store.save();
    int refused = 0;
    for (std::size_t at = sizeof(detail::SnapshotHeader); at < good.size(); ++at) {
        Bytes bad = good;
        bad[at] ^= 0x82U;
        detail::close_snapshot(detail::open_snapshot(good)->header, bad);
        SampleState other;
        refused += other.store.load(bad) ? 0 : 1;
        const Hash hash = other.store.end_frame();
        BOOST_REQUIRE(hash == other.store.hash_from_scratch());
    }
    BOOST_TEST(refused > 100);
}

BOOST_FIXTURE_TEST_CASE(a_load_that_fails_validation_keeps_state_and_history, PlayedState) {
    struct Picky : StoreClient {
        Status validate() override { return Error{"no"}; }
    } picky;
    store.add_client(picky);
    const Bytes before = store.save();
    const Hash earlier = store.hash_of(Frame{55});
    BOOST_TEST(store.load(SampleState().store.save()).error().message == "no");
    BOOST_TEST(store.save() == before);
    BOOST_REQUIRE(store.rewind(Frame{56}));
    BOOST_TEST(store.hash_from_scratch() == earlier);
}

enum class LaterMood : std::uint8_t { bored, angry, calm };
constexpr auto enum_names(LaterMood /*mood*/) { return std::to_array<std::string_view>({"bored", "angry", "calm"}); }

struct LaterUnit {
    std::int16_t health = 0;
    std::uint8_t armour = 7;
    LaterMood mood = LaterMood::bored;

    LOCKSTOW_SERIALIZE(health, armour, mood)
};

BOOST_AUTO_TEST_CASE(stored_state_loads_by_field_name) {
    SampleState old;
    old.units.insert(4).health = -30;
    old.orders.insert(1, 1);
    Store store;
    const Table<std::uint32_t, LaterUnit> units(store, "units");
    LoadReport report;
    BOOST_TEST((store.load(old.store.save()).error().code == ErrorCode::data_loss));
    BOOST_TEST(units.size() == 0U);
    BOOST_REQUIRE(store.load(old.store.save(), {.allow_loss = true, .report = &report}));
    using Paths = std::vector<std::string>;
    BOOST_TEST(report.passed_over ==
               (Paths{"orders", "units.ammo[]", "units.flying", "units.position.x", "units.position.y"}));
    BOOST_TEST(report.defaulted == Paths{"units.armour"});
    BOOST_TEST(units[4].health == -30);
    BOOST_TEST(units[4].armour == 7);
    BOOST_TEST((units[4].mood == LaterMood::calm));
    for (const auto& difference : diff_states(old.store.image(), store.image(), Naming(), Naming())) {
        BOOST_TEST(difference.layout, difference.path);
    }

    old.units.edit(4).health = 40000;
    BOOST_TEST(store.load(old.store.save()).error().message == "table units: a stored health does not fit its field");
}

struct RenamedOrder {
    std::uint32_t goal = 0;

    LOCKSTOW_SERIALIZE(goal)
};

BOOST_AUTO_TEST_CASE(a_renamed_table_or_field_loads_once_it_has_its_earlier_name) {
    SampleState old;
    old.orders.insert(1, 2).target = 9;
    Store store;
    const ChildTable<std::uint32_t, std::uint32_t, RenamedOrder> tasks(store, "tasks");
    BOOST_TEST(
        store.load(old.store.save()).error().message.starts_with("this build has no place for the stored orders;"));
    store.add_earlier_name("tasks", "orders");
    BOOST_TEST(store.load(old.store.save()).error().message.find("orders.target;") != std::string::npos);
    store.add_earlier_name("tasks.goal", "target");
    BOOST_REQUIRE(store.load(old.store.save()));
    BOOST_TEST(tasks.find(1, 2)->goal == 9U);
}

struct Message {
    std::int32_t number = 0;
    std::optional<Mood> mood;
    std::variant<bool, std::string> choice;
    std::map<std::string, std::vector<Fixed>> lists;

    LOCKSTOW_SERIALIZE(number, mood, choice, lists)
    bool operator==(const Message&) const = default;
};

BOOST_AUTO_TEST_CASE(the_wire_form_round_trips_and_refuses_what_is_out_of_range) {
    const Message message{INT32_MIN, Mood::angry, std::string("x"), {{"a", {Fixed::min(), Fixed::max()}}}};
    BOOST_TEST((decoded<Message>(encoded(message)) == message));
    BOOST_TEST(!decoded<bool>(Bytes{2}).has_value());
    BOOST_TEST(!decoded<Mood>(Bytes{2}).has_value());
    BOOST_TEST(!decoded<std::uint16_t>(encoded(std::uint32_t{65536})).has_value());
    BOOST_TEST(!decoded<std::vector<Fixed>>(encoded(UINT64_MAX)).has_value());
    BOOST_TEST(!decoded<bool>(Bytes{1, 0}).has_value());
}

BOOST_AUTO_TEST_CASE(a_snapshot_from_past_the_longest_match_is_refused) {
    SampleState state;
    StateImage late = state.store.image();
    late.frames_run = FrameCount::after(max_frames_run);
    BOOST_TEST(state.store.load(late.to_snapshot()).error().message ==
               "the snapshot is of frame 4000000001, and a match has at most 4000000000");
    late.frames_run = FrameCount::before(max_frames_run);
    BOOST_TEST(static_cast<bool>(state.store.load(late.to_snapshot())));
}

BOOST_AUTO_TEST_SUITE_END()
