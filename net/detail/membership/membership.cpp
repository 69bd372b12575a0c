#include <lockstow/net/detail/membership/membership.hpp>

// The part of the council that every member plays. The leader's is in council_lead.cpp.

namespace lockstow::net {

void Membership::found() {
    const Frame first = node_.timeline.frame();
    Commit commit;
    commit.base = first;
    Roster& roster = commit.roster;
    roster.members = {{node_.self, node_.visit, 0}};
    roster.seats.assign(node_.setup.players, {{}, false, false, first, first});
    std::fill_n(roster.seats.begin(), node_.settings.local_players, Seat{node_.self, true, false, first, first});
    roster.policy = node_.settings.policy;
    roster.stop = first;
    roster.end = node_.settings.end_frame;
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
    return !node_.roster.policy.roster_from_server && node_.now - link.heard > patience;
}

void Membership::cut_off(std::string_view reason) {
    door_.close();
    node_.go_out(SessionState::cut_off, reason);
}

void Membership::update() {
    if (mesh_.disagrees() && node_.roster.phase == Phase::running && !std::exchange(alarmed_, true)) {
        request({{}, {}, true});
    }
    follow();
    for (Link* followed = leader(); followed != nullptr && node_.role == Role::member; followed = leader()) {
        if (followed->exit == Exit::none && !is_silent(*followed, node_.settings.drop_after)) break;
        followed->excluded = true;
        follow();
    }
    if (node_.role != Role::member) return;
    if (node_.roster.policy.links == Links::relay && (excluded() & bit(0)) != 0 && !forking_) {
        exclude(~Mask{0});
        return cut_off("the host is gone, and all links went through it");
    }
    if (leader() == nullptr) lead();
}

void Membership::receive(Link& from, Prepare prepare) {
    orders_[from.member.peer].prepare = prepare;
    follow();
}

void Membership::receive(Link& from, Commit& commit) {
    if (commit.roster.view != node_.roster.view + 1) return;
    // A successor learns from its followers of a commit that the last host sent to only some.
    if (node_.role == Role::member && leader() == nullptr && !node_.is_host()) return install(std::move(commit));
    if (node_.is_host()) return;
    orders_[from.member.peer].commit = std::move(commit);
    follow();
}

void Membership::receive(Link& from, Dismiss dismissal) {
    if (dismissal.visit != node_.visit) return;
    orders_[from.member.peer].dismissal = dismissal;
    follow();
}

void Membership::receive(Link& from, const Leave& leave) {
    if (leave.visit != from.member.visit) return;
    from.exit = Exit::left;
    // At the end of a match the host may go before everyone has heard the others' last chains.
    if (from.rank == 0 && leave.vouched >= node_.end_frame() && leave.vouched <= node_.timeline.confirmed()) {
        node_.vouched = std::max(node_.vouched, leave.vouched);
    }
}

void Membership::request(const Request& request) {
    if (const Link* const followed = leader()) return node_.send(followed->member.peer, request);
    if (request.paused) wanted_.paused = request.paused;
    if (request.speed_percent) {
        wanted_.speed_percent = std::clamp(*request.speed_percent, min_speed_percent, max_speed_percent);
    }
    wanted_.inquiry |= request.inquiry && node_.roster.phase == Phase::running;
}

void Membership::follow() {
    if (orders_.empty() || node_.role != Role::member) return;
    if (Link* const followed = leader()) {
        if (auto orders = orders_.extract(followed->member.peer)) obey(*followed, std::move(orders.mapped()));
    }
}

void Membership::obey(Link& leader, Orders orders) {
    const PeerId peer = leader.member.peer;
    if (orders.dismissal) {
        if (orders.dismissal->with_leader) return cut_off("too few of the players can be reached");
        exclude(~Mask{0});
        return cut_off("the others have dropped this peer");
    }
    if (orders.commit && orders.commit->roster.view == node_.roster.view + 1) install(std::move(*orders.commit));
    if (!orders.prepare || node_.role != Role::member) return;
    if (orders.prepare->view + 1 == node_.roster.view) return node_.send(peer, *last_commit_);
    if (orders.prepare->view != node_.roster.view) return;
    exclude(orders.prepare->excluded);
    node_.send(peer, promise(orders.prepare->margin_frames));
}

Promise Membership::promise(std::uint32_t margin_frames) {
    const Frame frame = node_.timeline.frame();
    if (!node_.fence) {
        mesh_.vouch();
        const Frame wanted = frame + std::min(margin_frames, node_.settings.history_frames);
        node_.fence = std::max(frame, std::min({wanted, node_.rest_frame(), node_.wait_frame()}));
    }
    Promise promise{node_.roster.view, excluded(), *node_.fence, node_.vouched, {}};
    const InputLog& log = node_.timeline.inputs();
    for (const Link& link : mesh_.links()) {
        if (!link.excluded) continue;
        for (const Player seat : link.seats) promise.tails.push_back(log.run(seat, node_.vouched, log.end(seat)));
    }
    return promise;
}

bool Membership::take_inputs(const Commit& commit) {
    Timeline& timeline = node_.timeline;
    const Roster& next = commit.roster;
    const Member* const own = next.member(node_.self);
    if (!next.well_formed(node_.setup.players) || own == nullptr || own->visit != node_.visit ||
        next.seats_of(node_.self).size() != node_.settings.local_players || commit.base > timeline.confirmed() ||
        commit.base + 2 * node_.settings.history_frames < timeline.confirmed() ||
        next.stop.value_or(timeline.frame()) < timeline.frame()) {
        return false;
    }
    InputLog& log = timeline.inputs();
    for (const InputRun& run : commit.inputs) {
        if (!log.merge(run, timeline.input_limit())) return false;
    }
    for (Player seat; seat.value < node_.setup.players; ++seat.value) {
        next.seats[seat.value].occupied ? log.open(seat) : log.close(seat);
    }
    timeline.settle();
    return true;
}

void Membership::install(Commit commit) {
    if (!take_inputs(commit)) {
        exclude(~Mask{0});
        return cut_off("the host sent a roster that makes no sense here");
    }
    node_.role = Role::member;
    node_.adopt(commit.roster);
    node_.seats = node_.roster.seats_of(node_.self);
    node_.fence.reset();
    mesh_.rebuild(commit.base);
    inquiry_.restart(commit.base);
    round_.reset();
    promises_.clear();
    std::erase_if(orders_, [&](const auto& orders) { return mesh_.find(orders.first) == nullptr; });
    alarmed_ = false;
    forking_ = forking_ && excluded() != 0;
    last_commit_ = std::move(commit);
    if (!last_commit_->ruling) return;

    const Ruling& ruling = *last_commit_->ruling;
    node_.report_desync(ruling);
    if (ruling.snapshot.empty()) return;
    Timeline& timeline = node_.timeline;
    if (timeline.chain(timeline.confirmed()) != ruling.chain && !node_.load(ruling.snapshot, timeline.confirmed())) {
        exclude(~Mask{0});
        return door_.close();
    }
    timeline.restart_chain(ruling.chain);
}

void Membership::leave() {
    door_.close();
    for (const Link& link : mesh_.links()) {
        if (!link.excluded) node_.send(link.member.peer, Leave{node_.visit, node_.vouched});
    }
}

void Membership::forget() {
    orders_.clear();
    wanted_ = {};
    forking_ = false;
}

void Membership::fork() {
    node_.role = Role::member;
    forking_ = true;
    round_.reset();
    for (Link& link : mesh_.links()) link.heard = link.heard_directly = node_.now;
}

}  // namespace lockstow::net
