#pragma once

#include <lockstow/sim/rules/detail/parsing/toml_cursor.hpp>

namespace lockstow::content {

/// The top-level tables `context`, `layer` and `widget`.
void input_tables(Keys& keys, input::InputMap& map);

/// The checks across those tables, for a map that was read from `root` without an error.
void check_input_tables(const TomlCursor& root, const input::InputMap& map);

/// Warns of each bound command that the rules would not understand.
void check_bound_commands(const TomlCursor& root, const ContentPtr& content);

}  // namespace lockstow::content
