#pragma once

#include <lockstow/replay/detail/format/event_digest.hpp>
#include <lockstow/replay/playback.hpp>

namespace lockstow::detail {

/// One player's input in words, or in hex where the game, which may be null, has no words for it.
std::string input_text(const Game* game, const Input& input);

/// The results that two sides got from one frame, as a field that differs.
FieldDifference result_difference(const std::optional<MatchResult>& a, const std::optional<MatchResult>& b);

/// Compares the outcomes and events of the frame that a playback has just run with the recorded ones.
class LogComparison {
public:
    LogComparison(Playback& playback, const Engine& engine) : playback_(playback), engine_(engine) {}

    /// Whether the match ends otherwise than a recorded result says, in words. Call it for each frame in turn.
    std::optional<std::string> result_change(const RecordedFrame& recorded);
    /// That, or else the first outcome or event that changed.
    std::optional<std::string> first_change(const RecordedFrame& recorded);
    /// Whether the game issued other commands, in words.
    [[nodiscard]] std::optional<std::string> command_change(const RecordedFrame& recorded) const;

private:
    std::string outcome_change(const RecordedFrame& recorded, ByteSpan now);
    [[nodiscard]] std::optional<std::string> event_change(ByteSpan recorded, ByteSpan now) const;
    std::optional<std::string> digest_change(ByteSpan digest, ByteSpan now);
    [[nodiscard]] std::string event_text(ByteSpan log, std::size_t index) const;

    Playback& playback_;
    const Engine& engine_;
    std::optional<Frame> ended_;  ///< the first frame that has ended the match here
    SplitEvents recorded_;
    SplitEvents now_;
    ByteWriter digest_;
};

}  // namespace lockstow::detail
