#include <lockstow/net/enet/detail/cipher.hpp>

namespace lockstow::net {

namespace {

using Nonce = std::array<std::uint8_t, crypto_aead_chacha20poly1305_ietf_NPUBBYTES>;

Nonce nonce_of(Channel channel, std::uint64_t counter) {
    Nonce nonce{};
    std::memcpy(nonce.data(), &counter, sizeof counter);
    nonce.back() = static_cast<std::uint8_t>(channel);
    return nonce;
}

}  // namespace

PeerId peer_id_of(ByteSpan public_key) {
    std::array<std::uint8_t, crypto_generichash_BYTES_MIN> digest{};
    crypto_generichash(digest.data(), digest.size(), public_key.data(), public_key.size(), nullptr, 0);
    return {std::max<std::uint64_t>(ByteReader(digest).raw<std::uint64_t>(), 1)};
}

void start_sodium() { LOCKSTOW_ASSERT(sodium_init() >= 0); }

Identity::Identity(const SeatToken& token) {
    start_sodium();
    crypto_kx_seed_keypair(public_key.data(), secret_key.data(), token.bytes.data());
    id = peer_id_of(public_key);
}

Cipher::Cipher(const Identity& identity, bool dialled) : dialled_(dialled) {
    greeting_.public_key = identity.public_key;
    randombytes_buf(greeting_.fresh.data(), greeting_.fresh.size());
}

bool Cipher::derive_keys(ByteSpan greeting, const Identity& identity, const MatchKey& key) {
    ByteReader in(greeting);
    const auto other = in.raw<Greeting>();
    if (!in.done() || other.version != greeting_.version || other.public_key == identity.public_key) return false;
    const auto exchange = dialled_ ? crypto_kx_client_session_keys : crypto_kx_server_session_keys;
    if (exchange(receive_key_.data(), send_key_.data(), identity.public_key.data(), identity.secret_key.data(),
                 other.public_key.data()) != 0) {
        return false;
    }
    // The exchange alone gives the same two peers the same keys every time, with or without the match key.
    for (Key* const direction : {&receive_key_, &send_key_}) {
        ByteWriter material;
        material.raw(*direction);
        material.raw(dialled_ ? greeting_ : other);
        material.raw(dialled_ ? other : greeting_);
        crypto_generichash(direction->data(), direction->size(), material.data(), material.size(), key.bytes.data(),
                           key.bytes.size());
    }
    peer_ = peer_id_of(other.public_key);
    return true;
}

void Cipher::encrypt(Channel channel, ByteSpan plain, std::uint8_t* encrypted) {
    const std::uint64_t counter = ++sent_[static_cast<std::size_t>(channel)];
    std::memcpy(encrypted, &counter, sizeof counter);
    crypto_aead_chacha20poly1305_ietf_encrypt(encrypted + sizeof counter, nullptr, plain.data(), plain.size(), nullptr,
                                              0, nullptr, nonce_of(channel, counter).data(), send_key_.data());
}

bool Cipher::is_new(Channel channel, std::uint64_t counter) const {
    const std::uint64_t newest = newest_[static_cast<std::size_t>(channel)];
    if (channel == Channel::reliable) return counter == newest + 1;
    return counter > newest || (newest - counter < 64 && (seen_ >> (newest - counter) & 1U) == 0);
}

bool Cipher::decrypt(Channel channel, ByteSpan encrypted, Bytes& plain) {
    ByteReader in(encrypted);
    const auto counter = in.raw<std::uint64_t>();
    if (!has_keys() || encrypted.size() <= overhead || !is_new(channel, counter)) return false;
    plain.resize(encrypted.size() - overhead);
    if (crypto_aead_chacha20poly1305_ietf_decrypt(plain.data(), nullptr, nullptr, in.rest().data(), in.rest().size(),
                                                  nullptr, 0, nonce_of(channel, counter).data(),
                                                  receive_key_.data()) != 0) {
        return false;
    }
    std::uint64_t& newest = newest_[static_cast<std::size_t>(channel)];
    if (channel == Channel::unreliable) {
        if (counter > newest) seen_ = counter - newest < 64 ? seen_ << (counter - newest) : 0;
        seen_ |= std::uint64_t{1} << (std::max(newest, counter) - counter);
    }
    newest = std::max(newest, counter);
    return true;
}

}  // namespace lockstow::net
