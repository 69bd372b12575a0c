// The blocks of world.md, input.md, content.md and rules/patches.md.

#include "your_game.hpp"

#include <lockstow/sim/input/router.hpp>
#include <lockstow/sim/rules/content/content.hpp>
#include <lockstow/sim/rules/text/bound_command.hpp>
#include <lockstow/sim/rules/world.hpp>

#include <cstdio>

namespace your_game::items {

void heal(ActorId actor, ItemId item);
void send(const Command& command);

Hash play_a_frame(const ContentPtr& content, KindId knight, std::uint64_t my_entity, const Inputs& inputs) {
    World world(content, {.players = 2, .seed = 7});  // or World(store(), content, ...) inside a Game
    const ActorId hero = world.apply(Spawn{.kind = knight, .entity = my_entity}).actor;

    world.advance();             // timers
    world.apply_inputs(inputs);  // the players' lists of commands, in turn
    const Outcome outcome = world.apply(Player{0}, Press{hero, Slot{1}});
    if (!outcome) show(sentence(outcome.refusal));
    for (const Event& event : world.events())
        if (event.kind == EventKind::used) heal(event.actor, event.item);
    const Hash hash = world.end_frame();  // inside a Game, advance() does this
    return hash;
}

Fixed route_keys(const ContentPtr& content, const World& world, ActorId hero) {
    input::Router router(content->spec().input);

    router.key_down("e");  // as your platform reports keys
    router.key_up("e");

    for (const input::Fired& fired : router.end_frame()) {
        if (fired.command.empty()) continue;  // an action for your own code
        if (auto command = parse_bound_command(world, hero, fired.command)) send(*command);
    }
    Fixed side = router.axis("side");
    return side;
}

Result<ContentPtr> build_content() {
    lockstow::ContentSpec spec;
    spec.items["potion"].max_stack = 5;
    spec.containers["pack"].capacity = 12;
    spec.actors["knight"].containers = {"pack"};
    lockstow::Result<lockstow::ContentPtr> content = lockstow::Content::build(spec);
    return content;
}

Status load_after_a_patch(World& world, ByteSpan snapshot) {
    lockstow::LoadReport report;
    const lockstow::Status loaded = world.load(snapshot, {.report = &report, .strict = false});
    for (const lockstow::LoadNote& note : report.notes) std::puts(note.text.c_str());
    return loaded;
}

}  // namespace your_game::items
