#pragma once

#include <lockstow/net/detail/desync/evidence.hpp>
#include <lockstow/net/detail/transfer/work_budget.hpp>
#include <lockstow/replay/detail/format/writer.hpp>

namespace lockstow::net {

/// Writes one side of a desync report, a part at a time: a replay of the bad frame that begins with a snapshot.
/// A file that is not finished is removed.
class ReportFile final : private Sink {
public:
    /// The file's name holds the frame, `self` and `side`. The snapshot and the evidence must outlive this.
    ReportFile(const std::string& folder, PeerId self, const std::string& side, ReplayHeader header,
               const StateImage& before, ByteSpan snapshot, const FrameEvidence& evidence);
    ~ReportFile() override;
    ReportFile(const ReportFile&) = delete;
    ReportFile& operator=(const ReportFile&) = delete;

    /// True once `desync` has been told of the file, or of the problem with it.
    bool advance(WorkBudget& budget, Desync& desync);

private:
    Status write(ByteSpan bytes) override;
    /// Moves what is pending to the file.
    Status close() override;

    std::string path_;
    Bytes pending_;
    bool unfinished_on_disk_ = false;
    const FrameEvidence& evidence_;
    detail::ReplayWriter writer_;
};

}  // namespace lockstow::net
