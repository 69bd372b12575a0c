#include "forgery.hpp"

#include <lockstow/net/detail/messages.hpp>
#include <lockstow/replay/detail/format/compress.hpp>

#include "target.hpp"

namespace lockstow::fuzz {
namespace {

Bytes with_packed_parts(ByteSpan packet, Bytes (*change)(ByteSpan)) {
    std::optional<net::Message> message = decoded<net::Message>(packet);
    if (!message) return to_bytes(packet);
    std::vector<Bytes*> parts;
    if (auto* const welcome = std::get_if<net::Welcome>(&*message)) parts = {&welcome->snapshot};
    if (auto* const evidence = std::get_if<net::Evidence>(&*message)) parts = {&evidence->frame, &evidence->snapshot};
    if (auto* const commit = std::get_if<net::Commit>(&*message); commit != nullptr && commit->verdict) {
        parts = {&commit->verdict->snapshot};
        for (net::Side& side : commit->verdict->sides) parts.push_back(&side.evidence);
    }
    for (Bytes* const part : parts) {
        if (!part->empty()) *part = change(*part);
    }
    return encoded(*message);
}

Bytes unpack_part(ByteSpan part) { return decompress(part, net::max_snapshot_size).value(); }

Bytes pack_part(ByteSpan part) { return compress(sealed_if_snapshot(part)); }

}  // namespace

void write_forgery(ByteWriter& out, const Forgery& forgery) {
    out.raw(std::array{forgery.step, forgery.from, forgery.to, static_cast<std::uint8_t>(forgery.replaces)});
    out.bytes(with_packed_parts(forgery.packet, unpack_part));
    out.bytes(as_bytes(part_end));
}

std::vector<Forgery> read_forgeries(ByteSpan bytes) {
    std::vector<Forgery> forgeries;
    for (const ByteSpan part : parts_of(bytes)) {
        ByteReader in(part);
        const auto [step, from, to, replaces] = in.raw<std::array<std::uint8_t, 4>>();
        if (in.ok()) forgeries.push_back({step, from, to, replaces % 2 == 1, with_packed_parts(in.rest(), pack_part)});
    }
    return forgeries;
}

}  // namespace lockstow::fuzz
