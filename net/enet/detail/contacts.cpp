#include <lockstow/net/enet/detail/contacts.hpp>

namespace lockstow::net {

namespace {

constexpr std::size_t max_contacts = 1024;
/// A player who has fallen silent is dialled for this long, since a NAT here would not let its own dials in.
constexpr Time search_time = std::chrono::minutes(5);
constexpr Time hearsay_silence = std::chrono::seconds(1);
constexpr Address first_multicast_address = 0xE0000000;

void send_note(Connection& to, Note kind, PeerId peer, Endpoint address) {
    ByteWriter out;
    out.raw(kind);
    out.raw(peer.value);
    // Another machine's loopback address leads nowhere.
    const bool is_near = !to.route().is_direct() || to.route().address.is_loopback();
    write_endpoint(out, address.is_loopback() && !is_near ? Endpoint{} : address);
    to.send_note(out.span());
}

}  // namespace

Contacts::Contacts(Wire& wire, Handshakes& handshakes, const Connections& connections, PeerId self,
                   const EnetSettings& settings)
    : wire_(wire),
      handshakes_(handshakes),
      connections_(connections),
      self_(self),
      introduces_(settings.introduce_players),
      connect_timeout_(settings.connect_timeout) {}

bool Contacts::plays(PeerId peer) const { return std::find(players_.begin(), players_.end(), peer) != players_.end(); }

PeerId Contacts::successor() const { return host_ == self_ && players_.size() > 1 ? players_[1] : PeerId{}; }

Endpoint Contacts::address_of(PeerId peer) const {
    const auto found = contacts_.find(peer);
    return found == contacts_.end() ? Endpoint{} : found->second.address;
}

bool Contacts::may_introduce() const { return introduces_ && wire_.rendezvous() == nullptr; }

Contacts::Contact& Contacts::contact(PeerId peer) {
    if (contacts_.size() >= max_contacts + connections_.size()) {
        std::erase_if(contacts_, [&](const auto& entry) {
            return entry.first != host_ && !plays(entry.first) && !connections_.contains(entry.first);
        });
    }
    return contacts_[peer];
}

void Contacts::set_host(PeerId peer) {
    const bool hosted = host_ == self_;
    host_ = peer;
    changed_ = true;
    if (wire_.rendezvous() != nullptr && (hosted || host_ == self_)) wire_.rendezvous()->set_hosting(host_ == self_);
    if (host_ != self_) return;
    for (auto& [other, known] : contacts_) {
        if (std::exchange(known.watches, false) && !connections_.contains(other)) dial(other, 3 * connect_timeout_);
    }
}

void Contacts::set_players(std::span<const PeerId> peers) {
    players_.assign(peers.begin(), peers.end());
    for (const PeerId peer : peers) contact(peer).has_played = true;
    // Once the match is over, no next host has anything for the spectators.
    for (auto& [peer, known] : contacts_) known.watches &= !peers.empty();
    if (wire_.rendezvous() != nullptr) wire_.rendezvous()->set_players(peers);
    changed_ = true;
}

void Contacts::connected(const Connection& connection) {
    exchanges_[connection.peer()] = {};
    moved(connection);
}

void Contacts::moved(const Connection& connection) {
    if (connection.route().is_direct()) contact(connection.peer()).address = connection.route().address;
    changed_ = true;
}

void Contacts::lost(PeerId peer, CloseReason why) {
    exchanges_.erase(peer);
    changed_ = true;
    if (why == CloseReason::silent && contact(peer).has_played && plays(self_)) dial(peer, search_time);
}

bool Contacts::dial(PeerId peer, Time time) {
    const Endpoint address = address_of(peer);
    if (!peer || peer == self_ || (!address && wire_.rendezvous() == nullptr)) return false;
    handshakes_.dial({peer, address}, time);
    return true;
}

Callee Contacts::host_named_by(PeerId peer) const {
    const auto found = exchanges_.find(peer);
    return found == exchanges_.end() ? Callee{} : found->second.named_host;
}

void Contacts::follow(const Callee& host, Time time) {
    if (connections_.contains(host.peer)) return;
    learn(host.peer, host.address);
    dial(host.peer, time);
}

std::vector<Endpoint> Contacts::player_addresses() const {
    std::vector<Endpoint> addresses;
    for (const PeerId peer : players_) {
        if (const Endpoint address = address_of(peer)) addresses.push_back(address);
    }
    return addresses;
}

void Contacts::learn(PeerId peer, Endpoint address) {
    if (!address || peer == self_) return;
    if (const auto connection = connections_.find(peer); connection != connections_.end()) {
        connection->second->suggest(address);
        // A route that works is better than hearsay, which may be from another network.
        if (address_of(peer) && connection->second->silence() < hearsay_silence) return;
    }
    contact(peer).address = address;
}

void Contacts::take_note(Connection& from, ByteSpan note) {
    ByteReader in(note);
    const auto kind = static_cast<Note>(in.raw<std::uint8_t>());
    const PeerId peer{in.raw<std::uint64_t>()};
    Endpoint address = read_endpoint(in);
    if (!in.done()) return from.close(CloseReason::misbehaved);
    const Endpoint source = from.route().is_direct() ? from.route().address : wire_.rendezvous()->server();
    if (wire_.is_private() || address.address >= first_multicast_address ||
        (address.is_loopback() && !source.is_loopback())) {
        address = {};
    }

    Exchange& exchange = exchanges_[from.peer()];
    if (kind == Note::host) exchange.named_host = {peer, address};
    if (peer == from.peer()) {
        if (kind != Note::player && kind != Note::own_network) return;
        exchange.offered[kind == Note::player ? 0 : 1] = address;
        changed_ = true;
    } else if (from.peer() == host_ || plays(from.peer())) {
        learn(peer, address);
        if (kind == Note::spectator) contact(peer).watches = static_cast<bool>(address);
        if (kind == Note::newcomer && !connections_.contains(peer)) dial(peer, connect_timeout_);
    }
}

void Contacts::tell(Connection& to, Note kind, PeerId peer, Endpoint address) {
    auto& told = exchanges_[to.peer()].told;
    if (address && std::exchange(told[{kind, peer}], address) != address) send_note(to, kind, peer, address);
}

void Contacts::tell_host(Connection& to) {
    const Callee host{host_, may_introduce() && to.peer() != host_ ? address_of(host_) : Endpoint{}};
    if (std::exchange(exchanges_[to.peer()].told_host, host) != host)
        send_note(to, Note::host, host.peer, host.address);
}

void Contacts::introduce_others(Connection& to) {
    const bool hosting = host_ == self_;
    if (hosting ? !plays(to.peer()) : to.peer() != host_) return;
    for (const auto& [peer, connection] : connections_) {
        const Endpoint address = connection->route().address;
        if (peer == to.peer()) continue;
        if (plays(peer)) {
            tell(to, Note::player, peer, address);
        } else if (!hosting || to.peer() == successor()) {
            tell(to, hosting ? Note::spectator : Note::newcomer, peer, address);
        }
    }
    std::erase_if(exchanges_[to.peer()].told, [&](const auto& entry) {
        const auto [kind, peer] = entry.first;
        if (connections_.contains(peer)) return false;
        if (kind == Note::spectator) send_note(to, kind, peer, {});
        return true;
    });
}

void Contacts::swap_own_addresses(Connection& with) {
    if (!introduces_ || wire_.is_private() || !own_address_ || !plays(self_) || !plays(with.peer())) return;
    const Socket& socket = wire_.socket();
    const Endpoint inner{socket.address_towards(wire_.rendezvous()->server()), socket.local().port};
    tell(with, Note::player, self_, own_address_);
    if (inner != own_address_) tell(with, Note::own_network, self_, inner);
    for (Endpoint& offered : exchanges_[with.peer()].offered) with.suggest(std::exchange(offered, {}));
}

void Contacts::flush() {
    if (const Rendezvous* const rendezvous = wire_.rendezvous()) {
        changed_ |= std::exchange(own_address_, rendezvous->own_address()) != rendezvous->own_address();
    }
    if (!std::exchange(changed_, false)) return;
    for (const auto& [peer, connection] : connections_) {
        tell_host(*connection);
        if (may_introduce()) introduce_others(*connection);
        swap_own_addresses(*connection);
    }
}

void Contacts::hand_over() {
    if (!may_introduce() || !successor()) return;
    for (const auto& [peer, connection] : connections_) {
        if (!plays(peer)) send_note(*connection, Note::host, successor(), address_of(successor()));
    }
}

}  // namespace lockstow::net
