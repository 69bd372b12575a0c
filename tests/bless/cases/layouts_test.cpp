#include <lockstow/replay/bisect.hpp>
#include <lockstow/sim/core/cereal_object.hpp>
#include <lockstow/sim/core/struct_object.hpp>
#include <lockstow/sim/core/table.hpp>

#include <boost/test/unit_test.hpp>
#include <cereal/types/optional.hpp>

#include "arena.hpp"
#include "scripted.hpp"

BOOST_AUTO_TEST_SUITE(layouts_suite)

using namespace lockstow;
using namespace lockstow::test;

/// Expects the same of a recording with a change track and of one without.
void expect_layout_only(const GameFactory& before, const GameFactory& after, bool expected) {
    for (const bool changes : {false, true}) {
        const Divergence found = must(bisect(record_scripted(before, changes), {after}));
        BOOST_TEST((found.found() && found.layout_only == expected), "changes " << changes << ": " << found.text());
    }
}

BOOST_AUTO_TEST_CASE(goldens_of_earlier_formats_take_an_addition_and_nothing_else) {
    for (const char* const name :
         {"formats/v1/objects.lsr", "formats/v2/objects.lsr", "bless/old/format_2_without_changes.lsr"}) {
        BOOST_TEST_INFO_SCOPE(name);
        const cli::TemporaryFolder folder = must(cli::TemporaryFolder::create());
        const std::string bytes = must(read_whole_file(std::string(LOCKSTOW_SOURCE_DIR "/tests/") + name));
        BOOST_REQUIRE(!!replace_file(folder.file("old.lsr"), as_bytes(bytes)));
        const auto bless = [&](const Build& build, int status, std::string_view text) {
            const Ran ran = run_game(orchard(build).factory, {"test", folder.path(), "--bless"});
            BOOST_TEST((ran.status == status && contains(ran.out, text)), ran.out);
            return must(read_whole_file(folder.file("old.lsr"))) != bytes;
        };
        BOOST_TEST(!bless({}, 0, "1 passed"));
        BOOST_TEST(!bless({Fault::heals, true}, 1, "differs at frame 100"));
        BOOST_TEST(!bless({Fault::ledger, true}, 1, "differs at frame 100"));
        BOOST_TEST(bless({.new_fields = true}, 0, "BLESSED"));
    }
}

BOOST_AUTO_TEST_CASE(what_is_not_proved_says_why_and_what_to_do) {
    const cli::TemporaryFolder folder = must(cli::TemporaryFolder::create());
    const std::string golden = folder.file("golden.lsr");
    BOOST_REQUIRE(run_arena({}, {"generate", "--frames", "40", "--changes", "-o", golden}).status == 0);
    const auto expect = [&](const ArenaSource& source, std::string_view text) {
        const Ran ran = run_arena(source, {"test", folder.path()});
        BOOST_TEST((ran.status == 1 && contains(ran.out, text)), ran.out);
    };
    ArenaSource renamed;
    renamed.fields[0].name = "life";
    renamed.fields.push_back({Role::mana, "mana"});
    expect(renamed, "`units.health` is matched with `units.life` by its values.\nBehaviour is unchanged");
    renamed.rule = RuleEdit::double_damage;
    expect(renamed, "`units.health` is gone, and nothing new holds its values.");
    expect(renamed, "Behaviour may have changed.");
    BOOST_TEST(contains(run_arena(renamed, {"bisect", golden, "--json"}).out, "\"unproved\":true"));

    ArenaSource removed;
    removed.fields.pop_back();
    expect(removed, "`units.steps` is gone, and nothing new holds its values.\nThe named fields that both layouts");
    removed.rule = RuleEdit::brighter_flash;
    expect(removed, "differs at frame 22\n  units[0].flash: 1 vs 9");
    BOOST_TEST(run_arena(removed, {"test", golden, "--bless"}).status == 0);
    BOOST_TEST(run_arena(removed, {"test", golden}).status == 0);
}

