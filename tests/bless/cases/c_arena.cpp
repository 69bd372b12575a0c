#ifdef LOCKSTOW_TEST_C

#include <lockstow/lockstow.h>

#include <iostream>
#include <sstream>

#include "arena.hpp"

// The arena as a game of the C interface, with a described struct, or with a `visit` that names only the number of
// units.

namespace lockstow::test {

namespace {

struct CArena {
    const ArenaSource& source;
    Units units;
    std::array<std::uint8_t, 4 + 3 * 6 * 4> memory{};  ///< a struct with a count and three units

    void keep() {
        const Bytes bytes = pack_units(units);
        std::fill(std::copy(bytes.begin(), bytes.end(), memory.begin()), memory.end(), std::uint8_t{0});
    }

    bool attach(LockstowGame* game) {
        std::vector<LockstowField> unit;
        unit.reserve(source.fields.size());
        for (const UnitField& field : source.fields) {
            unit.push_back({field.name.c_str(), LOCKSTOW_FIELD_SIGNED, 4 * unit.size(), 4, 0, nullptr, 0});
        }
        const std::array<LockstowField, 2> fields{
            {{"count", LOCKSTOW_FIELD_UNSIGNED, 0, 4, 0, nullptr, 0},
             {"units", LOCKSTOW_FIELD_STRUCT, 4, 4 * unit.size(), 3, unit.data(), unit.size()}}};
        keep();
        return lockstow_attach_struct(game, source.units_name.c_str(), memory.data(), 4 + 3 * 4 * unit.size(),
                                      fields.data(), fields.size()) == LOCKSTOW_OK;
    }
};

CArena& arena_of(void* context) { return *static_cast<CArena*>(context); }

LockstowGameType c_arena_type(CArena& first) {
    LockstowGameType type{};
    type.id = "test.arena";
    type.context = &first;
    type.create = [](void** context, LockstowGame* game, const LockstowSetup* /*setup*/) {
        *context = new CArena(arena_of(*context));
        return arena_of(*context).source.storage != Storage::c_struct || arena_of(*context).attach(game);
    };
    type.destroy = [](void* context) { delete &arena_of(context); };
    type.step = [](void* context, LockstowGame* game, const LockstowInput* inputs, std::size_t /*players*/) {
        std::uint32_t frame = 0;
        lockstow_frame(game, &frame);
        CArena& arena = arena_of(context);
        const auto event =
            step_units(arena.source, arena.units, frame, *static_cast<const std::uint8_t*>(inputs->data));
        arena.keep();
        if (event) lockstow_emit(game, 1, &*event, sizeof *event);
    };
    type.save = [](void* context, LockstowWriter* out) {
        const Bytes bytes = pack_units(arena_of(context).units);
        lockstow_write(out, bytes.data(), bytes.size());
    };
    type.load = [](void* context, const void* data, std::size_t size) {
        CArena& arena = arena_of(context);
        return unpack_units({static_cast<const std::uint8_t*>(data), size}, arena.source.fields.size(), arena.units);
    };
    type.visit = [](void* context, LockstowVisitor* visitor) {
        lockstow_visit_int(visitor, "count", static_cast<std::int64_t>(arena_of(context).units.size()));
    };
    type.random_input = [](void* /*context*/, std::uint32_t /*player*/, std::uint64_t random, LockstowWriter* out) {
        const auto hit = static_cast<std::uint8_t>(1 + random % 3);
        lockstow_write(out, &hit, sizeof hit);
    };
    if (first.source.storage == Storage::c_struct) {
        type.save = nullptr;
        type.load = nullptr;
        type.visit = nullptr;
    }
    return type;
}

}  // namespace

Ran run_c_arena(const ArenaSource& source, std::vector<std::string> arguments) {
    CArena first{source, starting_units(source)};
    const LockstowGameType type = c_arena_type(first);
    arguments.insert(arguments.begin(), "arena");
    std::vector<char*> argv;
    argv.reserve(arguments.size());
    for (std::string& argument : arguments) argv.push_back(argument.data());
    std::ostringstream out;
    std::streambuf* const console = std::cout.rdbuf(out.rdbuf());
    const int status = lockstow_main(&type, static_cast<int>(argv.size()), argv.data());
    std::cout.rdbuf(console);
    return {status, out.str()};
}

}  // namespace lockstow::test

#endif
