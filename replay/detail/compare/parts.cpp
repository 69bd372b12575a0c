#include <lockstow/replay/detail/compare/changed_logs.hpp>
#include <lockstow/replay/detail/compare/parts.hpp>
#include <lockstow/replay/detail/jobs.hpp>

#include <atomic>

namespace lockstow::detail {

namespace {

struct ReplayPart {
    Frame first;
    Frame end;
    Hash first_hash = 0;
    Hash end_hash = 0;
    std::uint32_t frames = 0;  ///< that agreed
};

/// Parts of about the same length, each but the first beginning at a keyframe.
std::vector<ReplayPart> split_at_keyframes(const Replay& replay, std::size_t count) {
    const std::uint64_t length = replay.end_frame() - replay.first_frame();
    std::vector<ReplayPart> parts{{replay.first_frame(), replay.end_frame()}};
    for (std::size_t index = 1; index < count; ++index) {
        const Frame wanted = replay.first_frame() + static_cast<std::uint32_t>(length * index / count);
        const auto distance = [&](Frame frame) { return std::max(frame, wanted) - std::min(frame, wanted); };
        Frame nearest = replay.first_frame();
        for (const Keyframe& keyframe : replay.keyframes()) {
            if (keyframe.resync || keyframe.frames_run >= replay.end()) continue;
            if (distance(keyframe.frames_run.next()) < distance(nearest)) nearest = keyframe.frames_run.next();
        }
        if (nearest <= parts.back().first) continue;
        parts.back().end = nearest;
        parts.push_back({nearest, replay.end_frame()});
    }
    return parts;
}

}  // namespace

bool agrees_in_parts(const Replay& replay, const Engine& engine, const PlayOptions& options, CompareLogs compare,
                     const ProgressCallback& progress) {
    std::vector<ReplayPart> parts = split_at_keyframes(replay, std::min(options.jobs, replay.keyframes().size()));
    if (parts.size() == 1) return false;

    std::atomic<bool> agrees = true;
    const auto play = [&](ReplayPart& part) {
        Result<Playback> playback = Playback::open(replay, engine, options);
        if (!playback || !playback->seek(part.first)) return false;
        Store& store = playback->game().store();
        LogComparison logs(*playback, engine);
        part.first_hash = store.hash();
        const bool leads = part.first == replay.first_frame();
        if (leads && !playback->plays_commands() && part.first_hash != replay.header().start_hash) return false;
        while (store.frame() < part.end && agrees.load(std::memory_order_relaxed)) {
            const RecordedFrame* const frame = playback->step();
            if (frame == nullptr || !playback->agrees_with(*frame) || store.audit_fault()) return false;
            // Only playing straight through can tell whether another end is the first.
            const std::optional<MatchResult>& result = store.latest_logs().result;
            if (replay.result() && !playback->plays_commands() && result != frame->result) return false;
            if (compare == CompareLogs::yes && logs.first_change(*frame)) return false;
            if (++part.frames % 64 == 0 && leads && progress) progress(part.frames, part.end - part.first);
        }
        part.end_hash = store.hash();
        // The rolling audit would have come upon a stray write only in the next part.
        return store.frame() == part.end && !store.audit_all();
    };
    run_jobs(parts.size(), parts.size(), [&](std::size_t index) {
        if (!play(parts[index])) agrees = false;
    });

    std::uint32_t frames = 0;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        if (index > 0 && parts[index].first_hash != parts[index - 1].end_hash) return false;
        frames += parts[index].frames;
    }
    return agrees && frames == replay.frames();
}

}  // namespace lockstow::detail
