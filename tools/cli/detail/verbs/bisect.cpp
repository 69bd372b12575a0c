#include <lockstow/cli/detail/other_build.hpp>
#include <lockstow/cli/detail/verbs/verbs.hpp>
#include <lockstow/replay/detail/compare/desync_report.hpp>
#include <lockstow/replay/selftest.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>

#include <fmt/format.h>

#include <filesystem>

namespace lockstow::cli::verbs {

namespace {

Json divergence_json(const Divergence& divergence) {
    return Json::object()
        .set("frame", divergence.found() ? Json(divergence.frame.value) : Json())
        .set("kind", name_of(divergence.kind))
        .set("fields", fields_json(divergence.fields))
        .set("cause", divergence.cause())
        .set("a", divergence.a)
        .set("b", divergence.b)
        .set("layout_only", divergence.layout_only)
        .set("unproved", divergence.unproved)
        .set("notes", Json::list(divergence.notes));
}

/// Writes this build's side for another build to read, and gives no file where there is nothing to explain.
Result<Report> save_side(const Call& call, const Replay& replay, const PlayOptions& options) {
    const std::string& path = call.text("--save-side");
    if (Status safe = check_not_an_input(path, {replay.name()}); !safe) return safe.error();
    if (Status whole = replay.check(); !whole) return whole.error();
    const auto own = record_own_side(replay, call.program().engine, options, call.progress("bisecting"));
    if (!own) return own.error();
    const std::optional<Bytes>& side = *own;
    if (!side) return Report{Exit::ok, "no divergence\n", Json::object().set("kind", "none")};
    if (Status written = replace_file(path, *side); !written) return written.error();
    return Report{Exit::finding, path + ": this build's side of the divergence\n", Json::object().set("side", path)};
}

Result<Replay> read_side(const std::string& path, const std::string& name) {
    const Result<std::string> bytes = read_whole_file(path, std::size_t{1} << 30U);
    return bytes ? Replay::from_bytes(to_bytes(lockstow::as_bytes(*bytes)), name) : bytes.error();
}

Result<Divergence> bisect_with(const Call& call, const Replay& replay) {
    const Engine& engine = call.program().engine;
    const std::string& command = call.text("--with");
    const Result<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder) return folder.error();
    const std::string path = utf8_of(std::filesystem::absolute(path_of(replay.name())));
    const std::string side_path = folder->file("side.lsr");
    const Result<OtherBuildResult> other =
        run_other_build(command, {"bisect", path, "--save-side", side_path, "--json"});
    if (!other) return other.error();
    const Json answer = Json::parse(other->output).value_or(Json());
    if (answer[other->found_something ? "side" : "kind"].value().index() == 0) {
        return Error{fmt::format("`{}` did not answer as a Lockstow command line does", command),
                     ErrorCode::unsupported};
    }
    if (other->found_something) {
        const Result<Replay> side = read_side(side_path, command);
        return side ? compare_with_side(replay, *side, engine) : side.error();
    }
    if (!engine.plays(replay)) return lockstow::detail::no_divergence(replay, command);

