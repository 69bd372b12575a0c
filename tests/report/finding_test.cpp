#include "browser.hpp"

BOOST_AUTO_TEST_SUITE(finding)

using namespace lockstow;

/// Each statement is one frame, and the comments give its number.
struct Market : testing::Browser {
    Market() {
        report_expedition(R"(spawn ann adventurer
            spawn bob adventurer player 1
            ann give herb*6
            bob give herb*2
            ann press 0 -> refused                 # 4
            ann move herb*2 to pack[3]
            bob press 1 -> refused                 # 6
            ann transfer pack[3] to bob
            ann offer herb to bob
            ann accept bob
            bob accept ann                         # 10
            ann pay gold -> refused
            bob drop herb
            ann remove                             # 13
            spawn ann adventurer
            ann give stone
            ann press 2 -> refused                 # 16
            wait 300)");
    }

    void type(std::string_view text) const {
        for (const char letter : text) chromium.press(std::string(1, letter));
    }

    /// Presses Tab until the focus is on that element, and checks that each stop on the way can be seen.
    void tab_to(const std::string& selector, bool backwards = false) const {
        for (int presses = 0; chromium.evaluate("document.activeElement.matches('" + selector + "')") != "true";
             ++presses) {
            BOOST_TEST_REQUIRE(presses < 60, "Tab does not reach " << selector);
            chromium.press("Tab", backwards);
            check(
                {{"document.activeElement.matches('.panel') || inSight(document.activeElement) || "
                  "document.activeElement.outerHTML",
                  "true"}});
        }
    }
};

BOOST_FIXTURE_TEST_CASE(the_filters_search_the_whole_match, Market) {
    const std::string found = "texts('#log .when')";
    look({{"painted('#activity', '--match')", "false"},
          {"enter('#refusal', 'any'), " + found, "4|6|11|16"},
          {"painted('#activity', '--match')", "true"},
          {"enter('#by', 'ann'), texts('#count') + '|' + " + found, "3 matches|4|11|16"},
          {"enter('#refusal', 'cannot_pay'), texts('.line.match')", "ann pay gold -> refused cannot_pay"},
          {"click('#previous-match'), one('#frame').value", "11"},
          {"click('#clear'), enter('#item', 'stone'), " + found, "15"},
          {"enter('#item', 'ston'), " + found, ""},
          {"click('#clear'), enter('#kind', 'event.dropped'), " + found, "12"},
          {"click('#clear'), enter('#search', 'PRESS 1'), " + found, "6"},
          {"enter('#search', 'herb*6 ('), texts('#log p')", "Nothing in these frames matches."},
          {"click('#clear'), enter('#stack', '@3'), " + found, "5|7"}});
}

BOOST_FIXTURE_TEST_CASE(a_stack_is_followed_through_splits_transfers_merges_and_trades, Market) {
    look({{"click('.container .stack', 'herb'), texts('.stage, .journey h3')",
           "6 appeared in ann’s pack[0]|2 went to @3 (ann’s pack[3])|4 merged into @2 (bob’s pack[0])|"
           "From here on it is part of @2|moved to the ground"},
          {"click('.stage .link', '@3'), all('.stage').slice(0, 2).map(node => node.textContent).join('|')",
           "2 split from @1 (ann’s pack[0]) to ann’s pack[3]|2 merged into @2 (bob’s pack[0])"},
          {"click('.journey .when', '7'), await address()", "#frame=7&actor=ann&tab=stack&stack=3"}},
         "frame=2&actor=ann");
}

BOOST_FIXTURE_TEST_CASE(a_load_or_a_mixed_transaction_is_not_taken_for_a_merge, testing::Browser) {
    report_expedition(R"(spawn ann adventurer
        spawn bob adventurer
        ann give herb*6
        ann save kit
        ann load kit
        together
        ann consume herb*2
        bob give herb*5
        end)");
    look({{"texts('.stage')", "6 appeared in ann’s pack[0]|replaced when a save was loaded"},
          {"enter('#stack', 2), texts('.stage')",
           "6 came from a save, to ann’s pack[0]|2 fewer; the same step changed @3 (bob’s pack[0])"}},
         "tab=stack&stack=1");
}

