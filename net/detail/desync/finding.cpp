#include <lockstow/net/detail/desync/finding.hpp>

namespace lockstow::net {

namespace {

constexpr const char* outside_store_advice =
    "so state lies outside the store. Look for a member left out of a field list, a global, a clock, or a write from "
    "outside step.";

/// The two builds, if anything shows that they differ.
std::optional<std::string> differing_builds(const DesyncSide& a, const DesyncSide& b) {
    // Another machine chose the length.
    const auto shown = [](const std::string& text) { return "\"" + text.substr(0, 200) + "\""; };
    if (a.build != b.build) return shown(a.build) + " vs " + shown(b.build);
    if (a.toolchain != b.toolchain) return shown(a.toolchain) + " vs " + shown(b.toolchain);
    return std::nullopt;
}

}  // namespace

void draw_finding(Desync& desync) {
    const auto& [a, b] = desync.sides;
    const std::optional<std::string> builds = differing_builds(a, b);
    std::string& words = desync.explanation;
    if (a.rerun == Rerun::other_result || b.rerun == Rerun::other_result) {
        desync.finding = DesyncFinding::outside_store;
        words = a.rerun == b.rerun ? "Each side" : a.rerun == Rerun::other_result ? "Side a" : "Side b";
        words += std::string(" ran the frame again and got another result, ") + outside_store_advice;
        if (builds) words += " The builds differ too: " + *builds + ".";
    } else if (desync.kind == DesyncKind::inputs) {
        return;
    } else if (a.rerun == Rerun::not_run || b.rerun == Rerun::not_run) {
        words = a.rerun == b.rerun          ? "Neither side ran"
                : a.rerun == Rerun::not_run ? "Only side b ran"
                                            : "Only side a ran";
        words += a.rerun == b.rerun ? " the frame again." : " the frame again, and it got its own result.";
        if (builds) words += " The builds differ: " + *builds + ".";
    } else if (builds) {
        desync.finding = DesyncFinding::different_builds;
        words = "Each side ran the frame again and got its own result, and their builds differ: " + *builds + ".";
    } else {
        desync.finding = DesyncFinding::machine_or_peer;
        words =
            "Each side ran the frame again and got its own result, so the result depends on the machine or the peer. "
            "Look for use of the local player, uninitialised memory, or state outside the store that stays as it is.";
        if (a.build.empty()) words += " The game does not name its build, so the builds may differ too.";
    }
}

std::string rerun_in_words(const std::string& side, Rerun rerun) {
    if (rerun == Rerun::not_run) return "Side " + side + " did not run the frame again.";
    if (rerun == Rerun::same_result) return "Side " + side + " ran the frame again and got the same result.";
    return "Side " + side + " ran the frame again and got another result, " + outside_store_advice;
}

}  // namespace lockstow::net
