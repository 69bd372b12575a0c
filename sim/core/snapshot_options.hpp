#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lockstow {

/// Who is to load a snapshot. It matters only for an `Object` of the game's own: all other state has a layout, and
/// loads in any build.
enum class SaveFor : std::uint8_t {
    any_build,   ///< also stores the text of `Object::visit`, for a later build to load by name; this is slow
    this_build,  ///< stores only the object's bytes, as for a rollback or a peer
};

/// How a snapshot differed from the state that loaded it. Paths leave out positions: `state.fighters[].health`.
struct LoadReport {
    std::vector<std::string> passed_over;  ///< stored tables, objects and fields that the state has no place for
    std::vector<std::string> defaulted;    ///< those of the state that were not stored
};

struct LoadOptions {
    /// Loads even if stored values must be passed over. Without it, that is `ErrorCode::data_loss`.
    bool allow_loss = false;
    /// If given, it is filled in when the load succeeds, and when it fails for a loss.
    LoadReport* report = nullptr;
};

}  // namespace lockstow
