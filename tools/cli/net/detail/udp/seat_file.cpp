#include <lockstow/cli/net/detail/udp/seat_file.hpp>
#include <lockstow/replay/files.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>

#include <sys/stat.h>

#include <filesystem>

namespace lockstow::cli::net {

namespace {

constexpr std::string_view seat_file_head = "lockstow seat 1\n";

}  // namespace

Bytes SeatFile::to_bytes() const {
    ByteWriter out;
    out.bytes(as_bytes(seat_file_head));
    out.raw(token);
    out.sized(sent_commands);
    ByteWriter addresses;
    addresses.raw(match);
    for (const std::string& address : player_addresses) addresses.sized(as_bytes(address));
    out.sized(addresses.span());
    out.raw(hash_bytes(addresses.span()));
    return lockstow::to_bytes(out.span());
}

Result<SeatFile> SeatFile::from_bytes(ByteSpan bytes) {
    ByteReader in(bytes);
    const bool ours = as_text(in.bytes(seat_file_head.size())) == seat_file_head;
    SeatFile seat{in.raw<SeatToken>(), {}};
    if (!ours || !in.ok())
        return Error{"not a seat file of this version; name a new file to get one", ErrorCode::damaged};
    // An update may have left older bytes after the commands, or have been cut short in them.
    if (const ByteSpan commands = in.sized(); in.ok()) seat.sent_commands = lockstow::to_bytes(commands);
    if (const ByteSpan stored = in.sized(); in.raw<Hash>() == hash_bytes(stored)) {
        ByteReader addresses(stored);
        seat.match = addresses.raw<Hash>();
        while (!addresses.rest().empty()) seat.player_addresses.emplace_back(as_text(addresses.sized()));
    }
    return seat;
}

Result<SeatFile> SeatFile::open(const std::string& path) {
    if (std::error_code ignored; !std::filesystem::exists(path_of(path), ignored)) {
        const SeatFile fresh{SeatToken::random(), {}};
        if (const Status written = fresh.write(path); !written) return written.error();
        return fresh;
    }
    const Result<std::string> content = read_whole_file(path);
    if (!content) return content.error();
    Result<SeatFile> seat = from_bytes(as_bytes(*content));
    if (!seat) return seat.error().in(path);
    return seat;
}

Status SeatFile::write(const std::string& path) const {
    const mode_t usual = umask(S_IRWXG | S_IRWXO);
    Status written = replace_file(path, to_bytes());
    umask(usual);
    return written;
}

Status SeatFile::update(const std::string& path) const {
    const File file = open_file(path_of(path), "r+b");
    if (!file) return write(path);
    const Bytes bytes = to_bytes();
    if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() && std::fflush(file.get()) == 0)
        return {};
    return last_file_error(path, "cannot write");
}

}  // namespace lockstow::cli::net
