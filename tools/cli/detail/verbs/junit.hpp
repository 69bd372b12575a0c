#pragma once

#include <lockstow/cli/main.hpp>

namespace lockstow::cli::verbs {

/// How one scenario file or golden replay fared.
struct TestedFile {
    std::string path;
    std::vector<CaseResult> cases;
    bool unreadable = false;
    bool blessed = false;
    double seconds = 0;
};

std::string junit_xml(const std::vector<TestedFile>& files);

}  // namespace lockstow::cli::verbs
