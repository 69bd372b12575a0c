#include <lockstow/net/detail/membership/membership.hpp>

// What an agreement asks of its session. membership.hpp has the invariants.

namespace lockstow::net {

void Membership::send(PeerId to, const Message& message, Channel channel) {
    // One who is dropped needs nothing more of what was on its way.
    const auto* const dismissal = std::get_if<Dismiss>(&message);
    if (dismissal != nullptr && !dismissal->with_leader && channel == Channel::reliable && !admission_.has(to))
        context_.courier.cancel(to);
    context_.send(to, message, channel);
}

bool Membership::wants_change() const {
    const Roster& roster = context_.roster;
    if (admission_.ready_to_seat() || !admission_.new_bans().empty()) return true;
    if (roster.phase == Phase::desync_search) return desync_search_.verdict() != nullptr;
    return roster.phase == Phase::running && (search_wanted_ || wishes_.would_change(roster));
}

// The margin lets play go on while the round is under way, unless the point is to stop.
std::uint32_t Membership::margin_frames() const {
    if (search_wanted_ || wishes_.would_pause()) return 0;
    Time slowest{};
    for (const Link& link : mesh_.links()) slowest = std::max(slowest, link.latency.round_trip());
    return context_.frames_in(3 * slowest + std::chrono::milliseconds(250));
}

void Membership::make_promise(Promise& promise, std::uint32_t margin) {
    copy_to_links();
    desync_search_.withdraw_evidence();
    const Frame frame = context_.timeline.frame();
    if (!context_.fence) {
        mesh_.vouch();
        const Frame wanted = frame + std::min(margin, context_.settings.history_frames);
        context_.fence = std::max(frame, std::min({wanted, context_.rest_frame(), context_.wait_frame()}));
    }
    promise.fence = *context_.fence;
    promise.vouched = context_.vouched;
    const InputLog& log = context_.timeline.inputs();
    for (const Link& link : mesh_.links()) {
        if (!link.excluded) continue;
        for (const Player seat : link.seats) promise.tails.push_back(log.run(seat, context_.vouched, log.end(seat)));
    }
}

bool Membership::take_promise(const Promise& promise) {
    copy_to_links();
    Timeline& timeline = context_.timeline;
    bool sound = promise.vouched <= timeline.confirmed() && promise.fence >= promise.vouched &&
                 promise.fence <= promise.vouched + context_.settings.history_frames;
    for (const InputRun& tail : promise.tails) {
        if (tail.seat.value >= context_.setup.players || !context_.roster.seats[tail.seat.value].occupied) continue;
        const Link* const owner = mesh_.find(context_.roster.seats[tail.seat.value].owner);
        if (owner != nullptr && owner->excluded) sound &= timeline.inputs().merge(tail, timeline.input_limit());
    }
    return sound;
}

void Membership::decide(Commit& commit, Frame fence) {
    copy_to_links();
    const Frame vouched = commit.base = std::max(commit.base, context_.vouched);
    change_seats(commit.roster, fence);
    change_phase_and_speed(commit, fence);

    const InputLog& log = context_.timeline.inputs();
    for (Player player; player.value < context_.setup.players; ++player.value) {
        const Seat& seat = commit.roster.seats[player.value];
        const Frame last = seat.occupied ? std::max(seat.from, log.end(player)) : log.end(player);
        commit.inputs.push_back(log.run(player, commit.base, last));
    }
    admission_.announce(commit, commit.verdict ? std::max(vouched, commit.verdict->frame) : vouched);
}

void Membership::change_seats(Roster& next, Frame fence) const {
    const InputLog& log = context_.timeline.inputs();
    for (const Link& link : mesh_.links()) {
        if (!link.excluded) continue;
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
    if (!ready || agreement_.excluded() != 0) return;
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

bool Membership::take_commit(const Commit& commit) {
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

void Membership::note_dropped(const Roster& next) {
    for (const Link& link : mesh_.links()) {
        if (next.member(link.member.peer) != nullptr) continue;
        std::erase_if(dropped_, [&](const Dropped& one) { return one.member.peer == link.member.peer; });
        if (dropped_.size() > max_players) dropped_.erase(dropped_.begin());
        const LeaveReason reason = link.seats.empty() ? LeaveReason::lost : next.seats[link.seats[0].value].vacated;
        if (reason != LeaveReason::left) dropped_.push_back({link.member, reason});
    }
}

bool Membership::install(const Commit& commit) {
    note_dropped(commit.roster);
    context_.role = Role::member;
    context_.adopt(commit.roster);
    context_.seats = context_.roster.seats_of(context_.self);
    context_.fence.reset();
    mesh_.rebuild(commit.base);
    desync_search_.restart(commit.base);
    desync_reported_ = false;
    if (!commit.verdict) context_.drop_report();
    if (!commit.verdict || context_.follow_verdict(*commit.verdict)) return true;
    admission_.close();
    return false;
}

void Membership::cut_off(const Error& reason) {
    // One that is dropped as it regroups is still joining, and has yet to hear whether it may come back.
    const bool regrouped = context_.role == Role::out && context_.ending == SessionState::joining;
    if (regrouped && agreement_.state() == Agreement::State::dropped) return;
    admission_.close();
    context_.exit_match(SessionState::cut_off, reason);
}

}  // namespace lockstow::net
