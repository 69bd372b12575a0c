#include <lockstow/net/detail/delivery/byte_queue.hpp>
#include <lockstow/net/detail/delivery/courier.hpp>
#include <lockstow/net/detail/messages.hpp>
#include <lockstow/net/detail/transfer/state_saver.hpp>
#include <lockstow/replay/reader.hpp>
#include <lockstow/sim/core/cereal_object.hpp>
#include <lockstow/sim/core/detail/snapshot/trial_run.hpp>

#include <boost/test/unit_test.hpp>

#include <filesystem>

#include "match.hpp"

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(large_state)

/// Every kind of state, and random writes to all of it. Each of its owners has a number, and four things.
struct Estate final : Game, StoreClient {
    struct Value {
        std::uint64_t bits = 0;

        LOCKSTOW_SERIALIZE(bits)
    };
    /// Names a thing's mark after the number of the thing's owner, which takes rows that no frame wrote.
    struct OwnerNaming final : Naming {
        explicit OwnerNaming(std::size_t& rows) : rows_seen(rows) {}
        [[nodiscard]] std::string row(const StateImage& state, const TableSchema& table,
                                      std::uint64_t key) const override {
            rows_seen = 0;
            for (const RowImages& rows : state.tables) rows_seen += rows.size();
            for (const auto& [thing, bytes] : state.tables[*state.table_index("things")]) {
                if (table.name != "marks" || (thing & UINT32_MAX) != key) continue;
                return "owner" + std::to_string(state.read("owners", thing >> 32U, "bits").value_or(0));
            }
            return Naming::row(state, table, key);
        }

        std::size_t& rows_seen;
    };

    static constexpr std::uint32_t first_thing = 1'000'000;

    Estate(std::uint32_t owner_count, std::uint32_t ground_bytes) {
        attach_object(store(), "purse", purse);
        store().add_client(*this);
        for (std::uint32_t owner = 0; owner < owner_count; ++owner) {
            owners.insert(owner).bits = owner + 7;
            for (std::uint32_t thing = 0; thing < 4; ++thing) things.insert(owner, first_thing + 4 * owner + thing);
        }
        ground.resize(ground_bytes / sizeof(Value));
        store().start();
    }

    [[nodiscard]] GameInfo info() const override { return {"estate"}; }
    [[nodiscard]] std::unique_ptr<Naming> naming() const override { return std::make_unique<OwnerNaming>(rows_named); }
    void rebuild_indexes() override { ++loads; }
    Hash play() { return advance(std::span<const Input>()); }

    void step(const Inputs& /*inputs*/) override {
        Random random = Random::stream(store().frame().value, "estate");
        for (int write = 0; write < 6; ++write) {
            const Savepoint label(store(), "trade");
            const auto owner = static_cast<std::uint32_t>(random.below(8));
            const auto thing = static_cast<std::uint32_t>(random.below(3));
            if (things.find(owner, thing) == nullptr) {
                things.insert(owner, thing).bits = random.next();
            } else if (random.chance(1, 2)) {
                things.erase(owner, thing);
            } else {
                ++things.edit(owner, thing).bits;
            }
            for (Table<std::uint32_t, Value>* const table : {&owners, &index}) {
                if (table->find(owner) == nullptr) table->insert(owner);
                table->edit(owner).bits += random.next();
                if (random.chance(1, 3)) table->erase(owner);
            }
        }
        if (digs) {
            ground.resize(ground.size() + 2 - static_cast<std::size_t>(random.below(5)));
            ground.edit()[static_cast<std::size_t>(random.below(ground.size()))].bits = random.next();
        }
        ++purse.bits;
        if (store().frame() != fault) return;
        const Savepoint label(store(), "slip");
        marks.insert(first_thing + 4 * 5000 + 1).bits = 1;
    }

    Table<std::uint32_t, Value> owners{store(), "owners"};
    BulkTable<Value> ground{store(), "ground"};
    ChildTable<std::uint32_t, std::uint32_t, Value> things{store(), "things"};
    Table<std::uint32_t, Value> marks{store(), "marks"};
    Table<std::uint32_t, Value> index{store(), "index", TableRole::index};
    Value purse;
    bool digs = true;
    std::optional<Frame> fault;
    int loads = 0;
    mutable std::size_t rows_named = 0;
};

