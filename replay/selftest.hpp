#pragma once

#include <lockstow/replay/bisect.hpp>

namespace lockstow {

/// In the order they are made on each frame.
enum class SelfCheck : std::uint8_t { audit, run_twice, save_and_load, rollback, rejoin };
constexpr auto enum_names(SelfCheck /*check*/) {
    return std::to_array<std::string_view>({"audit", "run twice", "save and load", "rollback", "rejoin"});
}

struct SelftestOptions {
    /// Saves, loads, rejoins and audits on one frame in this many. They cost as much as the state is large.
    std::uint32_t every_frames = 1;
};

struct SelftestResult {
    std::uint64_t frames = 0;
    std::optional<SelfCheck> failed;
    /// Of the failed check's run from a plain one. If none failed it is `unproved` for a desync report, whose one frame
    /// is too little to test.
    Divergence divergence;
};

/// Looks for nondeterminism on this machine, by playing a replay's inputs in several ways that must all agree.
Result<SelftestResult> selftest(const Replay& replay, const Engine& engine, const SelftestOptions& options = {},
                                const ProgressCallback& progress = {});

}  // namespace lockstow
