#pragma once

#include <lockstow/scenario/rules_game.hpp>
#include <lockstow/sim/rules/detail/text/vocabulary.hpp>

/// Runs the rules one command at a time: for scenarios, and for the tools that trace, export and shrink recordings.
namespace lockstow::scenario {

struct StepperSetup {
    ContentPtr content;
    WorldSettings settings;
    std::shared_ptr<const Bytes> snapshot;  ///< the starting state, unless that is an empty world
    std::string saved_with;                 ///< the content of a snapshot of rules version 1, if it is another
};

class Stepper;

/// Hears of all that a stepper runs. A step is a command, a transaction, or a frame's timers.
class Watcher {
public:
    virtual ~Watcher() = default;

    /// The stepper has begun to be watched, or has loaded another state.
    virtual void began(Stepper& /*stepper*/) {}
    virtual void before(Stepper& /*stepper*/, const LoggedCommand& /*step*/) {}
    virtual void after(Stepper& /*stepper*/, const LoggedCommand& /*step*/, const Outcome& /*outcome*/) {}
    /// Between those two, for each command of a transaction. A later refusal may yet take the command back.
    virtual void before_part(Stepper& /*stepper*/, const LoggedCommand& /*part*/) {}
    virtual void after_part(Stepper& /*stepper*/, const LoggedCommand& /*part*/, const Outcome& /*outcome*/) {}
    virtual void frame_ended(Stepper& /*stepper*/) {}
    /// Nothing more will run.
    virtual void ended(Stepper& /*stepper*/) {}
};

/// Runs a scripted `RulesGame` one command at a time, and tells its watchers before and after each. Scenarios and the
/// tools that trace, export and shrink recordings all run on one, and differ in their watchers. After each frame, the
/// store's `latest_logs().commands` is the input that replays it.
class Stepper {
public:
    static Result<std::unique_ptr<Stepper>> open(const StepperSetup& setup);

    /// An empty world, whatever snapshot the setup has.
    explicit Stepper(const StepperSetup& setup);

    World& world() { return game_.world(); }
    Game& game() { return game_; }
    text::Vocabulary& words() { return *words_; }
    /// What the latest `load` had to move or leave out, under other content.
    [[nodiscard]] const std::vector<LoadNote>& load_notes() const { return load_report_.notes; }
    /// What a recording of this stepper is made from.
    [[nodiscard]] MatchSetup match_setup() const;

    /// `watcher` must live for as long as anything runs.
    void watch(Watcher& watcher);
    /// Fires the timers, unless the frame has begun.
    void begin_frame();
    /// Timers, if a frame has them as a step, come first in it.
    Outcome run(const LoggedCommand& step);
    Hash end_frame();
    /// Runs and ends a frame from its `FrameLogs::commands`.
    Status run_frame(ByteSpan commands);
    /// Replaces the state, between frames.
    Status load(ByteSpan snapshot, std::string_view saved_with = {});
    /// Tells the watchers that this is the end.
    void finish();

private:
    Outcome run_transaction(const LoggedCommand& step);

    ContentPtr content_;
    RulesGame game_;
    std::optional<text::Vocabulary> words_;
    std::vector<Watcher*> watchers_;
    LoadReport load_report_;
    bool in_frame_ = false;
};

/// The commands of a step: itself, the parts of its transaction, or for timers none.
std::span<const LoggedCommand> commands_in(const LoggedCommand& step);
std::span<LoggedCommand> commands_in(LoggedCommand& step);
/// Runs a command or timers. Without answers, it asks the world's predicates, which a scenario may have set.
Outcome apply_step(World& world, const LoggedCommand& step);
/// What a command or a transaction would do. Nothing for timers, and for a command with recorded answers.
std::optional<Outcome> preview_step(World& world, const LoggedCommand& step);

/// Who issues a command when a scenario does not say: the actor's owner for a player's command, else the game.
std::optional<Player> usual_issuer(const World& world, const Command& command);

}  // namespace lockstow::scenario
