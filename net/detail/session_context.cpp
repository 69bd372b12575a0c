#include <lockstow/net/detail/session_context.hpp>

#include <numeric>
#include <random>

namespace lockstow::net {

namespace {

/// A fault that comes back after every resynchronisation must not fill the disk.
constexpr std::uint32_t max_reports = 8;
constexpr std::size_t max_reason_size = 800;

std::optional<std::string> required_build(const Store& store, const GameInfo& info) {
    if (!store.required_build() || info.build.empty()) return store.required_build();
    return info.build + ", by " + *store.required_build();
}

/// The top bit is set, so that every identity takes as many bytes, and a simulated match is the same on each run.
MatchId new_match_id() {
    std::random_device random;
    const MatchId high = random();
    return MatchId{1} << 63U | high << 32U | random();
}

/// In lowest terms. A session with a rate out of range is refused, but must still be made.
FrameRate usable_rate(const GameInfo& info) {
    const FrameRate rate = info.frame_rate();
    if (!is_playable(rate)) return {};
    const std::uint32_t common = std::gcd(rate.frames, rate.seconds);
    return {rate.frames / common, rate.seconds / common};
}

}  // namespace

SessionContext::SessionContext(Game& played, MatchSetup made_from, Transport& carrier, SessionSettings chosen)
    : game(played),
      setup(std::move(made_from)),
      info(game.info()),
      settings(std::move(chosen)),
      transport(carrier),
      self(transport.self()),
      terms{info.id,
            info.rules_version,
            usable_rate(info),
            info.input_style == InputStyle::held,
            info.content_hash ? *info.content_hash : hash_text(setup.content),
            hash_bytes(setup.settings),
            setup.players,
            setup.seed,
            settings.history_frames,
            required_build(game.store(), info)},
      timeline(game, setup, settings, stats),
      past_match(transport.past_match_),
      vouched(timeline.frame()) {
    if (transport.host() == self) match = new_match_id();
    roster.seats.resize(setup.players);
}

void SessionContext::send(PeerId to, const Message& message, Channel channel) {
    message_.clear();
    const SharedPart snapshot = write_without_snapshot(message_, message);
    snapshot.bytes.empty() ? courier.send(to, channel, message_.span())
                           : courier.send_in_stream(to, message_.span(), snapshot);
    if (message_.capacity() > max_urgent_size) message_ = {};
}

void SessionContext::adopt(const Roster& next) {
    if (roster.host() && roster.host() != next.host() && !all_frames_run())
        notices.emplace_back(HostChanged{next.host()});
    for (Player player; player.value < setup.players; ++player.value) {
        const Seat& before = roster.seats[player.value];
        const Seat& after = next.seats[player.value];
        const bool stayed = before.occupied && after.occupied && before.from == after.from;
        if (before.occupied && !stayed && after.until < end_frame())
            notices.emplace_back(PlayerLeft{player, after.until, before.owner, after.vacated});
        if (after.occupied && !stayed && (after.from < end_frame() || roster.phase == Phase::lobby))
            notices.emplace_back(PlayerJoined{player, after.owner, after.from});
    }
    if (next.paused && !roster.paused) {
        notices.emplace_back(Paused{*next.stop, next.paused_by});
        timeline.recording().flush_frames();
    }
    if (roster.paused && !next.paused) notices.emplace_back(Resumed{*roster.stop, next.paused_by});
    if (next.speed_percent != roster.speed_percent) {
        earlier_speed_percent_ = roster.speed_percent;
        notices.emplace_back(SpeedChanged{next.speed_from, next.speed_percent, next.speed_by});
    }
    if (next.host() != roster.host()) transport.set_host(next.host());
    if (next.members != roster.members) {
        std::vector<PeerId> peers;
        for (const Member& member : next.members) peers.push_back(member.peer);
        transport.set_players(peers);
    }
    roster = next;
}

void SessionContext::exit_match(SessionState why, const Error& cause) {
    role = Role::out;
    ending = why;
    reason = {printable(std::string_view(cause.message).substr(0, max_reason_size)), cause.code};
    const bool over = vouched >= end_frame() || roster.phase == Phase::stopped;
    if (why == SessionState::cut_off && !over) notices.emplace_back(CutOff{reason.message, reason.code});
}

bool SessionContext::load(ByteSpan compressed, Frame frame, const std::optional<MatchResult>& result) {
    if (const Status loaded = timeline.load(compressed, frame, result); !loaded) {
        vouched = timeline.settled();
        exit_match(SessionState::cut_off, loaded.error().in("the snapshot from the host"));
        return false;
    }
    notices.emplace_back(StateLoaded{frame});
    return true;
}

bool SessionContext::follow_verdict(const DesyncVerdict& verdict) {
    timeline.settle(verdict.frame);
    report_desync(verdict);
    if (verdict.snapshot.empty()) return true;
    if (timeline.running_hash(timeline.confirmed()) != verdict.running_hash &&
        !load(verdict.snapshot.span(), verdict.snapshot_frame, verdict.result)) {
        return false;
    }
    timeline.restart_running_hash(verdict.running_hash);
    return true;
}

const Bytes& SessionContext::own_evidence(Frame frame) {
    if (own_evidence_for_ == timeline.running_hash(frame + 1)) return own_evidence_;
    own_evidence_ = {};
    own_evidence_for_.reset();
    if (std::optional<StoredFrame> stored = timeline.evidence(frame)) {
        own_evidence_ = compress_evidence(examine_frame(game, frame, std::move(*stored)));
        own_evidence_for_ = timeline.running_hash(frame + 1);
    }
    return own_evidence_;
}

Bytes SessionContext::evidence_for_observer(Frame frame) {
    std::optional<StoredFrame> stored = timeline.evidence(frame);
    return stored ? compress_evidence(unexamined_frame(game, std::move(*stored))) : Bytes{};
}

DesyncReport& SessionContext::report_on(Frame frame, ByteSpan a, ByteSpan b) {
    if (report_ && report_->is_of(frame, a, b)) return *report_;
    // A predicted state is not the one that the frame ran on.
    if (frame > timeline.confirmed()) a = {};
    const std::string folder = reports_ < max_reports ? settings.report_folder : "";
    report_ = std::make_unique<DesyncReport>(game, setup, frame, a, b, folder, self);
    return *report_;
}

void SessionContext::report_desync(Frame frame, ByteSpan a, ByteSpan b, std::vector<PeerId> odd_peers) {
    DesyncReport& report = report_on(frame, a, b);
    WorkBudget budget = WorkBudget::unlimited();
    report.advance(budget);
    report.desync().odd_peers = std::move(odd_peers);
    notices.emplace_back(std::move(report.desync()));
    report_.reset();
    ++reports_;
}

std::pair<ByteSpan, ByteSpan> SessionContext::compared_sides(const DesyncVerdict& verdict) {
    const auto odd = std::find_if(verdict.sides.begin() + 1, verdict.sides.end(), [&](const Side& side) {
        return std::find(side.peers.begin(), side.peers.end(), self) != side.peers.end();
    });
    const bool stands = odd == verdict.sides.end();
    const Side& own = stands ? verdict.sides[0] : *odd;
    // The verdict has the account of one peer of each side, but each member can give its own.
    const ByteSpan here = role == Role::member ? ByteSpan(own_evidence(verdict.frame)) : ByteSpan();
    return {here.empty() ? ByteSpan(own.evidence) : here, verdict.sides[stands ? 1 : 0].evidence};
}

bool SessionContext::prepare_report(const DesyncVerdict& verdict, WorkBudget& budget) {
    if (verdict.sides.size() < 2) return true;
    const auto [own, other] = compared_sides(verdict);
    return report_on(verdict.frame, own, other).advance(budget);
}

void SessionContext::report_desync(const DesyncVerdict& verdict) {
    if (verdict.sides.size() < 2) return;
    std::vector<PeerId> odd_peers;
    for (const Side& side : std::span(verdict.sides).subspan(1)) {
        if (verdict.majority) odd_peers.insert(odd_peers.end(), side.peers.begin(), side.peers.end());
    }
    const auto [own, other] = compared_sides(verdict);
    report_desync(verdict.frame, own, other, std::move(odd_peers));
}

}  // namespace lockstow::net
