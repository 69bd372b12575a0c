#pragma once

#include <lockstow/scenario/detail/scenario.hpp>

namespace lockstow::scenario {

/// A case, once the statements that set its world up have been read.
struct CaseSetup {
    StepperSetup stepper;
    std::string start_place;        ///< of the `start` statement, if there is one
    std::uint32_t audit_every = 0;  ///< 0 for no audit
    std::vector<const Line*> body;  ///< all other statements, in order
};

Result<CaseSetup> set_up_case(const Scenario& scenario, const Case& which, const RunOptions& options);

/// Each member of `WorldLimits`, by the name that `limit` knows it by.
std::vector<std::pair<std::string_view, std::uint32_t*>> named_limits(WorldLimits& limits);

}  // namespace lockstow::scenario
