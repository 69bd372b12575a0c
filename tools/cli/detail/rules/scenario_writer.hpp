#pragma once

#include <lockstow/scenario/detail/stepper.hpp>

namespace lockstow::cli::rules {

/// Writes what runs on a stepper as the lines of a scenario, each command with its outcome.
class ScenarioWriter final : public scenario::Watcher {
public:
    /// Adds a line after the frames so far.
    void add(const std::string& line);
    /// Once the stepper has finished.
    [[nodiscard]] const std::string& lines() const { return lines_; }
    std::string take_lines() { return std::exchange(lines_, {}); }
    [[nodiscard]] std::size_t commands() const { return commands_; }

    void before(scenario::Stepper& stepper, const LoggedCommand& step) override;
    void after(scenario::Stepper& stepper, const LoggedCommand& step, const Outcome& outcome) override;
    void before_part(scenario::Stepper& stepper, const LoggedCommand& part) override;
    void frame_ended(scenario::Stepper& stepper) override;
    void ended(scenario::Stepper& /*stepper*/) override { write_waits(); }

private:
    void write_waits();

    std::string lines_;
    std::size_t commands_ = 0;
    std::uint32_t idle_frames_ = 0;
    std::optional<Player> transaction_player_;
    bool frame_has_line_ = false;
};

/// A scenario of one case, with all that it needs to run.
struct ScenarioFiles {
    scenario::StepperSetup setup;
    std::string case_name;
    std::string lines;

    /// Writes `NAME.scn`, unless it is among `inputs`, with `NAME.content.toml` and any starting state as
    /// `NAME.start.lsr` beside it. Those two take a numbered name rather than replace other bytes.
    Status write(const std::string& path, const std::vector<std::string>& inputs) const;
    /// The same for a name that the user did not choose, so that the scenario may be numbered too. Gives its path.
    Result<std::string> add(const std::string& path) const;
    /// Writes only the files beside `path`, and gives the scenario's text.
    Result<std::string> write_parts(const std::string& path) const;
};

}  // namespace lockstow::cli::rules
