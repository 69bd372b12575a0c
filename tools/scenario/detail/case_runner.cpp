#include <lockstow/scenario/detail/case_setup.hpp>
#include <lockstow/scenario/detail/expectations.hpp>
#include <lockstow/scenario/detail/game_rulings.hpp>
#include <lockstow/scenario/detail/inspector.hpp>
#include <lockstow/scenario/detail/step_text.hpp>

#include <algorithm>

namespace lockstow::scenario {
namespace {

constexpr const char* no_frames_left = "a match has at most 4,000,000,000 frames";

/// A line that takes part in a frame.
struct FrameLine {
    const Line* line = nullptr;
    LoggedCommand step;
    ExpectedOutcome expected;
    ActorId saved_actor;
    std::string save_name;  ///< makes this `A save NAME` rather than a step
};

/// After a failure the case runs on, so that a bad line further down is still an error.
class CaseRunner {
public:
    CaseRunner(const Scenario& scenario, const CaseSetup& setup, Stepper& stepper)
        : scenario_(scenario), body_(setup.body), stepper_(stepper), keyboard_(stepper) {
        stepper.watch(expectations_);
        if (setup.audit_every != 0) stepper.watch(inspector_.emplace(setup.stepper, setup.audit_every));
    }

    Result<std::optional<Failure>> run(const RunOptions& options) {
        if (options.warn) {
            stepper_.words().on_warning(
                [&](const std::string& cause) { options.warn(scenario_.place_of(*line_read()) + ": " + cause); });
        }
        while (next_line_ < body_.size()) {
            const Line* const line = body_[next_line_++];
            const Status ran = run_line(*line);
            // Lines that name an actor whose spawn failed are not at fault.
            if (!ran && !spawn_failed_ && !error_) error_ = ran.error().in(scenario_.place_of(*line_read()));
            if (!ran || error_) break;
        }
        stepper_.words().on_warning({});
        end_open_frame();
        stepper_.finish();
        if (!body_.empty()) note_audit(*body_.back());
        stepper_.world().set_predicates(nullptr);
        if (error_) return *error_;
        return failure_;
    }

private:
    [[nodiscard]] const Line* line_read() const { return body_[next_line_ - 1]; }

    Status run_line(const Line& line) {
        text::Tokens in(line.text);
        const bool exactly_here = in.take("&&");
        if (exactly_here || in.take("&")) {
            if (last_in_frame_ == nullptr) return Error{"& needs a command on the line above", ErrorCode::bad_text};
            return add_to_frame(line, in, exactly_here);
        }
        end_open_frame();
        if (in.take("expect")) {
            const Verdict verdict = expectations_.judge(stepper_, keyboard_, in);
            if (!verdict.holds) fail(line, verdict.expected, verdict.actual);
        } else if (in.take("remember")) {
            expectations_.remember(in.word("a name"), stepper_.world().hash());
        } else if (in.take("game")) {
            rulings_.read(stepper_.words(), in);
            stepper_.world().set_predicates(&rulings_);
        } else if (in.peek() == "wait" || in.peek() == "settle") {
            pass_time(line, in);
        } else if (in.peek() == "end") {
            in.fail("end needs a together above it");
        } else if (in.take("keys")) {
            work_keys(line, in);
        } else {
            if (out_of_frames()) return Error{no_frames_left, ErrorCode::over_limit};
            forget_events();
            return add_to_frame(line, in, false);
        }
        return in.finish();
    }

    bool out_of_frames() { return stepper_.world().frame() >= max_frames_run; }

    void pass_time(const Line& line, text::Tokens& in) {
        const bool settles = in.word("wait or settle") == "settle";
        const std::uint64_t frames = settles ? 0 : in.number("a number of frames", 0, limits::frames);
        run_frames(line, in, settles, frames, {});
    }

    void work_keys(const Line& line, text::Tokens& in) {
        ExpectedOutcome expected;
        const bool has_outcome = cut_outcome(in, expected);
        if (!in.ok()) return;
        const std::uint64_t frames = keyboard_.read(in);
        const std::uint64_t commands_before = routed_commands_;
        if (frames > 0) run_frames(line, in, false, frames, expected);
        if (has_outcome && routed_commands_ == commands_before) fail(line, expected.print(), "no command");
    }

    void run_frames(const Line& line, text::Tokens& in, bool settles, std::uint64_t frames,
                    const ExpectedOutcome& of_keys) {
        if (!in.finish()) return;
        forget_events();
        for (; settles ? !stepper_.world().settled() : frames > 0; --frames) {
            if (out_of_frames()) return in.fail(no_frames_left);
            end_frame(line, of_keys);
        }
        note_audit(line);
    }

    /// What the keys fire runs last in its frame.
    void end_frame(const Line& line, const ExpectedOutcome& of_keys) {
        if (const Result<std::vector<LoggedCommand>> steps = keyboard_.end_frame()) {
            for (const LoggedCommand& step : *steps) play({&line, step, of_keys});
            routed_commands_ += steps->size();
        } else if (!error_ && !spawn_failed_) {
            error_ = steps.error().in(scenario_.place_of(line));
        }
        stepper_.end_frame();
    }

    void forget_events() {
        expectations_.forget_events();
        keyboard_.forget_fired();
    }

    /// Takes `-> OUTCOME` off the line, if it has one.
    static bool cut_outcome(text::Tokens& in, ExpectedOutcome& expected) {
        std::optional<text::Tokens> after = in.cut_at_last("->");
        if (!after) return false;
        expected = ExpectedOutcome::read(*after);
        if (const Status read = after->finish(); !read) in.fail(read.error().message);
        return true;
    }

