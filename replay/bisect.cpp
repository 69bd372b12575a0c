#include <lockstow/replay/bisect.hpp>
#include <lockstow/replay/detail/compare/changed_logs.hpp>
#include <lockstow/replay/detail/compare/desync_report.hpp>
#include <lockstow/replay/detail/compare/frame_pairs.hpp>
#include <lockstow/replay/detail/compare/layout/layout_proof.hpp>
#include <lockstow/replay/detail/compare/own_side.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow {

namespace {

using detail::FramePairs;
using detail::LayoutVerdict;
using detail::same_input;

/// One recording in a comparison, with what could be learned of it at the divergent frame.
struct Side {
    const Replay& replay;
    std::string name;
    std::optional<StateImage> state;
    std::optional<FrameChanges> changes;
    std::optional<bool> build_agrees;  ///< known only if this build was asked
};

/// Reads a side's state after `frame`, or else sees whether this build arrives at it.
Status read_side(Side& side, const Engine& engine, Frame frame) {
    FrameReader reader(side.replay, frame, ReadChanges::yes);
    const RecordedFrame* const recorded = reader.next();
    if (recorded == nullptr) return reader.status();
    if (recorded->changes != nullptr) {
        side.changes = *recorded->changes;
    } else if (Result<Playback> played = detail::play_through(side.replay, engine, {}, frame)) {
        Store& store = played->game().store();
        side.build_agrees = store.hash() == recorded->hash;
        if (*side.build_agrees) {
            side.state = store.image();
            side.changes = store.changes_of(frame);
            return {};
        }
    }
    if (!side.changes && detail::keyframe_after(side.replay, frame) != FrameCount::after(frame)) return {};
    Result<StateImage> state = recorded_state(side.replay, engine, FrameCount::after(frame));
    if (!state) return state.error();
    side.state = std::move(*state);
    return {};
}

/// Gives both sides their states at a later frame, where a side that was unknown has its next keyframe.
std::optional<Frame> take_later_states(Side& a, Side& b, const Engine& engine, Frame frame) {
    for (const Side* side : {&a, &b}) {
        const std::optional<FrameCount> keyframe =
            side->state ? std::nullopt : detail::keyframe_after(side->replay, frame);
        if (!keyframe) continue;
        Result<StateImage> state_a = recorded_state(a.replay, engine, *keyframe);
        Result<StateImage> state_b = recorded_state(b.replay, engine, *keyframe);
        if (!state_a || !state_b) continue;
        a.state = std::move(*state_a);
        b.state = std::move(*state_b);
        return keyframe->last();
    }
    return std::nullopt;
}

void add_fields(Divergence& result, const Side& a, const Side& b, const Engine& engine) {
    const std::vector<DifferingField> fields =
        differing_fields({*a.state, *engine.naming(a.replay), a.changes ? &*a.changes : nullptr},
                         {*b.state, *engine.naming(b.replay), b.changes ? &*b.changes : nullptr});
    result.fields.insert(result.fields.end(), fields.begin(), fields.end());
    if (fields.empty() && a.state->hash != b.state->hash && !result.layout_only) {
        result.notes.push_back(why_no_field_differs(*a.state, *b.state));
    }
}

Status explain_frame(Divergence& result, Side a, Side b, const Engine& engine) {
    for (Side* side : {&a, &b}) {
        if (Status read = read_side(*side, engine, result.frame); !read) return read;
        if (side->build_agrees) {
            result.notes.push_back(
                fmt::format("This build {} with {}.", *side->build_agrees ? "agrees" : "disagrees", side->name));
        }
    }
    for (const Side* side : {&a, &b}) {
        if (side->changes) continue;
        result.sides_without_changes.push_back(side->name);
        result.notes.push_back(fmt::format(
            "{} has no change track. Its fields and causes at this frame need one, or the build that made it.",
            side->name));
    }
    if (!a.state || !b.state) {
        const std::optional<Frame> later = take_later_states(a, b, engine, result.frame);
        result.notes.push_back(
            later ? fmt::format("The fields are those of the next keyframe, at frame {}.", later->value)
                  : "No later keyframe shows both states.");
        if (!later) return {};
    }
    add_fields(result, a, b, engine);
    // What this frame wrote is the likeliest to be the fault, and the rest its consequences.
    std::stable_partition(result.fields.begin(), result.fields.end(), [](const DifferingField& field) {
        return !field.layout && (field.cause_a || field.cause_b || field.place.field.empty());
    });
    return {};
}

Status explain_start(Divergence& result, Side a, Side b, const Engine& engine) {
    result.kind = DivergenceKind::start;
    for (Side* side : {&a, &b}) {
        Result<StateImage> state = recorded_state(side->replay, engine, FrameCount::before(result.frame));
        if (!state) {
            result.notes.push_back(state.error().message + ".");
            return {};
        }
        side->state = std::move(*state);
    }
    add_fields(result, a, b, engine);
    return {};
}

DifferingField plain_field(std::string path, std::string a, std::string b) {
    return {{{}, std::move(path), std::move(a), std::move(b)}};
}

void compare_setups(Divergence& result, const ReplayHeader& a, const ReplayHeader& b) {
    if (a.game.rules_version != b.game.rules_version) {
        result.notes.push_back(
            fmt::format("The rules versions differ: {} vs {}.", a.game.rules_version, b.game.rules_version));
    }
    const std::string& content = a.setup.content;
    const bool same_meaning = a.game.content_hash && a.game.content_hash == b.game.content_hash;
    if (content != b.setup.content && !same_meaning) {
        const auto at = std::mismatch(content.begin(), content.end(), b.setup.content.begin(), b.setup.content.end());
        result.notes.push_back(
            fmt::format("The content differs, from line {}.", 1 + std::count(content.begin(), at.first, '\n')));
    }
    const auto compare = [&](const char* name, const std::string& in_a, const std::string& in_b) {
        if (in_a != in_b) result.fields.push_back(plain_field(name, in_a, in_b));
    };
    compare("setup.players", std::to_string(a.setup.players), std::to_string(b.setup.players));
    compare("setup.seed", std::to_string(a.setup.seed), std::to_string(b.setup.seed));
    compare("setup.settings", detail::input_text(nullptr, {true, a.setup.settings}),
            detail::input_text(nullptr, {true, b.setup.settings}));
}

void add_inputs(Divergence& result, const RecordedFrame& a, const RecordedFrame& b, const Replay& replay,
                const Engine& engine) {
    result.kind = DivergenceKind::inputs;
    const auto made = engine.plays(replay) ? engine.factory(replay.header().setup) : Error{};
    const Game* const game = made ? made->get() : nullptr;
    for (std::size_t seat = 0; seat < a.inputs.size(); ++seat) {
        if (same_input(a.inputs[seat], b.inputs[seat])) continue;
        result.fields.push_back(plain_field(fmt::format("input[{}]", seat), detail::input_text(game, a.inputs[seat]),
                                            detail::input_text(game, b.inputs[seat])));
    }
}

Status explain_pair(Divergence& result, FramePairs& pairs, const Side& a, const Side& b, const Engine& engine) {
    result.frame = pairs.a->frame;
    result.kind = DivergenceKind::state;
    if (!pairs.same_inputs()) add_inputs(result, *pairs.a, *pairs.b, a.replay, engine);
    if (pairs.a->hash == pairs.b->hash) return {};
    // The states may have agreed in a frame that one side lacks, so the search ends at a gap.
    for (std::uint32_t later = 1;
         later <= detail::healing_frames && pairs.next() && pairs.a->frame == result.frame + later; ++later) {
        if (pairs.a->hash != pairs.b->hash) continue;
        result.notes.push_back(detail::healing_note(pairs.a->frame));
        break;
    }
    return explain_frame(result, a, b, engine);
}

/// Whether the newer of two recordings holds all of the older one's values.
Result<detail::LayoutFinding> compare_layouts_of(const Replay& older, const Replay& newer, Frame from,
                                                 const Engine& engine) {
    const auto game = engine.game_for(newer);
    return detail::compare_layouts(
        {older, [&](Frame frame) { return detail::StateFollower::of_recording(newer, frame); },
         std::max(older.first_frame(), newer.first_frame()), from, game ? &(*game)->store() : nullptr});
}

/// Where the first difference may be one of layout, looks on for one of behaviour.
Status look_past_layout(Divergence& result, const Side& a, const Side& b, const Engine& engine) {
    if (!a.replay.header().has_changes || !b.replay.header().has_changes) {
        if (result.fields.empty() ||
            !std::all_of(result.fields.begin(), result.fields.end(), [](const auto& field) { return field.layout; })) {
            return {};
        }
        result.unproved = true;
        result.notes.emplace_back(
            "To look past the layouts, both sides need a change track. Or compare the older one with the newer build.");
        return {};
    }
    Result<detail::LayoutFinding> finding = compare_layouts_of(a.replay, b.replay, result.frame, engine);
    if (finding && finding->verdict != LayoutVerdict::proved) {
        // Either may be the older one. The right way round gets further.
        Result<detail::LayoutFinding> reverse = compare_layouts_of(b.replay, a.replay, result.frame, engine);
        const auto progress = [](const detail::LayoutFinding& one) {
            return std::pair(one.verdict != LayoutVerdict::unproved, one.first_bad.value_or(FrameCount{UINT32_MAX}));
        };
        if (!reverse || progress(*reverse) > progress(*finding)) finding = std::move(reverse);
    }
    if (!finding) return finding.error();

    LayoutVerdict verdict = finding->verdict;
    const Frame found_at = result.kind == DivergenceKind::start ? result.frame : result.frame + 1;
    const bool has_logs = a.replay.header().has_outcomes && b.replay.header().has_outcomes;
    const bool has_commands = a.replay.header().has_commands && b.replay.header().has_commands;
    FramePairs pairs(a.replay, b.replay, result.frame);
    while (finding->first_bad.value_or(FrameCount{UINT32_MAX}).next() > found_at && pairs.next()) {
        if (!pairs.same_inputs() || (has_commands && !same_bytes(pairs.a->commands, pairs.b->commands)) ||
            (has_logs &&
             !(same_bytes(pairs.a->outcomes, pairs.b->outcomes) && same_bytes(pairs.a->events, pairs.b->events)))) {
            verdict = LayoutVerdict::differs;
            finding->notes = {"Their inputs, commands, outcomes or events differ there, and their layouts do too."};
        } else if (finding->first_bad != FrameCount::after(pairs.a->frame)) {
            continue;
        }
        result.fields.clear();
        if (Status explained = explain_pair(result, pairs, a, b, engine); !explained) return explained;
        break;
    }
    result.notes.insert(result.notes.end(), finding->notes.begin(), finding->notes.end());
    result.layout_only = verdict == LayoutVerdict::proved;
    result.unproved = verdict == LayoutVerdict::unproved;
    return pairs.status();
}

/// Whether what differs first could come of a change of layout.
bool layouts_may_differ(const Divergence& result, const Replay& a, const Replay& b) {
    const bool same_match = a.header().setup.players == b.header().setup.players &&
                            a.header().setup.seed == b.header().setup.seed &&
                            a.header().setup.settings == b.header().setup.settings;
    if (!same_match || !result.found() || result.kind == DivergenceKind::inputs) return false;
    if (a.header().schema != b.header().schema) return true;
    const Result<StateImage> start_a = a.image(a.start());
    const Result<StateImage> start_b = b.image(b.start());
    if (start_a && start_b && start_a->layouts != start_b->layouts) return true;
    return std::any_of(result.fields.begin(), result.fields.end(), [&](const DifferingField& field) {
        return field.place.table.empty() && (!field.a || !field.b || result.kind == DivergenceKind::start);
    });
}

Result<std::optional<Hash>> hash_before(const Replay& replay, Frame frame) {
    if (frame == replay.first_frame()) return replay.header().start_hash;
    FrameReader reader(replay, frame - 1);
    const RecordedFrame* recorded = reader.next();
    std::optional<Hash> hash;
    if (recorded != nullptr && recorded->frame < frame) hash = recorded->hash;
    if (hash) recorded = reader.next();
    if (!reader.status()) return reader.status().error();
    return recorded != nullptr && !recorded->resync.empty() ? std::nullopt : hash;
}

/// For recordings whose frames before `end` agree. One that has no result may only have been finished without it,
/// unless it is a side of a desync.
Status compare_results(Divergence& result, const Replay& a, const Replay& b, Frame end) {
    const auto is_known = [](const Replay& replay) {
        return replay.result() || replay.header().metadata.contains(desync_report_key);
    };
    if (end <= result.frame || !is_known(a) || !is_known(b)) return {};
    FramePairs last(a, b, end - 1);
    if (!last.next() || last.a->result == last.b->result) return last.status();
    result.kind = DivergenceKind::state;
    result.frame = last.a->frame;
    result.fields.push_back({detail::result_difference(last.a->result, last.b->result)});
    return {};
}

Status find_divergence(Divergence& result, const Side& a, const Side& b, const Engine& engine,
                       const ProgressCallback& progress) {
    const Result<std::optional<Hash>> start_a = hash_before(a.replay, result.frame);
    const Result<std::optional<Hash>> start_b = hash_before(b.replay, result.frame);
    if (!start_a || !start_b) return (start_a ? start_b : start_a).error();
    const bool other_start = *start_a && *start_b && *start_a != *start_b;
    if (!other_start && result.fields.size() == 1 && result.fields[0].path == "setup.settings") {
        // Settings may say only how inputs are encoded, as between a match and its export.
        FramePairs all(a.replay, b.replay, result.frame);
        bool agree = true;
        while (agree && all.next()) agree = all.a->hash == all.b->hash;
        if (!all.status()) return all.status();
        if (agree) {
            result.fields.clear();
            result.notes.emplace_back(
                "The settings differ, so inputs were not compared; every shared frame's hash agrees.");
            return {};
        }
    }
    if (!result.fields.empty() || other_start) {
        return explain_start(result, a, b, engine);
    }
    const Frame end = std::min(a.replay.end_frame(), b.replay.end_frame());
    FramePairs pairs(a.replay, b.replay, std::max(result.frame, a.replay.same_until(b.replay)));
    while (pairs.next()) {
        if (pairs.a->hash != pairs.b->hash || !pairs.same_inputs()) return explain_pair(result, pairs, a, b, engine);
        if (progress && pairs.a->frame.value % 64 == 0) progress(pairs.a->frame.value, end.value);
    }
    if (!pairs.status()) return pairs.status();
    for (const Side* side : {&a, &b}) {
        // Frames that the indexes vouched for were never read, and "no divergence" must not hide their damage.
        if (Status whole = side->replay.check(); !whole) return whole;
        if (side->replay.end_frame() > end) {
            result.notes.push_back(fmt::format("Only {} has frames from {} on.", side->name, end.value));
        }
    }
    return compare_results(result, a.replay, b.replay, end);
}

}  // namespace

