#include "peer.hpp"

#include <lockstow/net/enet/enet_transport.hpp>

using namespace std::chrono_literals;

int main() {
    const MatchKey key = MatchKey::random();
    const auto listener = or_exit(EnetTransport::listen(key));
    const auto caller = or_exit(EnetTransport::connect("127.0.0.1", listener->port(), key));
    Peer host(*listener, "udp-host.lsr");
    Peer guest(*caller, "udp-guest.lsr");
    while (host.session.active() || guest.session.active()) {
        const auto now = std::chrono::steady_clock::now().time_since_epoch();
        host.update(std::chrono::duration_cast<std::chrono::microseconds>(now));
        guest.update(std::chrono::duration_cast<std::chrono::microseconds>(now));
        listener->wait(2ms);
    }
    const bool host_finished = host.finish();
    return guest.finish() && host_finished ? 0 : 1;
}
