#pragma once

#include <lockstow/replay/detail/compare/differences.hpp>
#include <lockstow/replay/playback.hpp>

namespace lockstow {

enum class DivergenceKind : std::uint8_t { none, start, inputs, state };
constexpr auto enum_names(DivergenceKind /*kind*/) {
    return std::to_array<std::string_view>({"none", "start", "inputs", "state"});
}

/// Where two sides first disagree, on what, and why.
struct Divergence {
    DivergenceKind kind = DivergenceKind::none;
    Frame frame;
    std::string a;  ///< the sides' names
    std::string b;
    std::vector<DifferingField> fields;
    /// Hashes differ, but it is proved that only the layout does: on every frame, one side's state holds every value of
    /// the other's, and commands, outcomes and events are the same.
    bool layout_only = false;
    /// The comparison cannot tell whether behaviour differs, and `notes` say why. Either the layouts differ and some
    /// old values are not accounted for, or no divergence was `found` in a desync report, which is too short to show
    /// one.
    bool unproved = false;
    std::vector<std::string> notes;  ///< whole sentences
    /// The sides whose fields and causes at that frame only the build that made them can give.
    std::vector<std::string> sides_without_changes;

    [[nodiscard]] bool found() const { return kind != DivergenceKind::none; }
    /// What wrote the first field that has a known writer, on either side or on both.
    [[nodiscard]] std::optional<std::string> cause() const;
    /// A report for people, in whole lines.
    [[nodiscard]] std::string text() const;
};

/// The key in `ReplayHeader::metadata` that marks one side of a desync report. Its value is words for people.
inline constexpr const char* desync_report_key = "lockstow.desync";

/// Compares two recordings of a match, frame by frame. It needs the game only for a side without a change track.
Result<Divergence> bisect(const Replay& a, const Replay& b, const Engine& engine,
                          const ProgressCallback& progress = {});

/// Compares a recording with what this build makes of its inputs.
Result<Divergence> bisect(const Replay& replay, const Engine& engine, const PlayOptions& options = {},
                          const ProgressCallback& progress = {});

/// The first half of that: this build's side of its first disagreement with `replay`, as a short replay, or nothing
/// if they agree.
Result<std::optional<Bytes>> record_own_side(const Replay& replay, const Engine& engine,
                                             const PlayOptions& options = {}, const ProgressCallback& progress = {});
/// The second half, which may be done by another build than the first.
Result<Divergence> compare_with_side(const Replay& replay, const Replay& side, const Engine& engine);

}  // namespace lockstow
