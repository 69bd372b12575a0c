#pragma once

#include <lockstow/sim/core/diff.hpp>

namespace lockstow {

/// A field that two sides disagree on, with what last wrote it on each, where that is known.
struct DifferingField : FieldDifference {
    std::optional<std::string> cause_a;
    std::optional<std::string> cause_b;
};

/// A state, with the changes of the frame that led to it if they are known.
struct ComparedSide {
    const StateImage& state;
    const Naming& naming;
    const FrameChanges* changes = nullptr;
};

/// The fields that differ. Those that only show a change of layout are marked, and come last.
std::vector<DifferingField> differing_fields(const ComparedSide& a, const ComparedSide& b);

/// A sentence for two states whose hashes differ, and in which `differing_fields` finds nothing.
std::string why_no_field_differs(const StateImage& a, const StateImage& b);

/// By offset, the bytes of objects that may have no name. Nothing says which a `visit` covers, so there it is all.
std::vector<NamedField> list_object_bytes(const StateImage& state);

/// What wrote a field, from its last writer on each side: "a vs b" if they differ, else whichever is known.
std::optional<std::string> joint_cause(const std::optional<std::string>& a, const std::optional<std::string>& b);

/// `Divergence::text` lists this many fields, and counts the rest.
inline constexpr std::size_t max_divergence_fields_shown = 20;

/// `hero.pack[2] (potion).count: 3 vs 4`, on a line for each of the first `limit` fields, with their causes below.
std::string print_fields(const std::vector<DifferingField>& fields, std::string_view name_a, std::string_view name_b,
                         std::size_t limit);

}  // namespace lockstow
