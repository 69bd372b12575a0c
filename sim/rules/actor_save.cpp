#include <lockstow/sim/core/wire.hpp>
#include <lockstow/sim/rules/actor_save.hpp>
#include <lockstow/sim/rules/detail/state/limits.hpp>

namespace lockstow {

namespace {

constexpr std::array<char, 4> save_signature{'L', 'S', 'A', 'S'};
constexpr std::uint64_t save_version = 2;
constexpr std::size_t max_save_bytes = std::size_t{8} << 20U;

struct StackOfFormat1 : SavedStack {
    LOCKSTOW_SERIALIZE(item, count, container, address, slot, drawn, alt_places, driver, traits)
};

void decode_format_1(ByteReader& in, ActorSave& save) {
    std::vector<StackOfFormat1> stacks;
    decode(in, stacks);
    save = {{stacks.begin(), stacks.end()}};
    decode(in, save.active_slots);
}

bool holders_come_first(const ActorSave& save) {
    for (std::size_t position = 0; position < save.stacks.size(); ++position) {
        if (save.stacks[position].holder && *save.stacks[position].holder >= position) return false;
    }
    return true;
}

}  // namespace

Bytes ActorSave::to_bytes() const {
    ByteWriter out;
    out.raw(save_signature);
    out.varint(save_version);
    encode(out, *this);
    out.raw(hash_bytes(out.span()));
    return lockstow::to_bytes(out.span());
}

Status ActorSave::read(ByteSpan bytes) {
    ByteReader in(bytes);
    if (in.raw<std::array<char, 4>>() != save_signature)
        return Error{"this is not an actor's save", ErrorCode::damaged};
    const std::uint64_t version = in.varint();
    if (version == 0 || version > save_version) {
        return Error{"the save has format version " + std::to_string(version) + ", which this build does not know",
                     version > save_version ? ErrorCode::newer_format : ErrorCode::damaged};
    }
    if (bytes.size() > max_save_bytes) return Error{"the save is larger than 8 MiB", ErrorCode::over_limit};
    if (in.rest().size() < sizeof(Hash) ||
        ByteReader(bytes.last(sizeof(Hash))).raw<Hash>() != hash_bytes(bytes.first(bytes.size() - sizeof(Hash)))) {
        return Error{"the save is damaged: its checksum does not match", ErrorCode::damaged};
    }
    version == 1 ? decode_format_1(in, *this) : decode(in, *this);
    in.raw<Hash>();
    if (!in.done() || !holders_come_first(*this)) return Error{"the save is malformed", ErrorCode::damaged};
    if (stacks.size() > limits::stacks_per_actor || active_slots.size() > limits::containers_per_actor ||
        stats.size() > limits::base_stats_per_actor || kept_slots.size() > limits::belt_slots) {
        return Error{"the save holds more than an actor can", ErrorCode::over_limit};
    }
    return {};
}

Result<ActorSave> ActorSave::from_bytes(ByteSpan bytes) {
    ActorSave save;
    if (const Status status = save.read(bytes); !status) return status.error();
    return save;
}

}  // namespace lockstow
