#include <lockstow/cli/detail/rules/scenario_writer.hpp>
#include <lockstow/cli/detail/rules/track_options.hpp>
#include <lockstow/cli/detail/rules/verbs.hpp>

#include <fmt/format.h>

namespace lockstow::cli::rules {
namespace {

Result<Report> export_recording(const Call& call) {
    Result<Stretch> stretch = open_stretch(call, "--to", "--content");
    if (!stretch) return stretch.error();
    CommandTrack& track = stretch->track;
    ScenarioFiles files{track.setup_here(), "as recorded"};
    const Frame first = track.stepper().world().frame();

    ScenarioWriter writer;
    track.stepper().watch(writer);
    const Status played = track.play(stretch->end, CommandTrack::Resync::refuse, call.progress("export"));
    if (!played) return played.error();
    const std::string hash = hash_to_string(track.recorded_hash());
    writer.add("expect hash = " + hash);
    files.lines = writer.take_lines();
    const std::string& output = call.text("--output");
    if (const Status written = files.write(output, input_files(call)); !written) return written.error();

    const std::uint32_t frames = track.stepper().world().frame() - first;
    Report report{track.divergence() ? Exit::finding : Exit::ok,
                  fmt::format("Wrote {}: {} commands in {} frames.\n{}", output, writer.commands(), frames,
                              track.divergence_note()),
                  Json::object()
                      .set("ok", !track.divergence())
                      .set("commands", writer.commands())
                      .set("frames", frames)
                      .set("hash", hash)};
    if (track.replay().damage() != nullptr && frames != 0) {
        report.text += fmt::format("It holds frames {} to {}.\n", first.value, first.value + frames - 1);
    }
    return verbs::noting_incomplete(std::move(report), {track.replay()});
}

}  // namespace

Verb export_verb() {
    return {"export",
            "Write a recording's commands as a scenario, with its content beside it",
            "export match.lsr -o match.scn",
            {verbs::replay_argument("REPLAY").required(),
             Option::text("-o,--output", "OUT.scn", "The scenario to write").required(),
             verbs::frame_option("--from", "The first frame"), verbs::frame_option("--to", "The last frame"),
             verbs::content_option()},
            export_recording};
}

}  // namespace lockstow::cli::rules
