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

/// All that a player could learn by inspecting one side of a trade: each stack with its traits and its contents.
std::string on_the_table(const World& world, ActorId actor, const TradeSideView& side) {
    const std::vector<StackView> all = world.stacks(actor);
    std::map<StackId, StackView> by_id;
    for (const StackView& stack : all) by_id[stack.id] = stack;
    const std::function<std::string(const StackView&)> describe = [&](const StackView& stack) {
        std::string text = std::to_string(stack.id.value) + '*' + std::to_string(stack.count);
        for (const Trait& trait : world.traits(stack.id)) text += ' ' + to_string(trait.value);
        text += '(';
        for (const auto& inner : by_id) text += inner.second.holder == stack.id ? describe(inner.second) : "";
        return text + ')';
    };
    std::string text;
    for (const OfferView& offer : side.stacks) text += std::to_string(offer.count) + " of " + describe(offer.stack);
    return text;
}

/// A snapshot with one field changed in the first rows of a table.
Bytes with_field(const World& world, std::string_view table, std::string_view field, std::uint64_t value,
                 int rows = 1) {
    StateImage image = world.store().image();
    const std::size_t index = *image.table_index(table);
    for (auto& row : image.tables[index]) {
        if (rows-- > 0) image.schema[index].field(field)->write(row.second, value);
    }
    return image.to_snapshot();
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

BOOST_AUTO_TEST_CASE(a_snapshot_with_an_impossible_trade_is_refused) {
    const auto world = two_traders();
    play(*world, {"ann give gold*50", "ann give herb*40 to bank", "ann give stone", "ann offer gold*1 to bob"});
    play(*world, {"ann offer stone to bob", "bob accept ann"});
    const auto fault = [&](std::string_view table, std::string_view field, std::uint64_t value) {
        const Status loaded = World(world->shared_content()).load(with_field(*world, table, field, value));
        return loaded ? "none" : loaded.error().message.substr(loaded.error().message.rfind(": ") + 2);
    };
    BOOST_TEST(fault("world.offers", "count", 50) == "none");
    BOOST_TEST(fault("world.offers", "count", 51) == "an offer is of something it cannot give");
    BOOST_TEST(fault("world.offers", "count", 0) == "an offer is of something it cannot give");
    BOOST_TEST(fault("world.offers", "stack", 2) == "an offer is of something it cannot give");
    BOOST_TEST(fault("world.offers", "stack", 6) == "a stack is offered twice");
    BOOST_TEST(fault("world.offers", "to", 9) == "an offer belongs to no trade");
    BOOST_TEST(fault("world.trades", "revision", 1) == "a trade's revision is impossible");
    BOOST_TEST(fault("world.trades", "acceptance", 1) == "a trade that both accepted was not made");
}

BOOST_AUTO_TEST_CASE(a_trade_ends_rather_than_use_a_revision_again) {
    const auto world = two_traders();
    play(*world, {"ann give gold*50", "ann offer gold to bob"});
    BOOST_REQUIRE(world->load(with_field(*world, "world.trades", "revision", UINT32_MAX, 2)));
    play(*world, {"ann offer gold*1 to bob"});
    BOOST_TEST(!world->trade(first_actor, second_actor));
}

BOOST_AUTO_TEST_CASE(whatever_is_played_the_revision_rises_when_the_table_changes) {
    int changes = 0;
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        World world(market_content(), {.players = 2, .seed = seed, .cheats = true});
        play(world, {"spawn ann fighter player 0", "spawn bob fighter player 1", "ann give bag", "bob give bag",
                     "ann give herb*25", "bob give salve*18"});
        Random random = Random::stream(seed, "table");
        const auto shown = [&](const TradeView& trade) {
            return on_the_table(world, first_actor, trade.own) + '/' + on_the_table(world, second_actor, trade.theirs);
        };
        for (int frame = 0; frame < 300; ++frame) {
            const Player player{random.between<std::uint8_t>(0, 1)};
            const ActorId actor{player.value + 1U};
            const std::vector<StackView> own = world.stacks(actor);
            std::optional<Command> command = random_command(world, player, random);
            if (!own.empty() && random.chance(1, 4))
                command = Offer{actor, own[static_cast<std::size_t>(random.below(own.size()))], {3 - actor.value}, 1};
            world.advance();
            const std::optional<TradeView> before = world.trade(first_actor, second_actor);
            const std::string seen = before ? shown(*before) : "";
            if (command) world.apply(player, *command);
            if (const std::optional<TradeView> after = world.trade(first_actor, second_actor); before && after) {
                const bool changed = shown(*after) != seen;
                changes += changed ? 1 : 0;
                BOOST_REQUIRE_MESSAGE(after->revision == before->revision + (changed ? 1 : 0),
                                      print_command(world, *command) << ": " << seen << " -> " << shown(*after));
                BOOST_REQUIRE(!changed || !(after->own.accepted || after->theirs.accepted));
            }
            world.end_frame();
        }
    }
    BOOST_TEST(changes > 100);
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
