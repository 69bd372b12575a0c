#include "handles.hpp"

namespace lockstow::c_api {

namespace {

struct ReplayHandle : Handle<ReplayHandle, LockstowReplay> {
    static constexpr std::string_view kind = "replay";

    explicit ReplayHandle(Result<Replay> opened) : replay(require(std::move(opened))) {}

    Replay replay;
    std::optional<FrameReader> reader;
    Frame next;  ///< the frame that `reader` gives next
};

struct PlaybackHandle : Handle<PlaybackHandle, LockstowPlayback> {
    static constexpr std::string_view kind = "playback";

    PlaybackHandle(const Replay& replay, const LockstowGameType* type)
        : playback(require(Playback::open(replay, engine_for(type)))), game(handle_in(playback.game())) {
        if (game == nullptr) {
            game = &rules.emplace();
            game->setup = playback.setup();
            point_at_rules(*game, static_cast<RulesGame&>(playback.game()));
        }
        game->in_playback = true;
    }

    void check_free() const {
        if (game->phase != Phase::idle) fail(LOCKSTOW_WRONG_STATE, "a callback cannot use the playback");
    }

    Playback playback;
    GameHandle* game;
    std::optional<GameHandle> rules;  ///< a game with a type has a handle of its own
};

PlaybackHandle& idle_playback(LockstowPlayback* playback) {
    PlaybackHandle& handle = PlaybackHandle::of(playback);
    handle.check_free();
    return handle;
}

void give_frame(const RecordedFrame& frame, LockstowRecordedFrame* recorded) {
    LockstowRecordedFrame answer{frame.frame.value, frame.hash, static_cast<std::uint32_t>(frame.inputs.size())};
    copy_to_c(frame.inputs, answer.inputs);
    give_struct(answer, recorded);
}

}  // namespace

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_replay_open(const char* path, LockstowReplay** replay) {
    return make_handle(replay, [&] { return std::make_unique<ReplayHandle>(Replay::open(LOCKSTOW_TEXT(path))); });
}

LockstowStatus lockstow_replay_from_bytes(const void* data, size_t size, LockstowReplay** replay) {
    return make_handle(
        replay, [&] { return std::make_unique<ReplayHandle>(Replay::from_bytes(to_bytes(span_of(data, size)))); });
}

LockstowStatus lockstow_replay_free(LockstowReplay* replay) { return free_handle<ReplayHandle>(replay); }

LockstowStatus lockstow_replay_info(LockstowReplay* replay, LockstowReplayInfo* info) {
    return guarded([&] {
        const Replay& file = ReplayHandle::of(replay).replay;
        const ReplayHeader& header = file.header();
        give_struct({.game_id = header.game.id.c_str(),
                     .build = header.game.build.c_str(),
                     .rules_version = header.game.rules_version,
                     .rate_frames = header.game.frame_rate().frames,
                     .rate_seconds = header.game.frame_rate().seconds,
                     .players = header.setup.players,
                     .seed = header.setup.seed,
                     .first_frame = file.first_frame().value,
                     .end_frame = file.end_frame().value,
                     .complete = file.complete(),
                     .has_changes = header.has_changes,
                     .last_hash = file.last_hash(),
                     .result = to_c(file.result())},
                    info);
    });
}

LockstowStatus lockstow_replay_marks(LockstowReplay* replay, LockstowMark* marks, size_t capacity, size_t* size) {
    return guarded([&] {
        give_list(ReplayHandle::of(replay).replay.marks(), marks, capacity, size, [](const Mark& mark) {
            return LockstowMark{mark.frame.value, mark.text.c_str()};
        });
    });
}

LockstowStatus lockstow_replay_metadata(LockstowReplay* replay, LockstowMetadata* metadata, size_t capacity,
                                        size_t* size) {
    return guarded([&] {
        give_list(ReplayHandle::of(replay).replay.header().metadata, metadata, capacity, size, [](const auto& entry) {
            return LockstowMetadata{entry.first.c_str(), entry.second.c_str()};
        });
    });
}

LockstowStatus lockstow_replay_frame(LockstowReplay* replay, uint32_t frame, LockstowRecordedFrame* recorded) {
    return guarded([&] {
        ReplayHandle& handle = ReplayHandle::of(replay);
        if (!handle.reader || handle.next.value != frame) handle.reader.emplace(handle.replay, Frame{frame});
        const RecordedFrame* const read = handle.reader->next();
        require(handle.reader->status());
        if (read != nullptr) handle.next = read->frame + 1;
        if (read == nullptr) handle.reader.reset();
        if (read == nullptr || read->frame.value != frame)
            fail(LOCKSTOW_NOT_FOUND, "the replay has no frame " + std::to_string(frame));
        give_frame(*read, recorded);
    });
}

LockstowStatus lockstow_playback_new(LockstowReplay* replay, const LockstowGameType* type,
                                     LockstowPlayback** playback) {
    return make_handle(playback,
                       [&] { return std::make_unique<PlaybackHandle>(ReplayHandle::of(replay).replay, type); });
}

LockstowStatus lockstow_playback_free(LockstowPlayback* playback) { return free_handle<PlaybackHandle>(playback); }

LockstowStatus lockstow_playback_game(LockstowPlayback* playback, LockstowGame** game) {
    return guarded([&] { LOCKSTOW_AT(game) = PlaybackHandle::of(playback).game->token(); });
}

LockstowStatus lockstow_playback_step(LockstowPlayback* playback, LockstowRecordedFrame* recorded) {
    return guarded([&] {
        Playback& player = idle_playback(playback).playback;
        const RecordedFrame* const frame = player.step();
        require(player.status());
        if (frame == nullptr) return remember(LOCKSTOW_NOT_FOUND, "the replay has no more frames");
        if (recorded != nullptr) give_frame(*frame, recorded);
        if (player.agrees_with(*frame)) return LOCKSTOW_OK;
        fail(LOCKSTOW_MISMATCH,
             "frame " + std::to_string(frame->frame.value) + " gave another hash than the recorded one");
    });
}

LockstowStatus lockstow_playback_seek(LockstowPlayback* playback, uint32_t frame) {
    return guarded([&] {
        Playback& player = idle_playback(playback).playback;
        check_range("frame", frame, player.replay().first_frame().value, player.replay().end_frame().value);
        require(player.seek(Frame{frame}));
    });
}