BOOST_FIXTURE_TEST_CASE(the_address_follows_the_view_and_back_returns, Market) {
    look({{"await address()", "#frame=3&actor=bob"},
          {"click('#next'), click('#next'), click('#next'), await address()", "#frame=6&actor=bob"},
          {"enter('#refusal', 'any'), await address()", "#frame=6&actor=bob&refusal=any"},
          {"click('#log .when .link', '11'), await address()", "#frame=11&actor=ann&refusal=any"},
          {"await travel(-1), one('#frame').value + texts('.about b') + one('#refusal').value", "6bobany"},
          {"await travel(-1), one('#frame').value + one('#refusal').value", "6"},
          {"await travel(-1), one('#frame').value", "3"},
          {"await travel(3), one('#frame').value + texts('.about b') + texts('#count')", "11ann4 matches"}},
         "frame=3");
    look({{"texts('.container .stack')", "stone"}}, "frame=20&actor=ann");
    look({{"texts('.container .stack')", "herb ×6"},
          {"enter('#frame', 20), await address()", "#frame=20&actor=ann&id=1"}},
         "frame=3&actor=ann");
    look({{"texts('#main p') + one('#problems').hidden", "ann does not exist at this frame.true"}},
         "frame=20&actor=ann&id=1");
}

BOOST_FIXTURE_TEST_CASE(a_bad_link_says_so, Market) {
    look({{"one('#problems').hidden", "true"}});
    const Checks links{{"frame=9999", "It asks for frame 9999, and this page runs from the start to frame 316."},
                       {"frame=1x", "“1x” is not a frame."},
                       {"actor=cat", "This page has no actor “cat”."},
                       {"by=cat", "This page has no actor “cat”."},
                       {"actor=bob&id=1", "This page has no such actor with the id “1”."},
                       {"refusal=rude", "This page has no refusal “rude”."},
                       {"plot=a/0/0/b", "This page has no plot “a/0/0/b”."},
                       {"stack=77", "Nothing in the log matches its search."},
                       {"constructor=1", "“constructor” means nothing here."}};
    for (const auto& [link, words] : links) {
        check({{"await new Promise(done => (onhashchange = done, location.hash = '" + link +
                    "')), inSight(one('#problems')) && texts('#problems')",
                "This is not quite what the link asked for. " + words}});
    }
    check({{"click('#previous'), one('#problems').hidden", "true"}});
}

BOOST_FIXTURE_TEST_CASE(the_keyboard_alone_finds_a_refusal_and_a_stack, Market) {
    for (const auto& [width, height] : {std::pair{1280, 800}, {800, 450}}) {
        chromium.resize(width, height);
        look({}, "frame=0");
        chromium.press("ArrowRight");
        chromium.press("/");
        tab_to("#by");
        type("b");
        tab_to("#refusal");
        chromium.press("ArrowDown");
        tab_to("#log .link");
        chromium.press("Enter");
        check({{"await address() + ' ' + document.activeElement.textContent",
                "#frame=6&actor=bob&by=bob&refusal=any 6"}});
        tab_to(".container .stack", true);
        chromium.press("Enter");
        check({{"texts('.about') + ' ' + document.activeElement.id", "@2 herb main"}});
        chromium.press("ArrowRight", true);
        check({{"one('#frame').value", "7"}});
        chromium.press("/");
        type("drop");
        chromium.press("Enter");
        check({{"one('#frame').value", "12"}});
        tab_to("#help", true);
        chromium.press("Enter");
        check({{"inSight(one('#legend dd'))", "true"}});
        chromium.press("Escape");
        check({{"one('#legend').open + document.activeElement.id", "falsehelp"}});
    }
}

BOOST_AUTO_TEST_SUITE_END()
