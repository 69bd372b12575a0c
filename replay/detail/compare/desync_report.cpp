#include <lockstow/replay/detail/compare/desync_report.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>

#include <fmt/format.h>

namespace lockstow::detail {

namespace {

/// Reports of the first two formats are known only by their name.
bool is_desync_report(const Replay& replay) {
    return replay.header().metadata.contains(desync_report_key) ||
           (replay.frames() == 1 && replay.header().from_snapshot &&
            utf8_of(path_of(replay.name()).filename()).starts_with("desync-"));
}

}  // namespace

void note_desync_report(Divergence& result, const Replay& replay) {
    const auto found = replay.header().metadata.find(desync_report_key);
    if (found == replay.header().metadata.end() || found->second.empty()) return;
    result.notes.push_back(fmt::format("{} says: {}", replay.name(), found->second));
}

Divergence no_divergence(const Replay& replay, std::string build) {
    Divergence result{.a = replay.name(), .b = std::move(build), .unproved = is_desync_report(replay)};
    if (!result.unproved) return result;
    result.notes.push_back(fmt::format(
        "{} is one frame of a desync. Finding no fault in it proves nothing: the frame begins from "
        "a snapshot, which lacks any state outside the store, such as a member that is left out of a field list.",
        replay.name()));
    result.notes.emplace_back(
        "Compare it with the report's other side, and run `selftest` on a recording of the whole match.");
    note_desync_report(result, replay);
    return result;
}

}  // namespace lockstow::detail
