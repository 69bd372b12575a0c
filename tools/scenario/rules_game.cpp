#include <lockstow/scenario/detail/random_orders.hpp>
#include <lockstow/scenario/detail/random_player.hpp>
#include <lockstow/scenario/detail/stepper.hpp>
#include <lockstow/scenario/rules_game.hpp>
#include <lockstow/sim/core/wire.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>
#include <lockstow/sim/rules/world_game.hpp>

namespace lockstow {

namespace {

constexpr std::uint8_t settings_version = 1;
constexpr std::uint32_t most_random_actors = 1'000'000;

}  // namespace

Bytes RulesSettings::to_bytes() const {
    ByteWriter out;
    out.raw(settings_version);
    encode(out, *this);
    if (spawn_list) encode(out, *spawn_list);
    return lockstow::to_bytes(out.span());
}

Result<RulesSettings> RulesSettings::from_bytes(ByteSpan bytes) {
    RulesSettings settings;
    if (bytes.empty()) return settings;
    ByteReader in(bytes);
    if (in.raw<std::uint8_t>() != settings_version) in.fail();
    decode(in, settings);
    if (!in.rest().empty()) decode(in, settings.spawn_list.emplace());
    if (!in.done()) return Error{"the match's settings are malformed, or from a newer version", ErrorCode::damaged};
    if (settings.actors > most_random_actors)
        return Error{"random play has at most 1,000,000 actors", ErrorCode::over_limit};
    return settings;
}

Result<std::unique_ptr<RulesGame>> RulesGame::create(const MatchSetup& setup) {
    const auto settings = RulesSettings::from_bytes(setup.settings);
    if (!settings) return settings.error();
    auto content = Content::parse(setup.content);
    if (!content) return content.error();
    if (settings->actors != 0 && (*content)->spec().actors.empty())
        return Error{"the content has no actor to play with", ErrorCode::bad_text};
    return std::make_unique<RulesGame>(std::move(*content), setup, *settings);
}

Bytes RulesGame::random_play_settings(std::uint32_t actors, std::string_view content) {
    RulesSettings settings{.cheats = true, .actors = actors};
    // Bad content is for `create` to report.
    if (const auto parsed = Content::parse(content); parsed && !content.empty())
        settings.spawn_list = SpawnList::of(**parsed);
    return settings.to_bytes();
}

RulesGame::RulesGame(ContentPtr content, const MatchSetup& setup, const RulesSettings& settings)
    : WorldGame(std::move(content), {setup.players, setup.seed, settings.cheats, settings.limits}),
      settings_(settings),
      takes_orders_(!settings.scripted && settings.actors != 0 && has_dealings(world().content())) {
    store().start();
}

GameInfo RulesGame::info() const {
    return {.id = std::string(id),
            .rules_version = World::rules_version,
            .frames_per_second = world().content().spec().frames_per_second,
            .input_style = InputStyle::commands,
            .inputs_are_commands = true,
            .content_hash = content_hash()};
}

void RulesGame::step(const Inputs& inputs) {
    if (settings_.scripted) {
        ByteReader log(inputs.players() != 0 ? inputs[Player{0}].bytes : ByteSpan());
        for (LoggedCommand logged; !log.rest().empty() && read_logged(log, logged);) world().apply_logged(logged);
        return;
    }
    if (store().frame() == Frame{0} && settings_.actors != 0) {
        Random random = Random::stream(world().settings().seed, "random play");
        spawn_for_random_play(world(), settings_.actors, random,
                              settings_.spawn_list ? *settings_.spawn_list : SpawnList::of(world().content()));
    }
    takes_orders_ ? scenario::apply_orders(world(), inputs) : world().apply_inputs(inputs);
}

bool RulesGame::random_input(Player player, Random& random, Fixed rate, ByteWriter& out) {
    if (settings_.scripted) return false;
    const std::int64_t commands = rate.floor() + (random.chance(rate - Fixed::from_int(rate.floor())) ? 1 : 0);
    if (commands <= 0 || (world().frame() == Frame{0} && settings_.actors != 0)) return true;
    // Each command is chosen in the light of those before it, and all are then taken back.
    world().rehearse([&] {
        for (std::int64_t i = 0; i < commands; ++i) {
            if (takes_orders_ && random.chance(1, 24)) {
                scenario::write_random_order(out, world(), player, random);
                continue;
            }
            const std::optional<Command> command = random_command(world(), player, random);
            if (!command) break;
            write_command(out, *command);
            if (i + 1 < commands) world().apply(player, *command);
        }
    });
    return true;
}

bool RulesGame::read_entry(ByteReader& in, LoggedCommand& entry) const {
    if (settings_.scripted) return read_logged(in, entry);
    return takes_orders_ ? scenario::read_order(in, entry) : read_command(in, entry.command.emplace());
}

std::optional<std::vector<ByteSpan>> RulesGame::split_input(ByteSpan input) const {
    std::vector<ByteSpan> parts;
    LoggedCommand logged;
    for (ByteReader in(input); !in.rest().empty();) {
        const ByteSpan rest = in.rest();
        if (!read_entry(in, logged)) break;
        parts.push_back(rest.first(rest.size() - in.rest().size()));
    }
    return parts;
}

std::optional<std::string> RulesGame::print_input(ByteSpan input) const {
    Words lines;
    LoggedCommand logged;
    for (ByteReader in(input); !in.rest().empty();) {
        const bool whole = read_entry(in, logged);
        if (!whole) lines.emplace_back("# bytes that are no command");
        if (!whole) break;
        if (logged.transaction) lines.emplace_back("together");
        for (const LoggedCommand& part : scenario::commands_in(logged))
            lines.push_back(print_command(world(), *part.command));
        if (logged.transaction) lines.emplace_back("end");
    }
    return text::join(lines, "\n");
}

void RulesGame::write_together(ByteWriter& out, const std::vector<Command>& commands) const {
    if (takes_orders_) return scenario::write_order(out, commands);
    LoggedCommand whole{.transaction = LoggedTransaction{}};
    for (const Command& command : commands) whole.steps.push_back({.command = command});
    write_logged(out, whole);
}

Result<Bytes> RulesGame::parse_input(std::string_view text) const {
    ByteWriter out;
    std::optional<std::vector<Command>> together;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
        if (text::Tokens in(line); in.take(together ? "end" : "together") && in.at_end()) {
            if (!settings_.scripted && !takes_orders_)
                return Error{"a player cannot send a transaction", ErrorCode::bad_text};
            if (together) write_together(out, *together);
            together = together ? std::nullopt : std::optional(std::vector<Command>{});
            continue;
        }
        const auto command = parse_command(world(), line);
        if (!command) return command.error();
        if (together) {
            together->push_back(*command);
            continue;
        }
        if (settings_.scripted) write_logged_head(out, {}, {}, false);
        write_command(out, *command);
    }
    if (together) return Error{"together needs an end", ErrorCode::bad_text};
    return to_bytes(out.span());
}

}  // namespace lockstow
