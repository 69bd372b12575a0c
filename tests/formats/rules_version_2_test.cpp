#include <lockstow/replay/verify.hpp>
#include <lockstow/scenario/detail/scenario.hpp>
#include <lockstow/scenario/rules_game.hpp>

#include <fmt/format.h>

#include "frozen.hpp"

// Version 2 of the rules, and of an actor's save. All of the files come from v4/tour.scn.

BOOST_AUTO_TEST_SUITE(frozen_files_of_rules_version_2)

using namespace lockstow;
using namespace lockstow::test;

constexpr ActorId hero{1};

ContentPtr tours_content() { return opened(Content::read(frozen_path("v4/content.toml"))); }

void check_the_heros_things(const World& world) {
    std::string text;
    for (const StackView& stack : world.stacks(hero)) {
        text += fmt::format("{}*{} in {}, ", world.content().name(stack.item), stack.count,
                            world.content().name(stack.container));
    }
    BOOST_TEST(text ==
               "bag*1 in pack, potion*3 in pack, gold*15 in pack, elixir*1 in pack, helm*1 in body, herb*1 in satchel, "
               "ruby*1 in sockets, ");
    BOOST_CHECK(world.base_stat(hero, "strength") == 12 && world.stat(hero, "armor") == 3);
}

BOOST_AUTO_TEST_CASE(the_files_are_as_they_were_written) {
    const auto hash_of = [](const std::string& name) { return hash_to_string(hash_bytes(frozen_bytes(name))); };
    BOOST_TEST(hash_of("v4/content.toml") == "29c8fb80a7369d37");
    BOOST_TEST(hash_of("v4/tour.scn") == "b752bd41249b0447");
    BOOST_TEST(hash_of("v4/tour.lsr") == "0a0ee47a68b6b72f");
    BOOST_TEST(hash_of("v4/hero.save") == "f4d76928c2807d64");
    BOOST_TEST(hash_of("v4/world.snapshot") == "7128e5472559bd5b");
}

BOOST_AUTO_TEST_CASE(an_actor_save_loads_with_what_its_items_hold) {
    World world(tours_content());
    BOOST_REQUIRE(world.apply(Spawn{id_of<KindId>("adventurer")}));
    BOOST_REQUIRE(world.load_actor(hero, frozen_bytes("v4/hero.save"), {.strict = true}));
    check_the_heros_things(world);
}

BOOST_AUTO_TEST_CASE(a_snapshot_loads_with_its_trade_opening_and_cooldown) {
    World world(tours_content());
    BOOST_REQUIRE(world.load(frozen_bytes("v4/world.snapshot"), {.strict = true}));
    check_the_heros_things(world);
    const TradeView trade = world.trade(hero, ActorId{2}).value_or(TradeView{});
    BOOST_REQUIRE(trade.own.stacks.size() == 1U);
    BOOST_TEST((trade.own.stacks[0].count == 2 && trade.own.accepted && !trade.theirs.accepted));
    BOOST_TEST(world.openings(hero).size() == 1U);
    BOOST_TEST(world.cooldown_left(hero, id_of<ItemId>("elixir")) == 29U);
    BOOST_TEST(world.ground().size() == 2U);
    if (World::rules_version == 2) BOOST_TEST(hash_to_string(world.hash()) == "19f14a84d94a3a99");
}

BOOST_AUTO_TEST_CASE(a_recording_plays_again_and_its_scenario_still_passes) {
    const Replay replay = opened(Replay::open(frozen_path("v4/tour.lsr")));
    const Engine engine{factory_of<RulesGame>()};
    Playback playback = opened(Playback::open(replay, engine));
    std::uint32_t played = 0;
    while (playback.step() != nullptr) ++played;
    BOOST_TEST(played == 30U);
    check_the_heros_things(static_cast<RulesGame&>(playback.game()).world());
    if (World::rules_version == 2) BOOST_TEST(opened(verify(replay, engine)).ok());

    const scenario::Scenario tour = opened(scenario::Scenario::read(frozen_path("v4/tour.scn")));
    const std::optional<scenario::Failure> failure = opened(run_case(tour, tour.cases.at(0)));
    BOOST_TEST(!failure, (failure ? failure->print() : ""));
}

BOOST_AUTO_TEST_SUITE_END()