Result<Divergence> bisect(const Replay& a, const Replay& b, const Engine& engine, const ProgressCallback& progress) {
    if (a.header().game.id != b.header().game.id) {
        return Error{fmt::format("{} was made by the game \"{}\", and {} by \"{}\"", a.name(), a.header().game.id,
                                 b.name(), b.header().game.id),
                     ErrorCode::wrong_game};
    }
    Divergence result{.frame = std::max(a.first_frame(), b.first_frame()), .a = a.name(), .b = b.name()};
    if (a.first_frame() != b.first_frame() && result.frame > std::min(a.end_frame(), b.end_frame())) {
        return Error{fmt::format("{} and {} have no frame in common", a.name(), b.name()), ErrorCode::bad_argument};
    }
    compare_setups(result, a.header(), b.header());
    const Side side_a{a, a.name()};
    const Side side_b{b, b.name()};
    Status status = find_divergence(result, side_a, side_b, engine, progress);
    if (status && layouts_may_differ(result, a, b)) status = look_past_layout(result, side_a, side_b, engine);
    if (!status) return status.error();
    detail::note_desync_report(result, a);
    detail::note_desync_report(result, b);
    return result;
}

Result<Divergence> compare_with_side(const Replay& replay, const Replay& side, const Engine& engine) {
    Divergence result{DivergenceKind::state, side.first_frame(), replay.name(), side.name()};
    compare_setups(result, replay.header(), side.header());
    for (const auto& [key, value] : side.header().metadata) {
        if (key.starts_with(detail::side_note_prefix)) result.notes.push_back(value);
    }
    result.layout_only = side.header().metadata.contains(detail::side_layout_only);
    result.unproved = side.header().metadata.contains(detail::side_unproved);
    const auto explain = side.frames() == 0 ? explain_start : explain_frame;
    if (Status status = explain(result, {replay, result.a}, {side, result.b}, engine); !status) return status.error();
    detail::note_desync_report(result, replay);
    return result;
}

Result<Divergence> bisect(const Replay& replay, const Engine& engine, const PlayOptions& options,
                          const ProgressCallback& progress) {
    const std::string name = options.content ? "the new content" : "this build";
    if (Status whole = replay.check(); !whole) return whole.error();
    Result<std::optional<Bytes>> own = record_own_side(replay, engine, options, progress);
    if (!own) return own.error();
    std::optional<Bytes>& bytes = *own;
    if (!bytes) return detail::no_divergence(replay, name);
    const Result<Replay> side = Replay::from_bytes(std::move(*bytes), name);
    if (!side) return side.error();
    return compare_with_side(replay, *side, engine);
}

}  // namespace lockstow
