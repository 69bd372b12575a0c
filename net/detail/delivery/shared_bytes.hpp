#pragma once

#include <lockstow/sim/core/wire.hpp>

#include <memory>

namespace lockstow::net {

/// Bytes that never change, and that all copies share. A snapshot is too large to copy for each message and peer.
/// On the wire it is the same as `Bytes`.
class SharedBytes {
public:
    SharedBytes() = default;
    explicit SharedBytes(Bytes bytes) : bytes_(std::make_shared<const Bytes>(std::move(bytes))) {}

    [[nodiscard]] ByteSpan span() const { return bytes_ ? ByteSpan(*bytes_) : ByteSpan(); }
    [[nodiscard]] std::size_t size() const { return span().size(); }
    [[nodiscard]] bool empty() const { return size() == 0; }

    void serialize(detail::Encoder& archive) const { archive.out.sized(span()); }
    void serialize(detail::Decoder& archive) { *this = SharedBytes(to_bytes(archive.in.sized())); }

private:
    std::shared_ptr<const Bytes> bytes_;
};

/// What has been left out of an encoded message, and where it belongs.
struct SharedPart {
    std::size_t offset = 0;
    SharedBytes bytes;
};

}  // namespace lockstow::net
