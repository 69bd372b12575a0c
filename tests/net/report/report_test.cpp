#include <lockstow/cli/main.hpp>
#include <lockstow/net/desync_check.hpp>
#include <lockstow/net/session.hpp>
#include <lockstow/net/sim_network.hpp>
#include <lockstow/scenario/rules_game.hpp>
#include <lockstow/sim/rules/text/bound_command.hpp>

#include <boost/test/unit_test.hpp>

#include <filesystem>
#include <sstream>

namespace lockstow {

BOOST_AUTO_TEST_SUITE(report)

constexpr std::string_view content = R"(
[item.potion]
max_stack = 1000
[container.pack]
layout = "list"
capacity = 1
[actor.knight]
containers = ["pack"]
starting_items = ["potion*5"]
)";

cli::Json run(std::vector<std::string> arguments, int status) {
    std::ostringstream out;
    std::ostringstream errors;
    arguments.emplace_back("--json");
    BOOST_TEST(cli::run(cli::program_for<RulesGame>(), arguments, out, errors) == status, errors.str());
    return cli::Json::parse(out.str()).value_or(cli::Json());
}

BOOST_AUTO_TEST_CASE(the_command_line_reads_each_peers_report_of_a_desync_in_the_rules) {
    using namespace std::chrono_literals;
    SimNetwork network(1, {.latency = 50ms, .loss_percent = 10});
    const MatchSetup setup{3, 1, std::string(content), RulesGame::random_play_settings(1)};
    SessionSettings settings;
    settings.prediction_frames = 0;
    settings.report_folder = "rules_desync_reports";
    std::filesystem::create_directory(settings.report_folder);
    std::vector<std::unique_ptr<RulesGame>> games;
    std::vector<Session> sessions;
    sessions.reserve(setup.players);
    while (games.size() < setup.players) {
        sessions.emplace_back(*games.emplace_back(*make_game<RulesGame>(setup)), setup, network.add_peer(), settings);
    }
    std::vector<Desync> desyncs;
    Frame fault;
    for (int step = 0; step < 600; ++step) {
        if (World& world = games[2]->world(); step == 200) {
            fault = world.frame();
            BOOST_REQUIRE(world.apply(*parse_bound_command(world, ActorId{1}, "consume potion")));
        }
        network.advance(16'667us);
        for (Session& session : sessions) {
            session.update(network.now());
            for (const Notice& notice : session.notices()) {
                if (const auto* desync = std::get_if<Desync>(&notice)) desyncs.push_back(*desync);
            }
        }
    }
    BOOST_TEST_REQUIRE(desyncs.size() == 3U);
    for (const Desync& desync : desyncs) {
        BOOST_TEST_MESSAGE(to_string(desync));
        BOOST_TEST(desync.frame.value == fault.value);
        BOOST_TEST(desync.fields.at(0).path == "actor1.pack[0] (potion).count");
        BOOST_TEST(desync.cause == "actor1 consume potion");
        const cli::Json found = run({"bisect", desync.report_files.at(0), desync.report_files.at(1)}, 1);
        BOOST_TEST_MESSAGE(found.dump());
        BOOST_TEST(found["frame"].dump() == std::to_string(fault.value));
        BOOST_TEST(found["kind"].dump() == "\"state\"");
        BOOST_TEST(found["fields"].elements().at(0)["path"].dump() == cli::Json(desync.fields.at(0).path).dump());
        const std::string page = settings.report_folder + "/page.html";
        const cli::Json shown = run({"report", desync.report_files.at(0), desync.report_files.at(1), "-o", page}, 0);
        BOOST_TEST(shown["first_bad_frame"].dump() == std::to_string(fault.value));
    }
    std::filesystem::remove_all(settings.report_folder);
}

BOOST_AUTO_TEST_CASE(a_desync_check_names_a_command_that_was_applied_outside_the_step) {
    const MatchSetup setup{1, 1, std::string(content), RulesGame::random_play_settings(1)};
    const std::array games{*make_game<RulesGame>(setup), *make_game<RulesGame>(setup)};
    std::array checks{DesyncCheck(*games[0], setup, PeerId{1}, {PeerId{2}}, ""),
                      DesyncCheck(*games[1], setup, PeerId{2}, {PeerId{1}}, "")};
    const std::array<Input, 1> inputs{};
    for (Frame frame; frame.value < 10; ++frame) {
        if (World& world = games[1]->world(); frame.value == 5) {
            BOOST_REQUIRE(world.apply(*parse_bound_command(world, ActorId{1}, "consume potion")));
        }
        for (std::size_t own = 0; own < 2; ++own) {
            games[own]->advance({inputs});
            checks[own].record({inputs});
            checks[own].confirm(frame);
        }
    }
    const Hash hash = games[1]->store().hash();
    BOOST_TEST(!checks[1].receive(PeerId{1}, checks[0].message_for(PeerId{2})).has_value());
    const Desync desync = checks[0].receive(PeerId{2}, checks[1].message_for(PeerId{1})).value();
    BOOST_TEST(desync.cause == "actor1 consume potion");
    BOOST_TEST(desync.explanation.starts_with("Side b ran the frame again and got another result"));
    BOOST_TEST(games[1]->store().hash_from_scratch() == hash);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow
