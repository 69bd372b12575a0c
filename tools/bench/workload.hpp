#pragma once

#include <lockstow/cli/main.hpp>

#include <ctime>

namespace lockstow::bench {

struct Measurement {
    double ns = 0;  ///< for one frame, or one operation
    std::optional<double> baseline_ns;
    std::vector<std::pair<std::string, double>> figures;  ///< whatever else was measured, by JSON key
};

struct Options {
    std::uint64_t seed = 0;
    /// Divides every size and length, to try a workload rather than to time it.
    std::uint32_t shrink = 1;

    [[nodiscard]] std::uint32_t scaled(std::uint32_t size) const {
        return std::max(size / shrink, std::min(size, 16U));
    }
};

struct Workload {
    std::string name;
    std::string target;
    /// An error means that the workload and its baseline ended in different states.
    std::function<Result<Measurement>(const Options&)> run;
};

/// The processor time that `work` takes, which other programs on the machine disturb less than they do the clock.
template <class Work>
double time_ns(Work work) {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) * 1e9 / CLOCKS_PER_SEC;
}

void add_frame_workloads(std::vector<Workload>& all);
void add_store_workloads(std::vector<Workload>& all);
void add_replay_workloads(std::vector<Workload>& all);
void add_session_workloads(std::vector<Workload>& all);
void add_math_workloads(std::vector<Workload>& all);

/// Adds `bench`.
void add_bench_verb(cli::Program& program);

}  // namespace lockstow::bench
