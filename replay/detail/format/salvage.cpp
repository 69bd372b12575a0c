#include <lockstow/replay/detail/format/survey.hpp>

#include <algorithm>

namespace lockstow::detail {

namespace {

/// The starting state as the game makes it, if that has the recorded hash.
Bytes remake_start(const ReplayHeader& header, const GameFactory& factory) {
    if (!factory) return {};
    const Result<std::unique_ptr<Game>> game = factory(header.setup);
    if (!game || (*game)->info().id != header.game.id) return {};
    Store& store = (*game)->store();
    return store.frame() == header.first_frame && store.hash() == header.start_hash ? store.save() : Bytes{};
}

/// Joins a survey's runs into stretches. The first, which may be empty, begins at `start` if that is given.
std::vector<Stretch> choose_stretches(const Survey& survey, Needs needs, std::optional<Frame> start) {
    std::vector<Stretch> stretches;
    if (start) stretches.push_back({{*start, *start}});
    bool going = start.has_value();
    for (const SoundRun& run : survey.runs) {
        const bool usable = needs != Needs::changes || run.has_changes;
        going = going && usable && run.follows;
        if (going) {
            stretches.back().span.end = run.frames.end;
            stretches.back().frames += run.frames.end - run.frames.first;
            continue;
        }
        Stretch stretch{run.frames};
        if (needs != Needs::inputs) {
            const auto keyframe =
                std::find_if(survey.keyframes.begin(), survey.keyframes.end(),
                             [&](const Keyframe& one) { return run.frames.contains(one.frames_run.next()); });
            if (!usable || keyframe == survey.keyframes.end()) continue;
            stretch.span.first = keyframe->frames_run.next();
            stretch.state = Keyframe{keyframe->frames_run, keyframe->offset, true};
        }
        stretch.frames = stretch.span.end - stretch.span.first;
        stretches.push_back(stretch);
        going = true;
    }
    return stretches;
}

std::vector<FrameSpan> frames_outside(const std::vector<Stretch>& stretches, FrameSpan whole) {
    std::vector<FrameSpan> held(stretches.size());
    std::transform(stretches.begin(), stretches.end(), held.begin(), std::mem_fn(&Stretch::span));
    return spans_without({whole}, held);
}

/// The keyframes of `stretches`, after `start`.
std::vector<Keyframe> keyframes_in(const std::vector<Stretch>& stretches, const Survey& survey, const Keyframe& start) {
    std::vector<Keyframe> kept{start};
    for (const Stretch& stretch : stretches) {
        if (stretch.state) kept.push_back(*stretch.state);
        for (const Keyframe& keyframe : survey.keyframes) {
            const Frame frame = keyframe.frames_run.next();
            const bool closes = frame == stretch.span.end && !keyframe.resync;
            if ((stretch.span.contains(frame) || closes) && keyframe.offset > kept.back().offset)
                kept.push_back(keyframe);
        }
    }
    return kept;
}

/// Makes the first stretch's state the replay's start.
Result<Keyframe> start_later(OpenReplay& replay) {
    if (replay.stretches.empty()) return Error{"; no state is left from which to play it", ErrorCode::damaged};
    Keyframe start = std::exchange(replay.stretches.front().state, std::nullopt).value_or(Keyframe{});
    start.resync = false;
    const Result<Bytes> snapshot = replay.read_snapshot(start);
    const Result<StateImage> image = snapshot ? StateImage::from_snapshot(*snapshot) : snapshot.error();
    if (!image) return Error{"; " + image.error().message, image.error().code};
    replay.header.first_frame = start.frames_run.next();
    replay.header.start_hash = image->hash;
    replay.header.from_snapshot = true;
    return start;
}

}  // namespace

Status keep_what_is_sound(OpenReplay& replay, Survey survey, Needs needs, const GameFactory& factory) {
    if (needs == Needs::changes && !replay.header.has_changes) needs = Needs::state;
    if (replay.complete) {
        survey.known_end = std::max(survey.known_end, replay.index.end_frame);
        survey.marks = std::move(replay.index.marks);
        survey.may_hold_more = false;
    } else {
        replay.ending = survey.ending;
    }
    const FrameSpan whole{replay.header.first_frame, survey.known_end};
    Keyframe start{FrameCount::before(whole.first), OpenReplay::not_in_file};
    if (!survey.keyframes.empty() && survey.keyframes[0].frames_run == start.frames_run &&
        !survey.keyframes[0].resync) {
        start = survey.keyframes[0];
    } else if (needs != Needs::inputs) {
        replay.remade_start = remake_start(replay.header, factory);
    }
    const bool starts =
        start.offset != OpenReplay::not_in_file || !replay.remade_start.empty() || needs == Needs::inputs;

    replay.holes = std::move(survey.holes);
    replay.stretches = choose_stretches(survey, needs, starts ? std::optional(whole.first) : std::nullopt);
    const Damage& damage =
        replay.damage.emplace(Damage{std::move(survey.faults), frames_outside(replay.stretches, whole),
                                     frames_outside(choose_stretches(survey, Needs::inputs, whole.first), whole),
                                     survey.may_hold_more ? std::optional(whole.end) : std::nullopt});
    if (!starts) {
        const Result<Keyframe> later = start_later(replay);
        if (!later) return damage.faults.front().followed_by(later.error().message);
        start = *later;
    }

    replay.complete |= survey.complete;
    replay.index = {.end_frame = replay.stretches.back().span.end,
                    .last_hash = replay.header.start_hash,
                    .keyframes = keyframes_in(replay.stretches, survey, start),
                    .seek_points = std::move(survey.seek_points),
                    .marks = std::move(survey.marks)};
    for (const Stretch& stretch : replay.stretches) replay.index.frames += stretch.frames;
    std::erase_if(replay.index.marks, [&](const Mark& mark) { return mark.frame < replay.header.first_frame; });
    if (replay.index.frames == 0 || replay.read_last_hash()) return {};
    return damage.faults.front().followed_by("; its frames cannot be read");
}

}  // namespace lockstow::detail
