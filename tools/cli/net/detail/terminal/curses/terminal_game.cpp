#include <lockstow/cli/net/detail/terminal/curses/terminal_game.hpp>
#include <lockstow/sim/rules/text/bound_command.hpp>

#include <algorithm>

// The terminal game's keys. Its screen is in terminal_view.cpp.

namespace lockstow::cli::net {

namespace {

/// Below whatever the content binds, so that its keys win. Actions without a command come out at the bottom of the
/// stack, and are about the cursor or the session.
void add_default_keys(input::Router& router) {
    input::Context context{"terminal", INT32_MIN};
    input::Layer layer{"terminal", input::LayerRole::overlay, INT32_MIN};
    const auto add = [&](const std::string& key, const std::string& action, bool is_command) {
        context.actions.push_back({action, key});
        if (is_command) layer.bindings.push_back({input::Source::action, action, action});
    };
    for (int slot = 0; slot < 10; ++slot) add(std::to_string((slot + 1) % 10), "press " + std::to_string(slot), true);
    add("left", "cycle prev", true);
    add("right", "cycle next", true);
    add("x", "drop-held", true);
    for (const auto& [key, action] : std::initializer_list<std::pair<const char*, const char*>>{{"up", "cursor up"},
                                                                                                {"down", "cursor down"},
                                                                                                {"a", "assign"},
                                                                                                {"e", "equip"},
                                                                                                {"u", "use"},
                                                                                                {"d", "drop"},
                                                                                                {"g", "pickup"},
                                                                                                {"tab", "next player"},
                                                                                                {"p", "pause"},
                                                                                                {"r", "rejoin"},
                                                                                                {"f", "fork"},
                                                                                                {"q", "quit"}}) {
        add(key, action, false);
    }
    router.define(std::move(context));
    router.define(std::move(layer));
}

}  // namespace

Result<std::unique_ptr<MatchView>> TerminalGame::open(const MatchViewSetup& setup) {
    auto* const game = dynamic_cast<RulesGame*>(&setup.game);
    if (game == nullptr) return nullptr;
    Result<std::unique_ptr<Screen>> screen = Screen::open();
    if (!screen) return screen.error();
    return std::make_unique<TerminalGame>(std::move(*screen), *game, setup.session, setup.invitation);
}

TerminalGame::TerminalGame(std::unique_ptr<Screen> screen, RulesGame& game, Session& session, std::string invitation)
    : screen_(std::move(screen)),
      world_(game.world()),
      session_(session),
      invitation_(std::move(invitation)),
      router_(world_.content().spec().input) {
    add_default_keys(router_);
}

ActorId TerminalGame::actor_of(Player player) const {
    for (const ActorId actor : world_.actors()) {
        if (world_.actor(actor)->player == player) return actor;
    }
    return {};
}

ActorId TerminalGame::own_actor() const {
    return session_.players().empty() ? ActorId{} : actor_of(session_.players().front());
}

std::vector<StackView> TerminalGame::pack_of(ActorId actor) const {
    std::vector<StackView> stacks = world_.stacks(actor);
    std::erase_if(stacks, [](const StackView& stack) { return !stack.address; });
    return stacks;
}

// A terminal tells of no key coming up, so each is a tap.
bool TerminalGame::take_keys() {
    for (const std::string& key : screen_->keys()) {
        router_.key_down(key);
        router_.key_up(key);
    }
    bool submitted = false;
    for (const input::Fired& fired : router_.end_frame()) {
        if (fired.command.empty() && control(fired.action)) continue;
        const Result<Command> command = command_for(fired);
        if (command) {
            submitted |= submit(*command);
        } else {
            log(command.error().message);
        }
    }
    return submitted;
}

bool TerminalGame::control(std::string_view action) {
    if (action == "cursor up") {
        cursor_ -= std::min<std::size_t>(cursor_, 1);
    } else if (action == "cursor down") {
        if (cursor_ + 1 < pack_of(own_actor()).size()) ++cursor_;
    } else if (action == "next player") {
        ++first_shown_;
    } else if (action == "pause") {
        session_.set_paused(!session_.paused());
    } else if (action == "rejoin") {
        session_.rejoin();
    } else if (action == "fork") {
        session_.fork();
    } else if (action == "quit") {
        quits_ = true;
    } else {
        return false;
    }
    return true;
}

Result<Command> TerminalGame::command_for(const input::Fired& fired) {
    const ActorId actor = own_actor();
    if (!actor) return Error{"you have no actor", ErrorCode::wrong_time};
    if (!fired.command.empty()) return parse_bound_command(world_, actor, fired.command);
    if (fired.action == "pickup") {
        const std::vector<GroundView> nearby = world_.ground_near(world_.actor(actor)->position, Fixed::from_int(2));
        if (nearby.empty()) return Error{"nothing lies near", ErrorCode::wrong_time};
        return Command(Pickup{actor, nearby.back().item, true, nearby.back().id});
    }
    const std::vector<StackView> pack = pack_of(actor);
    if (pack.empty()) return Error{"your pack is empty", ErrorCode::wrong_time};
    const StackView& chosen = pack[std::min(cursor_, pack.size() - 1)];
    if (fired.action == "use") return Command(Use{actor, chosen});
    if (fired.action == "drop") return Command(Drop{actor, chosen});
    if (fired.action == "equip") return chosen.equipped ? Command(Unequip{actor, chosen}) : Equip{actor, chosen};
    if (fired.action != "assign") return Error{"nothing is bound to " + fired.action, ErrorCode::bad_argument};
    if (chosen.slot) return Command(Unassign{actor, *chosen.slot});
    const std::vector<SlotView> belt = world_.belt(actor);
    for (Slot slot; slot.value < belt.size(); ++slot.value) {
        if (!belt[slot.value].stack && world_.can_assign(actor, chosen, slot))
            return Command(Assign{actor, chosen, slot});
    }
    return Error{"no empty belt slot takes " + name_of(chosen), ErrorCode::wrong_time};
}

bool TerminalGame::submit(const Command& command) {
    ByteWriter bytes;
    write_command(bytes, command);
    const Result<Frame> frame = session_.submit(0, bytes.span());
    if (!frame) {
        log(frame.error().message);
        return false;
    }
    const Outcome likely = world_.preview(session_.players().front(), command).outcome;
    log(print_command(world_, command) + " -> " + print_outcome(likely));
    return true;
}

}  // namespace lockstow::cli::net
