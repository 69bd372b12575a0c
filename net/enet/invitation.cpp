#include <lockstow/net/enet/invitation.hpp>

#include <charconv>

// An invitation is these bytes in base 32: a form, the server's address or the size of its name, the name, the port,
// the key, and a checksum. The sizes come first, so that text which is cut short can be told from text which is
// mistyped.

namespace lockstow {

namespace {

/// Crockford's alphabet, which has no two characters that look alike.
constexpr std::string_view invitation_digits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
constexpr std::size_t invitation_group = 6;
constexpr std::size_t checksum_size = 3;
constexpr std::size_t max_host_name_size = 253;

/// The form is the version, above these flags.
constexpr unsigned has_name = 1;
constexpr unsigned is_private = 2;
constexpr unsigned flag_bits = 2;
constexpr unsigned invitation_version = 1;

using Octets = std::array<std::uint8_t, 4>;

bool is_letter_or_digit(char c) { return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool is_host_name(std::string_view name) {
    const auto fits = [](char c) { return is_letter_or_digit(c) || c == '.' || c == '-' || c == '_'; };
    return !name.empty() && name.size() <= max_host_name_size && std::all_of(name.begin(), name.end(), fits);
}

std::string dotted(const Octets& octets) {
    std::string text;
    for (const std::uint8_t octet : octets) text += (text.empty() ? "" : ".") + std::to_string(octet);
    return text;
}

std::optional<Octets> octets_of(std::string_view host) {
    Octets octets{};
    const char* const end = host.data() + host.size();
    const char* at = host.data();
    for (std::uint8_t& octet : octets) {
        at = std::from_chars(at, end, octet).ptr;
        if (at != end) ++at;
    }
    return dotted(octets) == host ? std::optional(octets) : std::nullopt;
}

void add_checksum(ByteWriter& out) {
    const Hash sum = hash_bytes(out.span());
    out.bytes(bytes_of(sum).first(checksum_size));
}

std::size_t digits_for(std::size_t bytes) { return (bytes * 8 + 4) / 5; }

/// The letters and digits of `text` as they would have been printed.
std::string plain_digits(std::string_view text) {
    std::string digits;
    for (const char c : text) {
        if (is_letter_or_digit(c)) digits += c >= 'a' ? static_cast<char>(c - 'a' + 'A') : c;
    }
    if (constexpr std::string_view label = "INVITATION"; digits.starts_with(label)) digits.erase(0, label.size());
    for (char& c : digits) c = c == 'O' ? '0' : c == 'I' || c == 'L' ? '1' : c;
    return digits;
}

std::string to_base32(ByteSpan bytes) {
    std::string digits;
    for (std::size_t bit = 0; bit < bytes.size() * 8; bit += 5) {
        const std::size_t at = bit / 8;
        const unsigned pair = bytes[at] * 256U + (at + 1 < bytes.size() ? bytes[at + 1] : 0U);
        digits += invitation_digits[pair >> (11 - bit % 8) & 31U];
    }
    return digits;
}

Bytes from_base32(std::string_view digits) {
    Bytes bytes;
    std::size_t held = 0;
    unsigned bits = 0;
    for (const char digit : digits) {
        held = held << 5U | (invitation_digits.find(digit) & 31U);
        bits += 5;
        if (bits < 8) continue;
        bits -= 8;
        bytes.push_back(static_cast<std::uint8_t>(held >> bits));
    }
    return bytes;
}

}  // namespace

Result<NetworkAddress> NetworkAddress::parse(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    const char* const end = text.data() + text.size();
    NetworkAddress address{std::string(text.substr(0, colon))};
    if (colon == std::string_view::npos || std::from_chars(text.data() + colon + 1, end, address.port).ptr != end ||
        address.port == 0 || !is_host_name(address.host)) {
        return Error{"expected HOST:PORT, with a port from 1 to 65535", ErrorCode::bad_argument}.in(std::string(text));
    }
    return address;
}

std::string NetworkAddress::text() const { return host + ":" + std::to_string(port); }

std::string Invitation::text() const {
    LOCKSTOW_ASSERT(is_host_name(server.host));
    const std::optional<Octets> octets = octets_of(server.host);
    ByteWriter out;
    out.raw(static_cast<std::uint8_t>(invitation_version << flag_bits | (octets ? 0 : has_name) |
                                      (private_addresses ? is_private : 0)));
    if (octets) {
        out.raw(*octets);
    } else {
        out.raw(static_cast<std::uint8_t>(server.host.size()));
        out.bytes(as_bytes(server.host));
    }
    out.raw(server.port);
    out.raw(key);
    add_checksum(out);

    std::string text = to_base32(out.span());
    for (std::size_t at = invitation_group; at < text.size(); at += invitation_group + 1) text.insert(at, 1, '-');
    return text;
}

Result<Invitation> Invitation::parse(std::string_view text) {
    const std::string digits = plain_digits(text);
    if (digits.empty()) return Error{"the invitation is empty", ErrorCode::bad_argument};
    const Bytes bytes = from_base32(digits);
    ByteReader in(bytes);
    const unsigned form = in.raw<std::uint8_t>();
    if (form >> flag_bits != invitation_version) {
        ByteWriter body;
        body.bytes(ByteSpan(bytes).first(bytes.size() - std::min(bytes.size(), checksum_size)));
        add_checksum(body);
        if (form >> flag_bits > invitation_version && same_bytes(body.span(), bytes))
            return Error{"the invitation is from a later version of the game", ErrorCode::newer_format};
        return Error{"this is not an invitation, or its start is missing or mistyped", ErrorCode::damaged};
    }

    const std::size_t name_size = (form & has_name) != 0 ? in.raw<std::uint8_t>() : 0;
    const std::size_t host_size = (form & has_name) != 0 ? 1 + name_size : sizeof(Octets);
    const std::size_t expected = digits_for(1 + host_size + sizeof server.port + sizeof key + checksum_size);
    if (digits.size() != expected) {
        return Error{std::string("the invitation is ") + (digits.size() < expected ? "cut short" : "too long") +
                         ": it has " + std::to_string(digits.size()) + " letters and digits, and should have " +
                         std::to_string(expected),
                     ErrorCode::damaged};
    }
    std::string host = (form & has_name) != 0 ? std::string(as_text(in.bytes(name_size))) : dotted(in.raw<Octets>());
    Invitation invitation{{std::move(host), in.raw<std::uint16_t>()}, in.raw<MatchKey>(), (form & is_private) != 0};
    // Printing it again checks the checksum, the alphabet and the last digit's spare bits at once.
    if (!NetworkAddress::parse(invitation.server.text()) || plain_digits(invitation.text()) != digits)
        return Error{"the invitation has a wrong letter or digit: copy it again", ErrorCode::damaged};
    return invitation;
}

}  // namespace lockstow
