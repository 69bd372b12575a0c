#include <lockstow/sim/rules/actor_save.hpp>

#include "world_fixture.hpp"

BOOST_AUTO_TEST_SUITE(gear_suite)

using namespace lockstow;
using namespace lockstow::test;

/// The content of the scenarios on gear, with some TOML merged into it.
ContentPtr gear(std::string_view edits = "") { return edited_content("gear/content.toml", edits); }

BOOST_AUTO_TEST_CASE(a_tooltip_can_tell_whether_requirements_are_met) {
    World world(gear());
    const World& seen = world;
    play(world, {"spawn k knight", "k set-stat Strength 9.5"});
    BOOST_TEST(!seen.meets_requirements(first_actor, id_of<ItemId>("maul")));
    BOOST_TEST(seen.meets_requirements(first_actor, id_of<ItemId>("sword")));
    BOOST_TEST(!seen.meets_requirements(first_actor, id_of<ItemId>("no_such_item")));
    play(world, {"k equip-new axe to body[main]"});
    BOOST_TEST(seen.meets_requirements(first_actor, id_of<ItemId>("maul")));
    BOOST_TEST(to_string(seen.base_stat(first_actor, "STRENGTH")) == "9.5");
    BOOST_TEST(to_string(seen.stat(first_actor, "strength")) == "19.5");
}

BOOST_AUTO_TEST_CASE(base_stats_have_limits_and_a_base_of_0_takes_no_room) {
    World world(gear());
    play(world, {"spawn k knight"});
    const auto set = [&](std::uint32_t stat, std::int64_t value) {
        return print_outcome(world.apply(SetStat{first_actor, StatId{stat}, Fixed::from_int(value)}));
    };
    for (std::uint32_t stat = 1; stat <= limits::base_stats_per_actor; ++stat) BOOST_REQUIRE_EQUAL(set(stat, 1), "ok");
    BOOST_TEST(set(1000, 1) == "refused over_limit");
    BOOST_TEST(set(1, 0) == "ok");
    BOOST_TEST(set(1000, 1) == "ok");
    BOOST_TEST(set(0, 1) == "refused unknown_name");

    World small(gear(), {.limits = {.traits = 1}});
    BOOST_TEST(play(small, {"spawn k knight", "k set-stat a 1", "k set-stat b 1"}) == "refused over_limit");
}

BOOST_AUTO_TEST_CASE(e9_a_save_from_before_an_item_took_both_hands_loses_nothing) {
    World before(gear("item.pike.equip.also = []"));
    play(before, {"spawn k knight", "k equip-new pike to body[main]", "k equip-new shield to body[off]"});
    World after(gear());
    play(after, {"spawn k knight"});
    BOOST_REQUIRE(after.apply(Load{first_actor, before.save_actor(first_actor)}));
    BOOST_TEST(belongings(after, first_actor) == "pack[0]=shield body[0]=pike");
    BOOST_CHECK(after.check_invariants());
}

BOOST_AUTO_TEST_CASE(b7_a_saved_kept_slot_follows_an_alias_and_is_otherwise_freed) {
    ActorSave save;
    save.kept_slots = {
        {Slot{1}, id_of<ItemId>("philtre")}, {Slot{2}, id_of<ItemId>("gone")}, {Slot{999}, id_of<ItemId>("herb")}};
    World world(gear("item.potion.aliases = ['philtre']"));
    play(world, {"spawn r ranger"});
    BOOST_REQUIRE(world.apply(Load{first_actor, save.to_bytes()}));
    BOOST_CHECK(world.check_invariants());
    BOOST_CHECK(world.belt(first_actor)[1].kept_for == id_of<ItemId>("potion"));
    BOOST_CHECK(!world.belt(first_actor)[2].kept_for);
}

BOOST_AUTO_TEST_CASE(u2_a_snapshot_taken_during_a_use_finishes_it) {
    World world(gear());
    play(world, {"spawn k knight", "k give bandage*2", "k use bandage"});
    World copy(gear());
    BOOST_REQUIRE(copy.load(world.store().save()));
    settle(world);
    settle(copy);
    BOOST_TEST(belongings(copy, first_actor) == "pack[0]=rag pack[1]=rag");
    BOOST_TEST(copy.hash() == world.hash());
}

BOOST_AUTO_TEST_SUITE_END()
