#include <lockstow/replay/detail/compare/changed_logs.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow::detail {

namespace {

std::string hex_text(ByteSpan bytes) {
    constexpr std::size_t most_shown = 64;
    std::string text;
    for (const std::uint8_t byte : bytes.first(std::min(bytes.size(), most_shown))) text += fmt::format("{:02x}", byte);
    return bytes.size() > most_shown ? text + "..." : text;
}

/// The first place where the two differ, or the shorter one's end.
std::size_t first_mismatch(ByteSpan a, ByteSpan b) {
    return static_cast<std::size_t>(std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin());
}

}  // namespace

std::string input_text(const Game* game, const Input& input) {
    if (input.bytes.empty()) return input.present ? "nothing" : "absent";
    std::optional<std::string> text = game != nullptr ? game->print_input(input.bytes) : std::nullopt;
    std::string line = text ? std::move(*text) : hex_text(input.bytes);
    for (std::size_t at = line.find('\n'); at != std::string::npos; at = line.find('\n', at)) {
        line.replace(at, 1, at + 1 == line.size() ? "" : "; ");
    }
    return input.present ? line : "absent, with " + line;
}

FieldDifference result_difference(const std::optional<MatchResult>& a, const std::optional<MatchResult>& b) {
    const auto text = [](const std::optional<MatchResult>& result) {
        return result ? to_string(*result) : "play goes on";
    };
    return {{}, "the match's result", text(a), text(b)};
}

std::optional<std::string> LogComparison::result_change(const RecordedFrame& recorded) {
    if (playback_.plays_commands()) return std::nullopt;
    const std::optional<MatchResult>& now = playback_.game().store().latest_logs().result;
    if (now && !ended_) ended_ = recorded.frame;
    if (!recorded.result) return std::nullopt;
    if (ended_ && ended_ != recorded.frame) {
        return fmt::format("the match ended here, and now ends at frame {}", ended_->value);
    }
    if (now == recorded.result) return std::nullopt;
    return fmt::format("the result was `{}`, and {}", to_string(*recorded.result),
                       now ? fmt::format("is now `{}`", to_string(*now)) : "now play goes on");
}

std::optional<std::string> LogComparison::first_change(const RecordedFrame& recorded) {
    if (std::optional<std::string> change = result_change(recorded)) return change;
    const ReplayHeader& header = playback_.replay().header();
    if (!header.has_outcomes) return std::nullopt;
    const FrameLogs& logs = playback_.game().store().latest_logs();
    if (!same_bytes(recorded.outcomes, logs.outcomes.span())) return outcome_change(recorded, logs.outcomes.span());

    const ByteSpan events = logs.events.span();
    if (header.has_changes) {
        if (!playback_.plays_commands()) return event_change(recorded.events, events);
        recorded_.assign(recorded.events);
        return event_change(recorded_.track.span(), events);
    }
    if (header.game.inputs_are_commands) return digest_change(recorded.event_digest, events);
    now_.assign(events);
    ByteReader digests(recorded.event_digest);
    std::optional<std::string> change = digest_change(digests.sized(), now_.track.span());
    return change || playback_.plays_commands() ? change : digest_change(digests.rest(), now_.game.span());
}

std::optional<std::string> LogComparison::command_change(const RecordedFrame& recorded) const {
    const ReplayHeader& header = playback_.replay().header();
    if (!header.has_commands || header.game.inputs_are_commands) return std::nullopt;
    const ByteSpan now = playback_.game().store().latest_logs().commands.span();
    if (same_bytes(recorded.commands, now)) return std::nullopt;
    return fmt::format("the game issues other commands: their bytes were [{}], and are now [{}]",
                       hex_text(recorded.commands), hex_text(now));
}

std::string LogComparison::outcome_change(const RecordedFrame& recorded, ByteSpan now) {
    const std::size_t index = first_mismatch(recorded.outcomes, now);
    const auto outcome = [&](ByteSpan outcomes) -> std::string {
        if (index >= outcomes.size()) return "not issued";
        return engine_.outcome_text ? engine_.outcome_text(outcomes[index]) : std::to_string(outcomes[index]);
    };
    const Game& game = playback_.game();
    std::string command = fmt::format("command {} of the frame", index + 1);
    std::vector<ByteSpan> lists;
    const Inputs inputs = playback_.inputs_of(recorded);
    for (const Input& input : inputs.seats()) {
        if (input.present && !input.bytes.empty() && game.info().inputs_are_commands) lists.push_back(input.bytes);
    }
    // The order in which several players' commands run is the game's own business.
    const auto split = lists.size() == 1 ? game.split_input(lists[0]) : std::nullopt;
    if (split && split->size() == now.size() && index < now.size()) {
        command = fmt::format("`{}`", input_text(&game, {true, (*split)[index]}));
    } else {
        for (const ByteSpan list : lists) command += fmt::format(" [{}]", input_text(&game, {true, list}));
    }
    return fmt::format("{} was {}, and is now {}", command, outcome(recorded.outcomes), outcome(now));
}

std::optional<std::string> LogComparison::event_change(ByteSpan recorded, ByteSpan now) const {
    if (same_bytes(recorded, now)) return std::nullopt;
    ByteReader same(recorded.first(first_mismatch(recorded, now)));
    std::size_t index = 0;
    for (EventBytes::read(same); same.ok(); EventBytes::read(same)) ++index;
    return fmt::format("event {} of the frame was {}, and is now {}", index + 1, event_text(recorded, index),
                       event_text(now, index));
}

std::optional<std::string> LogComparison::digest_change(ByteSpan digest, ByteSpan now) {
    digest_.clear();
    digest_events(now, digest_);
    if (same_bytes(digest, digest_.span())) return std::nullopt;
    const std::size_t before = digest.empty() ? 0 : digest.size() - 1;
    const std::size_t after = now.empty() ? 0 : digest_.size() - 1;
    std::size_t index = first_mismatch(digest.first(before), digest_.span().first(after));
    if (index == before && index == after && index > 0) --index;
    if (index == before) return fmt::format("the event {} is new", event_text(now, index));
    if (index + 1 >= digested_events) {
        return fmt::format("an event changed, from event {} of the frame on, which is now {}", index + 1,
                           event_text(now, index));
    }
    return fmt::format("event {} of the frame changed, and is now {}", index + 1, event_text(now, index));
}

std::string LogComparison::event_text(ByteSpan log, std::size_t index) const {
    ByteReader events(log);
    EventBytes event;
    for (std::size_t count = 0; count <= index; ++count) event = EventBytes::read(events);
    if (!events.ok()) return "missing";
    const std::optional<std::string> text = playback_.game().print_event(event);
    return text ? fmt::format("`{}`", *text)
                : fmt::format("of type {} with bytes {}", event.type, hex_text(event.bytes));
}

}  // namespace lockstow::detail
