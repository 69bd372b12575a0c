#include "loose_replay.hpp"

#include <lockstow/replay/detail/format/index.hpp>
#include <lockstow/sim/core/wire.hpp>

#include "target.hpp"

namespace lockstow::fuzz {
namespace {

using detail::ChunkKind;

/// The payload follows. That of an index is XORed into the true index, and that of the end into the index's offset.
struct LooseHead {
    std::uint8_t kind = 0;
    std::uint8_t packed = 0;
    std::uint16_t count = 0;
    Frame frame;
};

Bytes overlaid(Bytes truth, ByteSpan changes) {
    truth.resize(std::max(truth.size(), changes.size()));
    for (std::size_t at = 0; at < changes.size(); ++at) truth[at] ^= changes[at];
    return truth;
}

}  // namespace

Bytes loosen_replay(Bytes file) {
    const detail::Source source("seed", std::move(file));
    ByteWriter out;
    out.raw(static_cast<std::uint8_t>(must(source.read_version(), "the seed is a replay")));
    ByteWriter payload;
    for (detail::ChunkReader chunks(source, detail::preamble_size); chunks.next() && chunks.read_payload(payload);) {
        const detail::ChunkHead& head = chunks.head();
        const ChunkKind kind = detail::holds_frames(head.kind) ? ChunkKind::frames : head.kind;
        out.raw(LooseHead{static_cast<std::uint8_t>(kind), 0, head.count, head.frame});
        if (kind == ChunkKind::index) payload.clear();
        if (kind == ChunkKind::index) out.bytes(Bytes(32));
        if (kind != ChunkKind::end) out.bytes(payload.span());
        out.bytes(as_bytes(part_end));
    }
    return to_bytes(out.span());
}

Bytes seal_replay(ByteSpan loose) {
    ByteReader start(loose);
    ByteWriter out;
    detail::write_preamble(out);
    out.truncate(out.size() - sizeof(std::uint32_t));
    const std::uint32_t version = start.raw<std::uint8_t>();
    out.raw(version);

    detail::ChunkPacker packer;
    detail::IndexBuilder builder({});
    std::uint64_t index_offset = 0;
    Bytes ending;
    for (const ByteSpan part : parts_of(start.rest())) {
        ByteReader in(part);
        const auto given = in.raw<LooseHead>();
        detail::ChunkHead head{static_cast<ChunkKind>(given.kind), given.count, given.frame};
        Bytes payload = sealed_if_snapshot(in.rest());
        const std::size_t offset = out.size();
        if (head.kind == ChunkKind::result) ending = payload;
        if (head.kind == ChunkKind::index) {
            index_offset = offset;
            Bytes truth = encoded(builder.index());
            // Without the right hash of the stored chunks, each of them is unpacked to be checked.
            if (version >= 2) truth.resize(truth.size() + sizeof(Hash));
            truth.insert(truth.end(), ending.begin(), ending.end());
            payload = overlaid(truth, in.rest());
            if (given.packed < 2) payload.resize(truth.size());
        }
        if (head.kind == ChunkKind::end) payload = overlaid(to_bytes(bytes_of(index_offset)), in.rest());
        const bool packed = given.packed % 2 == 1;
        head.plain_size = packed ? 0 : static_cast<std::uint32_t>(payload.size());
        const bool streamed = packed && head.kind == ChunkKind::frames;
        builder.note(streamed ? packer.pack_frames(head, payload, out) : packer.pack(head, payload, out), offset);
    }
    return to_bytes(out.span());
}

}  // namespace lockstow::fuzz
