#include <lockstow/replay/playback.hpp>
#include <lockstow/scenario/detail/scenario.hpp>
#include <lockstow/scenario/rules_game.hpp>
#include <lockstow/sim/rules/world.hpp>

#include <fmt/format.h>

#include "frozen.hpp"

BOOST_AUTO_TEST_SUITE(frozen_rules_files)

using namespace lockstow;
using namespace lockstow::test;

constexpr ActorId hero{1};

ContentPtr frozen_content() { return opened(Content::read(frozen_path("v1/content.toml"))); }

/// A line for each stack, with all that a save keeps of it, and one for the hotbar.
std::string holdings(const World& world, ActorId actor) {
    const Content& content = world.content();
    std::string text;
    for (const StackView& stack : world.stacks(actor)) {
        const Address address = stack.address.value_or(Address{});
        text += fmt::format("{}[{},{}{}] {}*{}", content.name(stack.container), address.x, address.y,
                            address.rotated ? ",r" : "", content.name(stack.item), stack.count);
        if (stack.slot) text += fmt::format(" slot {}", stack.slot->value);
        if (stack.id == world.actor(actor).value_or(ActorView{}).driver) text += " driver";
        for (const char* place : {"right", "left"}) {
            if (world.in_place(actor, place).value_or(StackView{}).id == stack.id) text += fmt::format(" in {}", place);
        }
        if (const auto durability = world.trait(stack.id, id_of<TraitId>("durability"))) {
            text += " durability " + to_string(*durability);
        }
        text += '\n';
    }
    return text + fmt::format("active {}\n", world.active_slot(actor, id_of<ContainerId>("bar")).value_or(99));
}

std::string heros_holdings(std::uint32_t stones) {
    return fmt::format(R"(pack[0,0] potion*3 slot 1
pack[4,0] sword*1 slot 0 driver in right durability 55
pack[7,0] sabre*1 slot 2 in left
stash[5,0] stone*{}
grid[0,0,r] sword*1 durability 12.5
grid[2,1] shield*1
body[2,0] helmet*1 durability 40
bar[2,0] bomb*6
active 2
)",
                       stones);
}

BOOST_AUTO_TEST_CASE(the_files_are_as_they_were_written) {
    const auto hash_of = [](const std::string& name) { return hash_to_string(hash_bytes(frozen_bytes(name))); };
    BOOST_TEST(hash_of("v1/content.toml") == "832966f67df04b48");
    BOOST_TEST(hash_of("v1/tour.scn") == "9752d02eba9ef82f");
    BOOST_TEST(hash_of("v1/hero.save") == "65ce91e7ecda6df2");
    BOOST_TEST(hash_of("v1/world.snapshot") == "e18d2715de6de782");
}

BOOST_AUTO_TEST_CASE(an_actor_save_loads_with_every_value) {
    World world(frozen_content());
    BOOST_REQUIRE(world.apply(Spawn{id_of<KindId>("veteran")}));
    BOOST_REQUIRE(world.apply(Load{hero, frozen_bytes("v1/hero.save")}));
    for (const Event& event : world.latest_events()) BOOST_TEST((event.kind != EventKind::load_skipped));
    BOOST_TEST(holdings(world, hero) == heros_holdings(40));
}

BOOST_AUTO_TEST_CASE(a_snapshot_loads_with_every_value) {
    World world(frozen_content());
    BOOST_REQUIRE(world.load(frozen_bytes("v1/world.snapshot")));
    BOOST_TEST(holdings(world, hero) == heros_holdings(25));
    BOOST_TEST(world.frame().value == 38U);
    BOOST_TEST(world.settings().seed == 14U);
    BOOST_TEST(world.name(ActorId{2}) == "ally");
    BOOST_TEST(world.count(ActorId{2}, id_of<ItemId>("potion")) == 2U);
    const ActorView view = world.actor(hero).value_or(ActorView{});
    BOOST_TEST((view.player == Player{1} && view.entity == 77));
    BOOST_TEST((view.position == Vec2{Fixed::from_int(3), Fixed::from_ratio(-9, 2)}));
    BOOST_TEST((view.busy_until == world.frame() + 29));
    BOOST_TEST(world.has_tag(hero, "state.tired"));
    BOOST_TEST(world.ground_count(id_of<ItemId>("stone")) == 15U);
    BOOST_TEST(world.spawners().size() == 1U);
    if (World::rules_version == 1) BOOST_TEST(hash_to_string(world.hash()) == "ead42d4e17490f47");
}

