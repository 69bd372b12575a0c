#include <lockstow/cli/detail/json.hpp>
#include <lockstow/cli/detail/other_build.hpp>
#include <lockstow/cli/detail/rules/faults.hpp>
#include <lockstow/replay/files.hpp>
#include <lockstow/scenario/detail/expectations.hpp>
#include <lockstow/scenario/detail/queries.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow::cli::rules {
namespace {

using scenario::Stepper;

/// What a player can see of a stepper, as `hero belt = sword - -`.
Words visible_state(Stepper& stepper) {
    Words lines;
    for (const ActorId actor : stepper.world().actors()) {
        for (const std::string& query : scenario::telling_queries(stepper, actor)) {
            text::Tokens in(query);
            const scenario::Value value = scenario::query_actor(stepper, actor, in);
            lines.push_back(fmt::format("{} {} = {}", stepper.words().print(actor), query, value.print()));
        }
    }
    return lines;
}

/// The last frame's events, as `events = drawn actor=hero ...`.
std::string latest_events(Stepper& stepper) {
    Words events;
    for (const Event event : stepper.world().events())
        events.push_back(text::record_of(stepper.words(), event).print());
    return "events = " + (events.empty() ? "-" : text::join(events, ", "));
}

/// Writes a script as a stepper with other content runs it, but with the outcomes that the script has. That content may
/// lack some of the script's names, and only its own words can be read back with it.
class EntryWriter final : public scenario::Watcher {
public:
    EntryWriter(const Script& script, ScenarioWriter& writer) : next_(script.entries.begin()), writer_(writer) {}

    void before(Stepper& stepper, const LoggedCommand& step) override { writer_.before(stepper, step); }
    void after(Stepper& stepper, const LoggedCommand& step, const Outcome& /*outcome*/) override {
        if (!step.is_timers() || !step.answers.empty()) writer_.after(stepper, step, next_++->outcome);
    }
    void before_part(Stepper& stepper, const LoggedCommand& part) override { writer_.before_part(stepper, part); }
    void frame_ended(Stepper& stepper) override { writer_.frame_ended(stepper); }

private:
    std::vector<ScriptEntry>::const_iterator next_;
    ScenarioWriter& writer_;
};

/// Whether a line is an expectation in the stepper's words, and does not hold there.
bool fails_on(Stepper& stepper, const scenario::Expectations& expectations, const std::string& line) {
    text::Tokens in(line);
    const bool holds = expectations.judge(stepper, scenario::Keyboard(stepper), in).holds;
    return in.finish() && !holds;
}

class ContentDifference final : public Fault {
public:
    explicit ContentDifference(ContentPtr other) : other_(std::move(other)) {}

    [[nodiscard]] scenario::StepperSetup other_setup(const Script& script) const {
        return {other_, script.setup.settings, script.setup.snapshot};
    }

    std::optional<Frame> shown_by(const Script& script) override {
        const auto ours = script.open_stepper();
        const auto theirs = std::move(*Stepper::open(other_setup(script)));
        for (Frame frame = script.first; frame < script.end;) {
            script.play(*ours, ++frame);
            script.play(*theirs, frame);
            const FrameLogs& a = ours->world().store().latest_logs();
            const FrameLogs& b = theirs->world().store().latest_logs();
            const bool same = ours->world().hash() == theirs->world().hash() &&
                              same_bytes(a.outcomes.span(), b.outcomes.span()) &&
                              same_bytes(a.events.span(), b.events.span());
            if (!same) return frame;
        }
        return std::nullopt;
    }

    /// It has the other content, and expects what the recorded content does.
    ScenarioFiles as_scenario(const Script& script) override {
        ScenarioWriter writer;
        const auto ours = script.open_stepper();
        const auto theirs = std::move(*Stepper::open(other_setup(script)));
        EntryWriter entries(script, writer);
        scenario::Expectations expectations;
        theirs->watch(entries);
        script.play(*theirs, script.end - 1);
        theirs->watch(expectations);
        script.play(*theirs, script.end);
        script.play(*ours, script.end);

        Words differing = visible_state(*ours);
        std::erase_if(differing, [&](const std::string& line) { return !fails_on(*theirs, expectations, line); });
        if (differing.empty() && fails_on(*theirs, expectations, latest_events(*ours))) {
            differing.push_back(latest_events(*ours));
        }
        if (differing.empty()) differing.push_back("hash = " + hash_to_string(ours->world().hash()));
        for (const std::string& line : differing) writer.add("expect " + line);
        return {other_setup(script), "it plays as it did with the recorded content", writer.lines()};
    }

private:
    ContentPtr other_;
};

std::size_t count_lines(const std::string& text) {
    return static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n'));
}

/// The other build runs a scenario that expects what this one does.
class BuildDifference final : public Fault {
public:
    struct Failed {
        Frame end;  ///< of the frames that had run
        std::string statement;
    };

