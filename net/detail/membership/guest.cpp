#include <lockstow/net/detail/membership/guest.hpp>

namespace lockstow::net {

namespace {

using namespace std::chrono_literals;

constexpr Time greeting_interval = 500ms;
constexpr std::uint32_t max_catch_up_frames = 64;

}  // namespace

Guest::Guest(Node& node, Membership& council)
    : node_(node), council_(council), clock_(node), chains_(std::bit_ceil(8 * node.settings.history_frames)) {}

void Guest::come_back() {
    call();
    returning_ = ever_welcomed_ = true;
}

void Guest::call() {
    node_.role = Role::guest;
    host_ = {};
    asking_ = false;
    welcomes_ = 0;
    heard_ = send_at_ = node_.now;
    gauge_ = {};
}

std::vector<PeerId> Guest::candidates() const {
    std::vector<PeerId> peers{node_.transport.host()};
    for (const Member& member : node_.roster.members) {
        if (member.peer != peers.front()) peers.push_back(member.peer);
    }
    std::erase_if(peers, [&](PeerId peer) { return !peer || peer == node_.self; });
    return peers;
}

std::uint32_t Guest::backlog() const {
    const Frame last = std::min(node_.timeline.inputs().known(), node_.end_frame());
    return diverged_ ? 0 : last - std::min(last, node_.timeline.frame());
}

void Guest::update(Time elapsed) {
    if (std::exchange(returning_, false)) node_.timeline.drop_predictions();
    // A spectator keeps a few frames in hand, so that the batches play smoothly.
    const std::uint32_t waiting = backlog();
    const std::uint32_t due = clock_.advance(elapsed, waiting > node_.frames_in(250ms) ? 1100 : 1000);
    const bool hurry = node_.settings.local_players != 0 || !host_ || waiting > node_.frames_in(1s);
    play(hurry ? max_catch_up_frames : due);

    const Time patience = node_.settings.drop_after;
    if (diverged_ && node_.now - *diverged_ > patience) conclude_desync({});
    if (node_.role != Role::guest) return;
    if (host_ && node_.now - heard_ > patience) lose_host();
    if (host_) {
        if (node_.now < send_at_) return;
        send_at_ = node_.now + beat_interval;
        const Beat beat{node_.visit, gauge_.next_sequence(), gauge_.echo(node_.now), welcomes_, node_.timeline.frame()};
        node_.send(host_, beat, Channel::unreliable);
    } else if (backlog() == 0 && !diverged_ && node_.vouched < node_.end_frame() &&
               node_.roster.phase != Phase::stopped) {
        // A new host needs as long as this peer did to notice, and then a round.
        if (node_.now - heard_ > 3 * patience) return node_.go_out(SessionState::cut_off, "no host answers");
        if (node_.now >= send_at_) greet();
    }
}

void Guest::greet() {
    const std::vector<PeerId> peers = candidates();
    if (peers.empty()) return;
    if (!std::exchange(asking_, true)) ++node_.visit;
    send_at_ = node_.now + greeting_interval;
    const Frame frame = node_.timeline.confirmed();
    const Message hello = Hello{
        protocol_version, node_.terms, node_.visit, node_.settings.local_players, frame, node_.timeline.chain(frame)};
    for (const PeerId peer : peers) {
        node_.transport.trust(peer);
        node_.send(peer, hello);
    }
}

void Guest::lose_host() {
    if (node_.roster.phase == Phase::lobby && ever_welcomed_ && node_.now - heard_ <= node_.settings.drop_after) {
        return node_.go_out(SessionState::cut_off, "the host left before the match began");
    }
    call();
}

void Guest::lost(PeerId from, std::string_view why) {
    if (!ever_welcomed_ && from == node_.transport.host()) return node_.go_out(SessionState::refused, why);
    if (host_ && from == host_) lose_host();
}

void Guest::leave() {
    if (host_) node_.send(host_, Leave{node_.visit, {}});
}

bool Guest::accept_host(PeerId from, std::uint64_t visit) {
    if (!asking_ || visit != node_.visit) return false;
    if (host_) return from == host_;
    if (!may_be_host(from)) return false;
    host_ = from;
    heard_ = send_at_ = node_.now;
    return true;
}

void Guest::receive(PeerId from, const Beat& beat) {
    if (!accept_host(from, beat.visit)) return;
    gauge_.saw(static_cast<std::uint8_t>(beat.sequence & sequence_mask));
    gauge_.saw(beat.echo, node_.now);
}

void Guest::receive(PeerId from, const Refused& refusal) {
    if (accept_host(from, node_.visit)) node_.go_out(SessionState::refused, refusal.reason);
}

void Guest::receive(PeerId from, const Leave& /*leave*/) {
    if (from == host_) lose_host();
}

void Guest::receive(PeerId from, const Welcome& welcome) {
    if (!accept_host(from, welcome.visit)) return;
    if (diverged_) conclude_desync({});
    if (node_.role != Role::guest || !host_) return;
    Timeline& timeline = node_.timeline;
    const bool resumes = welcome.snapshot.empty();
    if (!welcome.roster.well_formed(node_.setup.players) || (resumes && welcome.frame != timeline.confirmed())) {
        return node_.go_out(SessionState::cut_off, "the host sent a welcome that makes no sense here");
    }
    if (!resumes && !node_.load(welcome.snapshot, welcome.frame)) return;
    timeline.restart_chain(welcome.chain);
    InputLog& log = timeline.inputs();
    log.reset(welcome.frame - std::min(welcome.frame.value, 1U));
    for (const InputRun& run : welcome.before) log.merge(run, welcome.frame);
    log.set_used(welcome.frame);

    node_.vouched = welcome.frame;
    node_.adopt(welcome.roster);
    ++welcomes_;
    ever_welcomed_ = true;
    send_at_ = node_.now;
    timeline.start_recording();
    report_lost_commands();
}

void Guest::report_lost_commands() {
    auto commands = decoded<std::vector<SentCommand>>(std::exchange(node_.settings.sent_commands, {}));
    if (!commands) return;
    std::erase_if(*commands, [&](const SentCommand& command) {
        if (command.player.value >= node_.setup.players) return true;
        const Seat& seat = node_.roster.seats[command.player.value];
        return seat.owner != node_.self || command.frame < seat.until;
    });
    node_.notices.emplace_back(CommandsLost{std::move(*commands)});
}

void Guest::receive_feed(PeerId from, ByteSpan packet) {
    if (!is_fed_by(from)) return;
    InputLog& log = node_.timeline.inputs();
    const Frame limit = node_.timeline.confirmed() + 5 * node_.settings.history_frames;
    ByteReader in(packet.subspan(1));
    Frame frame;
    decode(in, frame);
    for (; !in.rest().empty() && frame == log.known() && frame < limit; ++frame) {
        const auto chain = in.raw<std::uint32_t>();
        std::array<Input, max_players> seats{};
        for (std::size_t seat = 0; seat < node_.setup.players; ++seat) seats[seat] = read_input(in);
        if (!in.ok()) break;
        chains_[frame.value & (chains_.size() - 1)] = chain;
        for (Player seat; seat.value < node_.setup.players; ++seat.value) log.append(seat, seats[seat.value]);
    }
    if (!in.done()) ++node_.stats.packets_rejected;
}

void Guest::play(std::uint32_t frames) {
    Timeline& timeline = node_.timeline;
    for (frames = std::min(frames, backlog()); frames > 0; --frames) {
        const Frame frame = timeline.frame();
        timeline.advance();
        if (static_cast<std::uint32_t>(timeline.chain(frame + 1)) != chains_[frame.value & (chains_.size() - 1)]) {
            diverged_ = node_.now;
            if (host_) node_.send(host_, EvidenceRequest{node_.roster.view, frame, false});
            return;
        }
        node_.vouched = frame + 1;
    }
}

void Guest::receive(PeerId from, const Evidence& evidence) {
    if (from == host_ && diverged_) conclude_desync(evidence.frame);
}

void Guest::conclude_desync(ByteSpan hosts_evidence) {
    diverged_.reset();
    const Frame frame = node_.timeline.confirmed() - 1;
    node_.report_desync(frame, node_.packed_evidence(frame), hosts_evidence, {node_.self});
    node_.timeline.drop_predictions();
    if (node_.roster.policy.on_desync == OnDesync::resynchronise) return call();
    leave();
    node_.go_out(SessionState::desynced, "");
}

void Guest::receive(PeerId from, Commit& commit) {
    if (!is_fed_by(from) || !commit.roster.well_formed(node_.setup.players)) return;
    const Member* const own = commit.roster.member(node_.self);
    const bool seated = own != nullptr && own->visit == node_.visit;
    if (seated || commit.ruling) play(UINT32_MAX);
    if (seated) {
        // One that went wrong while catching up lets the seat go, and is dropped.
        if (!diverged_ && node_.vouched < node_.end_frame()) council_.install(std::move(commit));
        return;
    }
    node_.adopt(commit.roster);
    if (commit.ruling) node_.report_desync(*commit.ruling);
}

std::optional<LinkStats> Guest::link() const {
    if (!host_) return std::nullopt;
    LinkStats stats = gauge_.stats(host_);
    stats.frames_ahead = Fixed::from_raw(-std::int64_t{backlog()} * Fixed::raw_one);
    return stats;
}

}  // namespace lockstow::net
