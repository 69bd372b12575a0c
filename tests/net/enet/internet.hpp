#pragma once

#include <lockstow/net/enet/detail/datagrams.hpp>
#include <lockstow/sim/core/random.hpp>

#include <functional>
#include <list>
#include <map>
#include <set>

namespace lockstow::test {

using net::Address;
using net::Endpoint;
using net::Time;

enum class Nat : std::uint8_t {
    none,
    port_restricted,  ///< one outer port for each socket, open only to the endpoints that it has sent to
    symmetric,        ///< the same, but with another outer port for each of those endpoints
};

/// A machine's line to the internet, alike in both directions. A datagram crosses the sender's and the receiver's, so
/// a round trip between two machines takes four latencies. Any of it may be changed at any time.
struct Line {
    Time latency = std::chrono::milliseconds(10);
    Time jitter{};  ///< up to this much more, which reorders datagrams
    std::uint32_t loss_percent = 0;
    std::uint64_t bits_a_second = 0;               ///< 0 for no limit
    Time longest_queue = std::chrono::seconds(1);  ///< what would wait longer for its turn is dropped
    std::size_t mtu = 1280;                        ///< with IP and UDP headers; what is larger vanishes
    bool down = false;
};

class Internet;

/// A machine and its router. Pass it wherever a `net::Network` is wanted.
class Machine final : public net::Network {
public:
    Machine(Internet& internet, Address outer, Nat nat);

    [[nodiscard]] Time now() const override;
    /// Takes only dotted addresses.
    Result<Address> resolve(const std::string& name) override;
    Result<std::unique_ptr<net::Socket>> open(Endpoint local) override;

    /// As the internet sees it.
    [[nodiscard]] Address address() const { return outer_; }
    [[nodiscard]] std::string name() const;
    /// Gives a machine without a NAT one more address. It sends from the first unless told otherwise.
    Address add_address();
    /// The NAT forgets every mapping, as it does with one that is idle for 30 seconds, and will give out new ports.
    void change_ports() { mappings_.clear(); }

    Line line;
    /// Sending to these fails.
    std::set<Address> unreachable;
    /// With IP and UDP headers.
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
    /// Every address that it has tried to send to, or has been handed a datagram from.
    std::set<Address> met;

private:
    friend class Internet;
    class Port;

    struct Mapping {
        std::uint16_t inner = 0;
        std::uint16_t outer = 0;
        std::map<Endpoint, Time> sent_to;
    };

    void send(std::uint16_t port, Endpoint to, ByteSpan bytes, Address from);
    void deliver(Endpoint from, Endpoint to, Bytes bytes);
    std::uint16_t map_out(std::uint16_t port, Endpoint to);

    Internet& internet_;
    Address outer_;
    Address inner_;
    Nat nat_;
    std::map<std::uint16_t, Port*> ports_;
    std::vector<Mapping> mappings_;
    std::uint16_t next_port_ = 40'000;
    Time up_free_at_{};
    Time down_free_at_{};
};

/// Machines that exchange datagrams in virtual time, inside this process. The same seed gives the same losses.
class Internet {
public:
    explicit Internet(std::uint64_t seed = 1) : random_(Random::stream(seed, "internet")) {}
    Internet(const Internet&) = delete;
    Internet& operator=(const Internet&) = delete;

    /// The machine lasts as long as the internet.
    Machine& add(Nat nat = Nat::none, const Line& line = {});

    [[nodiscard]] Time now() const { return now_; }
    /// Lets time pass, and puts what arrives into its sockets.
    void advance(Time time);
    /// Sends a datagram that no machine made.
    void inject(Endpoint from, Endpoint to, ByteSpan bytes);

    /// Sees each datagram that has left its sender's line. Returning false drops it.
    std::function<bool(Endpoint from, Endpoint to, ByteSpan bytes)> tap;
    /// Called for each millisecond that a socket waits, to run the other machines.
    std::function<void()> while_waiting;
    /// The largest datagram that anyone has tried to send, with IP and UDP headers.
    std::size_t largest = 0;

private:
    friend class Machine;

    struct Flight {
        Endpoint from;
        Endpoint to;
        Bytes bytes;
        bool on_last_line = false;
    };

    Address new_address() { return next_address_++; }
    /// Sends it down a line, unless that loses it.
    void cross(const Line& line, Time& free_at, Flight flight);

    Random random_;
    Time now_{};
    Address next_address_ = 0xC6120001;  // 198.18.0.1, of a range that is kept for tests
    std::list<Machine> machines_;
    std::map<Address, Machine*> owners_;
    std::multimap<Time, Flight> flights_;
};

}  // namespace lockstow::test
