#pragma once

#include <lockstow/net/detail/membership/guest.hpp>

namespace lockstow::net {

/// The parts of a session, and the passing of packets and time to them. Each part knows only those above it.
struct Parts {
    Parts(Game& game, MatchSetup setup, Transport& transport, SessionSettings settings)
        : node(game, std::move(setup), transport, std::move(settings)) {}

    Node node;
    LocalSeats seats{node};
    Mesh mesh{node};
    Pacer pacer{node, mesh, seats};
    Admission door{node, mesh};
    DesyncSearch inquiry{node, mesh};
    Membership council{node, mesh, door, inquiry};
    Guest guest{node, council};

    void update(Time now);

private:
    void receive(const Packet& packet);
    void receive_as_member(PeerId from, Link* link, Message& message);
    void receive_as_guest(PeerId from, Message& message);
    void lose(const Packet& packet);
    void follow_server();

    std::optional<Time> last_update_;
    bool told_of_audit_ = false;
};

}  // namespace lockstow::net