BOOST_AUTO_TEST_CASE(a_snapshot_is_packed_within_each_budget_while_the_game_plays_on) {
    constexpr std::size_t units = 20'000;
    Estate game(1000, 100'000);
    game.store().keep_history(128);
    for (int round = 0; round < 3; ++round) {
        const Frame frame = game.store().frame();
        const Bytes expected = game.store().save(SaveFor::this_build);
        for (int ahead = 0; ahead < round; ++ahead) game.play();
        net::StatePacker packer(game.store(), frame);
        std::size_t updates = 1;
        for (net::WorkBudget budget(units); !packer.advance(budget); budget = net::WorkBudget(units), ++updates)
            game.play();
        BOOST_TEST((decompress(packer.packed().span(), expected.size()) == expected));
        // A part of a table may run over by a few rows.
        BOOST_TEST(updates >= expected.size() * net::ByteCost::packing / units * 9 / 10);
    }
}

BOOST_AUTO_TEST_CASE(a_frame_is_run_again_in_place_and_leaves_the_store_as_it_was) {
    Estate game(8, 800);
    Store& store = game.store();
    std::vector<Bytes> states{store.save()};
    for (std::uint32_t round = 0; round < 100; ++round) {
        game.play();
        states.push_back(store.save());
        const std::size_t indexed = game.index.size();
        const Frame frame = store.frame() - std::min(store.frame().value, 1 + round % 12);
        const Hash hash = store.hash_of(frame);
        {
            const detail::TrialRun trial(store, frame);
            BOOST_REQUIRE(store.save() == states[frame.value]);
            BOOST_REQUIRE(game.play() == hash);
        }
        BOOST_REQUIRE(store.save() == states.back());
        BOOST_REQUIRE(store.hash() == store.hash_from_scratch() && !store.audit_all() && game.index.size() == indexed);
        BOOST_REQUIRE(store.rewind(frame) && store.save() == states[frame.value]);
        while (store.frame().value <= round) game.play();
    }
    BOOST_TEST(game.loads == 0);
}

BOOST_AUTO_TEST_CASE(a_host_resynchronises_in_bounded_steps_and_still_names_the_field) {
    const std::filesystem::path folder = "large_desync_reports";
    std::filesystem::remove_all(folder);
    std::filesystem::create_directory(folder);
    SimNetwork network(1);
    SessionSettings settings{.report_folder = folder.string()};
    settings.end_frame = Frame{40};
    settings.policy.on_desync = OnDesync::resynchronise;
    std::array<Estate, 2> games{Estate(6000, 4U << 20U), Estate(6000, 4U << 20U)};
    games[1].fault = Frame{10};
    std::vector<Session> sessions;
    sessions.reserve(games.size());
    for (Estate& game : games) {
        // This makes the files too long to be written at once.
        Random random = Random::stream(1, "ground");
        for (Estate::Value& each : game.ground.edit().first(200'000)) each.bits = random.next();
        game.digs = false;
        sessions.emplace_back(game, MatchSetup{2}, network.add_peer(), settings);
        settings.report_folder = "";
    }

    std::optional<Desync> desync;
    std::size_t halted_updates = 0;
    std::uintmax_t written = 0;
    for (int step = 0; step < 1000 && (sessions[0].active() || sessions[1].active()); ++step) {
        network.advance(tick);
        for (Session& session : sessions) session.update(network.now());
        for (const Notice& notice : sessions[0].notices()) {
            if (const auto* const found = std::get_if<Desync>(&notice)) desync = *found;
        }
        halted_updates += !desync && sessions[0].frame() > Frame{10} ? 1U : 0U;
        const std::uintmax_t written_before = std::exchange(written, 0);
        for (const auto& file : std::filesystem::directory_iterator(folder)) written += file.file_size();
        BOOST_TEST(written - written_before <= std::uintmax_t{2} << 20U);
    }
    BOOST_TEST(name_of(sessions[1].state()) == "finished");
    BOOST_TEST((games[0].store().save() == games[1].store().save()));
    BOOST_TEST(games[0].loads == 0);
    BOOST_TEST(games[0].rows_named < 100U);
    // It makes two snapshots, reads one, and writes two files.
    BOOST_TEST(halted_updates >= games[0].store().save_size() * 27 / net::WorkBudget::an_update);

    BOOST_TEST_REQUIRE((desync && desync->fields.size() == 1U && desync->report_files.size() == 2U));
    BOOST_TEST(desync->fields[0].path == "owner5007.bits");
    BOOST_TEST(desync->cause == "slip");
    for (std::size_t side = 0; side < 2; ++side) {
        const Result<Replay> replay = Replay::open(desync->report_files[side]);
        BOOST_TEST_REQUIRE(static_cast<bool>(replay), replay.error().message);
        if (side == 0) continue;
        const Result<StateImage> after = replay->image(Frame{11});
        BOOST_TEST(after->tables[*after->table_index("marks")].size() == 1U);
        BOOST_TEST(*after->read("owners", 5999, "bits") == 6006U);
    }
    std::filesystem::remove_all(folder);
}

BOOST_AUTO_TEST_CASE(a_shared_snapshot_gives_the_bytes_of_the_whole_message) {
    Bytes bytes(100'000);
    for (std::size_t at = 0; at < bytes.size(); ++at) bytes[at] = static_cast<std::uint8_t>(at * at >> 5U);
    const net::SharedBytes snapshot(bytes);
    net::ByteQueue queue;
    for (const net::Message& message :
         {net::Message(net::Welcome{.snapshot = snapshot, .match = 5}),
          net::Message(net::Evidence{.snapshot = snapshot, .snapshot_frame = Frame{9}}),
          net::Message(net::Commit{.verdict = net::DesyncVerdict{.snapshot = snapshot, .snapshot_frame = Frame{9}}})}) {
        ByteWriter rest;
        const net::SharedPart part = net::write_without_snapshot(rest, message);
        BOOST_TEST((part.bytes.span().data() == snapshot.span().data()));
        queue.push(rest.span().first(part.offset));
        queue.push(part.bytes);
        queue.push(rest.span().subspan(part.offset));
        BOOST_TEST(same_bytes(queue.read(0, queue.size()), encoded(message)));
        queue.pop(queue.size());
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
