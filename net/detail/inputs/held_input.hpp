#pragma once

#include <lockstow/sim/core/bytes.hpp>

#include <vector>

namespace lockstow::net {

/// One local player's held input, with the presses that no frame has shown yet.
class HeldInput {
public:
    void hold(ByteSpan input);
    /// No more than `limit` presses of one button are kept waiting.
    void press(ByteSpan buttons, std::uint8_t limit);
    /// The input for the frame after the one that had `last`. Valid until the next call.
    ByteSpan next(ByteSpan last) { return any_waiting_ ? with_presses(last) : held_.span(); }

private:
    struct ButtonByte {
        std::uint8_t pressed = 0;               ///< those that `hold` has not released since their last press
        std::array<std::uint8_t, 8> waiting{};  ///< presses, by bit
    };

    ByteSpan with_presses(ByteSpan last);

    ByteWriter held_;
    std::vector<ButtonByte> buttons_;
    bool any_waiting_ = false;
    ByteWriter merged_;
};

}  // namespace lockstow::net
