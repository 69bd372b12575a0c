#include <lockstow/replay/tracks.hpp>

#include <bit>

namespace lockstow {

ReplayHeader ReplayHeader::of(const Game& game, const MatchSetup& setup) {
    return {.game = game.info(), .setup = setup, .names = game.naming()->names()};
}

std::string to_string(const MatchResult& result) {
    std::string winners;
    for (Player player; player.value < 32; ++player.value) {
        if (result.has_won(player)) winners += (winners.empty() ? "" : ", ") + std::to_string(player.value);
    }
    const std::string text = winners.empty()                       ? "a draw"
                             : std::has_single_bit(result.winners) ? "player " + winners + " wins"
                                                                   : "players " + winners + " win";
    return result.detail == 0 ? text : text + " (detail " + std::to_string(result.detail) + ")";
}

RecordedFrame RecordedFrame::of(const Store& store, Frame frame, const Inputs& inputs) {
    const FrameLogs& logs = store.logs_of(frame);
    return {.frame = frame,
            .hash = store.hash_of(frame),
            .inputs = inputs.seats(),
            .commands = logs.commands.span(),
            .outcomes = logs.outcomes.span(),
            .track_hash = logs.track_hash,
            .events = logs.events.span(),
            .result = logs.result};
}

StoredFrame StoredFrame::of(Store& store, Frame frame, const Inputs& inputs) {
    return of(RecordedFrame::of(store, frame, inputs), store.changes_of(frame));
}

StoredFrame StoredFrame::of(const RecordedFrame& view, FrameChanges changes) {
    StoredFrame stored{.hash = view.hash,
                       .commands = to_bytes(view.commands),
                       .outcomes = to_bytes(view.outcomes),
                       .track_hash = view.track_hash,
                       .events = to_bytes(view.events),
                       .changes = std::move(changes),
                       .result = view.result};
    for (const Input& input : view.inputs) {
        stored.inputs.push_back(input.present ? std::optional(to_bytes(input.bytes)) : std::nullopt);
    }
    return stored;
}

}  // namespace lockstow
