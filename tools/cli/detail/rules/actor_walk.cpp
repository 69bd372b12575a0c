#include <lockstow/cli/detail/rules/actor_walk.hpp>
#include <lockstow/cli/main.hpp>
#include <lockstow/scenario/detail/queries.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

#include <fmt/format.h>

namespace lockstow::cli::report {
namespace {

std::string actor_row_name(ActorId actor) { return actor ? fmt::format("actor {}", actor.value) : ""; }

/// `LAYOUT WIDTH HEIGHT ACTIVE_SLOT SLOT_NAME...`
std::string container_cell(const ContainerSpec& container, std::optional<std::uint32_t> active) {
    std::array<std::size_t, 2> size{container.size[0], container.size[1]};
    if (container.layout != Layout::grid)
        size = {container.layout == Layout::list ? container.capacity : container.slots.size(), 1};
    std::string text =
        fmt::format("{} {} {} {}", name_of(container.layout), size[0], size[1], active ? std::to_string(*active) : "-");
    for (const SlotSpec& slot : container.slots) text += ' ' + slot.name;
    return text;
}

/// A held container goes by its name and its holder's id, as `satchel@12`.
std::string container_name(const text::Vocabulary& words, ContainerId container, StackId holder) {
    return words.print_name(container) + (holder ? '@' + std::to_string(holder.value) : "");
}

/// `ITEM COUNT CONTAINER X Y WIDTH HEIGHT STATE`
std::string stack_cell(const text::Vocabulary& words, const StackView& stack) {
    const ItemSpec* const item = words.world().content().item(stack.item);
    const Address address = stack.address.value_or(Address{});
    std::array<std::uint32_t, 2> size = item != nullptr ? item->size : ItemSpec{}.size;
    if (address.rotated) std::swap(size[0], size[1]);
    const char* const state = stack.drawn ? "drawn" : stack.waiting ? "waiting" : stack.equipped ? "equipped" : "-";
    return fmt::format("{} {} {} {} {} {} {} {}", words.print_name(stack.item), stack.count,
                       container_name(words, address.container, stack.holder), address.x, address.y, size[0], size[1],
                       state);
}

std::string side_text(const text::Vocabulary& words, const TradeSideView& side) {
    Words stacks;
    for (const OfferView& offer : side.stacks)
        stacks.push_back(fmt::format("{}*{}", words.print_name(offer.stack.item), offer.count));
    return (stacks.empty() ? "nothing" : text::join(stacks)) + (side.accepted ? " (accepted)" : "");
}

/// A sentence for each actor that is open to this one, and for each trade.
void add_dealings(const text::Vocabulary& words, ActorId actor, Cells& cells) {
    const World& world = words.world();
    for (const OpeningView& opening : world.openings(actor)) {
        Words names;
        for (const ContainerId id : scenario::opened_containers(world, actor, opening.owner))
            names.push_back(words.print_name(id));
        if (names.empty()) continue;
        cells[fmt::format("dealing open{}", opening.owner.value)] =
            fmt::format("has {} of {} open", text::join(names, ", "), words.print(opening.owner));
    }
    for (const ActorId other : world.trade_partners(actor)) {
        const TradeView trade = world.trade(actor, other).value_or(TradeView{});
        cells[fmt::format("dealing trade{}", other.value)] =
            fmt::format("trades with {}, revision {}: gives {}, gets {}", words.print(other), trade.revision,
                        side_text(words, trade.own), side_text(words, trade.theirs));
    }
}

}  // namespace

Result<std::unique_ptr<Painter>> ActorWalk::open(const PainterSetup& setup) {
    const Call& call = setup.call;
    const auto content = call.has("--content") ? std::optional(call.text("--content")) : std::nullopt;
    auto track = rules::CommandTrack::open(setup.replay, call.program().engine, setup.from, content);
    if (track) return std::make_unique<ActorWalk>(std::move(*track), setup.recorded, setup.out);
    if (content) return track.error();
    if (setup.replay.header().game.id == RulesGame::id) setup.remark = "No actors are drawn: " + track.error().message;
    return nullptr;
}

ActorWalk::ActorWalk(rules::CommandTrack track, const StateImage* recorded, Timeline& out)
    : track_(std::move(track)), out_(out) {
    for (const auto& [name, item] : track_.stepper().world().content().spec().items) {
        if (!item.equip) continue;
        places_.insert(item.equip->places.begin(), item.equip->places.end());
        places_.insert(item.equip->alt_places.begin(), item.equip->alt_places.end());
    }
    track_.stepper().watch(*this);
    write_actors(recorded);
}

Status ActorWalk::play(Frame end, const StateImage* recorded) {
    Status played = track_.play(end, rules::CommandTrack::Resync::follow);
    if (played) write_actors(recorded);
    return played;
}

void ActorWalk::began(scenario::Stepper& stepper) {
    stepper.world().explain(true);
    touched_ = drawn_;
    for (const ActorId actor : stepper.world().actors()) touched_.insert(actor);
}

void ActorWalk::before(scenario::Stepper& stepper, const LoggedCommand& step) {
    if (!step.is_timers()) narrator_.before(stepper, step);
}

void ActorWalk::before_part(scenario::Stepper& stepper, const LoggedCommand& part) {
    narrator_.before_part(stepper, part);
}

void ActorWalk::after_part(scenario::Stepper& /*stepper*/, const LoggedCommand& /*part*/, const Outcome& outcome) {
    narrator_.after_part(outcome);
}

void ActorWalk::after(scenario::Stepper& stepper, const LoggedCommand& step, const Outcome& outcome) {
    if (!step.is_timers()) {
        ActorId actor = step.transaction && step.transaction->actor ? step.transaction->actor : outcome.actor;
        for (const LoggedCommand& part : scenario::commands_in(step)) {
            const auto named = actors_of(*part.command);
            touched_.insert(named.begin(), named.end());
            if (!actor) actor = named[0];
        }
        const std::string parts = text::join(narrator_.parts(step), "; ");
        out_.add_line(outcome ? LineKind::command : LineKind::refusal, actor_row_name(actor),
                      narrator_.line() + (parts.empty() ? "" : " { " + parts + " }") + " -> " + print_outcome(outcome));
    }
    for (const Event event : stepper.world().latest_events()) {
        touched_.insert({event.actor, event.other()});
        text::Record record = text::record_of(stepper.words(), event);
        std::erase_if(record.fields, [](const auto& field) { return field.first == "player"; });
        out_.add_line(LineKind::event, actor_row_name(event.actor), record.print());
    }
    for (const Explanation& reason : stepper.world().explanations()) {
        out_.add_line(LineKind::reason, actor_row_name(reason.actor), text::print_explanation(stepper.words(), reason));
    }
}

void ActorWalk::write_actors(const StateImage* recorded) {
    scenario::Stepper& stepper = track_.stepper();
    const auto hashes = [&] { return std::pair(track_.recorded_hash(), stepper.world().hash()); };
    if (hashes().first == hashes().second) {
        faithful_ = true;
    } else if (hashes() != loaded_hashes_) {
        faithful_ = recorded != nullptr && stepper.load(recorded->to_snapshot());
        if (recorded != nullptr) loaded_hashes_ = hashes();
    }
    out_.set_cause("");
    for (const ActorId actor : std::exchange(touched_, {})) {
        if (!actor) continue;
        drawn_.insert(actor);
        out_.set_row(actor_row_name(actor), draw(actor));
    }
}

Cells ActorWalk::draw(ActorId actor) const {
    const World& world = track_.stepper().world();
    const text::Vocabulary& words = track_.stepper().words();
    const std::optional<ActorView> view = world.actor(actor);
    if (!view) return {};

    Cells cells{
        {"", words.print(actor)},
        {"about", fmt::format("{}, player {}", words.print_name(view->kind), text::Vocabulary::print(view->player))}};
    for (const ContainerId id : world.containers(actor)) {
        if (const ContainerSpec* container = world.content().container(id)) {
            cells["container " + words.print_name(id)] = container_cell(*container, world.active_slot(actor, id));
        }
    }
    for (const StackView& stack : world.stacks(actor)) {
        cells[fmt::format("stack {}", stack.id.value)] = stack_cell(words, stack);
        const ItemSpec* const item = world.content().item(stack.item);
        for (std::size_t i = 0; item != nullptr && i < item->containers.size(); ++i) {
            const auto id = id_of<ContainerId>(item->containers[i]);
            cells["container " + container_name(words, id, stack.id)] =
                container_cell(*world.content().container(id), {});
        }
    }
    add_dealings(words, actor, cells);
    for (const std::string_view place : places_) {
        const std::optional<StackView> stack = world.in_place(actor, place);
        cells[fmt::format("place {}", place)] = stack ? std::to_string(stack->id.value) : "-";
    }
    const std::optional<Slot> driver = world.driver_slot(actor);
    std::uint32_t index = 0;
    for (const SlotView& slot : world.belt(actor)) {
        // STACK LIT DRIVER FILTER
        cells[fmt::format("slot {}", index)] =
            fmt::format("{} {} {} {}", slot.stack ? std::to_string(slot.stack->id.value) : "-", slot.lit ? "lit" : "-",
                        driver == Slot{index} ? "driver" : "-", slot.filter);
        ++index;
    }
    return cells;
}

}  // namespace lockstow::cli::report
