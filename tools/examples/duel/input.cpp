#include "duel.hpp"

#include <lockstow/sim/rules/text/tokens.hpp>

// What the tools ask of a game: a bot, and inputs and events in words.

namespace duel {

bool Duel::random_input(Player player, Random& /*random*/, Fixed /*rate*/, ByteWriter& out) {
    const Fighter& self = match_.fighters[player.value];
    const Fixed gap = match_.fighters[1U - player.value].position.x - self.position.x;
    // The same draws serve for six frames, so that it holds its buttons as people do.
    Random whim =
        Random::stream(world().settings().seed + store().frame().value / 6, player.value == 0 ? "red" : "blue");
    const bool bold = whim.chance(1, 2);
    Pad pad = whim.chance(1, 3) ? Pad{}.with(static_cast<Button>(whim.below(enum_names(Button{}).size()))) : Pad{};
    if (abs(gap) > reach(self)) {
        pad = pad.with(gap > Fixed{} ? Button::right : Button::left);
    } else if (bold) {
        pad = pad.with(Button::attack);
    }
    out.raw(pad);
    return true;
}

std::optional<std::string> Duel::print_input(ByteSpan input) const {
    const Pad pad = input.size() == sizeof(Pad) ? ByteReader(input).raw<Pad>() : Pad{};
    std::string words;
    for (std::size_t index = 0; index < enum_names(Button{}).size(); ++index) {
        const auto button = static_cast<Button>(index);
        if (pad.holds(button)) words.append(words.empty() ? "" : " ").append(name_of(button));
    }
    return words;
}

Result<Bytes> Duel::parse_input(std::string_view text) const {
    text::Tokens words(text);
    Pad pad;
    while (words.ok() && !words.at_end()) pad = pad.with(words.one_of<Button>("a button"));
    if (const Status read = words.finish(); !read) return read.error();
    return to_bytes(bytes_of(pad));
}

std::optional<std::string> Duel::print_event(EventBytes event) const {
    if (event.is<Struck>()) {
        const auto struck = event.as<Struck>();
        return "struck player=" + std::to_string(struck.victim.value) + " damage=" + std::to_string(struck.damage);
    }
    if (event.is<KnockedOut>()) return "knocked_out player=" + std::to_string(event.as<KnockedOut>().loser.value);
    return WorldGame::print_event(event);
}

}  // namespace duel
