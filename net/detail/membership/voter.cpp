#include <lockstow/net/detail/membership/voter.hpp>

namespace lockstow::net {

bool has_quorum(const Roster& roster, PeerId self, std::span<const Voter> others, Mask absent) {
    const bool is_host = roster.host() == self;
    // Counts the members that came in before `view`. One that has given up its vote counts for neither side.
    const auto has_majority = [&](View view) {
        std::size_t voters = 1;
        std::size_t votes = 1;
        for (const Voter& other : others) {
            if (other.member.since >= view || other.exit == Exit::left || other.exit == Exit::restarted) continue;
            ++voters;
            votes += (absent & bit(other.rank)) != 0 ? 0U : 1U;
        }
        return 2 * votes > voters || (2 * votes == voters && is_host);
    };
    if (!has_majority(roster.view + 1)) return false;
    // Those who have not heard of a newcomer may be a majority of the roster before it. So until they have, the host
    // cannot lean on the newcomer's vote.
    const bool all_know =
        std::all_of(others.begin(), others.end(), [&](const Voter& other) { return other.view >= roster.view; });
    return !is_host || all_know || has_majority(roster.view);
}

}  // namespace lockstow::net
