#pragma once

#include <lockstow/sim/core/result.hpp>
#include <lockstow/sim/rules/detail/text/typing.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What content, commands and scenarios agree on about words.

namespace lockstow::text {

/// The signs that stand for themselves in a command, with or without spaces around them.
inline constexpr std::string_view signs = "[],*=@:&!<>";

/// Whether `name` can stand in a command as it is: it has no spaces, signs, quotes, `#` or `$`, and is not `-`.
bool is_plain_word(std::string_view name);
bool is_digits(std::string_view word);

/// In double quotes, with the escapes that TOML and scenarios share.
std::string quote(std::string_view text);
/// `quote`, cut short if the text is long, for a message.
std::string mention(std::string_view text);
std::string join(const std::vector<std::string>& words, std::string_view separator = " ");

/// The known name that `name` is most likely a slip for, or "" if none is near.
std::string_view near_name(std::string_view name, const std::vector<std::string_view>& known);
/// `unknown item "swrod"; the nearest is "sword"`. Without a near name, it lists those known if they are few.
std::string unknown_name(std::string_view what, std::string_view name, const std::vector<std::string_view>& known);

/// The text without its byte order mark. It is an error if it was saved as UTF-16, or is no text at all.
Result<std::string_view> utf8_text(std::string_view file);
/// A whole file, unless it is longer than `max_bytes` or is no text. The error names the file.
Result<std::string> read_text_file(const std::string& path, std::size_t max_bytes);

}  // namespace lockstow::text
