#include <lockstow/net/detail/membership/membership.hpp>

// What a session tells its agreement.

namespace lockstow::net {

void Membership::start_match() {
    const Frame first = context_.timeline.frame();
    Commit commit;
    commit.base = first;
    Roster& roster = commit.roster;
    roster.members = {{context_.self, context_.incarnation, 0}};
    roster.seats.assign(context_.setup.players, {{}, false, false, first, first});
    std::fill_n(roster.seats.begin(), context_.settings.local_players, Seat{context_.self, true, false, first, first});
    for (std::size_t seat = 0; seat < context_.settings.seat_owners.size(); ++seat) {
        const PeerId owner = context_.settings.seat_owners[seat];
        roster.seats[seat] = {owner, owner == context_.self, owner && owner != context_.self, first, first};
    }
    roster.policy = context_.settings.policy;
    roster.stop = first;
    roster.end = context_.settings.end_frame;
    enter(std::move(commit));
}

void Membership::enter(Commit commit) {
    tell([&] { agreement_.install(std::move(commit)); });
}

// Both lists are in the roster's order.
void Membership::copy_to_links() {
    const std::span<const Voter> others = agreement_.others();
    const std::span<Link> links = mesh_.links();
    for (std::size_t index = 0; index < std::min(others.size(), links.size()); ++index) {
        links[index].exit = others[index].exit;
        links[index].excluded = others[index].excluded;
    }
}

void Membership::update(Time elapsed) {
    if (context_.role != Role::member && !is_regrouping()) return;
    if (context_.role == Role::member && mesh_.disagrees() && context_.roster.phase == Phase::running &&
        !std::exchange(desync_reported_, true)) {
        request(context_.self, {{}, {}, true});
    }
    tell([&] {
        for (const Link& link : mesh_.links()) {
            agreement_.heard(link.member.peer, link.heard, link.view);
            if (context_.fence && link.view < context_.roster.view && context_.courier.is_moving(link.member.peer))
                agreement_.wait_longer();
        }
        if (context_.role == Role::member && context_.roster.policy.roster_from_server) follow_server();
        if (context_.is_host()) keep_policy(elapsed);
    });
    if (!agreement_.is_steady()) tell([&] { agreement_.update(); });
}

void Membership::follow_server() {
    if (context_.listed.empty()) return;
    for (const Link& link : mesh_.links()) {
        // A member's own list may lag behind the host's, which has just let someone in.
        if (link.member.since > context_.listed_in || context_.is_listed(link.member.peer)) continue;
        agreement_.note_exit(link.member.peer, Exit::silent);
    }
    if (context_.is_listed(context_.self) || context_.roster.member(context_.self)->since > context_.listed_in) return;
    agreement_.drop_out();
    cut_off({"the server has dropped this peer", ErrorCode::refused});
}

void Membership::keep_policy(Time elapsed) {
    wishes_.pass_time(context_.roster, elapsed);
    if (const PeerId slow = slow_peers_.update(elapsed)) agreement_.note_exit(slow, Exit::too_slow);
    // The next view starts the search over.
    if (context_.fence) return;
    for (const PeerId late : desync_search_.overdue()) agreement_.note_exit(late, Exit::silent);
}

void Membership::receive(PeerId from, const Leave& leave) {
    const Link* const link = mesh_.find(from);
    if (link == nullptr || leave.incarnation != link->member.incarnation) return;
    tell([&] { agreement_.note_exit(from, Exit::left); });
    // At the end of a match the host may go before everyone has heard the others' last running hashes.
    if (context_.role == Role::member && link->rank == 0 && leave.vouched >= context_.end_frame() &&
        leave.vouched <= context_.timeline.confirmed()) {
        context_.vouched = std::max(context_.vouched, leave.vouched);
    }
}

void Membership::receive(PeerId from, const Hello& hello) {
    const Link* const link = mesh_.find(from);
    if (link == nullptr || link->member.incarnation == hello.incarnation || !hello.is_for(context_.match)) return;
    if (context_.is_host() || link->rank == 0) tell([&] { agreement_.note_exit(from, Exit::restarted); });
}

void Membership::lose(PeerId peer) {
    const Link* const link = mesh_.find(peer);
    if (link == nullptr || context_.roster.policy.roster_from_server) return;
    // Between two players the host can stand in for a connection. Nothing can for one with the host.
    if (context_.is_host() || link->rank == 0) tell([&] { agreement_.note_exit(peer, Exit::silent); });
}

void Membership::remind_if_dropped(PeerId peer) {
    for (Dropped& one : dropped_) {
        if (one.member.peer != peer || context_.now < one.remind_at) continue;
        one.remind_at = context_.now + heartbeat_interval;
        context_.send(peer, Dismiss{one.member.incarnation, false, one.reason}, Channel::unreliable);
    }
}

bool Membership::request(PeerId peer, const Request& request) {
    if (context_.role != Role::member || !Wishes::allowed(context_.roster, peer, request)) return false;
    if (const PeerId leader = agreement_.leader()) {
        context_.send(leader, request);
    } else {
        wishes_.add(context_.roster, peer, request);
        search_wanted_ |= request.desync_search && context_.roster.phase == Phase::running;
    }
    return true;
}

void Membership::send_away(const Ban& ban) {
    if (!context_.is_host() || !ban.peer || ban.peer == context_.self) return;
    admission_.ban(ban);
    tell([&] { agreement_.note_exit(ban.peer, Exit::dropped); });
}

void Membership::leave() {
    admission_.close();
    for (const Link& link : mesh_.links()) {
        if (!link.excluded) context_.send(link.member.peer, Leave{context_.incarnation, context_.vouched});
    }
    agreement_.forget();
}

void Membership::fork() {
    tell([&] { agreement_.fork(); });
    if (agreement_.state() != Agreement::State::member) return;
    context_.role = Role::member;
    context_.reason = {};
    for (Link& link : mesh_.links()) link.heard = link.heard_directly = context_.now;
}

void Membership::regroup() {
    tell([&] { agreement_.regroup(context_.transport.host()); });
    if (is_regrouping()) context_.ending = SessionState::joining;
}

void Membership::forget() {
    agreement_.forget();
    dropped_.clear();
    wishes_ = {};
    search_wanted_ = false;
}

}  // namespace lockstow::net
