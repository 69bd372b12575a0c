#include <lockstow/cli/detail/rules/actor_walk.hpp>
#include <lockstow/cli/detail/rules/verbs.hpp>
#include <lockstow/sim/rules/detail/state/naming.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

namespace lockstow::cli {
namespace {

/// The recording's snapshot brings the world's own settings, so the game's are of no use here.
Result<std::unique_ptr<Game>> make_command_player(MatchSetup setup) {
    setup.settings = RulesSettings{true}.to_bytes();
    return factory_of<RulesGame>()(setup);
}

std::unique_ptr<Naming> rules_naming(const ReplayHeader& header) {
    const Result<ContentPtr> content = Content::parse(header.setup.content);
    if (!content) return nullptr;
    return std::make_unique<RulesNaming>(*content, header.names);
}

bool has_commands_of_a_world(const ReplayHeader& header) {
    return header.has_commands && !header.game.inputs_are_commands &&
           std::any_of(header.schema.begin(), header.schema.end(),
                       [](const TableSchema& table) { return table.name.starts_with("world."); });
}

bool forbid_cheats(const Game& game, MatchSetup& setup) {
    Result<RulesSettings> settings = RulesSettings::from_bytes(setup.settings);
    if (game.info().id != RulesGame::id || !settings) return false;
    settings->cheats = false;
    setup.settings = settings->to_bytes();
    return true;
}

}  // namespace

void add_rules_verbs(Program& program) {
    if (program.rules.run_scenario) return;
    for (Verb& verb : program.verbs) {
        if (verb.name == "verify") {
            verb.options.push_back(
                Option::flag("--commands", "Run the command track in the rules alone, without the game"));
        } else if (verb.name == "report") {
            verb.options.push_back(
                Option::text("--content", "F", "The rules' content, for a recording that does not hold it as TOML"));
        }
    }
    program.verbs.insert(program.verbs.begin(),
                         {rules::run_verb(), rules::check_verb(), rules::schema_verb(), rules::fuzz_verb(),
                          rules::trace_verb(), rules::export_verb(), rules::minimize_verb()});
    program.engine.command_factory = make_command_player;
    program.engine.foreign_naming = rules_naming;
    program.engine.outcome_text = [](std::uint8_t byte) {
        const std::optional<Outcome> outcome = outcome_from_byte(byte);
        return outcome ? print_outcome(*outcome) : "outcome " + std::to_string(byte);
    };
    program.rules.is_refusal = [](std::uint8_t byte) { return !outcome_from_byte(byte).value_or(Outcome{}); };
    program.rules.can_run_commands = has_commands_of_a_world;
    program.rules.read_content = Content::read_text;
    program.rules.forbid_cheats = forbid_cheats;
    program.rules.open_painter = report::ActorWalk::open;
    program.rules.run_scenario = [engine = program.engine](const std::string& path) {
        return rules::run_scenario_file(engine, path);
    };
}

}  // namespace lockstow::cli
