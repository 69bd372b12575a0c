#include <lockstow/net/detail/lobby/lobby_guest.hpp>

namespace lockstow::net::lobby {

namespace {

constexpr Time join_interval = std::chrono::milliseconds(500);
constexpr Time wish_interval = std::chrono::milliseconds(100);
constexpr std::size_t max_dismissal_size = 400;

}  // namespace

void Guest::join(std::uint64_t visit) {
    state = LobbyState::joining;
    reason = {};
    visit_ = visit;
    admitted_ = false;
    heard_ = send_at_ = now_;
}

void Guest::update() {
    std::erase_if(matches_, [&](const std::shared_ptr<MatchTransport>& one) {
        if (one.use_count() > 1) return false;
        if (admitted_) outbox_.to_host(MatchLeft{one->started().match});
        return true;
    });
    if (state > LobbyState::open) return;
    const PeerId host = outbox_.transport.host();
    if (host != outbox_.transport.self() && now_ - heard_ > settings_.drop_after) {
        outbox_.to_host(Goodbye{visit_});
        return end(LobbyState::cut_off,
                   {admitted_ ? "the host has fallen silent" : "no lobby answers there", ErrorCode::network});
    }
    if (now_ < send_at_ || !host) return;
    if (admitted_) return send_wish();
    send_at_ = now_ + join_interval;
    outbox_.transport.trust(host);
    outbox_.to_host(Join{protocol_version, visit_, settings_.name, settings_.local_players, hash_text(content_)});
}

void Guest::send_wish() {
    if (!wish_) return;
    send_at_ = now_ + wish_interval;
    outbox_.to_host(*std::exchange(wish_, {}));
}

Status Guest::say(ByteSpan message, PeerId to) {
    if (Status fits = check_size("the message", message.size(), max_lobby_message_size); !fits) return fits;
    if (!messages_.allows(now_)) return Error{"too many messages: 20 a second are allowed", ErrorCode::over_limit};
    outbox_.to_host(Said{to, to_bytes(message)});
    return {};
}

void Guest::leave() {
    if (state <= LobbyState::open) outbox_.to_host(Goodbye{visit_});
    end(LobbyState::left, {"this peer has left the lobby", ErrorCode::wrong_time});
}

void Guest::end(LobbyState how, const Error& why) {
    if (state > LobbyState::open) return;
    state = how;
    reason = {printable(std::string_view(why.message).substr(0, max_dismissal_size)), why.code};
    admitted_ = false;
    peers.clear();
    wish_.reset();
    offered.reset();
    lose_in_matches(outbox_.transport.host(), reason.message);
    // Otherwise a spectator's session would take it for an outage, and keep asking.
    if (how == LobbyState::refused) lose_in_matches(outbox_.transport.self(), reason.message);
}

LobbyPeer* Guest::find(PeerId peer) {
    const auto found = std::find_if(peers.begin(), peers.end(), [&](const LobbyPeer& one) { return one.id == peer; });
    return found == peers.end() ? nullptr : &*found;
}

MatchTransport* Guest::match(MatchId id) const {
    for (const std::shared_ptr<MatchTransport>& one : matches_) {
        if (one->started().match == id) return one.get();
    }
    return nullptr;
}

void Guest::lose_in_matches(PeerId peer, std::string_view why) {
    for (const std::shared_ptr<MatchTransport>& one : matches_) one->lose(peer, why);
}

void Guest::receive(ToGuest message) {
    if (state > LobbyState::open) return;
    if (admitted_ || std::holds_alternative<Admitted>(message) || std::holds_alternative<Dismissed>(message)) {
        std::visit([&](auto& body) { take(body); }, message);
    }
    if (admitted_) heard_ = now_;
}

void Guest::take(const Dismissed& dismissed) {
    if (dismissed.visit != visit_) return;
    end(dismissed.refused ? LobbyState::refused : LobbyState::cut_off,
        {dismissed.reason, dismissed.refused ? ErrorCode::refused : ErrorCode::network});
}

void Guest::take(const Admitted& admitted) {
    if (admitted.visit != visit_) return;
    admitted_ = true;
    send_at_ = now_;
}

void Guest::fill_in_content(SentSetup& sent) {
    if (sent.same_content) {
        sent.setup.content = content_;
    } else {
        content_ = sent.setup.content;
    }
}

void Guest::take(SentSetup& sent) {
    fill_in_content(sent);
    setup = std::move(sent.setup);
}

void Guest::take(MatchStarted& started) {
    fill_in_content(started.sent);
    if (match(started.match) != nullptr) return;
    if (offered) {
        outbox_.to_host(MatchLeft{offered->started().match});
        std::erase(matches_, offered);
    }
    offered = matches_.emplace_back(std::make_shared<MatchTransport>(outbox_.transport, std::move(started)));
}

void Guest::take(PeerList& list) {
    std::vector<LobbyPeer> next;
    for (Entry& entry : list.entries) {
        const LobbyPeer* const known = find(entry.peer);
        LobbyPeer& peer = next.emplace_back(LobbyPeer{
            entry.peer, printable(entry.name), {}, entry.ready, std::move(entry.choice), known ? known->ping : Time{}});
        for (Player seat; seat.value < setup.players; ++seat.value) {
            if ((entry.seats & bit(seat.value)) != 0) peer.seats.push_back(seat);
        }
        if (known == nullptr) notices.push_back({LobbyNotice::Kind::joined, peer.id, peer.name, {}});
    }
    for (const LobbyPeer& before : std::exchange(peers, std::move(next))) {
        if (find(before.id) == nullptr) notices.push_back({LobbyNotice::Kind::left, before.id, before.name, {}});
    }
    proposal = list.proposal;
    state = LobbyState::open;
    if (find(outbox_.transport.self()) == nullptr) {
        end(LobbyState::cut_off, {"the host's list of peers leaves this one out", ErrorCode::damaged});
    }
}

void Guest::take(Said& said) {
    const LobbyPeer* const sender = find(said.peer);
    if (sender == nullptr) return;
    notices.push_back({LobbyNotice::Kind::message, sender->id, sender->name, std::move(said.bytes)});
}

void Guest::take(const Ping& ping) {
    outbox_.to_host(Pong{ping.clock});
    for (const auto& [id, round_trip] : ping.round_trips) {
        if (LobbyPeer* const peer = find(id)) peer->ping = Time(round_trip);
    }
}

void Guest::take(const SeatsRefused& /*refused*/) {
    const LobbyPeer* const self = find(outbox_.transport.self());
    if (self != nullptr) notices.push_back({LobbyNotice::Kind::seats_refused, self->id, self->name, {}});
}

void Guest::take(const MatchLeft& left) {
    MatchTransport* const ended = match(left.match);
    if (ended == nullptr) return;
    ended->lose(outbox_.transport.host(), "the host has left the match, or called it off");
    if (ended == offered.get()) offered.reset();
}

}  // namespace lockstow::net::lobby
