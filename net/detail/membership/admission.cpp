#include <lockstow/net/detail/membership/admission.hpp>

namespace lockstow::net {

namespace {

using namespace std::chrono_literals;

// Guests set the host to work, so there is a least time between any two of each kind of job.
constexpr Time snapshot_interval = 1s;
constexpr Time evidence_interval = 100ms;
constexpr Time visit_interval = 500ms;
constexpr Time feed_interval = 45ms;
constexpr std::size_t snapshot_bytes_a_microsecond = 8;

constexpr std::size_t least_packed_an_update = std::size_t{512} << 10U;
constexpr std::size_t max_feed_size = std::size_t{1} << 16U;

Status compare_protocols(std::uint32_t guest) {
    if (guest == protocol_version) return {};
    return Error{"the protocol differs: the host has " + std::to_string(protocol_version) + ", you have " +
                 std::to_string(guest)};
}

}  // namespace

Visitor* Admission::find(PeerId peer) {
    const auto found = std::find_if(visitors_.begin(), visitors_.end(), [&](auto& one) { return one.peer == peer; });
    return found == visitors_.end() ? nullptr : &*found;
}

void Admission::remove(PeerId peer, const char* reason) {
    if (std::erase_if(visitors_, [&](const Visitor& one) { return one.peer == peer; }) != 0 && reason != nullptr) {
        node_.send(peer, Refused{reason});
    }
}

void Admission::receive(PeerId from, const AskSetup& question) {
    if (!node_.is_host()) return;
    if (const Status same = compare_protocols(question.protocol); !same) {
        return node_.send(from, Refused{same.error().message});
    }
    node_.send(from, TellSetup{{node_.setup.players, node_.setup.seed, {}, node_.setup.settings}});
}

void Admission::receive(PeerId from, const Hello& hello) {
    if (Link* const link = mesh_.find(from)) {
        if (link->member.visit == hello.visit) return;
        if (link->exit == Exit::none && (node_.is_host() || link->rank == 0)) link->exit = Exit::restarted;
    }
    if (!node_.is_host()) return;
    if (Visitor* const known = find(from)) {
        known->heard = node_.now;
        if (known->visit == hello.visit || node_.now - known->arrived < visit_interval) return;
        remove(from);
    }
    // The server's word may come after the player's, who keeps asking.
    if (node_.roster.policy.roster_from_server && hello.seats != 0 && !node_.is_listed(from)) return;

    Result<std::vector<Player>> seats = find_place(from, hello);
    if (!seats) return node_.send(from, Refused{seats.error().message});
    Visitor& visitor = visitors_.emplace_back(Visitor{from, hello.visit, std::move(*seats), hello.frame, hello.chain});
    visitor.arrived = visitor.heard = node_.now;
}

Result<std::vector<Player>> Admission::find_place(PeerId peer, const Hello& hello) const {
    if (const Status same = compare_protocols(hello.protocol); !same) return same.error();
    if (const Status same = compare_terms(node_.terms, hello.terms); !same) return same.error();
    if (node_.roster.phase == Phase::stopped) return Error{"the match has stopped on a desync"};

    Mask promised = 0;
    std::size_t spectators = 0;
    for (const Visitor& visitor : visitors_) {
        spectators += visitor.seats.empty() ? 1U : 0U;
        for (const Player seat : visitor.seats) promised |= bit(seat.value);
    }
    if (hello.seats == 0 && spectators >= node_.roster.policy.max_spectators) {
        return Error{"the match is full: it has no room for another spectator"};
    }
    std::vector<Player> seats;
    for (const bool own : {true, false}) {
        for (Player player; player.value < node_.setup.players && seats.size() < hello.seats; ++player.value) {
            const Seat& seat = node_.roster.seats[player.value];
            const bool fits = own ? seat.owner == peer : seat.owner != peer && !seat.occupied && !seat.reserved;
            if (fits && (promised & bit(player.value)) == 0) seats.push_back(player);
        }
    }
    if (seats.size() == hello.seats) return seats;
    const std::vector<Seat>& all = node_.roster.seats;
    const bool kept = std::any_of(all.begin(), all.end(), [](const Seat& seat) { return seat.reserved; });
    return Error{kept ? "the match is full: a dropped player's seat is kept for them" : "the match is full"};
}

void Admission::receive(PeerId from, const Beat& beat) {
    Visitor* const visitor = find(from);
    if (visitor == nullptr || visitor->visit != beat.visit) return;
    visitor->heard = node_.now;
    visitor->gauge.saw(beat.echo, node_.now);
    if (!visitor->fed || beat.welcomes != visitor->welcomes) return;
    visitor->welcomes_seen = beat.welcomes;
    visitor->reached = std::clamp(beat.frame, visitor->reached, *visitor->fed);
}

void Admission::receive(PeerId from, const EvidenceRequest& summons) {
    if (find(from) == nullptr) return;
    const bool allowed = node_.now >= evidence_at_ && summons.frame < node_.vouched;
    if (allowed) evidence_at_ = node_.now + evidence_interval;
    node_.send(from, Evidence{summons.view, allowed ? node_.packed_evidence(summons.frame) : Bytes{}, {}});
}

void Admission::update() {
    node_.stats.spectators = static_cast<std::uint32_t>(visitors_.size());
    if (visitors_.empty()) return snapshot_.reset();
    std::erase_if(visitors_,
                  [&](const Visitor& one) { return one.refused || node_.now - one.heard > node_.settings.drop_after; });
    if (snapshot_ && snapshot_->frame <= node_.vouched && node_.now >= snapshot_at_ &&
        std::none_of(visitors_.begin(), visitors_.end(), [&](auto& one) { return needs_welcome(one); })) {
        snapshot_.reset();
    }
    if (snapshot_) pack_snapshot();
    const bool feeding = node_.now >= feed_at_;
    const bool beating = node_.now >= beat_at_;
    if (feeding) feed_at_ = node_.now + feed_interval;
    if (beating) beat_at_ = node_.now + beat_interval;
    for (Visitor& visitor : visitors_) {
        if (needs_welcome(visitor) && node_.now >= welcome_at_) welcome(visitor);
        if (feeding) feed(visitor, node_.vouched);
        if (beating) {
            const Beat beat{visitor.visit, visitor.gauge.next_sequence(), visitor.gauge.echo(node_.now), 0, {}};
            node_.send(visitor.peer, beat, Channel::unreliable);
        }
    }
}

// A guest that falls out of the log starts again from a snapshot, but not before it has taken in its last one.
bool Admission::needs_welcome(const Visitor& visitor) const {
    return !visitor.fed || (*visitor.fed < node_.timeline.oldest() && visitor.welcomes_seen == visitor.welcomes);
}

// However fast frames pass, the work is done while the snapshot is still young enough to use.
void Admission::pack_snapshot() {
    const std::uint32_t age = std::min(node_.timeline.confirmed() - snapshot_->frame, node_.settings.history_frames);
    snapshot_->packer.advance(least_packed_an_update, 200 * age / node_.settings.history_frames);
    snapshot_->too_large |= snapshot_->packer.packed().size() > max_packed_snapshot_size;
}

const Admission::Snapshot* Admission::offer_snapshot() {
    Timeline& timeline = node_.timeline;
    if (!snapshot_ || snapshot_->frame < timeline.oldest() ||
        snapshot_->frame + node_.settings.history_frames < node_.vouched) {
        if (node_.now < snapshot_at_) return nullptr;
        snapshot_at_ = node_.now + snapshot_interval;
        Bytes state = timeline.snapshot();
        const bool too_large = state.size() > max_snapshot_size;
        snapshot_ = {timeline.confirmed(), too_large, Packer(too_large ? Bytes() : std::move(state))};
        pack_snapshot();
    }
    return snapshot_->packer.done() && snapshot_->frame <= node_.vouched ? &*snapshot_ : nullptr;
}

void Admission::welcome(Visitor& visitor) {
    // A roster that only this host has could be lost with it, and a returning player goes by what it says.
    const Phase phase = node_.roster.phase;
    if (!mesh_.settled() || phase == Phase::inquiry || phase == Phase::stopped) return;
    Timeline& timeline = node_.timeline;
    Welcome welcome{visitor.visit, node_.roster, visitor.own_frame, 0, {}, {}};
    const bool resumes = !visitor.fed && visitor.own_frame >= timeline.oldest() && visitor.own_frame <= node_.vouched &&
                         timeline.chain(visitor.own_frame) == visitor.own_chain;
    if (!resumes) {
        const Snapshot* const snapshot = offer_snapshot();
        if (snapshot == nullptr) return;
        if (snapshot->too_large) {
            visitor.refused = true;
            return node_.send(visitor.peer,
                              Refused{"the match's state is too large to send: over 512 MiB, or 63 MiB packed"});
        }
        welcome.frame = snapshot->frame;
        welcome.snapshot = to_bytes(snapshot->packer.packed());
    }
    welcome.chain = timeline.chain(welcome.frame);
    for (Player seat; seat.value < node_.setup.players && welcome.frame.value != 0; ++seat.value) {
        welcome.before.push_back(timeline.inputs().run(seat, welcome.frame - 1, welcome.frame));
    }
    visitor.fed = visitor.reached = welcome.frame;
    ++visitor.welcomes;
    welcome_at_ = node_.now + Time(1 + welcome.snapshot.size() / snapshot_bytes_a_microsecond);
    node_.send(visitor.peer, std::move(welcome));
}

void Admission::feed(Visitor& visitor, Frame last) {
    const Timeline& timeline = node_.timeline;
    if (!visitor.fed || *visitor.fed < timeline.oldest()) return;
    last = std::min(last, visitor.reached + 4 * node_.settings.history_frames);
    while (*visitor.fed < last) {
        if (feed_frames_ != std::pair(*visitor.fed, last)) {
            feed_.clear();
            feed_.raw(feed_tag);
            encode(feed_, *visitor.fed);
            Frame frame = *visitor.fed;
            for (; frame < last && feed_.size() < max_feed_size; ++frame) {
                feed_.raw(static_cast<std::uint32_t>(timeline.chain(frame + 1)));
                for (Player seat; seat.value < node_.setup.players; ++seat.value) {
                    write_input(feed_, timeline.inputs().at(seat, frame));
                }
            }
            feed_frames_ = {*visitor.fed, frame};
        }
        node_.send(visitor.peer, Channel::reliable, feed_.span());
        visitor.fed = feed_frames_.second;
    }
}

std::optional<std::vector<const Visitor*>> Admission::ready() const {
    const Roster& roster = node_.roster;
    const bool lobby = roster.phase == Phase::lobby;
    if (!lobby && (visitors_.empty() || roster.phase != Phase::running || !mesh_.settled())) return std::nullopt;
    std::vector<const Visitor*> chosen;
    std::size_t taken = node_.seats.size();
    for (const Visitor& visitor : visitors_) {
        const bool caught_up = visitor.fed && visitor.welcomes_seen == visitor.welcomes &&
                               *visitor.fed >= node_.timeline.oldest() &&
                               visitor.reached + node_.settings.history_frames >= node_.vouched;
        if (visitor.seats.empty() || !caught_up) continue;
        if (roster.policy.roster_from_server && !node_.is_listed(visitor.peer)) continue;
        chosen.push_back(&visitor);
        taken += visitor.seats.size();
        // One voter at a time, so that a majority of the new roster always overlaps one of the old.
        if (!lobby) return chosen;
    }
    if (!lobby || taken < node_.settings.players_to_start.value_or(node_.setup.players)) return std::nullopt;
    return chosen;
}

void Admission::announce(const Message& commit, Frame frame) {
    for (Visitor& visitor : visitors_) {
        feed(visitor, frame);
        if (visitor.fed) node_.send(visitor.peer, commit);
    }
    std::erase_if(visitors_, [&](const Visitor& visitor) {
        const Member* const seated = std::get<Commit>(commit).roster.member(visitor.peer);
        return seated != nullptr && seated->visit == visitor.visit;
    });
}

void Admission::close() {
    for (Visitor& visitor : visitors_) {
        feed(visitor, node_.vouched);
        node_.send(visitor.peer, Leave{node_.visit, node_.vouched});
    }
    visitors_.clear();
    snapshot_.reset();
    feed_frames_ = {};
}

}  // namespace lockstow::net
