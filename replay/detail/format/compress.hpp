#pragma once

#include <lockstow/sim/core/bytes.hpp>

#include <memory>
#include <optional>

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

// All of Lockstow's use of zstd, for replays and for the network.

namespace lockstow {

/// Favours speed over size. There is no checksum.
Bytes compress(ByteSpan bytes);
/// Nothing, unless `compressed` is what `compress` makes of at most `max_size` bytes.
std::optional<Bytes> decompress(ByteSpan compressed, std::size_t max_size);

/// Appends compressed bytes to a writer, and keeps zstd's working memory from one call to the next.
class Compressor {
public:
    /// How much of a stream can be decompressed after a `write`.
    enum class Flush : std::uint8_t {
        none,  ///< zstd may hold bytes back
        all,   ///< all so far, and the stream goes on
        end,   ///< all, and the stream is complete
    };

    Compressor();

    /// Compresses `bytes` on their own, and abandons any stream. False, with nothing appended, if zstd fails.
    [[nodiscard]] bool compress_whole(ByteSpan bytes, int level, ByteWriter& out);
    /// Starts a stream of unknown length, which refers back at most 2 to the power of `window_log` bytes.
    void begin_stream(int level, int window_log);
    /// Starts a stream of exactly `size` bytes, which `decompress` can read once it is complete.
    void begin_sized_stream(int level, std::size_t size);
    void write(ByteSpan bytes, Flush flush, ByteWriter& out);

private:
    void begin(int level);

    std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> context_;
};

/// Reads what a `Compressor` wrote, a piece at a time. It takes no working memory until the first piece.
class Decompressor {
public:
    Decompressor();

    /// Appends the `size` bytes that `piece` holds. False if it is damaged or holds another number.
    [[nodiscard]] bool read(ByteSpan piece, std::size_t size, bool continues_stream, ByteWriter& out);

private:
    std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> context_;
};

/// Does the work of `compress` over many calls, so that a large snapshot does not hold up one frame.
class GradualCompressor {
public:
    /// No call has to move the result while it is within `room` bytes.
    GradualCompressor(Bytes plain, std::size_t room);

    /// Compresses at most `most` more bytes, and gives how many.
    std::size_t advance(std::size_t most);
    [[nodiscard]] bool done() const { return !compressor_; }
    /// Complete once it is `done`.
    Bytes& compressed() { return compressed_; }

private:
    std::unique_ptr<Compressor> compressor_ = std::make_unique<Compressor>();
    Bytes plain_;
    std::size_t taken_ = 0;
    ByteWriter part_;
    Bytes compressed_;
};

}  // namespace lockstow
