#pragma once

#include <lockstow/net/detail/desync/explain_desync.hpp>
#include <lockstow/net/detail/desync/related_rows.hpp>
#include <lockstow/net/detail/desync/report_files.hpp>
#include <lockstow/net/detail/transfer/state_saver.hpp>

namespace lockstow::net {

/// Makes a session's `Desync` notice and its files, over as many updates as that takes. It saves the state before the
/// bad frame, reads the rows that matter, compares the two sides, and writes each side's file.
class DesyncReport {
public:
    /// `a` and `b` are compressed evidence. The game and the setup must outlive this. No folder means no files.
    DesyncReport(Game& game, const MatchSetup& setup, Frame frame, ByteSpan a, ByteSpan b, std::string folder,
                 PeerId self);
    DesyncReport(const DesyncReport&) = delete;
    DesyncReport& operator=(const DesyncReport&) = delete;

    [[nodiscard]] bool is_of(Frame frame, ByteSpan a, ByteSpan b) const {
        return frame == desync_.frame && same_bytes(a, a_) && same_bytes(b, b_);
    }
    /// True once the notice is complete.
    bool advance(WorkBudget& budget);
    Desync& desync() { return desync_; }

private:
    enum class Step : std::uint8_t { saving, reading, comparing, writing, freeing, done };

    /// Each gives false if it has more to do in a later update.
    bool save(WorkBudget& budget);
    bool write_files(WorkBudget& budget);

    Game& game_;
    const MatchSetup& setup_;
    Bytes a_;
    Bytes b_;
    std::string folder_;
    PeerId self_;
    Step step_ = Step::saving;
    Desync desync_;
    DesyncEvidence evidence_;
    std::optional<StateSaver> saver_;
    std::optional<RelatedRows> rows_;
    std::optional<ReportFile> file_;
};

}  // namespace lockstow::net
