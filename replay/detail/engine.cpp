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

Status Engine::plays(const Replay& replay) const {
    if (!factory) return Error{"this build has no game", ErrorCode::unsupported}.in(replay.name());
    // The default setup comes first, so that a game is not handed another game's content and settings.
    auto game = factory({});
    if (!game) game = factory(replay.header().setup);
    const std::string& theirs = replay.header().game.id;
    if (!game) {
        return game.error().in(
            fmt::format("{}: made by the game \"{}\", with a setup that this build refuses", replay.name(), theirs));
    }
    const std::string ours = (*game)->info().id;
    if (ours == theirs) return {};
    return Error{fmt::format("{}: made by the game \"{}\", and this build is of \"{}\"", replay.name(), theirs, ours),
                 ErrorCode::wrong_game};
}

std::shared_ptr<const Naming> Engine::naming(const Replay& replay) const {
    if (plays(replay)) {
        if (auto game = factory(replay.header().setup)) {
            auto held = std::make_shared<GameNaming>(GameNaming{std::move(*game), nullptr});
            held->naming = held->game->naming();
            return {held, held->naming.get()};
        }
    }
    if (foreign_naming) {
        if (auto foreign = foreign_naming(replay.header())) return foreign;
    }
    return std::make_shared<Naming>(replay.header().names);
}

}  // namespace lockstow
