#pragma once

#include <lockstow/net/detail/delivery/outgoing_stream.hpp>

#include <map>

namespace lockstow::net {

/// Puts one peer's pieces back in order. It holds only what has arrived, whatever size a message claims.
class IncomingStream {
public:
    explicit IncomingStream(StreamId id) : id_(id) {}

    [[nodiscard]] StreamId id() const { return id_; }
    /// False if the piece shows that this end has missed some of the stream, or its message is over the limit.
    bool receive(const PieceHeader& header, ByteSpan bytes, Time arrived);
    /// The next whole message. It is valid until the next call of this or `receive`.
    std::optional<ByteSpan> next_message();

    void want_receipt() { receipt_wanted_ = true; }
    void send_receipt_if_due(Outlet& outlet, PeerId to, Time now);

    /// Of the message that is arriving, if one is.
    [[nodiscard]] std::optional<Download> progress() const;
    [[nodiscard]] bool is_idle() const { return bytes_.empty() && early_.empty() && !receipt_wanted_; }

private:
    struct Timing {
        std::uint16_t clock = 0;
        Time arrived{};
    };

    [[nodiscard]] ByteSpan unread() const { return ByteSpan(bytes_).subspan(read_); }
    [[nodiscard]] std::size_t next_size() const { return ByteReader(unread()).raw<MessageSize>(); }

    StreamId id_;
    std::uint32_t next_ = 0;
    std::map<std::uint32_t, Bytes> early_;
    std::size_t early_size_ = 0;
    Bytes bytes_;
    std::size_t read_ = 0;
    std::optional<Timing> quickest_;
    bool receipt_wanted_ = false;
    Time receipt_at_{};
};

}  // namespace lockstow::net
