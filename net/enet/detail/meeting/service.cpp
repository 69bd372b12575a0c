#include <lockstow/net/enet/detail/meeting/service.hpp>

namespace lockstow::net::meeting {

namespace {

constexpr Time cookie_life = std::chrono::seconds(10);
constexpr std::size_t stranger_slots = 16'384;
constexpr std::size_t least_packet_cost = 200;
/// Until it has entered again, a peer whose port has changed is told so for each packet.
constexpr std::uint64_t answers_for_an_entry = 10;

}  // namespace

Service::Service(const MeetingSettings& settings, const Seed& seed)
    : keys_(seed),
      cookie_key_(proof_of(as_bytes("cookies"), seed)),
      hash_key_(proof_of(as_bytes("addresses"), seed)),
      matches_(settings),
      strangers_(stranger_slots) {}

std::optional<Outgoing> Service::receive(const Datagram& datagram, Time now) {
    ++counters_.packets_received;
    if (datagram.bytes.empty() || datagram.bytes.size() > max_udp_payload || datagram.from.port == 0) return invalid();
    switch (static_cast<Kind>(datagram.bytes[0])) {
        case Kind::hello: return greet(datagram, now);
        case Kind::enter: return enter(datagram, now);
        case Kind::presence:
        case Kind::forward:
        case Kind::leave: return hear_visitor(datagram, now);
        default: return invalid();
    }
}

void Service::tick(Time now) {
    if (now < next_sweep_) return;
    next_sweep_ = now + std::chrono::seconds(1);
    matches_.forget_the_silent(now);
}

MeetingCounters Service::counters() const {
    MeetingCounters counters = counters_;
    matches_.count(counters);
    return counters;
}

std::optional<Outgoing> Service::greet(const Datagram& datagram, Time now) {
    ByteReader in(datagram.bytes.subspan(sizeof(Kind)));
    const auto hello = in.raw<Hello>();
    if (!in.ok()) return invalid();
    if (!may_answer(datagram.from, now)) return std::nullopt;
    if (hello.version != protocol_version) return refuse(datagram, hello.nonce, Reason::other_version);
    last_issued_ = std::max(last_issued_ + 1, static_cast<std::uint64_t>(now.count()));
    const Cookie cookie{last_issued_, cookie_proof(datagram.from, hello.nonce, last_issued_)};
    start_packet(out_, Challenge{hello.nonce, cookie, keys_.public_key});
    return Outgoing{datagram.from, out_.span(), datagram.to};
}

std::optional<Outgoing> Service::enter(const Datagram& datagram, Time now) {
    ByteReader in(datagram.bytes.subspan(sizeof(Kind)));
    const auto request = in.raw<Enter>();
    in.raw<Tag>();
    const Digest proof = cookie_proof(datagram.from, request.nonce, request.cookie.issued);
    if (!in.done() || !same_proof(proof, request.cookie.proof)) return invalid();
    if (now - Time(request.cookie.issued) > cookie_life) return invalid();

    // The key exchange is the only costly step, and only a proven address within its rate gets this far.
    if (!spend(stranger_use(datagram.from).entries, 1, matches_.limits().entries_a_second, now)) return std::nullopt;
    const std::optional<TagKeys> keys = keys_of_server(keys_, request);
    if (!keys || !check_tag(datagram.bytes, keys->to_server)) return invalid();

    const std::variant<Visitor*, Reason> outcome = matches_.admit(datagram.from, request, *keys, now);
    if (const auto* const reason = std::get_if<Reason>(&outcome)) return refuse(datagram, request.nonce, *reason);
    Visitor* const visitor = std::get<Visitor*>(outcome);
    if (visitor == nullptr) return invalid();
    visitor->server_address = datagram.to;
    return tell_news(*visitor, now);
}

std::optional<Outgoing> Service::hear_visitor(const Datagram& datagram, Time now) {
    const auto kind = static_cast<Kind>(datagram.bytes[0]);
    Visitor* const visitor = matches_.at(datagram.from);
    const std::optional<ByteSpan> body =
        visitor != nullptr ? check_tag(datagram.bytes, visitor->keys.to_server) : std::nullopt;
    if (!body) {
        if (kind == Kind::leave || datagram.bytes.size() < forward_overhead) return invalid();
        if (!may_answer(datagram.from, now)) return std::nullopt;
        invalid();
        out_.clear();
        out_.raw(Kind::unknown);
        return Outgoing{datagram.from, out_.span(), datagram.to};
    }
    visitor->heard = now;
    ByteReader in(*body);
    if (kind == Kind::leave) {
        if (in.raw<Leave>().sequence <= visitor->sequence || !in.done()) return invalid();
        matches_.remove(*visitor, now);
        return std::nullopt;
    }
    const std::size_t cost = std::max(datagram.bytes.size(), least_packet_cost);
    if (!spend(visitor->use->traffic, cost, matches_.limits().bytes_a_second, now)) return std::nullopt;
    return kind == Kind::forward ? forward(*visitor, in) : take_presence(*visitor, in, now);
}

std::optional<Outgoing> Service::take_presence(Visitor& visitor, ByteReader in, Time now) {
    const auto presence = in.raw<Presence>();
    const std::size_t size = in.rest().size();
    if (!in.ok() || size % sizeof(PeerId) != 0 || size > max_heirs * sizeof(PeerId)) return invalid();
    if (presence.sequence <= visitor.sequence) return invalid();
    visitor.sequence = presence.sequence;

    OpenMatch& match = *visitor.match;
    if (presence.hosting != 0 && match.may_host(visitor.id, now)) {
        match.host = visitor.id;
        match.heirs.clear();
        while (!in.done()) match.heirs.push_back(in.raw<PeerId>());
    } else if (match.host == visitor.id) {
        match.host = {};
    }
    return tell_news(visitor, now);
}

std::optional<Outgoing> Service::forward(const Visitor& visitor, ByteReader in) {
    const Visitor* const receiver = visitor.match->find(in.raw<Forward>().to);
    if (receiver == nullptr || receiver == &visitor) return invalid();
    start_packet(out_, Forwarded{visitor.id});
    out_.bytes(in.rest());
    add_tag(out_, receiver->keys.to_peer);
    ++counters_.packets_forwarded;
    counters_.bytes_forwarded += out_.size();
    visitor.match->bytes_forwarded += out_.size();
    return Outgoing{receiver->endpoint, out_.span(), receiver->server_address};
}

Outgoing Service::tell_news(const Visitor& visitor, Time now) {
    const OpenMatch& match = *visitor.match;
    const PeerId host = match.has_present(match.host, now) ? match.host : PeerId{};
    start_packet(out_, News{visitor.sequence, host, match.permit, visitor.endpoint.address, visitor.endpoint.port});
    add_tag(out_, visitor.keys.to_peer);
    return {visitor.endpoint, out_.span(), visitor.server_address};
}

Outgoing Service::refuse(const Datagram& request, std::uint64_t nonce, Reason reason) {
    ++counters_.refusals;
    start_packet(out_, Refusal{nonce, reason});
    return {request.from, out_.span(), request.to};
}

Digest Service::cookie_proof(const Endpoint& endpoint, std::uint64_t nonce, std::uint64_t issued) const {
    return proof_of(bytes_of(std::array<std::uint64_t, 4>{endpoint.address, endpoint.port, nonce, issued}),
                    cookie_key_);
}

Service::StrangerUse& Service::stranger_use(const Endpoint& endpoint) {
    const Digest digest = proof_of(bytes_of(endpoint.address), hash_key_);
    return strangers_[ByteReader(digest).raw<std::uint32_t>() % stranger_slots];
}

bool Service::may_answer(const Endpoint& stranger, Time now) {
    const std::uint64_t rate = answers_for_an_entry * matches_.limits().entries_a_second;
    return spend(stranger_use(stranger).answers, 1,
                 static_cast<std::uint32_t>(std::min<std::uint64_t>(rate, UINT32_MAX)), now);
}

bool Service::spend(Allowance& allowance, std::size_t cost, std::uint32_t each_second, Time now) {
    const bool allowed = allowance.spend(cost, each_second, now);
    counters_.packets_over_rate += allowed ? 0 : 1;
    return allowed;
}

std::nullopt_t Service::invalid() {
    ++counters_.packets_invalid;
    return std::nullopt;
}

}  // namespace lockstow::net::meeting
