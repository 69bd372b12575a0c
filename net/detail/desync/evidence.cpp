#include <lockstow/net/detail/desync/evidence.hpp>
#include <lockstow/net/detail/desync/object_writers.hpp>
#include <lockstow/replay/detail/format/compress.hpp>
#include <lockstow/sim/core/detail/objects/this_build.hpp>
#include <lockstow/sim/core/detail/snapshot/trial_run.hpp>

#include <algorithm>

namespace lockstow::net {

namespace {

/// State outside the store, such as a cooldown, may take many runs to come round to what it was, or to show at all.
/// A large state gets fewer, so that the other peers are not kept waiting.
std::size_t most_runs(std::size_t state_size) {
    constexpr std::size_t bytes_in_all_runs = std::size_t{256} << 10U;
    return std::clamp<std::size_t>(bytes_in_all_runs / (state_size + 1), 1, 32);
}

DesyncSide side_of(const Game& game) {
    return {Rerun::not_run, game.info().build, game.store().required_build().value_or(LOCKSTOW_THIS_BUILD)};
}

FrameEvidence run_again(Game& game, const detail::TrialRun& trial, StoredFrame frame) {
    FrameEvidence evidence{std::move(frame), side_of(game)};
    std::vector<Input> seats;
    for (const auto& input : evidence.frame.inputs) seats.push_back({input.has_value(), input ? *input : ByteSpan{}});
    Store& store = game.store();
    const Frame number = store.frame();

    Rerun& rerun = evidence.side.rerun;
    ObjectWriters writers;
    bool reproduced = false;
    for (std::size_t left = most_runs(trial.state_size()); left > 0 && !(reproduced && rerun == Rerun::other_result);
         --left) {
        try {
            game.advance({seats});
        } catch (...) {
            // The match never asked for this run, so its exception is not the caller's to handle.
            break;
        }
        if (store.hash_of(number) != evidence.frame.hash ||
            store.logs_of(number).result != std::optional<MatchResult>(evidence.frame.result)) {
            rerun = Rerun::other_result;
            if (!reproduced) writers.learn(store.changes_of(number));
        } else if (!std::exchange(reproduced, true)) {
            if (rerun == Rerun::not_run) rerun = Rerun::same_result;
            evidence.frame.changes = store.changes_of(number);
        }
        LOCKSTOW_ASSERT(store.rewind(number));
    }
    if (!reproduced) writers.name_causes(evidence.frame.changes);
    return evidence;
}

}  // namespace

FrameEvidence examine_frame(Game& game, const StateImage& before, StoredFrame frame) {
    return run_again(game, detail::TrialRun(game.store(), before), std::move(frame));
}

FrameEvidence examine_frame(Game& game, Frame number, StoredFrame frame) {
    return run_again(game, detail::TrialRun(game.store(), number), std::move(frame));
}

FrameEvidence unexamined_frame(const Game& game, StoredFrame frame) {
    ObjectWriters().name_causes(frame.changes);
    return {std::move(frame), side_of(game)};
}

Bytes compress_evidence(const FrameEvidence& evidence) {
    const Bytes plain = encoded(evidence);
    return plain.size() <= max_evidence_size ? compress(plain) : Bytes();
}

std::optional<FrameEvidence> decompress_evidence(ByteSpan compressed) {
    const std::optional<Bytes> bytes = decompress(compressed, max_evidence_size);
    return bytes ? decoded<FrameEvidence>(*bytes) : std::nullopt;
}

}  // namespace lockstow::net
