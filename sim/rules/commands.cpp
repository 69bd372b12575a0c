#include <lockstow/sim/core/wire.hpp>
#include <lockstow/sim/rules/detail/gate/command_log.hpp>

namespace lockstow {

namespace {

constexpr std::uint8_t waiting_byte = 0xFF;

std::pair<ActorId, ActorId> actors_in(const Command& command) {
    return std::visit(
        [](const auto& typed) {
            std::pair<ActorId, ActorId> actors;
            if constexpr (requires { typed.actor; }) actors.first = typed.actor;
            if constexpr (requires { typed.other; }) actors.second = typed.other;
            return actors;
        },
        command);
}

}  // namespace

void write_command(ByteWriter& out, const Command& command) { encode(out, command); }

bool read_command(ByteReader& in, Command& command) {
    decode(in, command);
    return in.ok();
}

const Command* CommandReader::read(ByteReader& in) {
    Command& command = commands_[in.rest().empty() || in.rest()[0] >= commands_.size() ? 0 : in.rest()[0]];
    return read_command(in, command) ? &command : nullptr;
}

ActorId actor_of(const Command& command) { return actors_in(command).first; }

ActorId other_actor_of(const Command& command) { return actors_in(command).second; }

Authority authority_of(const Command& command) {
    return std::visit([](const auto& typed) { return typed.authority; }, command);
}

std::uint8_t outcome_byte(const Outcome& outcome) {
    return outcome.waiting ? waiting_byte : static_cast<std::uint8_t>(outcome.refusal);
}

std::optional<Outcome> outcome_from_byte(std::uint8_t byte) {
    Outcome outcome;
    outcome.waiting = byte == waiting_byte;
    if (outcome.waiting) return outcome;
    if (byte >= enum_names(Refusal::none).size()) return {};
    return static_cast<Refusal>(byte);
}

}  // namespace lockstow
