#include "net/enet/internet.hpp"

#include <deque>
#include <sstream>
#include <utility>

namespace lockstow::test {

namespace {

constexpr Time mapping_life = std::chrono::seconds(30);
constexpr Address home_network = 0x0A000000;
/// As many datagrams as a socket holds.
constexpr std::size_t max_unread = 2048;

}  // namespace

class Machine::Port final : public net::Socket {
public:
    Port(Machine& machine, Endpoint local) : machine_(machine), local_(local) { machine_.ports_[local.port] = this; }
    ~Port() override { machine_.ports_.erase(local_.port); }
    Port(const Port&) = delete;
    Port& operator=(const Port&) = delete;

    void send(Endpoint to, ByteSpan bytes, Address from) override {
        machine_.send(local_.port, to, bytes, from != 0 ? from : local_.address);
    }
    std::optional<net::Datagram> receive() override {
        if (unread_.empty()) return std::nullopt;
        last_ = std::move(unread_.front());
        unread_.pop_front();
        if (last_.bytes.size() > net::max_udp_payload) last_.bytes.clear();
        return net::Datagram{last_.from, last_.to, last_.bytes, machine_.now() - last_.at};
    }
    void wait(Time time) override {
        Internet& internet = machine_.internet_;
        for (const Time end = internet.now() + time; unread_.empty() && internet.now() < end;) {
            internet.advance(std::min<Time>(std::chrono::milliseconds(1), end - internet.now()));
            if (internet.while_waiting) internet.while_waiting();
        }
    }
    [[nodiscard]] Endpoint local() const override { return local_; }
    [[nodiscard]] Address address_towards(Endpoint /*remote*/) const override { return machine_.inner_; }

    void take(Endpoint from, Address to, Bytes bytes) {
        if (unread_.size() >= max_unread || (local_.address != 0 && local_.address != to)) return;
        machine_.met.insert(from.address);
        machine_.bytes_received += bytes.size() + net::udp_header_size;
        unread_.push_back({from, to, std::move(bytes), machine_.now()});
    }

private:
    struct Arrived {
        Endpoint from;
        Address to = 0;
        Bytes bytes;
        Time at{};
    };

    Machine& machine_;
    Endpoint local_;
    std::deque<Arrived> unread_;
    Arrived last_;
};

Machine::Machine(Internet& internet, Address outer, Nat nat)
    : internet_(internet),
      outer_(outer),
      inner_(nat == Nat::none ? outer : home_network | (outer & 0xFFFFU)),
      nat_(nat) {}

Time Machine::now() const { return internet_.now(); }

std::string Machine::name() const {
    const std::string text = Endpoint{outer_, 0}.text();
    return text.substr(0, text.find(':'));
}

Result<Address> Machine::resolve(const std::string& name) {
    std::istringstream in(name);
    Address address = 0;
    for (int part = 0; part < 4; ++part) {
        Address number = 0;
        if (!(in >> number)) return Error{"there is no IPv4 address for " + name, ErrorCode::network};
        address = address << 8U | number;
        in.ignore();
    }
    return address;
}

Result<std::unique_ptr<net::Socket>> Machine::open(Endpoint local) {
    if (local.port == 0) local.port = next_port_++;
    if (ports_.contains(local.port)) return Error{"cannot listen on " + local.text(), ErrorCode::network};
    return std::unique_ptr<net::Socket>(std::make_unique<Port>(*this, local));
}

Address Machine::add_address() { return internet_.owners_.emplace(internet_.new_address(), this).first->first; }

std::uint16_t Machine::map_out(std::uint16_t port, Endpoint to) {
    for (Mapping& mapping : mappings_) {
        std::erase_if(mapping.sent_to, [&](const auto& entry) { return now() - entry.second > mapping_life; });
    }
    std::erase_if(mappings_, [](const Mapping& mapping) { return mapping.sent_to.empty(); });
    auto found = std::find_if(mappings_.begin(), mappings_.end(), [&](const Mapping& mapping) {
        return mapping.inner == port && (nat_ != Nat::symmetric || mapping.sent_to.contains(to));
    });
    if (found == mappings_.end()) found = mappings_.insert(found, {port, next_port_++, {}});
    found->sent_to[to] = now();
    return found->outer;
}

void Machine::send(std::uint16_t port, Endpoint to, ByteSpan bytes, Address from) {
    met.insert(to.address);
    internet_.largest = std::max(internet_.largest, bytes.size() + net::udp_header_size);
    if (unreachable.contains(to.address) || Endpoint{from, port}.is_loopback()) return;
    bytes_sent += bytes.size() + net::udp_header_size;
    const Endpoint source =
        nat_ == Nat::none ? Endpoint{from != 0 ? from : outer_, port} : Endpoint{outer_, map_out(port, to)};
    internet_.cross(line, up_free_at_, {source, to, to_bytes(bytes)});
}

void Machine::deliver(Endpoint from, Endpoint to, Bytes bytes) {
    if (nat_ != Nat::none) {
        const auto mapping = std::find_if(mappings_.begin(), mappings_.end(), [&](const Mapping& one) {
            const auto sent = one.sent_to.find(from);
            return one.outer == to.port && sent != one.sent_to.end() && now() - sent->second <= mapping_life;
        });
        if (mapping == mappings_.end()) return;
        to = {inner_, mapping->inner};
    }
    if (const auto port = ports_.find(to.port); port != ports_.end())
        port->second->take(from, to.address, std::move(bytes));
}

Machine& Internet::add(Nat nat, const Line& line) {
    Machine& machine = machines_.emplace_back(*this, new_address(), nat);
    machine.line = line;
    owners_[machine.address()] = &machine;
    return machine;
}

void Internet::cross(const Line& line, Time& free_at, Flight flight) {
    const std::size_t size = flight.bytes.size() + net::udp_header_size;
    if (line.down || size > line.mtu || free_at - now_ > line.longest_queue) return;
    free_at = std::max(free_at, now_);
    if (line.bits_a_second != 0) free_at += Time(size * 8'000'000 / line.bits_a_second);
    if (line.loss_percent != 0 && random_.between<std::uint32_t>(0, 99) < line.loss_percent) return;
    const Time jitter(line.jitter == Time{} ? 0 : random_.between<std::int64_t>(0, line.jitter.count()));
    flights_.emplace(free_at + line.latency + jitter, std::move(flight));
}

void Internet::inject(Endpoint from, Endpoint to, ByteSpan bytes) {
    if (const auto owner = owners_.find(to.address); owner != owners_.end())
        owner->second->deliver(from, to, to_bytes(bytes));
}

void Internet::advance(Time time) {
    const Time end = now_ + time;
    while (!flights_.empty() && flights_.begin()->first <= end) {
        now_ = flights_.begin()->first;
        Flight flight = std::move(flights_.extract(flights_.begin()).mapped());
        if (!flight.on_last_line && tap && !tap(flight.from, flight.to, flight.bytes)) continue;
        const auto owner = owners_.find(flight.to.address);
        if (owner == owners_.end()) continue;
        Machine& machine = *owner->second;
        if (std::exchange(flight.on_last_line, true)) {
            machine.deliver(flight.from, flight.to, std::move(flight.bytes));
        } else {
            cross(machine.line, machine.down_free_at_, std::move(flight));
        }
    }
    now_ = end;
}

}  // namespace lockstow::test
