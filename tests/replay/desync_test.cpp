#include <lockstow/replay/selftest.hpp>
#include <lockstow/replay/verify.hpp>

#include <boost/test/unit_test.hpp>

#include "orchard.hpp"

BOOST_AUTO_TEST_SUITE(desync_suite)

using namespace lockstow;
using namespace lockstow::test;

void expect(const Divergence& divergence, std::string_view path, std::string_view cause = {}) {
    BOOST_TEST_CONTEXT(divergence.text()) {
        BOOST_TEST(name_of(divergence.kind) == "state");
        BOOST_TEST(divergence.frame.value == fault_frame.value);
        BOOST_TEST(!divergence.layout_only);
        BOOST_REQUIRE(!divergence.fields.empty());
        BOOST_TEST(divergence.fields[0].path == path);
        BOOST_TEST((divergence.fields.size() == 1 || divergence.fields[1].layout));
        if (!cause.empty()) BOOST_TEST(divergence.cause().value_or("") == cause);
    }
}

void expect_selftest(Fault fault, std::string_view check, std::string_view path) {
    const SelftestResult result = must(selftest(Recording{}.replay(), orchard({fault})));
    BOOST_TEST(name_of(result.failed.value()) == check);
    expect(result.divergence, path);
}

Replay with_changes(const Build& build = {}) { return Recording{.build = build, .changes = true}.replay(); }

BOOST_AUTO_TEST_CASE(a_sound_game_shows_nothing) {
    const SelftestResult result = must(selftest(Recording{}.replay(), orchard()));
    BOOST_TEST(!result.failed.has_value(), result.divergence.text());
    BOOST_TEST(result.frames == 200U);
    BOOST_TEST(!must(bisect(with_changes(), orchard())).found());
    BOOST_TEST(!must(bisect(with_changes(), Recording{.frames = 900}.replay(), orchard())).found());
}

BOOST_AUTO_TEST_CASE(state_left_out_of_the_save) { expect_selftest(Fault::unsaved, "rejoin", "trees[5].water"); }

BOOST_AUTO_TEST_CASE(a_cache_that_is_stale_after_a_load) {
    expect_selftest(Fault::stale_cache, "save and load", "trees[5].age");
}

BOOST_AUTO_TEST_CASE(iteration_in_address_order) {
    expect_selftest(Fault::address_order, "run twice", "trees[5].fruit");
}

BOOST_AUTO_TEST_CASE(a_write_that_bypasses_the_table) { expect_selftest(Fault::bypass, "audit", "trees[6].age"); }

BOOST_AUTO_TEST_CASE(a_random_number_drawn_by_the_ui) {
    expect(must(bisect(with_changes({Fault::ui_random}), orchard())), "weather.random.position");
}

BOOST_AUTO_TEST_CASE(a_divergence_that_heals) {
    const Replay healed = with_changes({Fault::heals});
    BOOST_TEST(healed.last_hash() == with_changes().last_hash());
    for (const Divergence& found : {must(bisect(healed, with_changes(), {})), must(bisect(healed, orchard()))}) {
        expect(found, "trees[5].water", "pruning");
        BOOST_TEST(contains(found.text(), "trees[5].water: 8 vs 7"));
        BOOST_TEST(contains(found.text(), "agree again at frame 103"));
    }
}

BOOST_AUTO_TEST_CASE(no_frame_of_healing_is_named_past_frames_that_one_side_lacks) {
    const Replay healed = with_changes({Fault::heals});
    const Replay side = must(Replay::from_bytes(must(record_own_side(healed, orchard())).value()));
    const Divergence found = must(bisect(healed, side, orchard()));
    BOOST_TEST(found.frame.value == fault_frame.value);
    for (const std::string& note : found.notes)
        BOOST_TEST((!contains(note, "agree again") || contains(note, "frame 103")), note);
}

BOOST_AUTO_TEST_CASE(different_content) {
    Recording other{.changes = true};
    other.setup.content = "*****";
    for (const Divergence& found : {must(bisect(with_changes(), other.replay(), {})),
                                    must(bisect(with_changes(), orchard(), {.content = "*****"}))}) {
        expect(found, "trees[1].fruit", "harvest");
        BOOST_TEST(contains(found.text(), "3 vs 5"));
        BOOST_TEST(contains(found.text(), "The content differs"));
    }
}

BOOST_AUTO_TEST_CASE(a_field_of_an_object_has_a_cause_on_both_sides) {
    const Divergence found = must(bisect(with_changes(), orchard({Fault::ledger})));
    expect(found, "ledger.sales[1]", "harvest");
    BOOST_TEST(found.fields[0].cause_b.value_or("") == "harvest");
}

