#include "skirmish.hpp"

// What the tools ask of a game: a bot, and inputs in parts and in words.

namespace skirmish {

bool Skirmish::random_input(Player player, Random& random, Fixed rate, ByteWriter& out) {
    for (; rate > Fixed{}; rate -= Fixed::from_int(1)) {
        if (random.chance(rate)) write_order(out, random_order(player, random));
    }
    return true;
}

Order Skirmish::random_order(Player player, Random& random) {
    const Army& army = armies_[player];
    const Vec2 here = motion_[player.value].position;
    const Army& other = armies_[Player{static_cast<std::uint8_t>(random.below(players_))}];
    if (random.chance(1, 3)) {
        const auto squad = random.between<std::uint8_t>(1, squads_each - 1);
        return March{squad, other.goals[static_cast<std::size_t>(random.below(squads_each))]};
    }

    std::vector<Order> choices;
    const auto consider = [&](const Command& command) {
        if (world().preview(player, command).outcome) choices.emplace_back(command);
    };
    for (const auto& [name, item] : world().content().spec().items) {
        consider(Pickup{army.hero, id_of<ItemId>(name)});
        if (item.traits.contains("price") && length(here) <= market_range)
            choices.emplace_back(Buy{id_of<ItemId>(name)});
    }
    for (const StackView& stack : world().stacks(army.hero)) {
        if (stack.equipped) continue;
        consider(Equip{army.hero, stack});
        if (other.hero != army.hero) consider(Transfer{army.hero, stack, other.hero, 1});
    }
    if (choices.empty()) return March{0, world().count(army.hero, coin_) > 0 ? Vec2{} : army.base};
    return choices[static_cast<std::size_t>(random.below(choices.size()))];
}

std::optional<std::vector<ByteSpan>> Skirmish::split_input(ByteSpan input) const {
    std::vector<ByteSpan> parts;
    Order order;
    for (ByteReader in(input); read_order(in, order); input = in.rest()) {
        parts.push_back(input.first(input.size() - in.rest().size()));
    }
    return parts;
}

std::optional<std::string> Skirmish::print_input(ByteSpan input) const {
    std::string lines;
    Order order;
    for (ByteReader in(input); read_order(in, order);) {
        lines.append(lines.empty() ? "" : "\n").append(print_order(world(), order));
    }
    return lines;
}

Result<Bytes> Skirmish::parse_input(std::string_view text) const {
    ByteWriter out;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find('\n', start), text.size());
        const std::string_view line = text.substr(start, end - start);
        if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
        const Result<Order> order = parse_order(world(), line);
        if (!order) return order.error();
        write_order(out, *order);
    }
    return to_bytes(out.span());
}

}  // namespace skirmish
