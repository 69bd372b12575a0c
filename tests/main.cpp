// Boost.Test's own implementation, compiled once for all the test programs. The header-only form works with every
// standard library and cross compiler.
#define BOOST_TEST_MODULE lockstow
#include <boost/test/included/unit_test.hpp>
