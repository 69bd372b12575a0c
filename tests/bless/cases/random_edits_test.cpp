#include <lockstow/replay/files.hpp>

#include <boost/test/unit_test.hpp>

#include "arena.hpp"
#include "replay/orchard.hpp"

BOOST_AUTO_TEST_SUITE(random_edits_suite)

using namespace lockstow;
using namespace lockstow::test;

/// A source with random edits, and what was done to it.
struct EditedArena {
    EditedArena(ArenaSource original, Random& random) : source(std::move(original)) {
        std::vector<UnitField>& fields = source.fields;
        const auto any = [&](std::size_t count) { return static_cast<std::ptrdiff_t>(random.below(count)); };
        const auto one_in = [&](std::uint64_t count) { return random.below(count) == 0; };
        if (one_in(2)) source.rule = static_cast<RuleEdit>(1 + random.below(rule_edits));
        if ((removed = one_in(8))) fields.erase(fields.begin() + any(fields.size()));
        if ((reordered = one_in(5))) std::rotate(fields.begin(), fields.begin() + 1 + any(2), fields.end());
        if ((renamed = one_in(4))) {
            UnitField& field = *(fields.begin() + any(fields.size()));
            field.name += "_renamed";
            renamed_flash = field.role == Role::flash;
        }
        if ((renamed_units = one_in(8) && source.storage != Storage::c)) source.units_name = "soldiers";
        std::vector<UnitField> spare{{Role::mana, "mana"}, {Role::armour, "armour"}, {Role::spark, "spark"}};
        for (; added < 2 && !one_in(added == 0 ? 4 : 2); ++added) {
            const auto field = spare.begin() + any(spare.size());
            fields.insert(fields.begin() + any(fields.size() + 1), *field);
            spare.erase(field);
        }
    }

    [[nodiscard]] bool is_plain_addition() const { return !removed && !reordered && !renamed && !renamed_units; }
    [[nodiscard]] std::string text() const {
        std::string result = source.units_name + ", rule " + std::to_string(static_cast<int>(source.rule)) + ":";
        for (const UnitField& field : source.fields) result += " " + field.name;
        return result;
    }

    ArenaSource source;
    std::uint32_t added = 0;
    bool removed = false;
    bool reordered = false;
    bool renamed = false;
    bool renamed_flash = false;
    bool renamed_units = false;
};

/// Whether an edit that keeps behaviour and every field must be accepted.
bool is_provable(const EditedArena& edited, bool changes) {
    const Storage storage = edited.source.storage;
    const bool named = storage < Storage::bare_struct;
    const bool never_seen = edited.source.empty_at_ends && !changes;
    if (edited.is_plain_addition()) return true;
    if (!named || never_seen || (edited.renamed_flash && edited.added != 0)) return false;
    // An object is known again by its bytes, and a struct's unused elements never vary.
    if (edited.renamed_units && storage >= Storage::cereal) return !edited.reordered && edited.added == 0;
    return !(edited.renamed && edited.added != 0 && storage >= Storage::described_struct &&
             edited.source.empty_at_ends);
}

struct Tally {
    std::uint32_t refused = 0;
    std::uint32_t additions = 0;
};

void try_edits(const ArenaSource& original, bool changes, Random& random, Tally& tally) {
    const cli::TemporaryFolder folder = must(cli::TemporaryFolder::create());
    const std::string golden = folder.file("golden.lsr");
    std::vector<std::string> generate{"generate", "--frames", std::to_string(arena_frames), "-o", golden};
    if (changes) generate.emplace_back("--changes");
    BOOST_REQUIRE(run_arena(original, generate).status == 0);
    const std::string recorded = must(read_whole_file(golden));

    // Set this for a longer search.
    const char* const asked = std::getenv("LOCKSTOW_BLESS_EDITS");
    for (int round = asked != nullptr ? std::stoi(asked) : 10; round > 0; --round) {
        const EditedArena edited(original, random);
        const Ran ran = run_arena(edited.source, {"test", folder.path(), "--bless"});
        const bool untouched = must(read_whole_file(golden)) == recorded;
        BOOST_TEST_CONTEXT(name_of(original.storage)
                           << (changes ? " with changes" : "")
                           << (original.empty_at_ends ? ", empty at its ends, " : ", ") << edited.text() << "\n"
                           << ran.out) {
            if (edited.source.rule != RuleEdit::none || edited.removed) {
                BOOST_TEST((ran.status == 1 && untouched));
                ++tally.refused;
            } else if (is_provable(edited, changes)) {
                BOOST_TEST(ran.status == 0);
                if (edited.added != 0) BOOST_TEST(!untouched);
                if (edited.added != 0 && edited.is_plain_addition()) ++tally.additions;
                BOOST_TEST(run_arena(edited.source, {"test", folder.path()}).status == 0);
            } else {
                BOOST_TEST((ran.status == 0 || (ran.status == 1 && untouched)));
            }
        }
        if (!untouched) BOOST_REQUIRE(!!replace_file(golden, as_bytes(recorded)));
    }
}

BOOST_AUTO_TEST_CASE(a_folder_wide_bless_takes_every_plain_addition_and_no_change_of_behaviour) {
    for (std::uint8_t storage = 0; storage < enum_names(Storage{}).size(); ++storage) {
#ifndef LOCKSTOW_TEST_C
        if (is_in_c(static_cast<Storage>(storage))) continue;
#endif
        Random random = Random::stream(storage, "edits");
        Tally tally;
        for (const bool empty_at_ends : {false, true}) {
            const ArenaSource original{.storage = static_cast<Storage>(storage), .empty_at_ends = empty_at_ends};
            for (const bool changes : {false, true}) try_edits(original, changes, random, tally);
        }
        BOOST_TEST(tally.refused >= 10U);
        BOOST_TEST(tally.additions >= 3U);
    }
}

/// Neither names nor keyframes say anything of such a list, so each place in its records has to be tried.
BOOST_AUTO_TEST_CASE(two_fields_can_be_added_anywhere_in_a_list_that_no_keyframe_shows) {
    for (const Storage storage : {Storage::bare_struct, Storage::partial_visit}) {
        const ArenaSource original{.storage = storage, .empty_at_ends = true};
        const cli::TemporaryFolder folder = must(cli::TemporaryFolder::create());
        const std::string golden = folder.file("golden.lsr");
        BOOST_REQUIRE(
            run_arena(original, {"generate", "--frames", std::to_string(arena_frames), "-o", golden}).status == 0);
        const std::string recorded = must(read_whole_file(golden));
        for (std::ptrdiff_t second = 0; second <= std::ssize(original.fields); ++second) {
            for (std::ptrdiff_t first = 0; first <= second; ++first) {
                ArenaSource edited = original;
                edited.fields.insert(edited.fields.begin() + second, {Role::spark, "spark"});
                edited.fields.insert(edited.fields.begin() + first, {Role::mana, "mana"});
                BOOST_TEST_INFO_SCOPE(name_of(storage) << ", before fields " << first << " and " << second);
                edited.rule = RuleEdit::brighter_flash;
                BOOST_TEST(run_arena(edited, {"test", folder.path(), "--bless"}).status == 1);
                edited.rule = RuleEdit::none;
                BOOST_TEST(run_arena(edited, {"test", folder.path(), "--bless"}).status == 0);
                BOOST_REQUIRE(!!replace_file(golden, as_bytes(recorded)));
            }
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
