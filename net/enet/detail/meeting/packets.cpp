#include <lockstow/net/enet/detail/meeting/packets.hpp>

namespace lockstow::net::meeting {

namespace {

struct Exchange {
    ByteSpan secret_key;
    ByteSpan public_key;
};

std::optional<TagKeys> tag_keys(const std::array<Exchange, 2>& exchanges, const std::array<PublicKey, 3>& parties,
                                std::uint64_t nonce) {
    ByteWriter material;
    for (const Exchange& exchange : exchanges) {
        std::uint8_t* const shared = material.extend(crypto_scalarmult_BYTES);
        if (crypto_scalarmult(shared, exchange.secret_key.data(), exchange.public_key.data()) != 0) return std::nullopt;
    }
    material.raw(parties);
    material.raw(nonce);
    return TagKeys{proof_of(material.span(), as_bytes("lockstow tags to a server")),
                   proof_of(material.span(), as_bytes("lockstow tags to a peer"))};
}

Tag tag_of(ByteSpan bytes, const Digest& key) {
    static_assert(sizeof key == crypto_shorthash_KEYBYTES);
    Tag tag{};
    crypto_shorthash(tag.data(), bytes.data(), bytes.size(), key.data());
    return tag;
}

}  // namespace

KeyPair::KeyPair(const std::array<std::uint8_t, crypto_scalarmult_SCALARBYTES>& secret) : secret_key(secret) {
    crypto_scalarmult_base(public_key.data(), secret_key.data());
}

KeyPair match_key_pair(const MatchKey& key, bool private_addresses) {
    start_sodium();
    const ByteSpan purpose = as_bytes(private_addresses ? "lockstow private meeting" : "lockstow meeting");
    std::array<std::uint8_t, crypto_scalarmult_SCALARBYTES> secret{};
    crypto_generichash(secret.data(), secret.size(), purpose.data(), purpose.size(), key.bytes.data(),
                       key.bytes.size());
    return KeyPair(secret);
}

Digest permit_for(const PublicKey& match, const MatchKey& secret) { return proof_of(match, secret.bytes); }

std::optional<TagKeys> keys_of_peer(const KeyPair& match, const Identity& identity, const PublicKey& server,
                                    std::uint64_t nonce) {
    return tag_keys({{{match.secret_key, server}, {identity.secret_key, server}}},
                    {server, match.public_key, identity.public_key}, nonce);
}

std::optional<TagKeys> keys_of_server(const KeyPair& server, const Enter& enter) {
    return tag_keys({{{server.secret_key, enter.match}, {server.secret_key, enter.identity}}},
                    {server.public_key, enter.match, enter.identity}, enter.nonce);
}

void add_tag(ByteWriter& out, const Digest& key) { out.raw(tag_of(out.span(), key)); }

std::optional<ByteSpan> check_tag(ByteSpan packet, const Digest& key) {
    if (packet.size() < sizeof(Kind) + sizeof(Tag)) return std::nullopt;
    const ByteSpan tagged = packet.first(packet.size() - sizeof(Tag));
    if (sodium_memcmp(tag_of(tagged, key).data(), packet.last(sizeof(Tag)).data(), sizeof(Tag)) != 0)
        return std::nullopt;
    return tagged.subspan(sizeof(Kind));
}

}  // namespace lockstow::net::meeting
