#pragma once

#include <lockstow/net/enet/detail/udp_transport.hpp>

namespace lockstow::bench {

/// The UDP transport over real sockets on loopback, but on a virtual clock, by which each datagram is held back before
/// it is sent.
class LoopbackPeers final : public net::Network {
public:
    explicit LoopbackPeers(net::Time latency) : latency_(latency) {}

    /// Opens the sockets. The first is the host's.
    Status open_for(std::size_t peers) {
        const MatchKey key = MatchKey::random();
        while (transports_.size() < peers) {
            net::UdpTransport::Made made =
                transports_.empty()
                    ? net::UdpTransport::listen(*this, key, {})
                    : net::UdpTransport::connect(*this, "127.0.0.1", transports_[0]->socket().local().port, key, {});
            if (!made) return made.error();
            transports_.push_back(std::move(*made));
        }
        return {};
    }
    [[nodiscard]] Transport& transport(std::size_t peer) const { return *transports_[peer]; }
    /// By all peers, with IP and UDP headers.
    [[nodiscard]] std::uint64_t bytes_sent() const { return bytes_sent_; }

    /// Sets the clock, and sends what is due.
    void advance_to(net::Time time) {
        now_ = time;
        for (; released_ < queued_ && held_[released_ % held_.size()].due <= now_; ++released_) {
            const Held& held = held_[released_ % held_.size()];
            held.socket->send(held.to, held.bytes.span(), 0);
        }
    }

    [[nodiscard]] net::Time now() const override { return now_; }
    Result<net::Address> resolve(const std::string& name) override { return net::system_network().resolve(name); }
    Result<std::unique_ptr<net::Socket>> open(net::Endpoint local) override {
        Result<std::unique_ptr<net::Socket>> real = net::system_network().open(local);
        if (!real) return real.error();
        return std::unique_ptr<net::Socket>(std::make_unique<LateSocket>(*this, std::move(*real)));
    }

private:
    struct Held {
        net::Socket* socket = nullptr;
        net::Endpoint to;
        net::Time due{};
        ByteWriter bytes;
    };

    class LateSocket final : public net::Socket {
    public:
        LateSocket(LoopbackPeers& peers, std::unique_ptr<Socket> real) : peers_(peers), real_(std::move(real)) {}

        void send(net::Endpoint to, ByteSpan bytes, net::Address /*from*/) override { peers_.hold(*real_, to, bytes); }
        std::optional<net::Datagram> receive() override { return real_->receive(); }
        void wait(net::Time time) override { real_->wait(time); }
        [[nodiscard]] net::Endpoint local() const override { return real_->local(); }
        [[nodiscard]] net::Address address_towards(net::Endpoint remote) const override {
            return real_->address_towards(remote);
        }

    private:
        LoopbackPeers& peers_;
        std::unique_ptr<Socket> real_;
    };

    void hold(net::Socket& socket, net::Endpoint to, ByteSpan bytes) {
        bytes_sent_ += bytes.size() + net::udp_header_size;
        if (queued_ - released_ == held_.size()) return;
        Held& held = held_[queued_++ % held_.size()];
        held.socket = &socket;
        held.to = to;
        held.due = now_ + latency_;
        held.bytes.clear();
        held.bytes.bytes(bytes);
    }

    net::Time latency_;
    net::Time now_{};
    std::array<Held, 64> held_;
    std::size_t queued_ = 0;
    std::size_t released_ = 0;
    std::uint64_t bytes_sent_ = 0;
    std::vector<std::unique_ptr<net::UdpTransport>> transports_;
};

}  // namespace lockstow::bench
