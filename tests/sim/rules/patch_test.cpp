#include <lockstow/sim/rules/actor_save.hpp>

#include "patch_fixture.hpp"

BOOST_AUTO_TEST_SUITE(patches)

using namespace lockstow;
using namespace lockstow::test;

using Lines = std::initializer_list<std::string_view>;

std::string told(const LoadReport& report) {
    std::string text;
    for (const LoadNote& note : report.notes) text += "; " + note.text;
    return text;
}

/// A world that was played under the estate, and then loaded under other content.
struct Patched {
    Patched(Lines lines, const ContentPtr& content) : after(content) {
        BOOST_REQUIRE_EQUAL(play(before, lines), "ok");
        const Status loaded = after.load(before.store().save(), {.report = &report});
        BOOST_REQUIRE_MESSAGE(loaded, (loaded ? "" : loaded.error().message));
    }
    [[nodiscard]] std::string text() const { return belongings(after, first_actor) + told(report); }

    World before{estate(), {.players = 2}};
    World after;
    LoadReport report;
};

/// What the first actor has after a patch, and the report. Its own save must give just the same.
std::string after_patch(Lines lines, const ContentPtr& content) {
    const Patched patched(lines, content);
    World fresh(content);
    play(fresh, {"spawn k knight"});
    LoadReport report;
    BOOST_REQUIRE(fresh.load_actor(first_actor, patched.before.save_actor(first_actor), {.report = &report}));
    BOOST_REQUIRE(fresh.check_invariants());
    BOOST_TEST(belongings(fresh, first_actor) + told(report) == patched.text());
    return patched.text();
}

BOOST_AUTO_TEST_CASE(p1_containers_and_slots_are_known_by_name) {
    const Lines lines{"spawn k knight", "k give gold*40 to bank[3]", "k give helm to body[head]",
                      "k give gem to sockets[1] in helm"};
    BOOST_TEST(after_patch(lines, estate("actor.knight.containers = ['crate', 'body', 'pack', "
                                         "'bank']\ncontainer.body.slots = ['off', 'neck', 'head']")) ==
               "body[2]=helm bank[3]=gold*40 sockets[1]=gem");

    ContentSpec spec = estate("container.body.slots = ['off', { name = 'skull', aliases = ['head'] }]")->spec();
    rename_container(spec, "bank", "vault");
    rename_container(spec, "sockets", "holes");
    rename_with_alias(spec.items, "gold", "coin");
    BOOST_TEST(after_patch(lines, built(spec)) == "vault[3]=coin*40 body[1]=helm holes[1]=gem");
}

BOOST_AUTO_TEST_CASE(p1_a_trait_keeps_its_value_under_a_new_name_and_a_new_trait_gets_its_default) {
    ContentSpec spec = estate("item.sword.traits.rust = 2")->spec();
    rename_with_alias(spec.items["sword"].traits, "edge", "sharpness");
    const Patched patched({"spawn k knight", "k give sword*2 with edge=77", "k drop sword"}, built(spec));
    BOOST_TEST(patched.text() == "pack[1]=sword");
    for (const StackId stack : {StackId{1}, StackId{2}}) {
        BOOST_TEST(patched.after.traits(stack).size() == 2U);
        BOOST_CHECK(patched.after.trait(stack, id_of<TraitId>("sharpness")) == Fixed::from_int(77));
        BOOST_CHECK(patched.after.trait(stack, id_of<TraitId>("rust")) == Fixed::from_int(2));
    }
}

BOOST_AUTO_TEST_CASE(p2_what_a_patch_does_not_touch_keeps_its_hash_and_its_timers) {
    const Lines lines{"spawn k knight", "k give bag",          "k give herb*3 to satchel in bag",
                      "k give sword",   "k assign sword to 0", "k draw 0",
                      "k drop bag"};
    for (const char* edits : {"", "item.new = {}\ncontainer.pack.capacity = 20\nitem.sword.data.price = 3"}) {
        const Patched patched(lines, estate(edits));
        BOOST_TEST(told(patched.report) == "");
        BOOST_TEST(patched.after.hash() == patched.before.hash());
        BOOST_TEST(!patched.after.settled());
    }
}

BOOST_AUTO_TEST_CASE(p3_a_stack_tries_its_own_container_then_routing_then_the_ground) {
    const Lines lines{"spawn k knight", "k give gold*90 to bank[5]"};
    BOOST_TEST(after_patch(lines, estate("container.bank.capacity = 2")) ==
               "bank[0]=gold*90; k: moved gold*90 from bank[5] to bank");
    BOOST_TEST(after_patch(lines, estate("item.gold.max_stack = 50")) ==
               "bank[0]=gold*40 bank[5]=gold*50; k: moved gold*40 from bank[5] to bank");
    BOOST_TEST(
        after_patch(lines,
                    estate("container.bank.capacity = 1\ncontainer.pack.capacity = 1\nitem.gold.max_stack = 35")) ==
        "pack[0]=gold*35 bank[0]=gold*35; k: moved gold*35 from bank[5] to bank; k: moved gold*35 from bank[5] to "
        "pack; k: dropped gold*20 from bank[5]");
}

