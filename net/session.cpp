#include <lockstow/net/detail/parts.hpp>
#include <lockstow/net/detail/transfer/late_file.hpp>

namespace lockstow {

using net::Role;

namespace {

Status check_settings(const SessionSettings& settings, const MatchSetup& setup, const GameInfo& info) {
    std::optional<Error> first;
    const auto check = [&](const std::string& name, std::int64_t value, std::int64_t low, std::int64_t high) {
        if (first || (value >= low && value <= high)) return;
        first = Error{name + " is " + std::to_string(value) + ", and must be from " + std::to_string(low) + " to " +
                      std::to_string(high)};
    };
    check("local_players", settings.local_players, 0, setup.players);
    check("players_to_start", settings.players_to_start.value_or(1), 1, setup.players);
    check("prediction_frames", settings.prediction_frames, 0, max_delay_frames);
    check("delay_frames", settings.delay_frames.value_or(0), 0, max_delay_frames);
    check("runahead_frames", settings.runahead_frames, 0, max_delay_frames);
    check("history_frames", settings.history_frames, 64, 4096);
    check("drop_after, in milliseconds,", settings.drop_after.count(), 500, 3'600'000);
    check("frames_per_second", info.frames_per_second, 1, 1000);
    return first ? Status(*first) : Status();
}

}  // namespace

Session::Session(Game& game, MatchSetup setup, Transport& transport, SessionSettings settings) {
    LOCKSTOW_ASSERT(setup.players >= 1 && setup.players <= max_players && game.info().frames_per_second != 0);
    const Status usable = check_settings(settings, setup, game.info());
    parts_ = std::make_unique<net::Parts>(game, std::move(setup), transport,
                                          usable ? std::move(settings) : SessionSettings{});
    if (!usable) {
        parts_->node.go_out(SessionState::refused, usable.error().message);
    } else if (transport.host() == transport.self()) {
        parts_->council.found();
    } else {
        parts_->guest.call();
    }
}

Session::Session(Session&& other) noexcept = default;
Session& Session::operator=(Session&& other) noexcept = default;
Session::~Session() = default;

void Session::update(std::chrono::microseconds now) { parts_->update(now); }
std::span<const Notice> Session::notices() const { return parts_->node.notices; }
std::span<const FrameEvent> Session::events() const { return parts_->node.timeline.events().events(); }

bool Session::hold(std::size_t local, ByteSpan input) { return parts_->seats.hold(local, input); }
Result<Frame> Session::submit(std::size_t local, ByteSpan command) { return parts_->seats.submit(local, command); }
std::span<const Player> Session::players() const { return parts_->node.seats; }

Bytes Session::sent_commands() const {
    const net::Node& node = parts_->node;
    return node.seats.empty() ? node.settings.sent_commands : encoded(parts_->seats.sent_commands());
}

SessionState Session::state() const {
    const net::Node& node = parts_->node;
    if (node.roster.phase == net::Phase::stopped) return SessionState::desynced;
    if (node.roster.phase != net::Phase::lobby && node.vouched >= node.end_frame()) return SessionState::finished;
    if (node.role == Role::out) return node.ending;
    if (node.roster.phase == net::Phase::lobby) return SessionState::joining;
    if (node.role == Role::member) return SessionState::playing;
    return node.settings.local_players == 0 ? SessionState::watching : SessionState::joining;
}

const std::string& Session::reason() const { return parts_->node.reason; }
Frame Session::frame() const { return parts_->node.timeline.frame(); }
Frame Session::confirmed_frame() const { return parts_->node.timeline.confirmed(); }
Hash Session::confirmed_hash() const { return parts_->node.timeline.confirmed_hash(); }
PeerId Session::host() const { return parts_->node.roster.host(); }
bool Session::paused() const { return parts_->node.roster.paused; }
bool Session::forked() const { return parts_->node.roster.forked; }
const SessionStats& Session::stats() const { return parts_->node.stats; }

std::vector<LinkStats> Session::links() const {
    std::vector<LinkStats> result;
    if (parts_->node.role == Role::guest) {
        if (const std::optional<LinkStats> link = parts_->guest.link()) result.push_back(*link);
    }
    for (const net::Link& link : parts_->mesh.links()) {
        LinkStats& stats = result.emplace_back(link.gauge.stats(link.member.peer));
        stats.frames_ahead = Fixed::from_raw(link.frames_ahead() * (Fixed::raw_one / 256));
        stats.relayed = parts_->mesh.is_relayed(link);
    }
    return result;
}

void Session::record(std::unique_ptr<Sink> sink) { parts_->node.timeline.record(std::move(sink)); }

Status Session::record(const std::string& path) {
    if (const auto trial = atomic_file_sink(path); !trial) return trial.error();
    record(net::late_file_sink(path, parts_->node.timeline));
    return {};
}

void Session::set_delay(std::optional<std::uint32_t> frames) {
    parts_->node.settings.delay_frames = frames ? std::min(*frames, max_delay_frames) : frames;
}

void Session::set_paused(bool paused) {
    if (parts_->node.role == Role::member) parts_->council.request({paused, {}, false});
}

void Session::set_speed(std::uint32_t percent) {
    if (parts_->node.role == Role::member) parts_->council.request({{}, percent, false});
}

void Session::drop(PeerId peer) {
    if (!parts_->node.is_host()) return;
    parts_->door.remove(peer, "the host has sent this peer away");
    if (net::Link* const link = parts_->mesh.find(peer)) link->exit = net::Exit::dropped;
}

void Session::set_roster(std::vector<PeerId> peers) {
    parts_->node.listed = std::move(peers);
    parts_->node.listed_in = parts_->node.roster.view;
}

void Session::rejoin() {
    if (state() != SessionState::cut_off) return;
    net::Node& node = parts_->node;
    node.settings.sent_commands = sent_commands();
    node.seats.clear();
    node.fence.reset();
    parts_->seats.clear();
    parts_->mesh.clear();
    parts_->council.forget();
    parts_->guest.come_back();
}

void Session::fork() {
    if (state() == SessionState::cut_off && !parts_->mesh.links().empty()) parts_->council.fork();
}

Status Session::leave() {
    net::Node& node = parts_->node;
    if (node.role == Role::member) parts_->council.leave();
    if (node.role == Role::guest) parts_->guest.leave();
    if (node.role != Role::out) node.go_out(SessionState::left, "");
    node.transport.flush();
    return node.timeline.finish_recording();
}

}  // namespace lockstow
