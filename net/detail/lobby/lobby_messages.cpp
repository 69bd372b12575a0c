#include <lockstow/net/detail/lobby/lobby_messages.hpp>

namespace lockstow::net::lobby {

namespace {

/// For all but a setup, so that a list cannot unpack to many times the size of a large packet.
constexpr std::size_t max_list_size = std::size_t{16} << 10U;

template <class Body>
bool within_limits(const Body& /*body*/) {
    return true;
}
bool within_limits(const Join& join) { return join.name.size() <= max_lobby_name_size; }
bool within_limits(const Wish& wish) { return !wish.choice || wish.choice->size() <= max_lobby_choice_size; }
bool within_limits(const Said& said) { return said.bytes.size() <= max_lobby_message_size; }
bool within_limits(const SentSetup& sent) { return static_cast<bool>(check_setup(sent.setup)); }
bool within_limits(const MatchStarted& started) {
    return within_limits(started.sent) && started.seat_owners.size() == started.sent.setup.players;
}
bool within_limits(const PeerList& list) {
    return list.entries.size() <= max_lobby_peers &&
           std::all_of(list.entries.begin(), list.entries.end(), [](const Entry& entry) {
               return entry.name.size() <= max_lobby_name_size && entry.choice.size() <= max_lobby_choice_size;
           });
}

template <class Variant>
std::optional<Variant> read_within_limits(ByteSpan bytes) {
    std::optional<Variant> message = decoded<Variant>(bytes);
    if (message && !std::visit([](const auto& body) { return within_limits(body); }, *message)) return std::nullopt;
    return message;
}

template <class Variant>
void post(Outbox& outbox, PeerId to, Tag tag, const Variant& message, bool reliable) {
    ByteWriter out;
    out.raw(tag);
    encode(out, message);
    if (to == outbox.transport.self()) return outbox.to_self.push_back(to_bytes(out.span()));
    outbox.courier.send(to, reliable ? Channel::reliable : Channel::unreliable, out.span());
}

}  // namespace

std::optional<ToHost> read_for_host(ByteSpan bytes) {
    if (bytes.size() > max_small_message_size) return std::nullopt;
    if (ByteReader in(bytes); in.varint() == 0) {
        Join join;
        decode(in, join.protocol);
        decode(in, join.visit);
        if (in.ok() && join.protocol != protocol_version) return join;
    }
    return read_within_limits<ToHost>(bytes);
}

std::optional<ToGuest> read_for_guest(ByteSpan bytes) {
    const std::uint64_t index = ByteReader(bytes).varint();
    const bool has_setup = index == ToGuest(SentSetup{}).index() || index == ToGuest(MatchStarted{}).index();
    if (bytes.size() > max_list_size + (has_setup ? max_lobby_setup_size : 0)) return std::nullopt;
    return read_within_limits<ToGuest>(bytes);
}

Status check_size(const std::string& what, std::size_t size, std::size_t most) {
    if (size <= most) return {};
    return Error{what + " has " + std::to_string(size) + " bytes, and may have " + std::to_string(most),
                 ErrorCode::over_limit};
}

Status check_setup(const MatchSetup& setup) {
    if (setup.players == 0 || setup.players > max_players) {
        return Error{"a match has 1 to 16 players", ErrorCode::bad_argument};
    }
    return check_size("the setup", setup.content.size() + setup.settings.size(), max_lobby_setup_size);
}

void Outbox::to_host(const ToHost& message) {
    if (transport.host()) post(*this, transport.host(), Tag::to_host, message, !std::holds_alternative<Pong>(message));
}

void Outbox::to_guest(PeerId guest, const ToGuest& message) {
    post(*this, guest, Tag::to_guest, message, !std::holds_alternative<Ping>(message));
}

}  // namespace lockstow::net::lobby
