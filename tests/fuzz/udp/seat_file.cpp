#include <lockstow/cli/net/detail/udp/seat_file.hpp>

#include <fuzz/targets/target.hpp>

// An input is a seat file. A second part is added to it as the block of addresses, with the right checksum.

namespace lockstow::fuzz {
namespace {

using cli::net::SeatFile;

bool run_seat_file(ByteSpan input) {
    const std::vector<ByteSpan> parts = parts_of(input);
    ByteWriter file;
    if (!parts.empty()) file.bytes(parts[0]);
    if (parts.size() > 1) {
        file.sized(parts[1]);
        file.raw(hash_bytes(parts[1]));
    }
    const Result<SeatFile> seat = SeatFile::from_bytes(file.span());
    if (!accepted(seat)) return false;
    const SeatFile again = must(SeatFile::from_bytes(seat->to_bytes()), "what is written is read");
    require(again.token.bytes == seat->token.bytes && again.sent_commands == seat->sent_commands &&
                again.match == seat->match && again.player_addresses == seat->player_addresses,
            "it reads back whole");
    return true;
}

std::vector<Bytes> seat_file_seeds() {
    ByteWriter in_parts;
    in_parts.bytes(as_bytes("lockstow seat 1\n"));
    in_parts.raw(SeatToken{{1}});
    in_parts.sized(as_bytes("commands"));
    in_parts.bytes(as_bytes(part_end));
    in_parts.raw(Hash{1});
    in_parts.sized(as_bytes("192.0.2.1:7"));
    return {frozen_file("v5/player.seat"), to_bytes(in_parts.span())};
}

const Target seat_file_target{"seat_file", run_seat_file, seat_file_seeds};

}  // namespace
}  // namespace lockstow::fuzz
