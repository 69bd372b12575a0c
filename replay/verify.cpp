#include <lockstow/replay/detail/compare/changed_logs.hpp>
#include <lockstow/replay/detail/compare/parts.hpp>
#include <lockstow/replay/verify.hpp>

#include <fmt/format.h>

namespace lockstow {

namespace {

Result<Playback> open_whole(const Replay& replay, const Engine& engine, const PlayOptions& options) {
    if (Status whole = replay.check(); !whole) return whole.error();
    return Playback::open(replay, engine, options);
}

/// Plays to the end, or to the first frame in which `find` finds something.
template <class Find>
Result<Verdict> play_until(Playback& playback, const ProgressCallback& progress, Find find) {
    Verdict verdict;
    const std::uint32_t total = playback.replay().frames();
    while (const RecordedFrame* frame = playback.step()) {
        if (std::optional<std::string> finding = find(*frame)) return Verdict{verdict.frames, frame->frame, *finding};
        if (++verdict.frames % 64 == 0 && progress) progress(verdict.frames, total);
    }
    if (!playback.status()) return playback.status().error();
    return verdict;
}

std::string changed_hash(std::string_view what, Hash recorded, Hash now) {
    return fmt::format("{} was {}, and is now {}", what, hash_to_string(recorded), hash_to_string(now));
}

}  // namespace

Result<Verdict> verify(const Replay& replay, const Engine& engine, const PlayOptions& options,
                       const ProgressCallback& progress) {
    Result<Playback> playback = open_whole(replay, engine, options);
    if (!playback) return playback.error();
    if (options.track == Track::commands) {
        if (detail::agrees_in_parts(replay, engine, options, detail::CompareLogs::yes, progress))
            return Verdict{replay.frames()};
        detail::LogComparison logs(*playback, engine);
        return play_until(*playback, progress, [&](const RecordedFrame& frame) -> std::optional<std::string> {
            std::optional<std::string> change = logs.first_change(frame);
            return change || playback->agrees_with(frame) ? change : "the hash of the commands' own tables changed";
        });
    }

    const ReplayHeader& header = replay.header();
    if (const std::uint32_t version = playback->game().info().rules_version; version != header.game.rules_version) {
        return Error{fmt::format("{}: made with rules version {}, and this build has version {}", replay.name(),
                                 header.game.rules_version, version),
                     ErrorCode::other_rules_version};
    }
    if (detail::agrees_in_parts(replay, engine, options, detail::CompareLogs::no, progress))
        return Verdict{replay.frames()};
    Store& store = playback->game().store();
    if (store.hash() != header.start_hash) {
        return Verdict{0, replay.first_frame(), changed_hash("the starting hash", header.start_hash, store.hash())};
    }
    detail::LogComparison logs(*playback, engine);
    return play_until(*playback, progress, [&](const RecordedFrame& frame) -> std::optional<std::string> {
        if (!playback->agrees_with(frame)) return changed_hash("the hash", frame.hash, store.hash());
        if (const std::optional<AuditFault>& fault = store.audit_fault()) {
            return fmt::format("by now a write to row {} of {} has bypassed the table", fault->key, fault->table);
        }
        return logs.result_change(frame);
    });
}

Result<Verdict> resimulate(const Replay& replay, const Engine& engine, const PlayOptions& options,
                           const ProgressCallback& progress) {
    if (!replay.header().has_outcomes)
        return Error{"it holds no outcomes or events", ErrorCode::unsupported}.in(replay.name());
    Result<Playback> playback = open_whole(replay, engine, options);
    if (!playback) return playback.error();
    if (detail::agrees_in_parts(replay, engine, options, detail::CompareLogs::yes, progress))
        return Verdict{replay.frames()};
    detail::LogComparison logs(*playback, engine);
    std::optional<Frame> other_hash;
    Result<Verdict> verdict = play_until(*playback, progress, [&](const RecordedFrame& frame) {
        if (!other_hash && !playback->agrees_with(frame)) other_hash = frame.frame;
        return logs.first_change(frame);
    });
    if (verdict && verdict->ok() && other_hash) {
        verdict->finding =
            fmt::format("outcomes and events are the same, but hashes differ from frame {}", other_hash->value);
    }
    return verdict;
}

}  // namespace lockstow