BOOST_AUTO_TEST_CASE(p3_a_container_is_for_its_own_stacks_first) {
    BOOST_TEST(
        after_patch({"spawn k knight", "k give sword to pack[7]", "k give gold to bank[5]"},
                    estate("container.pack.capacity = 0\ncontainer.body.accepts = ['gem']\ncontainer.bar.accepts = "
                           "['gem']\ncontainer.bank = { capacity = 1, accessible = true }")) ==
        "bank[0]=gold; k: moved gold from bank[5] to bank; k: dropped sword from pack[7]");
}

BOOST_AUTO_TEST_CASE(p3_a_holder_moves_whole_and_spills_only_what_it_can_no_longer_hold) {
    const Lines lines{"spawn k knight", "k give bag to bank[5]", "k give herb*4 to satchel[3] in bank[5]"};
    BOOST_TEST(after_patch(lines, estate("container.bank.max_weight = 2")) ==
               "pack[0]=bag satchel[3]=herb*4; k: moved bag from bank[5] to pack");
    BOOST_TEST(after_patch(lines, estate("container.satchel = { capacity = 1, max_stack = 3 }")) ==
               "pack[0]=herb bank[5]=bag satchel[0]=herb*3; k: moved herb*3 from satchel[3] in bank[5] to satchel; k: "
               "moved herb from satchel[3] in bank[5] to pack");
    ContentSpec spec = estate()->spec();
    spec.items.erase("bag");
    spec.containers.erase("satchel");
    BOOST_TEST(after_patch(lines, built(spec)) ==
               "pack[0]=herb*4; k: skipped bag from bank[5]; k: moved herb*4 from satchel[3] in bank[5] to pack");

    const Patched dropped(lines, estate("actor.knight.containers = ['body']"));
    BOOST_TEST(dropped.text() == "; k: dropped bag from bank[5]");
    BOOST_TEST(dropped.after.ground_contents(StackId{1}).at(0).count == 4U);
}

BOOST_AUTO_TEST_CASE(p2_the_ground_is_patched_too) {
    ContentSpec spec = estate("item.gold.max_stack = 40\ncontainer.satchel.accepts = ['gem']")->spec();
    spec.items.erase("tonic");
    spec.spawners.clear();
    const Patched patched(
        {"spawn k knight at 5 5", "k give gold*90", "k give tonic*2", "k give bag", "k give herb*4 to satchel in bag",
         "k drop gold", "k drop tonic", "k drop bag", "place bush at 0 0"},
        built(spec));
    BOOST_TEST(patched.text() ==
               "; cleared a spawner of the kind bush; moved gold*50 from ground to ground; skipped tonic*2 from "
               "ground; dropped herb*4 from satchel[0] in ground");
    BOOST_TEST(patched.after.ground_near({Fixed::from_int(5), Fixed::from_int(5)}, Fixed{}).size() == 5U);
    BOOST_TEST(patched.after.ground_count(id_of<ItemId>("gold")) == 90U);
}

BOOST_AUTO_TEST_CASE(p2_an_actor_outlives_its_belt_and_style_and_its_items_outlive_its_kind) {
    const Lines lines{"spawn k knight",      "spawn c chest", "k style calm", "k give sword",
                      "k assign sword to 1", "k open c bank", "c give gold*5"};
    ContentSpec spec = estate()->spec();
    spec.styles.clear();
    spec.belts.clear();
    for (auto& [name, kind] : spec.actors) kind.belt.clear();
    rename_with_alias(spec.actors, "knight", "paladin");
    rename_container(spec, "bank", "vault");
    const Patched renamed(lines, built(spec));
    BOOST_TEST(renamed.text() ==
               "pack[0]=sword; k: cleared the belt row; k: cleared the style calm; k: cleared the belt slot of sword");
    BOOST_CHECK(renamed.after.openings(first_actor).at(0).container == id_of<ContainerId>("vault"));

    spec = estate()->spec();
    spec.actors.erase("chest");
    const Patched removed(lines, built(spec));
    BOOST_TEST(removed.text() ==
               "pack[0]=sword/1; c: cleared the actor, of the kind chest; k: cleared what was open of c; c: dropped "
               "gold*5 from crate[0,0]");
    BOOST_TEST(removed.after.actor_count() == 1U);
}

BOOST_AUTO_TEST_CASE(p2_a_trade_goes_on_but_must_be_accepted_again_if_an_actor_was_patched) {
    const Lines lines{"spawn k knight",    "spawn c chest",     "k give gold*90", "k give herb",
                      "k offer gold to c", "k offer herb to c", "c accept k"};
    const Patched untouched(lines, estate("item.new = {}"));
    BOOST_TEST(untouched.after.hash() == untouched.before.hash());

    Patched smaller(lines, estate("item.gold.max_stack = 50"));
    BOOST_TEST(told(smaller.report) == "; k: moved gold*40 from pack[0] to pack; k: cleared an offer to c");
    BOOST_TEST(play(smaller.after, {"k accept c revision 2"}) == "refused offer_changed");
    BOOST_TEST(play(smaller.after, {"k accept c"}) == "ok");
    BOOST_TEST(belongings(smaller.after, second_actor) == "");
    BOOST_TEST(play(smaller.after, {"c accept k"}) == "ok");
    BOOST_TEST(belongings(smaller.after, second_actor) == "crate[0]=herb");

    ContentSpec spec = estate()->spec();
    spec.actors.erase("chest");
    BOOST_TEST(told(Patched(lines, built(spec)).report).ends_with("; k: cleared the trade with c"));
}

