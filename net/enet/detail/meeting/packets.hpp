#pragma once

#include <lockstow/net/enet/detail/cipher.hpp>
#include <lockstow/net/enet/detail/datagrams.hpp>

// What peers and a meeting server send each other. A packet is a byte for its kind and then one of these structs as it
// lies in memory. Some go on with a list or a payload, and end in a tag. docs/meeting-protocol.md tells the whole
// story.

namespace lockstow::net::meeting {

inline constexpr std::uint64_t protocol_version = 1;
/// The players' machines, and a host that does not play.
inline constexpr std::size_t max_heirs = 17;

using Digest = Proof;
using Tag = std::array<std::uint8_t, crypto_shorthash_BYTES>;

/// Peers send the even kinds and servers the odd ones, so two servers never answer each other.
enum class Kind : std::uint8_t {
    hello = 0xB0,
    challenge = 0xB1,
    enter = 0xB2,
    refusal = 0xB3,
    presence = 0xB4,
    news = 0xB5,
    forward = 0xB6,
    forwarded = 0xB7,
    leave = 0xB8,
    unknown = 0xB9,
};

struct Hello {
    static constexpr Kind kind = Kind::hello;
    std::uint64_t nonce = 0;  ///< random, and the same for as long as the peer runs
    std::uint64_t version = protocol_version;
    std::array<std::uint8_t, 48> padding{};
};

/// Proves that its holder receives what is sent to an address and port. The server keeps nothing for it.
struct Cookie {
    std::uint64_t issued = 0;  ///< microseconds since the server started, and never the same twice
    Digest proof{};
};

struct Challenge {
    static constexpr Kind kind = Kind::challenge;
    std::uint64_t nonce = 0;
    Cookie cookie;
    PublicKey server{};
};
static_assert(sizeof(Challenge) <= sizeof(Hello), "an unverified address gets no more than it sent");

enum class Intent : std::uint64_t {
    join,    ///< an open match
    host,    ///< open the match, and be its host
    resume,  ///< has been in it: open it again if the server has forgotten it
};

/// Tagged.
struct Enter {
    static constexpr Kind kind = Kind::enter;
    std::uint64_t nonce = 0;
    std::uint64_t sequence = 0;
    Cookie cookie;
    PublicKey match{};
    PublicKey identity{};
    Digest permit{};  ///< to open this match on a server that has a secret
    Intent intent = Intent::join;
};

enum class Reason : std::uint64_t {
    other_version,
    wrong_secret,
    no_match,
    has_host,
    replaced,
    match_full,
    server_full,
    address_full,
};

struct Refusal {
    static constexpr Kind kind = Kind::refusal;
    std::uint64_t nonce = 0;
    Reason reason = Reason::other_version;
};

/// Tagged, after the ids of the peers that may succeed the sender as the host.
struct Presence {
    static constexpr Kind kind = Kind::presence;
    std::uint64_t sequence = 0;
    std::uint64_t hosting = 0;
};

/// The answer to `Enter` and `Presence`. Tagged.
struct News {
    static constexpr Kind kind = Kind::news;
    std::uint64_t sequence = 0;  ///< of what it answers
    PeerId host;
    Digest permit{};
    Address address = 0;  ///< the receiver's own, as the server sees it
    std::uint32_t port = 0;
};

/// These two are tagged, after the payload.
struct Forward {
    static constexpr Kind kind = Kind::forward;
    PeerId to;
};
struct Forwarded {
    static constexpr Kind kind = Kind::forwarded;
    PeerId from;
};
inline constexpr std::size_t forward_overhead = sizeof(Kind) + sizeof(Forward) + sizeof(Tag);

/// Tagged.
struct Leave {
    static constexpr Kind kind = Kind::leave;
    std::uint64_t sequence = 0;
};

/// Starts `out` afresh with a packet.
template <class Body>
void start_packet(ByteWriter& out, const Body& body) {
    out.clear();
    out.raw(Body::kind);
    out.bytes(bytes_of(body));
}

/// A key pair for X25519.
struct KeyPair {
    explicit KeyPair(const std::array<std::uint8_t, crypto_scalarmult_SCALARBYTES>& secret);

    std::array<std::uint8_t, crypto_scalarmult_SCALARBYTES> secret_key{};
    PublicKey public_key{};
};

/// The keys that tag what one peer and one run of a server send each other.
struct TagKeys {
    Digest to_server{};
    Digest to_peer{};
};

/// Its public half names the match on the server, and its secret half proves that a peer has the invitation.
KeyPair match_key_pair(const MatchKey& key, bool private_addresses);
Digest permit_for(const PublicKey& match, const MatchKey& secret);

/// Both ends reach the same keys, from the server's key with the match's and with the peer's. None for a bad key.
std::optional<TagKeys> keys_of_peer(const KeyPair& match, const Identity& identity, const PublicKey& server,
                                    std::uint64_t nonce);
std::optional<TagKeys> keys_of_server(const KeyPair& server, const Enter& enter);

void add_tag(ByteWriter& out, const Digest& key);
/// What lies between a packet's kind and its tag, if the tag is right.
std::optional<ByteSpan> check_tag(ByteSpan packet, const Digest& key);

template <class Value>
Value random_value() {
    start_sodium();
    Value value{};
    randombytes_buf(&value, sizeof value);
    return value;
}

}  // namespace lockstow::net::meeting
