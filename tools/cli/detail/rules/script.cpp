#include <lockstow/cli/detail/rules/script.hpp>

#include <algorithm>

namespace lockstow::cli::rules {
namespace {

std::vector<ScriptEntry>::const_iterator first_entry_from(const std::vector<ScriptEntry>& entries, Frame frame) {
    return std::partition_point(entries.begin(), entries.end(),
                                [&](const ScriptEntry& entry) { return entry.frame < frame; });
}

}  // namespace

PackedStep::PackedStep(const LoggedCommand& step) {
    ByteWriter out;
    write_logged(out, step);
    bytes_ = as_text(out.span());
}

LoggedCommand PackedStep::unpacked() const {
    LoggedCommand step;
    ByteReader in(as_bytes(bytes_));
    LOCKSTOW_ASSERT(read_logged(in, step));
    return step;
}

void ScriptEntry::ran(const World& world, const Outcome& result) {
    outcome = result;
    stacks.clear();
    actors.clear();
    for (const Event event : world.latest_events()) {
        if (event.kind == EventKind::spawned) actors.push_back(event.actor);
        if (event.kind == EventKind::stack_added || event.kind == EventKind::dropped || event.kind == EventKind::laid)
            stacks.push_back(event.stack);
    }
}

void ScriptRecorder::after(scenario::Stepper& stepper, const LoggedCommand& step, const Outcome& outcome) {
    if (!step.is_timers() || !step.answers.empty())
        script_.entries.emplace_back(ScriptEntry{script_.end, step}).ran(stepper.world(), outcome);
}

void Script::play(scenario::Stepper& stepper, Frame until) const {
    Frame frame = stepper.world().frame();
    for (auto entry = first_entry_from(entries, frame); frame < until; ++frame) {
        for (; entry != entries.end() && entry->frame == frame; ++entry) stepper.run(entry->step.unpacked());
        stepper.end_frame();
    }
}

void Script::cut(Frame from) {
    entries.erase(first_entry_from(entries, from), entries.end());
    end = from;
}

}  // namespace lockstow::cli::rules
