#include "worlds.hpp"

#include <lockstow/scenario/detail/random_player.hpp>
#include <lockstow/sim/core/wire.hpp>
#include <lockstow/sim/rules/detail/text/command_fields.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

#include <algorithm>

// An input is one byte that gives the form of its commands, and then a part for each frame.

namespace lockstow::fuzz {
namespace {

enum class CommandForm : std::uint8_t { player_input, log, text, count };

/// Such a reference is printed as the plain one, and so must do the same.
bool is_nested_in_nothing(Command command) {
    const text::CommandFields fields(command);
    return std::any_of(fields.all().begin(), fields.all().end(), [](const text::CommandFields::Field& field) {
        const Within* const within = text::within_in(field.pointer);
        return within != nullptr && within->empty();
    });
}

std::pair<std::string, Hash> effect_of(World& world, const Command& command) {
    std::pair<std::string, Hash> effect;
    world.rehearse([&] { effect = {print_outcome(world.apply(command)), world.hash()}; });
    return effect;
}

void apply_checked(World& world, const LoggedCommand& logged) {
    const Command& command = *logged.command;
    const Bytes wire = encoded(command);
    require(encoded(decoded<Command>(wire).value()) == wire, "a command's bytes read back");
    const std::string printed = print_command(world, command);
    const Command parsed = must(parse_command(world, printed), "'" + printed + "' parses");
    world.advance();
    require(encoded(parsed) == wire ||
                (is_nested_in_nothing(command) && effect_of(world, parsed) == effect_of(world, command)),
            "'" + printed + "' parses to the command that was printed");

    const Hash before = world.hash();
    const Preview preview = logged.player ? world.preview(*logged.player, command) : world.preview(command);
    require(world.hash() == before, "a preview changes nothing");
    const Outcome outcome = world.apply_logged(logged);
    require(outcome || world.hash() == before, "a refusal changes nothing");
    require(!logged.answers.empty() || print_outcome(outcome) == print_outcome(preview.outcome), "a preview is true");
    for (const Event& event : world.latest_events()) require(!print_event(world, event).empty(), "an event prints");
}

bool run_player_input(World& world, ByteSpan bytes) {
    World twin(rich_content());
    must(twin.restore(world.store().save()), "the world is copied");
    const std::array seats{Input{true, bytes}, Input{false, bytes}};
    twin.apply_inputs({seats});

    world.advance();
    ByteReader in(bytes);
    for (Command command; !in.rest().empty() && read_command(in, command);) apply_checked(world, {Player{0}, command});
    require(twin.hash() == world.hash(), "an input does what its commands do one by one");
    return in.ok();
}

bool run_log(World& world, ByteSpan bytes) {
    ByteReader in(bytes);
    for (LoggedCommand logged; !in.rest().empty() && read_logged(in, logged);) {
        logged.command ? apply_checked(world, logged) : static_cast<void>(world.apply_logged(logged));
    }
    return in.ok();
}

bool run_text(World& world, std::string_view line) {
    const Result<Command> command = parse_command(world, line);
    if (command) apply_checked(world, {{}, *command});
    return accepted(command);
}

bool run_commands(ByteSpan input) {
    if (input.empty()) return false;
    const auto form = static_cast<CommandForm>(input[0] % static_cast<std::uint8_t>(CommandForm::count));
    const auto world = sample_world();
    const Frame first = world->frame();
    const Hash start = world->hash();
    constexpr std::uint32_t most_frames = 64;
    world->store().keep_history(most_frames);

    bool whole = true;
    for (const ByteSpan frame : parts_of(input.subspan(1))) {
        if (world->frame() == first + most_frames) break;
        if (form == CommandForm::player_input) whole &= run_player_input(*world, frame);
        if (form == CommandForm::log) whole &= run_log(*world, frame);
        if (form == CommandForm::text) whole &= run_text(*world, as_text(frame));
        world->end_frame();
        must(world->check_invariants(), "the invariants hold");
    }
    require_sound(*world);
    require(world->store().rewind(first) && world->store().hash_from_scratch() == start, "all can be taken back");
    return whole;
}

LoggedCommand as_transaction(const Command& command) {
    return {.transaction = LoggedTransaction{"twice"}, .steps = {{Player{0}, command}, {{}, command}}};
}

Bytes commands_seed(CommandForm form, std::uint64_t seed) {
    const auto world = sample_world();
    Random random = Random::stream(seed, "seed");
    ByteWriter out;
    out.raw(form);
    for (int frame = 0; frame < 6; ++frame) {
        const Command command = random_command(*world, Player{0}, random).value();
        if (form == CommandForm::player_input) write_command(out, command);
        if (form == CommandForm::log)
            write_logged(out, frame == 5 ? as_transaction(command) : LoggedCommand{Player{0}, command});
        if (form == CommandForm::text) out.bytes(as_bytes(print_command(*world, command)));
        out.bytes(as_bytes(part_end));
        world->apply(Player{0}, command);
        world->end_frame();
    }
    return to_bytes(out.span());
}

std::vector<Bytes> commands_seeds() {
    std::vector<Bytes> seeds(90);
    for (std::size_t seed = 0; seed < seeds.size(); ++seed) {
        seeds[seed] =
            commands_seed(static_cast<CommandForm>(seed % static_cast<std::size_t>(CommandForm::count)), seed);
    }
    // Random play leaves some commands out, and a fuzzer is slow to guess a keyword.
    const auto world = sample_world();
    for (std::size_t index = 0; index < std::variant_size_v<Command>; ++index) {
        const std::string line = print_command(*world, text::blank_command(index));
        seeds.push_back(to_bytes(as_bytes(static_cast<char>(CommandForm::text) + line)));
    }
    return seeds;
}

const Target commands_target{"commands", run_commands, commands_seeds};

}  // namespace
}  // namespace lockstow::fuzz
