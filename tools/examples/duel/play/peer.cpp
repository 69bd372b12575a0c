#include "peer.hpp"

namespace duel {

void Peer::update(std::chrono::microseconds now, Pad held, Pad pressed) {
    const bool was_active = lobby.active();
    lobby.update(now);
    if (was_active && !lobby.active()) news.push_back(lobby.reason().message);
    for (const LobbyNotice& notice : lobby.notices()) {
        switch (notice.kind) {
            case LobbyNotice::Kind::joined: news.push_back(notice.name + " is here"); break;
            case LobbyNotice::Kind::left: news.push_back(notice.name + " has left"); break;
            case LobbyNotice::Kind::message:
                news.push_back(notice.name + ": " + printable(as_text(notice.bytes)));
                break;
            case LobbyNotice::Kind::seats_refused: news.emplace_back("that side is taken"); break;
        }
    }
    if (!session) {
        if (lobby.can_start()) start_match();
        if (const std::optional<LobbyMatch> match = lobby.take_match()) begin(*match);
    }
    if (!session) return;

    session->hold(0, bytes_of(held));
    session->press(0, bytes_of(pressed));
    session->update(now);
    for (const Notice& notice : session->notices()) {
        if (!std::holds_alternative<PlayerJoined>(notice)) news.push_back(to_string(notice));
    }
    for (const FrameEvent& one : session->events()) {
        // Nobody can feel the delay change between rounds.
        if (one.status == EventStatus::confirmed && one.event.is<KnockedOut>()) session->measure_delay_again();
    }
    if (!session->active()) end();
}

void Peer::start_match() {
    MatchSetup setup = lobby.setup();
    ++setup.seed;
    if (check(lobby.set_setup(std::move(setup)))) check(lobby.start());
}

void Peer::begin(const LobbyMatch& match) {
    Result<std::unique_ptr<Duel>> made = make_game<Duel>(match.setup());
    if (!made) {
        failed = true;
        return news.push_back(made.error().in("the host's setup").message);
    }
    game = std::move(*made);
    session = match.play(*game, settings_.session);
    const std::string number = std::to_string(match.number());
    title_ = "match " + number;
    news.push_back(title_ + " begins");
    if (settings_.record_folder)
        failed |= !check(session->record(*settings_.record_folder + "/match" + number + ".lsr"));
}

void Peer::end() {
    if (const std::optional<MatchResult> result = session->result()) {
        outcome = result->has_won(Player{0}) ? "red wins" : result->has_won(Player{1}) ? "blue wins" : "a draw";
    } else {
        outcome = session->active() ? "given up" : name_of(session->state());
        if (!session->reason().empty()) news.push_back(session->reason());
    }
    failed |= session->state() == SessionState::desynced;
    news.push_back(title_ + ": " + outcome + " after " + std::to_string(session->confirmed_frame().value) + " frames");
    failed |= !check(session->leave());
    session.reset();
}

void Peer::leave() {
    if (session) end();
    lobby.leave();
}

bool Peer::check(const Status& status) {
    if (!status) news.push_back(status.error().message);
    return static_cast<bool>(status);
}

}  // namespace duel
