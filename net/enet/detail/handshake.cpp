#include <lockstow/net/enet/detail/handshake.hpp>
#include <lockstow/net/enet/detail/old_protocol.hpp>

namespace lockstow::net {

namespace {

constexpr std::uint8_t transport_version = 2;
constexpr std::array<char, 7> knock_mark{'l', 's', 't', 'o', 'w', 'u', 'd'};

constexpr Time dial_interval = std::chrono::milliseconds(150);
constexpr Time eager_dialling = std::chrono::seconds(5);
constexpr Time slow_dial_interval = std::chrono::milliseconds(400);
/// A host that leaves knocks unanswered for this long may be of version 1.
constexpr Time old_host_suspected = std::chrono::milliseconds(500);
constexpr int hellos_a_cookie = 6;
constexpr Time cookie_period = std::chrono::seconds(10);
constexpr Time answer_life = std::chrono::seconds(5);
constexpr Time giving_way = std::chrono::seconds(1);
constexpr std::size_t max_answered = 64;
constexpr std::size_t max_dials = 1024;

}  // namespace

/// A packet's first byte. Sealed packets have 0x40 to 0x7F, and the requests of version 1 have more.
enum class Handshakes::Step : std::uint8_t { knock = 1, cookie, hello, welcome, refusal, forgotten };

/// Every later version must begin its knock alike, and understand a refusal.
struct Handshakes::Knock {
    Step step = Step::knock;
    std::array<char, 7> mark = knock_mark;
    std::uint8_t version = transport_version;
    Nonce nonce{};
    std::array<std::uint8_t, 8> padding{};
};
struct Handshakes::Cookie {
    Step step = Step::cookie;
    Nonce nonce{};
    Proof cookie{};
};
struct Handshakes::Hello {
    Step step = Step::hello;
    Nonce nonce{};
    Proof cookie{};
    PublicKeys keys;
    Proof proof{};
};
struct Handshakes::Welcome {
    Step step = Step::welcome;
    Nonce nonce{};
    PublicKeys keys;
    Proof proof{};
};
struct Handshakes::Refusal {
    Step step = Step::refusal;
    Nonce nonce{};
    CloseReason why = CloseReason::closed;
};
struct Handshakes::Forgotten {
    Step step = Step::forgotten;
    std::array<std::uint8_t, 2> name{};
};

Handshakes::Handshakes(Wire& wire, const Identity& identity, const MatchKey& key, Owner& owner)
    : wire_(wire), identity_(identity), key_(key), owner_(owner) {
    static_assert(sizeof(Cookie) <= sizeof(Knock) && sizeof(Welcome) <= sizeof(Hello));
    randombytes_buf(cookie_key_.data(), cookie_key_.size());
}

void Handshakes::dial(const Callee& callee, Time time) {
    const Time now = wire_.serviced();
    for (Dial& dial : dials_) {
        if (dial.callee.peer != callee.peer || (!callee.peer && dial.callee.address != callee.address)) continue;
        dial.callee = callee;
        dial.until = std::max(dial.until, now + time);
        return;
    }
    if (stopped_ || dials_.size() >= max_dials) return;
    Dial& dial = dials_.emplace_back(Dial{callee, {}, now, now + time, now});
    randombytes_buf(dial.nonce.data(), dial.nonce.size());
}

void Handshakes::stop_dialling_addresses() {
    dials_.remove_if([](const Dial& dial) { return !dial.callee.peer; });
}

void Handshakes::stop() {
    stopped_ = true;
    dials_.clear();
    answered_.clear();
}

void Handshakes::flush() {
    const Time now = wire_.serviced();
    while (!answered_.empty() && now > answered_.front().until) answered_.pop_front();
    if (dials_.empty()) return;
    dials_.remove_if([&](const Dial& dial) { return now > dial.until; });
    for (Dial& dial : dials_) {
        if (now >= dial.send_at) send_next(dial);
    }
}

void Handshakes::send_next(Dial& dial) {
    const Time age = wire_.serviced() - dial.began;
    dial.send_at =
        wire_.serviced() + (age < eager_dialling || dial.hellos_left > 0 ? dial_interval : slow_dial_interval);
    if (dial.hellos_left > 0) {
        --dial.hellos_left;
        if (!dial.ephemeral) dial.ephemeral = Identity::ephemeral();
        Hello hello{
            .nonce = dial.nonce, .cookie = dial.cookie, .keys = {identity_.public_key, dial.ephemeral->public_key}};
        hello.proof = proof_for(hello);
        return wire_.send(dial.route, bytes_of(hello));
    }
    const Knock knock{.nonce = dial.nonce};
    const Callee& callee = dial.callee;
    if (callee.address) wire_.send({callee.address}, bytes_of(knock));
    if (callee.peer && wire_.rendezvous() != nullptr) wire_.send(Route::through_server(callee.peer), bytes_of(knock));
    if (!callee.peer && !dial.ephemeral && age >= old_host_suspected)
        wire_.send({callee.address}, old_protocol::request(ByteReader(dial.nonce).raw<std::uint32_t>()));
}

Handshakes::Dial* Handshakes::find_dial(const Nonce& nonce) {
    const auto found =
        std::find_if(dials_.begin(), dials_.end(), [&](const Dial& dial) { return dial.nonce == nonce; });
    return found == dials_.end() ? nullptr : &*found;
}

bool Handshakes::is_to(const Dial& dial, PeerId peer, const Route& route) {
    return dial.callee.peer ? dial.callee.peer == peer : dial.callee.address == route.address;
}

Proof Handshakes::cookie_for(const Route& route, const Nonce& nonce, std::int64_t periods_ago) const {
    const std::array<std::uint64_t, 5> facts{
        route.address.address, route.address.port, route.forwarded_to.value, ByteReader(nonce).raw<std::uint64_t>(),
        static_cast<std::uint64_t>(wire_.serviced() / cookie_period - periods_ago)};
    return proof_of(bytes_of(facts), cookie_key_);
}

Proof Handshakes::proof_for(const Hello& hello) const {
    return proof_of(bytes_of(hello).first(sizeof hello - sizeof hello.proof), key_.bytes);
}

void Handshakes::refuse(const Route& route, const Nonce& nonce, CloseReason why) {
    wire_.send(route, bytes_of(Refusal{.nonce = nonce, .why = why}));
}

void Handshakes::receive(const Route& route, ByteSpan packet) {
    if (packet.empty() || stopped_) return;
    ByteReader in(packet);
    const auto take_whole = [&](const auto& body) {
        if (in.done()) take(route, body);
    };
    switch (static_cast<Step>(packet[0])) {
        case Step::knock:
            if (const auto knock = in.raw<Knock>(); in.ok()) take(route, knock);
            return;
        case Step::cookie: return take_whole(in.raw<Cookie>());
        case Step::hello: return take_whole(in.raw<Hello>());
        case Step::welcome: return take_whole(in.raw<Welcome>());
        case Step::refusal: return take_whole(in.raw<Refusal>());
        case Step::forgotten: return take_whole(in.raw<Forgotten>());
        default: return take_old_protocol(route, packet);
    }
}

void Handshakes::take(const Route& route, const Knock& knock) {
    if (knock.mark != knock_mark) return;
    if (knock.version != transport_version) return refuse(route, knock.nonce, CloseReason::other_version);
    wire_.send(route, bytes_of(Cookie{.nonce = knock.nonce, .cookie = cookie_for(route, knock.nonce, 0)}));
}

void Handshakes::take(const Route& route, const Cookie& cookie) {
    Dial* const dial = find_dial(cookie.nonce);
    if (dial == nullptr || dial->hellos_left > 0) return;
    // A machine with two addresses may answer from the other.
    dial->route = route.is_direct() ? Route{dial->callee.address} : Route::through_server(dial->callee.peer);
    if (!dial->route.address && !dial->route.forwarded_to) return;
    dial->cookie = cookie.cookie;
    dial->hellos_left = hellos_a_cookie;
    send_next(*dial);
}

void Handshakes::take(const Route& route, const Hello& hello) {
    if (!same_proof(hello.cookie, cookie_for(route, hello.nonce, 0)) &&
        !same_proof(hello.cookie, cookie_for(route, hello.nonce, 1))) {
        return;
    }
    if (!same_proof(hello.proof, proof_for(hello))) return refuse(route, hello.nonce, CloseReason::wrong_key);
    const PeerId peer = peer_id_of(hello.keys.lasting);
    if (peer == identity_.id) return refuse(route, hello.nonce, CloseReason::own_token);
    if (!owner_.has_room_for(peer)) return refuse(route, hello.nonce, CloseReason::full);
    if ((!route.is_direct() && route.forwarded_to != peer) || !give_way_to(peer, route)) return;
    for (const Answered& earlier : answered_) {
        if (earlier.their_ephemeral == hello.keys.ephemeral) return wire_.send(route, earlier.welcome);
    }
    const Identity ephemeral = Identity::ephemeral();
    const std::optional<Cipher> cipher = Cipher::agree(identity_, ephemeral, hello.keys, key_, false);
    if (!cipher) return;
    const Welcome welcome{
        .nonce = hello.nonce, .keys = {identity_.public_key, ephemeral.public_key}, .proof = cipher->proof()};
    if (answered_.size() == max_answered) answered_.pop_front();
    answered_.push_back({std::make_unique<Connection>(wire_, peer, *cipher, route, false), hello.keys.ephemeral,
                         to_bytes(bytes_of(welcome)), wire_.serviced() + answer_life});
    wire_.send(route, bytes_of(welcome));
}

// When two peers dial each other, only one dial may succeed. If both have got as far as a hello, the lower id's does.
bool Handshakes::give_way_to(PeerId peer, const Route& route) {
    for (const Dial& dial : dials_) {
        if (is_to(dial, peer, route) && dial.hellos_left > 0 && identity_.id < peer) return false;
    }
    for (Dial& dial : dials_) {
        if (!is_to(dial, peer, route)) continue;
        randombytes_buf(dial.nonce.data(), dial.nonce.size());
        dial.ephemeral.reset();
        dial.hellos_left = 0;
        dial.send_at = wire_.serviced() + giving_way;
    }
    return true;
}

void Handshakes::take(const Route& /*route*/, const Welcome& welcome) {
    const Dial* const dial = find_dial(welcome.nonce);
    const PeerId peer = peer_id_of(welcome.keys.lasting);
    if (dial == nullptr || !dial->ephemeral || !is_to(*dial, peer, dial->route) || peer == identity_.id) return;
    const std::optional<Cipher> cipher = Cipher::agree(identity_, *dial->ephemeral, welcome.keys, key_, true);
    if (!cipher || !same_proof(cipher->proof(), welcome.proof)) return;
    finish(std::make_unique<Connection>(wire_, peer, *cipher, dial->route, true));
}

void Handshakes::take(const Route& /*route*/, const Refusal& refusal) {
    Dial* const dial = find_dial(refusal.nonce);
    if (dial == nullptr) return;
    dial->hellos_left = 0;
    dial->send_at = wire_.serviced() + giving_way;
    owner_.refused(Callee(dial->callee), refusal.why);
}

void Handshakes::take(const Route& /*route*/, const Forgotten& forgotten) {
    owner_.forgotten(ByteReader(forgotten.name).raw<std::uint16_t>());
}

void Handshakes::take_old_protocol(const Route& route, ByteSpan packet) {
    if (const auto refusal = old_protocol::refusal_of(packet)) return wire_.send(route, *refusal);
    for (const Dial& dial : dials_) {
        const auto withdrawal = old_protocol::withdrawal_after(packet, ByteReader(dial.nonce).raw<std::uint32_t>());
        if (!withdrawal) continue;
        wire_.send(route, *withdrawal);
        return owner_.refused(Callee(dial.callee), CloseReason::older_version);
    }
}

Connection* Handshakes::receive_sealed(const Route& route, ByteSpan packet, Time arrived, bool name_is_known) {
    const std::uint16_t name = Cipher::name_in(packet).value_or(0);
    for (auto answered = answered_.begin(); answered != answered_.end(); ++answered) {
        Connection* const connection = answered->connection.get();
        name_is_known |= connection->name() == name;
        if (!connection->receive(route, packet, arrived)) continue;
        std::unique_ptr<Connection> proven = std::move(answered->connection);
        answered_.erase(answered);
        finish(std::move(proven));
        return connection;
    }
    if (!name_is_known && !stopped_) {
        const Forgotten forgotten{.name = {static_cast<std::uint8_t>(name), static_cast<std::uint8_t>(name >> 8U)}};
        wire_.send(route, bytes_of(forgotten));
    }
    return nullptr;
}

void Handshakes::finish(std::unique_ptr<Connection> connection) {
    dials_.remove_if([&](const Dial& dial) { return is_to(dial, connection->peer(), connection->route()); });
    owner_.connected(std::move(connection));
}

}  // namespace lockstow::net
