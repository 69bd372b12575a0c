#pragma once

#include <lockstow/net/enet/detail/rendezvous.hpp>

namespace lockstow::net {

/// The way to a peer: straight to an address, or through the meeting server.
struct Route {
    Endpoint address;
    Address from = 0;  ///< which of this machine's addresses to send from
    PeerId forwarded_to{};

    static Route through_server(PeerId peer) { return {{}, 0, peer}; }
    [[nodiscard]] bool is_direct() const { return !forwarded_to; }
};

/// What all parts of one transport share: its socket, its meeting server if it has one, and the time.
class Wire {
public:
    Wire(Network& network, std::unique_ptr<Socket> socket)
        : network_(network), socket_(std::move(socket)), now_(network.now()) {}

    void read_clock() {
        // A longer gap is this machine's own hitch, such as a loading screen.
        constexpr Time longest_step = std::chrono::milliseconds(250);
        const Time now = network_.now();
        serviced_ += std::min(now - now_, longest_step);
        now_ = now;
    }
    /// The time to measure the network by.
    [[nodiscard]] Time now() const { return now_; }
    /// The time to lose patience by. It starts at zero, and leaves out hitches.
    [[nodiscard]] Time serviced() const { return serviced_; }

    void send(const Route& route, ByteSpan packet) {
        if (!route.is_direct()) return rendezvous_->forward(route.forwarded_to, packet);
        if (!is_private()) socket_->send(route.address, packet, route.from);
    }

    [[nodiscard]] Socket& socket() const { return *socket_; }
    [[nodiscard]] Rendezvous* rendezvous() const { return rendezvous_.get(); }
    [[nodiscard]] bool is_private() const { return rendezvous_ && rendezvous_->is_private(); }
    void use(std::unique_ptr<Rendezvous> rendezvous) { rendezvous_ = std::move(rendezvous); }

private:
    Network& network_;
    std::unique_ptr<Socket> socket_;
    std::unique_ptr<Rendezvous> rendezvous_;
    Time now_;
    Time serviced_{};
};

}  // namespace lockstow::net
