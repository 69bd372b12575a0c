#pragma once

#include <lockstow/net/detail/guest.hpp>

namespace lockstow {

/// The parts of a session, and the passing of packets and time to them. Each part knows only those above it.
struct Session::Parts {
    Parts(Game& game, MatchSetup setup, Transport& transport, SessionSettings settings)
        : node(game, std::move(setup), transport, std::move(settings)) {}

    detail::Node node;
    detail::LocalSeats seats{node};
    detail::Mesh mesh{node};
    detail::Pacer pacer{node, mesh, seats};
    detail::Door door{node, mesh};
    detail::Inquiry inquiry{node, mesh};
    detail::Council council{node, mesh, door, inquiry};
    detail::Guest guest{node, council};

    void update(detail::Time now);

private:
    void receive(const Packet& packet);
    void receive_as_member(PeerId from, detail::Link* link, detail::Message& message);
    void receive_as_guest(PeerId from, detail::Message& message);
    void lose(const Packet& packet);
    void follow_server();

    std::optional<detail::Time> last_update_;
};

}  // namespace lockstow
