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

Command blank_command(std::size_t index) {
    return blank_among(index, std::make_index_sequence<std::variant_size_v<Command>>{});
}

}  // namespace lockstow::text
