#include <lockstow/replay/bisect.hpp>
#include <lockstow/replay/detail/compare/changed_logs.hpp>
#include <lockstow/replay/detail/compare/own_side.hpp>
#include <lockstow/replay/detail/compare/parts.hpp>
#include <lockstow/replay/detail/format/excerpt.hpp>

#include <fmt/format.h>

namespace lockstow {

Result<Playback> detail::play_through(const Replay& replay, const Engine& engine, const PlayOptions& options,
                                      Frame frame) {
    Result<Playback> playback = Playback::open(replay, engine, options);
    if (!playback) return playback;
    while (const RecordedFrame* next = playback->peek()) {
        const bool last = next->frame >= frame;
        if (last) playback->game().store().trace_objects(true);
        playback->run();
        if (last) return playback;
    }
    return playback->status() ? Error{"it ends too soon", ErrorCode::not_found}.in(replay.name())
                              : playback->status().error();
}

std::optional<FrameCount> detail::keyframe_after(const Replay& replay, Frame frame) {
    for (const Keyframe& keyframe : replay.keyframes()) {
        if (keyframe.frames_run.next() > frame)
            return keyframe.resync ? std::nullopt : std::optional(keyframe.frames_run);
    }
    return std::nullopt;
}

namespace {

/// Plays a replay until this build's behaviour first differs from it. Hashes alone do not show that: a new field
/// changes them all, and another reason for a refusal changes none.
class SideSearch {
public:
    SideSearch(Playback& playback, const Engine& engine, const PlayOptions& options)
        : playback_(playback),
          replay_(playback.replay()),
          engine_(engine),
          options_(options),
          store_(playback.game().store()),
          logs_(playback, engine) {
        store_.keep_history(Store::default_history_frames);
    }

    Result<std::optional<Bytes>> run(const ProgressCallback& progress) {
        if (store_.hash() != replay_.header().start_hash) {
            side_ = Side{store_.image()};
            const Result<bool> same = start_comparing_fields(replay_.start());
            if (!same) return same.error();
            if (!*same) return write();
        }
        for (std::uint64_t done = 0; const RecordedFrame* frame = playback_.step(); ++done) {
            if (progress && done % 64 == 0) progress(done, replay_.frames());
            const Frame number = frame->frame;
            if (!frame->resync.empty()) shared_.reset();
            if (const std::optional<std::string> change = logs_.first_change(*frame)) {
                notes_.push_back(fmt::format("On playing it again, {}.", *change));
                return write_divergence(*frame);
            }
            if (playback_.agrees_with(*frame) && !shared_) continue;
            if (!side_) side_ = side_at(*frame);
            const Result<bool> same = shared_ ? follow(*frame) : start_comparing_fields(FrameCount::after(number));
            if (!same) return same.error();
            if (!*same) return write_divergence(*frame);
            if (shared_ && frame->changes == nullptr) playback_.read_changes();
        }
        if (!playback_.status()) return playback_.status().error();
        if (!side_) return std::nullopt;
        layout_only_ = true;
        return write();
    }

private:
    /// This build's state before a frame, and that frame. Without a frame, it is the start that differs.
    struct Side {
        StateImage before;
        std::optional<StoredFrame> frame;
    };

    Side side_at(const RecordedFrame& frame) {
        return {store_.image(FrameCount::before(frame.frame)), StoredFrame::of(store_, frame.frame, frame.inputs)};
    }

    /// Whether the fields in common are the same now, as far as the recording can tell.
    Result<bool> start_comparing_fields(FrameCount frames_run) {
        const bool known = replay_.header().has_changes || replay_.keyframe_before(frames_run).frames_run == frames_run;
        if (!known) return layout_differs();
        Result<StateImage> recorded = replay_.image(frames_run);
        if (!recorded) return recorded.error();
        SharedFields fields(std::move(*recorded), store_.image());
        const bool same = fields.agree();
        if (same) known_layout_change_ = true;
        if (same && replay_.header().has_changes) shared_ = std::move(fields);
        if (shared_ && frames_run == replay_.start()) playback_.read_changes();
        return same;
    }

