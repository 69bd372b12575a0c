#include <lockstow/net/detail/session_impl.hpp>

namespace lockstow {

using net::Role;

namespace {

Status check_settings(const SessionSettings& settings, const MatchSetup& setup, const GameInfo& info,
                      const Transport& transport) {
    std::optional<Error> first;
    const auto check = [&](const std::string& name, std::int64_t value, std::int64_t low, std::int64_t high) {
        if (first || (value >= low && value <= high)) return;
        first = Error{name + " is " + std::to_string(value) + ", and must be from " + std::to_string(low) + " to " +
                          std::to_string(high),
                      ErrorCode::bad_argument};
    };
    check("local_players", settings.local_players, 0, setup.players);
    check("players_to_start", settings.players_to_start.value_or(1), 1, setup.players);
    if (const std::vector<PeerId>& owners = settings.seat_owners; !owners.empty()) {
        check("the size of seat_owners", std::ssize(owners), setup.players, setup.players);
        check("this peer's share of seat_owners", std::count(owners.begin(), owners.end(), transport.self()),
              settings.local_players, settings.local_players);
    }
    check("prediction_frames", settings.prediction_frames, 0, max_delay_frames);
    check("delay_frames", settings.delay_frames.value_or(0), 0, max_delay_frames);
    check("runahead_frames", settings.runahead_frames, 0, max_delay_frames);
    check("history_frames", settings.history_frames, 64, 4096);
    check("drop_after, in milliseconds,", settings.drop_after.count(), 500, 3'600'000);
    check("policy.slow_percent", settings.policy.slow_percent, 0, 90);
    check("policy.slow_seconds", settings.policy.slow_seconds, 3, 3600);
    check("policy.spectator_delay_seconds", settings.policy.spectator_delay_seconds, 0, 600);
    check("frames_per_second", info.frames_per_second, 1, 1000);
    if (!first && !net::is_playable(info.frame_rate())) {
        first = Error{"exact_rate must be from 1 to 1000 frames a second", ErrorCode::bad_argument};
    }
    if (first) return *first;
    return net::check_packet_size(transport, min_packet_size);
}

/// For every call that may reach the game.
net::SessionImpl& with_game(net::SessionImpl& impl) {
    if (!impl.claim.store_lives()) {
        assertion_failed("a session is used after its game was freed; the game must outlive it", __FILE__, __LINE__);
    }
    return impl;
}

}  // namespace

Session::Session(Game& game, MatchSetup setup, Transport& transport, SessionSettings settings) {
    LOCKSTOW_ASSERT(setup.players >= 1 && setup.players <= max_players && game.info().frames_per_second != 0);
    const Status usable = check_settings(settings, setup, game.info(), transport);
    impl_ = std::make_unique<net::SessionImpl>(game, std::move(setup), transport,
                                               usable ? std::move(settings) : SessionSettings{});
    if (!usable) {
        impl_->context.exit_match(SessionState::refused, usable.error());
    } else if (transport.host() == transport.self()) {
        impl_->membership.start_match();
    } else {
        impl_->observer.find_host();
    }
}

Session::Session(Session&& other) noexcept = default;
Session& Session::operator=(Session&& other) noexcept = default;
Session::~Session() = default;

void Session::update(std::chrono::microseconds now) {
    net::SessionImpl& impl = with_game(*impl_);
    if (impl.context.role != Role::out && !impl.claim.is_latest()) {
        assertion_failed("two sessions run one game; each session needs a game of its own", __FILE__, __LINE__);
    }
    impl.update(now);
}

std::span<const Notice> Session::notices() const {
    return impl_->interrupted() ? std::span<const Notice>() : impl_->context.notices;
}

std::span<const FrameEvent> Session::events() const {
    return impl_->interrupted() ? std::span<const FrameEvent>() : impl_->context.timeline.events().events();
}

bool Session::hold(std::size_t local, ByteSpan input) { return impl_->seats.hold(local, input); }
bool Session::press(std::size_t local, ByteSpan buttons) { return impl_->seats.press(local, buttons); }
Result<Frame> Session::submit(std::size_t local, ByteSpan command) { return impl_->seats.submit(local, command); }
std::span<const Player> Session::players() const { return impl_->context.seats; }

Bytes Session::sent_commands() const {
    const net::SessionContext& context = with_game(*impl_).context;
    return context.seats.empty() ? context.settings.sent_commands : encoded(impl_->seats.sent_commands());
}

SessionState Session::state() const {
    const net::SessionContext& context = impl_->context;
    if (context.roster.phase == net::Phase::stopped) return SessionState::desynced;
    if (context.finished()) return SessionState::finished;
    if (context.role == Role::out) return context.ending;
    if (context.roster.phase == net::Phase::lobby) return SessionState::joining;
    if (context.role == Role::member) return SessionState::playing;
    return context.settings.local_players == 0 ? SessionState::watching : SessionState::joining;
}

std::optional<MatchResult> Session::result() const {
    if (state() != SessionState::finished) return std::nullopt;
    return impl_->context.timeline.result().value_or(MatchResult{});
}

const std::string& Session::reason() const { return impl_->context.reason.message; }
ErrorCode Session::reason_code() const { return impl_->context.reason.code; }
Frame Session::frame() const { return with_game(*impl_).context.timeline.frame(); }
Fixed Session::frame_fraction() const { return active() ? impl_->clock().fraction() : Fixed::from_int(1); }
std::chrono::microseconds Session::until_next_frame() const { return impl_->clock().until_next_frame(); }
std::chrono::microseconds Session::slowdown() const { return impl_->clock().slowdown(); }
Frame Session::confirmed_frame() const { return impl_->context.timeline.settled(); }
Hash Session::confirmed_hash() const { return impl_->context.timeline.settled_hash(); }
PeerId Session::host() const { return impl_->context.roster.host(); }
bool Session::paused() const { return impl_->context.roster.paused; }
bool Session::forked() const { return impl_->context.roster.forked; }
const SessionStats& Session::stats() const { return impl_->context.stats; }

std::vector<LinkStats> Session::links() const {
    std::vector<LinkStats> result;
    if (impl_->context.role == Role::observer) {
        if (const std::optional<LinkStats> link = impl_->observer.link()) result.push_back(*link);
    }
    for (const net::Link& link : impl_->mesh.links()) {
        LinkStats& stats = result.emplace_back(link.latency.stats(link.member.peer));
        stats.frames_ahead = Fixed::from_raw(link.frames_ahead() * (Fixed::raw_one / 256));
        stats.relayed = impl_->mesh.is_relayed(link);
    }
    return result;
}

std::optional<Download> Session::download() const {
    return active() ? impl_->context.courier.progress() : std::nullopt;
}

std::uint64_t Session::bytes_to_upload() const { return impl_->context.courier.backlog(); }

void Session::record(std::unique_ptr<Sink> sink, RecordOptions options) {
    impl_->context.timeline.recording().request(std::move(sink), std::move(options));
}

Status Session::record(const std::string& path, RecordOptions options) {
    return impl_->context.timeline.recording().request(path, std::move(options));
}

void Session::mark(std::string_view text) { impl_->context.timeline.recording().mark(frame(), text); }
Status Session::flush_recording() { return impl_->context.timeline.recording().flush(); }

void Session::set_delay(std::optional<std::uint32_t> frames) {
    impl_->context.settings.delay_frames = frames ? std::min(*frames, max_delay_frames) : frames;
    if (!frames) measure_delay_again();
}

void Session::measure_delay_again() { impl_->pacer.measure_delay_again(); }

bool Session::set_paused(bool paused) { return impl_->membership.request(impl_->context.self, {paused, {}, false}); }

bool Session::set_speed(std::uint32_t percent) {
    return impl_->membership.request(impl_->context.self, {{}, percent, false});
}

void Session::drop(PeerId peer) { impl_->membership.send_away({peer, false}); }
void Session::bar(PeerId peer) { impl_->membership.send_away({peer, true}); }

void Session::set_roster(std::vector<PeerId> peers) {
    impl_->context.listed = std::move(peers);
    impl_->context.listed_in = impl_->context.roster.view;
}

void Session::rejoin() {
    if (state() == SessionState::cut_off) with_game(*impl_).rejoin();
}

void Session::fork() {
    if (state() == SessionState::cut_off) impl_->membership.fork();
}

Status Session::leave() {
    net::SessionContext& context = with_game(*impl_).context;
    if (context.role == Role::member || state() == SessionState::desynced) context.put_match_behind();
    if (context.role == Role::member) {
        impl_->seats.lock_in_commands();
        impl_->mesh.send_last_frames();
        impl_->membership.leave();
    }
    if (context.role == Role::observer) impl_->observer.leave();
    if (context.role != Role::out || state() == SessionState::joining) context.exit_match(SessionState::left);
    if (impl_->membership.is_regrouping()) impl_->membership.leave();
    context.courier.send_rest();
    return context.timeline.recording().finish(context.finished() ? context.timeline.result() : std::nullopt);
}

}  // namespace lockstow
