#include "net/enet/late_join.hpp"

#include <lockstow/bench/play.hpp>

namespace lockstow::test {

BOOST_AUTO_TEST_CASE(a_newcomer_to_ten_thousand_actors_is_seated_over_a_slow_line_and_stalls_nobody) {
    const bench::Play play({.actors = 10'000, .players = 3}, 1);
    OnlineMatch match(3);
    match.setup = play.setup();
    match.make_game = [&] { return match.peers.size() < 2 ? play.new_game() : *make_game<RulesGame>(play.setup()); };
    expect_smooth_late_join(match);
}

}  // namespace lockstow::test
