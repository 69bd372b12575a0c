#include "world_fixture.hpp"

BOOST_AUTO_TEST_SUITE(containers)

using namespace lockstow;
using namespace lockstow::test;

namespace {

ContentPtr with_bags() {
    const auto content = Content::read(LOCKSTOW_SOURCE_DIR "/tests/scenarios/containers/content.toml");
    BOOST_REQUIRE_MESSAGE(content, content.error().message);
    return *content;
}

/// The row of `table` whose fields have those values.
std::optional<std::uint64_t> row_with(const StateImage& state, std::string_view table,
                                      std::initializer_list<std::pair<std::string_view, std::uint64_t>> values) {
    for (const auto& row : state.tables[state.table_index(table).value_or(0)]) {
        const auto has = [&](const auto& value) { return state.read(table, row.first, value.first) == value.second; };
        if (std::all_of(values.begin(), values.end(), has)) return row.first;
    }
    return {};
}

/// What loading the world says, once a field of the row that holds `item` or `container` has been changed.
std::string forged(World& world, std::string_view table, std::pair<std::string_view, std::uint64_t> row,
                   std::string_view field, std::uint64_t value) {
    StateImage state = world.store().image();
    const std::size_t index = state.table_index(table).value_or(0);
    state.schema[index].field(field)->write(state.tables[index].at(row_with(state, table, {row}).value_or(0)), value);
    const Status status = World(world.shared_content()).load(state.to_snapshot(), {.allow_loss = true});
    return status ? "ok" : status.error().message;
}

}  // namespace

BOOST_AUTO_TEST_CASE(stored_state_names_every_container_and_slot_by_itself) {
    World world(with_bags());
    play(world,
         {"spawn hero adventurer", "hero equip-new rucksack to body[back]", "hero give coin to flap in rucksack"});
    const StateImage state = world.store().image();
    const auto field_of = [&](std::string_view item, std::string_view field) {
        const auto key = row_with(state, "world.stacks", {{"item", id_of<ItemId>(item).value}});
        return state.read("world.stacks", key.value_or(0), field).value_or(UINT64_MAX);
    };
    const std::uint64_t body = id_of<ContainerId>("body").value;
    BOOST_TEST(row_with(state, "world.kind_containers",
                        {{"kind", id_of<KindId>("adventurer").value},
                         {"number", field_of("rucksack", "container")},
                         {"container", body}})
                   .has_value());
    BOOST_TEST(
        row_with(state, "world.slot_names",
                 {{"container", body}, {"number", field_of("rucksack", "x")}, {"name", id_of<TagId>("back").value}})
            .has_value());
    const auto flap =
        row_with(state, "world.held_containers", {{"container", id_of<ContainerId>("flap").value}, {"holder", 1}});
    BOOST_TEST((flap == (std::uint64_t{first_actor.value} << 32U | field_of("coin", "container"))));
}

BOOST_AUTO_TEST_CASE(a_snapshot_keeps_what_is_open_and_what_is_in_bags) {
    World world(with_bags());
    play(world, {"spawn hero adventurer", "spawn guard adventurer player nobody at 9 0", "hero open guard",
                 "hero give bag", "hero give coin*3 to satchel[2] in bag", "hero drop bag", "guard give stone"});
    World copy(with_bags());
    BOOST_REQUIRE(copy.load(world.store().save()));
    BOOST_TEST(copy.hash() == world.hash());
    BOOST_TEST((copy.access(first_actor, id_of<ContainerId>("pack"), {.of = second_actor}) == Refusal::none));
    BOOST_TEST(play(copy, {"hero pickup bag", "guard remove"}) == "ok");
    BOOST_TEST(belongings(copy, first_actor) == "pack[0]=bag satchel[2]=coin*3");
    BOOST_TEST(copy.openings(first_actor).empty());
}

BOOST_AUTO_TEST_CASE(a_snapshot_with_impossible_holders_is_refused) {
    World world(with_bags());
    play(world, {"spawn hero adventurer", "hero give rucksack", "hero give coin to flap in rucksack",
                 "hero drop rucksack", "hero give bag", "hero open hero"});
    const auto says = [](const std::string& message, std::string_view part) {
        return message.find(part) != std::string::npos;
    };
    const std::pair bag{std::string_view("item"), id_of<ItemId>("bag").value};
    const std::pair coin{std::string_view("item"), id_of<ItemId>("coin").value};
    BOOST_TEST(forged(world, "world.stacks", bag, "x", 1) == "ok");
    BOOST_TEST(says(forged(world, "world.stacks", bag, "container", 64), "inside itself"));
    BOOST_TEST(says(forged(world, "world.stacks", bag, "container", 65), "container that it lacks"));
    BOOST_TEST(says(forged(world, "world.held_containers", {"holder", 3}, "holder", 9), "has no holder"));
    BOOST_TEST(says(forged(world, "world.ground_contents", coin, "holder", 2), "inside itself"));
    BOOST_TEST(says(forged(world, "world.ground_contents", coin, "x", 1), "outside its container"));
    BOOST_TEST(says(forged(world, "world.openings", {"owner", 1}, "owner", 2), "is not there"));
}

