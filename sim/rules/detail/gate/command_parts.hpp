#pragma once

#include <lockstow/sim/core/vec2.hpp>
#include <lockstow/sim/core/wire.hpp>
#include <lockstow/sim/rules/detail/gate/references.hpp>

#include <optional>
#include <tuple>

namespace lockstow {

struct Trait {
    TraitId id;
    Fixed value;

    LOCKSTOW_SERIALIZE(id, value)
    bool operator==(const Trait&) const = default;
};

enum class Direction : std::uint8_t { next, prev };
constexpr auto enum_names(Direction /*direction*/) { return std::to_array<std::string_view>({"next", "prev"}); }

/// Who may issue a command when cheats are off. The game's own code may issue any.
enum class Authority : std::uint8_t { player, game };

/// Declares who may issue a command, how it is written and its fields; its wire form and its text form follow. In the
/// syntax, {field} stands for a field's value, or for a flag its name, and [...] is left out at the default value.
#define LOCKSTOW_COMMAND(who, text, ...)                   \
    static constexpr Authority authority = Authority::who; \
    static constexpr std::string_view syntax = text;       \
    LOCKSTOW_SERIALIZE(__VA_ARGS__)

/// Declares a command with `extras`, a list of fields in brackets that most commands leave at their defaults, and
/// that are then left out of the wire form. Its first field is `actor`, which is not listed.
#define LOCKSTOW_COMMAND_WITH_EXTRAS(who, text, extra_fields, ...)                      \
    static constexpr Authority authority = Authority::who;                              \
    static constexpr std::string_view syntax = text;                                    \
    auto extras() { return std::tie extra_fields; }                                     \
    template <class Archive>                                                            \
    void serialize(Archive& archive) {                                                  \
        if constexpr (detail::is_wire_archive<Archive>) {                               \
            detail::code_with_extras(archive, *this, __VA_ARGS__);                      \
        } else {                                                                        \
            archive(LOCKSTOW_FIELDS(actor, __VA_ARGS__), LOCKSTOW_FIELDS extra_fields); \
        }                                                                               \
    }

namespace detail {

template <class Archive>
inline constexpr bool is_wire_archive = std::is_same_v<Archive, Encoder> || std::is_same_v<Archive, Decoder>;

/// Added to the actor's number, which has 32 bits, when the extras follow the other fields.
inline constexpr std::uint64_t extras_follow = std::uint64_t{1} << 32U;

template <class Typed, class... Fields>
void code_with_extras(Encoder& encoder, Typed& command, Fields&... fields) {
    const bool has_extras = command.extras() != Typed().extras();
    encoder.out.varint(command.actor.value | (has_extras ? extras_follow : 0));
    encoder(fields...);
    if (has_extras) std::apply(encoder, command.extras());
}

template <class Typed, class... Fields>
void code_with_extras(Decoder& decoder, Typed& command, Fields&... fields) {
    const std::uint64_t head = decoder.in.varint();
    command.actor.value = static_cast<std::uint32_t>(head);
    decoder(fields...);
    if (head >= 2 * extras_follow) return decoder.in.fail();
    if (head >= extras_follow) return std::apply(decoder, command.extras());
    if (Typed blank; command.extras() != blank.extras()) command.extras() = blank.extras();
}

}  // namespace detail

}  // namespace lockstow
