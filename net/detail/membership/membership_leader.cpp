#include <lockstow/net/detail/membership/membership.hpp>
#include <lockstow/net/detail/membership/quorum.hpp>

// What only the leader does in a round. membership.hpp has the invariants.

namespace lockstow::net {

namespace {

/// Whether the host has chosen that the member goes.
bool is_expelled(Exit exit) { return exit == Exit::dropped || exit == Exit::too_slow; }

LeaveReason reason_for(Exit exit) {
    if (exit == Exit::left) return LeaveReason::left;
    if (exit == Exit::dropped) return LeaveReason::sent_away;
    return exit == Exit::too_slow ? LeaveReason::too_slow : LeaveReason::lost;
}

}  // namespace

void Membership::lead() {
    find_leavers();
    const Mask gone = excluded();
    if (!round_ && gone == 0 && !wants_change()) return;
    // A successor asks first even without the votes, since a follower may have a later, smaller roster.
    const bool may_decide =
        forking_ || context_.roster.policy.roster_from_server || has_quorum(context_, mesh_.links());
    if (!may_decide && context_.is_host()) return give_up();
    if (!round_ || round_->excluded != gone) open_round();

    bool complete = true;
    for (Link& link : mesh_.links()) {
        const auto promised = promises_.find(link.member.peer);
        if (link.excluded || (promised != promises_.end() && (promised->second.excluded & gone) == gone)) continue;
        complete = false;
        if (context_.now >= round_->deadline) link.excluded = true;
    }
    if (complete) may_decide ? commit() : give_up();
}

void Membership::give_up() {
    for (const Link& link : mesh_.links()) {
        if (!link.excluded) context_.send(link.member.peer, Dismiss{link.member.incarnation, true});
    }
    cut_off({"too few of the players can be reached", ErrorCode::network});
}

void Membership::find_leavers() {
    const Time patience = context_.settings.drop_after;
    bool any_silent = false;
    for (Link& link : mesh_.links()) {
        if (link.exit != Exit::none && !is_expelled(link.exit)) link.excluded = true;
        any_silent |= !link.excluded && is_silent(link, patience);
    }
    // Peers that went quiet together go together. One by one, a leader who is the one cut off would first turn the
    // others against each other.
    for (Link& link : mesh_.links()) {
        if (any_silent && is_silent(link, patience * 3 / 4)) link.excluded = true;
    }
    // Those sent away go one by one, so that the host never outvotes itself.
    for (Link& link : mesh_.links()) {
        if (is_expelled(link.exit) && excluded() == 0) link.excluded = true;
    }
}

bool Membership::wants_change() const {
    const Roster& roster = context_.roster;
    if (admission_.ready_to_seat() || !admission_.new_bans().empty()) return true;
    if (roster.phase == Phase::desync_search) return desync_search_.verdict() != nullptr;
    return roster.phase == Phase::running && (search_wanted_ || wishes_.would_change(roster));
}

void Membership::open_round() {
    // The margin lets play go on while the round is under way, unless the point is to stop.
    Time slowest{};
    for (const Link& link : mesh_.links()) slowest = std::max(slowest, link.latency.round_trip());
    const bool stopping = search_wanted_ || wishes_.would_pause();
    const std::uint32_t margin = stopping ? 0 : context_.frames_in(3 * slowest + std::chrono::milliseconds(250));

    promises_[context_.self] = promise(margin);
    for (const Link& link : mesh_.links()) {
        if (link.excluded) continue;
        if (!round_ && !context_.is_host()) context_.send(link.member.peer, *last_commit_);
        context_.send(link.member.peer, Prepare{context_.roster.view, excluded(), margin});
    }
    round_ = {excluded(), context_.now + 4 * context_.settings.drop_after};
}

void Membership::receive(Link& from, Promise& promise) {
    if (context_.role != Role::member || !round_ || promise.view != context_.roster.view) return;
    // Followers may have promised more to an earlier successor. A host takes no such word, or any player could have
    // any other dropped.
    if (!context_.is_host()) exclude(promise.excluded & ~bit(from.rank));

    Timeline& timeline = context_.timeline;
    bool sound = promise.vouched <= timeline.confirmed() && promise.fence >= promise.vouched &&
                 promise.fence <= promise.vouched + context_.settings.history_frames;
    for (const InputRun& tail : promise.tails) {
        if (tail.seat.value >= context_.setup.players || !context_.roster.seats[tail.seat.value].occupied) continue;
        const Link* const owner = mesh_.find(context_.roster.seats[tail.seat.value].owner);
        if (owner != nullptr && owner->excluded) sound &= timeline.inputs().merge(tail, timeline.input_limit());
    }
    if (!sound) from.excluded = true;
    promise.tails.clear();
    promises_[from.member.peer] = std::move(promise);
}

void Membership::commit() {
    Commit commit{context_.roster, context_.vouched, {}, {}};
    Frame fence;
    for (const auto& [peer, promise] : promises_) {
        if (peer != context_.self && mesh_.find(peer)->excluded) continue;
        fence = std::max(fence, promise.fence);
        commit.base = std::max(commit.base, promise.vouched);
    }
    const Frame vouched = commit.base;
    Roster& next = commit.roster;
    ++next.view;
    next.forked |= forking_;
    change_members(next, fence);
    change_phase_and_speed(commit, fence);

    const InputLog& log = context_.timeline.inputs();
    for (Player player; player.value < context_.setup.players; ++player.value) {
        const Seat& seat = next.seats[player.value];
        const Frame last = seat.occupied ? std::max(seat.from, log.end(player)) : log.end(player);
        commit.inputs.push_back(log.run(player, commit.base, last));
    }

    const Frame last_good = commit.verdict ? std::max(vouched, commit.verdict->frame) : vouched;
    Message message = std::move(commit);
    for (const Link& link : mesh_.links()) {
        if (!link.excluded) {
            context_.send(link.member.peer, message);
        } else if (link.exit != Exit::left) {
            context_.send(link.member.peer, Dismiss{link.member.incarnation, false, reason_for(link.exit)});
        }
    }
    admission_.announce(message, last_good);
    install(std::get<Commit>(std::move(message)));
}

void Membership::change_members(Roster& next, Frame fence) const {
    const InputLog& log = context_.timeline.inputs();
    for (const Link& link : mesh_.links()) {
        if (!link.excluded) continue;
        std::erase(next.members, link.member);
        for (const Player player : link.seats) {
            Seat& seat = next.seats[player.value];
            seat.occupied = false;
            seat.reserved = link.exit != Exit::left && link.exit != Exit::dropped;
            seat.until = log.end(player);
            seat.vacated = reason_for(link.exit);
        }
        if (link.exit != Exit::too_slow) continue;
        if (next.seats[link.seats.front().value].was_too_slow) next.ban({link.member.peer, true});
        for (const Player player : link.seats) next.seats[player.value].was_too_slow = true;
    }
    for (const Ban& ban : admission_.new_bans()) next.ban(ban);
    const auto ready = admission_.ready_to_seat();
    if (!ready || excluded() != 0) return;
    if (next.phase == Phase::lobby) next.phase = Phase::running;
    for (const RemoteObserver* observer : *ready) {
        next.members.push_back({observer->peer, observer->incarnation, next.view});
        // A machine's seats share one stream of packets, so they all start on the same frame.
        Frame from = fence;
        for (const Player player : observer->seats) from = std::max(from, log.end(player));
        for (const Player player : observer->seats) next.seat(player, observer->peer, from);
    }
}

void Membership::change_phase_and_speed(Commit& commit, Frame fence) {
    Roster& next = commit.roster;
    const bool search_wanted = std::exchange(search_wanted_, false);
    if (const DesyncVerdict* const verdict = next.phase == Phase::desync_search ? desync_search_.verdict() : nullptr) {
        const bool stops = !verdict->sides.empty() && verdict->snapshot.empty();
        next.phase = stops ? Phase::stopped : Phase::running;
        if (!verdict->sides.empty()) commit.verdict = *verdict;
        if (!verdict->snapshot.empty()) {
            next.epoch = next.view;
            commit.base = verdict->snapshot_frame;
        }
    } else if (search_wanted && next.phase == Phase::running) {
        next.phase = Phase::desync_search;
    }
    wishes_.grant(next, fence);
    const bool rests = next.paused || next.phase != Phase::running;
    next.stop = rests ? next.stop.value_or(fence) : std::optional<Frame>();
}

}  // namespace lockstow::net
