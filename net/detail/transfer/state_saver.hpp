#pragma once

#include <lockstow/net/detail/delivery/shared_bytes.hpp>
#include <lockstow/net/detail/transfer/work_budget.hpp>
#include <lockstow/replay/detail/format/compress.hpp>
#include <lockstow/sim/core/detail/snapshot/gradual_save.hpp>

namespace lockstow::net {

/// Makes a snapshot of the state before one frame, over as many updates as it takes, while the store may run on.
/// The caller keeps that frame in the history for as long as it `needs_history`.
class StateSaver {
public:
    enum class Use : std::uint8_t {
        peer,
        report,  ///< any build can read it, and it loads even if an object does not load all that it saved
    };

    StateSaver(Store& store, Frame frame, Use use);

    /// True once the snapshot is whole, or has been `lost`.
    bool advance(WorkBudget& budget);
    /// Whether the frame left the history too soon.
    [[nodiscard]] bool lost() const { return !save_.running(); }
    [[nodiscard]] bool needs_history() const { return !seal_; }
    /// About how large it will be.
    [[nodiscard]] std::size_t likely_size() const { return likely_size_; }
    Bytes& snapshot() { return snapshot_; }

private:
    detail::GradualSave save_;
    std::size_t likely_size_;
    Bytes snapshot_;
    std::optional<detail::SnapshotSeal> seal_;
};

/// The same for a snapshot that is compressed, to be sent.
class StatePacker {
public:
    StatePacker(Store& store, Frame frame);

    /// True once it is `done`.
    bool advance(WorkBudget& budget);
    [[nodiscard]] bool done() const { return !saver_ && !compressor_; }
    [[nodiscard]] bool lost() const { return lost_; }
    [[nodiscard]] bool needs_history() const { return saver_ && saver_->needs_history(); }
    /// About how much of a budget all of the work takes.
    [[nodiscard]] std::uint64_t whole_cost() const { return whole_cost_; }
    /// Once it is done. Empty if it was `lost`, or is too large to send.
    [[nodiscard]] const SharedBytes& packed() const { return packed_; }

private:
    std::optional<StateSaver> saver_;
    std::optional<GradualCompressor> compressor_;
    SharedBytes packed_;
    std::uint64_t whole_cost_;
    std::size_t plain_size_ = 0;
    bool lost_ = false;
};

}  // namespace lockstow::net
