#include <lockstow/cli/detail/verbs/match_result.hpp>
#include <lockstow/cli/detail/verbs/verbs.hpp>

#include <fmt/format.h>

namespace lockstow::cli::verbs {

namespace {

std::vector<std::string> tracks_of(const ReplayHeader& header) {
    std::vector<std::string> tracks{"inputs", "keyframes"};
    if (header.has_commands || header.game.inputs_are_commands) tracks.emplace_back("commands");
    if (header.has_changes) tracks.emplace_back("changes");
    return tracks;
}

std::string info_text(const Replay& replay) {
    const ReplayHeader& header = replay.header();
    std::string text;
    const auto line = [&](std::string_view label, const std::string& value) {
        text += fmt::format("{:<10} {}\n", label, value);
    };
    line("game", fmt::format("{}, rules version {}", header.game.id, header.game.rules_version));
    if (!header.game.build.empty()) line("build", header.game.build);
    line("match", fmt::format("{}, seed {}, {} of content", counted(header.setup.players, "player"), header.setup.seed,
                              counted(header.setup.content.size(), "byte")));
    const FrameRate rate = header.game.frame_rate();
    const std::uint64_t seconds = std::uint64_t{replay.frames()} * rate.seconds / rate.frames;
    line("frames", fmt::format("{} from frame {}{}, {}:{:02}:{:02} at {:g} a second", replay.frames(),
                               replay.first_frame().value, header.from_snapshot ? " (a snapshot)" : "", seconds / 3600,
                               seconds / 60 % 60, seconds % 60, static_cast<double>(rate.frames) / rate.seconds));
    if (replay.result()) line("result", to_string(*replay.result()));
    line("hash", hash_to_string(replay.last_hash()));
    std::string tracks;
    for (const std::string& track : tracks_of(header)) tracks += (tracks.empty() ? "" : ", ") + track;
    line("tracks", tracks);
    line("size", counted(replay.size_bytes(), "byte") + ", " + counted(replay.keyframes().size(), "keyframe"));
    line("complete", replay.complete() ? "yes" : "no: its recorder never finished it, or the file was cut short");
    for (const Keyframe& keyframe : replay.keyframes()) {
        if (keyframe.resync) line("resync", fmt::format("before frame {}", keyframe.frames_run.value));
    }
    for (const Mark& mark : replay.marks()) line("mark", fmt::format("frame {}: {}", mark.frame.value, mark.text));
    for (const auto& [key, value] : header.metadata) line("metadata", fmt::format("{} = {}", key, value));
    return text;
}

Json info_json(const Replay& replay) {
    const ReplayHeader& header = replay.header();
    Json marks = Json::list();
    for (const Mark& mark : replay.marks()) {
        marks.add(Json::object().set("frame", mark.frame.value).set("text", mark.text));
    }
    Json metadata = Json::object();
    for (const auto& [key, value] : header.metadata) metadata.set(key, value);
    return Json::object()
        .set("frames", replay.frames())
        .set("complete", replay.complete())
        .set("hash", hash_to_string(replay.last_hash()))
        .set("result", result_json(replay.result()))
        .set("first_frame", replay.first_frame().value)
        .set("game", header.game.id)
        .set("rules_version", header.game.rules_version)
        .set("build", header.game.build)
        .set("frames_per_second", header.game.frames_per_second)
        .set("frame_rate", Json::object()
                               .set("frames", header.game.frame_rate().frames)
                               .set("seconds", header.game.frame_rate().seconds))
        .set("players", header.setup.players)
        .set("seed", header.setup.seed)
        .set("bytes", replay.size_bytes())
        .set("keyframes", replay.keyframes().size())
        .set("tracks", Json::list(tracks_of(header)))
        .set("marks", std::move(marks))
        .set("metadata", std::move(metadata));
}

Result<Report> run_info(const Call& call) {
    const Result<Replay> replay = open_replay(call, call.text("REPLAY"), Needs::inputs);
    if (!replay) return replay.error();
    return noting_damage({Exit::ok, info_text(*replay), info_json(*replay)}, {*replay});
}

}  // namespace

Verb info() {
    return {"info",
            "Show a recording's header, size and completeness",
            "info match.lsr",
            {replay_argument("REPLAY").required()},
            run_info};
}

}  // namespace lockstow::cli::verbs
