#include <lockstow/net/detail/messages.hpp>
#include <lockstow/net/session.hpp>

namespace lockstow {

std::optional<Result<MatchSetup>> SetupQuery::poll(std::chrono::microseconds now) {
    if (!started_) started_ = now;
    while (const std::optional<Packet> packet = transport_.receive()) {
        if (packet->from != transport_.host()) continue;
        if (packet->lost) return Error{printable(as_text(packet->bytes)), ErrorCode::network};
        const std::optional<net::Message> message = net::read_message(packet->bytes);
        if (!message) continue;
        if (const auto* refusal = std::get_if<net::Refused>(&*message))
            return Error{printable(refusal->reason), ErrorCode::refused};
        if (const auto* answer = std::get_if<net::TellSetup>(&*message)) return answer->setup;
    }
    if (now - *started_ > patience_) return Error{"no host answers", ErrorCode::network};
    if (transport_.host() && (!asked_ || now - *asked_ > std::chrono::seconds(1))) {
        asked_ = now;
        transport_.trust(transport_.host());
        transport_.send(transport_.host(), Channel::reliable,
                        encoded(net::Message(net::AskSetup{.past_match = transport_.past_match_})));
    }
    transport_.flush();
    return std::nullopt;
}

}  // namespace lockstow
