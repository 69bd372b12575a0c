#include <lockstow/scenario/rules_game.hpp>
#include <lockstow/sim/rules/detail/state/naming.hpp>

#include <set>
#include <sstream>

#include "world_fixture.hpp"

BOOST_AUTO_TEST_SUITE(world_suite)

using namespace lockstow;
using namespace lockstow::test;

BOOST_AUTO_TEST_CASE(a_rewind_or_a_snapshot_gives_the_same_future) {
    const ContentPtr content = armoury();
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
        const auto straight = crowded_world(content, seed);
        const auto rewound = crowded_world(content, seed);
        World loaded(content);
        World restored(content);
        for (int frame = 0; frame < 300; ++frame) {
            const Bytes snapshot = straight->store().save();
            const Hash hash = random_frame(*straight, seed);
            BOOST_REQUIRE(hash == straight->store().hash_from_scratch());

            const Frame now = rewound->frame();
            for (int wrong = 0; wrong < frame % 5; ++wrong) random_frame(*rewound, seed + 100);
            BOOST_REQUIRE(rewound->store().rewind(now));
            BOOST_REQUIRE(random_frame(*rewound, seed) == hash);

            if (frame % 7 == 0) BOOST_REQUIRE(loaded.load(snapshot));
            BOOST_REQUIRE(restored.restore(snapshot));
            BOOST_REQUIRE(random_frame(loaded, seed) == hash);
            BOOST_REQUIRE(random_frame(restored, seed) == hash);
        }
    }
}

BOOST_AUTO_TEST_CASE(no_snapshot_passes_the_stated_size) {
    const auto world =
        crowded_world(armoury(), 4, {.actors = 13, .stacks = 120, .traits = 20, .tag_parts = 4, .spawners = 2});
    Bytes buffer(static_cast<std::size_t>(world->max_save_size()));
    std::size_t largest = 0;
    for (int frame = 0; frame < 2000; ++frame) {
        random_frame(*world, 4);
        const std::size_t size = world->save(buffer);
        BOOST_REQUIRE(size != 0U);
        largest = std::max(largest, size);
    }
    BOOST_TEST(largest > buffer.size() / 2);
}

BOOST_AUTO_TEST_CASE(a_snapshot_with_any_field_damaged_is_refused_or_plays_on_soundly) {
    const ContentPtr content = armoury();
    const auto world = crowded_world(content, 5);
    for (int frame = 0; frame < 150; ++frame) random_frame(*world, 5);
    const StateImage good = world->store().image();
    const Hash hash = world->hash();
    const std::vector<NamedField> fields = list_fields(good, Naming());
    Random random = Random::stream(5, "damage");
    int refused = 0;
    for (int trial = 0; trial < 600; ++trial) {
        const FieldPlace& place = fields[static_cast<std::size_t>(random.below(fields.size()))].place;
        StateImage bad = good;
        const std::size_t table = *bad.table_index(place.table);
        const FieldSchema& field = *bad.schema[table].field(place.field);
        Bytes& row = bad.tables[table][place.key];
        field.write(row, random.chance(1, 3) ? random.next() : field.read(row) + random.below(5) - 2);

        World other(content);
        BOOST_REQUIRE(other.restore(good.to_snapshot()));
        if (!other.load(bad.to_snapshot())) {
            BOOST_REQUIRE(other.hash() == hash);
            ++refused;
        }
        for (int frame = 0; frame < 10; ++frame) random_frame(other, 6);
        BOOST_REQUIRE_MESSAGE(other.check_invariants(), place.table << "." << place.field);
    }
    BOOST_TEST(refused > 200);
}

BOOST_AUTO_TEST_CASE(g7_unused_definitions_change_no_hash) {
    const auto hash_with = [](std::string_view edits) {
        World world(armoury(edits));
        play(world, {"spawn a duelist", "a give shield", "a give sword", "a give potion*7", "a sort pack", "a press 0",
                     "a drop shield"});
        return world.hash();
    };
    BOOST_TEST(hash_with("") ==
               hash_with("item.aaa = { tags = ['a.b'], equip = { places = ['tail'] } }\n"
                         "container.aaa.accepts = ['a']\nactor.aaa.pickup_range = 500\nbelt.aaa = {}"));
    BOOST_TEST(hash_with("") != hash_with("item.sword.traits.durability = 99"));
}

BOOST_AUTO_TEST_CASE(g3_players_take_turns_to_go_first) {
    World world(armoury(), {.players = 2});
    play(world, {"spawn a soldier", "spawn b soldier player 1"});
    std::array<ByteWriter, 2> bytes;
    write_command(bytes[0], Pickup{first_actor, id_of<ItemId>("axe")});
    write_command(bytes[1], Pickup{second_actor, id_of<ItemId>("axe")});
    bytes[1].raw(std::uint8_t{0xFF});
    const std::array inputs{Input{true, bytes[0].span()}, Input{true, bytes[1].span()}};
    for (const ActorId winner : {first_actor, second_actor}) {
        play(world, {"a give axe", "a drop axe"});
        const std::uint64_t had = world.count(winner, id_of<ItemId>("axe"));
        world.apply_inputs({inputs});
        world.end_frame();
        BOOST_TEST(world.count(winner, id_of<ItemId>("axe")) == had + 1);
    }
}

