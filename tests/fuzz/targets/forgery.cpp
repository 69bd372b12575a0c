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
    net::SharedBytes* snapshot = nullptr;
    if (auto* const welcome = std::get_if<net::Welcome>(&*message)) snapshot = &welcome->snapshot;
    if (auto* const evidence = std::get_if<net::Evidence>(&*message)) {
        parts = {&evidence->frame};
        snapshot = &evidence->snapshot;
    }
    if (auto* const commit = std::get_if<net::Commit>(&*message); commit != nullptr && commit->verdict) {
        snapshot = &commit->verdict->snapshot;
        for (net::Side& side : commit->verdict->sides) parts.push_back(&side.evidence);
    }
    for (Bytes* const part : parts) {
        if (!part->empty()) *part = change(*part);
    }
    if (snapshot != nullptr && !snapshot->empty()) *snapshot = net::SharedBytes(change(snapshot->span()));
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

ForgedNetwork::ForgedNetwork(std::vector<Forgery> forgeries, std::uint8_t machines, std::uint8_t steps, KindOf kind_of)
    : forgeries_(std::move(forgeries)), steps_(steps), kind_of_(kind_of) {
    for (Forgery& forgery : forgeries_) {
        forgery.step %= steps;
        forgery.from %= machines;
        forgery.to %= machines;
    }
    while (wires_.size() < machines) wires_.emplace_back(*this, network_.add_peer());
}

void ForgedNetwork::run(const std::function<void(std::uint8_t step)>& work) {
    for (step_ = 0; step_ < steps_; ++step_) {
        network_.advance(std::chrono::milliseconds(100));
        work(step_);
        for (const Forgery& forgery : forgeries_) {
            if (forgery.step != step_ || forgery.from == forgery.to) continue;
            wires_[forgery.from].carrier_.send(wires_[forgery.to].self(), Channel::reliable, forgery.packet);
        }
    }
}

void ForgedNetwork::Wire::send(PeerId peer, Channel channel, ByteSpan bytes) {
    require(bytes.size() <= max_packet_size(), "a packet is in bounds");
    if (!peer || peer.value > all_.wires_.size()) return;
    const auto from = static_cast<std::uint8_t>(self().value - 1);
    const auto to = static_cast<std::uint8_t>(peer.value - 1);
    if (all_.honest_traffic != nullptr) all_.honest_traffic->push_back({all_.step_, from, to, true, to_bytes(bytes)});
    const auto replaces_it = [&](const Forgery& one) {
        return one.replaces && one.step == all_.step_ && one.from == from && one.to == to &&
               all_.kind_of_(one.packet) == all_.kind_of_(bytes);
    };
    if (std::none_of(all_.forgeries_.begin(), all_.forgeries_.end(), replaces_it)) carrier_.send(peer, channel, bytes);
}

}  // namespace lockstow::fuzz
