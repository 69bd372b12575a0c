#pragma once

#include <lockstow/net/enet/enet_transport.hpp>

#include <sodium.h>

namespace lockstow::net {

void start_sodium();

PeerId peer_id_of(ByteSpan public_key);

/// A key pair made from a seat token. The peer's id is a hash of the public key.
struct Identity {
    explicit Identity(const SeatToken& token);

    std::array<std::uint8_t, crypto_kx_PUBLICKEYBYTES> public_key{};
    std::array<std::uint8_t, crypto_kx_SECRETKEYBYTES> secret_key{};
    PeerId id;
};

/// The keys and counters of one connection. Each end sends a greeting in the clear; all else is encrypted, and opens
/// only for the holder of both the match key and the other end's identity, on this connection, once.
class Cipher {
public:
    static constexpr std::size_t overhead = sizeof(std::uint64_t) + crypto_aead_chacha20poly1305_ietf_ABYTES;

    Cipher(const Identity& identity, bool dialled);

    [[nodiscard]] ByteSpan greeting() const { return bytes_of(greeting_); }
    /// Derives the keys. False if the other end's greeting is not one of this version.
    bool derive_keys(ByteSpan greeting, const Identity& identity, const MatchKey& key);
    [[nodiscard]] bool has_keys() const { return static_cast<bool>(peer_); }
    /// Who the other end claims to be. The first packet that decrypts proves it.
    [[nodiscard]] PeerId peer() const { return peer_; }

    /// Writes `overhead` more bytes than `plain` has.
    void encrypt(Channel channel, ByteSpan plain, std::uint8_t* encrypted);
    /// False for a packet that is forged, damaged, repeated, or on the reliable channel out of turn.
    bool decrypt(Channel channel, ByteSpan encrypted, Bytes& plain);

private:
    using Key = std::array<std::uint8_t, crypto_aead_chacha20poly1305_ietf_KEYBYTES>;

    struct Greeting {
        std::array<char, 8> version{'l', 's', 't', 'o', 'w', 'u', 'd', '1'};
        std::array<std::uint8_t, crypto_kx_PUBLICKEYBYTES> public_key{};
        std::array<std::uint8_t, 24> fresh{};
    };

    [[nodiscard]] bool is_new(Channel channel, std::uint64_t counter) const;

    bool dialled_;
    Greeting greeting_;
    PeerId peer_;
    Key send_key_{};
    Key receive_key_{};
    std::array<std::uint64_t, 2> sent_{};    ///< by channel
    std::array<std::uint64_t, 2> newest_{};  ///< the highest counter decrypted, by channel
    std::uint64_t seen_ = 1;                 ///< bit n is the unreliable packet n before the newest
};

}  // namespace lockstow::net
