#include "world_fixture.hpp"

#include <lockstow/sim/core/table.hpp>

namespace lockstow::test {

struct Fame {
    std::uint32_t points = 0;

    LOCKSTOW_SERIALIZE(points)
};

struct NoShields final : Predicates {
    [[nodiscard]] bool accepts(ActorId /*actor*/, ContainerId /*container*/, ItemId item) const override {
        return item != id_of<ItemId>("shield");
    }
};

/// A world beside a table of the game's, and a second world that is given only the command log.
struct Barter {
    Barter() {
        store.start();
        world.apply(*parse_command(world, "spawn hero knight player 0"));
        world.apply(*parse_command(world, "spawn rival knight player 1"));
        world.apply(Give{first_actor, potion, 3});
        end_frame();
    }

    /// Gives the frame's entries, once they have been seen to replay.
    std::vector<LoggedCommand> end_frame() {
        world.end_frame();
        std::vector<LoggedCommand> entries;
        for (ByteReader in(store.latest_logs().commands.span()); !in.done();) {
            BOOST_REQUIRE(read_logged(in, entries.emplace_back()));
            replayed.apply_logged(entries.back());
        }
        replayed.end_frame();
        const FrameLogs& again = replayed.store().latest_logs();
        BOOST_TEST(to_bytes(again.outcomes.span()) == to_bytes(store.latest_logs().outcomes.span()));
        BOOST_TEST(to_bytes(again.events.span()) == to_bytes(store.latest_logs().events.span()));
        BOOST_TEST(again.outcomes.size() == entries.size());
        for (const ActorId actor : {first_actor, second_actor})
            BOOST_TEST(belongings(replayed, actor) == belongings(world, actor));
        return entries;
    }

    /// Trades a potion for a sword and a point of fame.
    void barter(Transaction& deal) {
        deal.apply(Consume{first_actor, potion, 1});
        ++fame.edit().points;
        deal.apply(Give{first_actor, sword});
    }

