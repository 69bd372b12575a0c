#include <lockstow/net/detail/membership/membership.hpp>

// What every member does in a round. What only the leader does is in membership_leader.cpp.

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
    install(std::move(commit));
}

Link* Membership::leader() {
    std::size_t rank = 0;
    for (Link& link : mesh_.links()) {
        if (link.rank != rank++) break;
        if (!link.excluded) return &link;
    }
    return nullptr;
}

Mask Membership::excluded() const {
    Mask members = 0;
    for (const Link& link : mesh_.links()) members |= link.excluded ? bit(link.rank) : 0;
    return members;
}

void Membership::exclude(Mask members) {
    for (Link& link : mesh_.links()) link.excluded |= (members & bit(link.rank)) != 0;
}

bool Membership::is_silent(const Link& link, Time patience) const {
    return !context_.roster.policy.roster_from_server && context_.now - link.heard > patience;
}

void Membership::cut_off(const Error& reason) {
    admission_.close();
    context_.exit_match(SessionState::cut_off, reason);
}

void Membership::update(Time elapsed) {
    if (mesh_.disagrees() && context_.roster.phase == Phase::running && !std::exchange(desync_reported_, true)) {
        request(context_.self, {{}, {}, true});
    }
    follow();
    for (Link* followed = leader(); followed != nullptr && context_.role == Role::member; followed = leader()) {
        if (followed->exit == Exit::none && !is_silent(*followed, context_.settings.drop_after)) break;
        followed->excluded = true;
        follow();
    }
    if (context_.role != Role::member) return;
    if (context_.roster.policy.links == Links::relay && (excluded() & bit(0)) != 0 && !forking_) {
        exclude(~Mask{0});
        return cut_off({"the host is gone, and all links went through it", ErrorCode::network});
    }
    if (context_.is_host()) {
        wishes_.pass_time(context_.roster, elapsed);
        Link* const slow = mesh_.find(slow_peers_.update(elapsed));
        if (slow != nullptr && slow->exit == Exit::none) slow->exit = Exit::too_slow;
    }
    if (leader() == nullptr) lead();
}

void Membership::receive(Link& from, Prepare prepare) {
    orders_[from.member.peer].prepare = prepare;
    follow();
}

void Membership::receive(Link& from, Commit& commit) {
    if (commit.roster.view != context_.roster.view + 1) return;
    // A successor learns from its followers of a commit that the last host sent to only some.
    if (context_.role == Role::member && leader() == nullptr && !context_.is_host()) return install(std::move(commit));
    if (context_.is_host()) return;
    orders_[from.member.peer].commit = std::move(commit);
    follow();
}

void Membership::receive(Link& from, Dismiss dismissal) {
    if (dismissal.incarnation != context_.incarnation) return;
    orders_[from.member.peer].dismissal = dismissal;
    follow();
}

void Membership::receive(Link& from, const Leave& leave) {
    if (leave.incarnation != from.member.incarnation) return;
    from.exit = Exit::left;
    // At the end of a match the host may go before everyone has heard the others' last running hashes.
    if (from.rank == 0 && leave.vouched >= context_.end_frame() && leave.vouched <= context_.timeline.confirmed()) {
        context_.vouched = std::max(context_.vouched, leave.vouched);
    }
}

bool Membership::request(PeerId peer, const Request& request) {
    if (context_.role != Role::member || !Wishes::allowed(context_.roster, peer, request)) return false;
    if (const Link* const followed = leader()) {
        context_.send(followed->member.peer, request);
    } else {
        wishes_.add(context_.roster, peer, request);
        search_wanted_ |= request.desync_search && context_.roster.phase == Phase::running;
    }
    return true;
}

void Membership::send_away(const Ban& ban) {
    if (!context_.is_host() || !ban.peer || ban.peer == context_.self) return;
    admission_.ban(ban);
    if (Link* const link = mesh_.find(ban.peer)) link->exit = Exit::dropped;
}

void Membership::follow() {
    if (orders_.empty() || context_.role != Role::member) return;
    if (Link* const followed = leader()) {
        if (auto orders = orders_.extract(followed->member.peer)) obey(*followed, std::move(orders.mapped()));
    }
}

