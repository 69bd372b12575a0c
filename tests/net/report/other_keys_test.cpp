#include <lockstow/net/session.hpp>
#include <lockstow/net/sim_network.hpp>
#include <lockstow/scenario/rules_game.hpp>

#include <boost/test/unit_test.hpp>

namespace lockstow {

BOOST_AUTO_TEST_CASE(players_may_differ_in_keys_and_display_but_not_in_data) {
    using namespace std::chrono_literals;
    SimNetwork network(1, {.latency = 20ms});
    std::vector<std::unique_ptr<RulesGame>> games;
    std::vector<Session> sessions;
    sessions.reserve(3);
    for (const std::string own :
         {"data.price = 1\ndisplay.name = 'Potion'\n[layer.keys]\nbindings = [{ key = 'q', command = 'use potion' }]",
          "data.price = 2",
          "data.price = 1\ndisplay.name = 'Trank'\n[layer.tasten]\nbindings = [{ key = 'y', command = 'use potion' "
          "}]"}) {
        const MatchSetup setup{2, 1, "[container.pack]\n[actor.knight]\ncontainers = ['pack']\n[item.potion]\n" + own,
                               RulesGame::random_play_settings(2)};
        sessions.emplace_back(*games.emplace_back(*make_game<RulesGame>(setup)), setup, network.add_peer());
    }
    for (int step = 0; step < 200; ++step) {
        network.advance(16'667us);
        for (Session& session : sessions) session.update(network.now());
    }
    BOOST_TEST(sessions[1].reason().starts_with("the content differs"));
    for (const Session* session : {&sessions[0], &sessions[2]}) BOOST_TEST(session->confirmed_frame().value > 100U);
}

}  // namespace lockstow