    /// Reads on to `end`, with which the outcome is then reported.
    Status read_transaction(FrameLine& whole) {
        const std::size_t first = next_line_;
        while (next_line_ < body_.size()) {
            text::Tokens in(body_[next_line_++]->text);
            if (in.take("end")) {
                whole.line = line_read();
                cut_outcome(in, whole.expected);
                return in.finish();
            }
            const std::size_t parts = whole.step.steps.size();
            read_part(stepper_.words(), in, whole.step);
            if (Status read = in.finish(); !read) return read;
            if (whole.step.steps.size() > parts) apply_step(stepper_.world(), whole.step.steps.back());
        }
        next_line_ = first;
        return Error{"together needs an end", ErrorCode::bad_text};
    }

    Result<FrameLine> read_frame_line(const Line& line, text::Tokens in) {
        FrameLine read{&line};
        const bool has_outcome = cut_outcome(in, read.expected);
        if (is_save(in)) {
            read.saved_actor = stepper_.words().read_actor(in);
            in.expect("save");
            read.save_name = in.word("a name for the save");
        } else {
            read.step = read_step(stepper_.words(), in);
            if (read.step.is_timers() && last_in_frame_ != nullptr) in.fail("timers come first in a frame");
            if (read.step.transaction && has_outcome) in.fail("a transaction's outcome goes after end");
        }
        if (const Status status = in.finish(); !status) return status.error();
        return read;
    }

    Status add_to_frame(const Line& line, const text::Tokens& in, bool exactly_here) {
        if (exactly_here) run_players_commands();
        Result<FrameLine> read = read_frame_line(line, in);
        if (!read && !players_commands_.empty()) {
            // It may name an actor that one of those spawns.
            run_players_commands();
            read = read_frame_line(line, in);
        }
        if (!read) return read.error();
        if (read->step.transaction) {
            if (!read->step.player) run_players_commands();
            // A line may name an actor that an earlier one spawns, so each is tried out as it is read.
            Status whole;
            stepper_.world().rehearse([&] { whole = read_transaction(*read); });
            if (!whole) return whole;
        }
        last_in_frame_ = &line;
        if (read->step.player && !exactly_here) {
            players_commands_.push_back(std::move(*read));
        } else {
            run_players_commands();
            play(*read);
        }
        return {};
    }

    /// Player by player, starting with player `frame mod players`.
    void run_players_commands() {
        const std::uint32_t players = stepper_.world().settings().players;
        const std::uint32_t first = stepper_.world().frame().value % players;
        const auto turn = [&](const FrameLine& each) { return (each.step.player->value + players - first) % players; };
        std::stable_sort(players_commands_.begin(), players_commands_.end(),
                         [&](const FrameLine& a, const FrameLine& b) { return turn(a) < turn(b); });
        for (const FrameLine& each : players_commands_) play(each);
        players_commands_.clear();
    }

    void play(const FrameLine& each) {
        const Outcome outcome = each.save_name.empty() ? stepper_.run(each.step) : save(each);
        note_audit(*each.line);
        if (each.expected.met_by(outcome)) return;
        fail(*each.line, each.expected.print(), describe_outcome(outcome));
        for (const LoggedCommand& part : commands_in(each.step))
            spawn_failed_ |= std::holds_alternative<Spawn>(*part.command);
    }

    Outcome save(const FrameLine& each) {
        stepper_.begin_frame();
        stepper_.words().keep_save(each.save_name, stepper_.world().save_actor(each.saved_actor));
        return stepper_.world().actor(each.saved_actor) ? Refusal::none : Refusal::no_such_actor;
    }

    void end_open_frame() {
        if (last_in_frame_ == nullptr) return;
        run_players_commands();
        end_frame(*last_in_frame_, {});
        note_audit(*std::exchange(last_in_frame_, nullptr));
    }

    void note_audit(const Line& line) {
        if (inspector_ && inspector_->violation()) fail(line, "no broken invariant", inspector_->violation()->text);
    }

    void fail(const Line& line, const std::string& expected, const std::string& actual) {
        if (!failure_)
            failure_ = Failure{scenario_.place_of(line), line.number, std::string(line.text), expected, actual};
    }

    const Scenario& scenario_;
    const std::vector<const Line*>& body_;
    std::size_t next_line_ = 0;
    Stepper& stepper_;
    Expectations expectations_;
    GameRulings rulings_;
    Keyboard keyboard_;
    std::optional<Inspector> inspector_;
    const Line* last_in_frame_ = nullptr;      ///< null between frames
    std::vector<FrameLine> players_commands_;  ///< those joined by `&` that have yet to run
    std::optional<Failure> failure_;
    std::optional<Error> error_;
    std::uint64_t routed_commands_ = 0;
    bool spawn_failed_ = false;
};

}  // namespace

Result<std::optional<Failure>> run_case(const Scenario& scenario, const Case& which, const RunOptions& options) {
    const Result<CaseSetup> setup = set_up_case(scenario, which, options);
    if (!setup) return setup.error();
    const Result<std::unique_ptr<Stepper>> stepper = Stepper::open(setup->stepper);
    if (!stepper) return stepper.error().in(setup->start_place);
    for (const LoadNote& note : (*stepper)->load_notes()) {
        if (options.warn) options.warn(setup->start_place + ": " + note.text);
    }
    for (Watcher* watcher : options.watchers) (*stepper)->watch(*watcher);
    return CaseRunner(scenario, *setup, **stepper).run(options);
}

}  // namespace lockstow::scenario
