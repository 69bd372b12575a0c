#pragma once

#include <lockstow/sim/core/store.hpp>
#include <lockstow/sim/rules/events.hpp>

namespace lockstow::rules {

/// Holds one command's events until it has succeeded. They go out in the order of their kinds, except that a reach's
/// keep the order in which they happened. To avoid sorting, each event joins a linked list for its rank, which is its
/// kind's place in that order, and `emit` walks the lists in turn.
class EventQueue {
public:
    /// The caller may complete the event, before adding another.
    LOCKSTOW_INLINE Event& add(const Event& event) {
        const auto rank = static_cast<std::uint32_t>(event.kind < last_rank ? event.kind : last_rank);
        const auto index = static_cast<std::uint32_t>(links_.size());
        Link& link = links_.push();
        link.event = event;
        link.next = 0;
        (((ranks_ >> rank) & 1U) != 0 ? links_[chains_[rank].last].next : chains_[rank].first) = index;
        chains_[rank].last = index;
        ranks_ |= 1U << rank;
        return link.event;
    }

    LOCKSTOW_INLINE void emit(Store& store) const {
        std::uint8_t* out = store.logs().events.extend(links_.size() * EventBytes::logged_size<Event>);
        const Link* const links = links_.begin();
        for (std::uint32_t ranks = ranks_; ranks != 0; ranks &= ranks - 1) {
            std::uint32_t index = chains_[static_cast<std::size_t>(std::countr_zero(ranks))].first;
            do {
                out = EventBytes::write(out, links[index].event);
                index = links[index].next;
            } while (index != 0);
        }
    }

    void clear() {
        links_.clear();
        ranks_ = 0;
    }

private:
    static constexpr EventKind last_rank = EventKind::stow_began;
    static_assert(static_cast<int>(last_rank) < 32);

    struct Link {
        Event event;
        std::uint32_t next = 0;  ///< of the same rank; the first link follows no other, so 0 is the end
    };
    struct Chain {
        std::uint32_t first = 0;
        std::uint32_t last = 0;
    };

    detail::Buffer<Link> links_;
    std::array<Chain, static_cast<std::size_t>(last_rank) + 1> chains_;
    std::uint32_t ranks_ = 0;  ///< a bit for each chain in use
};

}  // namespace lockstow::rules
