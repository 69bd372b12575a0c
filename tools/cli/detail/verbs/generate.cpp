#include <lockstow/cli/detail/verbs/match_result.hpp>
#include <lockstow/cli/detail/verbs/verbs.hpp>
#include <lockstow/replay/detail/random_inputs.hpp>
#include <lockstow/replay/recorder.hpp>

#include <fmt/format.h>

namespace lockstow::cli::verbs {

namespace {

Result<MatchSetup> generated_setup(const Call& call) {
    if (Status safe = check_not_an_input(call.text("--output"), call.texts("--content")); !safe) return safe.error();
    const Result<std::optional<std::string>> content = call.file_text("--content");
    if (!content) return content.error();
    MatchSetup setup{call.number<std::uint8_t>("--players"), call.number("--seed"), content->value_or("")};
    if (const auto& settings = call.program().random_play_settings) {
        setup.settings =
            settings(call.number<std::uint32_t>(call.has("--actors") ? "--actors" : "--players"), setup.content);
    } else if (call.has("--actors")) {
        return Error{"--actors: this game has no random_play_settings", ErrorCode::unsupported};
    }
    return setup;
}

Result<Report> run_generate(const Call& call) {
    const Program& program = call.program();
    const Result<MatchSetup> setup = generated_setup(call);
    if (!setup) return setup.error();
    const auto made = program.engine.factory(*setup);
    if (!made) return call.about_content(made.error());
    Game& game = **made;
    game.store().start_as_made();
    auto sink = atomic_file_sink(call.text("--output"));
    if (!sink) return sink.error();
    ReplayHeader header = ReplayHeader::of(game, *setup);
    header.has_changes = call.has("--changes");
    Recorder recorder(std::move(*sink), std::move(header), game.store());

    const std::uint64_t most_frames = call.number("--frames");
    const ProgressCallback progress = call.progress("generating");
    RandomInputs random(*setup, call.decimal("--rate"));
    std::uint64_t commands = 0;
    std::uint64_t refused = 0;
    std::uint64_t frames = 0;
    std::optional<MatchResult> result;
    for (; frames < most_frames && !result && recorder.status(); ++frames) {
        const std::optional<Inputs> inputs = random.next(game);
        if (!inputs) return Error{"this game has no random_input, which `generate` needs", ErrorCode::unsupported};
        game.advance(*inputs);
        recorder.record(*inputs);
        for (const std::uint8_t outcome : game.store().latest_logs().outcomes.span()) {
            ++commands;
            if (program.rules.is_refusal && program.rules.is_refusal(outcome)) ++refused;
        }
        result = game.store().latest_logs().result;
        progress(frames, most_frames);
    }
    if (Status finished = recorder.finish(); !finished) return finished.error();

    const std::string hash = hash_to_string(game.store().hash());
    return Report{Exit::ok,
                  fmt::format("{}: {}, {} ({} refused), hash {}{}\n", call.text("--output"), counted(frames, "frame"),
                              counted(commands, "command"), refused, hash, result_suffix(result)),
                  Json::object()
                      .set("frames", frames)
                      .set("commands", commands)
                      .set("refused", refused)
                      .set("hash", hash)
                      .set("result", result_json(result))};
}

}  // namespace

Verb generate() {
    return {"generate",
            "Record random play",
            "generate --content armoury.toml --actors 100 --players 4 --frames 3600 -o match.lsr",
            {Option::text("--content", "FILE", "The game's content"),
             Option::number("--actors", "How many actors play; by default, one for each player", 1, 1'000'000),
             Option::number("--players", "How many players share them", 1, max_players).by_default("2"),
             Option::number("--frames", "How long they play, unless the match ends sooner", 0, 1'000'000'000)
                 .by_default("600"),
             Option::decimal("--rate", "The mean number of commands in a frame, from all players", 0, 100'000)
                 .by_default("1"),
             Option::number("--seed", "The same seed gives the same match", 0, UINT64_MAX).by_default("0"),
             Option::flag("--changes", "Keep every write with its cause, as for a golden replay"),
             Option::text("-o,--output", "FILE", "The recording to write").required()},
            run_generate};
}

}  // namespace lockstow::cli::verbs
