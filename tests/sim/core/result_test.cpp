#include <lockstow/sim/core/table.hpp>

#include <boost/test/unit_test.hpp>

#include <stdexcept>

using namespace lockstow;

BOOST_AUTO_TEST_SUITE(result_suite)

BOOST_AUTO_TEST_CASE(an_error_keeps_its_code_when_it_gains_a_place) {
    Store store;
    Bytes snapshot = store.save();
    snapshot[4] = 99;
    const Error error = store.load(snapshot).error().in("saves").followed_by(".");
    BOOST_TEST((error.code == ErrorCode::newer_format));
    BOOST_TEST(error.message.starts_with("saves: the snapshot has format version 99"));
    BOOST_TEST((store.load(as_bytes("no snapshot")).error().code == ErrorCode::damaged));
}

BOOST_AUTO_TEST_CASE(the_handler_hears_of_a_failed_assertion) {
    const AssertionHandler earlier =
        set_assertion_handler([](const FailedAssertion& failure) { throw std::logic_error(failure.message); });
    const Store store;
    BOOST_CHECK_EXCEPTION(static_cast<void>(store.hash_of(Frame{5})), std::logic_error, [](const auto& error) {
        return std::string_view(error.what()).find("not in the history") != std::string_view::npos;
    });
    BOOST_TEST((set_assertion_handler(earlier) != nullptr));
}

BOOST_AUTO_TEST_SUITE_END()
