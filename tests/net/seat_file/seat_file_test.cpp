#include <lockstow/cli/net/detail/udp/seat_file.hpp>

#include <formats/frozen.hpp>

BOOST_AUTO_TEST_SUITE(seat_files)

using namespace lockstow;
using namespace lockstow::test;
using cli::net::SeatFile;

constexpr std::string_view frozen_token = "f1bfc94954934d6d21fead7784581fc6b419d73f439a331a628fd851a5ac92de";

// It was copied during a match, so what earlier updates wrote follows its end.
BOOST_AUTO_TEST_CASE(the_frozen_file_opens_whole) {
    const SeatFile seat = opened(SeatFile::from_bytes(frozen_bytes("v5/player.seat")));
    BOOST_TEST(seat.token.text() == frozen_token);
    BOOST_TEST(seat.sent_commands.size() == 60U);
    BOOST_TEST(seat.match == 0xc186c6e4b959bd5dU);
    BOOST_TEST(seat.player_addresses == (std::vector<std::string>{"127.0.0.1:50296", "127.0.0.1:52105"}));
}

// A file of 0.1.0 ends after its commands.
BOOST_AUTO_TEST_CASE(a_file_that_is_cut_short_keeps_each_part_that_is_whole) {
    constexpr std::size_t token_ends = 48;
    constexpr std::size_t commands_end = 109;
    constexpr std::size_t addresses_end = 158;
    const Bytes whole = frozen_bytes("v5/player.seat");
    for (std::size_t size = 0; size < whole.size(); ++size) {
        BOOST_TEST_INFO_SCOPE(size << " bytes");
        const Result<SeatFile> seat = SeatFile::from_bytes(ByteSpan(whole).first(size));
        BOOST_REQUIRE(static_cast<bool>(seat) == (size >= token_ends));
        if (!seat) continue;
        BOOST_TEST(seat->token.text() == frozen_token);
        BOOST_TEST(seat->sent_commands.size() == (size >= commands_end ? 60U : 0U));
        BOOST_TEST(seat->player_addresses.size() == (size >= addresses_end ? 2U : 0U));
    }
}

BOOST_AUTO_TEST_SUITE_END()