void Membership::obey(Link& leader, Orders orders) {
    const PeerId peer = leader.member.peer;
    if (orders.dismissal) {
        if (orders.dismissal->with_leader)
            return cut_off({"too few of the players can be reached", ErrorCode::network});
        exclude(~Mask{0});
        return cut_off({dismissal_text(orders.dismissal->reason), ErrorCode::refused});
    }
    if (orders.commit && orders.commit->roster.view == context_.roster.view + 1) install(std::move(*orders.commit));
    if (!orders.prepare || context_.role != Role::member) return;
    if (orders.prepare->view + 1 == context_.roster.view) return context_.send(peer, *last_commit_);
    if (orders.prepare->view != context_.roster.view) return;
    exclude(orders.prepare->excluded);
    context_.send(peer, promise(orders.prepare->margin_frames));
}

Promise Membership::promise(std::uint32_t margin_frames) {
    const Frame frame = context_.timeline.frame();
    if (!context_.fence) {
        mesh_.vouch();
        const Frame wanted = frame + std::min(margin_frames, context_.settings.history_frames);
        context_.fence = std::max(frame, std::min({wanted, context_.rest_frame(), context_.wait_frame()}));
    }
    Promise promise{context_.roster.view, excluded(), *context_.fence, context_.vouched, {}};
    const InputLog& log = context_.timeline.inputs();
    for (const Link& link : mesh_.links()) {
        if (!link.excluded) continue;
        for (const Player seat : link.seats) promise.tails.push_back(log.run(seat, context_.vouched, log.end(seat)));
    }
    return promise;
}

bool Membership::take_inputs(const Commit& commit) {
    Timeline& timeline = context_.timeline;
    const Roster& next = commit.roster;
    const Member* const own = next.member(context_.self);
    // One that wrongly ended the match has not run the frames that a verdict's snapshot takes it past.
    const bool resynchronises = commit.verdict && !commit.verdict->snapshot.empty();
    if (resynchronises && commit.verdict->snapshot_frame != commit.base) return false;
    const Frame reached = resynchronises ? context_.roster.stop.value_or(Frame{}) : timeline.confirmed();
    if (!next.well_formed(context_.setup.players) || own == nullptr || own->incarnation != context_.incarnation ||
        next.seats_of(context_.self).size() != context_.settings.local_players || commit.base > reached ||
        commit.base + 2 * context_.settings.history_frames < timeline.confirmed() ||
        next.stop.value_or(timeline.frame()) < timeline.frame()) {
        return false;
    }
    InputLog& log = timeline.inputs();
    for (const InputRun& run : commit.inputs) {
        if (!log.merge(run, timeline.input_limit())) return false;
    }
    for (Player seat; seat.value < context_.setup.players; ++seat.value) {
        next.seats[seat.value].occupied ? log.open(seat) : log.close(seat);
    }
    // The pacer rolls back later. Here an exception from the game would leave the view half installed.
    return true;
}

void Membership::install(Commit commit) {
    if (!take_inputs(commit)) {
        exclude(~Mask{0});
        return cut_off({"the host sent a roster that makes no sense here", ErrorCode::damaged});
    }
    context_.role = Role::member;
    context_.adopt(commit.roster);
    context_.seats = context_.roster.seats_of(context_.self);
    context_.fence.reset();
    mesh_.rebuild(commit.base);
    desync_search_.restart(commit.base);
    round_.reset();
    promises_.clear();
    std::erase_if(orders_, [&](const auto& orders) { return mesh_.find(orders.first) == nullptr; });
    desync_reported_ = false;
    forking_ = forking_ && excluded() != 0;
    last_commit_ = std::move(commit);
    if (last_commit_->verdict && !context_.follow_verdict(*last_commit_->verdict)) {
        exclude(~Mask{0});
        admission_.close();
    }
}

void Membership::leave() {
    admission_.close();
    for (const Link& link : mesh_.links()) {
        if (!link.excluded) context_.send(link.member.peer, Leave{context_.incarnation, context_.vouched});
    }
}

void Membership::forget() {
    orders_.clear();
    wishes_ = {};
    search_wanted_ = false;
    forking_ = false;
}

void Membership::fork() {
    context_.role = Role::member;
    forking_ = true;
    round_.reset();
    for (Link& link : mesh_.links()) link.heard = link.heard_directly = context_.now;
}

}  // namespace lockstow::net
