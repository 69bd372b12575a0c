#include <lockstow/net/desync.hpp>
#include <lockstow/replay/recorder.hpp>

#include <filesystem>

namespace lockstow {

namespace {

std::string cause_of(const DesyncEvidence& evidence, const std::vector<FieldDifference>& fields) {
    for (const FieldDifference& field : fields) {
        const auto a = last_writer(evidence.a.changes, evidence.before.schema, field.place);
        const auto b = last_writer(evidence.b.changes, evidence.before.schema, field.place);
        if (a && b && *a != *b) return *a + " (a), " + *b + " (b)";
        if (a || b) return a ? *a : *b;
    }
    return {};
}

Result<StateImage> state_after(const StateImage& before, const StoredFrame& frame) {
    StateImage after = before;
    if (const Status applied = after.apply(frame.changes); !applied) return applied.error();
    return after;
}

Status write_side(const std::string& path, const ReplayHeader& header, const StateImage& before,
                  const StoredFrame& frame) {
    const Result<Bytes> replay = write_excerpt(header, before, {&frame, 1});
    if (!replay) return replay.error();
    return replace_file(path, *replay);
}

}  // namespace

Desync explain_desync(const Game& game, const MatchSetup& setup, const DesyncEvidence& evidence,
                      const std::string& report_folder, PeerId self) {
    Desync desync;
    desync.frame = evidence.before.frames_run;
    const Result<StateImage> a = state_after(evidence.before, evidence.a);
    const Result<StateImage> b = state_after(evidence.before, evidence.b);
    if (!a || !b || evidence.a.inputs.size() != setup.players || evidence.b.inputs.size() != setup.players) {
        desync.problem = "a peer's account of the frame does not fit this game";
        return desync;
    }
    const std::unique_ptr<Naming> naming = game.naming();
    desync.fields = diff_states(*a, *b, *naming, *naming);
    desync.cause = cause_of(evidence, desync.fields);
    for (std::size_t seat = setup.players; seat-- > 0;) {
        if (evidence.a.inputs[seat] == evidence.b.inputs[seat]) continue;
        desync.kind = DesyncKind::inputs;
        desync.cause = "the input of player " + std::to_string(seat);
    }
    if (report_folder.empty()) return desync;

    const ReplayHeader header = ReplayHeader::of(game, setup);
    const std::string stem = "desync-" + std::to_string(desync.frame.value) + "-" + hash_to_string(self.value);
    for (const auto& [suffix, frame] : {std::pair{"-a.lsr", &evidence.a}, std::pair{"-b.lsr", &evidence.b}}) {
        const std::string path = (std::filesystem::path(report_folder) / (stem + suffix)).string();
        if (const Status written = write_side(path, header, evidence.before, *frame); !written) {
            desync.problem = written.error().message;
            break;
        }
        desync.report_files.push_back(path);
    }
    return desync;
}

}  // namespace lockstow
