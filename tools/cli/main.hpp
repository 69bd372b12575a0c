#pragma once

#include <lockstow/cli/verb.hpp>

namespace lockstow {
class RulesGame;
class World;
}  // namespace lockstow

namespace lockstow::cli {

/// Whether the rules' `World` is defined where `G` is handed to `main`, as it is for every `G` that has one as a
/// member.
template <class G>
concept UsesRules = requires {
    sizeof(std::conditional_t<sizeof(G) != 0, World, G>);
};

/// How one case of a scenario file, or one golden replay, ended.
struct CaseResult {
    std::string name;
    bool passed = true;
    std::string message;  ///< why not, in whole lines
    double seconds = 0;
};

namespace report {
class Painter;
struct PainterSetup;
}  // namespace report
namespace net {
class MatchView;
struct MatchViewSetup;
}  // namespace net

/// What the verbs of any game ask of the inventory rules. `add_rules_verbs` fills it in; otherwise it is empty.
struct RulesSupport {
    /// Whether a byte of `FrameLogs::outcomes` is a refusal.
    std::function<bool(std::uint8_t)> is_refusal;
    /// Whether a recording of another game has a command track that the rules can run without that game.
    std::function<bool(const ReplayHeader&)> can_run_commands;
    /// Runs every case of a `.scn` file, for `test`. It is called from several threads at once.
    std::function<Result<std::vector<CaseResult>>(const std::string& path)> run_scenario;
    /// A content file's text, with all that it includes.
    std::function<Result<std::string>(const std::string& path)> read_content;
    /// Changes a setup for random play so that players cannot cheat. False if it is left as it was.
    std::function<bool(const Game&, MatchSetup&)> forbid_cheats;
    /// Makes what draws the actors on a report page, or null if the recording has none.
    std::function<Result<std::unique_ptr<report::Painter>>(const report::PainterSetup&)> open_painter;
    /// Makes what shows a live match to a person, or null if it cannot show this game.
    std::function<Result<std::unique_ptr<net::MatchView>>(const net::MatchViewSetup&)> open_match_view;
};

/// A command line: a game and its verbs.
struct Program {
    std::string name = "lockstow";
    Engine engine;
    std::vector<Verb> verbs;

    /// `MatchSetup::settings` for random play with this many actors, if the game has such a thing.
    std::function<Bytes(std::uint32_t actors, std::string_view content)> random_play_settings;
    /// Whether `verify` and `test` share one recording among threads. Each part begins with a load, which would hide
    /// a cache that has gone stale, so set it only for a game that keeps none.
    bool splits_recordings = false;
    RulesSupport rules;
};

/// A program with the verbs that work on the recordings of any game.
Program standard_program(GameFactory factory);

/// Adds the verbs of the inventory rules, and lets the others run scenarios and command tracks. `main` and
/// `program_for` call it if `<lockstow/sim/rules/world.hpp>` has been included; a second call changes nothing. It is
/// in `lockstow::cli`.
void add_rules_verbs(Program& program);

/// `standard_program` for a `G`, with the verbs of the rules if it uses them. Its static
/// `random_play_settings(actors)`, if it has one, serves `generate --actors`. That may take the content's text as well.
template <class G, bool WithRules = UsesRules<G>>
Program program_for() {
    Program program = standard_program(factory_of<G>());
    if constexpr (std::is_same_v<G, RulesGame>) program.engine.game_id = G::id;
    if constexpr (WithRules) add_rules_verbs(program);
    if constexpr (requires { G::random_play_settings(std::uint32_t{}, std::string_view{}); }) {
        program.random_play_settings = G::random_play_settings;
    } else if constexpr (requires { G::random_play_settings(std::uint32_t{}); }) {
        program.random_play_settings = [](std::uint32_t actors, std::string_view /*content*/) {
            return G::random_play_settings(actors);
        };
    }
    return program;
}

/// Runs one command line, given without the program's name, and gives its exit status. Progress goes to `terminal`.
int run(const Program& program, const std::vector<std::string>& arguments, std::ostream& out, std::ostream& errors,
        std::ostream* terminal = nullptr);
/// Runs a process's command line on its standard streams.
int run(Program program, int argc, const char* const* argv);

/// Every verb, for the game `G`. Each of `extensions` is a function that takes the `Program&` and adds more.
///
///     int main(int argc, char** argv) { return lockstow::cli::main<Duel>(argc, argv); }
template <class G, bool WithRules = UsesRules<G>, class... Extensions>
int main(int argc, const char* const* argv, Extensions... extensions) {
    Program program = program_for<G, WithRules>();
    (extensions(program), ...);
    return run(std::move(program), argc, argv);
}

}  // namespace lockstow::cli
