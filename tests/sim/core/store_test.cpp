#include <lockstow/sim/core/diff.hpp>

#include <boost/test/unit_test.hpp>

#include <set>

#include "assertion_in.hpp"
#include "sample_state.hpp"

BOOST_AUTO_TEST_SUITE(store_suite)

using namespace lockstow;
using namespace lockstow::test;

BOOST_AUTO_TEST_CASE(the_running_hash_equals_one_from_scratch) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        SampleState state;
        for (int frame = 0; frame < 300; ++frame) {
            const Hash hash = state.play_frame(seed);
            BOOST_REQUIRE(hash == state.store.hash_from_scratch());
        }
        BOOST_TEST(!state.store.audit_all().has_value());
    }
}

BOOST_AUTO_TEST_CASE(an_empty_table_and_the_frame_number_add_nothing) {
    SampleState state;
    BOOST_TEST(state.store.end_frame() == 0U);
    state.units.insert(1);
    const Hash hash = state.store.end_frame();
    BOOST_TEST(hash != 0U);
    BOOST_TEST(state.store.end_frame() == hash);
    state.units.erase(1);
    BOOST_TEST(state.store.end_frame() == 0U);
}

BOOST_AUTO_TEST_CASE(changing_any_one_field_changes_the_hash_and_is_named) {
    SampleState state;
    for (int frame = 0; frame < 200; ++frame) state.play_frame(7);
    const StateImage original = state.store.image();
    std::set<Hash> hashes{state.store.hash()};
    const auto fields = list_fields(original, Naming());
    BOOST_REQUIRE(fields.size() > 50U);
    for (const NamedField& named : fields) {
        StateImage changed = original;
        const std::size_t table = *changed.table_index(named.place.table);
        const FieldSchema& field = *changed.schema[table].field(named.place.field);
        Bytes& row = changed.tables[table][named.place.key];
        field.write(row, field.read(row) ^ 1U);
        BOOST_REQUIRE(state.store.load(changed.to_snapshot()));
        BOOST_TEST(hashes.insert(state.store.hash()).second);
        const auto differences = diff_states(original, state.store.image(), Naming(), Naming());
        BOOST_REQUIRE(differences.size() == 1U);
        BOOST_TEST(differences[0].path == named.path);
        BOOST_TEST(*differences[0].a == named.value);
    }
}

template <std::size_t Words>
struct WideRow {
    std::array<std::uint32_t, Words> words{};

    LOCKSTOW_SERIALIZE(words)
};

template <std::size_t Words>
void check_small_states() {
    for (const std::size_t word : {std::size_t{0}, Words - 1}) {
        Store store;
        Table<std::uint32_t, WideRow<Words>> table(store, "rows");
        for (std::uint32_t key = 0; key < 4; ++key) table.insert(key);
        std::vector<Hash> hashes;
        for (std::uint32_t state = 0; state < 65536; ++state) {
            for (std::uint32_t key = 0; key < 4; ++key) table.edit(key).words[word] = (state >> (4 * key)) & 15U;
            hashes.push_back(store.end_frame());
        }
        std::sort(hashes.begin(), hashes.end());
        BOOST_TEST((std::adjacent_find(hashes.begin(), hashes.end()) == hashes.end()), Words * 4 << "-byte rows");
    }
}

BOOST_AUTO_TEST_CASE(all_states_of_four_small_valued_rows_hash_differently) {
    []<std::size_t... Index>(std::index_sequence<Index...>) { (check_small_states<Index + 1>(), ...); }
    (std::make_index_sequence<16>{});
}

BOOST_AUTO_TEST_CASE(a_rewind_and_the_same_inputs_give_the_same_hashes) {
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        SampleState straight;
        std::vector<Hash> hashes(200);
        for (Hash& hash : hashes) hash = straight.play_frame(seed);

        SampleState state;
        Random random = Random::stream(seed, "rewinds");
        while (state.store.frame().value < 200) {
            const Frame frame = state.store.frame();
            for (std::uint64_t wrong = random.below(9); wrong > 0; --wrong) state.play_frame(seed + 1000);
            state.write_some(random);
            BOOST_REQUIRE(state.store.rewind(frame));
            BOOST_REQUIRE(state.play_frame(seed) == hashes[frame.value]);
        }
        BOOST_TEST(state.store.save() == straight.store.save());
    }
}

