#include <lockstow/net/enet/detail/connection.hpp>

namespace lockstow::net {

namespace {

constexpr Time sign_of_life_interval = std::chrono::milliseconds(250);
constexpr std::size_t segments_an_acknowledgement = 16;
/// Nothing answers a goodbye, so it is said more than once.
constexpr int goodbyes = 4;
/// Five for each frame of the fastest match, which has 8,000 a second. Full packets are a transfer, and do not count.
constexpr std::uint32_t max_small_arrivals_a_second = 40'000;
constexpr std::size_t small_arrival_size = 200;

}  // namespace

Connection::Connection(Wire& wire, PeerId peer, const Cipher& cipher, const Route& route, bool dialled)
    : wire_(wire),
      peer_(peer),
      cipher_(cipher),
      path_(route, dialled, wire.serviced()),
      heard_at_(wire.serviced()),
      sent_at_(heard_at_),
      second_began_(wire.now()) {
    control_.reserve(max_plain_size);
}

void Connection::seal(const Route& route, bool is_message, ByteSpan plain) {
    if (ended_) return;
    if (&route == &path_.route()) sent_at_ = wire_.serviced();
    wire_.send(route, cipher_.seal(is_message, plain, sealed_));
}

ByteWriter& Connection::begin(Control kind) {
    control_.clear();
    control_.raw(kind);
    return control_;
}

void Connection::send_token(Control kind, const Route& route, std::uint64_t token) {
    begin(kind).raw(token);
    seal(route, false, control_.span());
}

void Connection::acknowledge() {
    receiver_.write_acknowledgement(begin(Control::acknowledgement), wire_.now());
    seal(route(), false, control_.span());
}

void Connection::push(const StreamMessage& message) {
    if (!ended_ && !sender_.push(message)) close(CloseReason::misbehaved);
}

void Connection::send(Channel channel, ByteSpan bytes) {
    if (channel == Channel::reliable || bytes.size() > max_plain_size) return push({bytes, false});
    seal(route(), true, bytes);
}

void Connection::send_note(ByteSpan bytes) { push({bytes, true}); }

void Connection::flush() {
    const Time now = wire_.serviced();
    if (wire_.rendezvous() != nullptr && path_.fall_back(peer_, now)) note_move();
    while (const auto probe = path_.next_probe(now)) send_token(Control::probe, probe->route, probe->token);
    if (receiver_.unacknowledged() != 0) acknowledge();
    if (!sender_.is_idle()) {
        sender_.advance(wire_.now());
        while (sender_.write_segment(begin(Control::segment), wire_.now())) seal(route(), false, control_.span());
    }
    if (now - sent_at_ >= sign_of_life_interval) seal(route(), false, begin(Control::alive).span());
}

void Connection::close(CloseReason why) {
    begin(Control::close).raw(why);
    for (int count = 0; count < goodbyes; ++count) seal(route(), false, control_.span());
    abandon(why);
}

void Connection::abandon(CloseReason why) {
    if (!ended_) ended_ = why;
}

void Connection::note_move() {
    moved_ = true;
    sender_.route_changed();
}

bool Connection::receive(const Route& route, ByteSpan packet, Time arrived) {
    const std::optional<Cipher::Opened> opened = ended_ ? std::nullopt : cipher_.open(packet, opened_);
    if (!opened) return false;
    const ByteSpan plain = opened->bytes;
    heard_at_ = wire_.serviced();
    const bool is_probe = !opened->flag && !plain.empty() && static_cast<Control>(plain[0]) == Control::probe;
    path_.heard(route, opened->newest, is_probe, heard_at_);
    count_small_arrival(plain.size());
    if (opened->flag) {
        unreliable_ = plain;
    } else if (!take_control(route, plain, arrived)) {
        close(CloseReason::misbehaved);
    }
    return true;
}

bool Connection::take_control(const Route& route, ByteSpan plain, Time arrived) {
    ByteReader in(plain);
    switch (static_cast<Control>(in.raw<std::uint8_t>())) {
        case Control::alive: break;
        case Control::segment:
            if (!receiver_.take_segment(in, arrived, trusted)) return false;
            if (receiver_.unacknowledged() >= segments_an_acknowledgement) acknowledge();
            return true;
        case Control::acknowledgement: return sender_.take_acknowledgement(in, arrived);
        case Control::probe:
            if (const auto token = in.raw<std::uint64_t>(); in.done()) send_token(Control::echo, route, token);
            break;
        case Control::echo:
            if (path_.take_echo(in.raw<std::uint64_t>(), wire_.serviced())) note_move();
            break;
        case Control::close: abandon(static_cast<CloseReason>(in.raw<std::uint8_t>())); break;
        default: return false;
    }
    return in.done();
}

std::optional<StreamMessage> Connection::next_message() {
    if (ended_) return std::nullopt;
    if (unreliable_) return StreamMessage{*std::exchange(unreliable_, std::nullopt), false};
    const std::optional<StreamMessage> message = receiver_.next_message(trusted);
    if (message) count_small_arrival(message->bytes.size());
    return message;
}

void Connection::count_small_arrival(std::size_t size) {
    if (size >= small_arrival_size || ++small_arrivals_ <= max_small_arrivals_a_second) return;
    small_arrivals_ = 0;
    if (wire_.now() - std::exchange(second_began_, wire_.now()) < std::chrono::seconds(1))
        close(CloseReason::misbehaved);
}

}  // namespace lockstow::net
