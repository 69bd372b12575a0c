#include <lockstow/sim/rules/actor_save.hpp>

#include "world_fixture.hpp"

BOOST_AUTO_TEST_SUITE(limits_suite)

using namespace lockstow;
using namespace lockstow::test;

BOOST_AUTO_TEST_CASE(an_actor_holds_a_limited_number_of_stacks) {
    World world(armoury("container.pack.capacity = 4096\ncontainer.pouch.capacity = 4096"));
    BOOST_TEST(play(world, {"spawn r ranger", "r give torch*4294967295"}) == "refused over_limit");
    BOOST_TEST(play(world, {"r give torch*4097 partial"}) == "remainder 1");
    BOOST_TEST(play(world, {"r equip-new cap to body[head]"}) == "refused over_limit");
    BOOST_TEST(play(world, {"r move torch to pack[7]", "r sort pouch"}) == "ok");
}

BOOST_AUTO_TEST_CASE(totals_and_weights_do_not_wrap) {
    World world(armoury("item.brick = { max_stack = 1000000000, weight = 1000000 }\ncontainer.pack.capacity = 40"));
    play(world, {"spawn s soldier"});
    for (int gifts = 0; gifts < 8; ++gifts) BOOST_TEST(play(world, {"s give brick*4294967295"}) == "ok");
    BOOST_TEST(world.count(first_actor, id_of<ItemId>("brick")) == 8 * std::uint64_t{UINT32_MAX});
    BOOST_TEST(world.weight(first_actor, id_of<ContainerId>("pack")).thousandths == UINT64_MAX);
    BOOST_TEST(play(world, {"s give bandage*9", "s give bandage*4294967295"}) == "refused over_total");
}

BOOST_AUTO_TEST_CASE(a_world_holds_what_its_limits_say) {
    World world(armoury(), {.limits = {.actors = 1, .stacks = 2, .traits = 2, .tag_parts = 2, .spawners = 1}});
    BOOST_TEST(play(world, {"spawn k knight", "spawn other knight"}) == "refused over_limit");
    BOOST_TEST(play(world, {"k give sword", "k set-trait sword rust 1"}) == "refused over_limit");
    BOOST_TEST(play(world, {"k give stone*2", "k drop stone*1"}) == "refused over_limit");
    BOOST_TEST(play(world, {"k tag a.b", "k tag c"}) == "refused over_limit");
    BOOST_TEST(play(world, {"place axe_rack", "place axe_rack"}) == "refused over_limit");
    BOOST_TEST(play(world, {"k busy 100000001"}) == "refused over_limit");
}

BOOST_AUTO_TEST_CASE(the_largest_grid_and_belt_work) {
    std::string slots;
    for (std::uint32_t slot = 0; slot < limits::belt_slots; ++slot) slots += "'',";
    World world(
        armoury("container.grid.size = [255, 255]\nactor.smuggler.belt = 'plain'\nbelt.plain.slots = [" + slots + "]"));
    BOOST_TEST(play(world, {"spawn s smuggler", "s give axe*70 to grid", "s give sword to grid[252,254,r]",
                            "s cycle prev"}) == "ok");
    settle(world);
    BOOST_TEST(world.driver_slot(first_actor)->value == 63U);
    BOOST_TEST(play(world, {"s give sword to grid[254,253]"}) == "refused invalid_placement");
}

BOOST_AUTO_TEST_CASE(a_save_cannot_flood_the_ground) {
    World world(armoury());
    play(world, {"spawn k knight"});
    const ActorSave save{{{.item = id_of<ItemId>("axe"), .count = UINT32_MAX}}};
    BOOST_TEST(print_outcome(world.apply(Load{first_actor, save.to_bytes()})) == "refused over_limit");
}

BOOST_AUTO_TEST_CASE(far_away_things_do_not_pass_for_near_ones) {
    World world(armoury());
    play(world, {"spawn k knight at 140737488355327 -140737488355327", "k give axe", "k drop axe"});
    BOOST_TEST(play(world, {"k teleport -140737488355327 140737488355327", "k pickup axe"}) == "refused out_of_range");
    BOOST_TEST(play(world, {"k teleport 140737488355326 -140737488355327", "k pickup axe"}) == "ok");
}

BOOST_AUTO_TEST_SUITE_END()
