#include <lockstow/net/enet/detail/meeting/client.hpp>
#include <lockstow/net/enet/detail/meeting/service.hpp>

#include <fuzz/targets/target.hpp>

#include <deque>

// An input is a series of steps for a meeting server and four clients, two in each of two matches. Each step has a byte
// for the action and the client, a length and bytes.

namespace lockstow::fuzz {
namespace {

namespace meeting = net::meeting;

enum class Step : std::uint8_t {
    wait,              ///< a quarter of a second for each byte
    forward,           ///< the bytes, to the next client
    move,              ///< to another port
    from_stranger,     ///< the bytes as they are
    tagged_to_server,  ///< the bytes with the right tag
    over_entry,        ///< the bytes are XORed into the client's last `Enter`, which is tagged again
    raw_to_client,
    tagged_to_client,
};

constexpr std::size_t client_count = 4;

struct Party final : net::Socket {
    explicit Party(std::uint8_t number)
        : identity(SeatToken{{number}}),
          endpoint{number / 3U + 1, static_cast<std::uint16_t>(number + 1)},
          client(*this, identity,
                 {{{"server", 1}, {{static_cast<std::uint8_t>(number / 2)}}}, {9, 1}, number % 2 == 0}) {}

    void send(net::Endpoint /*to*/, ByteSpan bytes, net::Address /*from*/) override { sent.push_back(to_bytes(bytes)); }
    std::optional<net::Datagram> receive() override { return std::nullopt; }
    void wait(net::Time /*time*/) override {}
    [[nodiscard]] net::Endpoint local() const override { return endpoint; }
    [[nodiscard]] net::Address address_towards(net::Endpoint /*remote*/) const override { return endpoint.address; }

    net::Identity identity;
    net::Endpoint endpoint;
    std::deque<Bytes> sent;
    Bytes entry;
    meeting::TagKeys keys;
    meeting::Client client;
};

class MeetingRun {
public:
    MeetingRun() {
        for (std::uint8_t number = 0; number < client_count; ++number) parties_.emplace_back(number);
    }

    void take(Step step, std::size_t who, ByteSpan bytes) {
        Party& party = parties_[who];
        switch (step) {
            case Step::wait: wait(bytes.size()); break;
            case Step::forward: party.client.forward(parties_[(who + 1) % client_count].identity.id, bytes); break;
            case Step::move:
                party.endpoint.port = static_cast<std::uint16_t>(party.endpoint.port + client_count);
                break;
            case Step::from_stranger: from_stranger(bytes); break;
            case Step::tagged_to_server: party.sent.push_back(tagged(bytes, party.keys.to_server)); break;
            case Step::over_entry: {
                Bytes entry = party.entry;
                for (std::size_t at = 0; at < std::min(bytes.size(), entry.size()); ++at) entry[at] ^= bytes[at];
                party.sent.push_back(tagged(entry, party.keys.to_server));
                break;
            }
            case Step::raw_to_client: require(!party.client.receive(bytes, now_), "a packet needs its tag"); break;
            case Step::tagged_to_client: party.client.receive(tagged(bytes, party.keys.to_peer), now_); break;
        }
        for (std::size_t sender = 0; sender < client_count; ++sender) deliver_from(sender);
        require(service_.counters().matches <= 2 && service_.counters().peers <= client_count, "nobody else gets in");
    }

    bool delivered = false;

private:
    static Bytes tagged(ByteSpan bytes, const meeting::Digest& key) {
        ByteWriter out;
        out.bytes(bytes);
        meeting::add_tag(out, key);
        return to_bytes(out.span());
    }

    void wait(std::size_t quarters) {
        now_ += std::chrono::milliseconds(250 * static_cast<std::int64_t>(quarters));
        service_.tick(now_);
        for (Party& party : parties_) party.client.tick(now_);
    }

