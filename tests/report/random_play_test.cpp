#include <map>

#include "browser.hpp"

BOOST_AUTO_TEST_SUITE(random_play)

using namespace lockstow;

struct RandomPlay : testing::Browser {
    void generate(const std::string& content, int seed) const {
        run({"generate", "--content", content, "--actors", "6", "--players", "3", "--frames", "600", "--rate", "5",
             "--seed", std::to_string(seed), "-o", "a.lsr"});
        run({"report", "a.lsr", "-o", "page.html"});
    }

    const std::vector<std::string> contents{expedition, expedition, expedition,
                                            LOCKSTOW_SOURCE_DIR "/tests/scenarios/armoury.toml"};
};

BOOST_FIXTURE_TEST_CASE(every_field_has_the_name_and_the_value_that_dump_gives, RandomPlay) {
    std::string dumps;
    int seed = 0;
    for (const std::string& content : contents) {
        generate(content, ++seed);
        look({{R"js(Boolean(window.unlike = (frame, dump, fromTable) => {
            const fields = stateAt(frame + 1).flatMap(pair => pair.fields());
            let shown = fields.map(field => [field.path(frame + 1), field.cell(sides[0], frame + 1).value]);
            if (fromTable) {
                enter('#frame', frame);
                enter('#find', '.');
                while (one('.found .more')) click('.found .more');
                shown = all('.found .path').map(path => [path.textContent, path.closest('tr').querySelector('.value').textContent]);
            }
            const [ours, theirs] = [shown, Object.entries(dump.state)].map(list => new Set(list.map(each => each.join(' = '))));
            return [...ours].filter(line => !theirs.has(line)).concat([...theirs].filter(line => !ours.has(line)))
                .concat(texts('.hash') === dump.hash || !fromTable ? [] : 'the hash').slice(0, 6).join('; ');
        }))js",
               "true"}},
             "tab=state");
        for (int frame = 39; frame < 600; frame += 40) {
            const std::string dump = run({"dump", "a.lsr", "--frame", std::to_string(frame), "--json"});
            const std::string call = "unlike(" + std::to_string(frame) + ", " + dump + (frame == 599 ? ", true)" : ")");
            BOOST_TEST(chromium.evaluate(call) == "",
                       "seed " << seed << ", frame " << frame << ": " << chromium.evaluate(call));
            dumps += dump;
        }
    }
    for (const char* const sign : {"].satchel[", ").sharpness.value", "world.offers[", "ground[@"})
        BOOST_TEST(dumps.find(sign) != std::string::npos, "random play gave no " << sign);
}

// The page follows changes, so an actor that it failed to update would differ from one taken afresh.
BOOST_FIXTURE_TEST_CASE(scrubbing_shows_the_actors_that_a_page_which_starts_there_does, RandomPlay) {
    std::string seen;
    int seed = 10;
    for (const std::string& content : {contents.front(), contents.back()}) {
        generate(content, ++seed);
        const auto drawings = [](int frame) {
            return "enter('#frame', " + std::to_string(frame) +
                   "), all('#actor option').map(o => (enter('#actor', o.value), "
                   "one('.holdings')?.outerHTML)).filter(Boolean).sort()";
        };
        look({});
        std::map<int, std::string> followed;
        for (int frame = 140; frame < 600; frame += 150) seen += followed[frame] = chromium.evaluate(drawings(frame));
        for (const auto& [frame, expected] : followed) {
            const std::string next = std::to_string(frame + 1);
            run({"report", "a.lsr", "--from", next, "--to", next, "-o", "page.html"});
            look({{drawings(frame), expected}});
        }
    }
    for (const char* const sign : {"stack drawn", "container held", "dealing trade"})
        BOOST_TEST(seen.find(sign) != std::string::npos, "random play gave no " << sign);
}

BOOST_FIXTURE_TEST_CASE(the_log_has_every_refusal_that_trace_does, RandomPlay) {
    generate(expedition, 20);
    std::istringstream trace(run({"trace", "a.lsr"}));
    int refusals = 0;
    for (std::string line; std::getline(trace, line);)
        refusals += line.starts_with("frame ") && line.find("-> refused") != std::string::npos ? 1 : 0;
    BOOST_TEST(refusals > 100);
    look({{"texts('#count')", std::to_string(refusals) + " matches"},
          {"(() => { while (one('#log .more')) click('#log .more'); })(), all('#log .refusal').length",
           std::to_string(refusals)}},
         "refusal=any");
}

BOOST_AUTO_TEST_SUITE_END()
