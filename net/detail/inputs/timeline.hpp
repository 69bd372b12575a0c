#pragma once

#include <lockstow/net/detail/inputs/history_depth.hpp>
#include <lockstow/net/detail/inputs/input_log.hpp>
#include <lockstow/net/detail/recording/session_recording.hpp>

namespace lockstow::net {

/// Runs a game on a log of inputs: guesses what is missing, rolls back when a guess was wrong, and confirms frames
/// once their inputs are known. It knows nothing of peers or time. A confirmed frame may still be disputed, so the game
/// hears of it only once it is `settle`d.
class Timeline {
public:
    /// All four must outlive it.
    Timeline(Game& game, const MatchSetup& setup, const SessionSettings& settings, SessionStats& stats);

    InputLog& inputs() { return inputs_; }
    [[nodiscard]] const InputLog& inputs() const { return inputs_; }
    EventFeed& events() { return events_; }

    /// The next frame to run.
    [[nodiscard]] Frame frame() const { return store_.frame(); }
    [[nodiscard]] Frame confirmed() const { return confirmed_; }
    [[nodiscard]] Frame settled() const { return settled_; }
    [[nodiscard]] Hash settled_hash() const { return settled_hash_; }
    /// If the last frame that was run, which may be predicted, ended the match. No frame is run after it.
    [[nodiscard]] const std::optional<MatchResult>& result() const { return result_; }
    /// The result, if the frame before `next` is confirmed and ended the match.
    [[nodiscard]] std::optional<MatchResult> result_before(Frame next) const {
        return next == end() ? result_ : std::nullopt;
    }
    /// One past the confirmed frame that ended the match, or `no_limit`.
    [[nodiscard]] Frame end() const { return result_ && confirmed_ == frame() ? confirmed_ : no_limit; }
    /// Inputs from this frame on would overwrite ones that are still needed.
    [[nodiscard]] Frame input_limit() const { return confirmed_ + 3 * settings_.history_frames; }
    /// Inputs and running hashes are held from here to `confirmed`, and lead to the present state.
    [[nodiscard]] Frame oldest() const;
    /// The running hash of the confirmed frames before `frame`.
    [[nodiscard]] Hash running_hash(Frame frame) const {
        return running_hashes_[frame.value & (running_hashes_.size() - 1)];
    }

    /// Runs one more frame, unless there is a `result`. Call `reconcile` first if the log has changed.
    void advance();
    /// Runs again from the first wrong guess, if any, and confirms what it can.
    void reconcile();
    /// How many frames an exception in a rollback has left to be run again, since the last call.
    std::uint32_t take_undone_frames() { return std::exchange(undone_frames_, 0); }
    /// Input that the game has read as nothing, once for each seat.
    std::optional<WrongInputSize> take_wrong_size() { return std::exchange(wrong_size_, std::nullopt); }
    /// Goes back to the confirmed state.
    void drop_predictions();
    /// Gives the game the confirmed frames before `frame` as final: their events, and `on_confirmed`.
    void settle(Frame frame);
    /// Cancels the events of all other frames.
    void cancel_unsettled() { events_.rewind(settled_); }

    /// Lets the store use the memory of earlier confirmed frames again. They may no longer be `evidence`.
    void forget_before(Frame frame) { first_needed_ = std::min(frame, settled_); }

    /// Replaces the state with a compressed snapshot from another machine, which must be of that frame.
    Status load(ByteSpan compressed, Frame of, const std::optional<MatchResult>& result);
    /// Goes on from the present state with this running hash.
    void restart_running_hash(Hash running_hash);
    /// A confirmed frame with all that it changed, if the store still has it.
    std::optional<StoredFrame> evidence(Frame of);

    SessionRecording& recording() { return recording_; }
    /// Begins a recording that has been requested.
    void start_recording() {
        if (recording_.requested()) open_recorder();
    }

private:
    void guess_inputs(Frame now);
    void run_frame();
    void note_wrong_size(Frame now, const InputSizes& sizes);
    void run_until(Frame last);
    void rewind(Frame to);
    void confirm();
    void trim_history();
    void open_recorder();
    Inputs gather(Frame frame);

    Game& game_;
    Store& store_;
    const MatchSetup& setup_;
    const SessionSettings& settings_;
    SessionStats& stats_;
    std::vector<Hash> running_hashes_;
    InputLog inputs_;
    EventFeed events_;
    Frame first_;
    Frame confirmed_;
    Frame first_needed_;
    Frame settled_;
    Hash settled_hash_;
    Frame told_;  ///< a snapshot may take `settled_` back, but the game hears of each frame once
    std::optional<MatchResult> result_;
    std::uint32_t undone_frames_ = 0;
    std::uint32_t wrongly_sized_ = 0;  ///< a bit for each seat that has been told of
    std::optional<WrongInputSize> wrong_size_;
    HistoryDepth depth_;
    std::array<Input, max_players> seats_{};
    ByteWriter scratch_;
    SessionRecording recording_;
};

}  // namespace lockstow::net
