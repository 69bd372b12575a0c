#include <lockstow/net/detail/membership/agreement.hpp>

// What only the leader does in a round. agreement.hpp has the invariants.

namespace lockstow::net {

namespace {

/// Whether it is the host's choice that the member goes.
bool is_expelled(Exit exit) { return exit == Exit::dropped || exit == Exit::too_slow; }

}  // namespace

void Agreement::lead() {
    find_leavers();
    const Mask gone = excluded();
    if (!round_ && gone == 0 && !round_needed_ && !actions_.wants_change()) return;
    // A successor asks first even without the votes, since a follower may have a later, smaller roster.
    const bool may_decide =
        forking_ || roster().policy.roster_from_server || has_quorum(roster(), self_, others_, gone);
    if (!may_decide && is_host()) return give_up();
    if (!round_ || round_->excluded != gone || round_needed_) open_round();

    bool complete = true;
    for (Voter& other : others_) {
        if (other.excluded || (other.promise && (other.promise->excluded & gone) == gone)) continue;
        complete = false;
        if (now_ >= round_->deadline) other.excluded = true;
    }
    if (complete) may_decide ? commit() : give_up();
}

void Agreement::give_up() {
    for (const Voter& other : others_) {
        if (!other.excluded) send(other, Dismiss{other.member.incarnation, true, LeaveReason::lost, attempt_});
    }
    go_out(State::cut_off, {"too few of the players can be reached", ErrorCode::network});
}

void Agreement::find_leavers() {
    bool any_silent = false;
    for (Voter& other : others_) {
        if (other.exit != Exit::none && !is_expelled(other.exit)) other.excluded = true;
        any_silent |= !other.excluded && is_silent(other, patience_);
    }
    // Peers that went quiet together go together. One by one, a leader who is the one cut off would first turn the
    // others against each other.
    for (Voter& other : others_) {
        if (any_silent && is_silent(other, patience_ * 3 / 4)) other.excluded = true;
    }
    // Those sent away go one by one, so that the host never outvotes itself.
    for (Voter& other : others_) {
        if (is_expelled(other.exit) && excluded() == 0) other.excluded = true;
    }
}

void Agreement::open_round() {
    const std::uint32_t margin = actions_.margin_frames();
    const bool may_be_behind = std::exchange(round_needed_, false) || (!round_ && !is_host());
    const Time deadline = round_ && round_->excluded == excluded() ? round_->deadline : now_ + 4 * patience_;
    round_ = Round{excluded(), deadline, promise(margin, attempt_)};
    for (const Voter& other : others_) {
        if (other.excluded) continue;
        if (may_be_behind) send(other, last_commit_);
        send(other, Prepare{roster().view, excluded(), margin, attempt_});
    }
}

void Agreement::receive(PeerId from, const Promise& promise) {
    Voter* const other = find_included(from);
    if (other == nullptr || state_ != State::member || !round_) return;
    if (promise.view != roster().view || promise.attempt != attempt_) return;
    // Followers may have promised more to an earlier successor. A host takes no such word, or any player could have
    // any other dropped.
    if (!is_host()) exclude(promise.excluded & ~bit(other->rank));
    if (!actions_.take_promise(promise)) other->excluded = true;
    other->promise = Promise{promise.view, promise.excluded, promise.fence, promise.vouched, {}, promise.attempt};
}

void Agreement::commit() {
    Commit commit{roster(), round_->own.vouched, {}, {}};
    Frame fence = round_->own.fence;
    for (const Voter& other : others_) {
        if (other.excluded) {
            std::erase(commit.roster.members, other.member);
        } else {
            fence = std::max(fence, other.promise->fence);
            commit.base = std::max(commit.base, other.promise->vouched);
        }
    }
    ++commit.roster.view;
    commit.roster.forked |= forking_;
    actions_.decide(commit, fence);

    Message message = std::move(commit);
    for (const Voter& other : others_) {
        if (!other.excluded) {
            send(other, message);
        } else if (other.exit != Exit::left) {
            send(other, Dismiss{other.member.incarnation, false, reason_for(other.exit), attempt_});
        }
    }
    install(std::get<Commit>(std::move(message)));
}

}  // namespace lockstow::net
