#include <lockstow/net/enet/detail/meeting/client.hpp>
#include <lockstow/net/enet/detail/meeting/entry.hpp>

namespace lockstow {

net::UdpTransport::Made net::meeting::enter_match(Network& network, const Invitation& invitation,
                                                  const EnetSettings& settings, bool hosting) {
    if (const auto valid = NetworkAddress::parse(invitation.server.text()); !valid) return valid.error();
    const Result<Address> address = network.resolve(invitation.server.host);
    if (!address) return address.error();
    // A server that listens on every address says so as 0.0.0.0, which then means this machine.
    const Endpoint server{*address != 0 ? *address : loopback_address, invitation.server.port};
    UdpTransport::Made made = UdpTransport::open_towards(network, server, invitation.key, settings);
    if (!made) return made;

    UdpTransport& transport = **made;
    auto owned = std::make_unique<Client>(
        transport.socket(), transport.identity(),
        Client::Settings{invitation, server, hosting, settings.server_secret, settings.connect_timeout});
    const Client& client = *owned;
    transport.meet_through(std::move(owned), hosting);
    // An invitation is worth giving out only once the server has the match.
    while (hosting && !client.admitted()) {
        if (!client.failure().empty())
            return Error{std::string(client.failure()), client.refused() ? ErrorCode::refused : ErrorCode::network};
        transport.wait(std::chrono::milliseconds(5));
        transport.receive();
    }
    return made;
}

Result<std::unique_ptr<EnetTransport>> EnetTransport::listen_via(const Invitation& invitation,
                                                                 const EnetSettings& settings) {
    return wrap(net::meeting::enter_match(net::system_network(), invitation, settings, true));
}

Result<std::unique_ptr<EnetTransport>> EnetTransport::connect(const Invitation& invitation,
                                                              const EnetSettings& settings) {
    return wrap(net::meeting::enter_match(net::system_network(), invitation, settings, false));
}

}  // namespace lockstow
