#include "handles.hpp"

#include <lockstow/cli/main.hpp>
#include <lockstow/cli/net/verbs.hpp>
#include <lockstow/replay/verify.hpp>

#include <cstdio>

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_verify(const LockstowGameType* type, const char* path, uint64_t* frames) {
    return guarded([&] {
        const Engine engine = engine_for(type);
        const Replay file = require(Replay::open(LOCKSTOW_TEXT(path)), LOCKSTOW_BAD_DATA);
        const Replay replay = require(file.salvage(Needs::state, engine.factory), LOCKSTOW_BAD_DATA);
        const Verdict verdict = require(verify(replay, engine), LOCKSTOW_BAD_DATA);
        if (frames != nullptr) *frames = verdict.frames;
        if (const Damage* const damage = replay.damage(); damage != nullptr && verdict.ok()) {
            fail(damage->faults.front().followed_by("\n" + damage->text()));
        }
        if (verdict.ok()) return;
        fail(LOCKSTOW_MISMATCH, "frame " + std::to_string(verdict.first_bad_frame->value) + ": " + verdict.finding);
    });
}

int lockstow_main(const LockstowGameType* type, int argc, char** argv) {
    auto exit_status = static_cast<int>(cli::Exit::bad_input);
    const LockstowStatus status = guarded([&] {
        if (argc < 0) fail(LOCKSTOW_BAD_ARGUMENT, "argc is negative");
        for (int index = 0; index < argc; ++index) not_null(not_null(argv, "argv")[index], "an argument");
        cli::Program program =
            type != nullptr ? cli::standard_program(engine_for(type).factory) : cli::program_for<RulesGame>();
        if (type != nullptr) program.engine.game_id = type->id;
        if (type != nullptr && type->uses_rules) cli::add_rules_verbs(program);
        if (type == nullptr) cli::add_terminal_game(program);
        cli::add_net_verbs(program);
        exit_status = cli::run(std::move(program), argc, argv);
    });
    if (status != LOCKSTOW_OK) std::fprintf(stderr, "lockstow_main: %s\n", lockstow_error());
    return exit_status;
}