    // The other build gives the recording's states, so it can show what the recording may not hold.
    Result<std::optional<Bytes>> own = record_own_side(replay, engine, {}, call.progress("bisecting"));
    if (!own) return own.error();
    std::optional<Bytes>& own_bytes = *own;
    if (!own_bytes) return lockstow::detail::no_divergence(replay, command);
    const Result<Replay> own_side = Replay::from_bytes(std::move(*own_bytes), "this build");
    if (!own_side) return own_side.error();
    if (replay.header().has_changes || own_side->frames() == 0) return compare_with_side(replay, *own_side, engine);
    const std::string frame = std::to_string(own_side->first_frame().value);
    const Result<OtherBuildResult> shown =
        run_other_build(command, {"excerpt", path, "--from", frame, "--to", frame, "-o", side_path});
    if (!shown) return shown.error();
    const Result<Replay> theirs = read_side(side_path, command);
    return theirs ? compare_with_side(*theirs, *own_side, engine) : theirs.error();
}

Result<Divergence> bisect_as_asked(const Call& call, const std::vector<Replay>& replays, const PlayOptions& options) {
    const Engine& engine = call.program().engine;
    if (call.has("--with")) return bisect_with(call, replays[0]);
    if (replays.size() == 1) return lockstow::bisect(replays[0], engine, options, call.progress("bisecting"));
    return lockstow::bisect(replays[0], replays[1], engine, call.progress("bisecting"));
}

Result<Report> run_bisect(const Call& call) {
    const bool own_build = call.has("--content") || call.has("--save-side");
    if (call.has("B") ? own_build || call.has("--with") : own_build && call.has("--with")) {
        return Error{"give only one of a second recording, --content and --with", ErrorCode::bad_argument};
    }
    const Result<std::vector<Replay>> replays = open_a_and_b(call);
    if (!replays) return replays.error();
    const Result<PlayOptions> options = play_options(call, replays->front());
    if (!options) return options.error();
    if (call.has("--save-side")) {
        const Result<Report> saved = save_side(call, replays->front(), *options);
        return saved ? noting_damage(*saved, *replays, Exit::ok) : saved;
    }
    const Result<Divergence> divergence = bisect_as_asked(call, *replays, *options);
    if (!divergence) return divergence.error();
    Report report{divergence->found() || divergence->unproved ? Exit::finding : Exit::ok, divergence->text(),
                  divergence_json(*divergence)};
    for (const std::string& side : divergence->sides_without_changes) {
        report.text += fmt::format("To ask that build, run `bisect {} --with BUILD`.\n", side);
    }
    return noting_incomplete(std::move(report), *replays);
}

Result<Report> run_selftest(const Call& call) {
    const Result<Replay> replay = open_replay(call, call.text("REPLAY"));
    if (!replay) return replay.error();
    const Result<SelftestResult> result = lockstow::selftest(
        *replay, call.program().engine, {call.number<std::uint32_t>("--every")}, call.progress("testing"));
    if (!result) return result.error();
    const std::optional<SelfCheck> failed = result->failed;
    const bool ok = !failed && !result->divergence.unproved;
    Report report{ok ? Exit::ok : Exit::finding, result->divergence.text(), divergence_json(result->divergence)};
    report.json.set("ok", ok).set("frames", result->frames).set("check", failed ? name_of(*failed) : Json());
    if (!ok) return noting_incomplete(std::move(report), {*replay});
    report.text =
        fmt::format("{}: {}{} run twice, saved and loaded, rolled back, rejoined and audited\n", replay->name(),
                    replay->damage() != nullptr ? "" : "ok, ", counted(result->frames, "frame"));
    for (const std::string& note : result->divergence.notes) report.text += note + "\n";
    return noting_incomplete(std::move(report), {*replay});
}

}  // namespace

Verb bisect() {
    return {
        "bisect",
        "Find the first divergent frame, its fields and their cause",
        "bisect host.lsr guest.lsr",
        {replay_argument("A", "A recording; alone, it is compared with this build").required(),
         replay_argument("B", "Another recording of the same match"), content_option(),
         Option::text("--with", "COMMAND", "Another build, which may run in an emulator: 'qemu-aarch64 ./game'"),
         Option::text("--save-side", "FILE", "Only write this build's side of the divergence, as a short recording")},
        run_bisect};
}

Verb selftest() {
    return {"selftest",
            "Look for nondeterminism: run twice, save and load, roll back and rejoin at every frame",
            "selftest match.lsr",
            {replay_argument("REPLAY").required(),
             Option::number("--every", "For a large state: save, load, rejoin and audit on one frame in this many", 1,
                            1'000'000)
                 .by_default("1")},
            run_selftest};
}

}  // namespace lockstow::cli::verbs
