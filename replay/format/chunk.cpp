#include <lockstow/replay/format/chunk.hpp>

#include <fmt/core.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

namespace lockstow::detail {

namespace {

// As in PNG, the last four bytes show a transfer that converted line endings.
constexpr std::string_view magic = "\x89LSR\r\n\x1a\n";
constexpr std::size_t read_ahead = 16384;

std::uint32_t checksum_of(const ChunkHead& head) {
    return static_cast<std::uint32_t>(hash_bytes(bytes_of(head).first(offsetof(ChunkHead, head_checksum))));
}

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

// What a payload may ask of a reader's memory. zstd cannot pack more than 128 KiB into a block of four bytes.
constexpr int max_window_log = 23;
constexpr std::size_t max_ratio = 32768;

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

void write_preamble(ByteWriter& out) {
    out.bytes(lockstow::as_bytes(magic));
    out.raw(replay_format_version);
}

Hash chain_stored(Hash chain, ByteSpan chunk) { return hash_part(chain, 0, hash_bytes(chunk)); }

ChunkPacker::ChunkPacker() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) { LOCKSTOW_ASSERT(context_ != nullptr); }

ChunkHead ChunkPacker::pack(ChunkHead head, ByteSpan payload, ByteWriter& out) {
    end_stream();
    return append_chunk(head, payload, out, [&](ChunkHead& whole, ByteSpan rest) {
        const std::size_t start = out.size();
        const std::size_t room = ZSTD_compressBound(rest.size());
        const std::size_t packed = ZSTD_compressCCtx(context_.get(), out.extend(room), room, rest.data(), rest.size(),
                                                     compression_level(whole));
        if (ZSTD_isError(packed) == 0 && packed < rest.size()) return out.truncate(start + packed);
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
        ZSTD_CCtx_reset(context_.get(), ZSTD_reset_session_only);
        ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, stream_level);
        ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_windowLog, stream_window_log);
        ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_chainLog, stream_window_log - 1);
        ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_hashLog, stream_window_log - 2);
    } else {
        head.kind = ChunkKind::more_frames;
    }
    stream_bytes_ += size;
    return append_chunk(head, payload, out, [&](ChunkHead& /*whole*/, ByteSpan rest) {
        const std::size_t start = out.size();
        const std::size_t room = ZSTD_compressBound(rest.size());
        ZSTD_inBuffer from{rest.data(), rest.size(), 0};
        ZSTD_outBuffer to{out.extend(room), room, 0};
        LOCKSTOW_ASSERT(ZSTD_compressStream2(context_.get(), &to, &from, ZSTD_e_flush) == 0);
        out.truncate(start + to.pos);
    });
}

Result<std::unique_ptr<Source>> Source::open(const std::string& path) {
    auto source = std::make_unique<Source>(path, Bytes{});
    std::error_code error;
    source->size_ = std::filesystem::file_size(path, error);
    if (!error) {
        source->file_.rdbuf()->pubsetbuf(nullptr, 0);
        source->file_.open(path, std::ios::binary);
        if (!source->file_) error = {errno, std::generic_category()};
    }
    if (error) return Error{"cannot read: " + error.message()}.in(path);
    return source;
}

Status Source::read(std::uint64_t offset, std::span<std::uint8_t> out) const {
    if (!file_.is_open()) {
        std::copy_n(bytes_.begin() + static_cast<std::ptrdiff_t>(offset), out.size(), out.begin());
        return {};
    }
    const std::lock_guard lock(mutex_);
    file_.seekg(static_cast<std::streamoff>(offset));
    if (file_.read(reinterpret_cast<char*>(out.data()), static_cast<std::streamsize>(out.size()))) return {};
    return Error{fmt::format("{}: cannot read at byte {}", name_, offset)};
}

Result<std::uint32_t> Source::read_preamble() const {
    if (size_ == 0) return Error{"the file is empty"}.in(name_);
    Bytes start(static_cast<std::size_t>(std::min(size_, preamble_size)));
    if (Status status = read(0, start); !status) return status.error();
    const std::string_view found = as_text(start).substr(0, magic.size());
    if (!magic.starts_with(found)) {
        if (found.starts_with(magic.substr(0, 4))) {
            return damaged(4, "its line endings were converted; copy it as binary, and give Git `*.lsr binary`");
        }
        return Error{"not a Lockstow replay"}.in(name_);
    }
    if (size_ < preamble_size) return Error{"cut short before its header"}.in(name_);
    const auto version = ByteReader(ByteSpan(start).subspan(magic.size())).raw<std::uint32_t>();
    if (version == 0) return damaged(magic.size(), "there is no format 0");
    if (version > replay_format_version) {
        return Error{fmt::format("{}: in replay format {}, which is newer than this build's format {}", name_, version,
                                 replay_format_version)};
    }
    return version;
}

