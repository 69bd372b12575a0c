#include <lockstow/replay/bisect.hpp>
#include <lockstow/replay/detail/compare/changed_logs.hpp>
#include <lockstow/replay/detail/compare/frame_pairs.hpp>
#include <lockstow/replay/detail/compare/own_side.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow {

namespace {

using detail::FramePairs;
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
    Result<StateImage> state = side.replay.image(FrameCount::after(frame));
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
    while (pairs.next() && pairs.a->frame - result.frame <= detail::healing_frames) {
        if (pairs.a->hash != pairs.b->hash) continue;
        result.notes.push_back(detail::healing_note(pairs.a->frame));
        break;
    }
    return explain_frame(result, a, b, engine);
}

/// Where the first difference is one of layout, looks on for one of behaviour.
Status look_past_layout(Divergence& result, const Side& a, const Side& b, const Engine& engine) {
    if (!a.replay.header().has_changes || !b.replay.header().has_changes) {
        result.notes.emplace_back("Only the layouts differ here. To look further, both sides need a change track.");
        return {};
    }
    const Frame from = result.kind == DivergenceKind::start ? result.frame : result.frame + 1;
    Result<StateImage> state_a = a.replay.image(from);
    Result<StateImage> state_b = b.replay.image(from);
    if (!state_a || !state_b) return (state_a ? state_b : state_a).error();
    SharedFields shared(std::move(*state_a), std::move(*state_b));
    FramePairs pairs(a.replay, b.replay, from, ReadChanges::yes);
    for (Frame expected = from; pairs.next(); ++expected) {
        if (pairs.a->frame != expected || !pairs.a->resync.empty() || !pairs.b->resync.empty()) return {};
        if (Status followed = shared.advance(*pairs.a->changes, *pairs.b->changes); !followed) return followed;
        if (shared.agree() && pairs.same_inputs() && same_bytes(pairs.a->outcomes, pairs.b->outcomes) &&
            same_bytes(pairs.a->events, pairs.b->events)) {
            continue;
        }
        result.fields.clear();
        result.notes.emplace_back("The layouts differ too, so hashes were not compared.");
        return explain_pair(result, pairs, a, b, engine);
    }
    result.layout_only = true;
    return pairs.status();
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
    return {};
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
    if (status && !result.fields.empty() &&
        std::all_of(result.fields.begin(), result.fields.end(), [](const auto& field) { return field.layout; })) {
        status = look_past_layout(result, side_a, side_b, engine);
    }
    if (!status) return status.error();
    return result;
}

Result<Divergence> compare_with_side(const Replay& replay, const Replay& side, const Engine& engine) {
    Divergence result{DivergenceKind::state, side.first_frame(), replay.name(), side.name()};
    compare_setups(result, replay.header(), side.header());
    for (const auto& [key, value] : side.header().metadata) {
        if (key.starts_with(detail::side_note_prefix)) result.notes.push_back(value);
    }
    result.layout_only = side.header().metadata.contains(detail::side_layout_only);
    const auto explain = side.frames() == 0 ? explain_start : explain_frame;
    if (Status status = explain(result, {replay, result.a}, {side, result.b}, engine); !status) return status.error();
    return result;
}

Result<Divergence> bisect(const Replay& replay, const Engine& engine, const PlayOptions& options,
                          const ProgressCallback& progress) {
    const std::string name = options.content ? "the new content" : "this build";
    if (Status whole = replay.check(); !whole) return whole.error();
    Result<std::optional<Bytes>> own = record_own_side(replay, engine, options, progress);
    if (!own) return own.error();
    std::optional<Bytes>& bytes = *own;
    if (!bytes) return Divergence{.a = replay.name(), .b = name};
    const Result<Replay> side = Replay::from_bytes(std::move(*bytes), name);
    if (!side) return side.error();
    return compare_with_side(replay, *side, engine);
}

}  // namespace lockstow
