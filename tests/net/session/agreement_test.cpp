#include <boost/test/unit_test.hpp>

#include <cstdlib>

#include "electorate.hpp"

// The agreement on the roster by itself, with no session, game or transport.

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(agreement)

using State = net::Agreement::State;

BOOST_AUTO_TEST_CASE(a_change_starts_at_the_highest_fence) {
    Electorate all(3);
    all[2].frame = Frame{40};
    all[3].frame = Frame{25};
    all[1].wish = true;
    all.run(4);
    for (const Elector& one : all.electors) {
        BOOST_TEST(one.agreement.roster().view == 2U);
        BOOST_TEST(one.agreement.roster().speed_from.value == 40 + Elector::margin);
    }
}

BOOST_AUTO_TEST_CASE(more_than_half_go_on_or_half_with_the_host) {
    const auto after_split = [](std::size_t size, const std::set<std::size_t>& group) {
        Electorate all(size);
        all.split(group);
        all.run(40);
        return all.matches();
    };
    BOOST_TEST(after_split(2, {2}) == "1");
    BOOST_TEST(after_split(3, {1}) == "23");
    BOOST_TEST(after_split(4, {1, 3}) == "13");
    BOOST_TEST(after_split(5, {1, 2}) == "345");
}

BOOST_AUTO_TEST_CASE(a_member_that_says_goodbye_counts_for_neither_side) {
    Electorate all(2);
    all[1].alive = false;
    all[2].agreement.note_exit({1}, net::Exit::left);
    all.run(1);
    BOOST_TEST(all.matches() == "2");
}

BOOST_AUTO_TEST_CASE(a_member_that_never_promises_is_dropped) {
    Electorate all(3);
    all.held.insert({3, 1});
    all[1].wish = true;
    all.run(4 * Elector::patience_steps);
    BOOST_TEST(all[1].agreement.roster().view == 1U);
    all.run(6);
    BOOST_TEST(all.matches() == "12");
    BOOST_TEST((all[3].agreement.state() == State::dropped));
}

BOOST_AUTO_TEST_CASE(a_commit_that_reached_one_follower_is_adopted_by_all) {
    for (const std::size_t witness : {std::size_t{2}, std::size_t{4}}) {
        Electorate all(4);
        all[1].wish = true;
        while (all[1].agreement.roster().view == 1) all.run(1);
        for (std::size_t other = 2; other <= 4; ++other) {
            if (other != witness) all.held.insert({1, other});
        }
        all.run(1);
        all[1].alive = false;
        all.run(30);
        BOOST_TEST(all.matches() == "234");
        BOOST_TEST(all[3].agreement.roster().view == 3U);
        BOOST_TEST(all.problem == "");
    }
}

BOOST_AUTO_TEST_CASE(after_an_outage_any_quorum_resumes_and_no_minority) {
    const auto after_outage = [](const std::set<std::size_t>& group) {
        Electorate all(5);
        for (std::size_t id = 1; id <= 5; ++id) all.cut_all(id);
        all.run(20);
        BOOST_TEST(all.matches() == "");
        all.heal();
        all.split(group);
        all.regrouping = true;
        all.run(60);
        return all.matches();
    };
    BOOST_TEST(after_outage({}) == "12345");
    BOOST_TEST(after_outage({1, 2}) == "345");
    BOOST_TEST(after_outage({2, 5}) == "134");
}

// The host goes on with half of the roster of two. Were 2 to take 3 back, they would be a second match.
BOOST_AUTO_TEST_CASE(a_promise_outlasts_an_outage) {
    Electorate all(3);
    all.cut_all(3);
    while (all[1].agreement.roster().view == 1) all.run(1);
    all.cut_all(1);
    all.run(20);
    BOOST_REQUIRE(all[2].agreement.roster().view == 1U);
    all.heal();
    all.cut_all(1);
    all.regrouping = true;
    all.run(100);
    BOOST_TEST(all.matches() == "1");
}

/// At every step anything may be lost: a link, one way or both, what was on its way, or a peer.
std::string run_mishaps(std::uint64_t seed, std::map<std::string, int>& counts) {
    Random random = Random::stream(seed, "agreement");
    Electorate all(random.between<std::size_t>(2, 6), 2);
    const bool crashes = random.chance(1, 2);
    const auto anyone = [&] { return random.between<std::size_t>(1, all.electors.size()); };
    for (int step = 0; step < 120; ++step) {
        const std::size_t one = anyone();
        const std::size_t other = anyone();
        switch (random.below(40)) {
            case 0: all[one].alive = all[one].alive && !(crashes && random.chance(1, 2)); break;
            case 1: all.cut_all(one); break;
            case 2: all.split({one, other}); break;
            case 3: all.cut.insert({one, other}); break;
            case 4: all.break_connection(one, other); break;
            case 5: all.heal(); break;
            case 6: all[one].agreement.note_exit({other}, net::Exit::silent); break;
            case 7: all.regrouping = !all.regrouping; break;
            case 8:
            case 9: all[one].wish = true; break;
            case 10:
            case 11: all[one].newcomer = all.outsider(); break;
            default: break;
        }
        all.step([&] { return random.chance(2, 3); });
    }
    counts["nobody played"] += all.matches().empty() ? 1 : 0;
    all.heal();
    all.regrouping = true;
    all.run(12 * Elector::patience_steps);
    counts["resumed"] += all.resumptions;
    counts["two commits for one view"] += all.rival_commits;
    if (all.matches().find('|') != std::string::npos) return "two matches: " + all.matches();
    if (!crashes && all.matches().empty()) return "all can talk, and nobody plays";
    return all.problem;
}

BOOST_AUTO_TEST_CASE(whatever_is_lost_there_is_one_history) {
    const char* const wanted = std::getenv("LOCKSTOW_MATCHES");
    const std::uint64_t seeds = std::max<std::uint64_t>(wanted != nullptr ? std::stoull(wanted) : 0, 400);
    std::map<std::string, int> counts;
    for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
        const std::string problem = run_mishaps(seed, counts);
        if (problem.empty()) continue;
        BOOST_ERROR("seed " << seed << ": " << problem);
        BOOST_REQUIRE(++counts["failed"] < 10);
    }
    for (const auto& [what, count] : counts) BOOST_TEST(count > 0, what << ": " << count);
}

BOOST_AUTO_TEST_CASE(any_two_peers_may_die_at_any_step_of_a_round) {
    for (std::size_t first = 1; first <= 5; ++first) {
        for (std::size_t second = 1; second <= 5; ++second) {
            for (int delay = 0; delay < 4 * (Elector::patience_steps + 6); ++delay) {
                if (first == second || (first > 2 && second > 2 && delay > 16)) continue;
                Electorate all(5);
                all[1].wish = true;
                all.run(delay % 4);
                all[first].alive = false;
                all.run(delay / 4);
                all[second].alive = false;
                all.run(3 * Elector::patience_steps);
                std::string rest = "12345";
                std::erase_if(rest, [&](char id) { return !all[static_cast<std::size_t>(id - '0')].alive; });
                BOOST_REQUIRE_MESSAGE(all.matches() + all.problem == rest,
                                      first << ", " << second << ", " << delay << ": " << all.matches() << all.problem);
            }
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
