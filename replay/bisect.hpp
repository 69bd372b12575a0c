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
    /// Hashes differ, but outcomes, events and the fields that both sides have do not.
    bool layout_only = false;
    std::vector<std::string> notes;  ///< whole sentences
    /// The sides whose fields and causes at that frame only the build that made them can give.
    std::vector<std::string> sides_without_changes;

    [[nodiscard]] bool found() const { return kind != DivergenceKind::none; }
    /// What wrote the first field that has a known writer, on either side or on both.
    [[nodiscard]] std::optional<std::string> cause() const;
    /// A report for people, in whole lines.
    [[nodiscard]] std::string text() const;
};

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
