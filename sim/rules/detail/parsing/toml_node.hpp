#pragma once

#include <lockstow/sim/rules/content/content.hpp>

namespace lockstow::content {

/// A TOML value that keeps its numbers as text and knows where it was written.
struct TomlNode {
    enum class Kind : std::uint8_t { absent, flag, whole, decimal, text, list, table, date };

    Kind kind = Kind::absent;
    std::string key;  ///< in its table, in lower case
    std::string text;
    std::vector<TomlNode> children;  ///< in the order written
    bool braced = false;             ///< a table written as `{ ... }`
    bool inherited = false;          ///< a key that `like` copied from another definition
    std::uint32_t layer = 0;         ///< which of the texts it came from
    std::uint32_t line = 0;

    /// Null if this table has no such key.
    [[nodiscard]] const TomlNode* find(std::string_view name) const;
    /// Whether the two say the same, wherever they were written.
    [[nodiscard]] bool same_value(const TomlNode& other) const;
};

/// `file:line`, as messages begin.
std::string place_of(const ContentText& text, std::uint32_t line);

Result<TomlNode> parse_toml(const ContentText& text, std::uint32_t layer);
/// Tables merge key by key, and any other value replaces the one there.
Status merge(TomlNode& table, TomlNode edits, std::span<const ContentText> texts);
std::string print_toml(const TomlNode& root);
std::string print_json(const TomlNode& root);

}  // namespace lockstow::content
