#pragma once

#include <lockstow/sim/rules/detail/parsing/field.hpp>

namespace lockstow::content {

/// The form of a whole content file. Reading checks each definition by itself, and that the names in it exist.
void content_file(const Field& root, ContentSpec& spec);

/// The checks that look at several definitions at once, for a spec that was read from `root` without an error.
void check_across_definitions(const Field& root, const ContentSpec& spec);

}  // namespace lockstow::content
