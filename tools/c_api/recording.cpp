#include "recording.hpp"

namespace lockstow::c_api {

namespace {

struct BufferHandle : Handle<BufferHandle, LockstowBuffer> {
    static constexpr std::string_view kind = "buffer";

    std::shared_ptr<Bytes> bytes = std::make_shared<Bytes>();
};

class BufferSink final : public Sink {
public:
    explicit BufferSink(std::shared_ptr<Bytes> bytes) : bytes_(std::move(bytes)) {}

    Status write(ByteSpan bytes) override {
        bytes_->insert(bytes_->end(), bytes.begin(), bytes.end());
        return {};
    }

private:
    std::shared_ptr<Bytes> bytes_;
};

Recording& recording_of(GameArgument game) {
    std::optional<Recording>& recording = at_rest(game).recording;
    if (!recording) fail(LOCKSTOW_WRONG_STATE, "the game is not being recorded");
    return *recording;
}

/// `open` gives a recorder's first argument. It is called last, so that a call that fails leaves no file.
template <class Open>
LockstowStatus start_recording(LockstowGame* game, std::uint32_t flags, Open open) {
    return guarded([&] {
        GameHandle& handle = between_frames(game);
        if (handle.recording) fail(LOCKSTOW_WRONG_STATE, "the game is being recorded already");
        check_range("flags", flags, 0, LOCKSTOW_RECORD_CHANGES | LOCKSTOW_RECORD_ROLLBACK);
        ReplayHeader header = ReplayHeader::of(*handle.game, handle.setup);
        header.has_changes = (flags & LOCKSTOW_RECORD_CHANGES) != 0;
        if (handle.rules_alone) {
            RulesSettings rules = require(RulesSettings::from_bytes(handle.setup.settings), LOCKSTOW_INTERNAL_ERROR);
            rules.scripted = true;
            header.setup.settings = rules.to_bytes();
        }
        Store& store = handle.game->store();
        Recorder recorder(open(), std::move(header), store);
        require(recorder.status(), LOCKSTOW_SYSTEM_ERROR);
        handle.recording.emplace(
            Recording{RollbackRecorder(std::move(recorder)), (flags & LOCKSTOW_RECORD_ROLLBACK) != 0, store.frame()});
    });
}

}  // namespace

std::unique_ptr<Sink> buffer_sink(LockstowBuffer* buffer) {
    const std::shared_ptr<Bytes>& bytes = BufferHandle::of(buffer).bytes;
    if (!bytes->empty() || bytes.use_count() != 1) fail(LOCKSTOW_WRONG_STATE, "the buffer has a recording already");
    return std::make_unique<BufferSink>(bytes);
}

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_buffer_new(LockstowBuffer** buffer) {
    return make_handle(buffer, [] { return std::make_unique<BufferHandle>(); });
}

LockstowStatus lockstow_buffer_free(LockstowBuffer* buffer) { return free_handle<BufferHandle>(buffer); }

LockstowStatus lockstow_buffer_bytes(LockstowBuffer* buffer, void* bytes, size_t capacity, size_t* size) {
    return guarded([&] { give_bytes(*BufferHandle::of(buffer).bytes, bytes, capacity, size); });
}

LockstowStatus lockstow_record_start(LockstowGame* game, const char* path, uint32_t flags) {
    return start_recording(game, flags, [&] { return require(file_sink(LOCKSTOW_TEXT(path)), LOCKSTOW_SYSTEM_ERROR); });
}

LockstowStatus lockstow_record_to_buffer(LockstowGame* game, LockstowBuffer* buffer, uint32_t flags) {
    return start_recording(game, flags, [&] { return buffer_sink(buffer); });
}

LockstowStatus lockstow_record_recent(LockstowGame* game, uint32_t seconds, uint32_t flags) {
    return start_recording(game, flags,
                           [&] { return RecentLimits{.seconds = in_range<uint32_t>("seconds", seconds, 1, 86'400)}; });
}

LockstowStatus lockstow_record_dump(LockstowGame* game, LockstowBuffer* buffer) {
    return guarded([&] {
        RollbackRecorder& recorder = recording_of(game).recorder;
        require(recorder->dump(*buffer_sink(buffer)), LOCKSTOW_WRONG_STATE);
    });
}

LockstowStatus lockstow_record_confirm(LockstowGame* game, uint32_t frame) {
    return guarded([&] { recording_of(game).recorder.confirm(Frame{frame}); });
}

LockstowStatus lockstow_record_mark(LockstowGame* game, const char* text) {
    return guarded([&] { recording_of(game).recorder->mark(LOCKSTOW_TEXT(text)); });
}

LockstowStatus lockstow_record_flush(LockstowGame* game) {
    return guarded([&] {
        RollbackRecorder& recorder = recording_of(game).recorder;
        recorder->flush();
        require(recorder->status(), LOCKSTOW_SYSTEM_ERROR);
    });
}

LockstowStatus lockstow_record_finish(LockstowGame* game) {
    return guarded([&] {
        GameHandle& handle = GameHandle::of(game);
        const Status finished = recording_of(handle).recorder->finish();
        handle.recording.reset();
        handle.game->store().trace_objects(false);
        require(finished, LOCKSTOW_SYSTEM_ERROR);
    });
}
