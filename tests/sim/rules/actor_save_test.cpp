#include <lockstow/sim/rules/actor_save.hpp>

#include "world_fixture.hpp"

BOOST_AUTO_TEST_SUITE(actor_save_suite)

using namespace lockstow;
using namespace lockstow::test;

ActorSave saved_after(std::initializer_list<std::string_view> lines) {
    World world(armoury());
    BOOST_REQUIRE_EQUAL(play(world, lines), "ok");
    return *ActorSave::from_bytes(world.save_actor(first_actor));
}

/// What an actor has after loading under edited content, then what was skipped or dropped.
std::string loaded(const ActorSave& save, std::string_view kind, std::string_view edits = "") {
    World world(armoury(edits));
    world.apply(Spawn{id_of<KindId>(kind)});
    const Outcome outcome = world.apply(Load{first_actor, save.to_bytes()});
    BOOST_REQUIRE(world.check_invariants());
    std::string text = outcome ? belongings(world, first_actor) : print_outcome(outcome);
    for (const Event& event : world.latest_events()) {
        if (event.kind == EventKind::load_skipped) text.append("; skipped ").append(name_of(event.reason));
        if (event.kind == EventKind::dropped) text += "; dropped " + std::to_string(event.count);
    }
    return text;
}

BOOST_AUTO_TEST_CASE(e7_an_item_is_found_by_alias_and_an_unknown_one_shifts_no_slot) {
    ActorSave save = saved_after({"spawn k knight", "k give stone", "k give sword", "k give potion*2"});
    save.stacks[0].item = id_of<ItemId>("pebble");
    BOOST_TEST(loaded(save, "knight") == "pack[1]=sword/1+ pack[2]=potion*2/2; skipped unknown_name");
    BOOST_TEST(loaded(save, "knight", "item.brick.aliases = ['pebble']") ==
               "pack[0]=brick/0 pack[1]=sword/1+ pack[2]=potion*2/2");
}

BOOST_AUTO_TEST_CASE(e7_a_stack_whose_address_is_gone_is_routed_and_else_dropped) {
    const ActorSave save = saved_after(
        {"spawn k knight", "k give sword to pack[9]", "k give stone*5 to pack[0]", "k give brick*3 to pack[11]"});
    BOOST_TEST(loaded(save, "knight", "container.pack.capacity = 2") ==
               "pack[0]=stone*5/1 pack[1]=sword/0+; dropped 3");
    BOOST_TEST(loaded(save, "knight", "item.stone.max_stack = 3") ==
               "pack[0]=stone*3/1 pack[1]=stone*2 pack[9]=sword/0+ pack[11]=brick*3/2");
    BOOST_TEST(loaded(save, "knight", "item.stone.max_total = 4") ==
               "pack[0]=stone*4/1 pack[9]=sword/0+ pack[11]=brick*3/2; dropped 1");
    BOOST_TEST(loaded(save, "knight", "belt.plain.slots = ['slot.weapon', 'slot']") ==
               "pack[0]=stone*5 pack[9]=sword/0+ pack[11]=brick*3; skipped filter; skipped no_such_slot");
}

BOOST_AUTO_TEST_CASE(e7_a_slot_is_known_by_name_and_takes_one_stack) {
    ActorSave save = saved_after({"spawn s soldier", "s equip-new cap to body[head]", "s select bar[3]"});
    BOOST_TEST(loaded(save, "soldier", "container.body.slots = ['head', 'hand.main']") == "body[0]=cap");
    BOOST_TEST(loaded(save, "soldier", "container.bar.slots = ['bar.a']") == "body[2]=cap; skipped no_such_slot");
    save.stacks.push_back(save.stacks[0]);
    save.active_slots = {{save.stacks[0].container, *save.stacks[0].address}};
    BOOST_TEST(loaded(save, "soldier") == "body[2]=cap; skipped occupied; skipped not_hotbar");
}

BOOST_AUTO_TEST_CASE(e7_every_actor_of_a_random_match_reloads_as_it_was) {
    const auto world = crowded_world(armoury("config.light.belt_takes_space = false"), 3);
    for (int frame = 0; frame < 1500; ++frame) {
        random_frame(*world, 3);
        const std::vector<ActorId> actors = world->actors();
        const ActorId actor = actors[static_cast<std::size_t>(frame) % actors.size()];
        world->rehearse([&] {
            const Bytes save = world->save_actor(actor);
            BOOST_REQUIRE(world->apply(Load{actor, save}));
            BOOST_REQUIRE(world->save_actor(actor) == save);
        });
    }
}

BOOST_AUTO_TEST_CASE(e7_a_damaged_save_is_refused) {
    World world(armoury());
    play(world, {"spawn k knight", "k give sword"});
    const Bytes good = world.save_actor(first_actor);
    for (std::size_t at = 0; at < good.size(); ++at) {
        Bytes bad = good;
        bad[at] ^= 4U;
        BOOST_REQUIRE(world.apply(Load{first_actor, bad}).refusal == Refusal::bad_save);
        bad.resize(at);
        BOOST_REQUIRE(world.apply(Load{first_actor, bad}).refusal == Refusal::bad_save);
    }
    BOOST_TEST(belongings(world, first_actor) == "pack[0]=sword/0+");
}

BOOST_AUTO_TEST_SUITE_END()
