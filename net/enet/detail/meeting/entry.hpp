#pragma once

#include <lockstow/net/enet/detail/udp_transport.hpp>
#include <lockstow/net/enet/invitation.hpp>

namespace lockstow::net::meeting {

/// `EnetTransport::listen_via`, or for a guest its `connect`, on any `Network`.
UdpTransport::Made enter_match(Network& network, const Invitation& invitation, const EnetSettings& settings,
                               bool hosting);

}  // namespace lockstow::net::meeting