BOOST_AUTO_TEST_CASE(a_game_can_react_to_events_inside_its_step) {
    World world(armoury());
    const Outcome spawned = world.apply(Spawn{.kind = id_of<KindId>("knight"), .entity = 77});
    BOOST_TEST(world.actor(spawned.actor)->entity == 77U);
    world.apply(Give{spawned.actor, id_of<ItemId>("potion")});
    world.end_frame();

    world.advance();
    world.apply(Player{0}, Press{spawned.actor, Slot{0}});
    std::string seen;
    for (const Event& event : world.events()) {
        if (event.kind == EventKind::used) world.apply(Give{event.actor, id_of<ItemId>("stone")});
        seen.append(name_of(event.kind)).append(" ");
    }
    BOOST_TEST(seen == "stack_removed slot_left slot_changed used stack_added slot_changed ");
}

struct Fussy final : Predicates {
    [[nodiscard]] bool accepts(ActorId /*actor*/, ContainerId container, ItemId /*item*/) const override {
        return container != id_of<ContainerId>("pouch");
    }
    [[nodiscard]] bool allows(ActorId /*actor*/, HandAction action, StackId /*stack*/, ItemId item) const override {
        return !veto || action != HandAction::draw || item != id_of<ItemId>("torch");
    }
    [[nodiscard]] bool in_range(const Range& range) const override { return range.to.x > range.from.x; }
    [[nodiscard]] std::optional<Fixed> search_radius(ActorId /*actor*/) const override { return Fixed::max(); }

    bool veto = true;
};

BOOST_AUTO_TEST_CASE(the_games_predicates_decide_and_the_log_replays_without_them) {
    World world(armoury());
    world.store().keep_history(1000);
    Fussy fussy;
    world.set_predicates(&fussy);
    play(world, {"spawn r ranger", "r give potion"});
    BOOST_TEST(belongings(world, first_actor) == "pack[0]=potion");
    BOOST_TEST(play(world, {"r drop potion", "r pickup potion"}) == "refused out_of_range");
    BOOST_TEST(play(world, {"r teleport -900 0", "r pickup potion"}) == "ok");

    BOOST_TEST(play(world, {"spawn k knight", "k give sword", "k give torch", "k press 1"}) == "waiting");
    play(world, {"k press 0"});
    settle(world);
    BOOST_TEST(play(world, {"k draw 1"}) == "refused vetoed");
    fussy.veto = false;
    play(world, {"k teleport 1 1"});
    BOOST_TEST(world.settled());
    play(world, {"k busy 2"});
    settle(world);
    BOOST_TEST(belongings(world, second_actor) == "pack[0]=sword/0 pack[1]=torch/1+");

    RulesGame again(world.shared_content(), {}, {.scripted = true});
    for (Frame frame; frame < world.frame(); ++frame) {
        const std::array inputs{Input{true, world.store().logs_of(frame).commands.span()}};
        BOOST_REQUIRE(again.advance({inputs}) == world.store().hash_of(frame));
    }
}

BOOST_AUTO_TEST_CASE(b17_the_belt_answers_a_ui) {
    World world(armoury());
    play(world, {"spawn d duelist", "d give sword", "d give potion*7"});
    const std::vector<SlotView> belt = world.belt(first_actor);
    BOOST_REQUIRE(belt.size() == 4U);
    BOOST_TEST(belt[1].filter == "slot.consumable.potion");
    BOOST_TEST((belt[0].lit && !belt[1].lit && belt[1].stack->count == 5 && !belt[2].stack));
    BOOST_TEST(world.belt_copies(first_actor, id_of<ItemId>("potion")) == 1U);
    BOOST_TEST(world.belt_limit(first_actor, id_of<ItemId>("sabre")) == 2U);
    BOOST_TEST(world.can_assign(first_actor, Slot{1}, Slot{3}));
    BOOST_TEST(!world.can_assign(first_actor, Address{id_of<ContainerId>("pack"), 2}, Slot{3}));
    BOOST_TEST((world.belt_assets(first_actor) == std::vector<std::string_view>{"sword_mesh"}));
    BOOST_TEST((world.abilities(first_actor).at(0).source == belt[0].stack->id));
    BOOST_TEST(world.belt(ActorId{9}).empty());
}

