#include <lockstow/net/detail/membership/quorum.hpp>

namespace lockstow::net {

namespace {

/// Counts the members that came in before `view`. One that has given up its vote counts for neither side.
bool has_majority(const SessionContext& context, std::span<const Link> links, View view) {
    std::size_t voters = 1;
    std::size_t votes = 1;
    for (const Link& link : links) {
        if (link.member.since >= view || link.exit == Exit::left || link.exit == Exit::restarted) continue;
        ++voters;
        votes += link.excluded ? 0U : 1U;
    }
    return 2 * votes > voters || (2 * votes == voters && context.is_host());
}

}  // namespace

bool has_quorum(const SessionContext& context, std::span<const Link> links) {
    const View view = context.roster.view;
    if (!has_majority(context, links, view + 1)) return false;
    // Those who have not heard of a newcomer may be a majority of the roster before it. So until they have, the host
    // cannot lean on the newcomer's vote.
    const bool all_know = std::all_of(links.begin(), links.end(), [&](const Link& link) { return link.view >= view; });
    return !context.is_host() || all_know || has_majority(context, links, view);
}

}  // namespace lockstow::net
