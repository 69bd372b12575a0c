#include <lockstow/sim/core/cereal_object.hpp>
#include <lockstow/sim/core/game.hpp>

#include <boost/test/unit_test.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include "sample_state.hpp"

BOOST_AUTO_TEST_SUITE(object_suite)

using namespace lockstow;
using namespace lockstow::test;

struct Arena {
    std::vector<Unit> units{Unit{}, Unit{}};
    std::map<std::string, std::int64_t> scores;
    std::optional<Frame> ended;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(CEREAL_NVP(units), CEREAL_NVP(scores), CEREAL_NVP(ended));
    }
};

/// Keeps its state in all three ways at once.
struct MixedGame final : Game, Object {
    explicit MixedGame(const MatchSetup& /*setup*/) {
        attach_object(store(), "arena", arena);
        store().attach("ecs", *this);
    }

    [[nodiscard]] GameInfo info() const override { return {.id = "mixed"}; }
    void step(const Inputs& inputs) override {
        for (const auto& [player, pad] : inputs.as<std::uint8_t>()) {
            const Savepoint label(store(), "movement");
            arena.units[player.value].position.x += Fixed::from_ratio(pad, 2);
            arena.scores["moved"] += pad;
            ticks += pad;
            dice.edit().random.next();
        }
    }

    void save(ByteWriter& out) const override { out.raw(ticks); }
    Status load(ByteSpan bytes) override {
        ticks = ByteReader(bytes).raw<std::uint64_t>();
        return {};
    }
    void visit(FieldVisitor& visitor) const override { visitor.field("clock.ticks", ticks); }
    void hash(HashVisitor& visitor) const override { visitor.part("clock", ticks); }

    Hash play(std::uint8_t pad) {
        const std::array<Input, 2> seats{Input{false, {}}, Input{true, bytes_of(pad)}};
        return advance({seats});
    }

    Arena arena;
    std::uint64_t ticks = 0;
    Single<Dice> dice{store(), "dice"};
};

std::unique_ptr<MixedGame> mixed_game() { return *make_game<MixedGame>({.players = 2}); }

BOOST_AUTO_TEST_CASE(objects_are_hashed_rewound_and_saved_with_the_tables) {
    const auto game = mixed_game();
    const Hash start = game->store().hash();
    const Hash first = game->play(1);
    const Hash second = game->play(3);
    BOOST_TEST(first != second);
    BOOST_TEST(second == game->store().hash_from_scratch());

    const auto other = mixed_game();
    BOOST_REQUIRE(other->store().load(game->store().save()));
    BOOST_TEST(other->store().hash() == second);
    BOOST_TEST(other->arena.scores["moved"] == 4);

    BOOST_REQUIRE(game->store().rewind(Frame{0}));
    BOOST_TEST(game->store().hash() == start);
    BOOST_TEST(game->play(1) == first);
    ++game->ticks;
    BOOST_TEST(game->store().hash() != first);
}

BOOST_AUTO_TEST_CASE(the_fields_of_objects_have_paths_and_causes) {
    for (const bool traced : {false, true}) {
        const auto game = mixed_game();
        game->store().trace_objects(traced);
        game->play(1);
        const Hash hash = game->play(2);
        BOOST_TEST(game->store().image(Frame{1}).fields.at("arena.units[1].position.x") == "0.5");
        BOOST_TEST(game->store().image().fields.at("arena.scores[0].key") == "moved");
        const FrameChanges changes = game->store().changes_of(Frame{0});
        BOOST_TEST(last_writer(changes, {}, {"", 0, "ecs.clock.ticks"}).value_or("") == (traced ? "movement" : "step"));
        BOOST_TEST(!last_writer(changes, {}, {"", 0, "arena.units[0].position.x"}).has_value());
        BOOST_TEST(game->store().hash() == hash);
    }
}

BOOST_AUTO_TEST_CASE(a_cereal_object_loads_by_field_name) {
    const auto game = mixed_game();
    game->play(5);
    StateImage stored = game->store().image();
    stored.fields.erase("arena.units[1].health");
    stored.fields["arena.forgotten"] = "1";
    game->arena.units[1].health = 1;
    BOOST_REQUIRE(game->store().load(stored.to_snapshot()));
    BOOST_TEST(game->arena.units[1].health == 100);
    BOOST_TEST(to_string(game->arena.units[1].position.x) == "2.5");

    const Hash hash = game->store().hash();
    stored.fields["arena.units[0].mood"] = "2";
    BOOST_TEST(game->store().load(stored.to_snapshot()).error().message ==
               "arena: the stored units[0].mood does not fit its field");
    stored.fields["arena.units.size"] = "4000000000";
    BOOST_TEST(game->store().load(stored.to_snapshot()).error().message ==
               "arena: the stored units.size does not fit its field");
    BOOST_TEST(game->store().hash() == hash);
}

BOOST_AUTO_TEST_SUITE_END()
