#pragma once

#include <lockstow/net/detail/pacing/pacer.hpp>
#include <lockstow/net/detail/transfer/observer.hpp>
#include <lockstow/sim/core/detail/journal/store_access.hpp>

namespace lockstow::net {

/// The parts of a session, and the passing of packets and time to them. Each part knows only those above it.
struct SessionImpl {
    SessionImpl(Game& game, MatchSetup setup, Transport& transport, SessionSettings settings)
        : claim(game.store()), context(game, std::move(setup), transport, std::move(settings)) {}

    detail::SessionClaim claim;
    SessionContext context;
    LocalSeats seats{context};
    Mesh mesh{context};
    Pacer pacer{context, mesh, seats};
    Admission admission{context, mesh};
    DesyncSearch desync_search{context};
    Membership membership{context, mesh, admission, desync_search};
    Observer observer{context, membership};

    /// The game may throw from any frame that is run, so frames are run only where the rest of the work can wait.
    void update(Time now);
    /// After being cut off: looks for the other members, or else asks for a place as an observer.
    void rejoin();
    /// Whether an exception ended the latest update. Its notices and events are kept for the next one.
    [[nodiscard]] bool interrupted() const { return interrupted_; }
    /// The one that frames run by at present.
    [[nodiscard]] const MatchClock& clock() const {
        return context.role == Role::observer ? observer.clock() : pacer.clock();
    }

private:
    void receive(const Packet& packet);
    void receive_as_member(PeerId from, Link* link, Message& message);
    void receive_as_observer(PeerId from, Message& message);
    void ask_for_place();
    void lose(const Packet& packet);
    void conclude();

    std::optional<Packet> packet_;  ///< the one in hand, which is taken again if an exception interrupts it
    bool updated_ = false;
    bool interrupted_ = false;
    bool concluded_ = false;
    bool told_of_audit_ = false;
};

}  // namespace lockstow::net
