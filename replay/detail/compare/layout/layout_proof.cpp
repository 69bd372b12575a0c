#include <lockstow/replay/detail/compare/layout/layout_proof.hpp>
#include <lockstow/replay/detail/compare/layout/object_in_state.hpp>
#include <lockstow/replay/detail/compare/layout/projection.hpp>
#include <lockstow/sim/core/detail/journal/store_access.hpp>

#include <fmt/format.h>

namespace lockstow::detail {

namespace {

constexpr std::uint32_t spread_samples = 16;
constexpr std::size_t max_samples = 64;
constexpr std::size_t sampled_rows = 256;
constexpr std::size_t max_sums_tried = std::size_t{1} << 20U;

/// Both sides, side by side.
struct FollowedSides {
    static Result<FollowedSides> open(const LayoutQuestion& question, Frame from) {
        Result<StateFollower> old_side = StateFollower::of_recording(question.old_side, from);
        if (!old_side) return old_side.error();
        Result<StateFollower> new_side = question.open_new_side(from);
        if (!new_side) return new_side.error();
        const Hash hash = (old_side->state() != nullptr ? old_side : new_side)->state()->hash;
        return FollowedSides{std::move(*old_side), std::move(*new_side), FrameCount::before(from), hash};
    }

    /// Moves to the next frame that both have.
    bool next() {
        const RecordedFrame* const old_frame = old_side.next();
        const RecordedFrame* const new_frame = new_side.next();
        if (old_frame == nullptr || new_frame == nullptr) return false;
        out_of_step = old_frame->frame != new_frame->frame;
        frames_run = FrameCount::after(old_frame->frame);
        recorded_hash = old_frame->hash;
        return !out_of_step;
    }
    [[nodiscard]] Status status() const { return old_side.status() ? new_side.status() : old_side.status(); }