BOOST_AUTO_TEST_CASE(two_recordings_differ_only_in_layout_if_either_holds_all_of_the_other) {
    const cli::TemporaryFolder folder = must(cli::TemporaryFolder::create());
    for (const Storage storage : {Storage::table, Storage::cereal, Storage::bare_struct, Storage::partial_visit}) {
        BOOST_TEST_INFO_SCOPE(name_of(storage));
        const auto record = [&](const ArenaSource& source) {
            const std::string path = folder.file("side.lsr");
            BOOST_REQUIRE(run_arena(source, {"generate", "--frames", "40", "--changes", "-o", path}).status == 0);
            return must(Replay::from_bytes(to_bytes(as_bytes(must(read_whole_file(path))))));
        };
        ArenaSource source{storage};
        const Replay before = record(source);
        source.fields.push_back({Role::mana, "mana"});
        for (std::uint8_t rule = 0; rule <= rule_edits; ++rule) {
            source.rule = static_cast<RuleEdit>(rule);
            const Replay after = record(source);
            for (const Divergence& found : {must(bisect(before, after, {})), must(bisect(after, before, {}))}) {
                BOOST_TEST((found.found() && found.layout_only == (rule == 0)), found.text());
            }
        }
    }
}

/// An entity that may have a shield from frame 9 on. Nothing in the bytes or the fields says how many components it
/// has.
GameFactory entity(bool gains_shield) {
    return scripted_object([=](std::uint32_t frame, Bytes& bytes, FieldValues& fields) {
        bytes = {static_cast<std::uint8_t>(frame)};
        fields = {{"hero.age", std::to_string(frame)}};
        if (!gains_shield || frame < 9) return;
        bytes.push_back(5);
        fields["hero.shield"] = "5";
    });
}

BOOST_AUTO_TEST_CASE(a_component_gained_in_mid_match_is_behaviour) {
    expect_layout_only(entity(false), entity(true), false);
    const Divergence found = must(bisect(record_scripted(entity(false), true), {entity(true)}));
    BOOST_TEST(found.frame.value == 9U);
    BOOST_TEST(!contains(found.text(), "layout"), found.text());
    const Divergence pair = must(bisect(record_scripted(entity(false), true), record_scripted(entity(true), true), {}));
    BOOST_TEST(!contains(pair.text(), "layout"), pair.text());
}

struct Knight {
    std::uint32_t age = 0;
    std::optional<std::uint32_t> shield;

    LOCKSTOW_SERIALIZE(age, shield)
};

BOOST_AUTO_TEST_CASE(so_is_an_optional_member_that_gains_a_value) {
    const auto knight = [](bool gains_shield) {
        return scripted([=](Store& store) -> Script {
            const auto state = std::make_shared<Knight>();
            attach_object(store, "knight", *state);
            return [=](std::uint32_t frame) {
                *state = {frame, gains_shield && frame >= 9 ? std::optional(5U) : std::nullopt};
            };
        });
    };
    for (const bool changes : {false, true}) {
        const Divergence found = must(bisect(record_scripted(knight(false), changes), {knight(true)}));
        BOOST_TEST((found.frame.value == 9U && !contains(found.text(), "layout")), found.text());
    }
}

/// A header, a pool of 32 records of which few are in use, and a trailer. Each record may gain `added` bytes.
GameFactory pool(std::size_t added, std::size_t added_to_trailer, std::uint8_t speed) {
    return scripted_object([=](std::uint32_t frame, Bytes& bytes, FieldValues& /*fields*/) {
        const auto age = static_cast<std::uint8_t>(frame);
        bytes = {age, 0, 0, 0, 1, 0, 0, 0};
        for (std::uint8_t slot = 0; slot < 32; ++slot) {
            const auto used = [&](int value) { return static_cast<std::uint8_t>(slot < age / 4 ? value : 0); };
            bytes.insert(bytes.end(), {used(age * speed), 0, 0, 0, used(slot + 1), 0});
            bytes.insert(bytes.end(), added, used(age + 50));
            bytes.insert(bytes.end(), {0, 0, 0, 0, used(1), 0});
        }
        bytes.insert(bytes.end(), {age, 9, 0, 0});
        bytes.insert(bytes.end(), added_to_trailer, age);
    });
}

BOOST_AUTO_TEST_CASE(each_element_of_a_mostly_unused_array_without_names_may_grow) {
    for (const std::size_t added : {1U, 4U}) expect_layout_only(pool(0, 0, 1), pool(added, 0, 1), true);
    expect_layout_only(pool(0, 0, 1), pool(0, 8, 1), true);
    expect_layout_only(pool(0, 0, 1), pool(4, 0, 2), false);
}

BOOST_AUTO_TEST_CASE(spare_zeros_do_not_stand_in_for_a_member_that_changed) {
    const auto version = [](bool has_mana, std::uint8_t flash) {
        return scripted_object([=](std::uint32_t frame, Bytes& bytes, FieldValues& /*fields*/) {
            const auto age = static_cast<std::uint8_t>(frame);
            bytes = {age, 0, 0, 0, frame == 9 ? flash : std::uint8_t{0}, 0, 0, 0};
            if (has_mana) bytes.insert(bytes.end(), {age, 0, 0, 0});
        });
    };
    expect_layout_only(version(false, 0), version(true, 0), true);
    expect_layout_only(version(false, 0), version(true, 9), false);
}

