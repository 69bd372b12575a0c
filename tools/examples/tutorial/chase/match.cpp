#include "peer.hpp"

#include <lockstow/net/sim_network.hpp>

using namespace std::chrono_literals;

int main() {
    SimNetwork network(1, {.latency = 50ms, .loss_percent = 10});
    Peer host(network.add_peer(), "host.lsr");
    Peer guest(network.add_peer(), "guest.lsr");
    while (host.session.active() || guest.session.active()) {
        network.advance(16'667us);
        host.update(network.now());
        guest.update(network.now());
    }
    const bool host_finished = host.finish();
    return guest.finish() && host_finished ? 0 : 1;
}
