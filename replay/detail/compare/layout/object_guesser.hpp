#pragma once

#include <lockstow/replay/detail/compare/layout/object_guess.hpp>
#include <lockstow/replay/detail/compare/layout/renames.hpp>

namespace lockstow::detail {

/// At most one of the lists has guesses. If neither has, the object's old values are lost.
struct ObjectGuesses {
    std::vector<NewNames> by_name;  ///< where the text of every old value is known on every frame
    std::vector<ObjectGuess> by_bytes;
    bool certain = true;  ///< as in `Projection`
};

/// The ways in which an old object may be held by a new one, as far as the samples show.
ObjectGuesses guess_object(const LayoutEvidence& evidence, const std::string& old_name, const std::string& new_name,
                           LayoutNotes& notes);

}  // namespace lockstow::detail
