#pragma once

#include <lockstow/replay/detail/format/event_digest.hpp>
#include <lockstow/replay/playback.hpp>

namespace lockstow::detail {

/// One player's input in words, or in hex where the game, which may be null, has no words for it.
std::string input_text(const Game* game, const Input& input);

/// Compares the outcomes and events of the frame that a playback has just run with the recorded ones.
class LogComparison {
public:
    LogComparison(Playback& playback, const Engine& engine) : playback_(playback), engine_(engine) {}

    /// The first outcome or event that changed, in words.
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
    SplitEvents recorded_;
    SplitEvents now_;
    ByteWriter digest_;
};

}  // namespace lockstow::detail
