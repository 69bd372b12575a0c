#pragma once

#include <lockstow/net/detail/inputs/held_input.hpp>
#include <lockstow/net/detail/session_context.hpp>

namespace lockstow::net {

/// What this machine's players have entered, until it goes into the log.
class LocalSeats {
public:
    explicit LocalSeats(SessionContext& context);

    bool hold(std::size_t local, ByteSpan input);
    bool press(std::size_t local, ByteSpan buttons);
    Result<Frame> submit(std::size_t local, ByteSpan command);
    /// Fixes the inputs of all frames before `end`. False if they already were.
    bool lock_in(Frame end);
    /// Fixes the inputs of as many frames as hold a command that is waiting.
    void lock_in_commands();
    /// Drops the commands that are waiting.
    void clear();
    /// Those that are waiting, and those in the log that someone may still lack.
    [[nodiscard]] std::vector<SentCommand> sent_commands() const;

private:
    /// Commands that do not fit in the next frame wait for the ones after it, up to this many.
    static constexpr std::uint32_t queue_frames = 16;

    struct Entry {
        HeldInput held;
        std::array<ByteWriter, queue_frames> queue;  ///< by frame
        Frame last_queued;
    };

    [[nodiscard]] bool can_hold(std::size_t local, ByteSpan input) const {
        return context_.terms.held_input && local < entries_.size() && input.size() <= max_input_size;
    }

    SessionContext& context_;
    std::vector<Entry> entries_;
};

}  // namespace lockstow::net
