#include <lockstow/net/detail/inputs/held_input.hpp>

#include <algorithm>

namespace lockstow::net {

namespace {

std::uint8_t byte_or_zero(ByteSpan bytes, std::size_t at) { return at < bytes.size() ? bytes[at] : std::uint8_t{0}; }

}  // namespace

void HeldInput::hold(ByteSpan input) {
    held_.clear();
    held_.bytes(input);
    for (std::size_t at = 0; at < buttons_.size(); ++at) buttons_[at].pressed &= byte_or_zero(input, at);
}

void HeldInput::press(ByteSpan buttons, std::uint8_t limit) {
    if (buttons_.size() < buttons.size()) buttons_.resize(buttons.size());
    merged_.reserve(std::max(held_.size(), buttons_.size()));
    for (std::size_t at = 0; at < buttons.size(); ++at) {
        ButtonByte& byte = buttons_[at];
        const unsigned still_down = byte.pressed & byte_or_zero(held_.span(), at);
        byte.pressed |= buttons[at];
        for (unsigned fresh = buttons[at] & ~still_down, bit = 0; fresh != 0; fresh >>= 1U, ++bit) {
            if ((fresh & 1U) == 0 || byte.waiting[bit] >= limit) continue;
            ++byte.waiting[bit];
            any_waiting_ = true;
        }
    }
}

ByteSpan HeldInput::with_presses(ByteSpan last) {
    merged_.clear();
    merged_.bytes(held_.span());
    while (merged_.size() < buttons_.size()) merged_.raw(std::uint8_t{0});
    any_waiting_ = false;
    for (std::size_t at = 0; at < buttons_.size(); ++at) {
        std::uint8_t& shown = merged_.data()[at];
        for (unsigned bit = 0; bit < 8; ++bit) {
            std::uint8_t& waiting = buttons_[at].waiting[bit];
            if (waiting == 0) continue;
            // A game sees a press only after a frame with the button up.
            const unsigned mask = 1U << bit;
            const bool was_down = (byte_or_zero(last, at) & mask) != 0;
            shown = static_cast<std::uint8_t>(was_down ? shown & ~mask : shown | mask);
            if (!was_down) --waiting;
            any_waiting_ = any_waiting_ || waiting != 0;
        }
    }
    return merged_.span();
}

}  // namespace lockstow::net
