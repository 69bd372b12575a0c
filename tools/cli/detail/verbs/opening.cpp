#include <lockstow/cli/detail/verbs/verbs.hpp>
#include <lockstow/replay/detail/compare/frame_pairs.hpp>

#include <fmt/format.h>

// How every verb opens a recording, and says what it could not read.

namespace lockstow::cli::verbs {

namespace {

Json spans_json(const std::vector<FrameSpan>& spans) {
    Json list = Json::list();
    for (const FrameSpan& span : spans) list.add(Json::list().add(span.first.value).add(span.end.value - 1));
    return list;
}

Json damage_json(const std::string& file, const Damage& damage) {
    Json faults = Json::list();
    for (const Error& fault : damage.faults) faults.add(fault.message);
    return Json::object()
        .set("file", file)
        .set("faults", std::move(faults))
        .set("lost", spans_json(damage.lost))
        .set("unreadable", spans_json(damage.unreadable))
        .set("unknown_from", damage.unknown_from ? Json(damage.unknown_from->value) : Json());
}

bool left_out(const Replay& replay, Frame frame) {
    return replay.damage() != nullptr && replay.damage()->loss_at(frame);
}

/// Frames that cannot be played still have their hashes. Gives the first on which two recordings differ, if it is
/// among those.
std::optional<Frame> difference_left_out(const Replay& a, const Replay& b) {
    if (a.damage() == nullptr && b.damage() == nullptr) return std::nullopt;
    const Result<Replay> all_of_a = a.salvage(Needs::inputs);
    const Result<Replay> all_of_b = b.salvage(Needs::inputs);
    if (!all_of_a || !all_of_b) return std::nullopt;
    for (lockstow::detail::FramePairs pairs(*all_of_a, *all_of_b, {}); pairs.next();) {
        if (pairs.a->hash == pairs.b->hash) continue;
        const Frame frame = pairs.a->frame;
        return left_out(a, frame) || left_out(b, frame) ? std::optional(frame) : std::nullopt;
    }
    return std::nullopt;
}

}  // namespace

Result<Replay> open_replay(const Call& call, const std::string& path, Needs needs) {
    const Result<Replay> replay = Replay::open(path);
    if (!replay) return replay.error();
    return replay->salvage(needs, [&](const MatchSetup& /*setup*/) { return call.program().engine.game_for(*replay); });
}

Result<std::vector<Replay>> open_a_and_b(const Call& call) {
    std::vector<Replay> replays;
    for (const char* option : {"A", "B"}) {
        if (!call.has(option)) continue;
        Result<Replay> replay = open_replay(call, call.text(option), Needs::changes);
        if (!replay) return replay.error();
        replays.push_back(std::move(*replay));
    }
    return replays;
}

Report noting_damage(Report report, const std::vector<Replay>& replays, Exit if_damaged) {
    Json all = Json::list();
    for (const Replay& replay : replays) {
        const Damage* const damage = replay.damage();
        if (damage == nullptr) continue;
        all.add(damage_json(replay.name(), *damage));
        report.text +=
            fmt::format("{} is damaged, and only what is sound was read.\n{}", replay.name(), damage->text());
        for (const Error& fault : damage->faults) report.problems += fault.message + '\n';
        if (report.exit != Exit::ok || if_damaged == Exit::ok) continue;
        report.exit = if_damaged;
        report.json.replace("ok", false).set("error", damage->faults.front().message);
    }
    if (!all.elements().empty()) report.json.set("damage", std::move(all));
    return report;
}

Report noting_incomplete(Report report, const std::vector<Replay>& replays, Exit if_damaged) {
    bool complete = true;
    for (const Replay& replay : replays) {
        if (replay.complete()) continue;
        complete = false;
        report.text += fmt::format("{} is incomplete: it has {}.\n", replay.name(), counted(replay.frames(), "frame"));
    }
    report.json.set("complete", complete);
    report = noting_damage(std::move(report), replays, if_damaged);
    if (const auto frame = replays.size() == 2 ? difference_left_out(replays[0], replays[1]) : std::nullopt) {
        report.text += fmt::format(
            "Of all frames that can be read, hashes first differ at frame {}, which is left out.\n", frame->value);
        report.json.set("differs_in_left_out_frame", frame->value);
    }
    return report;
}

}  // namespace lockstow::cli::verbs
