#include <lockstow/net/enet/detail/cipher.hpp>

#include <boost/test/unit_test.hpp>

namespace lockstow::net {

BOOST_AUTO_TEST_SUITE(cipher)

struct Ends {
    Identity alice{SeatToken::random()};
    Identity bob{SeatToken::random()};
    MatchKey key = MatchKey::random();

    [[nodiscard]] std::pair<Cipher, Cipher> connect(const Identity& dialler, const MatchKey& bobs_key) const {
        const Identity first = Identity::ephemeral();
        const Identity second = Identity::ephemeral();
        return {Cipher::agree(dialler, first, {bob.public_key, second.public_key}, key, true).value(),
                Cipher::agree(bob, second, {dialler.public_key, first.public_key}, bobs_key, false).value()};
    }
};

Bytes sealed(Cipher& cipher) {
    constexpr std::string_view text = "attack at dawn";
    Bytes packet(text.size() + Cipher::overhead);
    cipher.seal(true, as_bytes(text), packet);
    return packet;
}

bool opens(Cipher& cipher, ByteSpan packet) {
    Bytes plain(100);
    const std::optional<Cipher::Opened> opened = cipher.open(packet, plain);
    return opened && as_text(opened->bytes) == "attack at dawn";
}

BOOST_FIXTURE_TEST_CASE(a_packet_opens_once_and_only_unchanged, Ends) {
    auto [from, to] = connect(alice, key);
    const Bytes early = sealed(from);
    const Bytes late = sealed(from);
    BOOST_TEST(as_text(late).find("dawn") == std::string::npos);
    for (std::size_t bit = 0; bit < 8 * late.size(); ++bit) {
        Bytes changed = late;
        changed[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
        BOOST_TEST(!opens(to, changed));
        BOOST_TEST(!opens(to, ByteSpan(late).first(bit / 8)));
    }
    BOOST_TEST(opens(to, late));
    BOOST_TEST(opens(to, early));
    for (int packets = 0; packets < 1100; ++packets) {
        BOOST_TEST_REQUIRE((!opens(to, late) && !opens(to, early) && opens(to, sealed(from))));
    }
    for (int lost = 0; lost < 5000; ++lost) sealed(from);
    BOOST_TEST(opens(to, sealed(from)));
}

BOOST_FIXTURE_TEST_CASE(a_packet_is_bound_to_its_connection_and_direction, Ends) {
    auto [from, to] = connect(alice, key);
    const Bytes packet = sealed(from);
    Cipher again = connect(alice, key).second;
    BOOST_TEST(!opens(again, packet));
    BOOST_TEST(!opens(from, packet));
    BOOST_TEST(opens(to, packet));
}

BOOST_FIXTURE_TEST_CASE(nothing_opens_without_the_match_key, Ends) {
    auto [from, to] = connect(alice, MatchKey::random());
    BOOST_TEST(!opens(to, sealed(from)));
}

BOOST_FIXTURE_TEST_CASE(the_match_key_does_not_let_one_peer_pass_for_another, Ends) {
    Identity impostor(SeatToken::random());
    impostor.public_key = alice.public_key;
    auto [from, to] = connect(impostor, key);
    BOOST_TEST(!opens(to, sealed(from)));
    bob.secret_key = impostor.secret_key;
    const auto [dialler, false_host] = connect(alice, key);
    BOOST_TEST(!same_proof(dialler.proof(), false_host.proof()));
}

BOOST_FIXTURE_TEST_CASE(the_key_and_both_tokens_do_not_open_a_recording, Ends) {
    const Identity first = Identity::ephemeral();
    Identity second = Identity::ephemeral();
    Cipher from = Cipher::agree(alice, first, {bob.public_key, second.public_key}, key, true).value();
    for (const SecretKey& known : {alice.secret_key, bob.secret_key}) {
        second.secret_key = known;
        Cipher later = Cipher::agree(bob, second, {alice.public_key, first.public_key}, key, false).value();
        BOOST_TEST(!opens(later, sealed(from)));
    }
    BOOST_TEST(!Cipher::agree(bob, second, {alice.public_key, {}}, key, false));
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
