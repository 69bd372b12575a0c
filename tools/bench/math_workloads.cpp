#include <lockstow/bench/workload.hpp>
#include <lockstow/sim/core/fixed_math.hpp>
#include <lockstow/sim/core/vec2.hpp>

#include <fmt/format.h>

#include <cmath>

// Each function runs beside the same one on `float`, inlined in a loop over operands of random sign.

namespace lockstow::bench {

namespace {

struct FloatVec2 {
    float x;
    float y;
};

template <class Number>
struct Operands {
    Number a, b, c, d;
};

float as_float(Fixed value) { return static_cast<float>(value.raw()) / Fixed::raw_one; }
bool roughly_equal(Fixed ours, float baseline) {
    return std::abs(as_float(ours) - baseline) <= 0.01F * (1 + std::abs(baseline));
}
bool roughly_equal(Vec2 ours, FloatVec2 baseline) {
    return roughly_equal(ours.x, baseline.x) && roughly_equal(ours.y, baseline.y);
}

/// A loop that is timed, and what it gave.
template <class Number, class Function>
struct MathLoop {
    MathLoop(const std::vector<Operands<Number>>& all, Function timed)
        : operands(all), function(timed), results(all.size()) {}

    LOCKSTOW_NOINLINE void operator()(std::uint32_t rounds) {
        for (; rounds > 0; --rounds) std::transform(operands.begin(), operands.end(), results.begin(), function);
    }

    const std::vector<Operands<Number>>& operands;
    Function function;
    std::vector<std::invoke_result_t<Function, Operands<Number>>> results;
};

/// Operands lie from `low` to `high`. The target is a multiple of `float`'s time, or 0 for none.
template <class Ours, class Baseline>
Workload math_workload(std::string name, int target, Fixed low, Fixed high, Ours ours, Baseline baseline) {
    const auto measure = [=](const Options& options) -> Result<Measurement> {
        Random random = Random::stream(options.seed, "math");
        std::vector<Operands<Fixed>> fixed(options.scaled(10'000));
        std::vector<Operands<float>> floats;
        floats.reserve(fixed.size());
        for (Operands<Fixed>& in : fixed) {
            for (Fixed* const operand : {&in.a, &in.b, &in.c, &in.d}) *operand = random.between(low, high);
            floats.push_back({as_float(in.a), as_float(in.b), as_float(in.c), as_float(in.d)});
        }
        MathLoop our_loop(fixed, ours);
        MathLoop float_loop(floats, baseline);
        Measurement result = best_of_turns(100, std::ref(our_loop), std::ref(float_loop));
        for (std::size_t at = 0; at < fixed.size(); ++at) {
            if (!roughly_equal(our_loop.results[at], float_loop.results[at]))
                return Error{"the baseline gave another result", ErrorCode::mismatch};
        }
        result.ns /= static_cast<double>(fixed.size());
        *result.baseline_ns /= static_cast<double>(fixed.size());
        result.figures = {{"times_float", times_the_baseline(result)}};
        return result;
    };
    return {std::move(name), target != 0 ? fmt::format("at most {} times the baseline's time", target) : "", measure};
}

}  // namespace

void add_math_workloads(std::vector<Workload>& all) {
    using In = const Operands<Fixed>&;
    using Floats = const Operands<float>&;
    all.push_back(math_workload(
        "multiply", 2, -100_fx, 100_fx, [](In in) { return in.a * in.b; }, [](Floats in) { return in.a * in.b; }));
    all.push_back(math_workload(
        "dot", 3, -100_fx, 100_fx,
        [](In in) {
            return dot({in.a, in.b}, {in.c, in.d});
        },
        [](Floats in) { return in.a * in.c + in.b * in.d; }));
    all.push_back(math_workload(
        "normalized", 4, -100_fx, 100_fx,
        [](In in) {
            return normalized({in.a, in.b});
        },
        [](Floats in) {
            const float size = std::sqrt(in.a * in.a + in.b * in.b);
            return FloatVec2{in.a / size, in.b / size};
        }));
    all.push_back(math_workload(
        "sqrt", 0, 0_fx, 30'000_fx, [](In in) { return sqrt(in.a); }, [](Floats in) { return std::sqrt(in.a); }));
    all.push_back(math_workload(
        "sin", 1, -two_pi, two_pi, [](In in) { return sin(in.a); }, [](Floats in) { return std::sin(in.a); }));
    all.push_back(math_workload(
        "atan2", 1, -100_fx, 100_fx, [](In in) { return atan2(in.a, in.b); },
        [](Floats in) { return std::atan2(in.a, in.b); }));
    all.push_back(math_workload(
        "acos", 0, -1_fx, 1_fx, [](In in) { return acos(in.a); }, [](Floats in) { return std::acos(in.a); }));
    all.push_back(math_workload(
        "pow", 0, 0.5_fx, 8_fx, [](In in) { return pow(in.a, in.b); }, [](Floats in) { return std::pow(in.a, in.b); }));
}

}  // namespace lockstow::bench
