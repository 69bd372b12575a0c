#pragma once

#include <lockstow/cli/main.hpp>

#include <ctime>

namespace lockstow::bench {

/// One operation, on input of a usual size and on ten times that.
struct Part {
    std::string name;
    double ns = 0;
    double tenfold_ns = 0;
};

struct Measurement {
    double ns = 0;  ///< for one frame, or one operation
    std::optional<double> baseline_ns;
    std::vector<std::pair<std::string, double>> figures;  ///< whatever else was measured, by JSON key
    std::vector<Part> parts;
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

/// The time of one run of `work`, which is run once to warm up, and then often enough to take `least_ns`.
inline double time_each_ns(double least_ns, const std::function<void()>& work) {
    work();
    for (std::uint32_t runs = 1;; runs *= 2) {
        const double ns = time_ns([&] {
            for (std::uint32_t run = 0; run < runs; ++run) work();
        });
        if (ns >= least_ns) return ns / runs;
    }
}

/// The best time of `ours` and of `baseline`, which take turns. Each first runs untimed, to have the cache to itself.
inline Measurement best_of_turns(std::uint32_t runs, const std::function<void(std::uint32_t)>& ours,
                                 const std::function<void(std::uint32_t)>& baseline) {
    const auto turn = [&](const std::function<void(std::uint32_t)>& side) {
        side(runs / 4 + 1);
        return time_ns([&] { side(runs); }) / runs;
    };
    Measurement best{turn(ours), turn(baseline)};
    for (int turns = 1; turns < 9; ++turns) {
        best.ns = std::min(best.ns, turn(ours));
        best.baseline_ns = std::min(*best.baseline_ns, turn(baseline));
    }
    return best;
}

inline double times_the_baseline(const Measurement& measured) {
    return measured.ns / std::max(*measured.baseline_ns, 1e-3);
}

void add_call_workloads(std::vector<Workload>& all);
void add_frame_workloads(std::vector<Workload>& all);
void add_store_workloads(std::vector<Workload>& all);
void add_object_workloads(std::vector<Workload>& all);
void add_replay_workloads(std::vector<Workload>& all);
void add_session_workloads(std::vector<Workload>& all);
void add_join_workloads(std::vector<Workload>& all);
void add_serve_workload(std::vector<Workload>& all);
void add_math_workloads(std::vector<Workload>& all);

/// Adds `bench`.
void add_bench_verb(cli::Program& program);

}  // namespace lockstow::bench
