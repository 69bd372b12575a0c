#include <lockstow/replay/detail/format/compress.hpp>
#include <lockstow/sim/core/result.hpp>

#include <zstd.h>

#include <algorithm>

namespace lockstow {

namespace {

constexpr int quick_zstd_level = 1;
constexpr int max_zstd_window_log = 23;

/// Whether zstd could have made `compressed` of so many bytes: a block holds at most 128 KiB, and takes at least 4.
bool may_decompress_to(ByteSpan compressed, std::uint64_t size) { return size / 32768 <= compressed.size(); }

}  // namespace

Bytes compress(ByteSpan bytes) {
    ByteWriter out;
    LOCKSTOW_ASSERT(Compressor().compress_whole(bytes, quick_zstd_level, out));
    return to_bytes(out.span());
}

std::optional<Bytes> decompress(ByteSpan compressed, std::size_t max_size) {
    const std::uint64_t size = ZSTD_getFrameContentSize(compressed.data(), compressed.size());
    if (size > max_size || !may_decompress_to(compressed, size)) return std::nullopt;
    Bytes bytes(static_cast<std::size_t>(size));
    if (ZSTD_decompress(bytes.data(), bytes.size(), compressed.data(), compressed.size()) != size) return std::nullopt;
    return bytes;
}

Compressor::Compressor() : context_(ZSTD_createCCtx(), ZSTD_freeCCtx) { LOCKSTOW_ASSERT(context_ != nullptr); }

bool Compressor::compress_whole(ByteSpan bytes, int level, ByteWriter& out) {
    const std::size_t start = out.size();
    const std::size_t room = ZSTD_compressBound(bytes.size());
    const std::size_t size =
        ZSTD_compressCCtx(context_.get(), out.extend(room), room, bytes.data(), bytes.size(), level);
    const bool worked = ZSTD_isError(size) == 0;
    out.truncate(worked ? start + size : start);
    return worked;
}

void Compressor::begin(int level) {
    ZSTD_CCtx_reset(context_.get(), ZSTD_reset_session_and_parameters);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, level);
}

void Compressor::begin_stream(int level, int window_log) {
    begin(level);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_windowLog, window_log);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_chainLog, window_log - 1);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_hashLog, window_log - 2);
}

void Compressor::begin_sized_stream(int level, std::size_t size) {
    begin(level);
    ZSTD_CCtx_setPledgedSrcSize(context_.get(), size);
}

void Compressor::write(ByteSpan bytes, Flush flush, ByteWriter& out) {
    const ZSTD_EndDirective directive = flush == Flush::none  ? ZSTD_e_continue
                                        : flush == Flush::all ? ZSTD_e_flush
                                                              : ZSTD_e_end;
    // Pieces that are flushed one by one are short, and should not grow the writer by a whole block.
    const std::size_t room = flush == Flush::all ? ZSTD_compressBound(bytes.size()) : ZSTD_CStreamOutSize();
    ZSTD_inBuffer from{bytes.data(), bytes.size(), 0};
    for (std::size_t held_back = 1; flush == Flush::none ? from.pos < from.size : held_back != 0;) {
        const std::size_t start = out.size();
        ZSTD_outBuffer to{out.extend(room), room, 0};
        held_back = ZSTD_compressStream2(context_.get(), &to, &from, directive);
        LOCKSTOW_ASSERT(ZSTD_isError(held_back) == 0);
        out.truncate(start + to.pos);
    }
}

Decompressor::Decompressor() : context_(nullptr, ZSTD_freeDCtx) {}

bool Decompressor::read(ByteSpan piece, std::size_t size, bool continues_stream, ByteWriter& out) {
    if (size == 0 || !may_decompress_to(piece, size)) return size == 0 && piece.empty();
    if (!context_) {
        context_.reset(ZSTD_createDCtx());
        LOCKSTOW_ASSERT(context_ != nullptr);
        ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, max_zstd_window_log);
    }
    if (!continues_stream) ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only);
    ZSTD_inBuffer from{piece.data(), piece.size(), 0};
    ZSTD_outBuffer to{out.extend(size), size, 0};
    return ZSTD_isError(ZSTD_decompressStream(context_.get(), &to, &from)) == 0 && from.pos == from.size &&
           to.pos == size;
}

GradualCompressor::GradualCompressor(Bytes plain, std::size_t room) : plain_(std::move(plain)) {
    compressor_->begin_sized_stream(quick_zstd_level, plain_.size());
    compressed_.reserve(std::min<std::size_t>(room, ZSTD_compressBound(plain_.size())));
}

std::size_t GradualCompressor::advance(std::size_t most) {
    if (done()) return 0;
    const std::size_t size = std::min(most, plain_.size() - taken_);
    const bool last = taken_ + size == plain_.size();
    part_.clear();
    compressor_->write(ByteSpan(plain_).subspan(taken_, size), last ? Compressor::Flush::end : Compressor::Flush::none,
                       part_);
    compressed_.insert(compressed_.end(), part_.span().begin(), part_.span().end());
    taken_ += size;
    if (last) compressor_.reset();
    return size;
}

}  // namespace lockstow
