#include <lockstow/replay/verify.hpp>

#include <fmt/core.h>

namespace lockstow {

Result<Verdict> verify(const Replay& replay, const Engine& engine, const PlayOptions& options,
                       const ProgressCallback& progress) {
    if (Status whole = replay.check(); !whole) return whole.error();
    Result<Playback> playback = Playback::open(replay, engine, options);
    if (!playback) return playback.error();
    Store& store = playback->game().store();
    const auto hashes = [](std::string_view what, Hash recorded, Hash now) {
        return fmt::format("{} was recorded as {} and is now {}", what, hash_to_string(recorded), hash_to_string(now));
    };
    if (store.hash() != replay.header().start_hash) {
        return Verdict{0, replay.first_frame(), hashes("the starting hash", replay.header().start_hash, store.hash())};
    }
    Verdict verdict;
    while (const RecordedFrame* frame = playback->peek()) {
        const Hash hash = playback->run();
        if (hash != frame->hash) return Verdict{verdict.frames, frame->frame, hashes("the hash", frame->hash, hash)};
        if (progress) progress(verdict.frames, replay.frames());
        ++verdict.frames;
    }
    if (!playback->status()) return playback->status().error();
    return verdict;
}

}  // namespace lockstow
