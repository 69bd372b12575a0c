#pragma once

#include <lockstow/sim/core/store.hpp>
#include <lockstow/sim/rules/events.hpp>

namespace lockstow::rules {

/// For each kind of event, how many kinds have a lower order.
inline constexpr auto event_ranks = [] {
    std::array<std::uint8_t, event_table.size()> ranks{};
    for (const EventTraits& kind : event_table) {
        for (const EventTraits& other : event_table) {
            if (other.order < kind.order) ++ranks[kind.number];
        }
    }
    return ranks;
}();
static_assert(event_ranks.size() <= 64, "EventQueue has a bit for each rank");

#define LOCKSTOW_CHECK_NUMBER(name, number, ...) static_assert(static_cast<int>(EventKind::name) == (number));
LOCKSTOW_EVENTS(LOCKSTOW_CHECK_NUMBER)
#undef LOCKSTOW_CHECK_NUMBER

/// Holds one command's events until it has succeeded. They go out in the order that the table of events gives. To
/// avoid sorting, each event joins a linked list for its rank, and `emit` walks the lists in turn.
class EventQueue {
public:
    /// The caller may complete the event, before adding another.
    LOCKSTOW_INLINE Event& add(const Event& event) {
        const std::uint32_t rank = event_ranks[static_cast<std::size_t>(event.kind)];
        const auto index = static_cast<std::uint32_t>(links_.size());
        Link& link = links_.push();
        link.event = event;
        link.next = 0;
        (((ranks_ >> rank) & 1U) != 0 ? links_[chains_[rank].last].next : chains_[rank].first) = index;
        chains_[rank].last = index;
        ranks_ |= std::uint64_t{1} << rank;
        return link.event;
    }

    LOCKSTOW_INLINE void emit(Store& store) const {
        std::uint8_t* out = store.logs().events.extend(links_.size() * EventBytes::logged_size<Event>);
        const Link* const links = links_.begin();
        for (std::uint64_t ranks = ranks_; ranks != 0; ranks &= ranks - 1) {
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
    struct Link {
        Event event;
        std::uint32_t next = 0;  ///< of the same rank; the first link follows no other, so 0 is the end
    };
    struct Chain {
        std::uint32_t first = 0;
        std::uint32_t last = 0;
    };

    detail::Buffer<Link> links_;
    std::array<Chain, event_ranks.size()> chains_;
    std::uint64_t ranks_ = 0;  ///< a bit for each chain in use
};

}  // namespace lockstow::rules
