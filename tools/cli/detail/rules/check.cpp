#include <lockstow/cli/detail/rules/verbs.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

#include <fmt/format.h>

namespace lockstow::cli::rules {
namespace {

/// Only the rules can tell whether an actor's starting items fit.
void try_each_kind(const std::string& path, ContentReport& report) {
    World world(report.content);
    for (const auto& kind : report.content->spec().actors) {
        const Outcome outcome = world.preview(Spawn{id_of<KindId>(kind.first)}).outcome;
        if (outcome) continue;
        report.warnings.push_back(fmt::format("{}: actor.{}.starting_items: they do not all fit, so a spawn is {}",
                                              path, kind.first, print_outcome(outcome)));
    }
}

ContentReport check_file(const std::string& path) {
    const Result<std::string> toml = text::read_text_file(path, max_content_bytes);
    if (!toml) return {nullptr, {toml.error().message}};
    ContentReport report = Content::check(std::array{ContentText{*toml, path, 1, true}});
    if (report.content) try_each_kind(path, report);
    return report;
}

Result<Report> check_content(const Call& call) {
    const std::string& path = call.text("CONTENT");
    const ContentReport found = check_file(path);
    for (const std::string& warning : found.warnings) call.print("warning: " + warning + '\n');
    if (!found.content && !call.wants_json()) return found.result().error();

    Report report{found.content ? Exit::ok : Exit::bad_input};
    report.json.set("errors", Json::list(found.errors)).set("warnings", Json::list(found.warnings));
    if (!found.content) return report;
    const ContentSpec& spec = found.content->spec();
    report.text =
        fmt::format("{} is valid: items {}, containers {}, belts {}, actors {}; warnings {}\n", path, spec.items.size(),
                    spec.containers.size(), spec.belts.size(), spec.actors.size(), found.warnings.size());
    return report;
}

}  // namespace

Verb schema_verb() {
    return {"schema",
            "Print a JSON Schema of content, for editors",
            "schema > content.schema.json",
            {},
            [](const Call& /*call*/) -> Result<Report> {
                Report report;
                report.text = Content::schema();
                report.json.set("schema", report.text);
                return report;
            }};
}

Verb check_verb() {
    return {"check",
            "Check content",
            "check armoury.toml",
            {Option::text("CONTENT", "CONTENT.toml", "The content").required()},
            check_content};
}

}  // namespace lockstow::cli::rules
