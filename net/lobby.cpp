#include <lockstow/net/detail/lobby/lobby_host.hpp>

namespace lockstow {

namespace {

Status check_lobby_settings(const LobbySettings& settings) {
    if (settings.max_peers == 0 || settings.max_peers > max_lobby_peers) {
        return Error{"max_peers must be from 1 to " + std::to_string(max_lobby_peers), ErrorCode::bad_argument};
    }
    if (settings.drop_after < std::chrono::seconds(1) || settings.drop_after > std::chrono::hours(1)) {
        return Error{"drop_after must be from a second to an hour", ErrorCode::bad_argument};
    }
    return net::lobby::check_size("the name", settings.name.size(), max_lobby_name_size);
}

}  // namespace

struct Lobby::State {
    using Tag = net::lobby::Tag;

    State(Transport& carrier, std::string content, LobbySettings chosen)
        : transport(carrier), settings(std::move(chosen)), guest(outbox, settings, now, std::move(content)) {}

    Transport& transport;
    LobbySettings settings;
    bool updated = false;
    /// From the time of the first update, to tell this lobby from an earlier one of the same peer.
    std::uint64_t nonce = 0;
    net::lobby::Outbox outbox{transport, settings.drop_after};
    const net::Time& now = outbox.courier.now();
    net::lobby::Guest guest;
    std::optional<net::lobby::Host> host;
    std::vector<LobbyNotice> notices;

    void lose(PeerId peer, const std::string& why) {
        guest.lose_in_matches(peer, why);
        if (host) return host->remove(peer, why);
        if (peer != transport.host() && peer != transport.self()) return;
        guest.end(LobbyState::cut_off, {why, ErrorCode::network});
    }

    void pass_to_match(PeerId from, ByteReader in, std::optional<std::chrono::microseconds> waited) {
        net::lobby::MatchTransport* const match = guest.match(in.raw<net::lobby::MatchId>());
        if (match == nullptr || !in.ok() || (host && host->is_barred(from))) return;
        // The lobby's list is the host's to keep. A match that has outlived the host goes by its own.
        if (!host || match->trusts(from) || guest.find(from) != nullptr) match->deliver(from, in.rest(), waited);
    }

    void turn_away_session(PeerId from, ByteSpan bytes) {
        const auto message = bytes.size() <= max_small_message_size ? net::read_message(bytes) : std::nullopt;
        if (message &&
            (std::holds_alternative<net::Hello>(*message) || std::holds_alternative<net::AskSetup>(*message))) {
            transport.send(from, Channel::reliable,
                           encoded(net::Message(net::Refused{"the host runs a lobby, which must be joined first"})));
        }
    }

    void receive(PeerId from, ByteSpan bytes, std::optional<std::chrono::microseconds> waited) {
        ByteReader in(bytes);
        const auto tag = static_cast<Tag>(in.raw<std::uint8_t>());
        if (tag == Tag::match) {
            pass_to_match(from, in, waited);
        } else if (tag == Tag::to_guest && from == transport.host()) {
            if (auto message = net::lobby::read_for_guest(in.rest())) guest.receive(std::move(*message));
        } else if (tag == Tag::to_host && host) {
            if (auto message = net::lobby::read_for_host(in.rest())) host->receive(from, std::move(*message));
        } else if (host) {
            turn_away_session(from, bytes);
        }
    }

    /// Carries out what the host's machine has said to itself.
    void settle() {
        while (!outbox.to_self.empty()) {
            const Bytes message = std::move(outbox.to_self.front());
            outbox.to_self.pop_front();
            receive(transport.self(), message, {});
        }
    }

    /// On the host, what the game asks for shows at once.
    Status apply() {
        if (!host) return {};
        guest.send_wish();
        settle();
        host->publish();
        settle();
        return {};
    }

    [[nodiscard]] Status check_open() const {
        if (guest.state == LobbyState::open) return {};
        return Error{"the lobby is not open", ErrorCode::wrong_time};
    }

