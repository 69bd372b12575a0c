#include <lockstow/net/detail/lobby/lobby_host.hpp>

namespace lockstow::net::lobby {

namespace {

constexpr Time publish_interval = std::chrono::milliseconds(100);
constexpr Time ping_interval = std::chrono::milliseconds(250);
constexpr std::size_t setup_bytes_a_microsecond = 8;
/// A guest that keeps to its own limits sends about half as many.
constexpr std::int64_t requests_a_second = 64;

}  // namespace

Host::Visitor* Host::find(PeerId peer) {
    const auto found =
        std::find_if(visitors_.begin(), visitors_.end(), [&](const Visitor& one) { return one.entry.peer == peer; });
    return found == visitors_.end() ? nullptr : &*found;
}

Mask Host::taken_seats() const {
    Mask taken = 0;
    for (const Visitor& visitor : visitors_) taken |= visitor.entry.seats;
    return taken;
}

void Host::to_all(const ToGuest& message) {
    for (const Visitor& visitor : visitors_) outbox_.to_guest(visitor.entry.peer, message);
}

void Host::update() {
    for (std::size_t index = visitors_.size(); index-- > 1;) {
        const Visitor& visitor = visitors_[index];
        if (now_ - visitor.heard > settings_.drop_after)
            remove(visitor.entry.peer, "the host heard nothing for too long");
        else if (outbox_.courier.is_stuck(visitor.entry.peer) ||
                 outbox_.courier.backlog(visitor.entry.peer) > max_message_size)
            remove(visitor.entry.peer, "the setup does not get through to this peer");
    }
    if (now_ >= publish_at_) publish();
    if (now_ < ping_at_) return;
    ping_at_ = now_ + ping_interval;
    Ping ping{now_.count(), {}};
    for (const Visitor& visitor : visitors_) {
        ping.round_trips.emplace_back(visitor.entry.peer, static_cast<std::uint32_t>(visitor.round_trip.count()));
    }
    to_all(ping);
}

void Host::publish() {
    if (!std::exchange(changed_, false)) return;
    publish_at_ = now_ + publish_interval;
    PeerList list{proposal_, {}};
    for (const Visitor& visitor : visitors_) list.entries.push_back(visitor.entry);
    to_all(list);
}

void Host::receive(PeerId from, ToHost message) {
    Visitor* const visitor = find(from);
    if (visitor != nullptr) {
        visitor->heard = now_;
        if (from != outbox_.transport.self() && !visitor->requests.allows(now_)) {
            return remove(from, "this peer has sent too much", true);
        }
    }
    std::visit(
        [&]<class Body>(Body& body) {
            if constexpr (std::is_same_v<Body, Join>) {
                if (visitor == nullptr || visitor->visit != body.visit) admit(from, std::move(body));
            } else if (visitor != nullptr) {
                take(*visitor, body);
            }
        },
        message);
}

Status Host::check_welcome(PeerId peer, const Join& join) {
    if (Status same = compare_protocols(join.protocol); !same) return same;
    if (is_barred(peer)) return Error{"the host has sent this peer away", ErrorCode::refused};
    if (find(peer) == nullptr && visitors_.size() >= settings_.max_peers) {
        return Error{"the lobby is full", ErrorCode::refused};
    }
    return {};
}

void Host::admit(PeerId peer, Join join) {
    if (const Status welcome = check_welcome(peer, join); !welcome) {
        return outbox_.to_guest(peer, Dismissed{join.visit, true, welcome.error().message});
    }
    // Each arrival sets the host to work. One that is passed over asks again.
    if (now_ < admit_at_ || !arrivals_.allows(now_)) return;

    Visitor* visitor = find(peer);
    if (visitor == nullptr) {
        Mask seats = 0;
        for (std::size_t seat = 0; seat < next_.setup.players && std::popcount(seats) < join.seats; ++seat) {
            seats |= bit(seat) & ~taken_seats();
        }
        // After an outage, all that a guest sent meanwhile comes at once.
        const RateLimit requests(requests_a_second * (2 + settings_.drop_after.count() / 1000), requests_a_second);
        visitor = &visitors_.emplace_back(
            Visitor{{peer, {}, std::popcount(seats) == join.seats ? seats : 0, false, {}}, 0, 0, now_, {}, requests});
    }
    visitor->entry.name = std::move(join.name);
    visitor->entry.ready = false;
    visitor->visit = join.visit;
    visitor->content = join.content;
    outbox_.courier.cancel(peer);
    outbox_.to_guest(peer, Admitted{join.visit});
    outbox_.to_guest(peer, setup_for(*visitor, next_));
    changed_ = true;
    publish();
    if (running_) invite(*visitor);
}

SentSetup Host::setup_for(Visitor& visitor, const HashedSetup& hashed) {
    const MatchSetup& setup = hashed.setup;
    const bool same = std::exchange(visitor.content, hashed.content) == hashed.content;
    SentSetup sent{{setup.players, setup.seed, same ? "" : setup.content, setup.settings}, same};
    const std::size_t size = sent.setup.content.size() + sent.setup.settings.size();
    if (size > max_small_message_size) admit_at_ = std::max(admit_at_, now_) + Time(size / setup_bytes_a_microsecond);
    return sent;
}

void Host::remove(PeerId peer, const std::string& why, bool refused) {
    const Visitor* const visitor = find(peer);
    if (visitor == nullptr || peer == outbox_.transport.self()) return;
    outbox_.courier.cancel(peer);
    outbox_.to_guest(peer, Dismissed{visitor->visit, refused, why});
    visitors_.erase(visitors_.begin() + (visitor - visitors_.data()));
    changed_ = true;
    publish();
    own_.lose_in_matches(peer, why);
    call_off_if_awaited(peer);
}

void Host::bar(PeerId peer) {
    barred_.push_back(peer);
    remove(peer, "the host has sent this peer away", true);
}

bool Host::is_barred(PeerId peer) const { return std::find(barred_.begin(), barred_.end(), peer) != barred_.end(); }

void Host::close() {
    for (const Visitor& visitor : std::exchange(visitors_, {})) {
        outbox_.courier.cancel(visitor.entry.peer);
        outbox_.to_guest(visitor.entry.peer, Dismissed{visitor.visit, false, "the host has closed the lobby"});
    }
}

void Host::take(Visitor& from, Wish& wish) {
    Entry& entry = from.entry;
    changed_ = true;
    if (wish.choice) entry.choice = std::move(*wish.choice);
    if (wish.seats) {
        entry.ready = false;
        const Mask open = (all_seats() & ~taken_seats()) | entry.seats;
        if ((*wish.seats & ~open) != 0) return outbox_.to_guest(entry.peer, SeatsRefused{*wish.seats});
        entry.seats = *wish.seats;
    }
    if (wish.ready) entry.ready = *wish.ready && wish.proposal == proposal_;
}

void Host::take(const Visitor& from, Said& said) {
    const PeerId to = std::exchange(said.peer, from.entry.peer);
    if (!to) return to_all(said);
    if (find(to) != nullptr) outbox_.to_guest(to, said);
}

void Host::take(Visitor& from, const Pong& pong) {
    if (Time(pong.clock) > now_ || Time(pong.clock) < now_ - settings_.drop_after) return;
    const Time sample = now_ - Time(pong.clock);
    from.round_trip += from.round_trip == Time{} ? sample : (sample - from.round_trip) / 4;
}

void Host::take(const Visitor& from, const Goodbye& goodbye) {
    if (goodbye.visit == from.visit) remove(from.entry.peer, "it has left the lobby");
}

void Host::take(const Visitor& from, const MatchLeft& left) {
    const bool latest = running_ && running_->id == left.match;
    if (from.entry.peer == outbox_.transport.self()) {
        if (latest) running_.reset();
        return to_all(left);
    }
    if (MatchTransport* const match = own_.match(left.match)) match->lose(from.entry.peer, "it has left the match");
    if (latest) call_off_if_awaited(from.entry.peer);
}

// A session waits for all of its players before the first frame, and would wait for this one for ever.
void Host::call_off_if_awaited(PeerId peer, std::string_view why) {
    MatchTransport* const match = running_ ? own_.match(running_->id) : nullptr;
    if (match == nullptr || match->trusts(peer)) return;
    const std::vector<PeerId>& owners = running_->seat_owners;
    if (std::find(owners.begin(), owners.end(), peer) == owners.end()) return;
    match->lose(outbox_.transport.self(), why);
    to_all(MatchLeft{running_->id});
    running_.reset();
}

void Host::propose_again() {
    ++proposal_;
    for (Visitor& visitor : visitors_) {
        visitor.entry.ready = false;
        visitor.entry.seats &= all_seats();
    }
    changed_ = true;
    publish();
}

void Host::set_setup(MatchSetup setup) {
    if (setup == next_.setup) return;
    next_.setup.seed = setup.seed;
    const bool only_seed = setup == next_.setup;
    next_ = HashedSetup(std::move(setup));
    for (Visitor& visitor : visitors_) outbox_.to_guest(visitor.entry.peer, setup_for(visitor, next_));
    if (!only_seed) propose_again();
}

Status Host::check_ready() const {
    if (taken_seats() == 0) return Error{"nobody has a seat", ErrorCode::wrong_time};
    for (const Visitor& visitor : visitors_) {
        if (visitor.entry.seats != 0 && !visitor.entry.ready) {
            return Error{"not every player is ready", ErrorCode::wrong_time};
        }
    }
    return {};
}

Status Host::start(std::optional<Bytes> settings, MatchId first_id) {
    if (Status ready = check_ready(); !ready) return ready;
    Running match{first_id + matches_, std::vector<PeerId>(next_.setup.players), next_};
    if (settings) match.played.setup.settings = std::move(*settings);
    if (Status fits = check_setup(match.played.setup); !fits) return fits;
    for (const Visitor& visitor : visitors_) {
        for (std::size_t seat = 0; seat < match.seat_owners.size(); ++seat) {
            if ((visitor.entry.seats & bit(seat)) != 0) match.seat_owners[seat] = visitor.entry.peer;
        }
    }
    for (const Visitor& guest : std::span(visitors_).subspan(1)) {
        call_off_if_awaited(guest.entry.peer, "another match was started before this one began");
    }
    ++matches_;
    running_ = std::move(match);
    propose_again();
    for (Visitor& visitor : visitors_) invite(visitor);
    return {};
}

void Host::invite(Visitor& visitor) {
    outbox_.to_guest(visitor.entry.peer,
                     MatchStarted{running_->id, matches_, running_->seat_owners, setup_for(visitor, running_->played)});
}

}  // namespace lockstow::net::lobby
