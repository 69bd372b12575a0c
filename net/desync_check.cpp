#include <lockstow/net/desync_check.hpp>
#include <lockstow/net/detail/desync/explain_desync.hpp>
#include <lockstow/net/detail/inputs/running_hash.hpp>
#include <lockstow/net/detail/messages.hpp>
#include <lockstow/sim/core/detail/journal/store_access.hpp>

namespace lockstow {

namespace {

constexpr std::uint32_t max_digests = 200;
/// All of a message but its digests and slices.
constexpr std::size_t max_header_size = 40;

/// No message depends on another.
struct CheckMessage {
    std::uint32_t protocol = net::protocol_version;
    Frame agreed;
    Frame first;
    Bytes digests;                 ///< 32 bits for each frame from `first`
    net::EvidenceSlices evidence;  ///< of the frame `agreed`, once it is known to differ

    LOCKSTOW_SERIALIZE(protocol, agreed, first, digests, evidence)
};

}  // namespace

DesyncCheck::DesyncCheck(Game& game, MatchSetup setup, PeerId self, const std::vector<PeerId>& others,
                         std::string report_folder)
    : game_(game),
      setup_(std::move(setup)),
      self_(self),
      report_folder_(std::move(report_folder)),
      base_(game.store().image()),
      confirmed_(first()) {
    for (const PeerId peer : others) peers_[peer] = {first(), first()};
}

void DesyncCheck::record(const Inputs& inputs) {
    const Frame frame = game_.store().frame() - 1;
    if (frame < confirmed_) return;
    LOCKSTOW_ASSERT(frame - first() <= frames_.size());
    frames_.resize(frame - first());
    std::vector<detail::CommandCause> commands;
    StoredFrame stored = StoredFrame::of(RecordedFrame::of(game_.store(), frame, inputs),
                                         detail::StoreAccess::changes_as_bytes(game_.store(), frame, commands));
    ByteWriter scratch;
    const Hash digest = net::extend_running_hash(scratch, 0, {frame, inputs, stored.hash}, stored.result);
    frames_.push_back({std::move(stored), std::move(commands), digest});
}

void DesyncCheck::confirm(Frame frame) {
    confirmed_ = std::clamp(frame + 1, confirmed_, first() + static_cast<std::uint32_t>(frames_.size()));
    forget_old_frames();
}

void DesyncCheck::forget_old_frames() {
    Frame needed = confirmed_;
    for (const auto& [peer, comparison] : peers_) needed = std::min({needed, comparison.agreed, comparison.its_agreed});
    while (first() < needed || confirmed_ - first() > max_frames) {
        const Frame next = first() + 1;
        LOCKSTOW_ASSERT(base_.apply(frames_.front().stored.changes));
        base_.frames_run = FrameCount::before(next);
        base_.hash = frames_.front().stored.hash;
        frames_.pop_front();
    }
}

Bytes DesyncCheck::message_for(PeerId peer, std::size_t max_size) const {
    const auto found = peers_.find(peer);
    if (found == peers_.end()) return {};
    const Comparison& comparison = found->second;
    CheckMessage message;
    message.agreed = comparison.agreed;
    message.first = std::clamp(comparison.its_agreed, first(), confirmed_);
    const std::size_t room = std::max(max_size, min_packet_size) - max_header_size;
    Frame end =
        std::min(confirmed_, message.first + static_cast<std::uint32_t>(std::min<std::size_t>(max_digests, room / 4)));
    if (comparison.differs) end = std::min(end, comparison.agreed + 1);
    ByteWriter digests;
    for (Frame frame = message.first; frame < end; ++frame) {
        digests.raw(static_cast<std::uint32_t>(kept(frame).digest));
    }
    message.digests = to_bytes(digests.span());
    message.evidence = comparison.evidence.next(room - digests.size());
    return encoded(message);
}

std::optional<Desync> DesyncCheck::receive(PeerId from, ByteSpan bytes) {
    const auto found = peers_.find(from);
    const std::optional<CheckMessage> message = decoded<CheckMessage>(bytes);
    if (found == peers_.end() || !message || message->protocol != net::protocol_version) return std::nullopt;
    Comparison& comparison = found->second;
    comparison.its_agreed = std::max(comparison.its_agreed, message->agreed);

    const bool differed = comparison.differs;
    // Frames that either side has had to forget are passed over.
    if (!comparison.differs) comparison.agreed = std::max({comparison.agreed, message->first, first()});
    ByteReader digests(message->digests);
    for (Frame frame = message->first; frame < confirmed_ && !comparison.differs; ++frame) {
        const auto digest = digests.raw<std::uint32_t>();
        if (!digests.ok()) break;
        if (frame < comparison.agreed) continue;
        comparison.differs = digest != static_cast<std::uint32_t>(kept(frame).digest);
        if (!comparison.differs) ++comparison.agreed;
    }
    const Frame bad = comparison.agreed;
    comparison.evidence.receive(message->evidence);
    if (!comparison.differs || comparison.reported || bad < first()) return std::nullopt;
    if (!differed) {
        const StateImage before = state_before(bad);
        comparison.evidence.own = net::compress_evidence(net::examine_frame(game_, before, with_text(bad, before)));
    }
    if (message->agreed != bad) return std::nullopt;
    std::optional<net::FrameEvidence> other = net::decompress_evidence(comparison.evidence.theirs());
    std::optional<net::FrameEvidence> own = other ? net::decompress_evidence(comparison.evidence.own) : std::nullopt;
    if (!own) return std::nullopt;

    comparison.reported = true;
    return explain_desync(game_, setup_, {state_before(bad), std::move(*own), std::move(*other)}, report_folder_,
                          self_);
}

StateImage DesyncCheck::state_before(Frame frame) {
    StateImage state = base_;
    for (Frame earlier = first(); earlier < frame; ++earlier) {
        LOCKSTOW_ASSERT(state.apply(kept(earlier).stored.changes));
        state.hash = kept(earlier).stored.hash;
    }
    state.frames_run = FrameCount::before(frame);
    name_fields(state);
    return state;
}

StoredFrame DesyncCheck::with_text(Frame frame, const StateImage& before) {
    StoredFrame stored = kept(frame).stored;
    FrameChanges& changes = stored.changes;
    for (const auto& [cause, offset] : kept(frame).command_causes) {
        changes.causes[cause] =
            detail::StoreAccess::command_text(game_.store(), ByteSpan(stored.commands).subspan(offset));
    }
    StateImage after = before;
    LOCKSTOW_ASSERT(after.apply(changes));
    name_fields(after);
    append_field_writes(before.fields, after.fields, static_cast<std::uint32_t>(changes.causes.size()), changes.fields);
    changes.causes.emplace_back("step");
    return stored;
}

void DesyncCheck::name_fields(StateImage& state) {
    for (const auto& [name, bytes] : state.objects) state.undescribed.insert(name);
    game_.store().name_fields(state);
}

}  // namespace lockstow
