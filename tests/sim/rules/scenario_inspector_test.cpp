#include <lockstow/scenario/detail/inspector.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

#include <boost/test/unit_test.hpp>

// The rules keep their invariants, so these tests lie to the inspector about what happened.
BOOST_AUTO_TEST_SUITE(scenario_inspector)

using namespace lockstow;
using namespace lockstow::scenario;

namespace {

struct Inspected {
    Inspected() {
        stepper.watch(inspector);
        for (const char* line : {"spawn hero knight", "hero give sword", "hero give potion*7"}) stepper.run(step(line));
        stepper.end_frame();
        stepper.begin_frame();
        BOOST_REQUIRE_EQUAL(found(), "");
    }

    LoggedCommand step(const char* line) { return {std::nullopt, *parse_command(stepper.world(), line)}; }

    /// Tells the inspector of one command, and applies another.
    void swap(const char* told, const char* applied) {
        inspector.before(stepper, step(told));
        inspector.after(stepper, step(told), stepper.world().apply(*step(applied).command));
    }

    [[nodiscard]] std::string found() const { return inspector.violation() ? inspector.violation()->text : ""; }

    StepperSetup setup{*Content::read(LOCKSTOW_SOURCE_DIR "/tests/scenarios/armoury.toml")};
    Stepper stepper{setup};
    Inspector inspector{setup, 1};
};

}  // namespace

BOOST_FIXTURE_TEST_CASE(an_item_that_appears, Inspected) {
    swap("hero give potion", "hero give potion*3");
    BOOST_TEST(found() == "the total of potion is off by +2 from what was declared");
}

BOOST_FIXTURE_TEST_CASE(an_item_that_vanishes, Inspected) {
    swap("hero sort stash", "hero consume sword");
    BOOST_TEST(found() == "the total of sword is off by -1 from what was declared");
}

BOOST_FIXTURE_TEST_CASE(a_preview_that_is_not_the_outcome, Inspected) {
    swap("hero press 0", "hero press 2");
    BOOST_TEST(found() == "the preview (ok) and the outcome (refused empty_slot) differ");
}

BOOST_FIXTURE_TEST_CASE(a_refusal_that_changes_the_state, Inspected) {
    inspector.before(stepper, step("hero press 2"));
    stepper.world().apply(*step("hero busy 5").command);
    inspector.after(stepper, step("hero press 2"), Refusal::empty_slot);
    BOOST_TEST(found() == "a refused command changed the hash");
}

BOOST_FIXTURE_TEST_CASE(a_change_without_its_events, Inspected) {
    stepper.world().apply(*step("hero assign sword to 2").command);
    stepper.finish();
    BOOST_TEST(found() == "hero: the events and the state disagree about the belt");
}

BOOST_FIXTURE_TEST_CASE(a_future_that_the_snapshot_does_not_have, Inspected) {
    // A command that is missing from the log is one that the loaded world never runs.
    stepper.run(step("hero busy 5"));
    stepper.world().store().logs().commands.clear();
    stepper.end_frame();
    BOOST_TEST(found() == "a world loaded from a snapshot goes on differently");
}

BOOST_FIXTURE_TEST_CASE(grants_of_a_stack_that_is_not_in_hand, Inspected) {
    ActorMirror mirror;
    mirror.take(stepper.world(), ActorId{1});
    BOOST_TEST(mirror.wrong_grant(stepper.world(), ActorId{1}) == "");
    mirror.drawn.clear();
    BOOST_TEST(mirror.wrong_grant(stepper.world(), ActorId{1}) == "abilities");
}

BOOST_AUTO_TEST_SUITE_END()
