#pragma once

#include <string>
#include <string_view>

// Characters that look like others or like nothing, and come from word processors, web pages and old encodings.

namespace lockstow::text {

/// It looks like a space, and comes with text that is pasted from a web page.
inline constexpr std::string_view no_break_space = "\xC2\xA0";

/// The first such character in `text`, and what to type instead; empty if there is none.
std::string_view stray_character(std::string_view text);
/// The same, of only those that cannot be seen in a name at all.
std::string_view unseen_character(std::string_view text);
bool opens_with_curly_quote(std::string_view text);

/// `cause`, followed by what `stray_character` says of the line that it is about.
std::string with_typing_note(std::string cause, std::string_view line);
/// To follow an error at a comma between two digits.
inline constexpr std::string_view decimal_comma_note = "; a decimal is written with a point, as in 1.5";

}  // namespace lockstow::text
