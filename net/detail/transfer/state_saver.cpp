#include <lockstow/net/detail/delivery/courier.hpp>
#include <lockstow/net/detail/messages.hpp>
#include <lockstow/net/detail/transfer/state_saver.hpp>

namespace lockstow::net {

StateSaver::StateSaver(Store& store, Frame frame, Use use)
    : save_(store, use == Use::peer ? SaveFor::this_build : SaveFor::any_build), likely_size_(save_.likely_size()) {
    if (use == Use::report) save_.promise_no_hash();
    if (save_.start(FrameCount::before(frame))) likely_size_ = std::max(likely_size_, save_.room());
}

bool StateSaver::advance(WorkBudget& budget) {
    if (lost()) return true;
    if (!seal_) {
        // Memory costs most when it is first touched, so that too is done in parts. The rest is for objects' layouts.
        snapshot_.reserve(likely_size_ + likely_size_ / 8);
        const std::size_t more = std::min(likely_size_ - snapshot_.size(), budget.bytes_at(ByteCost::new_memory));
        snapshot_.resize(snapshot_.size() + more);
        budget.spend(more, ByteCost::new_memory);
        if (budget.spent()) return false;

        const std::size_t before = save_.saved_size();
        const auto header = save_.save_part(snapshot_, budget.bytes_at(ByteCost::saving));
        budget.spend((header ? static_cast<std::size_t>(header->size) : save_.saved_size()) - before, ByteCost::saving);
        if (!header) return lost();
        snapshot_.resize(static_cast<std::size_t>(header->size));
        seal_.emplace(*header, snapshot_);
    }
    budget.spend(seal_->advance(budget.bytes_at(ByteCost::checksum)), ByteCost::checksum);
    return seal_->done();
}

StatePacker::StatePacker(Store& store, Frame frame)
    : saver_(std::in_place, store, frame, StateSaver::Use::peer),
      whole_cost_(std::uint64_t{saver_->likely_size()} * ByteCost::packing) {}

bool StatePacker::advance(WorkBudget& budget) {
    if (saver_) {
        if (!saver_->advance(budget)) return false;
        lost_ = saver_->lost();
        plain_size_ = saver_->snapshot().size();
        if (!lost_ && plain_size_ <= max_snapshot_size)
            compressor_.emplace(std::move(saver_->snapshot()), max_message_size);
        saver_.reset();
    }
    if (!compressor_) return true;
    if (!compressor_->done()) {
        const std::size_t size = compressor_->advance(budget.bytes_at(ByteCost::compressing));
        budget.spend(size, ByteCost::compressing);
        if (compressor_->done()) budget.spend(plain_size_, ByteCost::freeing);
        if (budget.spent()) return false;
    }
    if (compressor_->compressed().size() <= max_compressed_snapshot_size)
        packed_ = SharedBytes(std::move(compressor_->compressed()));
    compressor_.reset();
    budget.spend(plain_size_, ByteCost::freeing);
    return true;
}

}  // namespace lockstow::net
