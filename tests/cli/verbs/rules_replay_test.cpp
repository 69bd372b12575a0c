#include <lockstow/replay/boost_test.hpp>
#include <lockstow/scenario/detail/random_player.hpp>
#include <lockstow/sim/core/table.hpp>

#include "shell.hpp"

BOOST_FIXTURE_TEST_SUITE(rules_replay_suite, lockstow::test::Shell)

using namespace lockstow;
using namespace lockstow::test;

/// A game with a World inside it, whose inputs are buttons, and which has state and events of its own.
class PadGame final : public Game {
public:
    struct Pressed {
        static constexpr std::uint16_t event_type = 1;
        std::uint32_t times = 0;

        LOCKSTOW_SERIALIZE(times)
    };

    explicit PadGame(const MatchSetup& setup) : world_(store(), must(Content::parse(setup.content)), {setup.players}) {
        Random random = Random::stream(setup.seed, "actors");
        spawn_for_random_play(world_, setup.players, random);
    }

    [[nodiscard]] GameInfo info() const override { return {.id = "test.pads"}; }
    void step(const Inputs& inputs) override {
        world_.advance();
        for (const auto& [player, pad] : inputs.as<std::uint8_t>()) {
            if (pad > 2) continue;
            store().emit(Pressed{++presses_.edit().times});
            world_.apply(Press{ActorId{1U + player.value}, Slot{pad}});
        }
    }
    bool random_input(Player /*player*/, Random& random, Fixed /*rate*/, ByteWriter& out) override {
        out.raw(static_cast<std::uint8_t>(random.below(20)));
        return true;
    }

private:
    World world_;
    Single<Pressed> presses_{store(), "presses"};
};

BOOST_AUTO_TEST_CASE(the_stock_binary_runs_a_pad_games_command_track) {
    const std::string file = folder.file("pads.lsr");
    const std::string slower =
        write("slower.toml", lockstow::as_bytes([&] {
                  std::string text = must(read_whole_file(armoury));
                  const std::string key = "_frames = ";
                  for (auto at = text.find(key); at != std::string::npos; at = text.find(key, at + 1)) {
                      if (text[at + key.size()] != '0') text.insert(at + key.size(), "1");
                  }
                  return text;
              }()));
    for (const char* changes : {"--json", "--changes"}) {
        program = cli::program_for<PadGame>();
        run({"generate", "--content", armoury, "--players", "8", "-o", file, changes}, 0);
        run({"verify", file, "--resimulate"}, 0);
        program = cli::program_for<RulesGame>();
        BOOST_TEST(run({"verify", file, "--resimulate", "--json"}, 0)["finding"] == "\"\"");
        BOOST_TEST(contains(run({"verify", file}, 2).errors, "`verify --commands`"));
        BOOST_TEST(run({"verify", file, "--commands", "--json"}, 0)["frames"] == "600");
        BOOST_TEST(contains(run({"verify", file, "--resimulate", "--content", slower}, 1).out, "is now"));
    }
}

BOOST_AUTO_TEST_CASE(where_the_inputs_are_the_commands_that_track_still_compares_outcomes) {
    const std::string file = folder.file("refused.lsr");
    const std::string text = must(read_whole_file(armoury));
    const std::string content = write("content.toml", as_bytes(text));
    run({"run", write("s.scn", as_bytes("content \"content.toml\"\nspawn a knight\na combine brew -> refused\n")),
         "--record", file},
        0);
    // Without the recipe, the last command is refused for another reason, and the state is the same.
    const std::string other =
        write("other.toml", as_bytes(std::string(text).replace(text.find("recipe.brew"), 11, "recipe.stew")));
    run({"verify", file, "--content", other}, 0);
    run({"verify", file, "--content", content, "--commands"}, 0);
    BOOST_TEST(contains(run({"verify", file, "--content", other, "--commands"}, 1).out, "and is now refused"));
    become({});
    cli::add_rules_verbs(program);
    BOOST_TEST(contains(run({"verify", file, "--commands"}, 2).errors, "only that game can read them"));
}

/// One frame that ends in `state` with the row at `key` replaced.
Replay frame_that_writes(const ReplayHeader& header, const StateImage& state, std::uint32_t table, const Bytes& row) {
    const auto& [key, before] = *state.tables[table].begin();
    const StoredFrame frame{.hash = hash_bytes(row),
                            .changes = {{}, {"the fault"}, {{table, key, before, row, 0}}, {}}};
    return must(Replay::from_bytes(must(write_excerpt(header, state, {&frame, 1}))));
}

BOOST_AUTO_TEST_CASE(a_fault_in_each_field_of_the_rules_state_is_named_exactly) {
    const std::string file = folder.file("play.lsr");
    run({"generate", "--content", armoury, "--frames", "300", "-o", file}, 0);
    const Replay replay = must(Replay::open(file));
    StateImage state = must(replay.image(replay.end_frame()));
    std::size_t tried = 0;
    for (std::uint32_t table = 0; table < state.schema.size(); ++table) {
        const TableSchema& schema = state.schema[table];
        if (schema.role != TableRole::state) continue;
        const std::uint64_t any_key = schema.shape == TableShape::single ? 0 : 1;
        if (state.tables[table].empty()) state.tables[table][any_key] = Bytes(schema.row_size);
        const auto& [key, row] = *state.tables[table].begin();
        const Replay right = frame_that_writes(replay.header(), state, table, row);
        for (const FieldSchema& field : schema.fields) {
            Bytes faulty = row;
            field.write(faulty, field.read(row) ^ 1U);
            const Divergence found =
                must(bisect(right, frame_that_writes(replay.header(), state, table, faulty), program.engine));
            BOOST_REQUIRE_MESSAGE(found.fields.size() == 1, schema.name << '.' << field.name << '\n' << found.text());
            BOOST_TEST((found.fields[0].place == FieldPlace{schema.name, key, field.name}));
            BOOST_TEST(found.fields[0].path.ends_with("." + field.name));
            BOOST_TEST((found.fields[0].a != found.fields[0].b), found.text());
            BOOST_TEST(found.frame.value == 300U);
            BOOST_TEST(found.cause().value_or("") == "the fault");
            ++tried;
        }
    }
    BOOST_TEST(tried > 40U);
}

BOOST_AUTO_TEST_CASE(the_golden_helper_passes_our_goldens_and_explains_a_failure) {
    BOOST_TEST(matches_golden<RulesGame>(LOCKSTOW_SOURCE_DIR "/tests/golden/refill.lsr"));
    auto foreign = matches_golden<RulesGame>(write("other.lsr", Recording{}.bytes()));
    BOOST_TEST(!foreign);
    BOOST_TEST(contains(foreign.message().str(), "test.orchard"));
}

BOOST_AUTO_TEST_CASE(random_play_survives_an_unused_definition_and_an_export) {
    const std::string match = folder.file("match.lsr");
    run({"generate", "--content", armoury, "--frames", "300", "-o", match}, 0);
    const std::string more = must(read_whole_file(armoury)) + "\n[item.aaa]\n[actor.aaa]\nbelt = 'plain'\n";
    run({"verify", match, "--content", write("more.toml", as_bytes(more))}, 0);

    run({"export", match, "-o", folder.file("match.scn")}, 0);
    run({"run", folder.file("match.scn"), "--record", folder.file("again.lsr")}, 0);
    BOOST_TEST(run({"bisect", match, folder.file("again.lsr"), "--json"}, 0)["kind"] == "\"none\"");
}

BOOST_AUTO_TEST_SUITE_END()
