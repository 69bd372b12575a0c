#pragma once

#include "window.hpp"

namespace duel {

enum class Align : std::uint8_t { left, centre, right };

/// Draws one line in capitals. A letter is five dots square, and a dot is `dot` pixels square.
void write(Window& window, float x, float y, std::string_view text, Colour colour, Align align = Align::left,
           float dot = 2);

}  // namespace duel