    ItemId potion = id_of<ItemId>("potion");
    ItemId sword = id_of<ItemId>("sword");
    ContentPtr content = armoury();
    Store store;
    World world{store, content, {.players = 2}};
    Single<Fame> fame{store, "fame"};
    World replayed{content, {.players = 2}};
};

BOOST_FIXTURE_TEST_SUITE(transactions, Barter)

BOOST_AUTO_TEST_CASE(all_of_a_transaction_is_kept_and_its_label_is_the_cause) {
    BOOST_TEST(print_outcome(world.transact({"barter"}, [&](Transaction& deal) { barter(deal); })) == "ok");
    BOOST_TEST(world.count(first_actor, potion) == 2U);
    BOOST_TEST(world.count(first_actor, sword) == 1U);
    BOOST_TEST(fame->points == 1U);
    BOOST_TEST((*world.latest_events().begin()).item.value == potion.value);
    const std::vector<LoggedCommand> log = end_frame();
    BOOST_REQUIRE(log.size() == 1U);
    BOOST_TEST(log[0].steps.size() == 2U);

    const FrameChanges changes = store.changes_of(Frame{1});
    BOOST_REQUIRE(!changes.rows.empty());
    for (const RowWrite& write : changes.rows) BOOST_TEST(changes.causes[write.cause] == "barter");
}

BOOST_AUTO_TEST_CASE(a_refused_transaction_leaves_only_its_entry_in_the_log) {
    const Hash before = world.hash();
    const Outcome outcome = world.transact({"barter"}, [&](Transaction& deal) {
        barter(deal);
        BOOST_TEST(!deal.refused());
        deal.apply(Consume{first_actor, potion, 9});
        BOOST_TEST(deal.refused());
        BOOST_TEST(print_outcome(deal.apply(Give{first_actor, sword})) == "refused bad_count");
        deal.refuse(Refusal::busy);
    });
    BOOST_TEST(print_outcome(outcome) == "refused bad_count");
    BOOST_TEST(world.hash() == before);
    BOOST_TEST((world.events().begin() == world.events().end()));
    const std::vector<LoggedCommand> log = end_frame();
    BOOST_REQUIRE(log.size() == 1U);
    BOOST_TEST(log[0].transaction->label == "barter");
    BOOST_TEST(log[0].steps.size() == 4U);
}

BOOST_AUTO_TEST_CASE(the_games_own_refusal_is_replayed_without_the_game) {
    const Hash before = world.hash();
    const Outcome outcome = world.transact({"barter"}, [&](Transaction& deal) {
        barter(deal);
        deal.refuse(Refusal::not_ready);
        deal.apply(Consume{first_actor, potion, 9});
    });
    BOOST_TEST(print_outcome(outcome) == "refused not_ready");
    BOOST_TEST(world.hash() == before);
    end_frame();
}

BOOST_AUTO_TEST_CASE(each_command_keeps_the_answers_of_the_games_predicates) {
    const NoShields predicates;
    world.set_predicates(&predicates);
    BOOST_TEST(!world.transact({"gift"}, [&](Transaction& deal) {
        barter(deal);
        deal.apply(Give{first_actor, id_of<ItemId>("shield")});
    }));
    const std::vector<LoggedCommand> log = end_frame();
    BOOST_TEST(!log.at(0).steps.at(2).answers.empty());

    ByteWriter rewritten;
    write_logged(rewritten, log[0]);
    BOOST_TEST(to_bytes(rewritten.span()) == to_bytes(store.latest_logs().commands.span()));
    for (std::size_t size = 0; size < rewritten.size(); ++size) {
        ByteReader cut(rewritten.span().first(size));
        LoggedCommand entry;
        BOOST_TEST(!read_logged(cut, entry));
    }
}

BOOST_AUTO_TEST_CASE(a_players_transaction_obeys_ownership) {
    const auto outcome = [&](Player player, ActorId actor, const Command& command) {
        return print_outcome(world.transact({"order", player, actor}, [&](Transaction& deal) { deal.apply(command); }));
    };
    const Give gift{first_actor, sword};
    BOOST_TEST(outcome(Player{1}, first_actor, gift) == "refused not_owner");
    BOOST_TEST(outcome(Player{2}, first_actor, gift) == "refused no_such_player");
    BOOST_TEST(outcome(Player{0}, ActorId{9}, gift) == "refused no_such_actor");
    BOOST_TEST(outcome(Player{1}, second_actor, Drop{first_actor, potion}) == "refused not_owner");
    BOOST_TEST(world.count(first_actor, sword) == 0U);
    BOOST_TEST(outcome(Player{0}, first_actor, gift) == "ok");
    end_frame();
}

BOOST_AUTO_TEST_CASE(a_preview_changes_nothing_and_logs_nothing) {
    const Hash before = world.hash();
    const World& seen = world;
    BOOST_TEST(print_outcome(seen.preview_transaction({"barter"}, [&](Transaction& deal) { barter(deal); })) == "ok");
    const auto greedy = [&](Transaction& deal) {
        for (int i = 0; i < 4; ++i) deal.apply(Consume{first_actor, potion, 1});
    };
    BOOST_TEST(print_outcome(seen.preview_transaction({"greed"}, greedy)) == "refused no_such_stack");
    BOOST_TEST(world.hash() == before);
    BOOST_TEST(end_frame().empty());
}

BOOST_AUTO_TEST_CASE(an_inner_transaction_is_part_of_the_outer_and_a_rehearsal_is_not) {
    const auto inner = [&](Transaction& deal) { barter(deal); };
    BOOST_TEST(!world.transact({"outer"}, [&](Transaction& /*deal*/) {
        world.transact({"mine", Player{0}, first_actor}, inner);
        world.transact({"theirs", Player{0}, second_actor}, inner);
    }));
    BOOST_TEST(fame->points == 0U);

    BOOST_TEST(print_outcome(world.transact({"outer"}, [&](Transaction& /*deal*/) {
                   world.rehearse([&] { world.apply(Consume{first_actor, potion, 9}); });
                   world.transact({"inner"}, inner);
               })) == "ok");
    BOOST_TEST(fame->points == 1U);
    end_frame();
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
