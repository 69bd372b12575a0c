#include <lockstow/cli/detail/verbs/verbs.hpp>
#include <lockstow/replay/verify.hpp>

#include <fmt/format.h>

#include <atomic>

namespace lockstow::cli::verbs {

namespace {

struct Verified {
    Result<Verdict> verdict = Error{};
    bool complete = true;
    std::optional<Replay> damaged;
};

Verified verify_file(const Call& call, const std::string& path, std::size_t jobs, const ProgressCallback& progress) {
    const Engine& engine = call.program().engine;
    const Result<Replay> replay = open_replay(call, path);
    if (!replay) return {replay.error()};
    Result<PlayOptions> options = play_options(call, *replay);
    if (!options) return {options.error()};
    const auto& can_run_commands = call.program().rules.can_run_commands;
    const bool again = call.has("--resimulate");
    options->jobs = jobs;
    if (call.has("--commands")) {
        options->track = Track::commands;
    } else if (const Status playable = engine.plays(*replay, options->content);
               !playable && can_run_commands && can_run_commands(replay->header())) {
        if (!again)
            return {playable.error().followed_by("; `verify --commands` checks its commands in the rules alone")};
        options->track = Track::commands;
    }
    Result<Verdict> verdict = (again ? resimulate : lockstow::verify)(*replay, engine, *options, progress);
    if (!verdict && verdict.error().code == ErrorCode::other_rules_version) {
        return {verdict.error().followed_by("; `verify --resimulate` compares outcomes and events instead of hashes")};
    }
    return {std::move(verdict), replay->complete(),
            replay->damage() != nullptr ? std::optional(*replay) : std::nullopt};
}

std::string verified_text(const Call& call, const std::string& path, const Verified& file) {
    const Verdict& verdict = *file.verdict;
    if (verdict.first_bad_frame) {
        return fmt::format("{}: frame {} differs: {}{}\n", path, verdict.first_bad_frame->value, verdict.finding,
                           call.has("--resimulate") ? "" : "; `bisect` gives the fields and the cause");
    }
    return fmt::format("{}: {} {}{}{}\n", path, file.damaged ? "damaged; no difference in" : "ok,",
                       counted(verdict.frames, "frame"), file.complete ? "" : " (the recording is incomplete)",
                       verdict.finding.empty() ? "" : "; " + verdict.finding);
}

Json verdict_json(const Verdict& verdict) {
    return Json::object()
        .set("ok", verdict.ok())
        .set("frames", verdict.frames)
        .set("first_bad_frame", verdict.first_bad_frame ? Json(verdict.first_bad_frame->value) : Json())
        .set("finding", verdict.finding);
}

Result<Report> run_verify(const Call& call) {
    const std::vector<std::string>& paths = call.texts("REPLAY");
    std::vector<Verified> files(paths.size());
    {
        const ProgressCallback progress = call.progress("verifying");
        std::atomic<std::uint64_t> done = 0;
        work_on_files(call, paths, [&](std::size_t index, std::size_t jobs) {
            files[index] = verify_file(call, paths[index], jobs, paths.size() == 1 ? progress : ProgressCallback{});
            progress(++done, paths.size());
        });
    }

    std::vector<Replay> damaged;
    Verdict all;
    Json each = Json::list();
    std::optional<Error> errors;
    for (std::size_t index = 0; index < paths.size(); ++index) {
        const Result<Verdict>& verdict = files[index].verdict;
        if (!verdict) {
            errors = errors ? errors->followed_by("\n" + verdict.error().message) : verdict.error();
            continue;
        }
        call.print(verified_text(call, paths[index], files[index]));
        Json entry = verdict_json(*verdict).set("file", paths[index]).set("complete", files[index].complete);
        if (const std::optional<Replay>& replay = files[index].damaged) {
            damaged.push_back(*replay);
            entry.replace("ok", false);
        }
        each.add(std::move(entry));
        if (all.ok()) all = {all.frames, verdict->first_bad_frame, verdict->finding};
        all.frames += verdict->frames;
    }
    Report report = noting_damage(
        {all.ok() ? Exit::ok : Exit::finding, "", verdict_json(all).set("files", std::move(each))}, damaged);
    if (!errors) return report;
    call.print(report.text);
    return Error{report.problems + errors->message, errors->code};
}

}  // namespace

Verb verify() {
    return {"verify",
            "Simulate recordings again, and compare every frame's hash",
            "verify match.lsr",
            {replay_argument("REPLAY", "Recordings").required().repeated(), content_option(),
             Option::flag("--resimulate", "Compare outcomes and events instead, as for a recording from older rules"),
             jobs_option()},
            run_verify};
}

}  // namespace lockstow::cli::verbs
