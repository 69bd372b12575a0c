#pragma once

#include <lockstow/net/notices.hpp>

namespace lockstow::net {

/// Fills in a desync's `finding` and `explanation`, from its `kind` and its `sides`.
void draw_finding(Desync& desync);

/// What one side found by running the frame again, in a sentence.
std::string rerun_in_words(const std::string& side, Rerun rerun);

}  // namespace lockstow::net
