// The blocks of command-line.md and golden-replays.md.

#include "your_game.hpp"

#include <lockstow/cli/main.hpp>
#include <lockstow/replay/boost_test.hpp>

namespace your_game::standard_verbs {

int main(int argc, char** argv) { return lockstow::cli::main<Duel>(argc, argv); }

}  // namespace your_game::standard_verbs

namespace your_game::own_verb {

using namespace lockstow::cli;

void add_length_verb(Program& program) {
    program.verbs.push_back({"length",
                             "Count a recording's frames",
                             "length match.lsr",
                             {Option::text("REPLAY", "FILE", "A recording").required()},
                             [](const Call& call) -> lockstow::Result<Report> {
                                 const auto replay = lockstow::Replay::open(call.text("REPLAY"));
                                 if (!replay) return replay.error();
                                 return Report{Exit::ok, std::to_string(replay->frames()) + "\n",
                                               Json::object().set("frames", replay->frames())};
                             }});
}

int main(int argc, char** argv) { return lockstow::cli::main<Duel>(argc, argv, add_length_verb); }

}  // namespace your_game::own_verb

namespace your_game::goldens {

BOOST_AUTO_TEST_CASE(ambush) { BOOST_TEST(lockstow::matches_golden<Duel>("golden/ambush.lsr")); }

}  // namespace your_game::goldens
