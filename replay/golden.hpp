#pragma once

#include <lockstow/replay/bisect.hpp>

namespace lockstow {

/// Compares the golden replay at `path` with this build. It passes unless a divergence is `found()`; one that is
/// `layout_only` is safe to bless, and no other. A golden that is incomplete is an error, because it would test less
/// than it should. `jobs` is as in `PlayOptions`.
Result<Divergence> check_golden(const std::string& path, const Engine& engine, std::size_t jobs = 1);

/// Records the golden's inputs again with this build, and replaces the file atomically.
Status bless_golden(const std::string& path, const Engine& engine);

}  // namespace lockstow
