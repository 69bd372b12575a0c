#include "worlds.hpp"

#include <lockstow/scenario/detail/scenario.hpp>

#include <algorithm>

namespace lockstow::fuzz {
namespace {

/// Checks the world as a case runs, and cuts short a case that waits for long.
struct CaseChecker final : scenario::Watcher {
    struct LongEnough {};

    void after(scenario::Stepper& stepper, const LoggedCommand& /*step*/, const Outcome& /*outcome*/) override {
        must(stepper.world().check_invariants(), "the invariants hold");
    }
    void frame_ended(scenario::Stepper& /*stepper*/) override {
        if (++frames > 2000) throw LongEnough{};
    }
    void ended(scenario::Stepper& stepper) override { require_sound(stepper.world()); }

    std::uint32_t frames = 0;
};

std::filesystem::path scenario_folder() { return in_source("tests/scenarios"); }

Status only_sample_content(const std::string& path) {
    static const std::vector<std::filesystem::path> samples = files_under(scenario_folder(), ".toml");
    if (std::find(samples.begin(), samples.end(), path) == samples.end()) return Error{"that is no sample"};
    return {};
}

bool run_scenario(ByteSpan input) {
    const auto parsed =
        scenario::Scenario::parse(std::string(as_text(input)), (scenario_folder() / "given.scn").generic_string());
    if (!accepted(parsed)) return false;
    CaseChecker checker;
    try {
        const auto ran = scenario::run_case(*parsed, parsed->cases.back(),
                                            {.check_input = only_sample_content, .watchers = {&checker}});
        require(ran || ran.error().message.starts_with(scenario_folder().generic_string()), "errors name the file");
        require(!ran || !*ran || (*ran)->line != 0, "a failure names its line");
        return static_cast<bool>(ran);
    } catch (const CaseChecker::LongEnough&) {
        return true;
    }
}

/// Each case of the project's scenarios, by itself.
std::vector<Bytes> scenario_seeds() {
    std::vector<Bytes> seeds;
    for (const auto& file : files_under(scenario_folder(), ".scn")) {
        const scenario::Scenario whole = must(scenario::Scenario::read(file.string()), "the scenario is good");
        for (const scenario::Case& each : whole.cases) {
            std::string text;
            for (const auto* lines : {&whole.preamble, &each.lines}) {
                for (const scenario::Line& line : *lines) text.append(line.text).append("\n");
                if (lines == &whole.preamble) text += "case one\n";
            }
            constexpr std::string_view statement = "content \"";
            const std::string folder = file.parent_path().lexically_relative(scenario_folder()).generic_string();
            if (folder != ".") text.insert(text.find(statement) + statement.size(), folder + '/');
            seeds.push_back(to_bytes(as_bytes(text)));
        }
    }
    return seeds;
}

const Target scenario_target{"scenario", run_scenario, scenario_seeds};

}  // namespace
}  // namespace lockstow::fuzz
