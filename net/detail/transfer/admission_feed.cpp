#include <lockstow/net/detail/transfer/admission.hpp>

// How the host brings an observer up to date, and keeps it so.

namespace lockstow::net {

namespace {

using namespace std::chrono_literals;

constexpr Time snapshot_interval = 1s;

/// For players, and as many again for spectators. More would only make each slower, and its snapshot older.
constexpr std::ptrdiff_t max_snapshots_travelling = 4;
/// What may wait for one observer: its snapshot, and the frames since.
constexpr std::size_t max_observer_backlog = max_message_size + (std::size_t{32} << 20U);
constexpr std::size_t max_feed_size = std::size_t{1} << 16U;

}  // namespace

// An observer that falls out of the log starts again from a snapshot, but not before it has taken in its last one.
bool Admission::needs_welcome(const RemoteObserver& observer) const {
    if (observer.refused || !observer.fed) return !observer.refused;
    return !is_fed(observer) && observer.welcomes_seen == observer.welcomes;
}

bool Admission::has_room_for_snapshot(const RemoteObserver& observer) const {
    return std::count_if(observers_.begin(), observers_.end(), [&](const RemoteObserver& other) {
               return other.awaits_snapshot && other.seats.empty() == observer.seats.empty() &&
                      context_.courier.is_moving(other.peer);
           }) < max_snapshots_travelling;
}

void Admission::refuse(RemoteObserver& observer, const char* reason) {
    observer.refused = true;
    context_.courier.cancel(observer.peer);
    context_.send(observer.peer, Refused{reason});
}

std::uint32_t Admission::usual_lag_frames(const RemoteObserver& observer) const {
    const Time round_trip = std::min<Time>(observer.latency.round_trip(), 1s);
    return std::max(context_.settings.history_frames, context_.frames_in(round_trip + 2 * heartbeat_interval));
}

void Admission::judge_progress(RemoteObserver& observer) {
    const Courier& courier = context_.courier;
    if (courier.is_stuck(observer.peer)) {
        return refuse(observer, "the host's long packets do not get through to this peer");
    }
    if (courier.backlog(observer.peer) > max_observer_backlog) {
        return refuse(observer, "the link to the host is too slow to catch up with the match");
    }
    if (!is_fed(observer) || observer.welcomes_seen != observer.welcomes || is_delayed(observer)) return;
    const bool watching = observer.seats.empty();
    const std::uint32_t lag = context_.vouched - std::min(observer.reached, context_.vouched);
    const bool nearer = lag < observer.lag_frames || lag <= (watching ? 4 : 1) * usual_lag_frames(observer);
    observer.lag_frames = nearer ? lag : observer.lag_frames;
    observer.times_no_nearer = nearer ? 0 : observer.times_no_nearer + 1;
    if (watching) {
        observer.left_behind = observer.times_no_nearer >= 3;
    } else if (observer.times_no_nearer * judging_interval > 3 * context_.settings.drop_after) {
        refuse(observer, "this machine or its link is too slow to catch up with the match");
    }
}

// However fast frames pass, the work is done within `history_frames` of them, while the snapshot is young enough to
// use.
void Admission::pack_snapshot() {
    const Timeline& timeline = context_.timeline;
    const std::uint32_t history = context_.settings.history_frames;
    StatePacker& packer = snapshot_->packer;
    const std::uint32_t passed = timeline.confirmed() - std::exchange(snapshot_->paced_to, timeline.confirmed());
    const bool frame_is_leaving = packer.needs_history() && 4 * (timeline.frame() - snapshot_->frame) > 3 * history;
    WorkBudget budget(std::max(WorkBudget::an_update, packer.whole_cost() * passed / (frame_is_leaving ? 1 : history)));
    packer.advance(budget);
}

// A resynchronisation may have replaced the state that it was taken of.
bool Admission::snapshot_is_usable() const {
    const Timeline& timeline = context_.timeline;
    return snapshot_->frame >= timeline.oldest() && snapshot_->paced_to <= timeline.confirmed() &&
           snapshot_->running_hash == timeline.running_hash(snapshot_->frame) && !snapshot_->packer.lost() &&
           snapshot_->frame + 2 * context_.settings.history_frames >= context_.vouched;
}

const Admission::Snapshot* Admission::offer_snapshot() {
    const Timeline& timeline = context_.timeline;
    if (!snapshot_) {
        if (context_.now < snapshot_at_) return nullptr;
        snapshot_at_ = context_.now + snapshot_interval;
        snapshot_.emplace(context_.game.store(), timeline.confirmed(), timeline.running_hash(timeline.confirmed()));
        pack_snapshot();
    }
    const bool ready = snapshot_->packer.done() && !snapshot_->packer.lost() && snapshot_->frame <= context_.vouched;
    return ready ? &*snapshot_ : nullptr;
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
        const Snapshot* const snapshot = has_room_for_snapshot(observer) ? offer_snapshot() : nullptr;
        if (snapshot == nullptr) return;
        if (snapshot->packer.packed().empty()) {
            return refuse(observer, "the match's state is too large to send: over 512 MiB, or 63 MiB packed");
        }
        welcome.frame = snapshot->frame;
        welcome.snapshot = snapshot->packer.packed();
    }
    welcome.match = context_.match;
    welcome.result = timeline.result_before(welcome.frame);
    welcome.running_hash = timeline.running_hash(welcome.frame);
    for (Player seat; seat.value < context_.setup.players && welcome.frame.value != 0; ++seat.value) {
        welcome.before.push_back(timeline.inputs().run(seat, welcome.frame - 1, welcome.frame));
    }
    observer.fed = observer.reached = welcome.frame;
    ++observer.welcomes;
    observer.awaits_snapshot = !resumes;
    observer.left_behind = false;
    observer.lag_frames = UINT32_MAX;
    welcome_at_ = context_.now + Time(1);
    if (!is_delayed(observer)) return context_.send(observer.peer, std::move(welcome));
    observer.held_welcomes.push_back(std::move(welcome));
    show(observer, ByteSpan());
}

void Admission::show(RemoteObserver& observer, ByteSpan message) {
    if (!is_delayed(observer)) return context_.courier.send(observer.peer, Channel::reliable, message);
    observer.held_back.push(message,
                            context_.now + std::chrono::seconds(context_.roster.policy.spectator_delay_seconds));
}

// Once the match is over nothing is secret, and the host may leave before the delay has passed.
void Admission::release_held_back(RemoteObserver& observer) {
    const bool over = context_.finished() || context_.roster.phase == Phase::stopped;
    while (const std::optional<ByteSpan> message = observer.held_back.pop(over ? Time::max() : context_.now)) {
        if (message->empty()) {
            context_.send(observer.peer, std::move(observer.held_welcomes.front()));
            observer.held_welcomes.erase(observer.held_welcomes.begin());
        } else {
            context_.courier.send(observer.peer, Channel::reliable, *message);
        }
    }
}

void Admission::feed(RemoteObserver& observer, Frame last) {
    const Timeline& timeline = context_.timeline;
    if (!is_fed(observer)) return;
    while (*observer.fed < last) {
        if (feed_frames_ != std::pair(*observer.fed, last)) {
            feed_.clear();
            feed_.raw(feed_tag);
            encode(feed_, *observer.fed);
            Frame frame = *observer.fed;
            const Frame end = std::min(last, frame + context_.settings.history_frames);
            for (; frame < end && feed_.size() < max_feed_size; ++frame) {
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

}  // namespace lockstow::net
