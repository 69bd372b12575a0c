#pragma once

#include "handle.hpp"
#include "numbers.hpp"
#include "tables.hpp"

#include <lockstow/net/transport.hpp>
#include <lockstow/replay/playback.hpp>
#include <lockstow/replay/recorder.hpp>
#include <lockstow/scenario/rules_game.hpp>

#include <list>

namespace lockstow::c_api {

/// Who has control, which decides what a call may do.
enum class Phase : std::uint8_t {
    idle,
    creating,     ///< in `create`
    stepping,     ///< in `step`
    transacting,  ///< in the body of a transaction
    validating,   ///< in `validate`
    in_callback,  ///< in any other callback, when the state may be half changed
};

struct Recording {
    RollbackRecorder recorder;
    bool holds_back = false;
    Frame end;  ///< one past the last frame that is held or recorded
};

using Seats = std::array<Input, max_players>;

struct ContentHandle : Handle<ContentHandle, LockstowContent> {
    static constexpr std::string_view kind = "content";

    explicit ContentHandle(ContentPtr checked = nullptr) : content(std::move(checked)) {}

    ContentPtr content;
};

struct GameHandle : Handle<GameHandle, LockstowGame> {
    static constexpr std::string_view kind = "game";

    void check_free() const;

    MatchSetup setup;
    Game* game = nullptr;
    World* world = nullptr;
    Phase phase = Phase::idle;
    bool rules_alone = false;
    bool in_session = false;
    bool in_playback = false;
    bool mid_frame = false;     ///< commands have been applied since the last frame ended
    bool in_step = false;       ///< also while `step` is in a transaction
    bool broken = false;        ///< `load` refused what `save` wrote
    bool labels_matter = true;  ///< see `lockstow_labels_matter`
    std::unique_ptr<Predicates> predicates;
    std::list<TableHandle> tables;
    /// Null for a game that a tool made, which owns its handle instead.
    std::unique_ptr<Game> owned;
    std::optional<Recording> recording;
    std::optional<Savepoint> label;      ///< only in `step`
    std::optional<std::string> failure;  ///< from `lockstow_fail`, until `create` or `step` returns
};

struct TransportHandle : Handle<TransportHandle, LockstowTransport> {
    static constexpr std::string_view kind = "transport";

    explicit TransportHandle(std::shared_ptr<Transport> carrier) : transport(std::move(carrier)) {}

    void check_free() const;

    std::shared_ptr<Transport> transport;
    std::uint32_t users = 0;  ///< sessions, lobbies and queries
};

/// Keeps a transport from being freed, or read by a second user, for as long as it lives.
class TransportUse {
public:
    /// Fails the call if the transport has a user.
    explicit TransportUse(LockstowTransport* transport);
    /// A lobby shares its use with its matches and their sessions.
    TransportUse(const TransportUse& other) : handle_(other.handle_) { ++handle_.users; }
    TransportUse& operator=(const TransportUse&) = delete;
    ~TransportUse() { --handle_.users; }

    Transport& operator*() const { return *handle_.transport; }

private:
    TransportHandle& handle_;
};

/// An argument that is a game's token or its handle. A call that needs the game twice looks it up once, and passes on
/// the handle.
struct GameArgument {
    GameArgument(LockstowGame* token) : handle(GameHandle::of(token)) {}
    GameArgument(GameHandle& found) : handle(found) {}

    GameHandle& handle;
};

/// A game that may be looked at now.
GameHandle& readable(GameArgument game);
/// A game that is in none of its callbacks and in no session.
GameHandle& at_rest(GameArgument game);
/// The same, with no command applied since its last frame.
GameHandle& between_frames(GameArgument game);
World& world_of(GameArgument game);
/// The same, if it has that actor.
const World& world_with(GameArgument game, std::uint32_t actor);

/// The same, if commands may be applied to it now.
World& writable_world(GameArgument game);
void load_snapshot(LockstowGame* game, ByteSpan snapshot, const LoadOptions& options);
/// The store, from `create`.
Store& store_being_made(GameArgument game);

/// One input for each of the game's seats, in `seats`.
Inputs inputs_of(const GameHandle& game, const LockstowInput* inputs, std::size_t count, Seats& seats);
using CSeats = std::array<LockstowInput, max_players>;
/// Fills the start of `into`.
void copy_to_c(std::span<const Input> seats, std::span<LockstowInput> into);
inline LockstowResult to_c(const std::optional<MatchResult>& result) {
    return result ? LockstowResult{true, result->winners, result->detail} : LockstowResult{};
}
std::vector<PeerId> peers_of(const std::uint64_t* peers, std::size_t count);
/// Fails the call if the time is out of range.
std::chrono::microseconds time_of(std::int64_t microseconds);
LockstowEvent to_c(const Event& event);
/// Its id is 0 for nothing.
LockstowStack stack_to_c(const std::optional<StackView>& found);
LockstowStep to_c(const ReachStep& step);

/// Makes the game that `type` describes, and points the handle at it.
std::unique_ptr<Game> make_callback_game(const LockstowGameType& type, GameHandle& handle, const LockstowSetup& setup);
/// For tools. A null type is the rules alone.
Engine engine_for(const LockstowGameType* type);
/// Null unless the game is one that `engine_for` made from a type.
GameHandle* handle_in(Game& game);
/// Points a handle at a game that is the rules alone.
void point_at_rules(GameHandle& handle, RulesGame& game);

}  // namespace lockstow::c_api
