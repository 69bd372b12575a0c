#include "worlds.hpp"

#include <lockstow/sim/rules/actor_save.hpp>

// An input is a save without its checksum.

namespace lockstow::fuzz {
namespace {

bool run_actor_save(ByteSpan input) {
    ByteWriter sealed;
    sealed.bytes(input);
    sealed.raw(hash_bytes(input));
    const Result<ActorSave> save = ActorSave::from_bytes(sealed.span());
    if (accepted(save)) {
        const Bytes again = save->to_bytes();
        require(must(ActorSave::from_bytes(again), "a save reads back").to_bytes() == again, "a save stays the same");
    }

    const auto world = sample_world();
    world->advance();
    for (const ActorId actor : world->actors()) {
        const Hash before = world->hash();
        const Outcome outcome = world->apply(Load{actor, to_bytes(sealed.span())});
        require((outcome.refusal == Refusal::bad_save) == !save, "exactly the saves that do not read are bad");
        require(outcome || world->hash() == before, "a refused load changes nothing");
        must(world->check_invariants(actor), "the invariants hold");
        if (!outcome) continue;

        const std::uint32_t stacks = world->stack_count(actor);
        const Outcome reloaded = world->apply(Load{actor, world->save_actor(actor)});
        require(reloaded && world->stack_count(actor) == stacks, "what a load made is saved and loaded whole");
    }
    world->end_frame();
    play_randomly(*world, 2);
    must(world->check_invariants(), "the invariants hold");
    return static_cast<bool>(save);
}

std::vector<Bytes> actor_save_seeds() {
    std::vector<Bytes> seeds{frozen_file("v1/hero.save"), frozen_file("v4/hero.save")};
    const auto world = busy_world(rich_content(), 16, 2);
    play_randomly(*world, 400);
    for (const ActorId actor : world->actors()) seeds.push_back(world->save_actor(actor));
    for (Bytes& seed : seeds) seed.resize(seed.size() - sizeof(Hash));
    return seeds;
}

const Target actor_save_target{"actor_save", run_actor_save, actor_save_seeds};

}  // namespace
}  // namespace lockstow::fuzz
