#include <lockstow/net/detail/desync/desync_report.hpp>

namespace lockstow::net {

DesyncReport::DesyncReport(Game& game, const MatchSetup& setup, Frame frame, ByteSpan a, ByteSpan b, std::string folder,
                           PeerId self)
    : game_(game), setup_(setup), a_(to_bytes(a)), b_(to_bytes(b)), folder_(std::move(folder)), self_(self) {
    desync_.frame = frame;
    std::optional<FrameEvidence> side_a = decompress_evidence(a);
    std::optional<FrameEvidence> side_b = decompress_evidence(b);
    if (!side_a || !side_b) return;
    evidence_.a = std::move(*side_a);
    evidence_.b = std::move(*side_b);
    saver_.emplace(game.store(), frame, StateSaver::Use::report);
}

bool DesyncReport::advance(WorkBudget& budget) {
    if (step_ == Step::saving && !save(budget)) return false;
    if (step_ == Step::reading) {
        if (!rows_->advance(budget)) return false;
        evidence_.before = std::move(rows_->image());
        rows_.reset();
        step_ = Step::comparing;
    }
    if (step_ == Step::comparing) {
        const bool fits = compare_sides(game_, setup_, evidence_, desync_);
        step_ = fits && !folder_.empty() ? Step::writing : Step::freeing;
    }
    if (step_ == Step::writing && !write_files(budget)) return false;
    if (std::exchange(step_, Step::done) == Step::freeing) {
        budget.spend(saver_->snapshot().size(), ByteCost::freeing);
        if (budget.spent()) return false;
    }
    saver_.reset();
    return true;
}

bool DesyncReport::save(WorkBudget& budget) {
    if (saver_ && !saver_->advance(budget)) return false;
    if (!saver_ || saver_->lost()) {
        desync_.problem = "one side no longer has the frame's changes, or they are over 16 MiB";
        step_ = Step::done;
    } else {
        rows_.emplace(saver_->snapshot(), game_.store().schema(), evidence_.a.frame.changes, evidence_.b.frame.changes);
        step_ = Step::reading;
    }
    return true;
}

bool DesyncReport::write_files(WorkBudget& budget) {
    while (step_ == Step::writing) {
        const std::size_t written = desync_.report_files.size();
        if (!file_) {
            file_.emplace(folder_, self_, written == 0 ? "a" : "b", ReplayHeader::of(game_, setup_), evidence_.before,
                          saver_->snapshot(), written == 0 ? evidence_.a : evidence_.b);
        }
        if (!file_->advance(budget, desync_)) return false;
        file_.reset();
        if (written == 1 || desync_.report_files.empty()) step_ = Step::freeing;
    }
    return true;
}

}  // namespace lockstow::net
