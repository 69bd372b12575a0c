#include <lockstow/replay/playback.hpp>

#include <fmt/format.h>

namespace lockstow {

namespace {

/// Names from a game, which may refer to that game.
struct GameNaming {
    std::unique_ptr<Game> game;
    std::unique_ptr<Naming> naming;
};

}  // namespace

Result<std::unique_ptr<Game>> Engine::game_for(const Replay& replay, const std::optional<std::string>& content) const {
    if (!factory) return Error{"this build has no game", ErrorCode::unsupported}.in(replay.name());
    const std::string& theirs = replay.header().game.id;
    const auto other_game = [&](const std::string& ours) {
        return Error{
            fmt::format("{}: made by the game \"{}\", and this build is of \"{}\"", replay.name(), theirs, ours),
            ErrorCode::wrong_game};
    };
    if (!game_id.empty() && game_id != theirs) return other_game(game_id);
    MatchSetup setup = replay.header().setup;
    if (content) setup.content = *content;
    Result<std::unique_ptr<Game>> game = factory(setup);
    if (!game) {
        return game.error().in(fmt::format("{}: made by the game \"{}\", with a setup that this build refuses{}",
                                           replay.name(), theirs, content ? ", with the content given" : ""));
    }
    if (const std::string ours = (*game)->info().id; ours != theirs) return other_game(ours);
    (*game)->store().start_as_made();
    return game;
}

Status Engine::plays(const Replay& replay, const std::optional<std::string>& content) const {
    const Result<std::unique_ptr<Game>> game = game_for(replay, content);
    return game ? Status() : game.error();
}

std::shared_ptr<const Naming> Engine::naming(const Replay& replay) const {
    if (auto game = game_for(replay)) {
        auto held = std::make_shared<GameNaming>(GameNaming{std::move(*game), nullptr});
        held->naming = held->game->naming();
        return {held, held->naming.get()};
    }
    if (foreign_naming) {
        if (auto foreign = foreign_naming(replay.header())) return foreign;
    }
    return std::make_shared<Naming>(replay.header().names);
}

}  // namespace lockstow
