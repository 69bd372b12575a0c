#include <lockstow/scenario/detail/random_orders.hpp>
#include <lockstow/scenario/detail/random_player.hpp>
#include <lockstow/scenario/detail/stepper.hpp>

namespace lockstow::scenario {

namespace {

constexpr std::uint8_t order_tag = 0x7F;
static_assert(std::variant_size_v<Command> <= order_tag);

}  // namespace

void write_order(ByteWriter& out, std::span<const Command> commands) {
    out.raw(order_tag);
    out.varint(commands.size());
    for (const Command& command : commands) write_command(out, command);
}

bool read_order(ByteReader& in, LoggedCommand& step) {
    step = {};
    if (in.rest().empty() || in.rest()[0] != order_tag) return read_command(in, step.command.emplace());
    in.raw<std::uint8_t>();
    step.transaction.emplace();
    for (std::uint64_t left = in.varint(); left > 0 && in.ok(); --left)
        read_command(in, step.steps.emplace_back().command.emplace());
    return in.ok();
}

void apply_orders(World& world, const Inputs& inputs) {
    world.advance();
    LoggedCommand step;
    for (std::uint32_t turn = 0; turn < inputs.players(); ++turn) {
        const Player player{static_cast<std::uint8_t>((world.frame().value + turn) % inputs.players())};
        ByteReader in(inputs[player].present ? inputs[player].bytes : ByteSpan());
        const auto run = [&] {
            for (const LoggedCommand& part : commands_in(step)) world.apply(player, *part.command);
        };
        while (!in.rest().empty() && read_order(in, step)) {
            if (step.command) run();
            if (step.transaction) world.transact({"random order", player}, [&](Transaction& /*whole*/) { run(); });
        }
    }
}

void write_random_order(ByteWriter& out, World& world, Player player, Random& random) {
    std::vector<Command> commands;
    for (int left = random.between(2, 4); left > 0; --left) {
        std::optional<Command> command = random_command(world, player, random);
        if (!command) break;
        world.apply(player, commands.emplace_back(std::move(*command)));
    }
    write_order(out, commands);
}

}  // namespace lockstow::scenario
