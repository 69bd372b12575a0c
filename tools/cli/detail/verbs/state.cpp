#include <lockstow/cli/detail/verbs/verbs.hpp>
#include <lockstow/replay/detail/compare/differences.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow::cli::verbs {

namespace {

Option state_frame_option() {
    return frame_option("--frame", "The state after this frame has run; by default, the last");
}

FrameCount frames_run_of(const Call& call, FrameCount end) {
    return call.has("--frame") ? FrameCount::after(Frame{call.number<std::uint32_t>("--frame")}) : end;
}

Json frame_json(FrameCount frames_run) { return frames_run == FrameCount{} ? Json() : Json(frames_run.last().value); }

std::string frame_text(FrameCount frames_run) {
    return frames_run == FrameCount{} ? "the start" : fmt::format("frame {}", frames_run.last().value);
}

/// Says what a dump may leave out.
std::string note_on_bytes(const StateImage& state, bool bytes_shown) {
    std::string note;
    for (const auto& [name, bytes] : state.objects) {
        if (state.layouts.contains(name)) continue;
        if (!state.object_bytes_known) {
            note += fmt::format("Of `{}`, this recording holds only the named fields at this frame.\n", name);
        } else if (!bytes_shown && !state.fields_of(name).empty()) {
            note += fmt::format("`{}` saves {}, and may not name them all; `--bytes` shows them.\n", name,
                                counted(bytes.size(), "byte"));
        }
    }
    return note;
}

Result<Report> run_dump(const Call& call) {
    const Engine& engine = call.program().engine;
    Result<Replay> replay = open_replay(call, call.text("REPLAY"));
    if (replay && replay->damage() != nullptr && !engine.plays(*replay)) replay = replay->salvage(Needs::changes);
    if (!replay) return replay.error();
    const FrameCount frames_run = frames_run_of(call, replay->end());
    const Result<StateImage> state = recorded_state(*replay, engine, frames_run);
    if (!state) return state.error();

    Report report{.text = fmt::format("{}, hash {}\n", frame_text(frames_run), hash_to_string(state->hash))};
    Json values = Json::object();
    std::map<std::string, std::uint32_t> uses;
    for (NamedField& field :
         call.has("--bytes") ? list_object_bytes(*state) : list_fields(*state, *engine.naming(*replay))) {
        if (call.has("--only") && field.path.find(call.text("--only")) == std::string::npos) continue;
        if (!call.wants_json()) {
            report.text += fmt::format("{} = {}\n", field.path, field.value);
            continue;
        }
        // Two rows may have the same name in words, and a reader of JSON would keep only one of them.
        const std::uint32_t use = ++uses[field.path];
        values.set(use == 1 ? field.path : fmt::format("{} #{}", field.path, use), std::move(field.value));
    }
    if (!call.has("--only")) report.text += note_on_bytes(*state, call.has("--bytes"));
    report.json.set("frame", frame_json(frames_run))
        .set("hash", hash_to_string(state->hash))
        .set("state", std::move(values));
    return noting_incomplete(std::move(report), {*replay});
}

Result<Report> run_diff(const Call& call) {
    const Engine& engine = call.program().engine;
    const Result<std::vector<Replay>> replays = open_a_and_b(call);
    if (!replays) return replays.error();
    const Replay& a = replays->front();
    const Replay& b = replays->back();
    const FrameCount frames_run = frames_run_of(call, std::min(a.end(), b.end()));
    const Result<StateImage> state_a = recorded_state(a, engine, frames_run);
    if (!state_a) return state_a.error();
    const Result<StateImage> state_b = recorded_state(b, engine, frames_run);
    if (!state_b) return state_b.error();

    const std::vector<DifferingField> fields =
        differing_fields({*state_a, *engine.naming(a)}, {*state_b, *engine.naming(b)});
    Report report{fields.empty() && state_a->hash == state_b->hash ? Exit::ok : Exit::finding,
                  fmt::format("{}: {} {}\n", frame_text(frames_run), counted(fields.size(), "field"),
                              fields.size() == 1 ? "differs" : "differ") +
                      print_fields(fields, "", "", fields.size()),
                  Json::object().set("frame", frame_json(frames_run)).set("fields", fields_json(fields))};
    report.json.set("same_hash", state_a->hash == state_b->hash);
    if (fields.empty() && state_a->hash != state_b->hash)
        report.text += why_no_field_differs(*state_a, *state_b) + "\n";
    return noting_incomplete(std::move(report), *replays);
}

}  // namespace

Json fields_json(const std::vector<DifferingField>& fields) {
    Json list = Json::list();
    for (const DifferingField& field : fields) {
        Json entry = Json::object().set("path", field.path).set("a", field.a).set("b", field.b);
        if (field.place.size != 0) {
            entry.set("object", field.place.object).set("offset", std::uint64_t{field.place.offset});
            entry.set("size", std::uint64_t{field.place.size});
        }
        if (field.layout) entry.set("layout", true);
        if (field.cause_a || field.cause_b) entry.set("cause_a", field.cause_a).set("cause_b", field.cause_b);
        list.add(std::move(entry));
    }
    return list;
}

Verb dump() {
    return {"dump",
            "Show the state at a frame, by field name",
            "dump match.lsr --frame 1200 --only hero.pack",
            {replay_argument("REPLAY").required(), state_frame_option(),
             Option::text("--only", "TEXT", "Only the fields whose names contain this"),
             Option::flag("--bytes", "Only the bytes of attached objects that may have no name, by offset")},
            run_dump};
}

Verb diff() {
    return {"diff",
            "Show the fields that differ between two recordings at a frame",
            "diff host.lsr guest.lsr --frame 1200",
            {replay_argument("A").required(), replay_argument("B", "Another").required(), state_frame_option()},
            run_diff};
}

}  // namespace lockstow::cli::verbs
