#include <lockstow/net/detail/desync/evidence_exchange.hpp>

namespace lockstow::net {

namespace {

constexpr std::size_t max_slices_ahead = 256;

std::size_t slices_in(std::size_t bytes) {
    return (bytes + EvidenceExchange::slice_size - 1) / EvidenceExchange::slice_size;
}

}  // namespace

EvidenceSlices EvidenceExchange::next(std::size_t room) {
    EvidenceSlices slices{static_cast<std::uint32_t>(slices_in(theirs_.size())),
                          static_cast<std::uint32_t>(own.size())};
    const std::size_t end = std::min(slices_in(own.size()), its_wanted_ + max_slices_ahead);
    if (next_ < its_wanted_ || next_ >= end) next_ = its_wanted_;
    if (next_ >= end) return slices;
    slices.first = static_cast<std::uint32_t>(next_);
    const ByteSpan rest = ByteSpan(own).subspan(next_ * slice_size);
    slices.bytes = to_bytes(rest.first(std::min(rest.size(), room / slice_size * slice_size)));
    next_ += slices_in(slices.bytes.size());
    return slices;
}

void EvidenceExchange::receive(const EvidenceSlices& slices) {
    its_wanted_ = std::max<std::size_t>(its_wanted_, std::min<std::size_t>(slices.wanted, slices_in(own.size())));
    // Noise may grow a little when it is compressed.
    if (slices.size == 0 || slices.size > 2 * max_evidence_size) return;
    if (std::exchange(its_size_, slices.size) != slices.size) {
        theirs_.clear();
        early_.clear();
    }
    const std::size_t wanted = slices_in(theirs_.size());
    const std::size_t end = std::min(slices_in(its_size_), wanted + 2 * max_slices_ahead);
    ByteReader in(slices.bytes);
    for (std::size_t number = slices.first; number < end; ++number) {
        const ByteSpan slice = in.bytes(std::min(slice_size, its_size_ - number * slice_size));
        if (!in.ok()) break;
        if (number >= wanted) early_[number] = to_bytes(slice);
    }
    while (const auto slice = early_.extract(slices_in(theirs_.size()))) {
        theirs_.insert(theirs_.end(), slice.mapped().begin(), slice.mapped().end());
    }
}

}  // namespace lockstow::net