BOOST_AUTO_TEST_CASE(inputs_and_starts_are_told_from_the_simulation) {
    const Replay usual = Recording{.frames = 3000}.replay();
    const Divergence inputs =
        must(bisect(usual, Recording{.frames = 3000, .other_input = Frame{2345}}.replay(), orchard()));
    BOOST_TEST(name_of(inputs.kind) == "inputs");
    BOOST_TEST(inputs.frame.value == 2345U);
    BOOST_TEST(inputs.fields.at(0).path == "input[0]");
    BOOST_TEST(inputs.cause().value_or("") == "watering");

    Recording other;
    other.setup.seed = 6;
    const Divergence start = must(bisect(usual, other.replay(), orchard()));
    BOOST_TEST(name_of(start.kind) == "start");
    BOOST_TEST(contains(start.text(), "setup.seed: 5 vs 6"));
    BOOST_TEST(contains(start.text(), "weather.random.key"));
}

BOOST_AUTO_TEST_CASE(without_changes_the_next_keyframe_gives_the_fields) {
    const Replay bad = Recording{.build = {Fault::ledger}, .frames = 2000}.replay("bad");
    const Divergence pair = must(bisect(Recording{.frames = 2000}.replay("good"), bad, orchard()));
    BOOST_TEST(contains(pair.text(), "This build agrees with good"));
    for (const Divergence& found : {pair, must(bisect(bad, orchard()))}) {
        expect(found, "ledger.sales[1]", "harvest");
        BOOST_TEST(contains(found.text(), "next keyframe, at frame 1199"));
        BOOST_TEST((std::count(found.sides_without_changes.begin(), found.sides_without_changes.end(), "bad") == 1));
    }
}

BOOST_AUTO_TEST_CASE(a_new_field_is_a_change_of_layout_and_hides_no_change_of_behaviour) {
    const Build later{.new_fields = true};
    const Build later_and_wrong{.fault = Fault::heals, .new_fields = true};
    BOOST_TEST(!must(verify(with_changes(), orchard(later))).ok());
    BOOST_TEST(must(bisect(with_changes(), orchard(later))).layout_only);
    BOOST_TEST(must(bisect(Recording{}.replay(), orchard(later))).layout_only);
    BOOST_TEST(must(bisect(with_changes(), with_changes(later), {})).layout_only);
    expect(must(bisect(with_changes(), orchard(later_and_wrong))), "trees[5].water", "pruning");
    expect(must(bisect(with_changes(), with_changes(later_and_wrong), {})), "trees[5].water", "pruning");
    expect(must(bisect(with_changes(), orchard({Fault::ledger, true}))), "ledger.sales[1]", "harvest");
    BOOST_TEST(!must(bisect(Recording{}.replay(), orchard({Fault::ledger, true}))).layout_only);
}

BOOST_AUTO_TEST_CASE(a_replay_from_before_a_field_was_added_dumps_diffs_and_resimulates) {
    const Engine today = orchard({.new_fields = true, .rules_version = 2});
    const StateImage old_state = must(recorded_state(with_changes(), today, FrameCount{151}));
    BOOST_TEST(old_state.read("trees", 1, "fruit").value_or(0) == 6U);
    const StateImage new_state = must(recorded_state(with_changes({.new_fields = true}), today, FrameCount{151}));
    const std::vector<DifferingField> fields = differing_fields({old_state, Naming()}, {new_state, Naming()});
    BOOST_TEST(fields.size() == 7U);
    for (const DifferingField& field : fields) BOOST_TEST(field.layout, field.path);
    BOOST_TEST(must(resimulate(Recording{}.replay(), today)).frames == 200U);
}

BOOST_AUTO_TEST_CASE(resimulating_names_the_first_event_that_changed) {
    for (const bool changes : {false, true}) {
        const Replay replay = Recording{.changes = changes}.replay();
        const Verdict verdict = must(resimulate(replay, orchard({Fault::other_event})));
        BOOST_TEST((verdict.first_bad_frame == fault_frame));
        BOOST_TEST(contains(verdict.finding, "event 2 of the frame"), verdict.finding);
        BOOST_TEST(contains(verdict.finding, "is now `harvested 3`"));
        BOOST_TEST(contains(verdict.finding, "was `harvested 2`") == changes);
        BOOST_TEST(must(bisect(replay, orchard({Fault::other_event}))).found());
    }
}

BOOST_AUTO_TEST_SUITE_END()
