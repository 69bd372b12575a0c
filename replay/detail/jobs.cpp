#include <lockstow/replay/detail/jobs.hpp>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace lockstow {

void run_jobs(std::size_t count, std::size_t jobs, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next = 1;
    const auto worker = [&] {
        for (std::size_t index = next++; index < count; index = next++) work(index);
    };
    std::vector<std::future<void>> others;
    // Where no thread can be started, `async` defers its work, and this thread does it all.
    while (others.size() + 1 < std::min(jobs, count)) others.push_back(std::async(worker));
    if (count > 0) work(0);
    worker();
    for (std::future<void>& other : others) other.get();
}

}  // namespace lockstow
