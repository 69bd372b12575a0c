#include <lockstow/net/detail/transfer/observer.hpp>

namespace lockstow::net {

namespace {

using namespace std::chrono_literals;

constexpr Time greeting_interval = 500ms;
constexpr std::uint32_t max_catch_up_frames = 64;

}  // namespace

Observer::Observer(SessionContext& context, Membership& membership)
    : context_(context),
      membership_(membership),
      buffer_(context),
      running_hashes_(std::bit_ceil(8 * context.settings.history_frames)) {}

void Observer::come_back() {
    find_host();
    returning_ = ever_answered_ = ever_welcomed_ = true;
}

void Observer::find_host() {
    context_.role = Role::observer;
    host_ = {};
    asking_ = met_other_match_ = false;
    welcomes_ = 0;
    heard_ = send_at_ = context_.now;
    latency_ = {};
}

std::vector<PeerId> Observer::candidates() const {
    std::vector<PeerId> peers{context_.transport.host()};
    for (const Member& member : context_.roster.members) {
        if (member.peer != peers.front()) peers.push_back(member.peer);
    }
    if (std::find(peers.begin(), peers.end(), context_.named_host) == peers.end()) peers.push_back(context_.named_host);
    std::erase_if(peers, [&](PeerId peer) { return !peer || peer == context_.self; });
    return peers;
}

std::uint32_t Observer::backlog() const {
    const Frame last = std::min(context_.timeline.inputs().known(), context_.end_frame());
    return diverged_ ? 0 : last - std::min(last, context_.timeline.frame());
}

void Observer::update(Time elapsed) {
    if (std::exchange(returning_, false)) context_.timeline.drop_predictions();
    take_early_feed();
    const bool watching = context_.settings.local_players == 0;
    play(std::min(max_catch_up_frames,
                  watching ? buffer_.frames_to_run(elapsed, backlog(), latency_, !is_delayed()) : backlog()));

    const Time patience = context_.settings.drop_after;
    if (diverged_ && context_.now - *diverged_ > patience) conclude_desync({});
    if (context_.role != Role::observer) return;
    if (host_ && context_.now - heard_ > patience) lose_host();
    if (host_) {
        if (context_.now < send_at_) return;
        send_at_ = context_.now + heartbeat_interval;
        const Heartbeat heartbeat{context_.incarnation, latency_.next_sequence(), latency_.echo(context_.now),
                                  welcomes_, context_.timeline.frame()};
        context_.send(host_, heartbeat, Channel::unreliable);
    } else if (backlog() == 0 && !diverged_ && context_.vouched < context_.end_frame() &&
               context_.roster.phase != Phase::stopped) {
        // A new host needs as long as this peer did to notice, and then a round.
        const bool may_be_outage = ever_welcomed_ && !host_left_ && !met_other_match_;
        if (context_.now - heard_ > (may_be_outage ? rejoin_patience : 3) * patience) return give_up();
        if (context_.now >= send_at_) greet();
    }
}

void Observer::give_up() {
    if (!met_other_match_) return context_.exit_match(SessionState::cut_off, {"no host answers", ErrorCode::network});
    context_.exit_match(SessionState::refused, {"the match is over: its host has begun another", ErrorCode::refused});
}

void Observer::receive(PeerId from, const OtherMatch& answer) {
    if (host_ || !asking_ || answer.incarnation != context_.incarnation || !context_.trusts(from)) return;
    if (context_.match == 0) {
        // The host is still in the match that this peer has left, and may take any time to begin the next.
        heard_ = context_.now;
        return;
    }
    // The match may go on under another host.
    met_other_match_ = true;
    if (candidates().size() == 1) give_up();
}

void Observer::receive(PeerId from, const HostIs& answer) {
    if (host_ || !asking_ || answer.incarnation != context_.incarnation || !context_.trusts(from)) return;
    const std::vector<PeerId> known = candidates();
    if (std::find(known.begin(), known.end(), answer.host) != known.end()) return;
    context_.named_host = answer.host;
    send_at_ = std::min(send_at_, context_.now + heartbeat_interval);
}

void Observer::greet() {
    const std::vector<PeerId> peers = candidates();
    if (peers.empty()) return;
    if (!std::exchange(asking_, true)) ++context_.incarnation;
    send_at_ = context_.now + greeting_interval;
    const Frame frame = context_.timeline.confirmed();
    const Message hello = Hello{protocol_version,
                                context_.terms,
                                context_.incarnation,
                                context_.settings.local_players,
                                frame,
                                context_.timeline.running_hash(frame),
                                context_.match,
                                context_.past_match};
    for (const PeerId peer : peers) {
        context_.transport.trust(peer);
        context_.send(peer, hello);
    }
}

void Observer::lose_host() {
    if (context_.roster.phase == Phase::lobby && ever_welcomed_ &&
        context_.now - heard_ <= context_.settings.drop_after) {
        return context_.exit_match(SessionState::cut_off, {"the host left before the match began", ErrorCode::network});
    }
    find_host();
}

void Observer::lost(PeerId from, std::string_view why) {
    if (!ever_answered_ && from == context_.transport.host())
        return context_.exit_match(SessionState::refused, {std::string(why), ErrorCode::network});
    if (host_ && from == host_) lose_host();
}

void Observer::leave() {
    if (host_) context_.send(host_, Leave{context_.incarnation, {}});
}

bool Observer::accept_host(PeerId from, std::uint64_t incarnation) {
    if (!asking_ || incarnation != context_.incarnation) return false;
    if (host_) return from == host_;
    if (!context_.trusts(from)) return false;
    host_ = from;
    ever_answered_ = true;
    host_left_ = false;
    heard_ = send_at_ = context_.now;
    return true;
}

void Observer::receive(PeerId from, const Heartbeat& heartbeat) {
    if (!accept_host(from, heartbeat.incarnation)) return;
    latency_.saw(static_cast<std::uint8_t>(heartbeat.sequence & sequence_mask));
    latency_.saw(heartbeat.echo, context_.arrived);
}

void Observer::receive(PeerId from, const Refused& refusal) {
    if (accept_host(from, context_.incarnation))
        context_.exit_match(SessionState::refused, {refusal.reason, ErrorCode::refused});
}

void Observer::receive(PeerId from, const Dismiss& dismissal) {
    if (from == host_ && dismissal.incarnation == context_.incarnation) find_host();
}

void Observer::receive(PeerId from, const Leave& /*leave*/) {
    if (from != host_) return;
    host_left_ = true;
    lose_host();
}

void Observer::receive(PeerId from, const Welcome& welcome) {
    if (!accept_host(from, welcome.incarnation)) return;
    if (diverged_) conclude_desync({});
    if (context_.role != Role::observer || !host_) return;
    Timeline& timeline = context_.timeline;
    const bool resumes = welcome.snapshot.empty();
    if (!welcome.roster.well_formed(context_.setup.players) || (resumes && welcome.frame != timeline.confirmed())) {
        return context_.exit_match(SessionState::cut_off,
                                   {"the host sent a welcome that makes no sense here", ErrorCode::damaged});
    }
    if (!resumes && !context_.load(welcome.snapshot.span(), welcome.frame, welcome.result)) return;
    timeline.settle(welcome.frame);
    context_.match = welcome.match;
    timeline.restart_running_hash(welcome.running_hash);
    InputLog& log = timeline.inputs();
    log.reset(welcome.frame - std::min(welcome.frame.value, 1U));
    for (const InputRun& run : welcome.before) log.merge(run, welcome.frame);
    log.set_used(welcome.frame);
    early_feed_ = {};

    context_.vouched = welcome.frame;
    context_.adopt(welcome.roster);
    ++welcomes_;
    ever_welcomed_ = true;
    send_at_ = context_.now;
    timeline.start_recording();
    report_lost_commands();
}

void Observer::report_lost_commands() {
    auto commands = decoded<std::vector<SentCommand>>(std::exchange(context_.settings.sent_commands, {}));
    if (!commands) return;
    std::erase_if(*commands, [&](const SentCommand& command) {
        if (command.player.value >= context_.setup.players) return true;
        const Seat& seat = context_.roster.seats[command.player.value];
        return seat.owner != context_.self || command.frame < seat.until;
    });
    context_.notices.emplace_back(CommandsLost{std::move(*commands)});
}

void Observer::receive_feed(PeerId from, ByteSpan packet) {
    if (!is_fed_by(from)) return;
    if (early_feed_.size_bytes() > max_message_size) {
        return context_.exit_match(SessionState::cut_off,
                                   {"over 64 MiB of the match are waiting to be watched", ErrorCode::over_limit});
    }
    early_feed_.push(packet);
    take_early_feed();
}

// A packet has at most the history's frames, and the log takes five times that.
void Observer::take_early_feed() {
    const Timeline& timeline = context_.timeline;
    while (early_feed_.size_bytes() != 0 &&
           timeline.inputs().known() <= timeline.confirmed() + 4 * context_.settings.history_frames) {
        take_feed(*early_feed_.pop());
    }
}

void Observer::take_feed(ByteSpan packet) {
    InputLog& log = context_.timeline.inputs();
    const Frame limit = context_.timeline.confirmed() + 5 * context_.settings.history_frames;
    ByteReader in(packet.subspan(1));
    Frame frame;
    decode(in, frame);
    for (; !in.rest().empty() && frame == log.known() && frame < limit; ++frame) {
        const auto running_hash = in.raw<std::uint32_t>();
        std::array<Input, max_players> seats{};
        for (std::size_t seat = 0; seat < context_.setup.players; ++seat) seats[seat] = read_input(in);
        if (!in.ok()) break;
        running_hashes_[frame.value & (running_hashes_.size() - 1)] = running_hash;
        for (Player seat; seat.value < context_.setup.players; ++seat.value) log.append(seat, seats[seat.value]);
    }
    if (!in.done()) ++context_.stats.packets_rejected;
}

void Observer::play(std::uint32_t frames) {
    Timeline& timeline = context_.timeline;
    for (frames = std::min(frames, backlog()); frames > 0 && !timeline.result(); --frames) {
        const Frame frame = timeline.frame();
        timeline.advance();
        if (static_cast<std::uint32_t>(timeline.running_hash(frame + 1)) !=
            running_hashes_[frame.value & (running_hashes_.size() - 1)]) {
            diverged_ = context_.now;
            if (host_) context_.send(host_, EvidenceRequest{context_.roster.view, frame, false});
            return;
        }
        context_.vouched = frame + 1;
        timeline.settle(context_.vouched);
        timeline.forget_before(context_.vouched);
    }
}

void Observer::play_all() {
    for (Frame before = no_limit; std::exchange(before, context_.timeline.frame()) != context_.timeline.frame();) {
        take_early_feed();
        play(UINT32_MAX);
    }
}

void Observer::receive(PeerId from, const Evidence& evidence) {
    if (from == host_ && diverged_) conclude_desync(evidence.frame);
}

void Observer::conclude_desync(ByteSpan hosts_evidence) {
    diverged_.reset();
    const Frame frame = context_.timeline.confirmed() - 1;
    context_.report_desync(frame, context_.own_evidence(frame), hosts_evidence, {context_.self});
    context_.timeline.drop_predictions();
    if (context_.roster.policy.on_desync == OnDesync::resynchronise) return find_host();
    leave();
    context_.exit_match(SessionState::desynced);
}

void Observer::receive(PeerId from, Commit& commit) {
    if (!is_fed_by(from) || !commit.roster.well_formed(context_.setup.players)) return;
    const Member* const own = commit.roster.member(context_.self);
    const bool seated = own != nullptr && own->incarnation == context_.incarnation;
    // This comes before any change, since the commit is taken again if the game throws.
    if (seated || commit.verdict) play_all();
    if (seated) {
        // One that went wrong while catching up lets the seat go, and is dropped.
        if (!diverged_ && context_.vouched < context_.end_frame()) membership_.enter(std::move(commit));
        return;
    }
    context_.adopt(commit.roster);
    if (commit.verdict) context_.report_desync(*commit.verdict);
}

std::optional<LinkStats> Observer::link() const {
    if (!host_) return std::nullopt;
    LinkStats stats = latency_.stats(host_);
    stats.frames_ahead = Fixed::from_raw(-std::int64_t{backlog()} * Fixed::raw_one);
    return stats;
}

}  // namespace lockstow::net