Error Source::damaged(std::uint64_t offset, std::string_view cause) const {
    return {fmt::format("{}: damaged at byte {}: {}", name_, offset, cause)};
}

ChunkReader::ChunkReader(const Source& source, std::uint64_t offset)
    : source_(&source),
      offset_(offset),
      end_offset_(offset),
      frames_context_(nullptr, ZSTD_freeDCtx),
      other_context_(nullptr, ZSTD_freeDCtx) {}

ByteSpan ChunkReader::fetch(std::uint64_t offset, std::size_t size) {
    if (offset < window_offset_ || offset + size > window_offset_ + window_.size()) {
        const auto wanted =
            static_cast<std::size_t>(std::min<std::uint64_t>(std::max(size, read_ahead), source_->size() - offset));
        window_.clear();
        window_offset_ = offset;
        status_ = source_->read(offset, {window_.extend(wanted), wanted});
    }
    return window_.span().subspan(static_cast<std::size_t>(offset - window_offset_), size);
}

bool ChunkReader::next() {
    if (!status_ || end_offset_ > source_->size() || source_->size() - end_offset_ < sizeof head_) return false;
    offset_ = end_offset_;
    const ByteSpan bytes = fetch(offset_, sizeof head_);
    // After a power cut, a file may end in zeros that were never written.
    if (!status_ || std::all_of(bytes.begin(), bytes.end(), [](std::uint8_t byte) { return byte == 0; })) return false;
    head_ = ByteReader(bytes).raw<ChunkHead>();
    if (head_.head_checksum != checksum_of(head_)) return fail("a chunk's head does not match its checksum");
    if (std::max(head_.size, head_.stored_size) > max_chunk_size ||
        head_.plain_size > std::min(head_.size, head_.stored_size)) {
        return fail("a chunk's sizes are impossible");
    }
    if (source_->size() - offset_ - sizeof head_ < head_.stored_size) return false;
    end_offset_ = offset_ + sizeof head_ + head_.stored_size;
    return true;
}

bool ChunkReader::unpack(ByteSpan packed, std::size_t size, ByteWriter& out) {
    if (size == 0 || size / max_ratio > packed.size()) return size == 0 && packed.empty();
    Context& context = holds_frames(head_.kind) ? frames_context_ : other_context_;
    if (!context) {
        context.reset(ZSTD_createDCtx());
        LOCKSTOW_ASSERT(context != nullptr);
        ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax, max_window_log);
    }
    if (head_.kind != ChunkKind::more_frames) ZSTD_DCtx_reset(context.get(), ZSTD_reset_session_only);
    ZSTD_inBuffer from{packed.data(), packed.size(), 0};
    ZSTD_outBuffer to{out.extend(size), size, 0};
    return ZSTD_isError(ZSTD_decompressStream(context.get(), &to, &from)) == 0 && from.pos == from.size &&
           to.pos == size;
}

bool ChunkReader::read_payload(ByteWriter& out) {
    const ByteSpan body = stored().subspan(sizeof head_);
    if (!status_) return false;
    out.clear();
    out.bytes(body.first(head_.plain_size));
    if (!unpack(body.subspan(head_.plain_size), head_.size - head_.plain_size, out))
        return fail("a chunk cannot be unpacked");
    return hash_bytes(out.span()) == head_.checksum || fail("a chunk does not match its checksum");
}

bool ChunkReader::read_snapshot(Bytes& out) {
    if ((head_.kind != ChunkKind::keyframe && head_.kind != ChunkKind::resync)) return fail("no snapshot begins here");
    out.clear();
    ByteWriter piece;
    for (ChunkHead last = head_;; last = head_) {
        if (head_.size > max_snapshot_size - out.size()) return fail("a snapshot is larger than 1 GiB");
        if (!read_payload(piece)) return false;
        out.insert(out.end(), piece.span().begin(), piece.span().end());
        if (last.count == 0) return true;
        bool found = next();
        while (found && head_.kind != ChunkKind::more) found = next();
        if (!found || head_.frame != last.frame || head_.count != last.count - 1) {
            return fail("a piece of a snapshot is missing");
        }
    }
}

bool ChunkReader::fail(std::string_view cause) {
    if (status_) status_ = source_->damaged(offset_, cause);
    return false;
}

}  // namespace lockstow::detail
