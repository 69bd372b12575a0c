#pragma once

#include <cstddef>
#include <functional>

namespace lockstow {

/// Calls `work(0)` to `work(count - 1)` on up to `jobs` threads, and returns when all have. The first runs on
/// the calling thread.
void run_jobs(std::size_t count, std::size_t jobs, const std::function<void(std::size_t)>& work);

}  // namespace lockstow
