#pragma once

#include <lockstow/net/enet/detail/meeting/matches.hpp>

namespace lockstow::net::meeting {

struct Outgoing {
    Endpoint to;
    ByteSpan bytes;
    Address from = 0;  ///< as for `Socket::send`
};

/// A meeting server without its socket and clock. Each packet that comes in makes at most one go out. Times are since
/// it was made.
class Service {
public:
    /// Random unless a test needs to repeat itself.
    using Seed = std::array<std::uint8_t, crypto_scalarmult_SCALARBYTES>;

    explicit Service(const MeetingSettings& settings, const Seed& seed = random_value<Seed>());

    /// The result's bytes are valid until the next call.
    std::optional<Outgoing> receive(const Datagram& datagram, Time now);
    /// Call it at least once a second.
    void tick(Time now);
    [[nodiscard]] MeetingCounters counters() const;

private:
    /// Strangers get no memory of their own: addresses share these by a secret hash.
    struct StrangerUse {
        Allowance answers;
        Allowance entries;  ///< spent only with a cookie, so that a forged sender cannot use it up
    };

    std::optional<Outgoing> greet(const Datagram& datagram, Time now);
    std::optional<Outgoing> enter(const Datagram& datagram, Time now);
    std::optional<Outgoing> hear_visitor(const Datagram& datagram, Time now);
    std::optional<Outgoing> take_presence(Visitor& visitor, ByteReader in, Time now);
    std::optional<Outgoing> forward(const Visitor& visitor, ByteReader in);
    Outgoing tell_news(const Visitor& visitor, Time now);
    Outgoing refuse(const Datagram& request, std::uint64_t nonce, Reason reason);

    [[nodiscard]] Digest cookie_proof(const Endpoint& endpoint, std::uint64_t nonce, std::uint64_t issued) const;
    StrangerUse& stranger_use(const Endpoint& endpoint);
    bool may_answer(const Endpoint& stranger, Time now);
    bool spend(Allowance& allowance, std::size_t cost, std::uint32_t each_second, Time now);
    std::nullopt_t invalid();

    KeyPair keys_;
    Digest cookie_key_;
    Digest hash_key_;
    Matches matches_;
    std::vector<StrangerUse> strangers_;
    std::uint64_t last_issued_ = 0;
    Time next_sweep_{};
    MeetingCounters counters_;
    ByteWriter out_;
};

}  // namespace lockstow::net::meeting
