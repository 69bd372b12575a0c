#pragma once

#include <boost/multiprecision/cpp_bin_float.hpp>

#include "number_samples.hpp"

namespace lockstow::test {

/// Has bits enough for a sum of products of `Fixed` values to be exact.
using Precise = boost::multiprecision::cpp_bin_float_50;

inline Precise precise(Fixed value) { return Precise(value.raw()) / Fixed::raw_one; }

/// The furthest that results have been from the truth, in units of the last place.
struct WorstError {
    /// A truth out of range counts as the nearest value. An error of up to `allowed` does not count.
    void note(Fixed found, const Precise& truth, const Precise& allowed = 0) {
        const Precise nearest = std::clamp(truth, precise(Fixed::min()), precise(Fixed::max()));
        const auto error = static_cast<double>((abs(precise(found) - nearest) - allowed) * Fixed::raw_one);
        if (!(error <= places)) places = std::isnan(error) ? HUGE_VAL : error;
    }

    double places = 0;
};

}  // namespace lockstow::test
