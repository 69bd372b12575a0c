#include <lockstow/net/detail/messages.hpp>
#include <lockstow/replay/detail/format/compress.hpp>

#include <boost/test/unit_test.hpp>

#include "match.hpp"

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(session_limits)

/// A host that has that much state, and a player with none who joins it.
struct LateJoin {
    explicit LateJoin(std::uint32_t bytes, std::uint32_t frames_per_second = 60) : full(setup), empty(setup) {
        full.weigh_down(bytes);
        full.about.frames_per_second = empty.about.frames_per_second = frames_per_second;
        SessionSettings settings{.history_frames = 64, .report_folder = ""};
        settings.players_to_start = 1;
        host.emplace(full, setup, network.add_peer(), settings);
        joiner.emplace(empty, setup, network.add_peer(), settings);
        for (; joiner->state() == SessionState::joining && ticks < 600; ++ticks) {
            network.advance(tick);
            host->update(network.now());
            joiner->update(network.now());
        }
    }

    MatchSetup setup = Tally::setup(2, InputStyle::held);
    SimNetwork network{1};
    Tally full;
    Tally empty;
    std::optional<Session> host;
    std::optional<Session> joiner;
    int ticks = 0;
};

BOOST_AUTO_TEST_CASE(a_large_snapshot_is_packed_over_many_updates) {
    const LateJoin small(1024);
    const LateJoin large(8U << 20U);
    BOOST_TEST(name_of(large.joiner->state()) == "playing");
    BOOST_TEST(large.empty.noise.sum() == large.full.noise.sum());
    BOOST_TEST(large.ticks >= small.ticks + 12);
    BOOST_TEST(large.host->stats().stalled_frames == small.host->stats().stalled_frames);
    // Here ten frames pass in each update, so a snapshot is soon too old.
    BOOST_TEST(name_of(LateJoin(8U << 20U, 600).joiner->state()) == "playing");
}

BOOST_AUTO_TEST_CASE(a_state_too_large_to_send_is_named) {
    const LateJoin join(static_cast<std::uint32_t>(max_message_size));
    BOOST_TEST(name_of(join.joiner->state()) == "refused");
    BOOST_TEST(join.joiner->reason().starts_with("the match's state is too large to send"));
    BOOST_TEST(name_of(join.host->state()) == "playing");
}

BOOST_AUTO_TEST_CASE(gradual_compression_makes_what_decompress_reads) {
    for (const std::size_t size : {0U, 1U, 1000U, 300'001U}) {
        Bytes plain(size);
        for (std::size_t at = 0; at < size; ++at) plain[at] = static_cast<std::uint8_t>(at * at >> 5U);
        GradualCompressor compressor(plain, size);
        std::size_t parts = 0;
        for (; !compressor.done(); ++parts) compressor.advance(1000);
        BOOST_TEST(parts == std::max<std::size_t>((size + 999) / 1000, 1));
        BOOST_TEST((decompress(compressor.compressed(), size) == plain));
    }
}

BOOST_AUTO_TEST_CASE(evidence_past_its_limit_is_neither_sent_nor_unpacked) {
    net::FrameEvidence evidence;
    evidence.frame.events.resize(net::max_evidence_size);
    BOOST_TEST(net::compress_evidence(evidence).empty());
    BOOST_TEST(!net::decompress_evidence(compress(encoded(evidence))).has_value());
}

BOOST_AUTO_TEST_CASE(a_match_ends_when_its_frame_numbers_do) {
    Match match(2, {20ms}, 1, InputStyle::commands, max_frames_run - 100);
    match.defaults.end_frame.reset();
    match.start();
    BOOST_TEST(match.finish() == "");
    BOOST_TEST(match[1]->frame().value == max_frames_run.value);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
