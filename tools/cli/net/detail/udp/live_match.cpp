#include <lockstow/cli/detail/verbs/match_result.hpp>
#include <lockstow/cli/net/detail/match_view.hpp>
#include <lockstow/cli/net/detail/shared.hpp>
#include <lockstow/cli/net/detail/udp/live_match.hpp>
#include <lockstow/cli/net/detail/udp/signals.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

namespace lockstow::cli::net {

namespace {

std::string notice_text(const Game& game, const Notice& notice) {
    std::string text = to_string(notice);
    if (const auto* const lost = std::get_if<CommandsLost>(&notice)) {
        for (const SentCommand& command : lost->commands) {
            text += fmt::format("\n  frame {}: {}", command.frame.value,
                                printable(game.print_input(command.bytes).value_or("(no text)")));
        }
    }
    return text;
}

/// One peer's loop.
class Loop {
public:
    Loop(const Call& call, LiveMatch& match, Session& session) : call_(call), match_(match), session_(session) {
        if (call.has("--bot")) bot_.emplace(match.transport->self().value, call.decimal("--rate"));
    }

    Status run(const Interruptions& interruptions) {
        const auto& open_view = call_.program().rules.open_match_view;
        if (open_view && !call_.wants_json() && isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0) {
            Result<std::unique_ptr<MatchView>> opened =
                open_view({*match_.game, session_, match_.invitation.empty() ? match_.hosting : match_.invitation});
            if (!opened) return opened.error();
            terminal_ = std::move(*opened);
        }
        Status status;
        while (status && !interruptions.asked_to_stop() && goes_on()) status = turn();
        terminal_.reset();
        for (const std::string& line : held_back_) announce(call_, line);
        return status;
    }

    [[nodiscard]] std::uint32_t desyncs() const { return desyncs_; }
    [[nodiscard]] std::size_t lost_commands() const { return lost_commands_; }
    /// The last route to each peer that was met through a server.
    [[nodiscard]] Json routes() const {
        Json list = Json::list();
        for (const auto& [peer, way] : routes_)
            list.add(Json::object().set("peer", hash_to_string(peer.value)).set("route", way));
        return list;
    }

private:
    // A person who is cut off chooses what to do. A program tries to come back, for as long as that gets it anywhere.
    bool goes_on() {
        if (terminal_) return !terminal_->quits() && (session_.active() || session_.state() == SessionState::cut_off);
        if (session_.state() == SessionState::cut_off && std::exchange(took_part_, false)) session_.rejoin();
        took_part_ |= session_.state() == SessionState::playing;
        return session_.active();
    }

    Status turn() {
        const Result<bool> by_bot = bot_ ? bot_->play(*match_.game, session_) : false;
        if (!by_bot) return by_bot.error();
        const bool by_keys = terminal_ && terminal_->take_keys();
        if (*by_bot || by_keys) save_seat();
        session_.update(steady_now());
        for (const Notice& notice : session_.notices()) {
            tell(notice);
            const auto* const lost = std::get_if<CommandsLost>(&notice);
            if (lost == nullptr) continue;
            lost_commands_ += lost->commands.size();
            save_seat();
        }
        tell_progress();
        match_.has_server ? tell_routes() : keep_addresses();
        if (terminal_) terminal_->show();
        match_.transport->wait(std::chrono::milliseconds(2));
        return {};
    }

    void tell_progress() {
        const std::optional<Download> download = session_.download();
        if (!download || steady_now() < next_progress_) return;
        next_progress_ = steady_now() + std::chrono::seconds(1);
        tell(fmt::format("receiving the match: {} of {} KB", download->received_bytes / 1000,
                         (download->total_bytes + 999) / 1000),
             false);
    }

    void tell_routes() {
        for (const PeerRoute& route : match_.transport->routes()) {
            const std::string_view way = route.relayed ? "relayed" : "direct";
            if (std::exchange(routes_[route.peer], way) == way) continue;
            tell(fmt::format("the link to peer {} is {}", hash_to_string(route.peer.value), way), false);
        }
    }

