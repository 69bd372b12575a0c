#include <lockstow/bench/workload.hpp>
#include <lockstow/sim/core/fixed_math.hpp>

#ifdef LOCKSTOW_HAS_FIXMATH
#include <libfixmath/fix16.h>
#endif

#include <cmath>

namespace lockstow::bench {

namespace {

/// Raw values that fit the baseline's 32 bits.
struct Operands {
    std::int32_t a = 0;
    std::int32_t b = 0;
};

struct MathFunction {
    std::int32_t low;
    std::int32_t high;
    std::int64_t (*ours)(Operands);
    double (*exact)(double, double);
    std::int64_t (*baseline)(Operands) = nullptr;
};

/// The time of a call, and the worst error in units of the last place.
std::pair<double, double> time_function(std::int64_t (*function)(Operands), const MathFunction& math,
                                        const std::vector<Operands>& all) {
    constexpr double one = Fixed::raw_one;
    constexpr int rounds = 50;
    std::vector<std::int64_t> results(all.size());
    const double ns = time_ns([&] {
        for (int round = 0; round < rounds; ++round) std::transform(all.begin(), all.end(), results.begin(), function);
    });
    double worst = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
        worst = std::max(worst,
                         std::abs(static_cast<double>(results[i]) - math.exact(all[i].a / one, all[i].b / one) * one));
    }
    return {ns / rounds / static_cast<double>(all.size()), worst};
}

Workload math_workload(std::string name, std::string target, MathFunction math) {
    return {std::move(name), std::move(target), [math](const Options& options) -> Result<Measurement> {
                Random random = Random::stream(options.seed, "math");
                std::vector<Operands> all(options.scaled(100'000));
                for (Operands& operands : all)
                    operands = {random.between(math.low, math.high), random.between(math.low, math.high)};
                const auto [ns, error] = time_function(math.ours, math, all);
                Measurement result{ns, {}, {{"worst_error", error}}};
                if (math.baseline == nullptr) return result;
                const auto [baseline_ns, baseline_error] = time_function(math.baseline, math, all);
                result.baseline_ns = baseline_ns;
                result.figures.emplace_back("baseline_worst_error", baseline_error);
                return result;
            }};
}

}  // namespace

void add_math_workloads(std::vector<Workload>& all) {
    constexpr std::int32_t turn = 411'775;
    constexpr std::int32_t hundred = 100 * 65'536;
    MathFunction root{0, INT32_MAX, [](Operands in) { return sqrt(Fixed::from_raw(in.a)).raw(); },
                      [](double a, double /*b*/) { return std::sqrt(a); }};
    MathFunction sine{-turn, turn, [](Operands in) { return sin(Fixed::from_raw(in.a)).raw(); },
                      [](double a, double /*b*/) { return std::sin(a); }};
    MathFunction angle{-hundred, hundred,
                       [](Operands in) { return atan2(Fixed::from_raw(in.a), Fixed::from_raw(in.b)).raw(); },
                       [](double a, double b) { return std::atan2(a, b); }};
#ifdef LOCKSTOW_HAS_FIXMATH
    root.baseline = [](Operands in) -> std::int64_t { return fix16_sqrt(in.a); };
    sine.baseline = [](Operands in) -> std::int64_t { return fix16_sin(in.a); };
    angle.baseline = [](Operands in) -> std::int64_t { return fix16_atan2(in.a, in.b); };
#endif
    all.push_back(math_workload("sqrt", "3 times the baseline, error 0.5", root));
    all.push_back(math_workload("sin", "4 times the baseline, error 1", sine));
    all.push_back(math_workload("atan2", "3 times the baseline, error 1", angle));
}

}  // namespace lockstow::bench
