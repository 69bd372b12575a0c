#include <lockstow/cli/detail/rules/track_options.hpp>
#include <lockstow/cli/detail/rules/verbs.hpp>

namespace lockstow::cli::rules {
namespace {

Result<Report> trace_recording(const Call& call) {
    scenario::TraceFilter filter;
    if (call.has("--actor")) filter.actor = call.text("--actor");
    if (call.has("--stack")) {
        text::Tokens in(call.text("--stack"));
        in.take("@");
        filter.stack.value = static_cast<std::uint32_t>(in.number("a stack's id", 1, UINT32_MAX));
        if (const Status read = in.finish(); !read) return read.error().in("--stack");
    }
    Result<Stretch> stretch = open_stretch(call, "--to", "--content", Losses::pass_over);
    if (!stretch) return stretch.error();
    CommandTrack& track = stretch->track;

    if (JsonStream* const json = call.json_stream()) json->open_list("steps");
    bool any = false;
    scenario::Tracer tracer(
        [&](const scenario::TracedStep& step) {
            any = true;
            print_step(call, step);
        },
        filter);
    track.stepper().watch(tracer);
    if (const Status played = track.play(stretch->end, CommandTrack::Resync::follow); !played) return played.error();
    if (const Status known = tracer.check_actor(track.stepper()); !known) return known.error().in("--actor");

    const std::optional<Frame> divergence = track.divergence();
    Report report{Exit::ok, (any ? "" : "Nothing happened that matches.\n") + track.divergence_note()};
    report.json.set("first_bad_frame", divergence ? Json(divergence->value) : Json());
    return verbs::noting_incomplete(std::move(report), {track.replay()});
}

}  // namespace

void print_step(const Call& call, const scenario::TracedStep& step) {
    JsonStream* const json = call.json_stream();
    if (json == nullptr) return call.print(step.print());
    json->add(Json::object()
                  .set("frame", step.frame.value)
                  .set("command", step.command)
                  .set("outcome", step.outcome.empty() ? Json() : Json(step.outcome))
                  .set("parts", Json::list(step.parts))
                  .set("events", Json::list(step.events))
                  .set("reasons", Json::list(step.reasons)));
}

Verb trace_verb() {
    return {"trace",
            "Print a recording's commands, outcomes, events and reasons",
            "trace match.lsr --actor hero --from 1200 --to 1260",
            {verbs::replay_argument("REPLAY").required(),
             Option::text("--actor", "A", "Only what concerns this actor, by name or id"),
             Option::text("--stack", "ID", "Only what concerns this stack"),
             verbs::frame_option("--from", "The first frame"), verbs::frame_option("--to", "The last frame"),
             verbs::content_option()},
            trace_recording};
}

}  // namespace lockstow::cli::rules
