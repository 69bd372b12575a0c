#include "example_setup.hpp"

#include <lockstow/replay/detail/random_inputs.hpp>

#include <boost/test/unit_test.hpp>
#include <skirmish.hpp>

#include <set>

namespace skirmish {

struct Battlefield {
    static MatchSetup setup_of(std::uint8_t players, std::uint32_t units) {
        MatchSetup setup = example_setup("skirmish", players);
        setup.settings = Skirmish::random_play_settings(units);
        return setup;
    }
    [[nodiscard]] std::uint64_t count(std::uint8_t seat, std::string_view item) const {
        return game->world().count(game->army(Player{seat}).hero, id_of<ItemId>(item));
    }
    void march_to_market() const {
        play(*game, {"march 0 to 3 0", "march 0 to -3 0"});
        play(*game, {"", ""}, 160);
    }

    std::unique_ptr<Skirmish> game = *make_game<Skirmish>(setup_of(2, 2));
};

BOOST_FIXTURE_TEST_SUITE(skirmish_rules, Battlefield)

BOOST_AUTO_TEST_CASE(five_thousand_units_are_on_the_move) {
    game = *make_game<Skirmish>(example_setup("skirmish", 8));
    const std::vector<Motion> before(game->motion().begin(), game->motion().end());
    play(*game, {"", "", "", "", "", "", "", ""}, 16);
    std::size_t moved = 0;
    for (std::size_t id = 0; id < before.size(); ++id)
        moved += game->motion()[id].position != before[id].position ? 1U : 0U;
    BOOST_TEST(before.size() == 5000U);
    BOOST_TEST(moved == 5000U - 8U, "heroes stand still until they are told to march");
}

BOOST_AUTO_TEST_CASE(heroes_loot_buy_equip_and_trade) {
    play(*game, {"hero0 pickup coin\nbuy axe", ""});
    BOOST_TEST(count(0, "coin") == 8U);
    BOOST_TEST(count(0, "axe") == 0U);
    march_to_market();
    BOOST_CHECK((game->motion()[0].position == Vec2{Fixed::from_int(3), {}}));
    play(*game, {"buy axe\nhero0 equip axe\nhero0 transfer coin*2 to hero1", "buy axe"});
    BOOST_TEST(game->world().stat(game->army(Player{0}).hero, "damage").round() == 25);
    BOOST_TEST(count(0, "coin") == 0U);
    BOOST_TEST(count(1, "coin") == 5U);
    BOOST_TEST(count(1, "axe") == 0U);
}

BOOST_AUTO_TEST_CASE(a_purchase_that_does_not_fit_costs_nothing) {
    const ActorId hero = game->army(Player{0}).hero;
    BOOST_REQUIRE(
        game->world().apply(Give{.actor = hero, .item = id_of<ItemId>("club"), .count = 99, .partial = true}));
    const std::uint64_t clubs = count(0, "club");
    march_to_market();
    play(*game, {"buy club", "buy club"});
    BOOST_TEST(count(0, "coin") == 3U);
    BOOST_TEST(count(0, "club") == clubs);
    BOOST_TEST(count(1, "club") == 1U);
}

BOOST_AUTO_TEST_CASE(a_refused_order_is_logged_with_its_reason) {
    const auto outcomes = [&] {
        std::string text;
        const FrameLogs& logs = game->store().latest_logs();
        ByteReader commands(logs.commands.span());
        LoggedCommand entry;
        for (const std::uint8_t outcome : logs.outcomes.span()) {
            BOOST_REQUIRE(read_logged(commands, entry));
            if (!entry.transaction) continue;
            text += entry.transaction->label + ":" + std::string(name_of(outcome_from_byte(outcome)->refusal)) + " ";
        }
        return text;
    };
    play(*game, {"buy club\nmarch 8 to 1 1\nmarch 1 to 1 1", ""});
    BOOST_TEST(outcomes() == "buy:out_of_range march:unknown_name march:none ");
    march_to_market();
    play(*game, {"buy coin\nbuy axe\nbuy club", ""});
    BOOST_TEST(outcomes() == "buy:not_sold buy:cannot_pay buy:none ");
}

BOOST_AUTO_TEST_CASE(a_player_cannot_cheat_or_command_another) {
    play(*game, {"hero0 give coin*50\nhero1 drop coin\nmarch 8 to 1 1\nmarch 1 to 9999 -9999", ""});
    BOOST_TEST(count(0, "coin") == 3U);
    BOOST_TEST(count(1, "coin") == 3U);
    BOOST_CHECK((game->army(Player{0}).goals[1] == Vec2{Fixed::from_int(map_radius), Fixed::from_int(-map_radius)}));
}

BOOST_AUTO_TEST_CASE(orders_are_read_split_and_printed) {
    const Bytes input = *game->parse_input("March 3 to 10 -4.5\r\n\r\nbuy axe\nhero0 equip axe\n");
    BOOST_TEST(*game->print_input(input) == "march 3 to 10 -4.5\nbuy axe\nhero0 equip axe");
    BOOST_TEST(game->split_input(input)->size() == 3U);
    BOOST_TEST(game->split_input(ByteSpan(input).first(input.size() - 1))->size() == 2U);
    BOOST_TEST(game->parse_input("buy ax").error().message == "unknown item \"ax\"");
}

BOOST_AUTO_TEST_CASE(any_bytes_leave_a_sound_state) {
    game = *make_game<Skirmish>(setup_of(2, 40));
    Random random = Random::stream(1, "bytes");
    for (int frame = 0; frame < 300; ++frame) {
        Bytes bytes(random.between<std::uint8_t>(0, 24));
        for (std::uint8_t& byte : bytes) byte = random.between<std::uint8_t>(0, random.chance(1, 2) ? 3 : 255);
        const std::array seats{Input{.bytes = bytes}, Input{.present = false}};
        game->advance(Inputs(seats));
    }
    BOOST_CHECK(game->store().load(game->store().save()));
}

BOOST_AUTO_TEST_CASE(a_snapshot_of_a_smaller_match_is_refused) {
    const std::unique_ptr<Skirmish> larger = *make_game<Skirmish>(setup_of(3, 3));
    BOOST_TEST(larger->store().load(game->store().save()).error().message.find("hero is missing") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(bots_fight_loot_equip_and_trade) {
    const MatchSetup setup = setup_of(8, 200);
    game = *make_game<Skirmish>(setup);
    RandomInputs bots(setup, Fixed::from_int(1));
    std::set<EventKind> seen;
    std::string orders;
    for (int frame = 0; frame < 400; ++frame) {
        const Inputs inputs = *bots.next(*game);
        for (const Input& input : inputs.seats()) orders += *game->print_input(input.bytes);
        game->advance(inputs);
        for (const Event& event : game->world().events()) seen.insert(event.kind);
    }
    BOOST_TEST(game->army(Player{0}).kills > 0U);
    BOOST_TEST((seen.contains(EventKind::picked_up) && seen.contains(EventKind::equipped)));
    for (const char* word : {"march", "buy", "transfer"}) BOOST_TEST(orders.find(word) != std::string::npos, word);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace skirmish
