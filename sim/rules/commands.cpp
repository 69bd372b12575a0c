#include <lockstow/sim/core/wire.hpp>
#include <lockstow/sim/rules/detail/gate/command_log.hpp>

#include <algorithm>

namespace lockstow {

namespace {

constexpr std::uint8_t waiting_byte = 0xFF;

struct NamedActors {
    void add(ActorId actor) {
        if (actor && std::find(all.begin(), all.end(), actor) == all.end()) all[size++] = actor;
    }
    void add(const Within* within) {
        if (within != nullptr) add(within->of);
    }

    std::array<ActorId, 4> all{};
    std::size_t size = 1;
};

template <std::size_t Verb>
const Command* read_fields(ByteReader& in, Command& command) {
    decode(in, detail::alternative_for_decoding<Verb>(command));
    return in.ok() ? &command : nullptr;
}

template <std::size_t... Verb>
constexpr auto verb_readers(std::index_sequence<Verb...> /*verbs*/) {
    return std::array{&read_fields<Verb>...};
}

}  // namespace

void write_command(ByteWriter& out, const Command& command) { encode(out, command); }

bool read_command(ByteReader& in, Command& command) {
    decode(in, command);
    return in.ok();
}

const Command* CommandReader::read(ByteReader& in) {
    static constexpr auto readers = verb_readers(std::make_index_sequence<std::variant_size_v<Command>>{});
    const std::uint64_t verb = in.varint();
    const auto index = static_cast<std::size_t>(verb);
    if (verb < readers.size()) return readers[index](in, commands_[index]);
    in.fail();
    return nullptr;
}

ActorId actor_of(const Command& command) { return actors_of(command)[0]; }

ActorId other_actor_of(const Command& command) { return actors_of(command)[1]; }

std::array<ActorId, 4> actors_of(const Command& command) {
    NamedActors named;
    std::visit(
        [&](const auto& typed) {
            if constexpr (requires { typed.actor; }) named.all[0] = typed.actor;
            if constexpr (requires { typed.other; }) named.add(typed.other);
            if constexpr (requires { within_of(typed.stack); }) named.add(within_of(typed.stack));
            if constexpr (requires { typed.target; }) named.add(within_of(typed.target));
            if constexpr (requires { typed.within; }) named.add(typed.within.of);
        },
        command);
    return named.all;
}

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
