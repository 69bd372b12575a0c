#include <lockstow/cli/net/detail/udp/seat_file.hpp>
#include <lockstow/replay/files.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>

#include <sys/stat.h>

#include <filesystem>

namespace lockstow::cli::net {

namespace {

constexpr std::string_view seat_file_head = "lockstow seat 1\n";

}  // namespace

Result<SeatFile> SeatFile::open(const std::string& path) {
    if (std::error_code ignored; !std::filesystem::exists(path_of(path), ignored)) {
        const SeatFile fresh{SeatToken::random(), {}};
        if (const Status written = fresh.write(path); !written) return written.error();
        return fresh;
    }
    const Result<std::string> content = read_whole_file(path);
    if (!content) return content.error();
    ByteReader in(as_bytes(*content));
    const bool ours = as_text(in.bytes(seat_file_head.size())) == seat_file_head;
    SeatFile seat{in.raw<SeatToken>(), to_bytes(in.sized())};
    if (!ours || !in.done())
        return Error{"not a seat file of this version; name a new file to get one", ErrorCode::damaged}.in(path);
    return seat;
}

Status SeatFile::write(const std::string& path) const {
    ByteWriter out;
    out.bytes(as_bytes(seat_file_head));
    out.raw(token);
    out.sized(sent_commands);
    const mode_t usual = umask(S_IRWXG | S_IRWXO);
    Status written = replace_file(path, out.span());
    umask(usual);
    return written;
}

}  // namespace lockstow::cli::net
