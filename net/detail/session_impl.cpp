#include <lockstow/net/detail/session_impl.hpp>

namespace lockstow::net {

namespace {

template <class T, class... Types>
concept OneOf = (std::is_same_v<T, Types> || ...);

/// Passes a message to the handler that takes its type, if one does.
template <class... Handlers>
void dispatch(Message& message, Handlers... handlers) {
    const auto offer = [](auto& handler, auto& body) {
        if constexpr (std::is_invocable_v<decltype(handler), decltype(body)>) handler(body);
    };
    std::visit([&](auto& body) { (offer(handlers, body), ...); }, message);
}

}  // namespace

void SessionImpl::update(Time now) {
    // The time of the first update tells this run of the program from an earlier one with the same id.
    const bool first = !std::exchange(updated_, true);
    if (first && context.role == Role::observer) context.incarnation = hash_bytes(bytes_of(now.count())) >> 16U;
    const Time elapsed = context.courier.begin_update(now);
    context.now = context.courier.now();
    if (!std::exchange(interrupted_, true) && !first) {
        context.notices.clear();
        context.timeline.events().clear();
    }
    if (context.roster.host() && context.role != Role::out) context.timeline.start_recording();

    for (; packet_ || context.courier.receive(packet_); packet_.reset()) {
        context.arrived = context.courier.arrival_of(*packet_);
        receive(*packet_);
    }
    if (membership.is_left_behind()) ask_for_place();
    if (context.role == Role::observer) observer.update(elapsed);
    membership.update(elapsed);
    if (context.role == Role::member) {
        // A commit may have moved `vouched` on, and the frames before it must be told while the store has them.
        context.settle();
        pacer.run_frames(elapsed);
        mesh.vouch();
        context.settle();
        // The others need this peer's inputs up to the stop, even if the match has ended sooner here.
        if (context.roster.phase == Phase::desync_search && context.timeline.result())
            seats.lock_in(*context.roster.stop);
        desync_search.update();
        pacer.send_if_due();
        mesh.flush();
        if (context.is_host()) admission.update();
        context.timeline.forget_before(admission.first_unchecked_frame());
    }
    conclude();
    if (context.role == Role::out) context.timeline.recording().flush_frames();
    if (auto failed = context.timeline.recording().take_failure()) context.notices.emplace_back(std::move(*failed));
    if (const auto wrong = context.timeline.take_wrong_size()) context.notices.emplace_back(*wrong);
    const std::optional<AuditFault>& fault = context.game.store().audit_fault();
    if (fault && !std::exchange(told_of_audit_, true)) context.notices.emplace_back(*fault);
    context.courier.end_update();
    interrupted_ = false;
}

void SessionImpl::conclude() {
    context.settle();
    if (context.roster.phase == Phase::stopped ||
        (context.role == Role::out && context.ending == SessionState::desynced)) {
        context.timeline.cancel_unsettled();
    }
    if (!context.finished() || std::exchange(concluded_, true)) return;
    context.put_match_behind();
    context.transport.set_players({});
    context.timeline.recording().flush_frames();
    if (context.role == Role::member) mesh.send_last_frames();
    if (std::vector<SentCommand> late = seats.sent_commands(); !late.empty()) {
        context.notices.emplace_back(CommandsLost{std::move(late)});
    }
}

void SessionImpl::receive(const Packet& packet) {
    if (packet.lost) return lose(packet);
    Link* const link = mesh.find(packet.from);
    const bool is_member = link != nullptr && !link->excluded;
    const ByteSpan bytes = packet.bytes;
    const bool trusted = is_member || (context.role == Role::observer && context.trusts(packet.from));
    if (bytes.empty() || bytes.size() > (trusted ? max_message_size : max_small_message_size)) {
        ++context.stats.packets_rejected;
        return;
    }
    if (context.role == Role::observer) observer.heard(packet.from);
    if (bytes[0] >= relay_tag) {
        if (is_member && context.role == Role::member) mesh.receive(*link, bytes);
        if (link == nullptr && context.role == Role::member) membership.remind_if_dropped(packet.from);
        return;
    }
    if (bytes[0] == feed_tag) {
        if (context.role == Role::observer) observer.receive_feed(packet.from, bytes);
        return;
    }
    std::optional<Message> message = read_message(bytes);
    if (!message) {
        ++context.stats.packets_rejected;
    } else if (context.role == Role::observer) {
        receive_as_observer(packet.from, *message);
    } else {
        receive_as_member(packet.from, link, *message);
    }
}

void SessionImpl::receive_as_observer(PeerId from, Message& message) {
    dispatch(message,
             [&](OneOf<Heartbeat, Welcome, Refused, Evidence, Leave, Commit, OtherMatch, HostIs, Dismiss> auto& body) {
                 observer.receive(from, body);
             });
}

void SessionImpl::receive_as_member(PeerId from, Link* link, Message& message) {
    const bool is_member = link != nullptr && !link->excluded;
    // A member that is out still takes its orders, since it may fork together with its leader.
    dispatch(message, [&](OneOf<Prepare, Promise, Commit, Dismiss, Regroup, Leave> auto& body) {
        membership.receive(from, body);
    });
    if (context.role == Role::out) return;
    if (is_member) {
        dispatch(
            message,
            [&](OneOf<HashHistory, EvidenceRequest, Evidence> auto& body) { desync_search.receive(from, body); },
            [&](const Request& request) {
                if (context.is_host()) membership.request(from, request);
            },
            [&](const Heartbeat& heartbeat) {
                // A new member is alive before the commit that seats it has reached it.
                if (link->member.incarnation == heartbeat.incarnation) link->heard = context.now;
            });
    }
    dispatch(
        message, [&](const Hello& hello) { membership.receive(from, hello); },
        [&](OneOf<Hello, AskSetup, Heartbeat, EvidenceRequest> auto& body) { admission.receive(from, body); },
        [&](const Leave& /*leave*/) { admission.remove(from); });
}

void SessionImpl::lose(const Packet& packet) {
    if (packet.from == context.self && context.role != Role::out) {
        return context.exit_match(SessionState::cut_off, {std::string(as_text(packet.bytes)), ErrorCode::network});
    }
    if (context.role == Role::observer) return observer.lost(packet.from, as_text(packet.bytes));
    admission.lose(packet.from);
    membership.lose(packet.from);
}

void SessionImpl::rejoin() {
    context.reason = {};
    membership.regroup();
    if (!membership.is_regrouping()) ask_for_place();
}

void SessionImpl::ask_for_place() {
    if (!context.seats.empty()) context.settings.sent_commands = encoded(seats.sent_commands());
    context.seats.clear();
    context.fence.reset();
    seats.clear();
    mesh.clear();
    membership.forget();
    observer.come_back();
}

}  // namespace lockstow::net
