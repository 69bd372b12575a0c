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

constexpr std::uint8_t throwing_pad = 255;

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
            if (pad == throwing_pad) throw std::runtime_error("a bug in step");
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
    BOOST_TEST((game->store().load(stored.to_snapshot()).error().code == ErrorCode::data_loss));
    BOOST_REQUIRE(game->store().load(stored.to_snapshot(), {.allow_loss = true}));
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

BOOST_AUTO_TEST_CASE(a_frame_whose_step_throws_is_undone) {
    const auto game = mixed_game();
    const auto other = mixed_game();
    BOOST_TEST(game->play(1) == other->play(1));
    BOOST_CHECK_THROW(game->play(throwing_pad), std::runtime_error);
    BOOST_TEST(game->store().save() == other->store().save());
    BOOST_TEST(game->play(2) == other->play(2));
}

BOOST_AUTO_TEST_CASE(a_predicted_frame_has_the_same_hash_when_it_is_asked_for) {
    const auto game = mixed_game();
    const auto other = mixed_game();
    const std::uint8_t pad = 3;
    const std::array<Input, 2> seats{Input{false, {}}, Input{true, bytes_of(pad)}};
    for (int frame = 0; frame < 5; ++frame) game->advance_predicted({seats});
    for (Frame frame; frame.value < 5; ++frame) {
        const Hash hash = other->play(pad);
        BOOST_TEST(game->store().hash_of(frame) == hash);
        BOOST_TEST(game->store().hash_of(frame) == hash);
        BOOST_TEST(game->store().save(FrameCount::after(frame)) == other->store().save());
    }
}

BOOST_AUTO_TEST_CASE(an_image_follows_the_bytes_of_objects_forwards_and_back) {
    const auto game = mixed_game();
    const StateImage start = game->store().image();
    StateImage image = start;
    for (std::uint8_t pad = 1; pad < 4; ++pad) {
        game->play(pad);
        BOOST_REQUIRE(image.apply(game->store().changes_of(game->store().frame() - 1)));
        BOOST_TEST((image.objects == game->store().image().objects));
        const auto other = mixed_game();
        BOOST_REQUIRE(other->store().load(image.to_snapshot()));
        BOOST_TEST(other->store().hash() == game->store().hash());
    }
    for (std::uint32_t frame = 3; frame-- > 0;) BOOST_REQUIRE(image.undo(game->store().changes_of(Frame{frame})));
    BOOST_TEST((image.objects == start.objects));
    BOOST_TEST((image.fields == start.fields));
}

BOOST_AUTO_TEST_CASE(a_snapshot_for_this_build_has_no_text_and_the_game_can_name_its_fields) {
    const auto game = mixed_game();
    game->play(7);
    const Bytes snapshot = game->store().save(SaveFor::this_build);
    BOOST_TEST(as_text(snapshot).find("clock.ticks") == std::string_view::npos);
    StateImage image = *StateImage::from_snapshot(snapshot);
    BOOST_TEST(image.undescribed.contains("ecs"));
    BOOST_TEST(image.fields.at("arena.scores[0].value") == "7");

    const auto other = mixed_game();
    other->store().name_fields(image);
    BOOST_TEST((image.fields == game->store().image().fields));
    BOOST_TEST(other->store().is_as_made());
    BOOST_REQUIRE(other->store().load(snapshot));
    BOOST_TEST(!other->store().is_as_made());
}

BOOST_AUTO_TEST_CASE(a_load_that_does_not_give_the_stored_hash_is_refused) {
    struct Forgetful final : Object {
        void save(ByteWriter& out) const override { out.raw(values); }
        Status load(ByteSpan bytes) override {
            values[0] = bytes[0];
            return {};
        }
        void visit(FieldVisitor& /*visitor*/) const override {}

        std::array<std::uint8_t, 2> values{};
    } object;
    Store store;
    store.attach("object", object);
    object.values = {1, 2};
    const Bytes snapshot = store.save(SaveFor::this_build);
    object.values = {};
    BOOST_TEST((store.load(snapshot).error().code == ErrorCode::mismatch));
}

BOOST_AUTO_TEST_CASE(forgotten_frames_give_their_memory_to_later_ones) {
    std::array<std::uint8_t, 65536> memory{};
    Store store;
    attach_object(store, "memory", memory);
    store.keep_history(128);
    store.start();
    const auto play = [&](std::uint32_t frames, std::uint32_t kept) {
        for (; frames > 0; --frames) {
            ++memory[0];
            store.end_predicted_frame();
            store.forget_before(store.frame() - std::min(kept, store.frame().value));
        }
    };
    play(200, 128);
    BOOST_TEST(store.memory_size() / memory.size() >= 128U);
    play(2100, 8);
    BOOST_TEST(store.memory_size() / memory.size() <= 16U);
    BOOST_TEST(!store.rewind(store.frame() - 9));
    BOOST_REQUIRE(store.rewind(store.frame() - 8));
    BOOST_TEST(memory[0] == 2292 % 256);
}

BOOST_AUTO_TEST_CASE(any_byte_of_an_input_is_a_sound_bool) {
    struct Pad {
        std::uint8_t stick;
        std::array<bool, 2> buttons;
        struct {
            bool down;
            std::int8_t pressure;
        } trigger;
    };
    const Bytes bytes{200, 0, 77, 2, 3};
    const std::array<Input, 2> seats{Input{true, bytes}, Input{true, ByteSpan(bytes).first(1)}};
    const Pad pad = Inputs(seats).as<Pad>().begin()->second;
    BOOST_TEST(to_bytes(bytes_of(pad)) == (Bytes{200, 0, 1, 1, 3}));
    const bool pressed = Inputs(seats).as<bool>().pads[1].second;
    BOOST_TEST(bytes_of(pressed)[0] == 1);
}

BOOST_AUTO_TEST_SUITE_END()
