#include <lockstow/scenario/detail/keyboard.hpp>
#include <lockstow/sim/rules/text/bound_command.hpp>

namespace lockstow::scenario {
namespace {

enum class KeysVerb : std::uint8_t { down, up, tap, stick, wait, actor, mode, focus, enable, disable, bind, unbind };
constexpr auto enum_names(KeysVerb /*verb*/) {
    return std::to_array<std::string_view>(
        {"down", "up", "tap", "stick", "wait", "for", "mode", "focus", "enable", "disable", "bind", "unbind"});
}

enum class KeysQuery : std::uint8_t { previewed, saw, took, actions, receivers, held, axis };
constexpr auto enum_names(KeysQuery /*query*/) {
    return std::to_array<std::string_view>({"previewed", "saw", "took", "actions", "receivers", "held", "axis"});
}

}  // namespace

std::uint64_t Keyboard::read(text::Tokens& in) {
    const auto verb = in.one_of<KeysVerb>("keys statement");
    Status status;
    switch (verb) {
        case KeysVerb::down:
        case KeysVerb::up:
        case KeysVerb::tap: read_keys(in, verb != KeysVerb::up, verb != KeysVerb::down); return 1;
        case KeysVerb::wait: return in.number("a number of frames", 1, limits::frames);
        case KeysVerb::stick: {
            const std::string stick = in.word_or_quoted("a stick");
            router_.move_stick(stick, in.decimal("a number from -1 to 1"));
            break;
        }
        case KeysVerb::actor: actor_ = stepper_.words().read_actor(in); break;
        case KeysVerb::mode: router_.set_mode(in.one_of<input::Mode>("mode")); break;
        case KeysVerb::focus: status = read_focus(in); break;
        case KeysVerb::enable:
        case KeysVerb::disable: status = read_switch(in, verb == KeysVerb::enable); break;
        case KeysVerb::bind:
        case KeysVerb::unbind: status = read_binding(in, verb == KeysVerb::bind); break;
    }
    if (!status) in.fail(status.error().message);
    return 0;
}

void Keyboard::read_keys(text::Tokens& in, bool down, bool up) {
    do {
        const std::string key = in.word_or_quoted("a key");
        if (down) route_ = router_.key_down(key);
        if (up) router_.key_up(key);
    } while (!in.at_end());
}

Status Keyboard::read_focus(text::Tokens& in) {
    Words path;
    if (in.take("-")) return router_.set_focus(path);
    do {
        path.push_back(in.word("a widget, or - for none"));
    } while (!in.at_end());
    return router_.set_focus(path);
}

Status Keyboard::read_switch(text::Tokens& in, bool enable) {
    const bool is_layer = in.one_of("kind", std::to_array<std::string_view>({"layer", "context"})) == 0;
    const std::string name = in.word("a name");
    if (is_layer) return enable ? router_.enable_layer(name) : router_.disable_layer(name);
    return enable ? router_.enable_context(name) : router_.disable_context(name);
}

Status Keyboard::read_binding(text::Tokens& in, bool add) {
    const std::string layer = in.word("a layer");
    input::Binding binding{in.one_of<input::Source>("kind")};
    binding.name = in.word_or_quoted("a name");
    if (!add) return router_.unbind(layer, binding.source, binding.name);
    if (in.at_quoted()) binding.command = in.quoted("a command");
    binding.consume = !in.take("shared");
    return router_.bind(layer, std::move(binding));
}

Value Keyboard::query(text::Tokens& in) const {
    const auto asked = in.one_of<KeysQuery>("query");
    Value value{{}, asked == KeysQuery::actions ? Form::action : Form::receiver};
    switch (asked) {
        case KeysQuery::previewed:
        case KeysQuery::saw:
            for (const input::Visit& visit : route_.visits) {
                if ((visit.phase == input::Phase::preview) == (asked == KeysQuery::previewed)) {
                    value.words.push_back(visit.name);
                }
            }
            break;
        case KeysQuery::took:
            if (const input::Visit* taker = route_.taker()) value.words.push_back(taker->name);
            break;
        case KeysQuery::actions:
        case KeysQuery::receivers:
            for (const input::Fired& fired : fired_) {
                const std::string& name = asked == KeysQuery::actions ? fired.action : fired.receiver;
                if (!name.empty()) value.words.push_back(name);
            }
            break;
        case KeysQuery::held:
            return {{router_.held(read_mapped_name(in, "action", router_.map())) ? "true" : "false"},
                    Form::true_or_false};
        case KeysQuery::axis: {
            const std::string axis = read_mapped_name(in, "axis", router_.map());
            return Value::number(
                to_string(router_.axis(axis, in.take("in") ? read_mapped_name(in, "layer", router_.map()) : "")));
        }
    }
    return value;
}

Result<std::vector<LoggedCommand>> Keyboard::end_frame() {
    std::vector<LoggedCommand> steps;
    for (const input::Fired& fired : router_.end_frame()) {
        fired_.push_back(fired);
        if (fired.command.empty()) continue;
        const std::string place = fired.receiver + "'s command " + text::mention(fired.command);
        if (!actor_) return Error{"needs an actor; put `keys for ACTOR` above", ErrorCode::bad_text}.in(place);
        Result<Command> command = parse_bound_command(stepper_.world(), actor_, fired.command);
        if (!command) return command.error().in(place);
        // Keys are a player's, so a binding gains no authority by being in a scenario.
        const std::optional<ActorView> actor = stepper_.world().actor(actor_);
        steps.push_back({actor ? actor->player : nobody, std::move(*command)});
    }
    return steps;
}

}  // namespace lockstow::scenario
