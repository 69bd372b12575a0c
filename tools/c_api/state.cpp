#include "handles.hpp"

#include <lockstow/sim/core/detail/objects/memory_object.hpp>

namespace lockstow::c_api {

namespace {

constexpr std::size_t deepest_struct = 32;

Store& store_being_made(LockstowGame* game) {
    if (readable(game).phase != Phase::creating) fail(LOCKSTOW_WRONG_STATE, "only create may do this");
    return game->game->store();
}

ValueKind kind_of(const LockstowField& field, bool floats_allowed) {
    const auto of_size = [&](ValueKind kind, std::size_t least, std::size_t most) {
        if (field.size < least || field.size > most || !std::has_single_bit(field.size))
            fail(LOCKSTOW_BAD_ARGUMENT,
                 std::string("the field ") + field.name + " is not of a size that its kind can have");
        return kind;
    };
    switch (field.kind) {
        case LOCKSTOW_FIELD_UNSIGNED: return of_size(ValueKind::unsigned_integer, 1, 8);
        case LOCKSTOW_FIELD_SIGNED: return of_size(ValueKind::signed_integer, 1, 8);
        case LOCKSTOW_FIELD_BOOL: return of_size(ValueKind::boolean, 1, 1);
        case LOCKSTOW_FIELD_FIXED: return of_size(ValueKind::fixed, 8, 8);
        case LOCKSTOW_FIELD_STRUCT: return ValueKind::group;
        case LOCKSTOW_FIELD_FLOAT:
            if (floats_allowed) return of_size(ValueKind::floating, 4, 8);
            fail(LOCKSTOW_BAD_ARGUMENT,
                 std::string("the field ") + field.name +
                     " is a float, which differs between builds: call lockstow_attach_struct_for_one_build");
        default: fail(LOCKSTOW_BAD_ARGUMENT, std::string("the field ") + field.name + " has no known kind");
    }
}

std::vector<detail::Member> members_of(const LockstowField* fields, std::size_t count, bool floats_allowed,
                                       std::size_t depth) {
    check_range("the depth of structs", depth, 0, deepest_struct);
    std::vector<detail::Member> members;
    for (std::size_t index = 0; index < count; ++index) {
        const LockstowField& field = not_null(fields, "fields")[index];
        not_null(field.name, "a field's name");
        detail::Member member{.size = field.size, .kind = kind_of(field, floats_allowed)};
        if (member.kind == ValueKind::boolean) member.choices = 2;
        if (member.kind == ValueKind::group)
            member.members = members_of(field.fields, field.field_count, floats_allowed, depth + 1);
        if (field.count != 0) {
            member.count = field.count;
            member = {.size = field.size * field.count, .kind = ValueKind::group, .members = {member}};
        }
        member.name = field.name;
        member.offset = field.offset;
        members.push_back(std::move(member));
    }
    return members;
}

void attach(LockstowGame* game, const char* name, void* data, std::size_t size, const LockstowField* fields,
            std::size_t count, const std::optional<std::string>& build) {
    Store& store = store_being_made(game);
    detail::Member whole{
        .size = size, .kind = ValueKind::group, .members = members_of(fields, count, build.has_value(), 0)};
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
