#include "fields.hpp"
#include "handles.hpp"

namespace lockstow::c_api {

namespace {

void attach(LockstowGame* game, const char* name, void* data, std::size_t size, const LockstowField* fields,
            std::size_t count, const std::optional<std::string>& build) {
    Store& store = store_being_made(game);
    detail::Member whole{
        .size = size, .kind = ValueKind::group, .members = members_of(fields, count, build.has_value())};
    require(detail::attach_memory(store, LOCKSTOW_TEXT(name), not_null(data, "data"), std::move(whole), build),
            LOCKSTOW_BAD_ARGUMENT);
}

}  // namespace

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_attach_struct(LockstowGame* game, const char* name, void* data, size_t size,
                                      const LockstowField* fields, size_t field_count) {
    return guarded([&] { attach(game, name, data, size, fields, field_count, std::nullopt); });
}

LockstowStatus lockstow_attach_struct_for_one_build(LockstowGame* game, const char* name, void* data, size_t size,
                                                    const LockstowField* fields, size_t field_count,
                                                    const char* build) {
    return guarded([&] { attach(game, name, data, size, fields, field_count, LOCKSTOW_TEXT(build)); });
}

LockstowStatus lockstow_add_earlier_name(LockstowGame* game, const char* path, const char* earlier) {
    return guarded([&] { store_being_made(game).add_earlier_name(LOCKSTOW_TEXT(path), LOCKSTOW_TEXT(earlier)); });
}
