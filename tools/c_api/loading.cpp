#include "handles.hpp"

namespace lockstow::c_api {
namespace {

/// Runs `load` with the options in their C++ form, and tells the caller each note.
template <class Load>
LockstowStatus load_with(const LockstowLoadOptions* options, Load load) {
    constexpr auto fates = std::to_array<const char*>({"moved", "dropped", "skipped", "cleared"});
    LoadReport report;
    LockstowLoadOptions given{};
    const LockstowStatus status = guarded([&] {
        given = LOCKSTOW_READ(options);
        const std::string saved_with =
            given.saved_with != nullptr ? ContentHandle::of(given.saved_with).content->to_toml() : "";
        load(LoadOptions{given.allow_loss, &report, given.strict, saved_with});
    });
    for (const LoadNote& note : report.notes) {
        const LockstowLoadNote told{fates[static_cast<std::size_t>(note.fate)],
                                    note.actor,
                                    note.what.c_str(),
                                    note.count,
                                    note.from.c_str(),
                                    note.to.c_str(),
                                    note.text.c_str()};
        if (given.note != nullptr) given.note(given.context, &told);
    }
    return status;
}

}  // namespace
}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_load_with(LockstowGame* game, const void* data, size_t size,
                                  const LockstowLoadOptions* options) {
    return load_with(options, [&](const LoadOptions& chosen) { load_snapshot(game, span_of(data, size), chosen); });
}

LockstowStatus lockstow_load_actor_with(LockstowGame* game, uint32_t actor, const void* data, size_t size,
                                        const LockstowLoadOptions* options) {
    return load_with(options, [&](const LoadOptions& chosen) {
        GameHandle& handle = GameHandle::of(game);
        require(writable_world(handle).load_actor({actor}, span_of(data, size), chosen), LOCKSTOW_BAD_DATA);
        handle.mid_frame = handle.rules_alone;
    });
}
