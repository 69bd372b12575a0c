#include <lockstow/replay/bisect.hpp>
#include <lockstow/replay/detail/compare/changed_logs.hpp>
#include <lockstow/replay/detail/compare/layout/layout_proof.hpp>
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

using detail::LayoutVerdict;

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
            if (Status compared = compare_from(replay_.first_frame(), replay_.start()); !compared) {
                return compared.error();
            }
            if (finding_->first_bad == replay_.start()) return write(finding_->verdict);
        }
        for (std::uint64_t done = 0; const RecordedFrame* frame = playback_.step(); ++done) {
            if (progress && done % 64 == 0) progress(done, replay_.frames());
            const FrameCount frames_run = FrameCount::after(frame->frame);
            std::optional<std::string> change = logs_.first_change(*frame);
            if (!change) change = logs_.command_change(*frame);
            if (change) {
                notes_.push_back(fmt::format("On playing it again, {}.", *change));
                return write_divergence(*frame, LayoutVerdict::differs);
            }
            if (!finding_ && !playback_.agrees_with(*frame)) {
                side_ = side_at(*frame);
                if (Status compared = compare_from(frame->frame, frames_run); !compared) return compared.error();
            }
            if (finding_ && finding_->first_bad && *finding_->first_bad <= frames_run) {
                return write_divergence(*frame, finding_->verdict);
            }
        }
        if (!playback_.status()) return playback_.status().error();
        if (!finding_) return std::nullopt;
        // The proof follows the journal, which knows nothing of a write that went round it.
        return write(note_audit_fault() ? LayoutVerdict::unproved : finding_->verdict);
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

    /// Finds out what lies behind the first hash that differs: that of `first_other`, with `from` the first frame in
    /// doubt.
    Status compare_from(Frame from, FrameCount first_other) {
        if (first_other != replay_.start() && !layout_may_differ()) {
            finding_ = {LayoutVerdict::differs, first_other};
            return {};
        }
        const auto open = [&](Frame frame) {
            return detail::StateFollower::of_build(replay_, engine_, options_, frame);
        };
        Result<detail::LayoutFinding> finding =
            detail::compare_layouts({replay_, open, replay_.first_frame(), from, &store_});
        if (!finding) return finding.error();
        finding_ = std::move(*finding);
        return {};
    }

    /// Where the hashes agreed at the start, layouts may still differ in what was zero then, or in an empty list.
    [[nodiscard]] bool layout_may_differ() const {
        if (store_.schema() != replay_.header().schema) return true;
        if (side_->before.objects.empty()) return false;
        const Result<StateImage> recorded = replay_.image(replay_.start());
        const Result<Playback> fresh = Playback::open(replay_, engine_, options_);
        if (!recorded || !fresh || recorded->layouts != fresh->game().store().image().layouts) return true;
        const StateImage now = store_.image();
        return std::any_of(now.objects.begin(), now.objects.end(), [&](const auto& object) {
            return object.second.size() != side_->before.objects.at(object.first).size();
        });
    }

    bool note_audit_fault() {
        const std::optional<AuditFault>& fault = store_.audit_all();
        if (!fault) return false;
        notes_.push_back(
            fmt::format("This build wrote row {} of `{}` without going through its table; `selftest` finds the frame.",
                        fault->key, fault->table));
        return true;
    }

    Result<std::optional<Bytes>> write_divergence(const RecordedFrame& frame, LayoutVerdict verdict) {
        const Frame number = frame.frame;
        const Hash hash = store_.hash();
        note_audit_fault();
        side_ = side_at(frame);
        if (!side_->before.objects.empty()) {
            // Tracing is too slow for every frame, so the causes of an object's fields take a second run.
            Result<Playback> traced = detail::play_through(replay_, engine_, options_, number);
            if (traced && traced->game().store().hash() == hash) {
                side_->frame->changes = traced->game().store().changes_of(number);
            }
        }
        play_on(number, hash != frame.hash);
        return write(verdict);
    }

    /// Looks for the states agreeing again, and takes this build's state where the recording has its next one.
    void play_on(Frame from, bool may_heal) {
        // No frame that is played here ends at `from`, so that stands for no keyframe.
        const FrameCount none = FrameCount::before(from);
        const FrameCount keyframe =
            replay_.header().has_changes ? none : detail::keyframe_after(replay_, from).value_or(none);
        const Frame end = std::max(keyframe.next(), from + detail::healing_frames);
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

    Result<std::optional<Bytes>> write(LayoutVerdict verdict) {
        if (finding_ && finding_->verdict == verdict) {
            notes_.insert(notes_.end(), finding_->notes.begin(), finding_->notes.end());
        }
        ReplayHeader header = ReplayHeader::of(playback_.game(), playback_.setup());
        for (std::size_t index = 0; index < notes_.size(); ++index) {
            header.metadata[fmt::format("{}{:02}", detail::side_note_prefix, index)] = notes_[index];
        }
        if (verdict == LayoutVerdict::proved) header.metadata[detail::side_layout_only] = "yes";
        if (verdict == LayoutVerdict::unproved) header.metadata[detail::side_unproved] = "yes";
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
    std::optional<detail::LayoutFinding> finding_;  ///< from the first hash that differs on
    std::vector<std::string> notes_;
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
