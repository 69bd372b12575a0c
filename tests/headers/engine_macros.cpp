// Every public header compiles after the macros that Unreal and windows.h define.
#include "engine_macros.hpp"

#include <lockstow/cli.hpp>
#include <lockstow/cli_net.hpp>
#include <lockstow/scenario.hpp>
#include <public_headers.hpp>

using namespace lockstow;

/// The calls as docs/installing.md gives them.
bool call_what_the_macros_hide(const Replay& replay, const Engine& engine, std::span<const ContentText> texts) {
    return (lockstow::verify)(replay, engine) && (replay.check)() && (Content::check)(texts).errors.empty();
}
