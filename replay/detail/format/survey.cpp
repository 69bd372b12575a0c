#include <lockstow/replay/detail/format/survey.hpp>
#include <lockstow/sim/core/wire.hpp>

#include <algorithm>

namespace lockstow::detail {

namespace {

constexpr std::size_t max_faults = 16;

bool is_known_head(const ChunkHead& head) {
    return head.kind >= ChunkKind::header && head.kind <= ChunkKind::result && head.head_checksum == checksum_of(head);
}

bool is_not_zeros(const ChunkHead& head) {
    const ByteSpan bytes = bytes_of(head);
    return std::any_of(bytes.begin(), bytes.end(), [](std::uint8_t byte) { return byte != 0; });
}

class Surveyor {
public:
    explicit Surveyor(const OpenReplay& replay)
        : source_(*replay.source),
          replay_(replay),
          chunks_(source_, replay.body_offset, &survey_.holes),
          expected_(replay.header.first_frame),
          after_frames_(replay.body_offset) {
        survey_.known_end = expected_;
        survey_.faults = replay.header_faults;
    }

    Result<Survey> run() {
        while (status_ && !survey_.complete && (chunks_.next() ? take_chunk() : pass_unknown_bytes())) {
        }
        if (!status_) return status_.error();
        if (survey_.complete && chunks_.end_offset() != source_.size()) {
            add_fault(source_.damaged(chunks_.end_offset(), "more bytes follow the replay's end"));
        }
        return std::move(survey_);
    }

private:
    struct UnfinishedSnapshot {
        Keyframe keyframe;
        std::uint64_t first_piece_end = 0;
        std::uint16_t pieces_left = 0;
    };

    /// The first offset from `from`, and before `until`, whose bytes make a head that is `wanted`.
    std::optional<std::uint64_t> find(std::uint64_t from, std::uint64_t until, bool (*wanted)(const ChunkHead&)) {
        constexpr std::uint64_t step = 4096;
        until = std::min(until, source_.size() - sizeof(ChunkHead) + 1);
        std::array<std::uint8_t, step + sizeof(ChunkHead)> block{};
        for (; from < until && status_; from += step) {
            const auto places = static_cast<std::size_t>(std::min(step, until - from));
            status_ = source_.read(from, std::span(block).first(places + sizeof(ChunkHead) - 1));
            for (std::size_t place = 0; place < places; ++place) {
                const auto head = ByteReader(ByteSpan(block).subspan(place)).raw<ChunkHead>();
                if (wanted(head)) return from + place;
            }
        }
        return std::nullopt;
    }

    void add_fault(const Error& fault) {
        if (fault.code != ErrorCode::damaged) status_ = fault;
        if (survey_.faults.size() < max_faults) survey_.faults.push_back(fault);
    }
    void add_fault(std::string_view cause) { add_fault(source_.damaged(chunks_.offset(), cause)); }

    bool stop(std::string_view cause) {
        add_fault(cause);
        survey_.may_hold_more = true;
        return false;
    }

    void skip(std::uint64_t from, std::uint64_t to) {
        survey_.holes[from] = to;
        chunks_.resume_at(to);
        passed_damage_ = true;
    }

    /// Bytes of no known kind may have held frames, or a resynchronisation that later frames depend on.
    void skip_unknown(std::uint64_t from, std::uint64_t to) {
        skip(from, to);
        survey_.may_hold_more = true;
        const std::vector<Keyframe>& listed = replay_.index.keyframes;
        const bool has_no_resync = replay_.complete && listed.size() < max_index_entries / 2 &&
                                   std::none_of(listed.begin(), listed.end(), std::mem_fn(&Keyframe::resync));
        state_in_doubt_ |= !has_no_resync && from != replay_.body_offset;
    }

    /// Call where no chunk begins. False if none follows.
    bool pass_unknown_bytes() {
        const std::uint64_t here = chunks_.end_offset();
        const std::optional<std::uint64_t> next = find(here + 1, source_.size(), is_known_head);
        if (!chunks_.status()) {
            add_fault(chunks_.status().error());
        } else if (!next && (find(here, here + 1, is_not_zeros) || !find(here, source_.size(), is_not_zeros))) {
            return false;  // the file ends in a chunk, or in zeros, as after a crash
        } else {
            add_fault(source_.damaged(here, "a chunk is missing or cut short"));
        }
        skip_unknown(here, next.value_or(source_.size()));
        return next.has_value();
    }

    /// Call when a chunk has a sound head, and a payload that cannot be read.
    void pass_chunk(const ChunkHead& head) {
        if (!chunks_.status() && chunks_.status().error().code != ErrorCode::damaged) status_ = chunks_.status();
        // The rest of a stream fails along with the chunk that is at fault.
        if (head.kind != ChunkKind::more_frames || !passed_damage_) {
            chunks_.fail("a stream of frames has no beginning");
            add_fault(chunks_.status().error());
        }
        if (holds_frames(head.kind)) stream_is_sound_ = false;
        state_in_doubt_ |= holds_frames(head.kind) || head.kind == ChunkKind::resync;

        // If bytes were cut out of it, what follows begins sooner than its head says.
        const std::uint64_t end = chunks_.end_offset();
        if (const std::optional<std::uint64_t> inside = find(chunks_.offset() + sizeof head, end, is_known_head)) {
            skip_unknown(chunks_.offset(), *inside);
        } else {
            skip(chunks_.offset(), end);
        }
    }

