#pragma once

#include <lockstow/sim/rules/detail/parsing/toml_cursor.hpp>

namespace lockstow::content {

/// The codec of a whole content file. Reading checks each definition by itself, and that the names in it exist.
void content_file(const TomlCursor& root, ContentSpec& spec);

void item_keys(Keys& keys, ItemSpec& item);
void container_keys(Keys& keys, ContainerSpec& container);

/// The checks that look at several definitions at once, for a spec that was read from `root` without an error.
void check_across_definitions(const TomlCursor& root, const ContentSpec& spec);

/// Warns of what is allowed but probably not meant, for a spec that has passed the checks.
void warn_of_slips(const TomlCursor& root, const ContentSpec& spec);

}  // namespace lockstow::content
