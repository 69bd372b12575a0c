#pragma once

#include <lockstow/replay/reader.hpp>

namespace lockstow {

/// What this build can play. Only `factory` is needed: `Engine{factory_of<MyGame>()}`.
struct Engine {
    GameFactory factory;
    /// For the command track of any game: given the recording's setup, makes a game that takes one frame's
    /// `FrameLogs::commands` as player 0's input, and that can load the recording's snapshots.
    GameFactory command_factory;
    /// Names for a recording that `factory` cannot play. Without it, or if it gives null, the header's names are used.
    std::function<std::unique_ptr<Naming>(const ReplayHeader&)> foreign_naming;
    /// One byte of `FrameLogs::outcomes` in words.
    std::function<std::string(std::uint8_t)> outcome_text;
    /// The `GameInfo::id` of the games that `factory` makes. If it is given, `factory` never sees the setup of another
    /// game's recording.
    std::string game_id;

    /// Makes the game from the setup of `replay`, with other `content` if that is given. If `replay` is not of this
    /// game, the error says which game made it.
    [[nodiscard]] Result<std::unique_ptr<Game>> game_for(const Replay& replay,
                                                         const std::optional<std::string>& content = {}) const;
    /// Whether `game_for` succeeds.
    [[nodiscard]] Status plays(const Replay& replay, const std::optional<std::string>& content = {}) const;
    /// The best names that this build has for the state in `replay`.
    [[nodiscard]] std::shared_ptr<const Naming> naming(const Replay& replay) const;
};

enum class Track : std::uint8_t {
    inputs,    ///< the whole game, from the players' inputs
    commands,  ///< only the game's `CommandTrack`, from its log, in the engine's `command_factory`
};

struct PlayOptions {
    std::optional<std::string> content;  ///< in place of the recorded content
    /// Where the inputs are the commands, only their game can run them, on either track.
    Track track = Track::inputs;
    /// `verify`, `resimulate` and `bisect` split a long replay at keyframes among this many threads, each with a game
    /// of its own. If any part strays, they play it straight through, so a finding is the same as with one. But a stale
    /// cache or index table, which a load mends, may go unseen. The factory is called from all of the threads at once,
    /// and progress is told only to the calling one.
    std::size_t jobs = 1;
};

/// Plays a replay in a game of this build. It goes on whether or not it `agrees_with` the recording.
class Playback {
public:
    /// Makes the game, in the replay's starting state.
    static Result<Playback> open(const Replay& replay, const Engine& engine, const PlayOptions& options = {});

    /// Runs the next frame, and gives it as it was recorded, valid until the next `step`, `peek` or `seek`. Null at
    /// the end and after an error.
    const RecordedFrame* step();
    /// `step` in two halves: `peek` reads the next frame and loads any resynchronisation; `run` runs that frame.
    const RecordedFrame* peek();
    Hash run();
    /// Whether the frame just run gave the recorded hash, or on the command track the recorded hash of its own tables.
    [[nodiscard]] bool agrees_with(const RecordedFrame& frame) const;
    /// Goes forward or back to the state after `frames_run` frames, by way of a keyframe if that is shorter. It is an
    /// error if a frame on the way does not give its recorded hash.
    Status seek(FrameCount frames_run);
    /// Goes to the state just before `next` runs.
    Status seek(Frame next) { return seek(FrameCount::before(next)); }
    /// From the next frame on, `RecordedFrame::changes` is given, if the replay has them.
    void read_changes();

    /// It lives as long as the playback.
    [[nodiscard]] Game& game() const { return *game_; }
    [[nodiscard]] const Replay& replay() const { return replay_; }
    /// The setup that the game was made from.
    [[nodiscard]] const MatchSetup& setup() const { return setup_; }
    /// Whether the game is running the command track rather than the inputs.
    [[nodiscard]] bool plays_commands() const { return plays_commands_; }
    /// The inputs that the game gets for `frame`, valid as long as the frame is.
    Inputs inputs_of(const RecordedFrame& frame);
    /// Check it when `step` gives null: the end and an error look alike.
    [[nodiscard]] const Status& status() const { return status_; }

private:
    Playback(Replay replay, MatchSetup setup, std::unique_ptr<Game> game, bool plays_commands);

    Status load(const Keyframe& keyframe);

    Replay replay_;
    MatchSetup setup_;
    std::unique_ptr<Game> game_;
    bool plays_commands_;
    ReadChanges changes_ = ReadChanges::no;
    FrameReader reader_;
    const RecordedFrame* peeked_ = nullptr;
    std::array<Input, max_players> command_seats_{};
    Hash hash_ = 0;
    Status status_;
};

/// The recorded state after `frames_run` frames: from the change track, or else by playing from a keyframe.
Result<StateImage> recorded_state(const Replay& replay, const Engine& engine, FrameCount frames_run);

/// Hears how far long work has come, as frames done out of a total.
using ProgressCallback = std::function<void(std::uint64_t done, std::uint64_t total)>;

}  // namespace lockstow
