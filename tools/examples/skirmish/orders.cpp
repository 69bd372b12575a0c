#include "orders.hpp"

#include <lockstow/sim/core/wire.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

namespace skirmish {

void write_order(ByteWriter& out, const Order& order) { encode(out, order); }

bool read_order(ByteReader& in, Order& order) {
    decode(in, order);
    return in.ok();
}

std::string print_order(const World& world, const Order& order) {
    if (const auto* march = std::get_if<March>(&order)) {
        return "march " + std::to_string(march->squad) + " to " + to_string(march->goal.x) + " " +
               to_string(march->goal.y);
    }
    if (const auto* buy = std::get_if<Buy>(&order)) {
        const std::string name(world.content().name(buy->item));
        return "buy " + (name.empty() ? "unknown" : name);
    }
    return print_command(world, std::get<Command>(order));
}

Result<Order> parse_order(const World& world, std::string_view line) {
    text::Tokens words(line);
    Order order;
    if (words.take("march")) {
        March& march = order.emplace<March>();
        march.squad = static_cast<std::uint8_t>(words.number("a squad", 0, UINT8_MAX));
        words.expect("to");
        march.goal.x = words.decimal("an x coordinate");
        march.goal.y = words.decimal("a y coordinate");
    } else if (words.take("buy")) {
        const std::string name = words.word("an item");
        order = Buy{id_of<ItemId>(name)};
        if (world.content().item(id_of<ItemId>(name)) == nullptr) words.fail("unknown item \"" + name + "\"");
    } else {
        Result<Command> command = parse_command(world, line);
        if (!command) return command.error();
        return Order(std::move(*command));
    }
    if (const Status read = words.finish(); !read) return read.error();
    return order;
}

}  // namespace skirmish
