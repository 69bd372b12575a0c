#include <lockstow/cli/detail/rules/scenario_writer.hpp>
#include <lockstow/cli/detail/rules/stepper_recorder.hpp>
#include <lockstow/cli/verb.hpp>
#include <lockstow/scenario/detail/case_setup.hpp>
#include <lockstow/scenario/detail/step_text.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

#include <fmt/format.h>

#include <filesystem>

namespace lockstow::cli::rules {
namespace {

/// Gives a spawn without a name the one that later lines will call its actor by.
LoggedCommand with_actor_named(scenario::Stepper& stepper, LoggedCommand step) {
    auto* spawn = step.command ? std::get_if<Spawn>(&*step.command) : nullptr;
    if (spawn == nullptr || !spawn->name.empty()) return step;
    const std::string name = stepper.words().print(stepper.world().next_actor());
    if (text::is_plain_word(name)) spawn->name = name;
    return step;
}

std::string settings_lines(WorldSettings settings) {
    std::string lines =
        fmt::format("seed {}\nplayers {}\n{}", settings.seed, settings.players, settings.cheats ? "cheats on\n" : "");
    WorldLimits usual;
    const auto usual_limits = scenario::named_limits(usual);
    const auto limits = scenario::named_limits(settings.limits);
    for (std::size_t i = 0; i < limits.size(); ++i) {
        if (*limits[i].second != *usual_limits[i].second)
            lines += fmt::format("limit {} {}\n", limits[i].first, *limits[i].second);
    }
    return lines;
}

Result<std::string> add_start_file(const scenario::StepperSetup& setup, const std::string& path) {
    const Result<std::unique_ptr<scenario::Stepper>> stepper = scenario::Stepper::open(setup);
    if (!stepper) return stepper.error().in(path);
    StepperRecorder recorder;
    (*stepper)->watch(recorder);
    (*stepper)->finish();
    return recorder.add(path);
}

}  // namespace

void ScenarioWriter::write_waits() {
    while (idle_frames_ > 0) {
        const std::uint32_t frames = std::min(idle_frames_, limits::frames);
        lines_ += fmt::format("wait {}\n", frames);
        idle_frames_ -= frames;
    }
}

void ScenarioWriter::add(const std::string& line) {
    write_waits();
    lines_ += line + '\n';
}

void ScenarioWriter::before(scenario::Stepper& stepper, const LoggedCommand& step) {
    if (step.is_timers() && step.answers.empty()) return;
    transaction_player_ = step.player;
    write_waits();
    if (std::exchange(frame_has_line_, true)) lines_ += "&& ";
    lines_ += scenario::print_step(stepper.words(), with_actor_named(stepper, step));
}

void ScenarioWriter::after(scenario::Stepper& /*stepper*/, const LoggedCommand& step, const Outcome& outcome) {
    if (step.is_timers() && step.answers.empty()) return;
    commands_ += scenario::commands_in(step).size();
    if (const std::string refusal = scenario::print_game_refusal(step); !refusal.empty()) lines_ += "\n  " + refusal;
    if (step.transaction) lines_ += "\nend";
    if (!outcome || outcome.waiting || outcome.remainder != 0) lines_ += " -> " + print_outcome(outcome);
    lines_ += '\n';
}

void ScenarioWriter::before_part(scenario::Stepper& stepper, const LoggedCommand& part) {
    lines_ += "\n  " + scenario::print_part(stepper.words(), transaction_player_, with_actor_named(stepper, part));
}

void ScenarioWriter::frame_ended(scenario::Stepper& /*stepper*/) {
    if (!std::exchange(frame_has_line_, false)) ++idle_frames_;
}

Result<std::string> ScenarioFiles::write_parts(const std::string& path) const {
    const auto beside = [&](const char* ending) { return utf8_of(path_of(path).replace_extension(ending)); };
    const auto quoted_name = [](const std::string& file) { return text::quote(utf8_of(path_of(file).filename())); };
    constexpr std::size_t room_for_head = 4096;
    if (room_for_head + case_name.size() + lines.size() > scenario::max_scenario_bytes) {
        return Error{fmt::format("{}: it would be larger than {} MiB; choose fewer frames", path,
                                 scenario::max_scenario_bytes >> 20U),
                     ErrorCode::over_limit};
    }
    std::string start = settings_lines(setup.settings);
    if (setup.snapshot) {
        const Result<std::string> file = add_start_file(setup, beside(".start.lsr"));
        if (!file) return file.error();
        start = "start " + quoted_name(*file) + '\n';
    }
    const Result<std::string> content = add_file(beside(".content.toml"), as_bytes(setup.content->to_toml()));
    if (!content) return content.error();
    return fmt::format("format {}\ncontent {}\n{}\ncase {}\n", scenario::scenario_format, quoted_name(*content), start,
                       case_name) +
           lines;
}

Status ScenarioFiles::write(const std::string& path, const std::vector<std::string>& inputs) const {
    if (Status safe = check_not_an_input(path, inputs); !safe) return safe;
    const Result<std::string> whole = write_parts(path);
    return whole ? replace_file(path, as_bytes(*whole)) : whole.error();
}

Result<std::string> ScenarioFiles::add(const std::string& path) const {
    const Result<std::string> whole = write_parts(path);
    return whole ? add_file(path, as_bytes(*whole)) : whole;
}

}  // namespace lockstow::cli::rules
