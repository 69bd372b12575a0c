#include <lockstow/cli/detail/rules/shrink.hpp>
#include <lockstow/cli/detail/rules/track_options.hpp>
#include <lockstow/cli/detail/rules/verbs.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow::cli::rules {
namespace {

Status check_fault_options(const Call& call) {
    if (call.has("--expect") && call.has("--with"))
        return Error{"give --expect or --with, not both", ErrorCode::bad_argument};
    if (call.has("--given") && !call.has("--expect")) return Error{"--given needs --expect", ErrorCode::bad_argument};
    if (call.has("--content") && (call.has("--expect") || call.has("--with"))) {
        return Error{"--content is a fault of its own; leave out --expect and --with", ErrorCode::bad_argument};
    }
    return {};
}

FoundFault find_fault(const Call& call, const Script& script) {
    if (call.has("--expect")) {
        const Frame last = call.has("--frame") ? Frame{call.number<std::uint32_t>("--frame")} : script.end - 1;
        if (script.end == script.first || last >= script.end) {
            return Error{fmt::format("{}: it ends before frame {}", call.text("REPLAY"), script.end.value),
                         ErrorCode::not_found};
        }
        return wrong_value(script, call.texts("--given"), call.texts("--expect"));
    }
    if (call.has("--with")) return differs_in_build(script, call.text("--with"));
    if (!call.has("--content")) return broken_invariant(script);
    Result<ContentPtr> other = Content::read(call.text("--content"));
    if (!other) return other.error();
    return differs_with_content(script, std::move(*other));
}

std::string_view nothing_found(const Call& call) {
    if (call.has("--expect")) return "every --expect holds, so there is no fault to keep";
    if (call.has("--with") || call.has("--content")) return "both play it the same way, so there is no fault to keep";
    return "it breaks no invariant; say what is wrong with --expect, --content or --with";
}

std::size_t commands_in(const Script& script) {
    std::size_t commands = 0;
    for (const ScriptEntry& entry : script.entries) {
        const LoggedCommand step = entry.step.unpacked();
        commands += scenario::commands_in(step).size();
    }
    return commands;
}

Result<Report> minimize_recording(const Call& call) {
    if (const Status usable = check_fault_options(call); !usable) return usable.error();
    Result<Stretch> stretch = open_stretch(call, "--frame", "--recorded-content");
    if (!stretch) return stretch.error();
    CommandTrack& track = stretch->track;
    Script script{track.setup_here()};
    ScriptRecorder taker(script);
    track.stepper().watch(taker);
    if (const Status played = track.play(stretch->end, CommandTrack::Resync::refuse); !played) return played.error();
    call.print(track.divergence_note());

    const FoundFault fault = find_fault(call, script);
    if (!fault) return fault.error();
    if (!*fault) return Error{std::string(nothing_found(call)), ErrorCode::not_found}.in(call.text("REPLAY"));
    const std::size_t before = commands_in(script);
    const std::uint64_t work = call.has("--work") ? call.number("--work") : usual_work(script);
    const Shrunk shrunk = shrink(std::move(script), **fault, work, call.progress("minimize"));
    const ScenarioFiles files = (*fault)->as_scenario(shrunk.script);
    const std::string& output = call.text("--output");
    std::vector<std::string> inputs = input_files(call);
    if (call.has("--recorded-content")) inputs.push_back(call.text("--recorded-content"));
    if (const Status written = files.write(output, inputs); !written) return written.error();

    constexpr std::size_t shown_in_full = 40;
    const std::size_t after = commands_in(shrunk.script);
    Report report{Exit::ok,
                  fmt::format("{}Wrote {}: {} commands of {}.\n", after <= shown_in_full ? files.lines : "", output,
                              after, before),
                  Json::object().set("commands", after).set("commands_before", before).set("scenario", output)};
    report.json.set("minimal", shrunk.minimal);
    if (!shrunk.minimal) {
        report.text += fmt::format(
            "The search stopped at its limit of {} commands run; a larger --work may shrink it more.\n", work);
    }
    return verbs::noting_incomplete(std::move(report), {track.replay()});
}

}  // namespace

Verb minimize_verb() {
    return {"minimize",
            "Shrink a recording to a scenario of the fewest commands that still show a fault",
            "minimize match.lsr --frame 5120 --given \"hero count potion > 1\" --expect \"hero stack belt[1] != -\" -o "
            "refill.scn",
            {Option::text("REPLAY", "R.lsr", "The recording; with no other option the fault is a broken invariant")
                 .required(),
             Option::text("-o,--output", "OUT.scn", "The scenario to write").required(),
             Option::text("--expect", "EXPECTATION", "The fault is that this fails after the last frame").repeated(),
             Option::text("--given", "EXPECTATION", "This must hold just before the last frame").repeated(),
             Option::text("--content", "F", "The fault is that this content plays differently"),
             Option::text("--with", "OTHER_BUILD",
                          "The fault is that the build which this command starts plays differently"),
             verbs::frame_option("--from", "The first frame"), verbs::frame_option("--frame", "The last frame"),
             Option::number("--work", "How many commands the search may run; by default 40,000,000 and 50 whole runs",
                            1, UINT64_MAX),
             Option::text("--recorded-content", "F", "The content, if the recording does not hold it")},
            minimize_recording};
}

}  // namespace lockstow::cli::rules
