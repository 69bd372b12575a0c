#include <lockstow/scenario/detail/scenario.hpp>
#include <lockstow/scenario/detail/tracer.hpp>

#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(scenario_language)

using namespace lockstow;
using namespace lockstow::scenario;

namespace {

/// "pass", "LINE: EXPECTED / ACTUAL" or "error LINE: CAUSE" for the last case of a file.
std::string result_of_file(const std::string& file, const RunOptions& options = {}) {
    const std::string path = LOCKSTOW_SOURCE_DIR "/tests/scenarios/s.scn";
    const auto error = [&](const Error& found) { return "error " + found.message.substr(path.size() + 1); };
    const Result<Scenario> scenario = Scenario::parse(file, path);
    if (!scenario) return error(scenario.error());
    const Result<std::optional<Failure>> ran = run_case(*scenario, scenario->cases.back(), options);
    if (!ran) return error(ran.error());
    if (!*ran) return "pass";
    return std::to_string((*ran)->line) + ": " + (*ran)->expected + " / " + (*ran)->actual;
}

std::string result_of(const std::string& lines, const RunOptions& options = {}) {
    return result_of_file("content \"armoury.toml\"\n" + lines, options);
}

/// `lines` start at line 5.
std::string armed(const std::string& lines) {
    return result_of("spawn hero knight\nhero give sword\nhero give potion*6\n" + lines);
}

/// The commands of the last frame that had any, in the order that they ran.
std::string order_of(const std::string& lines) {
    std::map<Frame, std::string> frames;
    Tracer tracer(
        [&](const TracedStep& step) { frames[step.frame] += step.command.substr(0, step.command.find(' ')); });
    BOOST_TEST(result_of(lines, {.watchers = {&tracer}}) == "pass");
    return frames.rbegin()->second;
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_failure_gives_line_expected_and_actual) {
    BOOST_TEST(armed("\n# note\nexpect hero belt = sword potion*4 -\nexpect hero lit = 2") ==
               "7: sword potion*4 - / sword potion*5 -");
    BOOST_TEST(armed("hero press 2") == "5: ok / refused empty_slot (That slot is empty.)");
    BOOST_TEST(armed("hero press 2 -> refused busy").starts_with("5: refused busy / refused empty_slot"));
    BOOST_TEST(armed("hero press 1 -> refused") == "5: refused / ok");
    BOOST_TEST(armed("hero press 1 -> waiting") == "5: waiting / ok");
    BOOST_TEST(armed("hero give torch\nhero press 2") == "6: ok / waiting");
    BOOST_TEST(armed("hero give bandage*12 partial -> remainder 1") == "5: remainder 1 / remainder 2");
}

BOOST_AUTO_TEST_CASE(together_runs_its_lines_whole_or_not_at_all) {
    const std::string barter = "hero consume potion*2\nspawn pet knight\npet give axe\n";
    const auto audited = [&](const std::string& lines) {
        return result_of("audit\nspawn hero knight\nhero give potion*4\nremember before\n" + lines);
    };
    BOOST_TEST(audited("together\n" + barter + "end\nexpect pet count axe = 1\nexpect frames = 3") == "pass");
    BOOST_TEST(audited("together\n" + barter + "hero press 2\nend -> refused empty_slot\nexpect hash = before") ==
               "pass");
    BOOST_TEST(audited("together\n" + barter + "game refuses busy\nend -> refused busy\nexpect hash = before") ==
               "pass");
    BOOST_TEST(audited("by 1 together \"barter\" for hero\n" + barter + "end -> refused not_owner") == "pass");
    BOOST_TEST(audited("by 1 together\nhero drop potion\nend -> refused not_owner") == "pass");
    BOOST_TEST(audited("by 1 together\nissuer[game] hero drop potion\nend") == "pass");
    BOOST_TEST(audited("game rejects hero pack axe\ntogether\nhero give axe to pack\nend")
                   .starts_with("9: ok / refused not_accepted"));

    BOOST_TEST(armed("together\nhero press 0") == "error 5: together needs an end");
    BOOST_TEST(armed("end") == "error 5: end needs a together above it");
    BOOST_TEST(armed("together\nhero press 0 -> ok\nend").starts_with("error 6: a transaction has one outcome"));
    for (const std::string line :
         {"by 0 hero press 0", "& hero press 0", "expect frames = 1", "together", "hero save a"})
        BOOST_TEST(armed("together\n" + line + "\nend").ends_with("cannot stand between together and end"));
    BOOST_TEST(armed("by 0 hero save a").ends_with("save is not a command, so nothing but & may come before it"));
    for (const std::string word : {"together", "end", "lay", "scatter", "in", "of"})
        BOOST_TEST(armed("spawn " + word + " knight").find("is a keyword") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_trace_says_which_command_refused_a_transaction) {
    std::string traced;
    Tracer tracer([&](const TracedStep& step) { traced = step.print(); }, {.actor = "hero"});
    BOOST_TEST(
        result_of("spawn hero knight\ntogether \"gift\"\nhero give axe\nhero press 2\nhero sort pack\nend -> any",
                  {.watchers = {&tracer}}) == "pass");
    BOOST_TEST(traced.starts_with("frame 1: together \"gift\" -> refused empty_slot (That slot is empty.)\n"
                                  "  | hero give axe -> ok\n"
                                  "  | hero press 2 -> refused empty_slot\n"
                                  "  | hero sort pack -> not run\n"),
               traced);
}

BOOST_AUTO_TEST_CASE(each_expectation_can_hold_and_can_fail) {
    const std::vector<std::array<std::string, 3>> cases{
        {"hero count potion ", "= 5.0", "= 6"},
        {"hero count potion ", "> 4", "> 5"},
        {"hero count potion ", "< 6", "< 5"},
        {"hero driver ", "!= -", "!= sword"},
        {"hero pack = ", "sword*1 potion * 4 potion", "sword potion*4"},
        {"hero stack belt[1] = ", "potion*4", "potion"},
        {"hero id sword = ", "@1", "@2"},
        {"hero where potion = ", "pack[1] pack[ 2 ]", "pack[1]"},
        {"hero place right = ", "sword", "-"},
        {"hero filters = ", "- - -", "-"},
        {"hero assets = ", "sword_mesh", "-"},
        {"hero copies potion = ", "1", "2"},
        {"hero copy-limit potion = ", "1", "0"},
        {"hero trait sword charge = ", "-", "0"},
        {"hero tagged state = ", "no", "yes"},
        {"hero busy = ", "no", "yes"},
        {"hero reach = ", "-", "draw sword"},
        {"hero position = ", "0 0", "0 1"},
        {"hero owner = ", "0", "nobody"},
        {"hero kind = ", "knight", "-"},
        {"ground sword = ", "0", "1"},
        {"frames = ", "4", "3"},
        {"hash ", "!= start", "= start"},
        {"preview hero press 2 = ", "refused empty_slot", "ok"},
        {"preview hero give sword with heat=1 = ", "ok", "refused"},
        {"steps hero press 0 = ", "stow sword 6", "-"},
        {"events = ", "count_changed, slot_count_changed, used", "count_changed, slot_count_changed"},
        {"events include ", "count_changed used", "used count_changed"},
        {"hero events include used ", "actor=hero item=potion stack=@2 slot=1 x=-", "slot=0"},
        {"events exclude drawn, used ", "item=sword", "item=potion"},
        {"reasons ", "= -", "include not_refilled"},
    };
    for (const auto& [start, right, wrong] : cases) {
        const std::string lines = "remember start\nhero press 1\nexpect " + start;
        BOOST_TEST(armed(lines + right) == "pass", start + right + ": " + armed(lines + right));
        BOOST_TEST(armed(lines + wrong).starts_with("7: "), start + wrong);
    }
}

BOOST_AUTO_TEST_CASE(events_and_reasons_are_those_of_the_last_frames) {
    BOOST_TEST(armed("hero press 0\nexpect hero reach = stow sword\nsettle\nexpect events include stowed\n"
                     "expect events exclude stow_began\nexpect frames = 10\nwait 1\nexpect events = -") == "pass");
    BOOST_TEST(armed("expect reasons include not_on_belt reason=copy_limit item=potion") == "pass");
    BOOST_TEST(armed("spawn b knight\n& b give axe\nexpect hero events = -\nexpect b events include drawn") == "pass");
}

BOOST_AUTO_TEST_CASE(players_take_turns_within_a_frame) {
    const std::string three = "spawn a knight\n& spawn b knight player 1\n& spawn c knight player 2\n";
    const std::string all = "a sort pack\n& b sort pack\n& c sort pack\n";
    BOOST_TEST(order_of(three + all) == "bca");
    BOOST_TEST(order_of(three + "wait 1\n" + all) == "cab");
    BOOST_TEST(order_of("players 4\n" + three + "wait 2\n" + all) == "abc");
    BOOST_TEST(order_of(three + all + "& a give axe\n& c sort pack\n& b sort pack") == "bcaabc");
    BOOST_TEST(order_of(three + "a sort pack\n&& c sort pack\n&& b sort pack") == "acb");
}

BOOST_AUTO_TEST_CASE(issuers_cheats_and_limits) {
    BOOST_TEST(armed("by 1 hero press 0 -> refused not_owner\nby game hero press 0") == "pass");
    BOOST_TEST(armed("by 0 hero give axe -> refused not_authority") == "pass");
    BOOST_TEST(result_of("cheats on\nby 0 spawn a knight\n& by 0 a give axe") == "pass");
    BOOST_TEST(result_of("limit actors 1\nspawn a knight\nspawn b knight -> refused over_limit") == "pass");
    BOOST_TEST(armed("hero remove dismiss\nhero press 0 -> refused no_such_actor\nexpect hero kind = -") == "pass");
}

BOOST_AUTO_TEST_CASE(the_seed_decides_the_rolls) {
    const auto rolled = [](const std::string& seed) {
        return result_of(seed +
                         "\nset item.axe.traits.t = [1, 1000]\nspawn a knight\na give axe\nexpect a trait axe t = 0");
    };
    BOOST_TEST(rolled("") == rolled("seed 0"));
    BOOST_TEST(rolled("") != rolled("seed 1"));
}

BOOST_AUTO_TEST_CASE(a_save_takes_a_frame_and_holds_that_moment) {
    BOOST_TEST(
        armed("hero save camp\n& hero drop sword\nexpect frames = 4\nhero load camp\nexpect hero drawn = sword") ==
        "pass");
}

BOOST_AUTO_TEST_CASE(the_game_has_its_say) {
    BOOST_TEST(armed("game vetoes hero stow sword\nhero press 0 -> refused vetoed\ngame relents\nhero press 0") ==
               "pass");
    BOOST_TEST(armed("game rejects hero pack axe\nhero give axe -> refused not_accepted\nhero give ring") == "pass");
    BOOST_TEST(
        armed(
            "hero drop sword\nhero teleport 9 0\nhero pickup sword -> refused\ngame range hero 9\nhero pickup sword") ==
        "pass");
    BOOST_TEST(armed("overrule[0] hero press 0 -> refused vetoed") == "pass");
}

BOOST_AUTO_TEST_CASE(the_way_a_file_is_typed_makes_no_difference) {
    BOOST_TEST(
        result_of_file("\xEF\xBB\xBF  CONTENT\t\"armoury.toml\"\r\n\r\nCase\tone's \"name\"\r\n"
                       "SET\tBELT.PLAIN.AUTO_DRAW = FALSE # off\r\nSPAWN Hero KNIGHT\r\n&HERO  GIVE Sword->ANY\r\n"
                       "Expect hero BELT=SWORD - -\r\nexpect hero drawn = -") == "pass");
}

BOOST_AUTO_TEST_CASE(each_case_starts_from_the_lines_above_the_first) {
    BOOST_TEST(result_of("spawn a knight\ncase one\na give axe\ncase two\nexpect a count axe = 0\nexpect frames = 1") ==
               "pass");
}

BOOST_AUTO_TEST_CASE(a_bad_line_is_an_error_with_its_number_and_cause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"hero give swrod", R"(5: unknown item "swrod")"},
        {"hero press 0 -> refused bussy", R"(5: unknown reason "bussy"; the nearest is "busy")"},
        {"hero press 0 ->", "5: expected the outcome"},
        {"expect hero blet = -", R"(5: unknown query "blet"; the nearest is "belt")"},
        {"expect hero belt", R"(5: expected "=")"},
        {"expect hero belt =", "5: expected a value"},
        {"expect ghost belt = -", R"(5: unknown actor "ghost")"},
        {"expect events exclude drwan", R"(5: unknown event "drwan")"},
        {"expect events exclude drawn itme=axe", R"(5: unknown field "itme")"},
        {"expect hash = 12", "5: expected 16 hex digits"},
        {"wait 1\n& hero press 0", "6: & needs a command on the line above"},
        {"& timers", "5: timers come first"},
        {"wait 100000001", "5: expected a number of frames"},
        {"hero give " + std::string(1'000'000, ','), "5: this line has more than 1000000 words and signs"},
        {"hero give " + std::string(max_line_bytes, 'a'), "5: longer than 16 MiB"},
        {"hero load camp", R"(5: unknown save "camp")"},
        {"set belt.plain.restore = false", "5: set must come before the first spawn"},
        {"case", "5: a case needs a name"},
        {"expect hero count potion = 1\nhero fly", R"(6: unknown command "fly")"},
    };
    for (const auto& [lines, message] : cases)
        BOOST_TEST(armed(lines).substr(0, message.size() + 6) == "error " + message);

    BOOST_TEST(result_of("set belt.plain.restor = true").starts_with("error 2: belt.plain.restor: unknown key"));
    BOOST_TEST(result_of("set").starts_with("error 2: expected a line of TOML"));
    BOOST_TEST(result_of("players 17").starts_with("error 2: expected a number from 1 to 16"));
    BOOST_TEST(result_of("format 2").starts_with("error 2: this is format 2"));
    BOOST_TEST(result_of_file("content \"missing.toml\"").starts_with("error 1: "));
    BOOST_TEST(result_of_file("").starts_with("error  no content is named"));
}

BOOST_AUTO_TEST_SUITE_END()