    StateFollower old_side;
    StateFollower new_side;
    FrameCount frames_run;
    Hash recorded_hash = 0;
    bool out_of_step = false;  ///< a resynchronisation skipped frames of one side only
};

StateImage sample_of(const StateImage& state) {
    StateImage sample{.frames_run = state.frames_run, .schema = state.schema, .fields = state.fields};
    sample.objects = state.objects;
    sample.layouts = state.layouts;
    sample.object_bytes_known = state.object_bytes_known;
    for (const RowImages& rows : state.tables) {
        const auto count = static_cast<std::ptrdiff_t>(std::min(rows.size(), sampled_rows));
        sample.tables.emplace_back(rows.begin(), std::next(rows.begin(), count));
    }
    return sample;
}

/// True if they tell something new.
bool note_bytes(const Bytes& bytes, ObjectHistory& history) {
    if (history.states.size() == max_samples) return false;
    bool is_news = history.states.empty() || bytes.size() > history.changed.size();
    history.changed.resize(std::max(history.changed.size(), bytes.size()));
    const ByteSpan last = history.states.empty() ? ByteSpan() : ByteSpan(history.states.back());
    for (std::size_t at = 0; at < std::min(bytes.size(), last.size()); ++at) {
        if (bytes[at] != last[at] && !history.changed[at]) history.changed[at] = is_news = true;
    }
    if (is_news) history.states.push_back(bytes);
    return is_news;
}

/// Adds the new side's objects to the evidence. True if one has a new member, or a byte that had never changed.
bool note_objects(const StateFollower& side, LayoutEvidence& evidence) {
    const FrameChanges* const changes = side.changes();
    const bool new_paths = changes == nullptr || std::any_of(changes->fields.begin(), changes->fields.end(),
                                                             [](const FieldWrite& write) { return !write.before; });
    bool any = false;
    for (const auto& [name, bytes] : side.state()->objects) {
        ObjectHistory& history = evidence.objects[name];
        any = note_bytes(bytes, history) || any;
        if (!new_paths) continue;
        std::set<std::string> known(history.members.begin(), history.members.end());
        const ObjectInState object(*side.state(), name);
        std::vector<ObjectMember> members = object.members();
        if (members.empty() && object.has_layout()) {
            for (const auto& field : object.fields()) members.push_back(object.member_at(field.first));
        }
        for (const ObjectMember& found : members) {
            if (!known.insert(found.name).second) continue;
            history.members.push_back(found.name);
            any = true;
        }
    }
    return any;
}

bool objects_agree_by_name(const StateImage& old_state, const StateImage& new_state) {
    return std::all_of(old_state.objects.begin(), old_state.objects.end(), [&](const auto& object) {
        return !new_state.objects.contains(object.first) ||
               ObjectInState(old_state, object.first).agrees_by_name(ObjectInState(new_state, object.first));
    });
}

/// The state at a keyframe, where a change track of an old format leaves the bytes of objects unknown.
std::optional<StateImage> keyframe_at(const Replay& replay, FrameCount frames_run) {
    if (replay.keyframe_before(frames_run).frames_run != frames_run) return {};
    Result<StateImage> state = replay.image(frames_run);
    return state ? std::optional(std::move(*state)) : std::nullopt;
}

Result<LayoutEvidence> gather_evidence(const LayoutQuestion& question) {
    Result<FollowedSides> sides = FollowedSides::open(question, question.first);
    if (!sides) return sides.error();
    LayoutEvidence evidence{.old_side_has_changes = question.old_side.header().has_changes};
    evidence.samples.push_back({sample_of(*sides->old_side.state()), sample_of(*sides->new_side.state())});
    note_objects(sides->new_side, evidence);
    if (question.build != nullptr) {
        for (const TableSchema& table : sides->new_side.state()->schema) {
            if (table.shape != TableShape::single) continue;
            evidence.unwritten_rows[table.name] = to_bytes(StoreAccess::default_row(*question.build, table));
        }
    }

    if (question.from != question.first) sides = FollowedSides::open(question, question.from);
    if (!sides) return sides.error();
    const Frame end = question.old_side.end_frame();
    for (Frame due = question.from; sides->next();) {
        const bool is_news = note_objects(sides->new_side, evidence);
        const Frame next = sides->frames_run.next();
        const StateImage* old_state = sides->old_side.state();
        if (old_state == nullptr) continue;
        const std::optional<StateImage> keyframe =
            old_state->object_bytes_known ? std::nullopt : keyframe_at(question.old_side, sides->frames_run);
        if (keyframe) old_state = &*keyframe;
        const bool wanted = (is_news || keyframe) && evidence.samples.size() < max_samples;
        if (next <= due && next != end && !wanted) continue;
        // Once behaviour differs, a list that is empty on one side only would look like a change of layout.
        if (!objects_agree_by_name(*old_state, *sides->new_side.state())) break;
        evidence.samples.push_back({sample_of(*old_state), sample_of(*sides->new_side.state())});
        due = next + (end - question.from) / spread_samples;
    }
    if (!sides->status()) return sides->status().error();
    return evidence;
}

using Readings = std::vector<Projection::Reading>;

/// Keeps, of each projection's readings, those that add up to `total` with the others. False if none do.
bool keep_those_that_add_up(std::vector<Readings>& all, Hash total) {
    std::vector<std::vector<Hash>> choices;
    for (const Readings& readings : all) {
        std::set<Hash> distinct;
        for (const Projection::Reading& reading : readings) distinct.insert(reading.hash);
        choices.emplace_back(distinct.begin(), distinct.end());
    }
    std::vector<std::size_t> chosen(all.size());
    for (std::size_t tried = 0; tried < max_sums_tried; ++tried) {
        Hash sum = 0;
        for (std::size_t part = 0; part < all.size(); ++part) sum += choices[part][chosen[part]];
        if (sum == total) {
            for (std::size_t part = 0; part < all.size(); ++part) {
                std::erase_if(all[part], [&](const auto& one) { return one.hash != choices[part][chosen[part]]; });
            }
            return true;
        }
        std::size_t part = 0;
        while (part < all.size() && ++chosen[part] == choices[part].size()) chosen[part++] = 0;
        if (part == all.size()) break;
    }
    return false;
}

/// The verdict on one frame. Where some old values are lost, the others cannot add up to the recorded hash.
LayoutVerdict judge_frame(const Projections& projections, const FollowedSides& sides, bool any_lost) {
    const auto failure = [](bool certain) { return certain ? LayoutVerdict::differs : LayoutVerdict::unproved; };
    const StateImage* const old_state = sides.old_side.state();
    if (old_state != nullptr && !objects_agree_by_name(*old_state, *sides.new_side.state())) {
        return LayoutVerdict::differs;
    }
    std::vector<Readings> all;
    for (const auto& projection : projections) {
        if (all.emplace_back(projection->read(sides.old_side, sides.new_side)).empty()) {
            return failure(projection->certain());
        }
    }
    if (!any_lost && !keep_those_that_add_up(all, sides.recorded_hash)) {
        return failure(
            std::all_of(projections.begin(), projections.end(), [](const auto& one) { return one->certain(); }));
    }
    for (std::size_t part = 0; part < all.size(); ++part) projections[part]->keep(all[part]);
    return LayoutVerdict::proved;
}

void add_layout_notes(LayoutFinding& finding, const LayoutNotes& notes, const Replay& old_side) {
    constexpr std::size_t most_shown = 8;
    const auto add = [&](const std::vector<std::string>& lines) {
        const std::size_t shown = std::min(lines.size(), most_shown);
        finding.notes.insert(finding.notes.end(), lines.data(), lines.data() + shown);
        if (shown < lines.size()) finding.notes.push_back(fmt::format("So too for {} more.", lines.size() - shown));
    };
    if (finding.verdict == LayoutVerdict::differs) {
        finding.notes.emplace_back("The state's layout has changed too, so its values were compared in the old one.");
    }
    add(notes.renames);
    add(notes.lost);
    if (finding.verdict != LayoutVerdict::unproved) return;
    if (finding.first_bad) {
        finding.notes.emplace_back(
            "No one way of putting the new state into the old layout gives the recorded values up to here.");
    } else if (old_side.header().has_changes) {
        finding.notes.emplace_back("The named fields that both layouts have agree on every frame.");
    } else {
        finding.notes.emplace_back("Without a change track, the other fields could be compared only at keyframes.");
    }
}

}  // namespace

Result<LayoutFinding> compare_layouts(const LayoutQuestion& question) {
    const Result<LayoutEvidence> evidence = gather_evidence(question);
    if (!evidence) return evidence.error();
    Projections projections;
    LayoutNotes notes;
    project_tables(*evidence, projections, notes);
    project_objects(*evidence, projections, notes);

    Result<FollowedSides> sides = FollowedSides::open(question, question.from);
    if (!sides) return sides.error();
    LayoutFinding finding;
    do {
        finding.verdict = judge_frame(projections, *sides, !notes.lost.empty());
    } while (finding.verdict == LayoutVerdict::proved && sides->next());
    if (!sides->status()) return sides->status().error();

    if (sides->out_of_step) {
        return LayoutFinding{LayoutVerdict::unproved, {}, {"A resynchronisation skips frames of one side only."}};
    }
    if (finding.verdict != LayoutVerdict::proved) {
        finding.first_bad = sides->frames_run;
        // Where the hashes first differ, nothing may have spoken for a change of layout at all.
        if (!notes.changed && sides->frames_run.next() <= question.from + 1) {
            return LayoutFinding{LayoutVerdict::differs, finding.first_bad};
        }
    } else if (!notes.lost.empty()) {
        finding.verdict = LayoutVerdict::unproved;
    }
    add_layout_notes(finding, notes, question.old_side);
    return finding;
}

}  // namespace lockstow::detail