BOOST_AUTO_TEST_CASE(a_const_world_answers_what_a_ui_asks) {
    World writable(with_bags());
    play(writable, {"spawn hero adventurer", "spawn chest coffer player nobody at 9 0", "hero give stone*3",
                    "hero give bag", "hero give brick*2", "chest give bag", "chest give coin*4 to satchel[1] in bag",
                    "chest give bag", "chest give key to satchel in box[1]", "chest drop box[1]"});
    const World& world = writable;
    const Hash before = world.hash();
    const auto bag = id_of<ItemId>("bag");
    const auto satchel = id_of<ContainerId>("satchel");
    BOOST_TEST((world.route(first_actor, id_of<ItemId>("coin")) == satchel));
    BOOST_TEST(world.can_assign(first_actor, id_of<ItemId>("brick"), Slot{0}));
    BOOST_TEST((world.preview(Player{0}, TakeAll{first_actor, satchel, {{bag}, second_actor}}).outcome.refusal ==
                Refusal::out_of_range));
    BOOST_TEST((world.access(first_actor, satchel, {{bag}, second_actor}) == Refusal::out_of_range));
    BOOST_TEST((world.access(first_actor, id_of<ContainerId>("bank")) == Refusal::no_access));
    BOOST_TEST(world.weight(first_actor, satchel, {{bag}}).thousandths == 4000U);

    const std::vector<StackView> inside = world.contents(second_actor, bag);
    BOOST_REQUIRE(inside.size() == 1);
    BOOST_TEST((inside[0].address == Address{satchel, 1} && inside[0].holder == world.stacks(second_actor)[0].id));
    const std::vector<StackView> dropped = world.ground_contents(world.ground().at(0).id);
    BOOST_TEST((dropped.size() == 1 && dropped[0].item == id_of<ItemId>("key")));
    BOOST_TEST(world.hash() == before);
}

BOOST_AUTO_TEST_CASE(the_veto_sees_the_stack_with_its_traits_and_address) {
    struct Curator : Predicates {
        [[nodiscard]] bool permits(const Attempt& attempt) const override {
            const bool precious =
                attempt.traits.size() == 1 && attempt.traits[0] == Trait{id_of<TraitId>("luck"), Fixed::from_int(900)};
            return !(precious && attempt.actor == first_actor && attempt.owner == second_actor &&
                     attempt.stack.address == Address{id_of<ContainerId>("box"), 0});
        }
    } curator;
    World world(with_bags());
    world.set_predicates(&curator);
    BOOST_TEST(
        play(world, {"spawn hero adventurer", "spawn chest coffer player nobody", "chest give stone*2 with luck=900",
                     "chest give stone with luck=1", "hero take-all box of chest"}) == "ok");
    BOOST_TEST(belongings(world, second_actor) == "box[0]=stone");
}

BOOST_AUTO_TEST_CASE(held_containers_and_openings_have_limits) {
    World world(
        armoury("[item.case]\ncontainers = [\"a\", \"b\"]\n[container.a]\naccessible = false\n"
                "[container.b]\naccessible = false\n[container.hall]\n[actor.depot]\ncontainers = [\"hall\"]"));
    const Spawn depot{id_of<KindId>("depot")};
    BOOST_REQUIRE(world.apply(depot));
    BOOST_TEST((world.preview(Give{first_actor, id_of<ItemId>("case"), 2049}).outcome.refusal == Refusal::over_limit));
    BOOST_TEST(static_cast<bool>(world.preview(Give{first_actor, id_of<ItemId>("case"), 2048}).outcome));
    for (std::uint32_t opened = 0; opened < 256; ++opened)
        BOOST_REQUIRE(world.apply(Open{first_actor, world.apply(depot).actor}));
    BOOST_TEST((world.apply(Open{first_actor, first_actor}).refusal == Refusal::over_limit));
    BOOST_REQUIRE(world.apply(Close{first_actor, second_actor}));
    BOOST_TEST(static_cast<bool>(world.apply(Open{first_actor, first_actor})));
}

BOOST_AUTO_TEST_SUITE_END()