BOOST_AUTO_TEST_CASE(history_is_bounded_and_can_be_resized) {
    SampleState state;
    std::vector<Hash> hashes(40);
    for (Hash& hash : hashes) hash = state.play_frame(1);
    BOOST_TEST(!state.store.rewind(Frame{23}));
    BOOST_TEST(!state.store.rewind(Frame{41}));
    state.store.keep_history(100);
    for (int frame = 0; frame < 40; ++frame) state.play_frame(1);
    BOOST_TEST(state.store.hash_of(Frame{30}) == hashes[30]);
    BOOST_REQUIRE(state.store.rewind(Frame{24}));
    BOOST_TEST(state.store.hash() == hashes[23]);
}

struct Ping {
    static constexpr std::uint16_t event_type = 1;
    std::uint32_t number;
};

BOOST_AUTO_TEST_CASE(a_savepoint_takes_back_rows_streams_and_events) {
    SampleState state;
    state.units.insert(1);
    state.store.emit(Ping{1});
    const Bytes before = state.store.save();
    {
        Savepoint savepoint(state.store);
        state.units.edit(1).health = 5;
        state.dice.edit().random.next();
        state.trail.resize(3);
        state.store.emit(Ping{2});
        savepoint.undo();
    }
    BOOST_TEST(state.store.save() == before);
    std::vector<std::uint32_t> seen;
    for (const Ping ping : state.store.events<Ping>()) {
        seen.push_back(ping.number);
        if (ping.number < 100) state.store.emit(Ping{ping.number + 1});
    }
    BOOST_TEST(seen.size() == 100U);
    BOOST_TEST(seen.back() == 100U);
}

BOOST_AUTO_TEST_CASE(changes_and_images_retrace_history) {
    SampleState state;
    std::vector<StateImage> images{state.store.image()};
    for (int frame = 0; frame < 16; ++frame) {
        state.play_frame(3);
        images.push_back(state.store.image());
    }
    StateImage mirror = images[0];
    for (std::uint32_t frame = 0; frame < 16; ++frame) {
        BOOST_TEST(state.store.image(Frame{frame}).to_snapshot() == images[frame].to_snapshot());
        BOOST_REQUIRE(mirror.apply(state.store.changes_of(Frame{frame})));
        BOOST_TEST((mirror.tables == images[frame + 1].tables));
    }
    BOOST_REQUIRE(mirror.undo(state.store.changes_of(Frame{15})));
    BOOST_TEST((mirror.tables == images[15].tables));
}

BOOST_AUTO_TEST_CASE(a_fields_cause_is_its_last_writer) {
    SampleState state;
    state.units.insert(1);
    state.store.end_frame();
    {
        const Savepoint label(state.store, "combat");
        state.units.edit(1).health = 1;
    }
    {
        const Savepoint label(state.store, "movement");
        state.units.edit(1).position.x = Fixed::from_int(2);
    }
    state.units.edit(1).flying = true;
    state.store.end_frame();
    const FrameChanges changes = state.store.changes_of(Frame{1});
    const auto writer = [&](const char* field) {
        return last_writer(changes, state.store.schema(), {"units", 1, field}).value_or("nobody");
    };
    BOOST_TEST(writer("health") == "combat");
    BOOST_TEST(writer("position.x") == "movement");
    BOOST_TEST(writer("flying") == "step");
    BOOST_TEST(writer("mood") == "nobody");
}

BOOST_AUTO_TEST_CASE(the_rolling_audit_finds_a_write_that_bypassed_the_table) {
    for (std::uint32_t victim = 0; victim < 70; ++victim) {
        SampleState state;
        for (std::uint32_t key = 0; key < 70; ++key) {
            state.units.insert(key);
            state.orders.insert(key / 2, key);
        }
        state.store.end_frame();
        const bool child = victim % 3 == 0;
        if (child) const_cast<Order*>(state.orders.find(victim / 2, victim))->target = 9;
        if (!child) const_cast<Unit&>(state.units[victim]).health = 9;
        for (int frame = 0; frame < 100; ++frame) state.store.end_frame();
        BOOST_REQUIRE(state.store.audit_fault().has_value());
        BOOST_TEST(state.store.audit_fault()->table == (child ? "orders" : "units"));
        BOOST_TEST(static_cast<std::uint32_t>(state.store.audit_fault()->key) == victim);
    }
}

