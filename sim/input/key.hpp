#pragma once

#include <string>
#include <string_view>

namespace lockstow::input {

/// The form in which a key's or a stick's name is compared: ASCII letters in lower case. The names are the game's own.
std::string key_name(std::string_view text);

}  // namespace lockstow::input
