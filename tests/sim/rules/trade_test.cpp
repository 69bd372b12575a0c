#include "world_fixture.hpp"

#include <map>

namespace lockstow::test {
namespace {

ContentPtr market_content(std::string_view edits = "") {
    const auto plain = Content::read(LOCKSTOW_SOURCE_DIR "/tests/scenarios/trade/content.toml");
    const std::string toml = (*plain)->to_toml();
    const auto content = Content::check(std::array{ContentText{toml, "market"}, ContentText{edits, "edits"}}).result();
    BOOST_REQUIRE_MESSAGE(content, content.error().message);
    return *content;
}

std::unique_ptr<World> two_traders(std::string_view edits = "", std::uint64_t seed = 0) {
    auto world = std::make_unique<World>(market_content(edits), WorldSettings{.players = 2, .seed = seed});
    play(*world, {"spawn ann adventurer player 0", "spawn bob adventurer player 1"});
    return world;
}

/// The counts that a table gives, one roll after another.
std::vector<std::uint32_t> rolled_counts(World& world, std::string_view table, int times) {
    std::vector<std::uint32_t> counts;
    for (int i = 0; i < times; ++i) {
        BOOST_REQUIRE(world.apply(Scatter{id_of<LootId>(table), {}}));
        counts.push_back(0);
        for (const Event event : world.latest_events())
            counts.back() += event.kind == EventKind::laid ? event.count : 0;
    }
    return counts;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(trading)

BOOST_AUTO_TEST_CASE(a_ui_can_read_a_shop_and_a_purse) {
    const auto world = two_traders();
    play(*world, {"spawn guild quartermaster", "spawn guest lodger player 0", "guest give token*7 to pack",
                  "guest give token*50 to locker"});
    const World& seen = *world;
    const std::optional<ShopView> shop = seen.shop(seen.actor_named("guild"));
    BOOST_REQUIRE(shop && shop->sells.size() == 1U);
    BOOST_TEST(seen.content().name(shop->currency) == "token");
    BOOST_TEST(seen.content().name(shop->sells[0].item) == "sword");
    BOOST_TEST(shop->sells[0].price == 5U);
    BOOST_TEST(shop->buys.empty());
    BOOST_TEST(!seen.shop(first_actor));
    BOOST_TEST(seen.spendable(seen.actor_named("guest"), shop->currency) == 7U);
}

BOOST_AUTO_TEST_CASE(a_ui_can_read_both_sides_and_a_snapshot_keeps_them) {
    const auto world = two_traders();
    BOOST_TEST(!world->trade(first_actor, second_actor));
    play(*world, {"ann give gold*50", "bob give sword", "ann offer gold*9 to bob", "bob offer sword to ann",
                  "bob accept ann revision 2"});
    World loaded(world->shared_content());
    BOOST_REQUIRE(loaded.load(world->store().save()));
    BOOST_TEST(loaded.hash() == world->hash());

    const std::optional<TradeView> trade = loaded.trade(first_actor, second_actor);
    BOOST_REQUIRE(trade && trade->own.stacks.size() == 1U && trade->theirs.stacks.size() == 1U);
    BOOST_TEST(trade->revision == 2U);
    BOOST_TEST(trade->own.stacks[0].count == 9U);
    BOOST_TEST(loaded.content().name(trade->theirs.stacks[0].stack.item) == "sword");
    BOOST_TEST((!trade->own.accepted && trade->theirs.accepted));
    BOOST_TEST((loaded.trade_partners(second_actor) == std::vector{first_actor}));
    BOOST_TEST(play(loaded, {"ann accept bob revision 2"}) == "ok");
    BOOST_TEST(belongings(loaded, first_actor) == "pack[0]=gold*41 pack[1]=sword");
}

BOOST_AUTO_TEST_CASE(an_actors_offers_and_trades_are_bounded) {
    const auto world = two_traders("container.pack.capacity = 300");
    play(*world, {"ann give stone*257"});
    const std::vector<StackView> stones = world->stacks(first_actor);
    for (std::size_t i = 0; i < 256; ++i) BOOST_REQUIRE(world->apply(Offer{first_actor, stones[i], second_actor}));
    BOOST_TEST(print_outcome(world->apply(Offer{first_actor, stones[256], second_actor})) == "refused over_limit");
    BOOST_TEST(print_outcome(world->apply(Offer{first_actor, stones[0], second_actor})) == "ok");

    BOOST_REQUIRE(world->apply(Withdraw{first_actor, second_actor}));
    const auto newcomer = [&] { return world->apply(Spawn{id_of<KindId>("adventurer")}).actor; };
    for (int i = 0; i < 64; ++i) BOOST_REQUIRE(world->apply(Offer{first_actor, stones[0], newcomer()}));
    const ActorId last = newcomer();
    BOOST_TEST(print_outcome(world->apply(Offer{first_actor, stones[0], last})) == "refused over_limit");
    const ItemId herb = id_of<ItemId>("herb");
    world->apply(Give{last, herb});
    BOOST_TEST(print_outcome(world->apply(Offer{last, herb, first_actor})) == "refused over_limit");
    BOOST_CHECK(world->check_invariants());
}

BOOST_AUTO_TEST_CASE(loot_follows_its_weights_and_reaches_both_ends_of_a_range) {
    const auto world = two_traders(R"(loot.mixed.entries = [{ weight = 1 }, { item = "gold", weight = 6 },
                                                            { item = "gold", count = [2, 4], weight = 3 }])");
    std::map<std::uint32_t, int> times;
    for (const std::uint32_t count : rolled_counts(*world, "mixed", 2000)) ++times[count];
    BOOST_TEST(times.size() == 5U);
    BOOST_TEST(std::abs(times[1] - 1200) < 90);
    for (const std::uint32_t count : {0U, 2U, 3U, 4U}) BOOST_TEST(std::abs(times[count] - 200) < 55);
}

BOOST_AUTO_TEST_CASE(loot_has_a_stream_of_its_own_from_the_seed) {
    const std::vector<std::uint32_t> plain = rolled_counts(*two_traders("", 7), "handful", 8);
    BOOST_TEST(plain != rolled_counts(*two_traders("", 8), "handful", 8));

    const auto world = two_traders("", 7);
    play(*world, {"ann give ring*3"});
    BOOST_CHECK(world->preview(Scatter{id_of<LootId>("handful"), {}}).outcome);
    BOOST_TEST(plain == rolled_counts(*world, "handful", 8));

    const auto without_loot = two_traders("", 7);
    play(*without_loot, {"ann give ring*3", "bob give ring*4"});
    play(*world, {"bob give ring*4"});
    for (std::size_t i = 0; i < 4; ++i) {
        BOOST_CHECK(world->traits(world->stacks(second_actor)[i].id) ==
                    without_loot->traits(without_loot->stacks(second_actor)[i].id));
    }
}

BOOST_AUTO_TEST_CASE(a_whole_trait_rolls_each_whole_number_in_its_range) {
    const auto world = two_traders("item.ring.traits.luck = { value = [-1, 1], whole = true }");
    play(*world, {"lay ring*600 at 0 0"});
    std::map<Fixed, int> times;
    for (const GroundView& ring : world->ground()) ++times[*world->trait(ring.id, id_of<TraitId>("luck"))];
    BOOST_TEST(times.size() == 3U);
    for (const int value : {-1, 0, 1}) BOOST_TEST(std::abs(times[Fixed::from_int(value)] - 200) < 45);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
