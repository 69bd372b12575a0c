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

}  // namespace

void write_preamble(ByteWriter& out) {
    out.bytes(lockstow::as_bytes(magic));
    out.raw(replay_format_version);
}

ChunkPacker::ChunkPacker() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) { LOCKSTOW_ASSERT(context_ != nullptr); }

ChunkHead ChunkPacker::pack(ChunkHead head, ByteSpan payload, ByteWriter& out) {
    LOCKSTOW_ASSERT(payload.size() <= max_chunk_size);
    head.size = static_cast<std::uint32_t>(payload.size());
    head.checksum = hash_bytes(payload);
    const std::size_t start = out.size();
    out.extend(sizeof head);
    out.bytes(payload.first(head.plain_size));

    const ByteSpan rest = payload.subspan(head.plain_size);
    const std::size_t packed_start = out.size();
    const std::size_t room = ZSTD_compressBound(rest.size());
    const std::size_t packed =
        ZSTD_compressCCtx(context_.get(), out.extend(room), room, rest.data(), rest.size(), compression_level(head));
    if (ZSTD_isError(packed) == 0 && packed < rest.size()) {
        out.truncate(packed_start + packed);
    } else {
        out.truncate(packed_start);
        out.bytes(rest);
        head.plain_size = head.size;
    }
    head.stored_size = static_cast<std::uint32_t>(out.size() - start - sizeof head);
    head.head_checksum = checksum_of(head);
    std::memcpy(out.data() + start, &head, sizeof head);
    return head;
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

Status Source::check_preamble() const {
    if (size_ == 0) return Error{"the file is empty"}.in(name_);
    Bytes start(static_cast<std::size_t>(std::min(size_, preamble_size)));
    if (Status status = read(0, start); !status) return status;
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
    return {};
}

Error Source::damaged(std::uint64_t offset, std::string_view cause) const {
    return {fmt::format("{}: damaged at byte {}: {}", name_, offset, cause)};
}

ChunkReader::ChunkReader(const Source& source, std::uint64_t offset)
    : source_(&source), offset_(offset), end_offset_(offset), context_(nullptr, ZSTD_freeDCtx) {}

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
    if (head_.size > max_chunk_size || head_.stored_size > head_.size || head_.plain_size > head_.stored_size) {
        return fail("a chunk's sizes are impossible");
    }
    if (source_->size() - offset_ - sizeof head_ < head_.stored_size) return false;
    end_offset_ = offset_ + sizeof head_ + head_.stored_size;
    return true;
}

bool ChunkReader::read_payload(ByteWriter& out) {
    const ByteSpan stored = fetch(offset_ + sizeof head_, head_.stored_size);
    if (!status_) return false;
    out.clear();
    out.bytes(stored.first(head_.plain_size));
    if (const std::size_t size = head_.size - head_.plain_size; size != 0) {
        if (!context_) context_.reset(ZSTD_createDCtx());
        const ByteSpan packed = stored.subspan(head_.plain_size);
        if (ZSTD_getFrameContentSize(packed.data(), packed.size()) != size ||
            ZSTD_decompressDCtx(context_.get(), out.extend(size), size, packed.data(), packed.size()) != size) {
            return fail("a chunk cannot be unpacked");
        }
    }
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
