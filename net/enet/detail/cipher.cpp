#include <lockstow/net/enet/detail/cipher.hpp>

namespace lockstow::net {

namespace {

constexpr std::uint8_t sealed_mark = 0x40;
constexpr std::uint8_t sealed_mark_mask = 0xC0;
constexpr std::uint8_t sealed_flag = 0x20;
constexpr std::uint16_t name_mask = 0x1FFF;
constexpr std::uint64_t counter_mask = 0xFF'FFFF;

/// It holds the whole header, which is so authenticated without the cost of additional data.
std::array<std::uint8_t, crypto_aead_chacha20poly1305_ietf_NPUBBYTES> packet_nonce(ByteSpan header,
                                                                                   std::uint64_t counter) {
    std::array<std::uint8_t, crypto_aead_chacha20poly1305_ietf_NPUBBYTES> nonce{header[0], header[1]};
    std::memcpy(nonce.data() + 4, &counter, sizeof counter);
    return nonce;
}

}  // namespace

void start_sodium() { LOCKSTOW_ASSERT(sodium_init() >= 0); }

Proof proof_of(ByteSpan bytes, ByteSpan key) {
    Proof proof{};
    crypto_generichash(proof.data(), proof.size(), bytes.data(), bytes.size(), key.data(), key.size());
    return proof;
}

bool same_proof(const Proof& a, const Proof& b) { return crypto_verify_16(a.data(), b.data()) == 0; }

PeerId peer_id_of(ByteSpan key) {
    const Proof digest = proof_of(key, {});
    return {std::max<std::uint64_t>(ByteReader(digest).raw<std::uint64_t>(), 1)};
}

Identity::Identity(const SeatToken& token) {
    start_sodium();
    crypto_kx_seed_keypair(public_key.data(), secret_key.data(), token.bytes.data());
    id = peer_id_of(public_key);
}

Identity Identity::ephemeral() {
    SeatToken seed = SeatToken::random();
    const Identity pair(seed);
    sodium_memzero(seed.bytes.data(), seed.bytes.size());
    return pair;
}

// The two ephemeral keys keep a recording shut once they are wiped. Each lasting key, with the other end's ephemeral
// one, proves its owner.
std::optional<Cipher> Cipher::agree(const Identity& lasting, const Identity& ephemeral, const PublicKeys& other,
                                    const MatchKey& key, bool dialled) {
    std::array<SecretKey, 3> shared;
    const auto exchange = [&](std::size_t index, const Identity& own, const PublicKey& theirs) {
        return crypto_scalarmult(shared[index].data(), own.secret_key.data(), theirs.data()) == 0;
    };
    if (!exchange(0, ephemeral, other.ephemeral) || !exchange(dialled ? 1 : 2, lasting, other.ephemeral) ||
        !exchange(dialled ? 2 : 1, ephemeral, other.lasting)) {
        return std::nullopt;
    }
    const PublicKeys own{lasting.public_key, ephemeral.public_key};
    const auto derive = [&](std::string_view purpose, std::span<std::uint8_t> result) {
        crypto_generichash_state state;
        crypto_generichash_init(&state, key.bytes.data(), key.bytes.size(), result.size());
        for (const ByteSpan part :
             {ByteSpan(shared[0]), ByteSpan(shared[1]), ByteSpan(shared[2]), bytes_of(dialled ? own : other),
              bytes_of(dialled ? other : own), as_bytes(purpose)}) {
            crypto_generichash_update(&state, part.data(), part.size());
        }
        crypto_generichash_final(&state, result.data(), result.size());
        sodium_memzero(&state, sizeof state);
    };
    Cipher cipher;
    derive("from the dialler", dialled ? cipher.send_key_ : cipher.receive_key_);
    derive("to the dialler", dialled ? cipher.receive_key_ : cipher.send_key_);
    derive("proof", cipher.proof_);
    cipher.name_ = ByteReader(cipher.proof_).raw<std::uint16_t>() & name_mask;
    return cipher;
}

std::optional<std::uint16_t> Cipher::name_in(ByteSpan packet) {
    if (packet.size() < overhead || (packet[0] & sealed_mark_mask) != sealed_mark) return std::nullopt;
    return static_cast<std::uint16_t>((packet[0] << 8U | packet[1]) & name_mask);
}

ByteSpan Cipher::seal(bool flag, ByteSpan plain, std::span<std::uint8_t> packet) {
    LOCKSTOW_ASSERT(plain.size() + overhead <= packet.size());
    ++sealed_;
    packet[0] = static_cast<std::uint8_t>(sealed_mark | (flag ? sealed_flag : 0) | name_ >> 8U);
    packet[1] = static_cast<std::uint8_t>(name_);
    std::memcpy(&packet[2], &sealed_, header_size - 2);
    crypto_aead_chacha20poly1305_ietf_encrypt(&packet[header_size], nullptr, plain.data(), plain.size(), nullptr, 0,
                                              nullptr, packet_nonce(packet, sealed_).data(), send_key_.data());
    return packet.first(plain.size() + overhead);
}

std::optional<Cipher::Opened> Cipher::open(ByteSpan packet, std::span<std::uint8_t> plain) {
    if (name_in(packet) != name_ || packet.size() - overhead > plain.size()) return std::nullopt;
    std::uint64_t low = 0;
    std::memcpy(&low, &packet[2], header_size - 2);
    // A packet from before the window is taken for one far ahead, and so fails to open.
    const std::uint64_t oldest = newest_ - window + 1;
    const std::uint64_t counter = oldest + ((low - oldest) & counter_mask);
    const bool newest = counter > newest_;
    if (!newest && seen_[counter % window]) return std::nullopt;
    if (crypto_aead_chacha20poly1305_ietf_decrypt(plain.data(), nullptr, nullptr, &packet[header_size],
                                                  packet.size() - header_size, nullptr, 0,
                                                  packet_nonce(packet, counter).data(), receive_key_.data()) != 0) {
        return std::nullopt;
    }
    if (newest && counter - newest_ > window) newest_ = counter - window;
    while (newest_ < counter) seen_[++newest_ % window] = false;
    seen_[counter % window] = true;
    return Opened{plain.first(packet.size() - overhead), (packet[0] & sealed_flag) != 0, newest};
}

}  // namespace lockstow::net
