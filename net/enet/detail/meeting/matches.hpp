#pragma once

#include <lockstow/net/enet/detail/meeting/allowance.hpp>
#include <lockstow/net/enet/detail/meeting/packets.hpp>
#include <lockstow/net/enet/meeting_server.hpp>

#include <map>
#include <variant>

namespace lockstow::net::meeting {

/// A peer that is silent for this long is forgotten, and a match with its last peer.
inline constexpr Time forget_after = std::chrono::seconds(30);
/// A host that is silent for this long is named to nobody, and may be succeeded.
inline constexpr Time absent_after = std::chrono::seconds(3);

/// What one IPv4 address holds. It is kept until its allowance is whole, so that coming back gains nothing.
struct AddressUse {
    std::uint32_t matches = 0;
    std::uint32_t peers = 0;
    Allowance traffic;
};

struct OpenMatch;

/// A peer that has proved its address, its identity and its invitation.
struct Visitor {
    PeerId id;
    OpenMatch* match = nullptr;
    AddressUse* use = nullptr;
    Endpoint endpoint;
    Address server_address = 0;  ///< the one of this machine's that it sends to
    TagKeys keys;
    std::uint64_t nonce = 0;
    std::uint64_t cookie_issued = 0;
    std::uint64_t sequence = 0;
    Time heard{};

    [[nodiscard]] bool present(Time now) const { return now - heard < absent_after; }
};

struct OpenMatch {
    PublicKey name{};
    Digest permit{};
    std::uint64_t number = 0;
    Address opened_from = 0;
    Time opened{};
    std::map<PeerId, Visitor> visitors;
    PeerId host;
    std::vector<PeerId> heirs;  ///< the players, as the latest host named them
    std::size_t most_visitors = 0;
    std::uint64_t bytes_forwarded = 0;

    [[nodiscard]] const Visitor* find(PeerId peer) const;
    [[nodiscard]] bool has_present(PeerId peer, Time now) const;
    /// A host that is present keeps its place. After it come its players, and others only if none of those is present.
    [[nodiscard]] bool may_host(PeerId peer, Time now) const;
};

/// Who is in which match, within the limits.
class Matches {
public:
    explicit Matches(MeetingSettings settings) : settings_(std::move(settings)) {}
    ~Matches();
    Matches(const Matches&) = delete;
    Matches& operator=(const Matches&) = delete;

    /// For an `Enter` whose cookie and tag are right. Null for a stale one, which gets no answer.
    std::variant<Visitor*, Reason> admit(const Endpoint& from, const Enter& enter, const TagKeys& keys, Time now);
    [[nodiscard]] Visitor* at(const Endpoint& endpoint) const;
    void remove(Visitor& visitor, Time now);
    void forget_the_silent(Time now);

    [[nodiscard]] const MeetingLimits& limits() const { return settings_.limits; }
    /// Fills in the counters of matches and peers.
    void count(MeetingCounters& counters) const;

private:
    [[nodiscard]] std::optional<Reason> check_opening(const Endpoint& from, const Enter& enter) const;
    [[nodiscard]] std::optional<Reason> check_room(const Endpoint& from, const OpenMatch* match,
                                                   const Visitor* known) const;
    [[nodiscard]] Digest permit_of(const PublicKey& match) const;
    [[nodiscard]] AddressUse use_of(Address address) const;
    OpenMatch& open(const Endpoint& from, const Enter& enter, Time now);
    void place(Visitor& visitor, const Endpoint& endpoint, Time now);
    void unplace(const Visitor& visitor);
    void log(const OpenMatch& match, const std::string& what) const;
    void log_end(const OpenMatch& match, const std::string& how, Time now) const;

    MeetingSettings settings_;
    // Ordered maps, since strangers choose the keys.
    std::map<PublicKey, OpenMatch> matches_;
    std::map<Endpoint, Visitor*> by_endpoint_;
    std::map<Address, AddressUse> addresses_;
    std::uint64_t opened_ = 0;
    Time latest_{};
};

}  // namespace lockstow::net::meeting
