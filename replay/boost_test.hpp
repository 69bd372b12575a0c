#pragma once

#include <lockstow/replay/golden.hpp>

#include <boost/test/unit_test.hpp>

namespace lockstow {

/// Whether a `G` still plays the golden replay at `path`. A failure shows frame, fields and cause.
///
///     BOOST_TEST(lockstow::matches_golden<Duel>("golden/first_blood.lsr"));
template <class G>
boost::test_tools::predicate_result matches_golden(const std::string& path) {
    const Result<Divergence> divergence = check_golden(path, {factory_of<G>()});
    boost::test_tools::predicate_result result(divergence && !divergence->found());
    if (!result) result.message() << '\n' << (divergence ? divergence->text() : divergence.error().message);
    return result;
}

}  // namespace lockstow
