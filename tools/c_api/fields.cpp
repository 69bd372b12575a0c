#include "fields.hpp"

namespace lockstow::c_api {

namespace {

constexpr std::size_t deepest_struct = 32;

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
            fail(LOCKSTOW_BAD_ARGUMENT, std::string("the field ") + field.name +
                                            " is a float, which differs between builds: only a struct for one build "
                                            "may hold one (lockstow_attach_struct_for_one_build)");
        default: fail(LOCKSTOW_BAD_ARGUMENT, std::string("the field ") + field.name + " has no known kind");
    }
}

}  // namespace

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

}  // namespace lockstow::c_api
