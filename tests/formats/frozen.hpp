#pragma once

#include <lockstow/replay/files.hpp>

#include <boost/test/unit_test.hpp>

// Each folder here holds files as a release wrote them, and every later release must read them whole. Never edit them,
// record them again or change what the tests expect of them: a new version of a format gets a new folder.

namespace lockstow::test {

inline std::string frozen_path(const std::string& name) { return LOCKSTOW_SOURCE_DIR "/tests/formats/" + name; }

template <class T>
T opened(Result<T> result) {
    BOOST_REQUIRE_MESSAGE(result, (result ? "" : result.error().message));
    return std::move(*result);
}

inline Bytes frozen_bytes(const std::string& name) {
    return to_bytes(lockstow::as_bytes(opened(read_whole_file(frozen_path(name)))));
}

}  // namespace lockstow::test