    [[nodiscard]] Status check_hosting() const {
        if (transport.host() == transport.self()) return check_open();
        return Error{"only the host may do that", ErrorCode::wrong_time};
    }
};

Lobby::Lobby(Transport& transport, MatchSetup setup, LobbySettings settings)
    : state_(std::make_unique<State>(transport, setup.content, std::move(settings))) {
    State& state = *state_;
    const bool hosting = transport.host() == transport.self();
    Status usable = check_lobby_settings(state.settings);
    if (usable) usable = net::check_packet_size(transport, min_packet_size + net::lobby::match_prefix_size);
    if (usable && hosting) usable = net::lobby::check_setup(setup);
    if (!usable) {
        state.guest.end(LobbyState::refused, usable.error());
    } else if (hosting) {
        state.host.emplace(state.outbox, state.settings, state.now, state.guest, std::move(setup));
        state.guest.update();
        state.settle();
    }
}

Lobby::Lobby(Lobby&& other) noexcept = default;
Lobby& Lobby::operator=(Lobby&& other) noexcept = default;
Lobby::~Lobby() = default;

void Lobby::update(std::chrono::microseconds now) {
    State& state = *state_;
    if (!std::exchange(state.updated, true)) {
        state.nonce = hash_bytes(bytes_of(now.count()));
        if (this->state() == LobbyState::joining) state.guest.join(state.nonce);
    }
    state.outbox.courier.begin_update(now);
    for (std::optional<Packet> packet; state.outbox.courier.receive(packet);) {
        packet->lost ? state.lose(packet->from, std::string(as_text(packet->bytes)))
                     : state.receive(packet->from, packet->bytes, packet->waited);
        state.settle();
    }
    state.guest.update();
    if (state.host) state.host->update();
    state.settle();
    state.notices = std::exchange(state.guest.notices, {});
    state.outbox.courier.end_update();
}

std::span<const LobbyNotice> Lobby::notices() const { return state_->notices; }
LobbyState Lobby::state() const { return state_->guest.state; }
const Error& Lobby::reason() const { return state_->guest.reason; }
std::span<const LobbyPeer> Lobby::peers() const { return state_->guest.peers; }
const LobbyPeer* Lobby::self() const { return state_->guest.find(state_->transport.self()); }
const MatchSetup& Lobby::setup() const { return state_->guest.setup; }

std::optional<LobbyMatch> Lobby::take_match() {
    if (!state_->guest.offered) return std::nullopt;
    return LobbyMatch(std::exchange(state_->guest.offered, nullptr));
}

Status Lobby::send(ByteSpan message, std::optional<PeerId> to) {
    if (Status open = state_->check_open(); !open) return open;
    if (to && state_->guest.find(*to) == nullptr) return Error{"that peer is not in the lobby", ErrorCode::not_found};
    if (Status sent = state_->guest.say(message, to.value_or(PeerId{})); !sent) return sent;
    return state_->apply();
}

Status Lobby::choose_seats(const std::vector<Player>& seats) {
    if (Status open = state_->check_open(); !open) return open;
    net::Mask chosen = 0;
    for (const Player seat : seats) {
        if (seat.value >= setup().players) {
            return Error{"the match has no seat " + std::to_string(seat.value), ErrorCode::bad_argument};
        }
        chosen |= net::bit(seat.value);
    }
    state_->guest.wish().seats = chosen;
    state_->guest.wish().ready.reset();
    return state_->apply();
}

Status Lobby::set_choice(ByteSpan choice) {
    if (Status open = state_->check_open(); !open) return open;
    if (Status fits = net::lobby::check_size("the choice", choice.size(), max_lobby_choice_size); !fits) return fits;
    state_->guest.wish().choice = to_bytes(choice);
    return state_->apply();
}

Status Lobby::set_ready(bool ready) {
    if (Status open = state_->check_open(); !open) return open;
    state_->guest.wish().ready = ready;
    state_->guest.wish().proposal = state_->guest.proposal;
    return state_->apply();
}

void Lobby::rejoin() {
    if (state() == LobbyState::cut_off) state_->guest.join(++state_->nonce);
}

void Lobby::leave() {
    state_->guest.leave();
    if (state_->host) state_->host->close();
    state_->host.reset();
    state_->outbox.to_self.clear();
    state_->transport.flush();
}

Status Lobby::set_setup(MatchSetup setup) {
    if (Status hosting = state_->check_hosting(); !hosting) return hosting;
    if (Status fits = net::lobby::check_setup(setup); !fits) return fits;
    state_->host->set_setup(std::move(setup));
    return state_->apply();
}

bool Lobby::can_start() const { return state_->host && state_->host->is_full() && state_->host->check_ready(); }

Status Lobby::start(std::optional<Bytes> settings) {
    if (Status hosting = state_->check_hosting(); !hosting) return hosting;
    const auto first_id = static_cast<net::lobby::MatchId>(state_->nonce);
    if (Status started = state_->host->start(std::move(settings), first_id); !started) return started;
    return state_->apply();
}

Status Lobby::drop(PeerId peer) {
    if (Status hosting = state_->check_hosting(); !hosting) return hosting;
    if (peer == state_->transport.self() || state_->guest.find(peer) == nullptr) {
        return Error{"that peer is no guest of the lobby", ErrorCode::not_found};
    }
    state_->host->bar(peer);
    return state_->apply();
}

const MatchSetup& LobbyMatch::setup() const { return transport_->started().sent.setup; }
const std::vector<PeerId>& LobbyMatch::seat_owners() const { return transport_->started().seat_owners; }
std::uint32_t LobbyMatch::number() const { return transport_->started().number; }

Session LobbyMatch::play(Game& game, SessionSettings settings) const {
    const auto seats_of = [&](PeerId peer) { return std::count(seat_owners().begin(), seat_owners().end(), peer); };
    settings.seat_owners = seat_owners();
    settings.local_players = static_cast<std::uint8_t>(seats_of(transport_->self()));
    settings.players_to_start = static_cast<std::uint8_t>(setup().players - seats_of(PeerId{}));
    Session session(game, setup(), *transport_, std::move(settings));
    session.kept_transport_ = transport_;
    return session;
}

}  // namespace lockstow
