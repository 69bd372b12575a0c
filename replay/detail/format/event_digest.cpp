#include <lockstow/replay/detail/format/event_digest.hpp>

namespace lockstow::detail {

namespace {

/// The first event of `log`, with its type and size.
ByteSpan first_event(ByteSpan log) {
    ByteReader rest(log);
    EventBytes::read(rest);
    return log.first(log.size() - rest.rest().size());
}

}  // namespace

void digest_events(ByteSpan log, ByteWriter& out) {
    if (log.empty()) return;
    Hash chain = 0;
    for (std::size_t count = 1; !log.empty(); ++count) {
        const ByteSpan piece = count == digested_events ? log : first_event(log);
        log = log.subspan(piece.size());
        chain = chain * 0x9e3779b97f4a7c15 + hash_bytes(piece);
        out.raw(static_cast<std::uint8_t>(chain >> 56U));
    }
    out.raw(static_cast<std::uint8_t>(chain >> 48U));
}

void SplitEvents::assign(ByteSpan log) {
    track.clear();
    game.clear();
    while (!log.empty()) {
        const ByteSpan event = first_event(log);
        (ByteReader(event).raw<std::uint16_t>() >= EventBytes::first_track_type ? track : game).bytes(event);
        log = log.subspan(event.size());
    }
}

}  // namespace lockstow::detail
