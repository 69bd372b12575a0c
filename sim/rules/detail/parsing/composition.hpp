#pragma once

#include <lockstow/sim/rules/detail/parsing/toml_node.hpp>

#include <deque>

// Making one tree out of several files (`include`), and one definition out of another (`like`).

namespace lockstow::content {

/// The texts that a tree was read from. A node's `layer` is a position in `texts`.
struct Sources {
    std::vector<ContentText> texts;
    std::deque<std::string> files;  ///< what the included texts point into
};

/// Parses `text` and all that it includes, and adds them to `sources`. The paths of those, and any warnings, go into
/// `report`.
Result<TomlNode> parse_with_includes(const ContentText& text, Sources& sources, ContentReport& report);

/// Gives each definition that has a `like` the keys of the one it names.
Status expand_likes(TomlNode& root, std::span<const ContentText> texts);

}  // namespace lockstow::content
