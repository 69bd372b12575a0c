#include <lockstow/cli/detail/rules/script.hpp>

#include <algorithm>

namespace lockstow::cli::rules {
namespace {

std::vector<Cue>::const_iterator first_cue_from(const std::vector<Cue>& cues, Frame frame) {
    return std::partition_point(cues.begin(), cues.end(), [&](const Cue& cue) { return cue.frame < frame; });
}

}  // namespace

void Cue::ran(const World& world, const Outcome& result) {
    outcome = result;
    stacks.clear();
    for (const Event event : world.latest_events()) {
        if (event.kind == EventKind::stack_added || event.kind == EventKind::dropped) stacks.push_back(event.stack);
    }
}

void ScriptTaker::after(scenario::Stage& stage, const LoggedCommand& step, const Outcome& outcome) {
    if (step.command || !step.answers.empty())
        script_.cues.emplace_back(Cue{script_.end, step}).ran(stage.world(), outcome);
}

void Script::play(scenario::Stage& stage, Frame until) const {
    Frame frame = stage.world().frame();
    for (auto cue = first_cue_from(cues, frame); frame < until; ++frame) {
        for (; cue != cues.end() && cue->frame == frame; ++cue) stage.run(cue->step);
        stage.end_frame();
    }
}

void Script::cut(Frame from) {
    cues.erase(first_cue_from(cues, from), cues.end());
    end = from;
}

}  // namespace lockstow::cli::rules
