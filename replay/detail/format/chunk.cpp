#include <lockstow/replay/detail/format/chunk.hpp>

namespace lockstow::detail {

namespace {

/// Inputs and snapshots arrive in bulk only from big simulations, where a recorder's time matters more than its bytes.
int compression_level(const ChunkHead& head) {
    constexpr std::size_t bulk_size = 32768;
    if (head.kind == ChunkKind::changes || head.size < bulk_size) return 3;
    return -3;
}

// A seek unpacks half a stream on average, and the level is affordable only for so short a payload.
constexpr std::size_t max_streamed_payload = 4096;
constexpr std::size_t max_stream_chunks = 64;
constexpr int stream_window_log = 16;
constexpr int stream_level = 16;

/// Appends the plain part of a chunk, lets `compress` append the rest and change the head, then fills in the head.
template <class Compress>
ChunkHead append_chunk(ChunkHead head, ByteSpan payload, ByteWriter& out, Compress compress) {
    LOCKSTOW_ASSERT(payload.size() <= max_chunk_size);
    head.size = static_cast<std::uint32_t>(payload.size());
    head.checksum = hash_bytes(payload);
    const std::size_t start = out.size();
    out.extend(sizeof head);
    out.bytes(payload.first(head.plain_size));
    compress(head, payload.subspan(head.plain_size));
    head.stored_size = static_cast<std::uint32_t>(out.size() - start - sizeof head);
    head.head_checksum = checksum_of(head);
    std::memcpy(out.data() + start, &head, sizeof head);
    return head;
}

}  // namespace

std::uint32_t checksum_of(const ChunkHead& head) {
    return static_cast<std::uint32_t>(hash_bytes(bytes_of(head).first(offsetof(ChunkHead, head_checksum))));
}

Hash chain_stored(Hash chain, ByteSpan chunk) { return hash_part(chain, 0, hash_bytes(chunk)); }

ChunkHead ChunkPacker::pack(ChunkHead head, ByteSpan payload, ByteWriter& out) {
    end_stream();
    return append_chunk(head, payload, out, [&](ChunkHead& whole, ByteSpan rest) {
        const std::size_t start = out.size();
        if (compressor_.compress_whole(rest, compression_level(whole), out) && out.size() - start < rest.size()) return;
        out.truncate(start);
        out.bytes(rest);
        whole.plain_size = whole.size;
    });
}

ChunkHead ChunkPacker::pack_frames(ChunkHead head, ByteSpan payload, ByteWriter& out) {
    const std::size_t size = payload.size() - head.plain_size;
    head.kind = ChunkKind::frames;
    if (size > max_streamed_payload) return pack(head, payload, out);
    if (stream_chunks_ == max_stream_chunks || stream_bytes_ >> stream_window_log != 0) end_stream();
    if (stream_chunks_++ == 0) {
        compressor_.begin_stream(stream_level, stream_window_log);
    } else {
        head.kind = ChunkKind::more_frames;
    }
    stream_bytes_ += size;
    return append_chunk(head, payload, out, [&](ChunkHead& /*whole*/, ByteSpan rest) {
        compressor_.write(rest, Compressor::Flush::all, out);
    });
}

}  // namespace lockstow::detail
