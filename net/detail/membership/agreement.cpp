#include <lockstow/net/detail/membership/agreement.hpp>

// What every member does in a round. agreement.hpp has the invariants.

namespace lockstow::net {

Voter* Agreement::find(PeerId peer) {
    const auto found = std::find_if(others_.begin(), others_.end(), [&](auto& one) { return one.member.peer == peer; });
    return found == others_.end() ? nullptr : &*found;
}

Voter* Agreement::find_included(PeerId peer) {
    Voter* const other = find(peer);
    return other != nullptr && !other->excluded ? other : nullptr;
}

PeerId Agreement::leader() const {
    std::size_t rank = 0;
    for (const Voter& other : others_) {
        if (other.rank != rank++) break;
        if (!other.excluded) return other.member.peer;
    }
    return {};
}

Mask Agreement::excluded() const {
    Mask members = 0;
    for (const Voter& other : others_) members |= other.excluded ? bit(other.rank) : 0;
    return members;
}

void Agreement::exclude(Mask members) {
    for (Voter& other : others_) other.excluded |= (members & bit(other.rank)) != 0;
}

bool Agreement::is_silent(const Voter& other, Time patience) const {
    return !roster().policy.roster_from_server && now_ - other.heard > patience;
}

void Agreement::heard(PeerId peer, Time when, View view) {
    Voter* const other = find(peer);
    if (other == nullptr) return;
    other->heard = std::max(other->heard, when);
    other->view = std::max(other->view, view);
}

void Agreement::note_exit(PeerId peer, Exit exit) {
    Voter* const other = find(peer);
    if (other != nullptr && (other->exit == Exit::none || exit == Exit::left || exit == Exit::dropped))
        other->exit = exit;
}

void Agreement::go_out(State state, const Error& reason) {
    state_ = state;
    if (state == State::dropped) exclude(~Mask{0});
    actions_.cut_off(reason);
}

bool Agreement::is_steady() const {
    if (state_ != State::member || calling_ || round_ || round_needed_) return false;
    for (const Voter& other : others_) {
        const bool has_orders = other.orders.commit || other.orders.prepare || other.orders.dismissal;
        if (other.excluded || other.exit != Exit::none || has_orders || now_ - other.heard > patience_) return false;
    }
    return !is_host() || !actions_.wants_change();
}

void Agreement::update() {
    if (calling_ && (state_ == State::regrouping || state_ == State::member)) call_others();
    if (state_ == State::regrouping) resume_if_possible();
    follow();
    while (state_ == State::member && leader()) {
        Voter& followed = *find(leader());
        if (followed.exit == Exit::none && !is_silent(followed, patience_)) break;
        followed.excluded = true;
        follow();
    }
    if (state_ != State::member) return;
    if (roster().policy.links == Links::relay && (excluded() & bit(0)) != 0 && !forking_) {
        exclude(~Mask{0});
        return go_out(State::cut_off, {"the host is gone, and all links went through it", ErrorCode::network});
    }
    if (!leader()) lead();
}

void Agreement::receive(PeerId from, const Prepare& prepare) {
    Voter* const other = find_included(from);
    if (other == nullptr || prepare.attempt < other->attempt) return;
    note_attempt(*other, prepare.view, prepare.attempt);
    other->orders.prepare = prepare;
    follow();
}

void Agreement::receive(PeerId from, const Commit& commit) {
    Voter* const other = find_included(from);
    if (other == nullptr || commit.roster.view != roster().view + 1 || is_host()) return;
    // A successor learns from its followers of a commit that the last host sent to only some.
    if (state_ == State::member && !leader()) return install(commit);
    other->orders.commit = commit;
    follow();
}

void Agreement::receive(PeerId from, const Dismiss& dismissal) {
    if (dismissal.incarnation != incarnation_) return;
    if (state_ == State::regrouping) {
        if (dismissal.with_leader || (find(from) == nullptr && from != contact_)) return;
        return go_out(State::dropped, {dismissal_text(dismissal.reason), ErrorCode::refused});
    }
    Voter* const other = find_included(from);
    if (other == nullptr || (dismissal.with_leader && dismissal.attempt < other->attempt)) return;
    other->orders.dismissal = dismissal;
    follow();
}

void Agreement::follow() {
    if (state_ != State::member) return;
    Voter* const followed = find(leader());
    if (followed == nullptr) return;
    Voter::Orders& orders = followed->orders;
    if (orders.commit || orders.prepare || orders.dismissal) obey(followed->member.peer, std::exchange(orders, {}));
}

void Agreement::obey(PeerId peer, Voter::Orders orders) {
    if (orders.dismissal) {
        if (orders.dismissal->with_leader)
            return go_out(State::cut_off, {"too few of the players can be reached", ErrorCode::network});
        return go_out(State::dropped, {dismissal_text(orders.dismissal->reason), ErrorCode::refused});
    }
    if (orders.commit && orders.commit->roster.view == roster().view + 1) install(std::move(*orders.commit));
    if (!orders.prepare || state_ != State::member) return;
    const Prepare& prepare = *orders.prepare;
    if (prepare.view + 1 == roster().view) return actions_.send(peer, last_commit_, Channel::reliable);
    if (prepare.view != roster().view) return;
    exclude(prepare.excluded);
    for (Voter& other : others_) {
        if (other.excluded) other.promised_away[peer] = prepare.attempt;
    }
    actions_.send(peer, promise(prepare.margin_frames, prepare.attempt), Channel::reliable);
}

Promise Agreement::promise(std::uint32_t margin_frames, Attempt attempt) {
    Promise promise{roster().view, excluded(), {}, {}, {}, attempt};
    actions_.make_promise(promise, margin_frames);
    return promise;
}

void Agreement::install(Commit commit) {
    if (commit.roster.member(self_) == nullptr || !actions_.take_commit(commit)) {
        return go_out(State::dropped, {"the host sent a roster that makes no sense here", ErrorCode::damaged});
    }
    std::vector<Voter> next;
    for (std::size_t rank = 0; rank < commit.roster.members.size(); ++rank) {
        const Member& member = commit.roster.members[rank];
        if (member.peer == self_) continue;
        Voter* const old = find(member.peer);
        Voter& other = next.emplace_back();
        other.heard = now_;
        if (old != nullptr && old->member == member) other = std::move(*old);
        other.member = member;
        other.rank = rank;
        other.promise.reset();
    }
    others_ = std::move(next);
    last_commit_ = std::move(commit);
    incarnation_ = roster().member(self_)->incarnation;
    state_ = State::member;
    round_.reset();
    round_needed_ = calling_ = false;
    forking_ = forking_ && excluded() != 0;
    if (!actions_.install(last_commit_)) drop_out();
}

void Agreement::fork() {
    if (state_ != State::cut_off && state_ != State::dropped) return;
    state_ = State::member;
    forking_ = true;
    round_.reset();
    for (Voter& other : others_) other.heard = now_;
}

void Agreement::drop_out() {
    state_ = State::dropped;
    exclude(~Mask{0});
}

void Agreement::forget() {
    state_ = State::outside;
    others_.clear();
    last_commit_ = {};
    forking_ = calling_ = false;
    attempt_ = 0;
}

}  // namespace lockstow::net
