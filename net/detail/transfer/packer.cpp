#include <lockstow/net/detail/transfer/packer.hpp>
#include <lockstow/sim/core/result.hpp>

#include <zstd.h>

#include <algorithm>

namespace lockstow::net {

Packer::Packer(Bytes plain) : context_(ZSTD_createCCtx(), ZSTD_freeCCtx), plain_(std::move(plain)) {
    LOCKSTOW_ASSERT(context_ != nullptr);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 1);
    // With this the size goes into the frame's header, where `decompress` looks for it.
    ZSTD_CCtx_setPledgedSrcSize(context_.get(), plain_.size());
}

void Packer::advance(std::size_t least, std::uint32_t percent) {
    if (done()) return;
    const std::size_t share = (plain_.size() / 100 + 1) * std::min(percent, 100U);
    ZSTD_inBuffer in{plain_.data(), std::min(plain_.size(), std::max(taken_ + least, share)), taken_};
    const bool last = in.size == plain_.size();
    for (std::size_t unflushed = 1; last ? unflushed != 0 : in.pos < in.size;) {
        const std::size_t start = packed_.size();
        ZSTD_outBuffer out{packed_.extend(ZSTD_CStreamOutSize()), ZSTD_CStreamOutSize(), 0};
        unflushed = ZSTD_compressStream2(context_.get(), &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
        LOCKSTOW_ASSERT(ZSTD_isError(unflushed) == 0);
        packed_.truncate(start + out.pos);
    }
    taken_ = in.pos;
    if (!last) return;
    context_.reset();
    plain_ = Bytes();
}

}  // namespace lockstow::net
