#include <lockstow/replay/bisect.hpp>

#include <boost/test/unit_test.hpp>

#include "arena.hpp"
#include "scripted.hpp"

using namespace lockstow;
using namespace lockstow::test;

struct ToolsFixture {
    std::string write(const std::string& name, ByteSpan bytes) const {
        BOOST_REQUIRE(!!replace_file(folder.file(name), bytes));
        return folder.file(name);
    }
    static void expect(const GameFactory& game, const std::vector<std::string>& arguments, int status,
                       std::string_view text) {
        const Ran ran = run_game(game, arguments);
        BOOST_TEST((ran.status == status && contains(ran.out, text)), arguments[0] << ": " << ran.out);
    }

    cli::TemporaryFolder folder = must(cli::TemporaryFolder::create());
};

BOOST_FIXTURE_TEST_SUITE(unnamed_bytes_suite, ToolsFixture)

struct Secretive {
    std::uint32_t age;
    std::uint32_t secret;
};
LOCKSTOW_DESCRIBE(Secretive, age)

struct Undescribed {
    std::uint32_t age;
    std::uint32_t secret;
};

/// Three kinds of state with the same bytes: the frame, and from frame 9 on what `secret` gives.
std::vector<GameFactory> secretive_games(const std::function<std::uint8_t()>& secret) {
    const auto step = [=](auto& state, std::uint32_t frame) { state = {frame, frame >= 9 ? secret() : 0U}; };
    return {scripted_struct<Secretive>(step), scripted_struct<Undescribed>(step),
            scripted_object([=](std::uint32_t frame, Bytes& bytes, FieldValues& fields) {
                bytes = {static_cast<std::uint8_t>(frame), 0, 0, 0, frame >= 9 ? secret() : std::uint8_t{0}, 0, 0, 0};
                fields["age"] = std::to_string(frame);
            })};
}

BOOST_AUTO_TEST_CASE(each_tool_shows_bytes_that_differ_and_have_no_name) {
    const std::vector<GameFactory> good = secretive_games([] { return std::uint8_t{0xaa}; });
    const std::vector<GameFactory> bad = secretive_games([] { return std::uint8_t{0xbb}; });
    const std::string difference = "state[bytes 4-7]: aa 00 00 00 vs bb 00 00 00";
    for (std::size_t kind = 0; kind < good.size(); ++kind) {
        for (const bool changes : {false, true}) {
            BOOST_TEST_INFO_SCOPE("kind " << kind << ", changes " << changes);
            const std::string a = write("a.lsr", scripted_bytes(good[kind], changes));
            const std::string b = write("b.lsr", scripted_bytes(bad[kind], changes));
            expect(good[kind], {"bisect", a, b}, 1, "differs at frame 9\n  " + difference);
            expect(bad[kind], {"bisect", a}, 1, "differs at frame 9\n  " + difference);
            if (changes) expect(bad[kind], {"bisect", a}, 1, "this build: written by `script`");
            expect(good[kind], {"diff", a, b}, 1, difference);
            expect(good[kind], {"diff", a, b, "--json"}, 1, R"("object":"state","offset":4,"size":4)");
            expect(good[kind], {"dump", b, "--bytes"}, 0, "bb 00 00 00");
            expect(good[kind], {"dump", b}, 0, kind == 2 ? "state.age = 19\n`state` saves 8 bytes" : "bb 00 00 00");
        }
    }
}

BOOST_AUTO_TEST_CASE(selftest_shows_them_too) {
    std::uint8_t calls = 0;
    for (const GameFactory& game : secretive_games([&] { return ++calls; })) {
        expect(game, {"selftest", write("a.lsr", scripted_bytes(game, false))}, 1, "at frame 9\n  state[bytes 4-7]: ");
    }
}

BOOST_AUTO_TEST_CASE(one_side_of_a_desync_report_proves_nothing) {
    const GameFactory factory = secretive_games([] { return std::uint8_t{1}; }).front();
    const std::unique_ptr<Game> game = must(factory({}));
    const StateImage start = game->store().image();
    const std::array<Input, 1> seats{};
    game->advance({seats});
    const StoredFrame frame = StoredFrame::of(game->store(), Frame{}, {seats});
    ReplayHeader header = ReplayHeader::of(*game, {});
    const Bytes excerpt = must(write_excerpt(header, start, {&frame, 1}));
    header.metadata[desync_report_key] = "peer 1 could not reproduce its own frame";
    const std::string report = write("side.lsr", must(write_excerpt(header, start, {&frame, 1})));

    for (const char* const verb : {"bisect", "selftest"}) {
        expect(factory, {verb, report}, 1, "cannot tell");
        expect(factory, {verb, report}, 1, "peer 1 could not reproduce its own frame");
        expect(factory, {verb, write("desync-0-1-b.lsr", excerpt)}, 1, "proves nothing");
    }
    expect(factory, {"bisect", write("moment.lsr", excerpt)}, 0, "no divergence");
}

BOOST_AUTO_TEST_SUITE_END()