    bool take_chunk() {
        const ChunkHead head = chunks_.head();
        if (chunks_.head_was_mended()) add_fault(mended_head_cause);
        if (head.kind == ChunkKind::header) return stop("another recording begins here");
        // The first chunk of a recording's last minutes may begin before their keyframe.
        const bool leads_in = holds_frames(head.kind) && expected_ == replay_.header.first_frame;
        if ((holds_frames(head.kind) || head.kind == ChunkKind::resync) && head.frame < expected_ && !leads_in) {
            return stop("frames are out of order");
        }
        if (holds_frames(head.kind)) {
            survey_.known_end = std::max(survey_.known_end, head.frame + head.count);
            survey_.may_hold_more = false;
        }
        survey_.complete = head.kind == ChunkKind::end;
        survey_.may_hold_more |= survey_.complete && passed_damage_;
        if (ends_snapshot(head)) drop_snapshot();

        if ((head.kind == ChunkKind::more_frames && !stream_is_sound_) || !chunks_.read_payload(payload_)) {
            pass_chunk(head);
        } else if (holds_frames(head.kind)) {
            take_frames(head);
        } else if (begins_snapshot(head.kind) || head.kind == ChunkKind::more) {
            take_piece(head);
        } else if (head.kind == ChunkKind::changes) {
            changes_ = {head.frame, head.frame + head.count};
        } else if (head.kind == ChunkKind::index) {
            take_index();
        } else if (head.kind == ChunkKind::result) {
            ByteReader in(payload_.span());
            decode(in, survey_.ending);
            if (!in.ok()) {
                survey_.ending = {};
                add_fault("a chunk's fields cannot be read");
            }
        } else if (head.kind == ChunkKind::mark) {
            ByteReader in(payload_.span());
            Mark mark;
            decode(in, mark);
            in.ok() ? survey_.marks.push_back(std::move(mark)) : add_fault("a chunk's fields cannot be read");
        }
        return true;
    }

    void take_frames(const ChunkHead& head) {
        if (head.frame > expected_ && !passed_damage_) add_fault("frames are missing");
        if (head.kind == ChunkKind::frames) {
            survey_.seek_points.push_back(
                {survey_.runs.empty() ? expected_ : survey_.runs.back().frames.end, after_frames_});
        }
        const Frame end = head.frame + head.count;
        const SoundRun run{{std::max(head.frame, replay_.header.first_frame), end},
                           changes_ == FrameSpan{head.frame, end},
                           !state_in_doubt_ && head.frame <= expected_};
        expected_ = end;
        after_frames_ = chunks_.end_offset();
        stream_is_sound_ = true;
        passed_damage_ = false;
        state_in_doubt_ = !run.follows;
        if (run.frames.first >= end) return;

        state_in_doubt_ = false;
        SoundRun* const last = survey_.runs.empty() ? nullptr : &survey_.runs.back();
        if (last != nullptr && run.follows && last->frames.end == head.frame && last->has_changes == run.has_changes) {
            last->frames.end = end;
        } else {
            survey_.runs.push_back(run);
        }
    }

    /// Its offsets are of no use if bytes were cut out, but it still says where the frames end.
    void take_index() {
        ByteReader in(payload_.span());
        ReplayIndex index;
        decode(in, index);
        if (!in.ok() || index.end_frame > max_frames_run) return;
        if (index.end_frame > survey_.known_end && !passed_damage_) add_fault("frames are missing");
        survey_.known_end = std::max(survey_.known_end, index.end_frame);
        survey_.may_hold_more = passed_damage_ = false;
    }

    /// Whether the snapshot in progress can no longer be finished, now that `head` has come.
    [[nodiscard]] bool ends_snapshot(const ChunkHead& head) const {
        if (!snapshot_) return false;
        if (head.kind == ChunkKind::more) {
            return head.frame != snapshot_->keyframe.frames_run.next() || head.count + 1 != snapshot_->pieces_left;
        }
        return begins_snapshot(head.kind) || head.kind == ChunkKind::end ||
               (holds_frames(head.kind) && snapshot_->keyframe.resync);
    }

    void drop_snapshot() {
        if (!snapshot_) return;
        if (survey_.faults.empty()) add_fault("a piece of a snapshot is missing");
        survey_.holes[snapshot_->keyframe.offset] = snapshot_->first_piece_end;
        state_in_doubt_ |= snapshot_->keyframe.resync;
        snapshot_.reset();
    }

    void take_piece(const ChunkHead& head) {
        if (head.kind != ChunkKind::more) {
            snapshot_ = {{FrameCount::before(head.frame), chunks_.offset(), head.kind == ChunkKind::resync},
                         chunks_.end_offset()};
        }
        if (!snapshot_) return;
        snapshot_->pieces_left = head.count;
        if (head.count != 0) return;
        const Keyframe keyframe = snapshot_->keyframe;
        snapshot_.reset();
        if (keyframe.resync) {
            // Its gap may hold frames that the damage took.
            state_in_doubt_ |= passed_damage_ && head.frame > expected_;
            expected_ = head.frame;
        }
        if (survey_.keyframes.empty() || survey_.keyframes.back().frames_run <= keyframe.frames_run) {
            survey_.keyframes.push_back(keyframe);
        }
    }

    const Source& source_;
    const OpenReplay& replay_;
    Survey survey_;
    ChunkReader chunks_;
    ByteWriter payload_;
    Status status_;
    Frame expected_;
    std::uint64_t after_frames_;  ///< where the last sound chunk of frames ends
    FrameSpan changes_;           ///< of the last sound chunk of changes
    std::optional<UnfinishedSnapshot> snapshot_;
    bool stream_is_sound_ = false;
    bool passed_damage_ = false;  ///< since the last sound chunk of frames
    bool state_in_doubt_ = false;
};

}  // namespace

Result<Survey> Survey::of(const OpenReplay& replay) { return Surveyor(replay).run(); }

}  // namespace lockstow::detail
