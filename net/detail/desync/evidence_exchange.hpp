#pragma once

#include <lockstow/net/detail/desync/evidence.hpp>

#include <map>

namespace lockstow::net {

/// What one message of a `DesyncCheck` holds of the two sides' evidence.
struct EvidenceSlices {
    std::uint32_t wanted = 0;  ///< the first of the receiver's slices that the sender lacks
    std::uint32_t size = 0;    ///< of the sender's evidence, in bytes; 0 until it has any
    std::uint32_t first = 0;
    Bytes bytes;  ///< slices from `first` on

    LOCKSTOW_SERIALIZE(wanted, size, first, bytes)
};

/// Swaps evidence with one peer, in slices, over messages that may be lost, repeated or reordered. The sender goes
/// round the slices that follow the first one missing, until the receiver has them all.
class EvidenceExchange {
public:
    static constexpr std::size_t slice_size = 128;

    /// The slices for the next message, in at most `room` bytes.
    EvidenceSlices next(std::size_t room);
    void receive(const EvidenceSlices& slices);
    /// The peer's evidence once it is whole, and until then nothing.
    [[nodiscard]] ByteSpan theirs() const { return theirs_.size() == its_size_ ? ByteSpan(theirs_) : ByteSpan(); }

    Bytes own;  ///< compressed

private:
    std::size_t its_wanted_ = 0;
    std::size_t next_ = 0;
    std::size_t its_size_ = 0;
    Bytes theirs_;
    std::map<std::size_t, Bytes> early_;
};

}  // namespace lockstow::net
