#include <lockstow/cli/rules/faults.hpp>
#include <lockstow/sim/rules/scenario/queries.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace lockstow::cli::rules {
namespace {

using scenario::Stage;

/// What a player can see of a stage, as `hero belt = sword - -`.
Words visible_state(Stage& stage) {
    Words lines;
    for (const ActorId actor : stage.world().actors()) {
        for (const std::string& query : scenario::telling_queries(stage, actor)) {
            text::Tokens in(query);
            const scenario::Value value = scenario::query_actor(stage, actor, in);
            lines.push_back(fmt::format("{} {} = {}", stage.words().print(actor), query, value.print()));
        }
    }
    return lines;
}

/// The last frame's events, as `events = drawn actor=hero ...`.
std::string latest_events(Stage& stage) {
    Words events;
    for (const Event event : stage.world().events()) events.push_back(text::record_of(stage.words(), event).print());
    return "events = " + (events.empty() ? "-" : text::join(events, ", "));
}

class ContentDifference final : public Fault {
public:
    explicit ContentDifference(ContentPtr other) : other_(std::move(other)) {}

    [[nodiscard]] scenario::StageSetup other_setup(const Script& script) const {
        return {other_, script.setup.settings, script.setup.snapshot};
    }

    std::optional<Frame> shown_by(const Script& script) override {
        const auto ours = script.open_stage();
        const auto theirs = std::move(*Stage::open(other_setup(script)));
        for (Frame frame = script.first; frame < script.end;) {
            script.play(*ours, ++frame);
            script.play(*theirs, frame);
            const FrameLogs& a = ours->world().store().latest_logs();
            const FrameLogs& b = theirs->world().store().latest_logs();
            const bool same = ours->world().hash() == theirs->world().hash() &&
                              as_text(a.outcomes.span()) == as_text(b.outcomes.span()) &&
                              as_text(a.events.span()) == as_text(b.events.span());
            if (!same) return frame;
        }
        return std::nullopt;
    }

    /// It has the other content, and expects what the recorded content does.
    ScenarioFiles as_scenario(const Script& script) override {
        ScenarioWriter writer;
        const auto ours = script.open_stage();
        const auto theirs = std::move(*Stage::open(other_setup(script)));
        ours->watch(writer);
        script.play(*ours, script.end);
        script.play(*theirs, script.end);

        Words differing = visible_state(*ours);
        Words other = visible_state(*theirs);
        std::sort(other.begin(), other.end());
        std::erase_if(differing,
                      [&](const std::string& line) { return std::binary_search(other.begin(), other.end(), line); });
        if (differing.empty() && latest_events(*ours) != latest_events(*theirs))
            differing.push_back(latest_events(*ours));
        if (differing.empty()) differing.push_back("hash = " + hash_to_string(ours->world().hash()));
        for (const std::string& line : differing) writer.add("expect " + line);
        return {other_setup(script), "it plays as it did with the recorded content", writer.lines()};
    }

private:
    ContentPtr other_;
};

}  // namespace

FoundFault differs_with_content(const Script& script, ContentPtr other) {
    auto fault = std::make_unique<ContentDifference>(std::move(other));
    if (const auto stage = Stage::open(fault->other_setup(script)); !stage) {
        return stage.error().in("the starting state, with the content given");
    }
    return fault->shown_by(script) ? std::move(fault) : nullptr;
}

FoundFault differs_in_build(const Script&, std::string) { return Error{"TODO"}; }

}  // namespace lockstow::cli::rules
