#include <lockstow/sim/core/result.hpp>
#include <lockstow/sim/rules/detail/text/command_fields.hpp>

#include <algorithm>

namespace lockstow::text {
namespace {

template <std::size_t... Index>
Command blank_among(std::size_t index, std::index_sequence<Index...> /*indexes*/) {
    constexpr std::array<Command (*)(), sizeof...(Index)> makers{[] { return Command(std::in_place_index<Index>); }...};
    return makers[index]();
}

}  // namespace

CommandFields::CommandFields(Command& command) {
    auto archive = [this](auto&&... fields) {
        static_assert(sizeof...(fields) <= std::tuple_size_v<decltype(fields_)>);
        ((fields_[size_++] = Field{fields.name, &fields.value}), ...);
    };
    std::visit(
        [&](auto& typed) {
            syntax_ = typed.syntax;
            typed.serialize(archive);
        },
        command);
}

FieldPointer CommandFields::operator[](std::string_view name) const {
    const std::span<const Field> fields = all();
    const auto found = std::find_if(fields.begin(), fields.end(), [&](const Field& f) { return f.name == name; });
    LOCKSTOW_ASSERT(found != fields.end());
    return found->pointer;
}

StackRef* stack_in(const FieldPointer& field) {
    if (const auto* stack = std::get_if<StackRef*>(&field)) return *stack;
    const auto* const optional = std::get_if<std::optional<StackRef>*>(&field);
    return optional != nullptr && **optional ? &***optional : nullptr;
}

Within* within_in(const FieldPointer& field) {
    if (const auto* within = std::get_if<Within*>(&field)) return *within;
    if (auto* const stack = std::get_if<NestedStack>(stack_in(field))) return &stack->within;
    const auto* const target = std::get_if<Target*>(&field);
    auto* const nested = target != nullptr ? std::get_if<NestedTarget>(*target) : nullptr;
    return nested != nullptr ? &nested->within : nullptr;
}

Command blank_command(std::size_t index) {
    return blank_among(index, std::make_index_sequence<std::variant_size_v<Command>>{});
}

}  // namespace lockstow::text
