#include <lockstow/net/detail/parts.hpp>

namespace lockstow::net {

namespace {

/// A longer gap between updates is this machine's own hitch, and is not held against the others.
constexpr Time max_elapsed = std::chrono::milliseconds(250);
/// A flood cannot keep an update from returning.
constexpr int max_packets_an_update = 8192;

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

void Parts::update(Time now) {
    // The time of the first update tells this run of the program from an earlier one with the same id.
    const bool first = !last_update_;
    if (first && node.role == Role::guest) node.visit = hash_bytes(bytes_of(now.count())) >> 16U;
    const Time elapsed = std::clamp(now - last_update_.value_or(now), Time{}, max_elapsed);
    last_update_ = now;
    node.now += elapsed;
    if (!first) node.notices.clear();
    node.timeline.events().clear();
    if (node.roster.host() && node.role != Role::out) node.timeline.start_recording();

    for (int count = 0; count < max_packets_an_update; ++count) {
        const std::optional<Packet> packet = node.transport.receive();
        if (!packet) break;
        receive(*packet);
    }
    if (node.role == Role::guest) guest.update(elapsed);
    if (node.role == Role::member && node.roster.policy.roster_from_server) follow_server();
    if (node.role == Role::member) council.update();
    if (node.role == Role::member) {
        pacer.run_frames(elapsed);
        mesh.vouch();
        inquiry.update();
        pacer.send_if_due();
        mesh.flush();
        if (node.is_host()) door.update();
    }
    if (node.role == Role::out) node.timeline.flush_recording();
    const std::optional<AuditFault>& fault = node.game.store().audit_fault();
    if (fault && !std::exchange(told_of_audit_, true)) node.notices.emplace_back(*fault);
    node.transport.flush();
}

void Parts::receive(const Packet& packet) {
    if (packet.lost) return lose(packet);
    Link* const link = mesh.find(packet.from);
    const bool is_member = link != nullptr && !link->excluded;
    const ByteSpan bytes = packet.bytes;
    const bool trusted = is_member || (node.role == Role::guest && guest.may_be_host(packet.from));
    if (bytes.empty() || bytes.size() > (trusted ? max_message_size : max_small_message_size)) {
        ++node.stats.packets_rejected;
        return;
    }
    if (node.role == Role::guest) guest.heard(packet.from);
    if (bytes[0] >= relay_tag) {
        if (is_member && node.role == Role::member) mesh.receive(*link, bytes);
        return;
    }
    if (bytes[0] == feed_tag) {
        if (node.role == Role::guest) guest.receive_feed(packet.from, bytes);
        return;
    }
    std::optional<Message> message = read_message(bytes);
    if (!message) {
        ++node.stats.packets_rejected;
    } else if (node.role == Role::guest) {
        receive_as_guest(packet.from, *message);
    } else {
        receive_as_member(packet.from, link, *message);
    }
}

void Parts::receive_as_guest(PeerId from, Message& message) {
    dispatch(message,
             [&](OneOf<Beat, Welcome, Refused, Evidence, Leave, Commit> auto& body) { guest.receive(from, body); });
}

void Parts::receive_as_member(PeerId from, Link* link, Message& message) {
    const bool is_member = link != nullptr && !link->excluded;
    // A member that is out still takes its orders, since it may fork together with its leader.
    if (is_member) dispatch(message, [&](OneOf<Prepare, Commit, Dismiss> auto& body) { council.receive(*link, body); });
    if (node.role == Role::out) return;
    if (is_member) {
        dispatch(
            message, [&](Promise& promise) { council.receive(*link, promise); },
            [&](OneOf<Testimony, EvidenceRequest, Evidence> auto& body) { inquiry.receive(from, body); },
            [&](const Request& request) {
                if (node.is_host()) council.request(request);
            },
            [&](const Beat& beat) {
                // A new member is alive before the commit that seats it has reached it.
                if (link->member.visit == beat.visit) link->heard = node.now;
            });
    }
    dispatch(
        message, [&](OneOf<Hello, AskSetup, Beat, EvidenceRequest> auto& body) { door.receive(from, body); },
        [&](const Leave& leave) {
            if (link != nullptr) council.receive(*link, leave);
            door.remove(from);
        });
}

void Parts::lose(const Packet& packet) {
    if (node.role == Role::guest) return guest.lost(packet.from, as_text(packet.bytes));
    door.remove(packet.from);
    // Between two players the host can stand in for a connection. Nothing can for one with the host.
    Link* const link = mesh.find(packet.from);
    if (link != nullptr && (node.is_host() || link->rank == 0) && link->exit == Exit::none &&
        !node.roster.policy.roster_from_server) {
        link->exit = Exit::silent;
    }
}

void Parts::follow_server() {
    if (node.listed.empty()) return;
    for (Link& link : mesh.links()) {
        // A member's own list may lag behind the host's, which has just let someone in.
        if (link.member.since > node.listed_in || node.is_listed(link.member.peer)) continue;
        if (link.exit == Exit::none) link.exit = Exit::silent;
    }
    if (node.is_listed(node.self) || node.roster.member(node.self)->since > node.listed_in) return;
    door.close();
    for (Link& link : mesh.links()) link.excluded = true;
    node.go_out(SessionState::cut_off, "the server has dropped this peer");
}

}  // namespace lockstow::net
