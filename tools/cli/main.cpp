#include <lockstow/cli/detail/process.hpp>
#include <lockstow/cli/detail/verbs/verbs.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <iostream>

namespace lockstow::cli {

namespace {

std::vector<Option> options_of(const Verb& verb) {
    std::vector<Option> options = verb.options;
    options.push_back(Option::flag("--json", "Print one JSON object instead of text"));
    return options;
}

std::string last_name(const Option& option) { return option.name.substr(option.name.rfind(',') + 1); }

/// CLI11 reads `[a]` as a list, and has meanings for `{}`, `%%` and `++`, although each may be a file's name. A zero
/// byte after it, which no real argument has, gets such a value through as it is.
std::string shielded(std::string argument) {
    if (argument.ends_with(']') || argument == "{}" || argument == "%%" || argument == "++") argument += '\0';
    return argument;
}

std::string unshielded(std::string value) {
    if (value.ends_with('\0')) value.pop_back();
    return value;
}

/// Every value is taken as text, because CLI11's own numbers accept `-1` as the largest and `010` as 8.
void declare(CLI::App& parser, const Option& option, std::vector<std::string>& values) {
    if (option.kind == Option::Kind::flag) {
        parser.add_flag_callback(
            option.name, [&values] { values = {"yes"}; }, option.help);
        return;
    }
    CLI::Option* const declared = parser.add_option(
        option.name,
        [&values](const CLI::results_t& given) {
            values.resize(given.size());
            std::transform(given.begin(), given.end(), values.begin(), unshielded);
            return true;
        },
        option.help);
    declared->type_name(option.placeholder)->required(option.is_required);
    if (option.is_repeated) {
        declared->take_all();
        if (!option.name.starts_with('-')) declared->expected(-1);
    }
    if (option.default_value) {
        declared->default_str(*option.default_value);
        values = {*option.default_value};
    }
}

Result<Report> parse_and_run(const Program& program, std::vector<std::string> arguments, std::ostream& out,
                             JsonStream& json, std::ostream* terminal) {
    CLI::App parser("Simulate, record, replay and compare deterministic matches.", program.name);
    parser.footer("Each verb has --help and --json. Exit status: 0 all is well, 1 a finding, 2 bad input or usage.");
    parser.set_version_flag("--version", "Lockstow " LOCKSTOW_VERSION);
    parser.require_subcommand(1);
    parser.get_formatter()->label("SUBCOMMAND", "VERB");
    const Verb* chosen = nullptr;
    std::map<std::string, Call::Values> values;
    for (const Verb& verb : program.verbs) {
        if (!arguments.empty() && arguments.front() == verb.name) chosen = &verb;
        CLI::App* const command = parser.add_subcommand(verb.name, verb.summary)->group("Verbs");
        command->footer("Example: " + program.name + " " + verb.example);
        for (const Option& option : options_of(verb)) declare(*command, option, values[verb.name][last_name(option)]);
    }
    const std::string help = "; see `" + program.name + (chosen != nullptr ? " " + chosen->name : "") + " --help`";
    if (arguments.empty()) return Error{"give a verb\n" + parser.help(), ErrorCode::bad_argument};
    if (chosen == nullptr && !arguments.front().starts_with('-')) {
        return Error{"there is no verb \"" + arguments.front() + "\"" + help, ErrorCode::bad_argument};
    }
    try {
        std::reverse(arguments.begin(), arguments.end());
        std::transform(arguments.begin(), arguments.end(), arguments.begin(), shielded);
        parser.parse(arguments);
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        parser.exit(request, text, text);
        return Report{Exit::ok, text.str(), Json::object().set("help", text.str())};
    } catch (const CLI::ParseError& error) {
        return Error{error.what() + help, ErrorCode::bad_argument};
    }
    if (chosen == nullptr) return Error{"the verb comes first" + help, ErrorCode::bad_argument};

    Call::Values& given = values[chosen->name];
    for (const Option& option : chosen->options) {
        for (const std::string& value : given[last_name(option)]) {
            if (Status valid = option.check(value); !valid) return valid.error().in(last_name(option));
        }
    }
    return chosen->run(Call(program, std::move(given), out, json, terminal));
}

}  // namespace

Program standard_program(GameFactory factory) {
    Program program{.engine = {std::move(factory)}};
    program.verbs = {verbs::generate(), verbs::info(),    verbs::verify(),   verbs::dump(), verbs::diff(),
                     verbs::bisect(),   verbs::excerpt(), verbs::selftest(), verbs::test(), verbs::report()};
    return program;
}

int run(const Program& program, const std::vector<std::string>& arguments, std::ostream& out, std::ostream& errors,
        std::ostream* terminal) {
    const bool json = std::find(arguments.begin(), arguments.end(), "--json") != arguments.end();
    JsonStream stream(out);
    const Result<Report> report = [&]() -> Result<Report> {
        try {
            return parse_and_run(program, arguments, out, stream, terminal);
        } catch (const std::exception& error) {
            return Error{std::string("stopped by an exception: ") + error.what(), ErrorCode::other};
        }
    }();
    if (!report) {
        errors << program.name << ": " << printable(report.error().message) << '\n';
        stream.discard();
        if (json) stream.finish(Json::object().set("ok", false).set("error", report.error().message));
        return static_cast<int>(Exit::bad_input);
    }
    if (json) {
        stream.finish(report->json);
    } else {
        out << printable(report->text) << std::flush;
    }
    std::istringstream problems(printable(report->problems));
    for (std::string line; std::getline(problems, line);) errors << program.name << ": " << line << '\n';
    if (out) return static_cast<int>(report->exit);
    errors << program.name << ": cannot write to standard output\n";
    return static_cast<int>(Exit::bad_input);
}

int run(Program program, int argc, const char* const* argv) {
    const Utf8Console console;
    std::vector<std::string> arguments = utf8_arguments(argc, argv);
    if (!arguments.empty()) {
        program.name = utf8_of(path_of(arguments.front()).stem());
        arguments.erase(arguments.begin());
    }
    return run(program, arguments, std::cout, std::cerr, errors_go_to_a_terminal() ? &std::cerr : nullptr);
}

}  // namespace lockstow::cli
