// One key, two meanings: beside a door, the door's layer takes E before the pawn sees it.
// usage: layered_keys tools/examples/layered_keys/keys.toml

#include <lockstow/sim/input/router.hpp>
#include <lockstow/sim/rules/text/bound_command.hpp>

#include <iostream>

using namespace lockstow;

namespace {

/// One frame, in which E goes down and up. Only the commands reach the world.
Status press_e(input::Router& router, World& world, ActorId knight) {
    std::cout << "  " << to_string(router.key_down("e")) << '\n';
    router.key_up("e");

    for (const input::Fired& fired : router.end_frame()) {
        const Result<Command> command = parse_bound_command(world, knight, fired.command);
        if (!command) return command.error();
        const Outcome outcome = world.apply(Player{0}, *command);
        std::cout << "  " << print_command(world, *command) << " -> " << print_outcome(outcome) << '\n';
    }
    world.end_frame();
    return {};
}

Status walk_past_a_door(const std::string& path) {
    const Result<ContentPtr> content = Content::read(path);
    if (!content) return content.error();
    input::Router router((*content)->spec().input);
    World world(*content);
    const ActorId knight = world.next_actor();
    if (!world.apply(Spawn{.kind = id_of<KindId>("knight"), .name = "hero"})) return Error{"cannot spawn a knight"};

    std::cout << "At the door:\n";
    if (Status status = router.enable_layer("door"); !status) return status;
    if (Status status = press_e(router, world, knight); !status) return status;

    std::cout << "Past the door:\n";
    if (Status status = router.disable_layer("door"); !status) return status;
    return press_e(router, world, knight);
}

}  // namespace

int main(int argc, char** argv) {
    const Status status = argc == 2 ? walk_past_a_door(argv[1]) : Error{"usage: layered_keys KEYS.toml"};
    if (!status) std::cerr << status.error().message << '\n';
    return status ? 0 : 2;
}