BOOST_AUTO_TEST_CASE(p2_stats_cooldowns_and_kept_slots_survive) {
    const Lines lines{"spawn k knight", "k set-stat armor 4", "k give tonic*2", "k use tonic",
                      "k give herb",    "k assign herb to 2", "k consume herb"};
    ContentSpec spec = estate("actor.knight.containers = ['bank', 'pack']")->spec();
    rename_with_alias(spec.items, "herb", "weed");
    spec.spawners.clear();
    Patched patched(lines, built(spec));
    BOOST_TEST(patched.text() == "pack[0]=tonic");
    BOOST_CHECK(patched.after.stat(first_actor, "armor") == Fixed::from_int(4));
    BOOST_TEST(play(patched.after, {"k give weed", "k use tonic"}) == "refused cooling_down");
    BOOST_TEST(belongings(patched.after, first_actor) == "pack[0]=tonic pack[1]=weed/2");
    BOOST_TEST(after_patch(lines, estate("belt.row.slots = ['']")) ==
               "pack[0]=tonic; k: cleared the belt slot kept for herb");
}

BOOST_AUTO_TEST_CASE(p3_a_new_two_hander_does_not_share_its_slots) {
    BOOST_TEST(after_patch({"spawn k knight", "k give sword to body[main]", "k give shield to body[off]"},
                           estate("item.sword.equip.also = ['off', 'head']")) ==
               "pack[0]=shield body[1]=sword; k: moved shield from body[off] to pack");
}

BOOST_AUTO_TEST_CASE(p4_a_strict_load_refuses_and_changes_nothing) {
    World old(estate());
    play(old, {"spawn k knight", "k give gold*90 to bank[5]"});
    World world(estate("container.bank.capacity = 2"));
    play(world, {"spawn k knight", "k give herb"});
    const Bytes before = world.store().save();
    LoadReport report;
    const LoadOptions strict{.report = &report, .strict = true};
    for (const Status& status :
         {world.load(old.store().save(), strict), world.load_actor(first_actor, old.save_actor(first_actor), strict)}) {
        BOOST_REQUIRE(!status);
        BOOST_CHECK(status.error().code == ErrorCode::data_loss);
        BOOST_TEST(status.error().message.ends_with("k: moved gold*90 from bank[5] to bank"));
    }
    BOOST_TEST(report.notes.size() == 1U);
    BOOST_CHECK(world.store().save() == before);
    BOOST_CHECK(world.load_actor(second_actor, old.save_actor(first_actor)).error().code == ErrorCode::not_found);
    BOOST_CHECK(World(estate("actor.knight.containers = ['bank', 'pack']")).load(old.store().save(), strict));
}

BOOST_AUTO_TEST_CASE(p2_a_patch_that_would_make_stacks_without_end_is_refused) {
    World old(estate("item.gold.max_stack = 1000000000"));
    play(old, {"spawn k knight", "k give gold*1000000000"});
    World world(estate());
    BOOST_CHECK(world.load(old.store().save()).error().code == ErrorCode::over_limit);
    BOOST_TEST(world.actor_count() == 0U);
}

BOOST_AUTO_TEST_CASE(a_preview_allows_for_a_running_use_that_a_patch_has_made_instant) {
    World old(estate("item.tonic.leaves = 'herb'\nitem.tonic.use_frames = 5"));
    BOOST_REQUIRE_EQUAL(play(old, {"spawn k knight", "spawn other knight", "k give tonic", "k use tonic"}), "ok");
    World world(estate("item.tonic.leaves = 'herb'"));
    BOOST_REQUIRE(world.load(old.store().save()));
    // The herb takes an id in one of these frames, just before the sword does.
    const Give give{second_actor, id_of<ItemId>("sword"), 1};
    while (!world.settled()) {
        const Outcome foreseen = world.preview(give).outcome;
        BOOST_CHECK(world.apply(give) == foreseen);
        world.end_frame();
    }
    BOOST_TEST(world.count(first_actor, id_of<ItemId>("herb")) == 1U);
}

BOOST_AUTO_TEST_CASE(e7_a_save_whose_holder_does_not_come_first_is_refused) {
    World world(estate());
    play(world, {"spawn k knight", "k give bag", "k give herb to satchel in bag"});
    ActorSave save = *ActorSave::from_bytes(world.save_actor(first_actor));
    save.stacks[0].holder = 1;
    BOOST_CHECK(world.apply(Load{first_actor, save.to_bytes()}).refusal == Refusal::bad_save);
}

BOOST_AUTO_TEST_SUITE_END()
