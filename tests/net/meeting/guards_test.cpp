#include <boost/test/unit_test.hpp>

#include <lockstow/net/enet/detail/meeting/service.hpp>

// The server's logic alone, given packets that no client of ours would send.

BOOST_AUTO_TEST_SUITE(guards_suite)

using namespace lockstow;
using namespace lockstow::net;
using namespace lockstow::net::meeting;
using namespace std::chrono_literals;

namespace {

struct Desk {
    Service service{{.limits = {.entries_a_second = 10}}};
    Time now = 1s;
    const KeyPair match = match_key_pair(MatchKey{{1}}, false);
    const Identity alice{SeatToken{{1}}};
    const Identity bob{SeatToken{{2}}};
    const Endpoint home{1, 1};
    const Endpoint away{2, 2};
    TagKeys keys;  ///< of the latest `entry`

    Bytes answer(Endpoint from, ByteSpan packet) {
        const std::optional<Outgoing> out = service.receive({from, 0, packet}, now);
        return out ? to_bytes(out->bytes) : Bytes();
    }
    bool lets_in(Endpoint from, ByteSpan packet) {
        const Bytes reply = answer(from, packet);
        return !reply.empty() && static_cast<Kind>(reply[0]) == Kind::news;
    }

    template <class Body>
    static Bytes packet_of(const Body& body, const Digest* key = nullptr) {
        ByteWriter out;
        start_packet(out, body);
        if (key != nullptr) add_tag(out, *key);
        return to_bytes(out.span());
    }

    Bytes entry(Endpoint from, const KeyPair& into, const Identity& who, Intent intent) {
        const Bytes reply = answer(from, packet_of(Hello{7}));
        const auto challenge = ByteReader(ByteSpan(reply).subspan(1)).raw<Challenge>();
        keys = keys_of_peer(into, who, challenge.server, 7).value_or(TagKeys{});
        return packet_of(Enter{7, 1, challenge.cookie, into.public_key, who.public_key, {}, intent}, &keys.to_server);
    }
};

}  // namespace

BOOST_FIXTURE_TEST_CASE(a_name_that_was_overheard_admits_nobody, Desk) {
    BOOST_TEST(lets_in(home, entry(home, match, alice, Intent::host)));
    KeyPair guessed = match_key_pair(MatchKey{{2}}, false);
    guessed.public_key = match.public_key;
    Identity impostor = bob;
    impostor.public_key = alice.public_key;
    for (const Intent intent : {Intent::join, Intent::host, Intent::resume}) {
        BOOST_TEST(answer(away, entry(away, guessed, bob, intent)).empty());
        BOOST_TEST(answer(away, entry(away, match, impostor, intent)).empty());
    }
    BOOST_TEST(lets_in(away, entry(away, match, bob, Intent::join)));
}

BOOST_FIXTURE_TEST_CASE(an_entry_is_good_only_whole_fresh_and_from_its_address, Desk) {
    const Bytes first = entry(home, match, alice, Intent::host);
    BOOST_TEST(answer(away, first).empty());
    for (std::size_t at = 0; at < first.size(); ++at) {
        Bytes changed = first;
        changed[at] ^= 1U;
        now += 60ms;
        BOOST_TEST(!lets_in(home, changed), "byte " << at);
        BOOST_TEST(!lets_in(home, ByteSpan(first).first(at)));
    }
    now += 10s;
    BOOST_TEST(!lets_in(home, first));

    const Bytes before_moving = entry(home, match, alice, Intent::host);
    BOOST_TEST(lets_in(home, before_moving));
    BOOST_TEST(lets_in(away, entry(away, match, alice, Intent::resume)));
    BOOST_TEST(!lets_in(home, before_moving));
}

BOOST_FIXTURE_TEST_CASE(a_peers_packets_cannot_be_forged_or_repeated, Desk) {
    BOOST_TEST(lets_in(away, entry(away, match, bob, Intent::host)));
    const TagKeys bobs = keys;
    BOOST_TEST(lets_in(home, entry(home, match, alice, Intent::join)));
    answer(home, packet_of(Forward{bob.id}, &bobs.to_server));
    answer({9, 9}, packet_of(Forward{bob.id}, &keys.to_server));
    answer(home, packet_of(Leave{9}, &bobs.to_server));
    BOOST_TEST(service.counters().packets_forwarded == 0U);
    BOOST_TEST(service.counters().peers == 2U);

    const Bytes presence = packet_of(Presence{2}, &keys.to_server);
    BOOST_TEST(lets_in(home, presence));
    BOOST_TEST(answer(home, presence).empty());
    BOOST_TEST(check_tag(answer(home, packet_of(Forward{bob.id}, &keys.to_server)), bobs.to_peer).has_value());
}

BOOST_FIXTURE_TEST_CASE(a_stranger_gets_no_more_than_it_sent_and_no_memory, Desk) {
    std::size_t answered = 0;
    for (unsigned kind = 0xAF; kind < 0xBB; ++kind) {
        for (std::size_t size = 1; size < 200; ++size) {
            Bytes packet = packet_of(Hello{size, 1 + size % 2});
            packet.resize(size);
            packet[0] = static_cast<std::uint8_t>(kind);
            now += 20ms;
            const Bytes reply = answer(away, packet);
            BOOST_TEST_REQUIRE(reply.size() <= size);
            BOOST_TEST_REQUIRE(answer(home, reply).empty());
            answered += reply.empty() ? 0U : 1U;
        }
    }
    BOOST_TEST(answered > 100U);
    BOOST_TEST(service.counters().peers == 0U);
}

BOOST_FIXTURE_TEST_CASE(answers_and_entries_are_limited_for_each_address, Desk) {
    const Bytes request = entry(home, match, alice, Intent::host);
    unsigned entries = 0;
    unsigned answers = 0;
    for (std::uint16_t port = 1; port < 300; ++port) {
        entries += lets_in(home, request) ? 1U : 0U;
        answers += answer({home.address, port}, packet_of(Hello{})).empty() ? 0U : 1U;
    }
    BOOST_TEST(entries == 10U);
    BOOST_TEST(answers == 99U);
}

BOOST_AUTO_TEST_SUITE_END()
