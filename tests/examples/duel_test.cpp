#include "example_setup.hpp"

#include <lockstow/sim/core/wire.hpp>

#include <boost/test/unit_test.hpp>
#include <duel.hpp>

namespace duel {

struct Ring {
    std::unique_ptr<Duel> game = *make_game<Duel>(example_setup("duel", 2));
    const Fighter& red = game->match().fighters[0];
    const Fighter& blue = game->match().fighters[1];

    void tap(std::string_view red_buttons, std::string_view blue_buttons = "") const {
        play(*game, {red_buttons, blue_buttons});
        play(*game, {"", ""}, 30);
    }
    void close_in() const {
        while (blue.position.x - red.position.x > Fixed::from_ratio(1, 2)) play(*game, {"right", "left"});
    }
    [[nodiscard]] std::uint64_t potions(const Fighter& fighter) const {
        return game->world().count(fighter.actor, id_of<ItemId>("potion"));
    }
};

BOOST_FIXTURE_TEST_SUITE(duel_rules, Ring)

BOOST_AUTO_TEST_CASE(a_jump_comes_down_and_walls_hold) {
    play(*game, {"jump left", "right"}, 10);
    BOOST_TEST(red.position.y.floor() == 2);
    play(*game, {"jump left", "right"}, 100);
    BOOST_CHECK((red.position == Vec2{-wall, {}} && blue.position == Vec2{wall, {}}));
}

BOOST_AUTO_TEST_CASE(a_blow_needs_reach_and_takes_its_damage_from_the_weapon_in_hand) {
    tap("attack");
    BOOST_TEST(blue.health.round() == 100);
    close_in();
    tap("attack");
    BOOST_TEST(blue.health.round() == 96);
    tap("belt_0");
    close_in();
    tap("attack");
    BOOST_TEST(blue.health.round() == 84);
}

BOOST_AUTO_TEST_CASE(a_guard_takes_a_quarter) {
    tap("belt_1");
    close_in();
    play(*game, {"attack", "guard"}, 30);
    BOOST_TEST(blue.health.round() == 96);
}

BOOST_AUTO_TEST_CASE(blows_in_one_frame_both_land) {
    close_in();
    tap("attack", "attack");
    BOOST_TEST(red.health.round() == 96);
    BOOST_TEST(blue.health.round() == 96);
}

BOOST_AUTO_TEST_CASE(a_blow_interrupts_a_draw) {
    close_in();
    tap("attack", "belt_1");
    BOOST_TEST(!game->world().driver_slot(blue.actor));
    tap("", "belt_1");
    BOOST_CHECK(game->world().driver_slot(blue.actor) == Slot{1});
}

BOOST_AUTO_TEST_CASE(a_held_button_drinks_one_potion_and_a_knockout_restocks) {
    tap("belt_1");
    const auto stab = [&](int times) {
        while (times-- > 0) {
            close_in();
            tap("attack");
        }
    };
    stab(3);
    play(*game, {"", "belt_2"}, 20);
    BOOST_TEST(blue.health.round() == 100 - 3 * 16 + 25);
    BOOST_TEST(potions(blue) == 1U);
    stab(5);
    BOOST_TEST(red.wins == 1U);
    BOOST_TEST(game->match().round == 2U);
    BOOST_TEST(blue.health.round() == 100);
    BOOST_TEST(potions(blue) == 2U);
}

BOOST_AUTO_TEST_CASE(inputs_are_read_and_printed_as_words) {
    BOOST_TEST(*game->print_input(*game->parse_input(" Attack\tleft ")) == "left attack");
    BOOST_TEST(game->parse_input("left atack").error().message.find("atack") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_setup_that_cannot_be_played_is_refused) {
    BOOST_TEST(make_game<Duel>(example_setup("duel", 3)).error().message == "a duel has 2 players");
    BOOST_TEST(make_game<Duel>({.players = 2}).error().message.find("[actor.fighter]") != std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()

/// A match in which one punch wins a round, and two rounds the match.
struct ShortMatch : Ring {
    static MatchSetup setup(Bytes settings) {
        MatchSetup made = example_setup("duel", 2);
        made.settings = std::move(settings);
        return made;
    }
    ShortMatch() : Ring{*make_game<Duel>(setup(encoded(Terms{.rounds_to_win = 2, .health = 4})))} {}

    [[nodiscard]] std::optional<MatchResult> result() const { return game->store().latest_logs().result; }
    void round(std::string_view red_buttons, std::string_view blue_buttons) const {
        BOOST_REQUIRE(game->in_break() && !result());
        const Vec2 corner = red.position;
        while (game->in_break()) play(*game, {"right", "left"});
        BOOST_CHECK(red.position == corner);
        close_in();
        const std::uint32_t number = game->match().round;
        play(*game, {red_buttons, blue_buttons});
        for (int frame = 0; frame < 100 && game->match().round == number && !result(); ++frame) play(*game, {"", ""});
    }
};

BOOST_FIXTURE_TEST_SUITE(duel_rounds, ShortMatch)

BOOST_AUTO_TEST_CASE(the_first_to_win_enough_rounds_wins) {
    round("attack", "");
    round("", "attack");
    round("", "attack");
    BOOST_CHECK(result() == MatchResult::won_by(Player{1}));
}

BOOST_AUTO_TEST_CASE(two_who_get_there_together_draw) {
    round("attack", "attack");
    round("attack", "attack");
    BOOST_CHECK(result() == MatchResult{});
}

BOOST_AUTO_TEST_CASE(a_player_who_leaves_loses) {
    game->advance(Inputs(std::array{Input{.present = false}, Input{}}));
    BOOST_CHECK(result() == MatchResult::won_by(Player{1}));
}

BOOST_AUTO_TEST_CASE(settings_that_make_no_sense_are_refused) {
    for (const Bytes& settings : {Bytes{2}, Bytes{0, 100}, Bytes{2, 0}, Bytes{2, 100, 1}}) {
        BOOST_TEST(!make_game<Duel>(setup(settings)));
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace duel
