#include <lockstow/net/detail/desync/explain_desync.hpp>
#include <lockstow/net/detail/desync/finding.hpp>
#include <lockstow/net/detail/desync/object_writers.hpp>
#include <lockstow/net/detail/desync/report_files.hpp>
#include <lockstow/replay/bisect.hpp>
#include <lockstow/replay/detail/compare/changed_logs.hpp>
#include <lockstow/replay/detail/compare/differences.hpp>

namespace lockstow {

namespace {

std::string cause_of(const DesyncEvidence& evidence, const std::vector<FieldDifference>& fields) {
    if (fields.empty()) return {};
    const auto writer = [&](const net::FrameEvidence& side) {
        const auto cause = last_writer(side.frame.changes, evidence.before.schema, fields.front().place);
        return cause != net::unknown_cause ? cause : std::nullopt;
    };
    return joint_cause(writer(evidence.a), writer(evidence.b)).value_or("");
}

/// One side's state after the frame, with only the rows that either side wrote: no others can differ.
Result<StateImage> written_part(const DesyncEvidence& evidence, const StoredFrame& side) {
    const StateImage& before = evidence.before;
    StateImage part{.schema = before.schema,
                    .tables = std::vector<RowImages>(before.schema.size()),
                    .fields = before.fields,
                    .objects = before.objects,
                    .layouts = before.layouts,
                    .undescribed = before.undescribed};
    // A large object comes without text. The writes say what its fields were, for all that can differ.
    for (const auto& [name, layout] : before.layouts) part.undescribed.erase(name);
    for (const StoredFrame* const frame : {&evidence.a.frame, &evidence.b.frame}) {
        std::set<std::string_view> written;
        for (const FieldWrite& write : frame->changes.fields) {
            if (written.insert(write.path).second && write.before) part.fields.emplace(write.path, *write.before);
        }
        for (const RowWrite& write : frame->changes.rows) {
            if (write.table >= before.tables.size()) continue;
            const RowImages& rows = before.tables[write.table];
            if (const auto row = rows.find(write.key); row != rows.end()) part.tables[write.table].insert(*row);
        }
    }
    if (const Status applied = part.apply(side.changes); !applied) return applied.error();
    return part;
}

/// Names the rows of a part of a state as they are named in the whole.
class NamingInWhole final : public Naming {
public:
    NamingInWhole(const Game& game, const StateImage& whole) : naming_(game.naming()), whole_(whole) {}

    [[nodiscard]] std::string row(const StateImage& /*part*/, const TableSchema& table,
                                  std::uint64_t key) const override {
        return naming_->row(whole_, table, key);
    }
    [[nodiscard]] std::string id(const StateImage& /*part*/, std::string_view domain,
                                 std::uint64_t value) const override {
        return naming_->id(whole_, domain, value);
    }

private:
    std::unique_ptr<Naming> naming_;
    const StateImage& whole_;
};

/// `whole` gains the rows of both sides, so that it can name any of them.
std::vector<FieldDifference> diff_parts(const Game& game, StateImage& whole, const StateImage& a, const StateImage& b) {
    for (const StateImage* const part : {&b, &a}) {
        for (std::size_t table = 0; table < whole.tables.size(); ++table) {
            for (const auto& [key, row] : part->tables[table]) whole.tables[table][key] = row;
        }
    }
    whole.fields = a.fields;
    const NamingInWhole naming(game, whole);
    return diff_states(a, b, naming, naming);
}

}  // namespace

bool compare_sides(const Game& game, const MatchSetup& setup, DesyncEvidence& evidence, Desync& desync) {
    desync.frame = evidence.before.frames_run.next();
    const Result<StateImage> a = written_part(evidence, evidence.a.frame);
    const Result<StateImage> b = written_part(evidence, evidence.b.frame);
    if (!a || !b || evidence.a.frame.inputs.size() != setup.players ||
        evidence.b.frame.inputs.size() != setup.players) {
        desync.problem = "a peer's account of the frame does not fit this game";
        return false;
    }
    desync.fields = diff_parts(game, evidence.before, *a, *b);
    desync.cause = cause_of(evidence, desync.fields);
    if (evidence.a.frame.result != evidence.b.frame.result) {
        desync.fields.push_back(detail::result_difference(evidence.a.frame.result, evidence.b.frame.result));
    }
    for (std::size_t seat = setup.players; seat-- > 0;) {
        if (evidence.a.frame.inputs[seat] == evidence.b.frame.inputs[seat]) continue;
        desync.kind = DesyncKind::inputs;
        desync.cause = "the input of player " + std::to_string(seat);
    }
    if (desync.fields.empty() && desync.kind == DesyncKind::state) {
        desync.problem =
            "the hashes differ, but nothing that the frame wrote does; a write may have bypassed its table";
    }
    desync.sides = {evidence.a.side, evidence.b.side};
    net::draw_finding(desync);
    return true;
}

Desync explain_desync(const Game& game, const MatchSetup& setup, DesyncEvidence evidence,
                      const std::string& report_folder, PeerId self) {
    const Bytes snapshot = report_folder.empty() ? Bytes() : evidence.before.to_snapshot();
    Desync desync;
    if (!compare_sides(game, setup, evidence, desync) || report_folder.empty()) return desync;
    net::WorkBudget budget = net::WorkBudget::unlimited();
    const auto write_side = [&](const char* name, const net::FrameEvidence& side) {
        net::ReportFile(report_folder, self, name, ReplayHeader::of(game, setup), evidence.before, snapshot, side)
            .advance(budget, desync);
    };
    write_side("a", evidence.a);
    if (!desync.report_files.empty()) write_side("b", evidence.b);
    return desync;
}

}  // namespace lockstow
