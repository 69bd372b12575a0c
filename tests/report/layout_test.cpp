#include "browser.hpp"

BOOST_AUTO_TEST_SUITE(layout)

using namespace lockstow;

/// Two recordings that differ in frame 42, with a wide grid, a long name, a large count, and a load after it.
struct Hoard : testing::Browser {
    Hoard() {
        write("content.toml", R"(
            item.a_very_long_name_for_a_very_ordinary_arrow = { max_stack = 999 }
            item.stone = {}
            container.bag = { layout = "grid", size = [10, 5] }
            actor.knight = { containers = ["bag"] })");
        for (const std::string count : {"998", "999"}) {
            std::string scenario = "content \"content.toml\"\nspawn hero knight entity 18446744073709551615\n";
            for (int stone = 0; stone < 41; ++stone) scenario += "hero give stone\n";
            scenario += "hero give a_very_long_name_for_a_very_ordinary_arrow*" + count;
            write("match.scn", scenario + "\nhero save kit\nhero consume stone\nhero load kit\nwait 600");
            run({"run", "match.scn", "--record", count + ".lsr"});
        }
        run({"report", "998.lsr", "999.lsr", "-o", "page.html"});
    }
};

BOOST_FIXTURE_TEST_CASE(nothing_is_cut_off_or_broken_at_any_size, Hoard) {
    for (const auto& [width, height] : {std::pair{1280, 800}, {800, 450}, {360, 640}}) {
        BOOST_TEST_INFO_SCOPE(width << " by " << height);
        chromium.resize(width, height);
        const std::string too_wide =
            "all('html, .panel, .cells').filter(node => node.scrollWidth > node.clientWidth).map(node => node.id || "
            "node.className || 'html')";
        look({{too_wide, ""},
              {"all('.stack b').map(count => (count.scrollIntoView({block: 'center'}), inSight(count) && "
               "count.textContent))",
               " ×998, ×999"},
              {"enter('#search', 'load'), click('#next-match'), texts('.now .command').length < 200 && "
               "document.body.scrollHeight < 2500",
               "true"},
              {"click('.now .command .link'), texts('.now .command').length > 500", "true"},
              {too_wide, ""},
              {"click('#tab-state'), enter('#find', 'hero.entity'), texts('.found .value')",
               "18446744073709551615|18446744073709551615"},
              {"all('.found .value').every(node => node.offsetHeight < 20)", "true"},
              {too_wide, ""}});
    }
}

BOOST_FIXTURE_TEST_CASE(a_laptop_shows_the_actor_the_differences_and_the_log_at_once, Hoard) {
    look({{"['.grid', 'tr.differs', '.now .line.differs', '#search'].map(selector => inSight(one(selector)))",
           "true,true,true,true"},
          {"document.documentElement.scrollHeight", "800"}});
}

BOOST_FIXTURE_TEST_CASE(one_busy_frame_does_not_flatten_the_timeline, testing::Browser) {
    std::string scenario = "spawn ann adventurer\n";
    for (int actor = 0; actor < 200; ++actor) scenario += "& spawn extra" + std::to_string(actor) + " coffer\n";
    for (int step = 0; step < 40; ++step) scenario += "wait 5\nann teleport 1 1\n";
    report_expedition(scenario);
    look({{R"js((canvas => canvas.getContext('2d').getImageData(0, canvas.height / 2, canvas.width, 1).data
              .filter((value, i) => i % 4 === 3 && value > 0).length > 40)(one('#activity')))js",
           "true"}});
}

BOOST_AUTO_TEST_SUITE_END()
