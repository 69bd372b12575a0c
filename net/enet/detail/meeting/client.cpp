#include <lockstow/net/enet/detail/meeting/client.hpp>

namespace lockstow::net::meeting {

namespace {

static_assert(forward_overhead <= max_forwarding_overhead);

/// Keeps the NAT open, and the host's place.
constexpr Time presence_period = std::chrono::seconds(1);
constexpr Time retry_period = std::chrono::milliseconds(200);
/// A server that has been silent for this long is asked only once in each `presence_period`.
constexpr Time hurry_time = std::chrono::seconds(5);
/// Most refusals may pass: a restarted server has yet to hear of the match, or still counts a host that has crashed.
constexpr Time refusal_patience = std::chrono::seconds(4);

std::string_view refusal_text(Reason reason) {
    switch (reason) {
        case Reason::other_version: return "the meeting server speaks another version of the protocol";
        case Reason::wrong_secret: return "the meeting server's secret is missing or wrong";
        case Reason::no_match: return "the meeting server has no match for this invitation: it may be over";
        case Reason::has_host: return "a match with this key is already open on the meeting server";
        case Reason::replaced: return "another program has entered the match with this seat token";
        case Reason::match_full: return "the meeting server allows no more peers in this match";
        case Reason::server_full: return "the meeting server is full";
        case Reason::address_full: return "the meeting server allows no more matches or peers from this address";
    }
    return "the meeting server refuses this peer";
}

}  // namespace

Client::Client(Socket& socket, const Identity& identity, const Settings& settings)
    : socket_(socket),
      identity_(identity),
      invitation_(settings.invitation),
      server_(settings.server),
      patience_(settings.patience),
      match_(match_key_pair(invitation_.key, invitation_.private_addresses)),
      intent_(settings.opens_match ? Intent::host : Intent::join),
      hosting_(settings.opens_match) {
    if (settings.secret) permit_ = permit_for(match_.public_key, *settings.secret);
}

Client::~Client() {
    if (!keys_) return;
    start_packet(out_, Leave{++sequence_});
    send_tagged();
}

void Client::tick(Time now) {
    if (now < next_send_) return;
    next_send_ = now + (admitted() && now - heard_ > hurry_time ? presence_period : retry_period);
    if (!entering_) {
        start_packet(out_, Presence{++sequence_, hosting_ ? 1U : 0U});
        for (std::size_t i = 0; hosting_ && i < heirs_.size(); ++i) out_.raw(heirs_[i]);
        return send_tagged();
    }
    if (!admitted() && now >= patience_) {
        failure_ = refusal_ ? std::string(refusal_text(*refusal_))
                            : "no meeting server answers at " + invitation_.server.text();
    }
    next_hello_ = now + retry_period;
    start_packet(out_, Hello{nonce_});
    socket_.send(server_, out_.span(), 0);
}

std::optional<Rendezvous::Forwarded> Client::receive(ByteSpan datagram, Time now) {
    ByteReader in(datagram);
    const auto kind = in.raw<Kind>();
    if (kind == Kind::challenge && entering_) take_challenge(in);
    if (kind == Kind::refusal && entering_) take_refusal(in, now);
    // Anyone could forge this, but entering again disturbs nothing.
    if (kind == Kind::unknown && !std::exchange(entering_, true)) next_send_ = next_hello_;
    if (!keys_ || (kind != Kind::news && kind != Kind::forwarded)) return std::nullopt;

    const std::optional<ByteSpan> body = check_tag(datagram, keys_->to_peer);
    if (!body) return std::nullopt;
    in = ByteReader(*body);
    if (kind == Kind::news) {
        take_news(in, now);
        return std::nullopt;
    }
    const PeerId from = in.raw<meeting::Forwarded>().from;
    return from ? std::optional(Forwarded{from, in.rest()}) : std::nullopt;
}

void Client::forward(PeerId to, ByteSpan packet) {
    if (!admitted()) return;
    start_packet(out_, Forward{to});
    out_.bytes(packet);
    send_tagged();
}

void Client::set_hosting(bool hosting) {
    if (std::exchange(hosting_, hosting) == hosting) return;
    if (!hosting && host_ == identity_.id) host_ = {};
    next_send_ = {};
}

void Client::set_players(std::span<const PeerId> players) {
    const std::span<const PeerId> named = players.first(std::min(players.size(), max_heirs));
    heirs_.assign(named.begin(), named.end());
    if (hosting_) next_send_ = {};
}

void Client::take_challenge(ByteReader in) {
    const auto challenge = in.raw<Challenge>();
    if (!in.done() || challenge.nonce != nonce_) return;
    if (!keys_ || challenge.server != server_key_) {
        const std::optional<TagKeys> keys = keys_of_peer(match_, identity_, challenge.server, nonce_);
        if (!keys) return;
        keys_ = keys;
        server_key_ = challenge.server;
    }
    start_packet(
        out_, Enter{nonce_, ++sequence_, challenge.cookie, match_.public_key, identity_.public_key, permit_, intent_});
    send_tagged();
}

void Client::take_refusal(ByteReader in, Time now) {
    const auto refusal = in.raw<Refusal>();
    if (!in.done() || refusal.nonce != nonce_) return;
    refusal_ = refusal.reason;
    const bool lasts = refusal.reason == Reason::other_version || refusal.reason == Reason::wrong_secret;
    if (lasts || now - heard_ >= refusal_patience) failure_ = refusal_text(refusal.reason);
}

void Client::take_news(ByteReader in, Time now) {
    const auto news = in.raw<News>();
    const Endpoint seen{news.address, static_cast<std::uint16_t>(news.port)};
    if (!in.done() || news.sequence <= answered_ || !seen) return;
    answered_ = news.sequence;
    heard_ = now;
    own_address_ = seen;
    permit_ = news.permit;
    intent_ = Intent::resume;
    refusal_.reset();
    failure_.clear();
    if (news.host && (hosting_ || news.host != identity_.id)) host_ = news.host;

    // A server that has just let a host in may not know that it is one, or who its heirs are.
    const bool settled = news.host && hosting_ == (news.host == identity_.id);
    if (std::exchange(entering_, false) && hosting_) {
        next_send_ = now;
    } else if (settled && next_send_ > now) {
        next_send_ = now + presence_period;
    }
}

void Client::send_tagged() {
    add_tag(out_, keys_->to_server);
    socket_.send(server_, out_.span(), 0);
}

}  // namespace lockstow::net::meeting
