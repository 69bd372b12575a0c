#include <lockstow/net/enet/detail/udp_transport.hpp>
#include <lockstow/net/enet/enet_transport.hpp>

namespace lockstow {

EnetTransport::EnetTransport(std::unique_ptr<net::UdpTransport> udp) : udp_(std::move(udp)) {}
EnetTransport::~EnetTransport() = default;

Result<std::unique_ptr<EnetTransport>> EnetTransport::wrap(Result<std::unique_ptr<net::UdpTransport>> udp) {
    if (!udp) return udp.error();
    return std::unique_ptr<EnetTransport>(new EnetTransport(std::move(*udp)));
}

Result<std::unique_ptr<EnetTransport>> EnetTransport::listen(const MatchKey& key, const EnetSettings& settings) {
    return wrap(net::UdpTransport::listen(net::system_network(), key, settings));
}

Result<std::unique_ptr<EnetTransport>> EnetTransport::connect(const std::string& host, std::uint16_t port,
                                                              const MatchKey& key, const EnetSettings& settings) {
    return wrap(net::UdpTransport::connect(net::system_network(), host, port, key, settings));
}

PeerId EnetTransport::self() const { return udp_->self(); }
PeerId EnetTransport::host() const { return udp_->host(); }
void EnetTransport::send(PeerId to, Channel channel, ByteSpan bytes) { udp_->send(to, channel, bytes); }
std::optional<Packet> EnetTransport::receive() { return udp_->receive(); }
void EnetTransport::flush() { udp_->flush(); }
void EnetTransport::trust(PeerId peer) { udp_->trust(peer); }
void EnetTransport::set_host(PeerId peer) { udp_->set_host(peer); }
void EnetTransport::set_players(std::span<const PeerId> peers) { udp_->set_players(peers); }

std::uint16_t EnetTransport::port() const { return udp_->socket().local().port; }

std::vector<std::string> EnetTransport::player_addresses() const {
    std::vector<std::string> texts;
    for (const net::Endpoint address : udp_->player_addresses()) texts.push_back(address.text());
    return texts;
}

std::vector<PeerRoute> EnetTransport::routes() const { return udp_->routes(); }
void EnetTransport::wait(std::chrono::milliseconds time) { udp_->wait(time); }
void EnetTransport::close(std::chrono::milliseconds time) { udp_->close(time); }

}  // namespace lockstow
