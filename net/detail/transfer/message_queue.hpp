#pragma once

#include <lockstow/net/detail/pacing/latency_estimator.hpp>

namespace lockstow::net {

/// Messages that wait their turn, each with a time. They lie end to end in one of two buffers, which take turns at
/// being read and written, so that a steady flow does not allocate.
class MessageQueue {
public:
    void push(ByteSpan message, Time time = {}) {
        newer_.raw(time.count());
        newer_.sized(message);
    }

    /// Takes the oldest message, unless its time is after `now`. It is valid until the next call of `pop`.
    std::optional<ByteSpan> pop(Time now = Time::max()) {
        if (read_ == older_.size()) {
            older_.clear();
            std::swap(older_, newer_);
            read_ = 0;
        }
        ByteReader in(older_.span().subspan(read_));
        if (in.rest().empty() || Time(in.raw<Time::rep>()) > now) return std::nullopt;
        const ByteSpan message = in.sized();
        read_ = older_.size() - in.rest().size();
        return message;
    }

    [[nodiscard]] std::size_t size_bytes() const { return older_.size() - read_ + newer_.size(); }

private:
    ByteWriter older_;
    std::size_t read_ = 0;
    ByteWriter newer_;
};

}  // namespace lockstow::net
