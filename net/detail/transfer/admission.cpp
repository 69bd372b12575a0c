#include <lockstow/net/detail/transfer/admission.hpp>

namespace lockstow::net {

namespace {

using namespace std::chrono_literals;

// Observers set the host to work, so there is a least time between any two of each kind of job.
constexpr Time evidence_interval = 100ms;
constexpr Time incarnation_interval = 500ms;
constexpr Time feed_interval = 45ms;

constexpr std::size_t max_lost_remembered = 128;
/// A host that is going does not leave its transport more of a snapshot than this.
constexpr std::size_t max_parting_snapshot_size = std::size_t{256} << 10U;

}  // namespace

RemoteObserver* Admission::find(PeerId peer) {
    const auto found = std::find_if(observers_.begin(), observers_.end(), [&](auto& one) { return one.peer == peer; });
    return found == observers_.end() ? nullptr : &*found;
}

void Admission::remove(PeerId peer) {
    if (has(peer)) context_.courier.cancel(peer);
    std::erase_if(observers_, [&](const RemoteObserver& one) { return one.peer == peer; });
}

void Admission::lose(PeerId peer) {
    if (const RemoteObserver* const observer = find(peer)) note_lost(*observer);
    remove(peer);
}

void Admission::note_lost(const RemoteObserver& observer) {
    context_.courier.cancel(observer.peer);
    if (lost_.size() == max_lost_remembered) lost_.erase(lost_.begin());
    if (!observer.refused) lost_.emplace_back(observer.peer, observer.incarnation);
}

void Admission::ban(const Ban& added) {
    if (RemoteObserver* const observer = find(added.peer)) refuse(*observer, dismissal_text(LeaveReason::sent_away));
    remove(added.peer);
    const std::vector<Seat>& seats = context_.roster.seats;
    const auto owned = [&](const Seat& seat) { return seat.owner == added.peer; };
    if (added.barred || std::any_of(seats.begin(), seats.end(), owned)) new_bans_.push_back(added);
}

void Admission::receive(PeerId from, const AskSetup& question) {
    if (context_.role != Role::member || question.past_match == context_.match) return;
    // The question is repeated while a long answer travels.
    if (context_.courier.backlog(from) != 0) return;
    if (context_.setup.settings.size() > max_small_message_size && context_.courier.backlog() > max_message_size)
        return;
    if (const Status same = compare_protocols(question.protocol); !same) {
        return context_.send(from, Refused{same.error().message});
    }
    context_.send(from, TellSetup{{context_.setup.players, context_.setup.seed, {}, context_.setup.settings}});
}

void Admission::receive(PeerId from, const Hello& hello) {
    if (!context_.is_host()) {
        const bool can_tell = hello.protocol == protocol_version && hello.is_for(context_.match);
        if (can_tell) context_.send(from, HostIs{hello.incarnation, context_.roster.host()});
        return;
    }
    if (!hello.is_for(context_.match)) return context_.send(from, OtherMatch{hello.incarnation});
    if (const Link* const link = mesh_.find(from); link != nullptr && link->member.incarnation == hello.incarnation)
        return;
    if (RemoteObserver* const known = find(from)) {
        known->heard = context_.now;
        if (known->incarnation == hello.incarnation || context_.now - known->arrived < incarnation_interval) return;
        remove(from);
    }
    // The server's word may come after the player's, who keeps asking.
    if (context_.roster.policy.roster_from_server && hello.seats != 0 && !context_.is_listed(from)) return;

    Result<std::vector<Player>> seats = find_place(from, hello);
    context_.courier.cancel(from);
    if (!seats) return context_.send(from, Refused{seats.error().message});
    RemoteObserver& observer = observers_.emplace_back(
        RemoteObserver{from, hello.incarnation, std::move(*seats), hello.frame, hello.running_hash});
    observer.arrived = observer.heard = context_.now;
}

Result<std::vector<Player>> Admission::find_place(PeerId peer, const Hello& hello) const {
    if (const Status same = compare_protocols(hello.protocol); !same) return same.error();
    if (const Status same = compare_terms(context_.terms, hello.terms); !same) return same.error();
    if (context_.roster.phase == Phase::stopped) return Error{"the match has stopped on a desync", ErrorCode::refused};

    Roster roster = context_.roster;
    for (const Ban& added : new_bans_) roster.ban(added);
    for (const Ban& known : roster.bans) {
        if (known.peer != peer) continue;
        if (known.barred) return Error{"the host has barred this peer from the match", ErrorCode::refused};
        if (hello.match != 0 && hello.seats != 0)
            return Error{dismissal_text(LeaveReason::sent_away), ErrorCode::refused};
    }

    Mask promised = 0;
    std::size_t spectators = 0;
    for (const RemoteObserver& observer : observers_) {
        spectators += observer.seats.empty() ? 1U : 0U;
        for (const Player seat : observer.seats) promised |= bit(seat.value);
    }
    if (hello.seats == 0 && spectators >= context_.roster.policy.max_spectators) {
        return Error{"the match is full: it has no room for another spectator", ErrorCode::refused};
    }
    std::vector<Player> seats;
    for (const bool own : {true, false}) {
        for (Player player; player.value < context_.setup.players && seats.size() < hello.seats; ++player.value) {
            const Seat& seat = roster.seats[player.value];
            const bool fits = own ? seat.owner == peer : seat.owner != peer && !seat.occupied && !seat.reserved;
            if (fits && (promised & bit(player.value)) == 0) seats.push_back(player);
        }
    }
    if (seats.size() == hello.seats) return seats;
    const std::vector<Seat>& all = roster.seats;
    const bool kept = std::any_of(all.begin(), all.end(), [](const Seat& seat) { return seat.reserved; });
    return Error{kept ? "the match is full: a dropped player's seat is kept for them" : "the match is full",
                 ErrorCode::refused};
}

void Admission::receive(PeerId from, const Heartbeat& heartbeat) {
    RemoteObserver* const observer = find(from);
    if (observer == nullptr || observer->incarnation != heartbeat.incarnation) {
        // It has not noticed, and would wait for a host that has forgotten it.
        if (std::find(lost_.begin(), lost_.end(), std::pair(from, heartbeat.incarnation)) != lost_.end())
            context_.send(from, Dismiss{heartbeat.incarnation}, Channel::unreliable);
        return;
    }
    observer->heard = context_.now;
    observer->latency.saw(heartbeat.echo, context_.arrived);
    if (!observer->fed || heartbeat.welcomes != observer->welcomes) return;
    observer->welcomes_seen = heartbeat.welcomes;
    observer->awaits_snapshot = false;
    observer->reached = std::clamp(heartbeat.frame, observer->reached, *observer->fed);
}

void Admission::receive(PeerId from, const EvidenceRequest& request) {
    const RemoteObserver* const observer = find(from);
    if (observer == nullptr || context_.courier.backlog(from) > max_evidence_size) return;
    // It could ask about any frame, and so see the present.
    const bool allowed = !is_delayed(*observer) && context_.now >= evidence_at_ && request.frame < context_.vouched;
    if (allowed) evidence_at_ = context_.now + evidence_interval;
    context_.send(from, Evidence{request.view, allowed ? context_.evidence_for_observer(request.frame) : Bytes{}, {}});
}

void Admission::update() {
    context_.stats.spectators = static_cast<std::uint32_t>(observers_.size());
    if (observers_.empty()) return snapshot_.reset();
    std::erase_if(observers_, [&](const RemoteObserver& one) {
        const bool silent = context_.now - one.heard > context_.settings.drop_after;
        if (silent) note_lost(one);
        return one.refused || silent;
    });
    if (snapshot_ && snapshot_->frame <= context_.vouched && context_.now >= snapshot_at_ &&
        std::none_of(observers_.begin(), observers_.end(), [&](auto& one) { return needs_welcome(one); })) {
        snapshot_.reset();
    }
    if (snapshot_ && !snapshot_is_usable()) snapshot_.reset();
    if (snapshot_) pack_snapshot();
    const bool feeding = context_.now >= feed_at_ || context_.finished();
    const bool heartbeat_due = context_.now >= heartbeat_at_;
    if (feeding) feed_at_ = context_.now + feed_interval;
    const bool feeding_delayed = context_.now >= delayed_feed_at_ || context_.finished();
    if (feeding_delayed) delayed_feed_at_ = context_.now + delayed_feed_interval;
    if (heartbeat_due) heartbeat_at_ = context_.now + heartbeat_interval;
    const bool judging = context_.now >= judge_at_;
    if (judging) judge_at_ = context_.now + judging_interval;
    for (RemoteObserver& observer : observers_) {
        if (judging) judge_progress(observer);
        if (needs_welcome(observer) && context_.now >= welcome_at_) welcome(observer);
        if (observer.refused) continue;
        const bool many = observer.fed && *observer.fed + context_.settings.history_frames < context_.vouched;
        if (is_delayed(observer)) {
            // All that is held back goes out at the end, so it is kept in few messages.
            if (feeding_delayed || many) feed(observer, context_.vouched);
            release_held_back(observer);
        } else if (feeding || many) {
            feed(observer, context_.vouched);
        }
        if (heartbeat_due) {
            const Heartbeat heartbeat{
                observer.incarnation, observer.latency.next_sequence(), observer.latency.echo(context_.now), 0, {}};
            context_.send(observer.peer, heartbeat, Channel::unreliable);
        }
    }
}

std::optional<std::vector<const RemoteObserver*>> Admission::ready_to_seat() const {
    const Roster& roster = context_.roster;
    const bool lobby = roster.phase == Phase::lobby;
    if (!lobby && (observers_.empty() || roster.phase != Phase::running || !mesh_.settled())) return std::nullopt;
    if (!lobby && context_.all_frames_run()) return std::nullopt;
    std::vector<const RemoteObserver*> chosen;
    std::size_t taken = context_.seats.size();
    for (const RemoteObserver& observer : observers_) {
        const bool caught_up = is_fed(observer) && observer.welcomes_seen == observer.welcomes &&
                               observer.reached + usual_lag_frames(observer) >= context_.vouched &&
                               context_.courier.backlog(observer.peer) <= max_urgent_size;
        if (observer.seats.empty() || !caught_up) continue;
        if (roster.policy.roster_from_server && !context_.is_listed(observer.peer)) continue;
        chosen.push_back(&observer);
        taken += observer.seats.size();
        // One voter at a time, so that a majority of the new roster always overlaps one of the old.
        if (!lobby) return chosen;
    }
    if (!lobby || taken < context_.settings.players_to_start.value_or(context_.setup.players)) return std::nullopt;
    return chosen;
}

Frame Admission::first_unchecked_frame() const {
    Frame first = std::min(context_.vouched, snapshot_ ? snapshot_->frame : no_limit);
    for (const RemoteObserver& observer : observers_) {
        // One that differs stops just after the bad frame.
        if (observer.fed && !is_delayed(observer))
            first = std::min(first, observer.reached - std::min(observer.reached.value, 1U));
    }
    return first;
}

void Admission::announce(Commit commit, Frame frame) {
    // An observer that needs the state after a desync gets it with a welcome.
    if (commit.verdict) commit.verdict->snapshot = {};
    new_bans_.clear();
    // An observer has yet to learn where the match ends, and would give notice of those who go after that.
    const bool matters = !context_.all_frames_run() || commit.verdict;
    for (RemoteObserver& observer : observers_) {
        feed(observer, frame);
        const bool seated = commit.roster.member(observer.peer) != nullptr;
        if (observer.fed && !observer.refused && (matters || seated)) show(observer, commit);
    }
    std::erase_if(observers_, [&](const RemoteObserver& observer) {
        const Member* const seated = commit.roster.member(observer.peer);
        return seated != nullptr && seated->incarnation == observer.incarnation;
    });
    // One that is barred by this very roster may be asking already. It is refused when it asks again.
    for (const Ban& known : commit.roster.bans) {
        if (known.barred) remove(known.peer);
    }
}

void Admission::close() {
    for (RemoteObserver& observer : observers_) {
        if (observer.awaits_snapshot && context_.courier.backlog(observer.peer) > max_parting_snapshot_size) {
            context_.courier.cancel(observer.peer);
            if (context_.finished()) refuse(observer, "the match ended before its state had arrived");
        } else {
            feed(observer, context_.vouched);
            release_held_back(observer);
        }
        context_.send(observer.peer, Leave{context_.incarnation, context_.vouched});
    }
    observers_.clear();
    snapshot_.reset();
    feed_frames_ = {};
}

}  // namespace lockstow::net