    Result<bool> follow(const RecordedFrame& frame) {
        const Status followed = shared_->advance(*frame.changes, store_.changes_of(frame.frame));
        if (!followed) return followed.error().in(replay_.name());
        return shared_->agree();
    }

    bool layout_differs() {
        if (!schemas_differ_) schemas_differ_ = store_.schema() != replay_.header().schema;
        return known_layout_change_ || *schemas_differ_;
    }

    Result<std::optional<Bytes>> write_divergence(const RecordedFrame& frame) {
        const Frame number = frame.frame;
        const Hash hash = store_.hash();
        if (layout_differs()) {
            notes_.emplace_back("The state's layout has changed too, so hashes were not compared.");
        }
        if (const std::optional<AuditFault>& fault = store_.audit_all()) {
            notes_.push_back(
                fmt::format("This build wrote row {} of `{}` without going through its table; `selftest` "
                            "finds the frame.",
                            fault->key, fault->table));
        }
        side_ = side_at(frame);
        if (!side_->frame->changes.fields.empty()) {
            // Tracing is too slow for every frame, so the causes of an object's fields take a second run.
            Result<Playback> traced = detail::play_through(replay_, engine_, options_, number);
            if (traced && traced->game().store().hash() == hash) {
                side_->frame->changes = traced->game().store().changes_of(number);
            }
        }
        play_on(number, hash != frame.hash);
        return write();
    }

    /// Looks for the states agreeing again, and takes this build's state where the recording has its next one.
    void play_on(Frame from, bool may_heal) {
        const std::optional<FrameCount> keyframe =
            replay_.header().has_changes ? std::nullopt : detail::keyframe_after(replay_, from);
        const Frame end = std::max(keyframe ? keyframe->next() : from, from + detail::healing_frames);
        for (const RecordedFrame* frame = playback_.peek();
             frame != nullptr && frame->resync.empty() && frame->frame < end; frame = playback_.peek()) {
            playback_.run();
            if (may_heal && playback_.agrees_with(*frame)) {
                notes_.push_back(detail::healing_note(frame->frame));
                may_heal = false;
            }
            if (FrameCount::after(frame->frame) == keyframe) later_ = side_at(*frame);
        }
    }

    Result<std::optional<Bytes>> write() {
        ReplayHeader header = ReplayHeader::of(playback_.game(), playback_.setup());
        for (std::size_t index = 0; index < notes_.size(); ++index) {
            header.metadata[detail::side_note_prefix + std::to_string(index)] = notes_[index];
        }
        if (layout_only_) header.metadata[detail::side_layout_only] = "yes";
        detail::ExcerptWriter excerpt(std::move(header), side_->before);
        if (side_->frame) excerpt.add(*side_->frame);
        if (later_) {
            excerpt.skip_to(later_->before);
            excerpt.add(*later_->frame);
        }
        Result<Bytes> bytes = excerpt.finish();
        if (!bytes) return bytes.error();
        return std::move(*bytes);
    }

    Playback& playback_;
    const Replay& replay_;
    const Engine& engine_;
    const PlayOptions& options_;
    Store& store_;
    detail::LogComparison logs_;
    std::optional<Side> side_;
    std::optional<Side> later_;
    std::optional<SharedFields> shared_;
    std::optional<bool> schemas_differ_;
    std::vector<std::string> notes_;
    bool known_layout_change_ = false;
    bool layout_only_ = false;
};

}  // namespace

Result<std::optional<Bytes>> record_own_side(const Replay& replay, const Engine& engine, const PlayOptions& options,
                                             const ProgressCallback& progress) {
    const PlayOptions inputs{options.content, Track::inputs, options.jobs};
    if (detail::agrees_in_parts(replay, engine, inputs, detail::CompareLogs::yes, progress)) return std::nullopt;
    Result<Playback> playback = Playback::open(replay, engine, inputs);
    if (!playback) return playback.error();
    return SideSearch(*playback, engine, inputs).run(progress);
}

}  // namespace lockstow
