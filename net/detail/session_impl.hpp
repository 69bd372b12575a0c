#pragma once

#include <lockstow/net/detail/transfer/observer.hpp>

namespace lockstow::net {

/// The parts of a session, and the passing of packets and time to them. Each part knows only those above it.
struct SessionImpl {
    SessionImpl(Game& game, MatchSetup setup, Transport& transport, SessionSettings settings)
        : context(game, std::move(setup), transport, std::move(settings)) {}

    SessionContext context;
    LocalSeats seats{context};
    Mesh mesh{context};
    Pacer pacer{context, mesh, seats};
    Admission admission{context, mesh};
    DesyncSearch desync_search{context, mesh};
    Membership membership{context, mesh, admission, desync_search};
    Observer observer{context, membership};

    void update(Time now);

private:
    void receive(const Packet& packet);
    void receive_as_member(PeerId from, Link* link, Message& message);
    void receive_as_observer(PeerId from, Message& message);
    void lose(const Packet& packet);
    void follow_server();

    std::optional<Time> last_update_;
    bool told_of_audit_ = false;
};

}  // namespace lockstow::net
