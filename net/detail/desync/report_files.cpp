#include <lockstow/net/detail/desync/finding.hpp>
#include <lockstow/net/detail/desync/report_files.hpp>
#include <lockstow/replay/bisect.hpp>
#include <lockstow/replay/detail/format/excerpt.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>

#include <filesystem>

namespace lockstow::net {

namespace {

/// A shorter file is written at once, and so is not written again where the folder has it already.
constexpr std::size_t most_pending = std::size_t{1} << 20U;

std::string side_path(const std::string& folder, Frame frame, PeerId self, const std::string& side) {
    return utf8_of(path_of(folder) /
                   ("desync-" + std::to_string(frame.value) + "-" + hash_to_string(self.value) + "-" + side + ".lsr"));
}

ReplayHeader side_header(ReplayHeader header, const std::string& side, const DesyncSide& peer) {
    header.game.build = peer.build;
    header.metadata[desync_report_key] = rerun_in_words(side, peer.rerun);
    return header;
}

}  // namespace

ReportFile::ReportFile(const std::string& folder, PeerId self, const std::string& side, ReplayHeader header,
                       const StateImage& before, ByteSpan snapshot, const FrameEvidence& evidence)
    : path_(side_path(folder, before.frames_run.next(), self, side)),
      evidence_(evidence),
      writer_(*this, detail::excerpt_header(side_header(std::move(header), side, evidence.side), before)) {
    writer_.write_header();
    writer_.begin_keyframe(before.frames_run, snapshot);
}

ReportFile::~ReportFile() {
    std::error_code ignored;
    if (unfinished_on_disk_) std::filesystem::remove(path_of(path_), ignored);
}

bool ReportFile::advance(WorkBudget& budget, Desync& desync) {
    while (writer_.writing_snapshot()) {
        if (budget.spent()) return false;
        writer_.write_snapshot_piece();
        budget.spend(detail::snapshot_piece_size, ByteCost::compressing);
    }
    detail::write_stored_frame(writer_, evidence_.frame);
    if (const Status finished = writer_.finish(); !finished) {
        desync.problem = finished.error().message;
        return true;
    }
    unfinished_on_disk_ = false;
    desync.report_files.push_back(path_);
    return true;
}

Status ReportFile::write(ByteSpan bytes) {
    const Status moved = pending_.size() < most_pending ? Status() : close();
    pending_.insert(pending_.end(), bytes.begin(), bytes.end());
    return moved;
}

Status ReportFile::close() {
    if (unfinished_on_disk_) {
        File file = open_file(path_of(path_), "ab");
        if (!file || std::fwrite(pending_.data(), 1, pending_.size(), file.get()) != pending_.size() ||
            std::fclose(file.release()) != 0) {
            return last_file_error(path_, "cannot write");
        }
    } else {
        const Result<std::string> added = add_file(path_, pending_);
        if (!added) return added.error();
        path_ = *added;
        unfinished_on_disk_ = true;
    }
    pending_.clear();
    return {};
}

}  // namespace lockstow::net
