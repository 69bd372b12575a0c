#include <lockstow/net/detail/membership/agreement.hpp>

// How members that were cut off find each other again. They keep their votes and their promises, take back the
// exclusions that nobody can have relied on, and hold an ordinary round. So regrouping decides nothing by itself, and a
// mistake in it costs only time. agreement.hpp has the invariants.

namespace lockstow::net {

namespace {

constexpr Time call_interval = std::chrono::milliseconds(100);
/// How long a quorum waits for the rest, who would otherwise be dropped and have to join again.
constexpr Time max_wait_for_all = std::chrono::seconds(2);

}  // namespace

void Agreement::regroup(PeerId contact) {
    if (state_ != State::cut_off) return;
    state_ = State::regrouping;
    ++attempt_;
    calling_ = true;
    forking_ = false;
    contact_ = contact;
    call_at_ = now_;
    give_up_at_ = now_ + rejoin_patience * patience_;
    quorum_since_.reset();
    round_.reset();
    for (Voter& other : others_) {
        other.orders = {};
        other.promise.reset();
        other.answered.reset();
    }
    keep_only_promised_exclusions();
}

void Agreement::keep_only_promised_exclusions() {
    for (Voter& other : others_) other.excluded = !other.promised_away.empty();
}

void Agreement::call(PeerId peer) {
    const Regroup own{incarnation_, roster().view, attempt_, state_ == State::member, find_included(peer) != nullptr};
    actions_.send(peer, own, Channel::unreliable);
}

void Agreement::call_others() {
    if (now_ < call_at_) return;
    call_at_ = now_ + call_interval;
    const bool only_host = roster().policy.links == Links::relay && !is_host();
    for (const Voter& other : others_) {
        if (!only_host || other.rank == 0) call(other.member.peer);
    }
    if (state_ == State::regrouping && contact_ && roster().member(contact_) == nullptr) call(contact_);
}

void Agreement::receive(PeerId from, const Regroup& regroup) {
    if (state_ != State::member && state_ != State::regrouping) return;
    Voter* const other = find(from);
    if (other == nullptr || other->member.incarnation != regroup.incarnation) {
        // With an earlier view, this member may only have missed the caller's coming.
        const bool knows_better = roster().view >= regroup.view || (state_ == State::member && is_host());
        if (knows_better && !regroup.playing) {
            actions_.send(from, Dismiss{regroup.incarnation, false, LeaveReason::lost, attempt_}, Channel::unreliable);
        }
        return;
    }
    if (regroup.attempt < other->attempt) return;
    note_attempt(*other, regroup.view, regroup.attempt);
    other->view = std::max(other->view, regroup.view);
    other->answered = regroup.counts_receiver ? std::optional(now_) : std::nullopt;
    other->playing = regroup.playing;
    if (state_ == State::member && !other->excluded && !regroup.playing) call(from);
}

void Agreement::note_attempt(Voter& other, View view, Attempt attempt) {
    if (attempt > other.attempt) {
        other.attempt = attempt;
        other.orders.prepare.reset();
        if (other.orders.dismissal && other.orders.dismissal->with_leader) other.orders.dismissal.reset();
        round_needed_ |= !other.excluded;
    }
    // With a later view, it may have committed on this member's promise.
    if (view > roster().view) return;
    std::size_t released = 0;
    for (Voter& one : others_) {
        released += std::erase_if(one.promised_away, [&](const auto& promised) {
            return promised.first == other.member.peer && promised.second < attempt;
        });
    }
    if (released != 0 && (state_ == State::regrouping || leader() == other.member.peer))
        keep_only_promised_exclusions();
}

void Agreement::resume_if_possible() {
    Mask absent = 0;
    bool all_here = true;
    bool invited = false;
    for (const Voter& other : others_) {
        if (other.excluded || !other.answered || now_ - *other.answered > patience_ / 2) {
            absent |= bit(other.rank);
            all_here &= other.excluded || other.exit == Exit::left;
        } else if (other.playing) {
            // These know better than this member whether there is a quorum.
            invited |= other.rank == 0 || other.view > roster().view;
        }
    }
    if (!has_quorum(roster(), self_, others_, absent)) {
        quorum_since_.reset();
    } else if (!quorum_since_) {
        quorum_since_ = now_;
    }
    const Time wait = all_here ? Time{} : std::min(max_wait_for_all, patience_ / 2);
    if (!invited && !(quorum_since_ && now_ - *quorum_since_ >= wait)) {
        if (!quorum_since_ && now_ >= give_up_at_) go_out(State::cut_off, {"no host answers", ErrorCode::network});
        return;
    }
    state_ = State::member;
    round_needed_ = true;
    actions_.resume();
    call_at_ = now_;
    for (Voter& other : others_) {
        if ((absent & bit(other.rank)) != 0) {
            other.orders = {};
        } else {
            other.heard = now_;
            if (other.exit == Exit::silent) other.exit = Exit::none;
        }
    }
}

}  // namespace lockstow::net