    /// So that the same command finds the match again when its first host has gone.
    void keep_addresses() {
        if (!match_.seat) return;
        std::vector<std::string> addresses = match_.transport->player_addresses();
        if (addresses.empty() || addresses == match_.seat->player_addresses) return;
        match_.seat->player_addresses = std::move(addresses);
        save_seat();
    }

    void tell(const Notice& notice) {
        const bool is_desync = std::holds_alternative<Desync>(notice);
        desyncs_ += is_desync ? 1 : 0;
        tell(notice_text(*match_.game, notice), is_desync || std::holds_alternative<AuditFault>(notice));
    }

    /// A line that `lasts` is printed again once the terminal's view has closed.
    void tell(const std::string& line, bool lasts) {
        if (!terminal_) return announce(call_, line);
        terminal_->log(line);
        if (lasts) held_back_.push_back(line);
    }

    /// A failure is told once, and each later call tries again.
    void save_seat() {
        if (!match_.seat) return;
        match_.seat->sent_commands = session_.sent_commands();
        const Status saved = match_.seat->update(call_.text("--seat-file"));
        if (std::exchange(seat_is_saved_, static_cast<bool>(saved)) && !saved) {
            tell("the seat file is out of date, and play goes on: " + saved.error().message, true);
        }
    }

    const Call& call_;
    LiveMatch& match_;
    Session& session_;
    std::optional<Bot> bot_;
    std::unique_ptr<MatchView> terminal_;
    std::vector<std::string> held_back_;
    std::map<PeerId, std::string_view> routes_;
    std::chrono::microseconds next_progress_{};
    bool took_part_ = false;
    bool seat_is_saved_ = true;
    std::uint32_t desyncs_ = 0;
    std::size_t lost_commands_ = 0;
};

}  // namespace

std::chrono::microseconds steady_now() {
    return std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now().time_since_epoch());
}

void announce(const Call& call, const std::string& line) {
    if (call.wants_json()) std::cerr << line + '\n';
    call.print(line + '\n');
    std::cout.flush();
}

Result<Report> LiveMatch::play(const Call& call) {
    const Interruptions interruptions;
    if (seat) settings.sent_commands = seat->sent_commands;
    settings.report_folder = call.text("--report-dir");
    Session session(*game, setup, *transport, settings);
    if (call.has("--record")) {
        const Status recording = session.record(call.text("--record"), record_options(call));
        if (!recording) return recording.error();
    }
    if (!hosting.empty() && session.active()) announce(call, hosting);
    if (!invitation.empty() && session.active()) std::cerr << invitation + '\n';
    Loop loop(call, *this, session);
    const Status played = loop.run(interruptions);

    const SessionState state = session.active() ? SessionState::left : session.state();
    const std::string reason = state == SessionState::cut_off || state == SessionState::refused ? session.reason() : "";
    const ErrorCode reason_code = session.reason_code();
    const Status left = session.leave();
    transport->close();
    drop_unread_output();
    if (!played) return played.error();
    if (state == SessionState::refused) return Error{reason, reason_code}.in("refused");
    if (!left) return left.error();

    const bool ok = (state == SessionState::finished || state == SessionState::left) && loop.desyncs() == 0;
    const std::string hash = hash_to_string(session.confirmed_hash());
    const std::optional<MatchResult> result = declared_result(*game, session);
    Report report{ok ? Exit::ok : Exit::finding};
    report.text = fmt::format("{} after {} frames, hash {}{}{}\n", name_of(state), session.confirmed_frame().value,
                              hash, result_suffix(result), reason.empty() ? "" : ": " + reason);
    report.json.set("ok", ok).set("frames", session.confirmed_frame().value).set("hash", hash);
    report.json.set("result", result_json(result));
    report.json.set("state", name_of(state)).set("reason", reason).set("desyncs", loop.desyncs());
    report.json.set("lost_commands", loop.lost_commands()).set("stalled_frames", session.stats().stalled_frames);
    if (has_server) report.json.set("links", loop.routes());
    return report;
}

}  // namespace lockstow::cli::net