    BuildDifference(std::string command, TemporaryFolder folder)
        : command_(std::move(command)), folder_(std::move(folder)) {}

    /// Hashes also differ when only the layout of the state does, so they are the last resort.
    void compare_hashes() { by_hash_ = true; }

    Result<std::optional<Failed>> ask(const Script& script) {
        const std::string path = folder_.file("trial.scn");
        const ScenarioFiles files = expecting(script, [](const std::string& /*line*/) { return true; });
        if (const Status written = files.write(path, {}); !written) return written.error();
        const Result<std::string> file = read_whole_file(path, SIZE_MAX / 2);
        if (!file) return file.error();
        const Result<OtherBuildResult> answer = run_other_build(command_, {"run", path, "--json"});
        if (!answer) return answer.error();

        const Json json = Json::parse(answer->output).value_or(Json());
        if (json["cases"].elements().empty())
            return Error{'`' + command_ + "` did not run a scenario as lockstow does", ErrorCode::unsupported};
        if (!answer->found_something) return std::optional<Failed>();
        const Json& failure = json["cases"].elements().front();
        const auto* statement = std::get_if<std::string>(&failure["statement"].value());
        const std::uint64_t head_lines = count_lines(*file) - count_lines(files.lines);
        const auto stop = ends_.lower_bound(text::parse_whole(failure["line"].dump()).value_or(0) - head_lines);
        return std::optional(
            Failed{stop != ends_.end() ? stop->second : script.end, statement != nullptr ? *statement : ""});
    }

    std::optional<Frame> shown_by(const Script& script) override {
        const Result<std::optional<Failed>> failed = ask(script);
        if (!failed || !*failed) return std::nullopt;
        failing_statement_ = (*failed)->statement;
        return (*failed)->end;
    }

    ScenarioFiles as_scenario(const Script& script) override {
        shown_by(script);
        return expecting(script, [&](const std::string& line) { return line == failing_statement_; });
    }

private:
    /// Expects every frame's events or hash, and at the end those lines about the state that it `keeps`.
    ScenarioFiles expecting(const Script& script, const std::function<bool(const std::string&)>& keeps) {
        ScenarioWriter writer;
        const auto stepper = script.open_stepper();
        stepper->watch(writer);
        ends_.clear();
        std::size_t counted_bytes = 0;
        std::uint64_t lines = 0;
        auto entry = script.entries.begin();
        for (Frame end = script.first; end < script.end;) {
            script.play(*stepper, ++end);
            while (entry != script.entries.end() && entry->frame < end) ++entry;
            const FrameLogs& logs = stepper->world().store().latest_logs();
            const bool ends_wait = end == (entry != script.entries.end() ? entry->frame : script.end);
            if (logs.commands.size() == 0 && logs.events.size() == 0 && !ends_wait) continue;
            writer.add("expect " +
                       (by_hash_ ? "hash = " + hash_to_string(stepper->world().hash()) : latest_events(*stepper)));
            lines += count_lines(writer.lines().substr(std::exchange(counted_bytes, writer.lines().size())));
            ends_[lines] = end;
        }
        for (const std::string& line : visible_state(*stepper)) {
            if (keeps("expect " + line)) writer.add("expect " + line);
        }
        return {script.setup, "it plays as in the build that wrote this", writer.lines()};
    }

    std::string command_;
    TemporaryFolder folder_;
    bool by_hash_ = false;
    std::map<std::uint64_t, Frame> ends_;  ///< the frames run by each line of the latest scenario that ends some
    std::string failing_statement_;
};

}  // namespace

FoundFault differs_with_content(const Script& script, ContentPtr other) {
    auto fault = std::make_unique<ContentDifference>(std::move(other));
    if (const auto stepper = Stepper::open(fault->other_setup(script)); !stepper) {
        return stepper.error().in("the starting state, with the content given");
    }
    return fault->shown_by(script) ? std::move(fault) : nullptr;
}

FoundFault differs_in_build(const Script& script, std::string command) {
    Result<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder) return folder.error();
    auto fault = std::make_unique<BuildDifference>(std::move(command), std::move(*folder));
    auto failed = fault->ask(script);
    if (failed && !*failed) {
        fault->compare_hashes();
        failed = fault->ask(script);
    }
    if (!failed) return failed.error();
    return *failed ? std::move(fault) : nullptr;
}

}  // namespace lockstow::cli::rules
