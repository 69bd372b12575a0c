#pragma once

#include <lockstow/sim/core/bytes.hpp>

#include <memory>

struct ZSTD_CCtx_s;

namespace lockstow::net {

/// Makes what `compress` would, a part at a time, so that a large snapshot does not hold up one update.
class Packer {
public:
    explicit Packer(Bytes plain);

    /// Packs until at least `least` more bytes, and `percent` of all, are done.
    void advance(std::size_t least, std::uint32_t percent);
    [[nodiscard]] bool done() const { return !context_; }
    /// Whole once it is `done`.
    [[nodiscard]] ByteSpan packed() const { return packed_.span(); }

private:
    std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
    Bytes plain_;
    std::size_t taken_ = 0;
    ByteWriter packed_;
};

}  // namespace lockstow::net