BOOST_AUTO_TEST_CASE(a_table_holds_what_a_map_would) {
    // Keys that are far apart, close together, and close enough that the directory changes how it finds them.
    for (const std::uint64_t spacing : {0x0123'4567'89ABULL, 1ULL, 37ULL, 150ULL}) {
        Store store;
        Table<std::uint64_t, Order> table(store, "rows");
        std::map<std::uint64_t, std::uint32_t> model;
        Random random = Random::stream(5, "keys");
        for (std::uint32_t step = 0; step < 20000; ++step) {
            const std::uint64_t key = random.below(700) * spacing;
            BOOST_REQUIRE(table.erase(key) == (model.count(key) != 0));
            if (model.erase(key) == 0) table.insert(key, {model[key] = step});
        }
        std::vector<std::pair<const std::uint64_t, std::uint32_t>> rows;
        table.for_each([&](std::uint64_t key, const Order& row) { rows.emplace_back(key, row.target); });
        BOOST_TEST(std::equal(rows.begin(), rows.end(), model.begin(), model.end()));
    }
}

BOOST_AUTO_TEST_CASE(a_failed_load_leaves_the_open_frame_to_be_hashed_and_undone) {
    struct Refuser final : StoreClient {
        Status validate() override { return Error{"no"}; }
    } refuser;
    SampleState state;
    state.store.add_client(refuser);
    const Hash first = state.play_frame(1);
    const Bytes snapshot = state.store.save();
    state.units.insert(1000);
    BOOST_REQUIRE(!state.store.load(snapshot));
    state.units.edit(1000).health = 1;
    const Hash second = state.store.end_frame();
    BOOST_TEST(second == state.store.hash_from_scratch());
    BOOST_REQUIRE(state.store.rewind(Frame{1}));
    BOOST_TEST(state.store.hash() == first);
}

BOOST_AUTO_TEST_CASE(a_write_that_bypassed_the_table_is_found_when_the_row_is_next_written) {
    for (const std::uint32_t rows : {10U, 500U}) {
        SampleState state;
        for (std::uint32_t key = 0; key < rows; ++key) state.units.insert(key);
        state.store.start();
        // A frame with many writes checks a share of them, so it may take some frames.
        for (std::uint32_t frame = 0; frame < (rows == 10 ? 1 : 32); ++frame) {
            ++const_cast<Unit&>(state.units[rows - 1]).health;
            for (std::uint32_t key = 0; key < rows; ++key) --state.units.edit(key).health;
            BOOST_REQUIRE(state.store.end_frame() == state.store.hash_from_scratch());
        }
        BOOST_REQUIRE(state.store.audit_fault().has_value());
        BOOST_TEST(state.store.audit_fault()->key == rows - 1);
    }
}

BOOST_FIXTURE_TEST_CASE(a_mistake_with_a_row_names_its_table_and_key, SampleState) {
    const Unit copy = units.insert(3);
    orders.insert(4, 5);
    const auto entry = orders.of(4).front();
    BOOST_TEST(assertion_in([&] { units.edit(7); }).starts_with("units[7]: the table has no such row"));
    BOOST_TEST(assertion_in([&] { orders.edit(4, 6); }).starts_with("orders[4][6]: the table has no such row"));
    BOOST_TEST(assertion_in([&] { units.edit(3, copy); }).starts_with("units[3]: edit was given a copy"));
    BOOST_TEST(
        assertion_in([&] { orders.edit(4, orders.of(4), entry); }).starts_with("orders[4][5]: the entry is a copy"));
    BOOST_TEST(assertion_in([&] { units.insert(3); }).starts_with("units[3]: the table has this row already"));
}

BOOST_AUTO_TEST_SUITE_END()
