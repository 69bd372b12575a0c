#pragma once

#include "boundary.hpp"
#include "numbers.hpp"

#include <lockstow/net/transport.hpp>
#include <lockstow/replay/recorder.hpp>
#include <lockstow/scenario/rules_game.hpp>

namespace lockstow::c_api {

/// Who has control, which decides what a call may do.
enum class Phase : std::uint8_t {
    idle,
    creating,     ///< in `create`
    stepping,     ///< in `step`
    transacting,  ///< in the body of a transaction
    in_callback,  ///< in any other callback, when the state may be half changed
};

struct Recording {
    RollbackRecorder recorder;
    bool holds_back = false;
    Frame end;  ///< one past the last frame that is held or recorded
};

using Seats = std::array<Input, max_players>;

}  // namespace lockstow::c_api

struct LockstowContent {
    lockstow::ContentPtr content;
};

struct LockstowGame {
    lockstow::MatchSetup setup;
    lockstow::Game* game = nullptr;
    lockstow::World* world = nullptr;
    lockstow::c_api::Phase phase = lockstow::c_api::Phase::idle;
    bool rules_alone = false;
    bool in_session = false;
    bool mid_frame = false;  ///< commands have been applied since the last frame ended
    bool in_step = false;    ///< also while `step` is in a transaction
    bool broken = false;     ///< `load` refused what `save` wrote
    std::unique_ptr<lockstow::Predicates> predicates;
    /// Null for a game that a tool made, which owns its handle instead.
    std::unique_ptr<lockstow::Game> owned;
    std::optional<lockstow::c_api::Recording> recording;
    std::optional<lockstow::Savepoint> label;  ///< only in `step`
};

struct LockstowTransport {
    std::unique_ptr<lockstow::Transport> transport;
    bool is_udp = false;
    bool in_session = false;
};

namespace lockstow::c_api {

/// A game that may be looked at now.
LockstowGame& readable(LockstowGame* game);
/// A game that is in none of its callbacks and in no session.
LockstowGame& at_rest(LockstowGame* game);
/// The same, with no command applied since its last frame.
LockstowGame& between_frames(LockstowGame* game);
World& world_of(LockstowGame* game);
/// The same, if it has that actor.
const World& world_with(LockstowGame* game, std::uint32_t actor);

/// The same, if commands may be applied to it now.
World& writable_world(LockstowGame* game);
void load_snapshot(LockstowGame* game, ByteSpan snapshot, const LoadOptions& options);

/// One input for each of the game's seats, in `seats`.
Inputs inputs_of(const LockstowGame& game, const LockstowInput* inputs, std::size_t count, Seats& seats);
LockstowEvent to_c(const Event& event);
/// Its id is 0 for nothing.
LockstowStack stack_to_c(const std::optional<StackView>& found);
LockstowStep to_c(const ReachStep& step);

/// What `MatchSetup::settings` holds for a game with callbacks.
Bytes pack_settings(const RulesSettings& rules, ByteSpan own);
/// Makes the game that `type` describes from `handle.setup`, and points the handle at it.
std::unique_ptr<Game> make_callback_game(const LockstowGameType& type, LockstowGame& handle, ContentPtr content);
/// For tools. A null type is the rules alone.
GameFactory factory_for(const LockstowGameType* type);

}  // namespace lockstow::c_api