    void from_stranger(ByteSpan bytes) {
        const net::Endpoint outsider{7, 7};
        const auto out = service_.receive({outsider, 0, bytes}, now_);
        require(!out || (out->to == outsider && out->bytes.size() <= bytes.size()), "a stranger gets no more back");
    }

    void deliver_from(std::size_t sender) {
        for (Party& party = parties_[sender]; !party.sent.empty(); party.sent.pop_front()) {
            const ByteSpan packet = party.sent.front();
            ByteReader in(packet);
            if (in.raw<meeting::Kind>() == meeting::Kind::enter && party.entry.empty()) {
                party.keys = meeting::keys_of_server(keys_, in.raw<meeting::Enter>()).value_or(party.keys);
                if (in.ok()) party.entry = to_bytes(packet.first(packet.size() - in.rest().size()));
            }
            const auto out = service_.receive({party.endpoint, 0, packet}, now_);
            for (std::size_t to = 0; out && to < client_count; ++to) {
                if (parties_[to].endpoint != out->to) continue;
                require(to / 2 == sender / 2, "nothing goes to another match");
                const auto forwarded = parties_[to].client.receive(out->bytes, now_);
                require(!forwarded || forwarded->from == party.identity.id, "a packet names its true sender");
                delivered |= forwarded.has_value();
            }
        }
    }

    meeting::Service::Seed seed_{1};
    meeting::Service service_{{}, seed_};
    meeting::KeyPair keys_{seed_};
    std::deque<Party> parties_;
    net::Time now_{};
};

bool run_meeting(ByteSpan input) {
    MeetingRun run;
    for (ByteReader in(input); !in.rest().empty();) {
        const auto action = in.raw<std::uint8_t>();
        run.take(static_cast<Step>(action / client_count % 8), action % client_count, in.sized());
    }
    return run.delivered;
}

std::vector<Bytes> meeting_seeds() {
    ByteWriter seed;
    ByteWriter packet;
    const auto add = [&](Step step, ByteSpan bytes) {
        seed.raw(static_cast<std::uint8_t>(static_cast<std::size_t>(step) * client_count));
        seed.sized(bytes);
    };
    const auto add_packet = [&](Step step, const auto& body) {
        meeting::start_packet(packet, body);
        add(step, packet.span());
    };
    add(Step::wait, as_bytes("."));
    add(Step::forward, as_bytes("sealed"));
    add(Step::over_entry, Bytes(sizeof(meeting::Enter) + 1));
    add(Step::move, {});
    add(Step::wait, as_bytes("....."));
    add_packet(Step::from_stranger, meeting::Hello{});
    add_packet(Step::tagged_to_server, meeting::Presence{9, 1});
    add_packet(Step::tagged_to_server, meeting::Leave{10});
    add_packet(Step::raw_to_client, meeting::Refusal{});
    add_packet(Step::tagged_to_client, meeting::News{9, {}, {}, 1, 1});
    return {to_bytes(seed.span())};
}

bool run_invitation(ByteSpan input) {
    if (const Result<NetworkAddress> address = NetworkAddress::parse(as_text(input)); accepted(address)) {
        const Invitation read = must(Invitation::parse(Invitation{*address, {}}.text()), "any server can be named");
        require(read.server.text() == address->text(), "the server is kept");
        return true;
    }
    const Result<Invitation> read = Invitation::parse(as_text(input));
    if (!accepted(read)) return false;
    require(must(Invitation::parse(read->text()), "its text is read").text() == read->text(), "its text is stable");
    return true;
}

std::vector<Bytes> invitation_seeds() {
    return {to_bytes(as_bytes(Invitation{{"192.0.2.1", 7}, {{1}}}.text())),
            to_bytes(as_bytes(Invitation{{"example.org", 7}, {{1}}, true}.text())), to_bytes(as_bytes("192.0.2.1:7"))};
}

const Target meeting_target{"meeting", run_meeting, meeting_seeds};
const Target invitation_target{"invitation", run_invitation, invitation_seeds};

}  // namespace
}  // namespace lockstow::fuzz
