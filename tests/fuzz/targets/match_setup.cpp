#include "worlds.hpp"

#include <lockstow/scenario/rules_game.hpp>

// An input is the settings of a `RulesGame`, and then a part for each frame: a player's input, as text if it parses.

namespace lockstow::fuzz {
namespace {

bool run_match_setup(ByteSpan input) {
    const std::vector<ByteSpan> parts = parts_of(input);
    if (parts.empty() || parts.size() > 16) return false;
    const Result<RulesSettings> settings = RulesSettings::from_bytes(parts[0]);
    if (!accepted(settings) || settings->actors > 8) return false;
    const Bytes again = settings->to_bytes();
    require(must(RulesSettings::from_bytes(again), "settings read back").to_bytes() == again, "they stay the same");

    RulesGame game(rich_content(), {1, 1}, *settings);
    for (const ByteSpan part : std::span(parts).subspan(1)) {
        const Result<Bytes> parsed = game.parse_input(as_text(part));
        const std::array seats{Input{true, accepted(parsed) ? ByteSpan(*parsed) : part}};
        require(game.print_input(seats[0].bytes) && game.split_input(seats[0].bytes), "any input prints and splits");
        game.advance({seats});
    }
    require_sound(game.world());
    return true;
}

std::vector<Bytes> match_setup_seeds() {
    std::vector<Bytes> seeds;
    for (const RulesSettings& settings :
         {RulesSettings{.cheats = true, .actors = 3, .spawn_list = SpawnList::of(*rich_content())},
          RulesSettings{.actors = 2, .limits = {12, 150, 40, 12, 3}}, RulesSettings{.scripted = true}}) {
        const RulesGame game(rich_content(), {1, 1}, settings);
        for (const bool as_words : {false, true}) {
            ByteWriter out;
            out.bytes(settings.to_bytes());
            for (const std::string_view words : {"spawn hero adventurer", "together\nactor1 give gold*3\nend"}) {
                out.bytes(as_bytes(part_end));
                out.bytes(as_words ? to_bytes(as_bytes(words)) : must(game.parse_input(words), words));
            }
            seeds.push_back(to_bytes(out.span()));
        }
    }
    return seeds;
}

const Target match_setup_target{"match_setup", run_match_setup, match_setup_seeds};

}  // namespace
}  // namespace lockstow::fuzz
