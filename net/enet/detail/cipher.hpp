#pragma once

#include <lockstow/net/enet/enet_transport.hpp>

#include <sodium.h>

#include <bitset>

namespace lockstow::net {

void start_sodium();

using PublicKey = std::array<std::uint8_t, crypto_kx_PUBLICKEYBYTES>;
using Proof = std::array<std::uint8_t, 16>;

/// A hash of `bytes` that only the holders of `key` can make.
Proof proof_of(ByteSpan bytes, ByteSpan key);
/// Takes the same time wherever they differ.
bool same_proof(const Proof& a, const Proof& b);

/// Bytes that are wiped when they go.
struct SecretKey : std::array<std::uint8_t, 32> {
    SecretKey() : array{} {}
    ~SecretKey() { sodium_memzero(data(), size()); }
    SecretKey(const SecretKey&) = default;
    SecretKey& operator=(const SecretKey&) = default;
};

PeerId peer_id_of(ByteSpan key);

/// An X25519 key pair made from a seat token. The peer's id is a hash of the public key.
struct Identity {
    explicit Identity(const SeatToken& token);
    /// A pair for one handshake.
    static Identity ephemeral();

    PublicKey public_key{};
    SecretKey secret_key;
    PeerId id;
};

/// The public keys that one end brings to a handshake.
struct PublicKeys {
    PublicKey lasting{};
    PublicKey ephemeral{};
};

/// The keys and counters of one connection. A sealed packet opens only for the holder of the match key and of both
/// secret keys of the other end, and only once.
///
/// Its header is the bits 01, one bit that the caller chooses, 13 bits that name the connection, and the low 24 bits
/// of a counter.
class Cipher {
public:
    static constexpr std::size_t header_size = 5;
    static constexpr std::size_t overhead = header_size + crypto_aead_chacha20poly1305_ietf_ABYTES;

    struct Opened {
        ByteSpan bytes;
        bool flag = false;
        bool newest = false;  ///< nothing that was sealed later has been opened
    };

    /// Nothing if the other end's keys are unusable.
    static std::optional<Cipher> agree(const Identity& lasting, const Identity& ephemeral, const PublicKeys& other,
                                       const MatchKey& key, bool dialled);
    /// The name in a sealed packet's header, or nothing for any other packet.
    static std::optional<std::uint16_t> name_in(ByteSpan packet);

    /// The same at both ends. Two connections may happen to share one.
    [[nodiscard]] std::uint16_t name() const { return name_; }
    /// The same at both ends, and safe to show.
    [[nodiscard]] const Proof& proof() const { return proof_; }

    /// `packet` needs room for `overhead` more bytes than `plain` has. Gives the part that was filled.
    ByteSpan seal(bool flag, ByteSpan plain, std::span<std::uint8_t> packet);
    /// Decrypts into `plain`. Nothing for a packet that is forged, damaged, repeated, very late or too long.
    std::optional<Opened> open(ByteSpan packet, std::span<std::uint8_t> plain);

private:
    static constexpr std::size_t window = 1024;

    SecretKey send_key_;
    SecretKey receive_key_;
    Proof proof_{};
    std::uint16_t name_ = 0;
    std::uint64_t sealed_ = window;
    std::uint64_t newest_ = window;
    std::bitset<window> seen_;  ///< by counter, for the `window` up to the newest
};

}  // namespace lockstow::net
