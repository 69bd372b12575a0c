#include "handles.hpp"

#include <lockstow/sim/rules/detail/text/command_fields.hpp>

#include <unordered_map>

namespace lockstow::c_api {
namespace {

/// Puts one argument in the field that it names.
class FieldSetter {
public:
    explicit FieldSetter(const LockstowArgument& given) : given_(given) {}

    template <Identifier Id>
    void operator()(Id* id) const {
        (*this)(&id->value);
    }
    template <std::unsigned_integral Number>
    void operator()(Number* number) const {
        expect_plain();
        *number = value<Number>();
    }
    void operator()(Direction* direction) const {
        expect_plain();
        *direction = enum_of<Direction>(given_.field, value<std::uint32_t>());
    }
    void operator()(Fixed* number) const {
        expect_no_value();
        *number = Fixed::from_raw(given_.x);
    }
    void operator()(Vec2* point) const {
        expect_no_value();
        *point = {Fixed::from_raw(given_.x), Fixed::from_raw(given_.y)};
    }
    void operator()(std::string* words) const { copy_data(*words); }
    void operator()(Bytes* bytes) const { copy_data(*bytes); }
    void operator()(std::vector<Trait>* traits) const {
        expect_plain();
        traits->push_back({{value<std::uint32_t>()}, Fixed::from_raw(given_.x)});
    }
    void operator()(Address* place) const {
        expect(!given_.is_holder && given_.form <= LOCKSTOW_FORM_ADDRESS);
        *place = address();
    }
    void operator()(Within* within) const { expect(add_to(*within)); }
    void operator()(StackRef* stack) const {
        Within within = copy_of(within_of(*stack));
        const StackName name = add_to(within) ? plain_name(*stack) : stack_name();
        *stack = stack_within(name, std::move(within));
    }
    void operator()(Target* target) const {
        Within within = copy_of(within_of(*target));
        const TargetName name = add_to(within) ? plain_name(*target) : target_name();
        *target = target_within(name, std::move(within));
    }
    template <class T>
    void operator()(std::optional<T>* field) const {
        (*this)(field->has_value() ? &**field : &field->emplace());
    }

private:
    static Within copy_of(const Within* within) { return within != nullptr ? *within : Within{}; }

    void expect(bool suits) const {
        if (!suits) fail(LOCKSTOW_BAD_ARGUMENT, std::string(given_.field) + " does not take an argument of that form");
    }
    void expect_plain() const { expect(given_.form == LOCKSTOW_FORM_PLAIN && !given_.is_holder); }
    void expect_no_value() const {
        expect_plain();
        expect(given_.value == 0);
    }

    template <class Number>
    [[nodiscard]] Number value() const {
        return in_range<Number>(given_.field, given_.value, Number{}, std::numeric_limits<Number>::max());
    }

    template <class List>
    void copy_data(List& list) const {
        expect_no_value();
        const ByteSpan data = span_of(given_.data, given_.size);
        list.assign(data.begin(), data.end());
    }

    [[nodiscard]] Address address() const {
        return {{given_.value},
                in_range<std::uint32_t>("x", static_cast<std::uint64_t>(given_.x), 0, UINT32_MAX),
                in_range<std::uint32_t>("y", static_cast<std::uint64_t>(given_.y), 0, UINT32_MAX),
                given_.rotated};
    }

    [[nodiscard]] StackName stack_name() const {
        if (given_.form == LOCKSTOW_FORM_ADDRESS) return address();
        if (given_.form == LOCKSTOW_FORM_SLOT) return Slot{value<std::uint32_t>()};
        if (given_.form == LOCKSTOW_FORM_ITEM) return ItemId{given_.value};
        expect(given_.form == LOCKSTOW_FORM_PLAIN);
        return StackById{{value<std::uint32_t>()}, {given_.item}};
    }

    [[nodiscard]] TargetName target_name() const {
        if (given_.form == LOCKSTOW_FORM_ADDRESS) return address();
        expect_plain();
        if (given_.value == 0) return Anywhere{};
        return ContainerId{given_.value};
    }

    /// False unless the argument is an `in` or an `of`.
    bool add_to(Within& within) const {
        if (given_.is_holder) {
            within.in.push_back(stack_name());
        } else if (given_.form == LOCKSTOW_FORM_OF) {
            within.of = {value<std::uint32_t>()};
        }
        return given_.is_holder || given_.form == LOCKSTOW_FORM_OF;
    }

    const LockstowArgument& given_;
};

Command blank_with_verb(std::string_view verb) {
    static const auto verbs = [] {
        std::unordered_map<std::string_view, std::size_t> indices;
        for (std::size_t index = 0; index < std::variant_size_v<Command>; ++index) {
            Command blank = text::blank_command(index);
            std::string_view syntax = text::CommandFields(blank).syntax();
            if (syntax.starts_with('{')) syntax.remove_prefix(syntax.find(' ') + 1);
            indices.emplace(syntax.substr(0, syntax.find(' ')), index);
        }
        return indices;
    }();
    const auto found = verbs.find(verb);
    if (found == verbs.end()) fail(LOCKSTOW_BAD_ARGUMENT, "there is no command '" + std::string(verb) + "'");
    return text::blank_command(found->second);
}

text::FieldPointer field_named(const text::CommandFields& fields, const char* verb, std::string_view name) {
    for (const text::CommandFields::Field& field : fields.all()) {
        if (field.name == name) return field.pointer;
    }
    std::string message = std::string(verb) + " has no field '" + std::string(name) + "'; it has";
    for (const text::CommandFields::Field& field : fields.all()) message.append(" ").append(field.name);
    fail(LOCKSTOW_BAD_ARGUMENT, message);
}

}  // namespace
}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_build_command(const char* verb, const LockstowArgument* arguments, size_t count, void* buffer,
                                      size_t capacity, size_t* size) {
    return guarded([&] {
        Command command = blank_with_verb(not_null(verb, "verb"));
        const text::CommandFields fields(command);
        for (std::size_t index = 0; index < count; ++index) {
            const LockstowArgument& argument = not_null(arguments, "arguments")[index];
            std::visit(FieldSetter(argument), field_named(fields, verb, not_null(argument.field, "field")));
        }
        thread_local ByteWriter out;
        out.clear();
        write_command(out, command);
        give_bytes(out.span(), buffer, capacity, size);
    });
}