/// The frozen content, with its containers and slots in another order.
ContentPtr reordered_content() {
    ContentSpec spec = frozen_content()->spec();
    for (auto& [name, kind] : spec.actors) std::reverse(kind.containers.begin(), kind.containers.end());
    for (auto& [name, container] : spec.containers) std::reverse(container.slots.begin(), container.slots.end());
    return opened(Content::build(spec));
}

/// The container and the slot that each stack is in, by name.
std::map<StackId, std::string> named_places(const World& world) {
    std::map<StackId, std::string> places;
    for (const ActorId actor : world.actors()) {
        for (const StackView& stack : world.stacks(actor)) {
            const std::vector<SlotSpec>& slots = world.content().container(stack.container)->slots;
            const std::uint32_t x = stack.address.value_or(Address{}).x;
            places[stack.id] = fmt::format("{}[{}]", world.content().name(stack.container),
                                           slots.empty() ? std::to_string(x) : slots[x].name);
        }
    }
    return places;
}

BOOST_AUTO_TEST_CASE(a_snapshot_is_read_with_the_content_that_it_was_saved_with) {
    World same(frozen_content());
    BOOST_REQUIRE(same.load(frozen_bytes("v1/world.snapshot"), {.strict = true}));
    const std::string old = frozen_content()->to_toml();
    World patched(reordered_content());
    BOOST_REQUIRE(patched.load(frozen_bytes("v1/world.snapshot"), {.strict = true, .saved_with = old}));
    BOOST_CHECK(named_places(patched) == named_places(same));

    // Once loaded, it has names of its own.
    BOOST_REQUIRE(patched.load(same.store().save(), {.strict = true}));
    BOOST_CHECK(named_places(patched) == named_places(same));
    BOOST_CHECK(patched.load(frozen_bytes("v1/world.snapshot"), {.saved_with = "[item"}).error().code ==
                ErrorCode::bad_text);
}

BOOST_AUTO_TEST_CASE(a_snapshot_in_a_recording_is_read_with_the_recordings_content) {
    const Replay replay = opened(Replay::open(frozen_path("v1/match.lsr")));
    ContentSpec spec = opened(Content::parse(replay.header().setup.content))->spec();
    for (auto& [name, kind] : spec.actors) std::reverse(kind.containers.begin(), kind.containers.end());
    const Engine engine{factory_of<RulesGame>()};
    Playback same = opened(Playback::open(replay, engine));
    Playback patched = opened(Playback::open(replay, engine, {.content = opened(Content::build(spec))->to_toml()}));
    for (Playback* playback : {&same, &patched}) BOOST_REQUIRE(playback->seek(replay.keyframes()[1].frames_run));
    const auto places_in = [](Playback& playback) {
        return named_places(static_cast<RulesGame&>(playback.game()).world());
    };
    BOOST_TEST(places_in(same).size() > 10U);
    BOOST_CHECK(places_in(patched) == places_in(same));
    BOOST_TEST(patched.game().store().hash() != same.game().store().hash());
}

BOOST_AUTO_TEST_CASE(content_keeps_its_definitions) {
    const ContentPtr content = frozen_content();
    const ContentSpec& spec = content->spec();
    BOOST_TEST(spec.items.size() == 17U);
    BOOST_TEST(spec.actors.size() == 7U);
    BOOST_TEST(content->item(id_of<ItemId>("bandage"))->max_total == 10U);
    BOOST_TEST(hash_to_string(hash_text(content->to_toml())) == "a0b3251dc4653a90");
}

BOOST_AUTO_TEST_CASE(a_scenario_still_passes) {
    const scenario::Scenario tour = opened(scenario::Scenario::read(frozen_path("v1/tour.scn")));
    BOOST_REQUIRE(tour.cases.size() == 1);
    const std::optional<scenario::Failure> failure = opened(run_case(tour, tour.cases[0]));
    BOOST_TEST(!failure, (failure ? failure->print() : ""));
}

BOOST_AUTO_TEST_SUITE_END()
