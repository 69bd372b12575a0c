#include <lockstow/replay/detail/compare/layout/state_follower.hpp>
#include <lockstow/sim/core/detail/journal/store_access.hpp>
#include <lockstow/sim/core/detail/snapshot/stored_objects.hpp>

namespace lockstow::detail {

Result<StateFollower> StateFollower::of_recording(const Replay& replay, Frame from) {
    StateFollower follower(replay);
    follower.reader_.emplace(replay, from, ReadChanges::yes);
    if (Status read = follower.read_whole_state(FrameCount::before(from)); !read) return read.error();
    return follower;
}

Result<StateFollower> StateFollower::of_build(const Replay& replay, const Engine& engine, const PlayOptions& options,
                                              Frame from) {
    Result<Playback> playback = Playback::open(replay, engine, options);
    if (!playback) return playback.error();
    Store& store = playback->game().store();
    store.keep_history(Store::default_history_frames);
    while (store.frame() < from && playback->peek() != nullptr && store.frame() < from) playback->run();
    if (!playback->status()) return playback->status().error();
    StateFollower follower(replay);
    follower.state_ = store.image();
    follower.playback_ = std::move(*playback);
    return follower;
}

const RecordedFrame* StateFollower::next() {
    if (!status_) return nullptr;
    changes_.reset();
    const RecordedFrame* const frame = playback_ ? playback_->step() : reader_->next();
    if (frame == nullptr) {
        status_ = playback_ ? playback_->status() : reader_->status();
        return nullptr;
    }
    status_ = playback_ ? follow_build(*frame) : follow_recording(*frame);
    return status_ ? frame : nullptr;
}

Status StateFollower::follow_recording(const RecordedFrame& frame) {
    if (frame.changes == nullptr || !frame.resync.empty()) return read_whole_state(FrameCount::after(frame.frame));
    return apply(*frame.changes);
}

Status StateFollower::follow_build(const RecordedFrame& frame) {
    Store& store = playback_->game().store();
    if (!frame.resync.empty()) {
        state_ = store.image();
        return {};
    }
    if (Status applied = apply(store.changes_of(frame.frame)); !applied) return applied;
    // Changes do not say where the members of a cereal object lie now.
    const AttachedObjects& objects = StoreAccess::objects(store);
    if (changes_->objects.empty() || state_->layouts.empty()) return {};
    ObjectCopies copies;
    objects.capture(copies);
    StoredObjects stored = objects.stored(copies, SaveFor::this_build);
    for (StoredObject& object : stored.objects) {
        if (object.form == ObjectForm::layout) state_->layouts[std::string(object.name)] = std::move(object.layout);
    }
    return {};
}

Status StateFollower::apply(FrameChanges changes) {
    const Status applied = state_->apply(changes_.emplace(std::move(changes)));
    return applied ? applied : applied.error().in(replay_.name());
}

Status StateFollower::read_whole_state(FrameCount frames_run) {
    state_.reset();
    if (!replay_.header().has_changes && replay_.keyframe_before(frames_run).frames_run != frames_run) return {};
    Result<StateImage> state = replay_.image(frames_run);
    if (!state) return state.error();
    state_ = std::move(*state);
    return {};
}

}  // namespace lockstow::detail
