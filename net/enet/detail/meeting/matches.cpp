#include <lockstow/net/enet/detail/meeting/matches.hpp>

namespace lockstow::net::meeting {

const Visitor* OpenMatch::find(PeerId peer) const {
    const auto found = visitors.find(peer);
    return found != visitors.end() ? &found->second : nullptr;
}

bool OpenMatch::has_present(PeerId peer, Time now) const {
    const Visitor* const visitor = find(peer);
    return visitor != nullptr && visitor->present(now);
}

bool OpenMatch::may_host(PeerId peer, Time now) const {
    if (has_present(host, now)) return peer == host;
    return std::find(heirs.begin(), heirs.end(), peer) != heirs.end() || peer == host ||
           std::none_of(heirs.begin(), heirs.end(), [&](PeerId heir) { return has_present(heir, now); });
}

Matches::~Matches() {
    for (const auto& [name, match] : matches_) log_end(match, "still open", std::max(latest_, match.opened));
}

std::variant<Visitor*, Reason> Matches::admit(const Endpoint& from, const Enter& enter, const TagKeys& keys, Time now) {
    const PeerId id = peer_id_of(enter.identity);
    const auto found = matches_.find(enter.match);
    OpenMatch* match = found != matches_.end() ? &found->second : nullptr;
    const Visitor* const known = match != nullptr ? match->find(id) : nullptr;
    const bool restarted = known != nullptr && known->nonce != enter.nonce;

    if (known != nullptr && enter.cookie.issued < known->cookie_issued) return nullptr;
    if (restarted && enter.intent == Intent::resume) return Reason::replaced;
    if (match == nullptr) {
        if (const std::optional<Reason> reason = check_opening(from, enter)) return *reason;
    } else if (enter.intent == Intent::host && !match->may_host(id, now)) {
        return Reason::has_host;
    }
    if (const std::optional<Reason> reason = check_room(from, match, known)) return *reason;

    if (match == nullptr) match = &open(from, enter, now);
    Visitor& visitor = match->visitors[id];
    if (known != nullptr) unplace(visitor);
    if (known == nullptr || restarted) {
        visitor = {.id = id, .match = match, .keys = keys, .nonce = enter.nonce};
        if (match->host == id) match->host = {};
    }
    visitor.cookie_issued = enter.cookie.issued;
    visitor.sequence = std::max(visitor.sequence, enter.sequence);
    visitor.heard = now;
    place(visitor, from, now);
    if (enter.intent == Intent::host) match->host = id;
    match->most_visitors = std::max(match->most_visitors, match->visitors.size());
    return &visitor;
}

std::optional<Reason> Matches::check_opening(const Endpoint& from, const Enter& enter) const {
    if (enter.intent != Intent::host && enter.intent != Intent::resume) return Reason::no_match;
    if (settings_.secret && !same_proof(enter.permit, permit_of(enter.match))) return Reason::wrong_secret;
    if (matches_.size() >= limits().matches) return Reason::server_full;
    if (use_of(from.address).matches >= limits().matches_for_an_address) return Reason::address_full;
    return std::nullopt;
}

std::optional<Reason> Matches::check_room(const Endpoint& from, const OpenMatch* match, const Visitor* known) const {
    if (known == nullptr && by_endpoint_.size() >= limits().peers) return Reason::server_full;
    if (known == nullptr && match != nullptr && match->visitors.size() >= limits().peers_in_a_match)
        return Reason::match_full;
    const bool counted = known != nullptr && known->endpoint.address == from.address;
    if (!counted && use_of(from.address).peers >= limits().peers_at_an_address) return Reason::address_full;
    return std::nullopt;
}

Digest Matches::permit_of(const PublicKey& match) const {
    return settings_.secret ? permit_for(match, *settings_.secret) : Digest{};
}

AddressUse Matches::use_of(Address address) const {
    const auto found = addresses_.find(address);
    return found != addresses_.end() ? found->second : AddressUse{};
}

OpenMatch& Matches::open(const Endpoint& from, const Enter& enter, Time now) {
    OpenMatch& match = matches_[enter.match];
    match = {enter.match, permit_of(enter.match), ++opened_, from.address, now};
    ++addresses_[from.address].matches;
    log(match, enter.intent == Intent::host ? "opened" : "opened again by one of its peers");
    return match;
}

// A NAT may give a port that one peer had to another. The first can then no longer be reached there.
void Matches::place(Visitor& visitor, const Endpoint& endpoint, Time now) {
    if (Visitor* const earlier = at(endpoint)) remove(*earlier, now);
    visitor.endpoint = endpoint;
    visitor.use = &addresses_[endpoint.address];
    ++visitor.use->peers;
    by_endpoint_[endpoint] = &visitor;
}

void Matches::unplace(const Visitor& visitor) {
    by_endpoint_.erase(visitor.endpoint);
    --visitor.use->peers;
}

Visitor* Matches::at(const Endpoint& endpoint) const {
    const auto found = by_endpoint_.find(endpoint);
    return found != by_endpoint_.end() ? found->second : nullptr;
}

void Matches::remove(Visitor& visitor, Time now) {
    OpenMatch& match = *visitor.match;
    unplace(visitor);
    match.visitors.erase(match.visitors.find(visitor.id));
    if (!match.visitors.empty()) return;
    log_end(match, "closed", now);
    --addresses_[match.opened_from].matches;
    matches_.erase(matches_.find(match.name));
}

void Matches::forget_the_silent(Time now) {
    latest_ = now;
    for (auto next = by_endpoint_.begin(); next != by_endpoint_.end();) {
        Visitor& visitor = *(next++)->second;
        if (now - visitor.heard >= forget_after) remove(visitor, now);
    }
    std::erase_if(addresses_, [&](const auto& entry) {
        const AddressUse& use = entry.second;
        return use.matches == 0 && use.peers == 0 && use.traffic.is_whole(now);
    });
}

void Matches::count(MeetingCounters& counters) const {
    counters.matches = matches_.size();
    counters.peers = by_endpoint_.size();
    counters.matches_opened = opened_;
}

void Matches::log(const OpenMatch& match, const std::string& what) const {
    if (settings_.log) settings_.log("match " + std::to_string(match.number) + " " + what);
}

void Matches::log_end(const OpenMatch& match, const std::string& how, Time now) const {
    log(match, how + " after " + std::to_string((now - match.opened) / std::chrono::seconds(1)) +
                   " s: " + std::to_string(match.most_visitors) + (match.most_visitors == 1 ? " peer, " : " peers, ") +
                   std::to_string(match.bytes_forwarded) + " bytes forwarded");
}

}  // namespace lockstow::net::meeting