template <class Row>
GameFactory with_single(void (*step)(Single<Row>&, std::uint32_t)) {
    return scripted([=](Store& store) -> Script {
        return [step, row = std::make_shared<Single<Row>>(store, "rules")](std::uint32_t frame) { step(*row, frame); };
    });
}

struct Narrow {
    std::uint8_t speed = 5;

    LOCKSTOW_SERIALIZE(speed)
};

struct Wide {
    std::uint16_t speed = 5;
    std::uint16_t ticks = 0;

    LOCKSTOW_SERIALIZE(speed, ticks)
};

BOOST_AUTO_TEST_CASE(a_single_row_may_be_written_first_for_an_added_field_and_a_field_may_widen) {
    const GameFactory before = with_single<Narrow>([](auto& row, std::uint32_t frame) {
        if (frame == 15) row.edit().speed = 6;
    });
    expect_layout_only(before, with_single<Wide>([](auto& row, std::uint32_t frame) {
                           ++row.edit().ticks;
                           if (frame == 15) row.edit().speed = 6;
                       }),
                       true);
    expect_layout_only(
        before, with_single<Wide>([](auto& row, std::uint32_t frame) { row.edit().speed = frame >= 15 ? 6 : 0; }),
        false);
    expect_layout_only(before, with_single<Wide>([](auto& row, std::uint32_t frame) {
                           if (frame == 15) row.edit().speed = 256 + 6;
                       }),
                       false);
}

struct Padded {
    float x;
    std::uint8_t lives;
};
LOCKSTOW_DESCRIBE(Padded, x, lives)

struct LessPadded {
    float x;
    std::uint8_t lives;
    std::uint8_t bombs;
};
LOCKSTOW_DESCRIBE(LessPadded, x, lives, bombs)

struct HalfNamed {
    std::uint32_t x;
    std::uint32_t secret;
};
LOCKSTOW_DESCRIBE(HalfNamed, x)

struct LongerHalfNamed {
    std::uint32_t added;
    std::uint32_t x;
    std::uint32_t secret;
    std::uint32_t another_secret;
};
LOCKSTOW_DESCRIBE(LongerHalfNamed, added, x)

BOOST_AUTO_TEST_CASE(a_field_may_take_the_place_of_padding_or_join_a_struct_that_is_half_named) {
    const auto less_padded = [](float speed) {
        return scripted_struct<LessPadded>([=](LessPadded& state, std::uint32_t /*frame*/) {
            state.x += speed;
            ++state.bombs;
        });
    };
    const GameFactory padded = scripted_struct<Padded>([](Padded& state, std::uint32_t /*frame*/) { state.x += 1; });
    expect_layout_only(padded, less_padded(1), true);
    expect_layout_only(padded, less_padded(1.0000001F), false);

    const auto longer = [](std::uint32_t odd_frame) {
        return scripted_struct<LongerHalfNamed>([=](LongerHalfNamed& state, std::uint32_t frame) {
            state = {frame * 5, frame, frame == odd_frame ? 0 : frame * 3, frame * 7};
        });
    };
    const GameFactory half_named = scripted_struct<HalfNamed>([](HalfNamed& state, std::uint32_t frame) {
        state = {frame, frame * 3};
    });
    expect_layout_only(half_named, longer(0), true);
    expect_layout_only(half_named, longer(9), false);
}

BOOST_AUTO_TEST_CASE(an_object_that_hashes_its_own_parts_is_proved_by_its_recorded_bytes_only) {
    const auto version = [](std::size_t size, std::uint8_t step) {
        return scripted_object(
            [=](std::uint32_t frame, Bytes& bytes, FieldValues& /*fields*/) {
                bytes.assign(size, 7);
                bytes[0] = static_cast<std::uint8_t>(frame * step);
            },
            true);
    };
    BOOST_TEST(must(bisect(record_scripted(version(2, 1), true), {version(3, 1)})).layout_only);
    const Divergence without = must(bisect(record_scripted(version(2, 1), false), {version(3, 1)}));
    BOOST_TEST((without.unproved && !without.layout_only), without.text());
    expect_layout_only(version(2, 1), version(3, 2), false);
}

BOOST_AUTO_TEST_SUITE_END()
