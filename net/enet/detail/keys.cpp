#include <lockstow/net/enet/detail/cipher.hpp>
#include <lockstow/net/enet/enet_transport.hpp>

namespace lockstow {

namespace {

std::string_view without_space(std::string_view text) {
    constexpr std::string_view space = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
    return text.substr(0, text.find_last_not_of(space) + 1);
}

bool read_hex(std::string_view text, std::span<std::uint8_t> bytes) {
    return text.size() == 2 * bytes.size() &&
           sodium_hex2bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, nullptr, nullptr) == 0;
}

std::string to_hex(ByteSpan bytes) {
    std::string text(2 * bytes.size(), ' ');
    sodium_bin2hex(text.data(), text.size() + 1, bytes.data(), bytes.size());
    return text;
}

template <class Secret>
Secret random_secret() {
    net::start_sodium();
    Secret secret;
    randombytes_buf(secret.bytes.data(), secret.bytes.size());
    return secret;
}

}  // namespace

MatchKey MatchKey::random() { return random_secret<MatchKey>(); }
std::string MatchKey::text() const { return to_hex(bytes); }

Result<MatchKey> MatchKey::parse(std::string_view text) {
    text = without_space(text);
    if (text.empty()) return Error{"the key is empty", ErrorCode::bad_argument};
    net::start_sodium();
    MatchKey key;
    if (read_hex(text, key.bytes)) return key;

    // Peers must reach the same key before they have exchanged anything, so the salt and the costs are fixed.
    constexpr std::string_view salt = "lockstow match 1";
    static_assert(salt.size() == crypto_pwhash_SALTBYTES);
    if (crypto_pwhash(key.bytes.data(), key.bytes.size(), text.data(), text.size(), as_bytes(salt).data(), 2,
                      std::size_t{64} << 20U, crypto_pwhash_ALG_ARGON2ID13) != 0) {
        return Error{"there is not enough memory to hash the passphrase", ErrorCode::over_limit};
    }
    return key;
}

SeatToken SeatToken::random() { return random_secret<SeatToken>(); }
std::string SeatToken::text() const { return to_hex(bytes); }

Result<SeatToken> SeatToken::parse(std::string_view text) {
    SeatToken token;
    if (!read_hex(without_space(text), token.bytes))
        return Error{"a seat token is 64 hex digits", ErrorCode::bad_argument};
    return token;
}

}  // namespace lockstow
