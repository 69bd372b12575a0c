#pragma once

#include <lockstow/cli/verb.hpp>

namespace lockstow::cli {

/// How one case of a scenario file, or one golden replay, ended.
struct CaseResult {
    std::string name;
    bool passed = true;
    std::string message;  ///< why not, in whole lines
};

/// A command line: a game and its verbs.
struct Program {
    std::string name = "lockstow";
    Engine engine;
    std::vector<Verb> verbs;

    /// `MatchSetup::settings` for random play with this many actors, if the game has such a thing.
    std::function<Bytes(std::uint32_t actors, std::string_view content)> random_play_settings;
    /// Whether a byte of `FrameLogs::outcomes` is a refusal.
    std::function<bool(std::uint8_t)> is_refusal;
    /// Runs every case of a `.scn` file, for `test`. It is called from several threads at once.
    std::function<Result<std::vector<CaseResult>>(const std::string& path)> run_scenario;
    /// Whether `verify` and `test` share one recording among threads. Each part begins with a load, which would hide
    /// a cache that has gone stale, so set it only for a game that keeps none.
    bool splits_recordings = false;
};

/// Adds the verbs that work on the recordings of any game.
void add_replay_verbs(Program& program);
/// Adds the verbs of the inventory rules, and lets the others run scenarios and command tracks.
void add_rules_verbs(Program& program);
/// Adds `report`.
void add_report_verb(Program& program);

/// A program with every verb that needs no network.
Program standard_program(GameFactory factory);

/// `standard_program` for a `G`. Its static `random_play_settings(actors)`, if it has one, serves `generate --actors`.
/// It may take the content's text as well.
template <class G>
Program program_for() {
    Program program = standard_program(factory_of<G>());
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
template <class G, class... Extensions>
int main(int argc, const char* const* argv, Extensions... extensions) {
    Program program = program_for<G>();
    (extensions(program), ...);
    return run(std::move(program), argc, argv);
}

}  // namespace lockstow::cli
