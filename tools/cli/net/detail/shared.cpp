#include <lockstow/cli/net/detail/shared.hpp>

namespace lockstow::cli::net {

void add_peer_options(std::vector<Option>& options) {
    options.insert(
        options.end(),
        {Option::text("--content", "CONTENT.toml", "The content"),
         Option::choice("--mode", "Wait for the others' input, or predict it", {"lockstep", "rollback"})
             .by_default("rollback"),
         Option::number("--delay", "Frames of input delay; without it, the delay follows the latency", 0,
                        max_delay_frames),
         Option::decimal("--rate", "A bot's commands a frame", 0, 100).by_default("0.1"),
         Option::number("--timeout", "Seconds of silence after which a peer is dropped", 1, 3600).by_default("5"),
         Option::flag("--changes", "Record every write with its cause too")});
}

void add_match_options(std::vector<Option>& options) {
    options.insert(options.end(),
                   {Option::number("--seed", "The random seed", 0, UINT64_MAX).by_default("0"),
                    Option::number("--actors", "Actors in the match; one for each player by default", 1, 1'000'000),
                    Option::flag("--relay", "Send everything through the host"),
                    Option::choice("--on-desync", "What the match does after a desync", {"stop", "resynchronise"})
                        .by_default("stop")});
}

SessionSettings session_settings(const Call& call) {
    SessionSettings settings;
    if (call.text("--mode") == "lockstep") settings.prediction_frames = 0;
    if (call.has("--delay")) settings.delay_frames = call.number<std::uint32_t>("--delay");
    if (call.has("--frames")) settings.end_frame = Frame{call.number<std::uint32_t>("--frames")};
    settings.drop_after = std::chrono::seconds(call.number<std::int64_t>("--timeout"));
    return settings;
}

RecordOptions record_options(const Call& call) { return {.changes = call.has("--changes")}; }

MatchPolicy match_policy(const Call& call) {
    return {call.has("--relay") ? Links::relay : Links::direct,
            call.text("--on-desync") == "stop" ? OnDesync::stop : OnDesync::resynchronise};
}

Result<std::string> content_text(const Call& call) {
    Result<std::optional<std::string>> text = call.file_text("--content");
    if (!text) return text.error();
    return text->value_or("");
}

Result<MatchSetup> match_setup(const Call& call, std::uint8_t players) {
    Result<std::string> content = content_text(call);
    if (!content) return content.error();
    MatchSetup setup{players, call.number("--seed"), std::move(*content), {}};
    if (const auto& settings_for = call.program().random_play_settings) {
        setup.settings =
            settings_for(call.has("--actors") ? call.number<std::uint32_t>("--actors") : players, setup.content);
    }
    return setup;
}

Result<std::unique_ptr<Game>> make_game(const Call& call, const MatchSetup& setup) {
    Result<std::unique_ptr<Game>> game = call.program().engine.factory(setup);
    if (!game) return call.about_content(game.error());
    (*game)->store().start_as_made();
    return game;
}

std::optional<MatchResult> declared_result(const Game& game, const Session& session) {
    // A result that came with a snapshot is not in the game's logs.
    const std::optional<MatchResult> result = session.result();
    return game.store().latest_logs().result || result != MatchResult{} ? result : std::nullopt;
}

Result<bool> Bot::play(Game& game, Session& session) {
    if (session.state() != SessionState::playing || played_ == session.frame()) return false;
    played_ = session.frame();
    bool submitted = false;
    for (std::size_t local = 0; local < session.players().size(); ++local) {
        input_.clear();
        if (!game.random_input(session.players()[local], random_, rate_, input_)) {
            return Error{"this game has no random_input, which a bot needs", ErrorCode::unsupported};
        }
        if (session.hold(local, input_.span()) || input_.size() == 0) continue;
        submitted |= static_cast<bool>(session.submit(local, input_.span()));
    }
    return submitted;
}

}  // namespace lockstow::cli::net
