#include <lockstow/cli/rules/verbs.hpp>
#include <lockstow/sim/rules/naming.hpp>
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

}  // namespace

void add_rules_verbs(Program& program) {
    for (const auto make : {rules::run_verb, rules::check_verb, rules::fuzz_verb, rules::trace_verb, rules::export_verb,
                            rules::minimize_verb}) {
        program.verbs.push_back(make());
    }
    program.engine.command_factory = make_command_player;
    program.engine.foreign_naming = rules_naming;
    program.engine.outcome_text = [](std::uint8_t byte) {
        const std::optional<Outcome> outcome = outcome_from_byte(byte);
        return outcome ? print_outcome(*outcome) : "outcome " + std::to_string(byte);
    };
    program.is_refusal = [](std::uint8_t byte) { return !outcome_from_byte(byte).value_or(Outcome{}); };
    program.run_scenario = [engine = program.engine](const std::string& path) {
        return rules::run_scenario_file(engine, path);
    };
}

}  // namespace lockstow::cli
