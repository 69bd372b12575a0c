#include <lockstow/net/enet/detail/udp_transport.hpp>
#include <lockstow/net/enet/invitation.hpp>

namespace lockstow::net {

namespace {

/// Traffic that gives the session nothing cannot keep `receive` from returning.
constexpr int max_datagrams_a_call = 2048;
constexpr std::size_t max_unsent_bytes = std::size_t{64} << 10U;
/// What is due is sent this often even if the socket is never empty.
constexpr Time upkeep_interval = std::chrono::milliseconds(100);
/// A connection that still brings packets is not given up on an unproven word.
constexpr Time silence_before_redial = std::chrono::milliseconds(500);
/// How long the address that the player gave has to itself, before any other peer is believed about the host.
constexpr Time first_address_alone = std::chrono::seconds(1);

UdpTransport::Made open_at(Network& network, Address usual, const MatchKey& key, const EnetSettings& settings) {
    const Result<Address> address = settings.bind ? network.resolve(*settings.bind) : Result<Address>(usual);
    if (!address) return address.error();
    Result<std::unique_ptr<Socket>> socket = network.open({*address, settings.port});
    if (!socket) return socket.error();
    return std::make_unique<UdpTransport>(network, std::move(*socket), key, settings);
}

Result<Endpoint> resolve_with_port(Network& network, const std::string& text) {
    const Result<NetworkAddress> parsed = NetworkAddress::parse(text);
    if (!parsed) return parsed.error();
    const Result<Address> address = network.resolve(parsed->host);
    if (!address) return address.error();
    return Endpoint{*address, parsed->port};
}

}  // namespace

UdpTransport::UdpTransport(Network& network, std::unique_ptr<Socket> socket, const MatchKey& key,
                           const EnetSettings& settings)
    : settings_(settings),
      identity_(settings.token ? *settings.token : SeatToken::random()),
      wire_(network, std::move(socket)),
      handshakes_(wire_, identity_, key, *this),
      contacts_(wire_, handshakes_, connections_, identity_.id, settings),
      emptied_at_(wire_.now()),
      flushed_at_(wire_.now()) {}

UdpTransport::~UdpTransport() {
    contacts_.hand_over();
    for (const auto& [peer, connection] : connections_) {
        connection->flush();
        connection->close(CloseReason::closed);
    }
}

UdpTransport::Made UdpTransport::listen(Network& network, const MatchKey& key, const EnetSettings& settings) {
    Made made = open_at(network, loopback_address, key, settings);
    if (made) (*made)->begin_hosting();
    return made;
}

UdpTransport::Made UdpTransport::open_towards(Network& network, Endpoint remote, const MatchKey& key,
                                              const EnetSettings& settings) {
    return open_at(network, remote.is_loopback() ? loopback_address : 0, key, settings);
}

UdpTransport::Made UdpTransport::connect(Network& network, const std::string& host, std::uint16_t port,
                                         const MatchKey& key, const EnetSettings& settings) {
    const Result<Address> address = network.resolve(host);
    if (!address) return address.error();
    // A host that listens on every address says so as 0.0.0.0, which then means this machine.
    std::vector<Endpoint> addresses{{*address != 0 ? *address : loopback_address, port}};
    for (const std::string& text : settings.other_addresses) {
        const Result<Endpoint> other = resolve_with_port(network, text);
        if (!other) return other.error();
        addresses.push_back(*other);
    }
    Made made = open_towards(network, addresses.front(), key, settings);
    if (!made) return made;
    (*made)->search_ = Search{addresses.front()};
    for (const Endpoint one : addresses) (*made)->handshakes_.dial({{}, one}, 3 * settings.connect_timeout);
    return made;
}

void UdpTransport::meet_through(std::unique_ptr<Rendezvous> rendezvous, bool hosting) {
    wire_.use(std::move(rendezvous));
    if (hosting) return begin_hosting();
    search_ = Search{};
}

void UdpTransport::begin_hosting() {
    host_ = self();
    contacts_.set_host(host_);
}

std::optional<Route> UdpTransport::route_to(PeerId peer) const {
    const auto found = connections_.find(peer);
    return found == connections_.end() ? std::nullopt : std::optional(found->second->route());
}

std::vector<PeerRoute> UdpTransport::routes() const {
    std::vector<PeerRoute> all;
    all.reserve(connections_.size());
    for (const auto& [peer, connection] : connections_) all.push_back({peer, !connection->route().is_direct()});
    return all;
}

void UdpTransport::trust(PeerId peer) {
    trusted_.insert(peer);
    if (const auto found = connections_.find(peer); found != connections_.end()) found->second->trusted = true;
}

void UdpTransport::send(PeerId to, Channel channel, ByteSpan bytes) {
    if (const auto found = connections_.find(to); found != connections_.end())
        return found->second->send(channel, bytes);
    if (!contacts_.dial(to, settings_.connect_timeout) || channel != Channel::reliable) return;
    Unsent& unsent = unsent_[to];
    if (unsent.size == 0) unsent.until = wire_.serviced() + settings_.connect_timeout;
    unsent.size += bytes.size() + sizeof(Bytes);
    if (unsent.size <= max_unsent_bytes) unsent.messages.push_back(to_bytes(bytes));
}

std::optional<Packet> UdpTransport::receive() {
    wire_.read_clock();
    if (wire_.now() - flushed_at_ > upkeep_interval) flush();
    for (int count = 0;; ++count) {
        if (!losses_.empty()) {
            const PeerId peer = losses_.front().first;
            loss_text_ = std::move(losses_.front().second);
            losses_.pop_front();
            return Packet{peer, as_bytes(loss_text_), true};
        }
        while (reading_ != nullptr) {
            const std::optional<StreamMessage> message = reading_->next_message();
            if (!message) {
                reading_ = nullptr;
            } else if (message->is_note) {
                contacts_.take_note(*reading_, message->bytes);
                if (search_) look_for_host();
            } else {
                return Packet{reading_->peer(), message->bytes, false, waited_};
            }
        }
        const std::optional<Datagram> datagram = count < max_datagrams_a_call ? socket().receive() : std::nullopt;
        if (datagram) {
            take(*datagram);
            continue;
        }
        if (count < max_datagrams_a_call) emptied_at_ = wire_.now();
        drop_ended();
        if (wire_.rendezvous() != nullptr) follow_server();
        if (search_) look_for_host();
        flush();
        if (losses_.empty()) return std::nullopt;
    }
}

void UdpTransport::take(const Datagram& datagram) {
    Route route{datagram.from, datagram.to};
    ByteSpan packet = datagram.bytes;
    if (Rendezvous* const rendezvous = wire_.rendezvous();
        rendezvous != nullptr && datagram.from == rendezvous->server()) {
        const std::optional<Rendezvous::Forwarded> forwarded = rendezvous->receive(packet, wire_.serviced());
        if (!forwarded || !forwarded->from) return;
        route = Route::through_server(forwarded->from);
        packet = forwarded->bytes;
    } else if (wire_.is_private() || !datagram.from) {
        return;
    }
    waited_ = datagram.waited ? std::optional(std::min(*datagram.waited, wire_.now() - emptied_at_)) : std::nullopt;
    if (const std::optional<std::uint16_t> name = Cipher::name_in(packet))
        return take_sealed(route, packet, *name, wire_.now() - waited_.value_or(Time{}));
    handshakes_.receive(route, packet);
}

void UdpTransport::take_sealed(const Route& route, ByteSpan packet, std::uint16_t name, Time arrived) {
    bool name_is_known = false;
    for (const auto& [peer, connection] : connections_) {
        if (connection->name() != name) continue;
        name_is_known = true;
        if (!connection->receive(route, packet, arrived)) continue;
        reading_ = connection.get();
        return;
    }
    reading_ = handshakes_.receive_sealed(route, packet, arrived, name_is_known);
}

void UdpTransport::flush() {
    wire_.read_clock();
    flushed_at_ = wire_.now();
    if (Rendezvous* const rendezvous = wire_.rendezvous()) rendezvous->tick(wire_.serviced());
    handshakes_.flush();
    contacts_.flush();
    for (const auto& [peer, connection] : connections_) {
        connection->flush();
        if (connection->take_move()) contacts_.moved(*connection);
    }
}

void UdpTransport::drop_ended() {
    std::erase_if(unsent_, [&](const auto& entry) { return wire_.serviced() > entry.second.until; });
    std::erase_if(connections_, [&](const auto& entry) {
        Connection& connection = *entry.second;
        if (connection.silence() > settings_.timeout) connection.abandon(CloseReason::silent);
        const std::optional<CloseReason> why = connection.ended();
        if (!why) return false;
        contacts_.lost(entry.first, *why);
        losses_.emplace_back(entry.first, close_reason_text(*why));
        if (why == CloseReason::full) refused({entry.first, connection.route().address}, *why);
        return true;
    });
}

bool UdpTransport::has_room_for(PeerId peer) const {
    return connections_.size() < settings_.max_connections || connections_.contains(peer);
}

void UdpTransport::connected(std::unique_ptr<Connection> connection) {
    const PeerId peer = connection->peer();
    if (!has_room_for(peer)) connection->close(CloseReason::full);
    std::unique_ptr<Connection>& place = connections_[peer];
    // A peer that has yet to be let into a match asks again by itself, and would take a loss for a refusal.
    if (place && (peer != host_ || contacts_.is_in_match()))
        losses_.emplace_back(peer, close_reason_text(place->ended().value_or(CloseReason::replaced)));
    place = std::move(connection);
    place->trusted = trusted_.contains(peer);
    ever_connected_ = true;
    contacts_.connected(*place);
    if (const auto unsent = unsent_.extract(peer)) {
        for (const Bytes& message : unsent.mapped().messages) place->send(Channel::reliable, message);
    }
}

void UdpTransport::refused(const Callee& callee, CloseReason why) {
    if (!search_) return;
    if ((callee.peer && callee.peer == search_->wanted) || (callee.address && callee.address == search_->first))
        give_up(close_reason_text(why));
}

void UdpTransport::forgotten(std::uint16_t name) {
    for (const auto& [peer, connection] : connections_) {
        if (connection->name() == name && connection->silence() > silence_before_redial)
            contacts_.dial(peer, silence_before_redial);
    }
}

// The peer that was asked for is believed first, and then whoever names itself.
Callee UdpTransport::best_guess_at_host() const {
    const PeerId by_server = wire_.rendezvous() != nullptr ? wire_.rendezvous()->host() : PeerId{};
    Callee guess{by_server, {}};
    for (const auto& [peer, connection] : connections_) {
        const Callee named = contacts_.host_named_by(peer);
        if (!named.peer) continue;
        if (peer == by_server || (search_->first && connection->route().address == search_->first)) return named;
        if (!by_server && wire_.serviced() > first_address_alone && (!guess.peer || named.peer == peer)) guess = named;
    }
    return guess;
}

void UdpTransport::look_for_host() {
    const Callee guess = best_guess_at_host();
    search_->wanted = guess.peer;
    if (guess.peer && contacts_.host_named_by(guess.peer).peer == guess.peer) {
        host_ = guess.peer;
        contacts_.set_host(host_);
        handshakes_.stop_dialling_addresses();
        return search_.reset();
    }
    contacts_.follow(guess, first_address_alone);
    // A match that has just lost its host needs a while to notice, and to name the next.
    if (wire_.serviced() <= (guess.peer || ever_connected_ ? 3 : 1) * settings_.connect_timeout) return;
    give_up(guess.peer                      ? "the match's host does not answer"
            : wire_.rendezvous() != nullptr ? "the meeting server names no host for the match"
                                            : "no host answers at that address and port");
}

void UdpTransport::follow_server() {
    const Rendezvous& rendezvous = *wire_.rendezvous();
    if (!ever_connected_ && !rendezvous.failure().empty()) give_up(rendezvous.failure());
    // After a long outage, the host may be someone of whom the session has never heard.
    const PeerId named = rendezvous.host();
    if (host_ && host_ != self() && named && named != self() && losses_.empty() && !connections_.contains(host_))
        host_ = named;
}

void UdpTransport::give_up(std::string_view why) {
    if (std::exchange(given_up_, true)) return;
    losses_.emplace_back(host_, why);
    search_.reset();
    handshakes_.stop();
}

void UdpTransport::wait(Time time) {
    if (reading_ == nullptr && losses_.empty()) socket().wait(time);
}

void UdpTransport::close(Time time) {
    contacts_.hand_over();
    handshakes_.stop();
    search_.reset();
    wire_.read_clock();
    for (const Time end = wire_.now() + time; !connections_.empty() && wire_.now() < end;) {
        if (receive()) continue;
        for (const auto& [peer, connection] : connections_) {
            if (connection->all_arrived()) connection->close(CloseReason::closed);
        }
        wait(std::chrono::milliseconds(2));
    }
    for (const auto& [peer, connection] : connections_) connection->close(CloseReason::closed);
    reading_ = nullptr;
    connections_.clear();
    losses_.clear();
}

}  // namespace lockstow::net
