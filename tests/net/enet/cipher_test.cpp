#include <lockstow/net/enet/detail/cipher.hpp>

#include <boost/test/unit_test.hpp>

namespace lockstow::net {

BOOST_AUTO_TEST_SUITE(cipher)

struct Ends {
    Identity alice{SeatToken::random()};
    Identity bob{SeatToken::random()};
    MatchKey key = MatchKey::random();

    [[nodiscard]] std::pair<Cipher, Cipher> connect(const MatchKey& bobs_key) const {
        std::pair ends(Cipher(alice, true), Cipher(bob, false));
        BOOST_REQUIRE(ends.first.derive_keys(ends.second.greeting(), alice, key));
        BOOST_REQUIRE(ends.second.derive_keys(ends.first.greeting(), bob, bobs_key));
        return ends;
    }
};

Bytes encrypted(Cipher& cipher, Channel channel = Channel::unreliable) {
    constexpr std::string_view text = "attack at dawn";
    Bytes packet(text.size() + Cipher::overhead);
    cipher.encrypt(channel, as_bytes(text), packet.data());
    BOOST_TEST(as_text(packet).find("dawn") == std::string::npos);
    return packet;
}

bool decrypts(Cipher& cipher, ByteSpan packet, Channel channel = Channel::unreliable) {
    Bytes plain;
    return cipher.decrypt(channel, packet, plain) && as_text(plain) == "attack at dawn";
}

BOOST_FIXTURE_TEST_CASE(a_packet_opens_once_and_only_unchanged, Ends) {
    auto [from, to] = connect(key);
    BOOST_TEST(to.peer().value == alice.id.value);
    const Bytes early = encrypted(from);
    const Bytes late = encrypted(from);
    for (std::size_t at = 0; at < late.size(); ++at) {
        Bytes changed = late;
        changed[at] ^= 1U;
        BOOST_TEST(!decrypts(to, changed));
        BOOST_TEST(!decrypts(to, ByteSpan(late).first(at)));
    }
    BOOST_TEST(decrypts(to, late));
    BOOST_TEST(decrypts(to, early));
    BOOST_TEST(!decrypts(to, late));
    BOOST_TEST(!decrypts(to, early));
    for (int packets = 0; packets < 70; ++packets) BOOST_TEST(decrypts(to, encrypted(from)));
    BOOST_TEST(!decrypts(to, late));
}

BOOST_FIXTURE_TEST_CASE(a_packet_is_bound_to_its_connection_direction_and_channel, Ends) {
    auto [from, to] = connect(key);
    const Bytes packet = encrypted(from);
    Cipher again = connect(key).second;
    BOOST_TEST(!decrypts(again, packet));
    BOOST_TEST(!decrypts(from, packet));
    BOOST_TEST(!decrypts(to, packet, Channel::reliable));

    const Bytes first = encrypted(from, Channel::reliable);
    const Bytes second = encrypted(from, Channel::reliable);
    BOOST_TEST(!decrypts(to, second, Channel::reliable));
    BOOST_TEST(decrypts(to, first, Channel::reliable));
    BOOST_TEST(!decrypts(to, first, Channel::reliable));
    BOOST_TEST(decrypts(to, second, Channel::reliable));
}

BOOST_FIXTURE_TEST_CASE(nothing_opens_without_the_match_key, Ends) {
    auto [from, to] = connect(MatchKey::random());
    BOOST_TEST(!decrypts(to, encrypted(from)));
}

BOOST_FIXTURE_TEST_CASE(the_match_key_does_not_let_one_peer_pass_for_another, Ends) {
    Identity impostor(SeatToken::random());
    impostor.public_key = alice.public_key;
    Cipher from(impostor, true);
    Cipher to(bob, false);
    BOOST_REQUIRE((from.derive_keys(to.greeting(), impostor, key) && to.derive_keys(from.greeting(), bob, key)));
    BOOST_TEST(!decrypts(to, encrypted(from)));
}

BOOST_AUTO_TEST_CASE(keys_are_read_as_people_type_them) {
    const std::string hex = "00112233445566778899aabbccddeeff";
    BOOST_TEST(MatchKey::parse(" 00112233445566778899AABBCCDDEEFF\r\n")->text() == hex);
    BOOST_TEST(MatchKey::parse("open sesame")->text() == MatchKey::parse("open sesame ")->text());
    BOOST_TEST(MatchKey::parse("00112233445566778899aabbccddeefg")->text().substr(0, 8) != hex.substr(0, 8));
    BOOST_TEST(MatchKey::parse(" ").error().message == "the key is empty");
    BOOST_TEST((MatchKey::parse(" ").error().code == ErrorCode::bad_argument));
    BOOST_TEST(MatchKey::random().text() != MatchKey::random().text());
    const SeatToken token = SeatToken::random();
    BOOST_TEST(SeatToken::parse(token.text())->bytes == token.bytes);
    BOOST_TEST(!SeatToken::parse(hex));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::net
