#include <lockstow/net/detail/transfer/admission.hpp>

namespace lockstow::net {

namespace {

using namespace std::chrono_literals;

// Observers set the host to work, so there is a least time between any two of each kind of job.
constexpr Time snapshot_interval = 1s;
constexpr Time evidence_interval = 100ms;
constexpr Time incarnation_interval = 500ms;
constexpr Time feed_interval = 45ms;
constexpr std::size_t snapshot_bytes_a_microsecond = 8;

constexpr std::size_t least_compressed_an_update = std::size_t{512} << 10U;
constexpr std::size_t max_feed_size = std::size_t{1} << 16U;

}  // namespace

RemoteObserver* Admission::find(PeerId peer) {
    const auto found = std::find_if(observers_.begin(), observers_.end(), [&](auto& one) { return one.peer == peer; });
    return found == observers_.end() ? nullptr : &*found;
}

void Admission::remove(PeerId peer) {
    std::erase_if(observers_, [&](const RemoteObserver& one) { return one.peer == peer; });
}

void Admission::ban(const Ban& added) {
    if (find(added.peer) != nullptr) context_.send(added.peer, Refused{dismissal_text(LeaveReason::sent_away)});
    remove(added.peer);
    const std::vector<Seat>& seats = context_.roster.seats;
    const auto owned = [&](const Seat& seat) { return seat.owner == added.peer; };
    if (added.barred || std::any_of(seats.begin(), seats.end(), owned)) new_bans_.push_back(added);
}

void Admission::receive(PeerId from, const AskSetup& question) {
    if (!context_.is_host() || question.past_match == context_.match) return;
    if (const Status same = compare_protocols(question.protocol); !same) {
        return context_.send(from, Refused{same.error().message});
    }
    context_.send(from, TellSetup{{context_.setup.players, context_.setup.seed, {}, context_.setup.settings}});
}

void Admission::receive(PeerId from, const Hello& hello) {
    if (!context_.is_host()) return;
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
    if (observer == nullptr || observer->incarnation != heartbeat.incarnation) return;
    observer->heard = context_.now;
    observer->latency.saw(heartbeat.echo, context_.arrived);
    if (!observer->fed || heartbeat.welcomes != observer->welcomes) return;
    observer->welcomes_seen = heartbeat.welcomes;
    observer->reached = std::clamp(heartbeat.frame, observer->reached, *observer->fed);
}

void Admission::receive(PeerId from, const EvidenceRequest& request) {
    const RemoteObserver* const observer = find(from);
    if (observer == nullptr) return;
    // It could ask about any frame, and so see the present.
    const bool allowed = !is_delayed(*observer) && context_.now >= evidence_at_ && request.frame < context_.vouched;
    if (allowed) evidence_at_ = context_.now + evidence_interval;
    context_.send(from, Evidence{request.view, allowed ? context_.evidence_for_observer(request.frame) : Bytes{}, {}});
}

void Admission::update() {
    context_.stats.spectators = static_cast<std::uint32_t>(observers_.size());
    if (observers_.empty()) return snapshot_.reset();
    std::erase_if(observers_, [&](const RemoteObserver& one) {
        return one.refused || context_.now - one.heard > context_.settings.drop_after;
    });
    if (snapshot_ && snapshot_->frame <= context_.vouched && context_.now >= snapshot_at_ &&
        std::none_of(observers_.begin(), observers_.end(), [&](auto& one) { return needs_welcome(one); })) {
        snapshot_.reset();
    }
    if (snapshot_) compress_snapshot();
    const bool feeding = context_.now >= feed_at_ || context_.finished();
    const bool heartbeat_due = context_.now >= heartbeat_at_;
    if (feeding) feed_at_ = context_.now + feed_interval;
    const bool feeding_delayed = context_.now >= delayed_feed_at_ || context_.finished();
    if (feeding_delayed) delayed_feed_at_ = context_.now + delayed_feed_interval;
    if (heartbeat_due) heartbeat_at_ = context_.now + heartbeat_interval;
    for (RemoteObserver& observer : observers_) {
        if (needs_welcome(observer) && context_.now >= welcome_at_) welcome(observer);
        if (is_delayed(observer)) {
            // All that is held back goes out at the end, so it is kept in few messages.
            const bool many = observer.fed && *observer.fed + context_.settings.history_frames < context_.vouched;
            if (feeding_delayed || many) feed(observer, context_.vouched);
            release_held_back(observer);
        } else if (feeding) {
            feed(observer, context_.vouched);
        }
        if (heartbeat_due) {
            const Heartbeat heartbeat{
                observer.incarnation, observer.latency.next_sequence(), observer.latency.echo(context_.now), 0, {}};
            context_.send(observer.peer, heartbeat, Channel::unreliable);
        }
    }
}

// An observer that falls out of the log starts again from a snapshot, but not before it has taken in its last one.
bool Admission::needs_welcome(const RemoteObserver& observer) const {
    return !observer.fed || (*observer.fed < context_.timeline.oldest() && observer.welcomes_seen == observer.welcomes);
}

// However fast frames pass, the work is done while the snapshot is still young enough to use.
void Admission::compress_snapshot() {
    const Frame confirmed = context_.timeline.confirmed();
    const std::uint32_t age =
        std::min(confirmed - std::min(snapshot_->frame, confirmed), context_.settings.history_frames);
    snapshot_->compressor.advance(least_compressed_an_update, 200 * age / context_.settings.history_frames);
    snapshot_->too_large |= snapshot_->compressor.compressed().size() > max_compressed_snapshot_size;
}

const Admission::Snapshot* Admission::offer_snapshot() {
    Timeline& timeline = context_.timeline;
    // A resynchronisation may have replaced the state that it was taken of.
    if (!snapshot_ || snapshot_->frame < timeline.oldest() || snapshot_->frame > timeline.confirmed() ||
        snapshot_->running_hash != timeline.running_hash(snapshot_->frame) ||
        snapshot_->frame + context_.settings.history_frames < context_.vouched) {
        if (context_.now < snapshot_at_) return nullptr;
        snapshot_at_ = context_.now + snapshot_interval;
        Bytes state = timeline.snapshot();
        const bool too_large = state.size() > max_snapshot_size;
        snapshot_ = {timeline.confirmed(), timeline.running_hash(timeline.confirmed()), too_large,
                     GradualCompressor(too_large ? Bytes() : std::move(state))};
        compress_snapshot();
    }
    return snapshot_->compressor.done() && snapshot_->frame <= context_.vouched ? &*snapshot_ : nullptr;
}

void Admission::welcome(RemoteObserver& observer) {
    // A roster that only this host has could be lost with it, and a returning player goes by what it says.
    const Phase phase = context_.roster.phase;
    if (!mesh_.settled() || phase == Phase::desync_search || phase == Phase::stopped) return;
    Timeline& timeline = context_.timeline;
    Welcome welcome{observer.incarnation, context_.roster, observer.own_frame, 0, {}, {}};
    const bool resumes = !observer.fed && observer.own_frame >= timeline.oldest() &&
                         observer.own_frame <= context_.vouched &&
                         timeline.running_hash(observer.own_frame) == observer.own_running_hash;
    if (!resumes) {
        const Snapshot* const snapshot = offer_snapshot();
        if (snapshot == nullptr) return;
        if (snapshot->too_large) {
            observer.refused = true;
            return context_.send(observer.peer,
                                 Refused{"the match's state is too large to send: over 512 MiB, or 63 MiB packed"});
        }
        welcome.frame = snapshot->frame;
        welcome.snapshot = to_bytes(snapshot->compressor.compressed());
    }
    welcome.match = context_.match;
    welcome.result = timeline.result_before(welcome.frame);
    welcome.running_hash = timeline.running_hash(welcome.frame);
    for (Player seat; seat.value < context_.setup.players && welcome.frame.value != 0; ++seat.value) {
        welcome.before.push_back(timeline.inputs().run(seat, welcome.frame - 1, welcome.frame));
    }
    observer.fed = observer.reached = welcome.frame;
    ++observer.welcomes;
    welcome_at_ = context_.now + Time(1 + welcome.snapshot.size() / snapshot_bytes_a_microsecond);
    show(observer, Message(std::move(welcome)));
}

void Admission::show(RemoteObserver& observer, ByteSpan message) {
    if (!is_delayed(observer)) return context_.send(observer.peer, Channel::reliable, message);
    observer.held_back.push(message,
                            context_.now + std::chrono::seconds(context_.roster.policy.spectator_delay_seconds));
}

// Once the match is over nothing is secret, and the host may leave before the delay has passed.
void Admission::release_held_back(RemoteObserver& observer) {
    const bool over = context_.finished() || context_.roster.phase == Phase::stopped;
    while (const std::optional<ByteSpan> message = observer.held_back.pop(over ? Time::max() : context_.now)) {
        context_.send(observer.peer, Channel::reliable, *message);
    }
}

void Admission::feed(RemoteObserver& observer, Frame last) {
    const Timeline& timeline = context_.timeline;
    if (!observer.fed || *observer.fed < timeline.oldest()) return;
    if (!is_delayed(observer)) last = std::min(last, observer.reached + 4 * context_.settings.history_frames);
    while (*observer.fed < last) {
        if (feed_frames_ != std::pair(*observer.fed, last)) {
            feed_.clear();
            feed_.raw(feed_tag);
            encode(feed_, *observer.fed);
            Frame frame = *observer.fed;
            for (; frame < last && feed_.size() < max_feed_size; ++frame) {
                feed_.raw(static_cast<std::uint32_t>(timeline.running_hash(frame + 1)));
                for (Player seat; seat.value < context_.setup.players; ++seat.value) {
                    write_input(feed_, timeline.inputs().at(seat, frame));
                }
            }
            feed_frames_ = {*observer.fed, frame};
        }
        show(observer, feed_.span());
        observer.fed = feed_frames_.second;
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
        const bool caught_up = observer.fed && observer.welcomes_seen == observer.welcomes &&
                               *observer.fed >= context_.timeline.oldest() &&
                               observer.reached + context_.settings.history_frames >= context_.vouched;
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

void Admission::announce(const Message& commit, Frame frame) {
    new_bans_.clear();
    // An observer has yet to learn where the match ends, and would give notice of those who go after that.
    const bool matters = !context_.all_frames_run() || std::get<Commit>(commit).verdict;
    for (RemoteObserver& observer : observers_) {
        feed(observer, frame);
        const bool seated = std::get<Commit>(commit).roster.member(observer.peer) != nullptr;
        if (observer.fed && (matters || seated)) show(observer, commit);
    }
    std::erase_if(observers_, [&](const RemoteObserver& observer) {
        const Member* const seated = std::get<Commit>(commit).roster.member(observer.peer);
        return seated != nullptr && seated->incarnation == observer.incarnation;
    });
    // One that is barred by this very roster may be asking already. It is refused when it asks again.
    for (const Ban& known : std::get<Commit>(commit).roster.bans) {
        if (known.barred) remove(known.peer);
    }
}

void Admission::close() {
    for (RemoteObserver& observer : observers_) {
        feed(observer, context_.vouched);
        release_held_back(observer);
        context_.send(observer.peer, Leave{context_.incarnation, context_.vouched});
    }
    observers_.clear();
    snapshot_.reset();
    feed_frames_ = {};
}

}  // namespace lockstow::net
