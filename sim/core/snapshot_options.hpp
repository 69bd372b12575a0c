#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lockstow {

/// Who is to load a snapshot. It matters only for an `Object` of the game's own: all other state has a layout, and
/// loads in any build.
enum class SaveFor : std::uint8_t {
    any_build,   ///< also stores the text of `Object::visit`, for a later build to load by name; this is slow
    this_build,  ///< stores only the object's bytes, as for a rollback or a peer
};

/// Something that a world or an actor's save had, and that the present content has no room for where it was.
struct LoadNote {
    enum class Fate : std::uint8_t {
        moved,    ///< items went to another address
        dropped,  ///< items went to the ground
        skipped,  ///< items were left out, and are gone
        cleared,  ///< something that is not an item was left out, such as a belt slot or a spawner
    };

    Fate fate = Fate::moved;
    std::uint32_t actor = 0;  ///< whose it was; 0 on the ground
    std::uint32_t stack = 0;  ///< the id that the items' stack had, which an actor's save does not keep
    std::string what;         ///< the item's name, or words for what was cleared
    std::uint32_t count = 0;
    std::string from;  ///< `bank[3]`, `satchel[0] in pack[1]` or `ground`
    std::string to;    ///< a container or `ground`
    std::string text;  ///< all of it, for a log: `hero: moved gold*40 from bank[3] to pack`
};

/// How a snapshot differed from the state that loaded it. Paths leave out positions: `state.fighters[].health`.
struct LoadReport {
    std::vector<std::string> passed_over;  ///< stored tables, objects and fields that the state has no place for
    std::vector<std::string> defaulted;    ///< those of the state that were not stored
    std::vector<LoadNote> notes;           ///< what other content did to a `World`
};

struct LoadOptions {
    /// Loads even if stored values must be passed over. Without it, that is `ErrorCode::data_loss`.
    bool allow_loss = false;
    /// If given, it is filled in when the load succeeds, and when it fails for a loss.
    LoadReport* report = nullptr;
    /// Refuses, with `ErrorCode::data_loss`, a load that would have any `LoadReport::notes`.
    bool strict = false;
    /// The content that a world of rules version 1 was saved with, as TOML. Empty means the present content. Later
    /// snapshots have no need of it.
    std::string_view saved_with;
};

}  // namespace lockstow
