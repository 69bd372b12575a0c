#pragma once

#include <lockstow/replay/damage.hpp>

namespace lockstow {

namespace detail {
struct OpenReplay;
}

/// Where a replay holds the whole state.
struct Keyframe {
    FrameCount frames_run;
    std::uint64_t offset = 0;
    bool resync = false;  ///< it came from elsewhere, and is not what the frames before it led to

    LOCKSTOW_SERIALIZE(frames_run, offset, resync)
};

/// An open replay. It reads the file only as it is asked to, so its memory does not grow with the replay's length.
/// Only a file with no index, as after a crash, is read through once when it is opened.
/// Copies share the file, and may be used on different threads. Every error names the file. References that it
/// gives are valid while any copy lives.
class Replay {
public:
    /// A replay that was cut short opens up to its last whole chunk. A damaged one opens if its header is sound, and
    /// reading it fails where it meets the damage; see `salvage`.
    static Result<Replay> open(const std::string& path);
    /// The same for a replay in memory. `name` stands for it in messages.
    static Result<Replay> from_bytes(Bytes bytes, std::string name = "replay");

    [[nodiscard]] const std::string& name() const;
    [[nodiscard]] const ReplayHeader& header() const;
    [[nodiscard]] std::uint64_t size_bytes() const;
    /// Whether its recorder finished it.
    [[nodiscard]] bool complete() const;
    [[nodiscard]] Frame first_frame() const { return header().first_frame; }
    /// One past the last frame.
    [[nodiscard]] Frame end_frame() const;
    /// The moments of its first and last states.
    [[nodiscard]] FrameCount start() const { return FrameCount::before(first_frame()); }
    [[nodiscard]] FrameCount end() const { return FrameCount::before(end_frame()); }
    /// How many frames it holds. A resynchronisation may have left some out between the first and the last.
    [[nodiscard]] std::uint32_t frames() const;
    /// How the match ended, if its `step` ended it and the recording was finished there.
    [[nodiscard]] std::optional<MatchResult> result() const;
    /// The last frame's hash, or without frames the starting state's.
    [[nodiscard]] Hash last_hash() const;
    [[nodiscard]] const std::vector<Mark>& marks() const;
    /// In order. The first is the starting state.
    [[nodiscard]] const std::vector<Keyframe>& keyframes() const;
    /// The last keyframe from which the state after `frames_run` frames can be reached.
    [[nodiscard]] const Keyframe& keyframe_before(FrameCount frames_run) const;

    /// Reads one of `keyframes()`, as bytes for `Store::load`.
    [[nodiscard]] Result<Bytes> snapshot(const Keyframe& keyframe) const;
    /// The state after `frames_run` frames, without the game. Away from a keyframe, that needs the change track.
    [[nodiscard]] Result<StateImage> image(FrameCount frames_run) const;
    /// The state just before `next` runs.
    [[nodiscard]] Result<StateImage> image(Frame next) const { return image(FrameCount::before(next)); }
    /// Reads every chunk, and reports the first that is damaged.
    [[nodiscard]] Status(check)() const;
    /// Reads every chunk, and gives a replay of what is sound: this one, if nothing is damaged. Otherwise it has every
    /// frame that has what the caller `needs`, and passes `check`; its `damage` says what is lost. Unless only inputs
    /// are needed, it goes on after each loss from a keyframe, as after a resynchronisation. `factory`, if given, can
    /// make a lost starting state again.
    [[nodiscard]] Result<Replay> salvage(Needs needs = Needs::state, const GameFactory& factory = {}) const;
    /// Null unless the file is known to be damaged. `open` notices only some damage, and `salvage` all.
    [[nodiscard]] const Damage* damage() const;
    /// Why it lacks `frame`, which lies between its first and its last: damage, or a resynchronisation.
    [[nodiscard]] Error missing(Frame frame) const;
    /// A frame before which this replay and `other` are known, from their indexes alone, to hold the same frames.
    [[nodiscard]] Frame same_until(const Replay& other) const;

private:
    friend class FrameReader;

    explicit Replay(std::shared_ptr<const detail::OpenReplay> file) : file_(std::move(file)) {}

    std::shared_ptr<const detail::OpenReplay> file_;
};

enum class ReadChanges : std::uint8_t { no, yes };

/// Reads a replay's frames in order.
///
///     FrameReader reader(replay);
///     while (const RecordedFrame* frame = reader.next()) use(*frame);
///     if (!reader.status()) return reader.status().error();
class FrameReader {
public:
    /// Starts at the first frame that is not before `from`.
    explicit FrameReader(const Replay& replay, Frame from = {}, ReadChanges changes = ReadChanges::no);
    FrameReader(FrameReader&& other) noexcept;
    FrameReader& operator=(FrameReader&& other) noexcept;
    ~FrameReader();

    /// The next frame, valid until the next call. Null at the end and after an error.
    const RecordedFrame* next();
    [[nodiscard]] const Status& status() const;

private:
    struct State;

    std::unique_ptr<State> state_;
};

}  // namespace lockstow