BOOST_AUTO_TEST_CASE(e6_i9_attachments_and_spawners_tell_what_to_show) {
    World world(armoury("spawner.axe_rack.assets = ['rack_mesh']"));
    play(world, {"spawn s soldier", "s equip-new helmet to body[head]", "place axe_rack at 1 2"});
    const Shown shown = world.shown(first_actor).at(0);
    BOOST_TEST(shown.attachment->socket == "head");
    BOOST_TEST(to_string(shown.attachment->offset[2]) == "0.1");
    BOOST_TEST(to_string(shown.attachment->scale[0]) == "1");
    BOOST_TEST((shown.source == world.stacks(first_actor).at(0).id));
    BOOST_TEST(world.spawners().at(0).assets->at(0) == "rack_mesh");
}

BOOST_AUTO_TEST_CASE(i12_rolls_follow_the_seed_and_a_refusal_draws_none) {
    const auto roll = [content = armoury("item.axe.traits.edge = [1, 1000]")](std::uint64_t seed, bool refused_first) {
        World world(content, {.seed = seed});
        play(world, {"spawn k knight"});
        if (refused_first) BOOST_TEST(play(world, {"k give axe*13"}) == "refused no_space");
        play(world, {"k give axe"});
        return world.trait(StackId{1}, id_of<TraitId>("edge")).value().raw();
    };
    BOOST_TEST(roll(1, false) == roll(1, true));
    BOOST_TEST(roll(1, false) != roll(2, false));
}

BOOST_AUTO_TEST_CASE(fields_are_named_for_people_and_have_commands_as_causes) {
    World world(armoury());
    play(world, {"spawn hero knight", "hero give sword", "hero give stone", "hero give potion*4"});
    const StateImage before = world.store().image();
    world.apply(Press{first_actor, Slot{2}});
    world.apply(SetTrait{first_actor, Slot{0}, id_of<TraitId>("heat"), Fixed::from_ratio(1, 2)});
    world.end_frame();
    const RulesNaming naming(world.shared_content());
    const FrameChanges changes = world.store().changes_of(world.frame() - 1);
    std::string text;
    for (const FieldDifference& one : diff_states(before, world.store().image(), naming, naming)) {
        text += one.path + ": " + *one.a + " vs " + *one.b + " by " + *last_writer(changes, before.schema, one.place) +
                "\n";
    }
    BOOST_TEST(text ==
               "hero.pack[2] (potion).count: 4 vs 3 by hero press 2\n"
               "hero.pack[0] (sword).heat.value: 0 vs 0.5 by hero set-trait belt[0] heat 0.5\n");
}

BOOST_AUTO_TEST_CASE(random_play_draws_from_every_verb_and_mostly_succeeds) {
    const auto world = crowded_world(armoury("container.grid.size = [8, 8]"), 8);
    Random random = Random::stream(8, "verbs");
    std::set<std::size_t> verbs;
    int succeeded = 0;
    for (std::uint32_t frame = 0; frame < 40'000; ++frame) {
        const Player player{static_cast<std::uint8_t>(frame % 2)};
        const auto command = random_command(*world, player, random);
        if (command && world->apply(player, *command)) {
            verbs.insert(command->index());
            ++succeeded;
        }
        world->end_frame();
    }
    for (std::size_t verb = 0; verb <= Command(Cycle{}).index(); ++verb)
        BOOST_TEST(verbs.contains(verb), "verb " << verb);
    BOOST_TEST(succeeded > 32'000);
}

BOOST_AUTO_TEST_CASE(random_play_also_deals_where_the_content_has_dealings) {
    const auto world = crowded_world(*Content::read(LOCKSTOW_SOURCE_DIR "/tests/scenarios/crowded.toml"), 3);
    Random random = Random::stream(3, "dealings");
    std::map<std::string, int> successes;
    for (std::uint32_t frame = 0; frame < 12'000; ++frame) {
        const Player player{static_cast<std::uint8_t>(frame % 2)};
        const auto command = random_command(*world, player, random);
        if (command && world->apply(player, *command)) {
            std::istringstream line(print_command(*world, *command));
            for (std::string word; line >> word;) ++successes[word];
            for (const Event event : world->latest_events()) ++successes[std::string(name_of(event.kind))];
        }
        world->end_frame();
    }
    for (const char* word : {"open", "close", "pay", "grant", "scatter", "lay", "set-stat", "take-all", "fill", "buy",
                             "sell", "offer", "withdraw", "accept", "traded", "in", "of", "using"})
        BOOST_TEST(successes[word] >= 10, word << ": " << successes[word]);
}

BOOST_AUTO_TEST_CASE(a_preview_between_frames_allows_for_the_timers_that_are_due) {
    const auto world = crowded_world(armoury(), 21);
    Random random = Random::stream(21, "previews");
    for (int frame = 0; frame < 4000; ++frame) {
        // Commands are chosen to suit the world after its timers, so many need them to have fired.
        std::optional<Command> command;
        world->rehearse([&] { command = random_command(*world, Player{0}, random); });
        BOOST_REQUIRE(command);
        const Outcome foreseen = world->preview(*command).outcome;
        BOOST_REQUIRE_MESSAGE(world->apply(*command) == foreseen, print_command(*world, *command));
        random_frame(*world, 21);
    }
}

BOOST_AUTO_TEST_SUITE_END()
