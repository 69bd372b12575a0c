#pragma once

#include <lockstow/net/sim_network.hpp>

#include <deque>
#include <functional>

namespace lockstow::fuzz {

/// A packet that a machine of a match is made to send.
struct Forgery {
    std::uint8_t step = 0;
    std::uint8_t from = 0;
    std::uint8_t to = 0;
    bool replaces = false;  ///< in that step, its session's own packets of the same kind to that machine are lost
    Bytes packet;
};

/// Snapshots and evidence inside the packet are written unpacked, so that a fuzzer can change them.
void write_forgery(ByteWriter& out, const Forgery& forgery);
/// Packs them again, with checksums that match.
std::vector<Forgery> read_forgeries(ByteSpan bytes);

/// A few machines on a simulated network, some of whose packets are forged.
class ForgedNetwork {
public:
    /// Packets are of one kind if this gives the same for them.
    using KindOf = std::uint32_t (*)(ByteSpan packet);

    /// One machine's transport.
    class Wire final : public Transport {
    public:
        Wire(ForgedNetwork& all, Transport& carrier) : all_(all), carrier_(carrier) {}

        [[nodiscard]] PeerId self() const override { return carrier_.self(); }
        [[nodiscard]] PeerId host() const override { return carrier_.host(); }
        [[nodiscard]] std::size_t max_packet_size() const override { return all_.max_packet_size; }
        std::optional<Packet> receive() override { return carrier_.receive(); }
        void send(PeerId peer, Channel channel, ByteSpan bytes) override;

    private:
        friend class ForgedNetwork;

        ForgedNetwork& all_;
        Transport& carrier_;
    };

    /// The forgeries' numbers are brought into range.
    ForgedNetwork(std::vector<Forgery> forgeries, std::uint8_t machines, std::uint8_t steps, KindOf kind_of);

    /// Calls `work` with each step's number, a tenth of a second apart, and then sends that step's forgeries.
    void run(const std::function<void(std::uint8_t step)>& work);

    Wire& wire(std::size_t machine) { return wires_[machine]; }
    [[nodiscard]] std::chrono::microseconds now() const { return network_.now(); }
    [[nodiscard]] const std::vector<Forgery>& forgeries() const { return forgeries_; }

    std::size_t max_packet_size = default_packet_size;
    /// If set, it gets all that the machines themselves send.
    std::vector<Forgery>* honest_traffic = nullptr;

private:
    std::vector<Forgery> forgeries_;
    std::uint8_t steps_;
    KindOf kind_of_;
    SimNetwork network_{1};
    std::deque<Wire> wires_;
    std::uint8_t step_ = 0;
};

}  // namespace lockstow::fuzz
