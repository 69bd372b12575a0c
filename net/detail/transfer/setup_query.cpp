#include <lockstow/net/detail/delivery/courier.hpp>
#include <lockstow/net/detail/messages.hpp>

namespace lockstow {

struct net::SetupQueryImpl {
    SetupQueryImpl(Transport& carrier, Time longest_silence) : transport(carrier), patience(longest_silence) {}

    Transport& transport;
    Time patience;
    SessionStats stats;
    Courier courier{transport, stats, patience, [this](PeerId peer) { return peer == transport.host(); }};
    Time heard{};
    Time ask_at{};
    std::uint64_t received_bytes = 0;

    std::optional<Result<MatchSetup>> read_answer() {
        for (std::optional<Packet> packet; courier.receive(packet);) {
            if (packet->from != transport.host()) continue;
            if (packet->lost) return Error{printable(as_text(packet->bytes)), ErrorCode::network};
            const std::optional<Message> message = read_message(packet->bytes);
            if (!message) continue;
            if (const auto* refusal = std::get_if<Refused>(&*message))
                return Error{printable(refusal->reason), ErrorCode::refused};
            if (const auto* answer = std::get_if<TellSetup>(&*message)) return answer->setup;
        }
        const std::uint64_t received = courier.progress().value_or(Download{}).received_bytes;
        if (std::exchange(received_bytes, received) < received) heard = courier.now();
        if (courier.now() - heard > patience) return Error{"no host answers", ErrorCode::network};
        return std::nullopt;
    }
};

SetupQuery::SetupQuery(Transport& transport, std::chrono::milliseconds patience)
    : impl_(std::make_shared<net::SetupQueryImpl>(transport, patience)) {}

std::optional<Result<MatchSetup>> SetupQuery::poll(std::chrono::microseconds now) {
    Transport& transport = impl_->transport;
    net::Courier& courier = impl_->courier;
    courier.begin_update(now);
    std::optional<Result<MatchSetup>> answer = impl_->read_answer();
    if (!answer && transport.host() && courier.now() >= impl_->ask_at) {
        impl_->ask_at = courier.now() + std::chrono::seconds(1);
        transport.trust(transport.host());
        courier.send(transport.host(), Channel::reliable,
                     encoded(net::Message(net::AskSetup{.past_match = transport.past_match_})));
    }
    courier.end_update();
    return answer;
}

}  // namespace lockstow
