#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/equipment/gear_state.hpp>
#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>

namespace lockstow::rules {

namespace {

SavedAddress saved_address(const Container& container, Location at) {
    const auto x = static_cast<std::uint32_t>(at.x);
    return {x, at.y, at.rotated, container.layout == Layout::slots ? container.slots[x].id : TagId{}};
}

bool trait_is_saved(const Item& item, TraitId trait) {
    return std::none_of(item.traits.begin(), item.traits.end(),
                        [&](const TraitRange& own) { return own.id == trait && !own.saved; });
}

/// Where a saved address is in today's content, if it is still there.
std::optional<Location> present_location(const ActorEditor& editor, ContainerId container, const SavedAddress& saved) {
    const auto index = editor.container_index(container);
    if (!index) return {};
    const std::vector<ContainerSlot>& slots = editor.container(*index).slots;
    Address address{container, saved.x, saved.y, saved.rotated};
    if (saved.slot_name && (saved.x >= slots.size() || slots[saved.x].id != saved.slot_name)) {
        const auto named =
            std::find_if(slots.begin(), slots.end(), [&](const auto& slot) { return slot.id == saved.slot_name; });
        if (named == slots.end()) return {};
        address.x = static_cast<std::uint32_t>(named - slots.begin());
    }
    return editor.location_of(*index, address);
}

struct LoadedStack {
    StackId id;
    const Item* item = nullptr;
    std::uint32_t count = 0;
};

/// Puts a save's stacks back. Its plan has an entry for each: the stack it became, and how many still need a home.
class Loader {
public:
    Loader(ActorEditor& editor, const ActorSave& save) : editor_(editor), save_(save), plan_(editor.change.arena) {}

    Refusal run() {
        plan_.assign(save_.stacks.size(), {});
        // Every stack that can have its own address gets it before any other is routed.
        for (std::size_t i = 0; i < plan_.size(); ++i) restore_position(save_.stacks[i], plan_[i]);
        for (std::size_t i = 0; i < plan_.size(); ++i) {
            if (plan_[i].count != 0) rehome(save_.stacks[i], plan_[i]);
            if (over_limit_) return Refusal::over_limit;
        }
        restore_hand();
        for (const SavedActiveSlot& active : save_.active_slots) {
            const auto at = present_location(editor_, active.container, active.address);
            if (at && editor_.container(at->container).spec->hotbar) {
                editor_.set_active_slot(at->container, at->x);
            } else {
                skip(at ? Refusal::not_hotbar : Refusal::no_such_slot).container = active.container;
            }
        }
        return Refusal::none;
    }

private:
    Event& skip(Refusal reason, const SavedStack* stack = nullptr) {
        Event& event = editor_.raise(EventKind::load_skipped);
        event.reason = reason;
        if (stack == nullptr) return event;
        event.item = stack->item;
        event.count = stack->count;
        event.container = stack->container;
        return event;
    }

    IncomingItems incoming_from(const SavedStack& saved, const Item& item, std::uint32_t count) {
        IncomingItems incoming = IncomingItems::create(editor_.change, item, count, saved.traits);
        over_limit_ = over_limit_ || incoming.trait_count > limits::traits_per_stack;
        incoming.arrival = Arrival::split;
        return incoming;
    }

    [[nodiscard]] std::uint32_t within_total(const Item& item, std::uint32_t count) const {
        if (item.max_total == 0) return count;
        return std::min(count, static_cast<std::uint32_t>(item.max_total - editor_.total(item.id)));
    }

    [[nodiscard]] Refusal slot_refusal(const SavedStack& saved, const Item& item, ContainerIndex index) const {
        if (editor_.belt() == nullptr) return Refusal::no_belt;
        if (saved.slot->value >= editor_.filters().size()) return Refusal::no_such_slot;
        if (!editor_.container(index).carried) return Refusal::not_accessible;
        if (editor_.on_slot(static_cast<std::int16_t>(saved.slot->value)) != nullptr) return Refusal::occupied;
        if (!editor_.filters()[saved.slot->value].admits(item)) return Refusal::filter;
        return at_copy_limit(editor_, item) ? Refusal::copy_limit : Refusal::none;
    }

    void restore_slot(const SavedStack& saved, const Stack& stack) {
        if (!saved.slot) return;
        const Refusal refusal = slot_refusal(saved, editor_.item_of(stack), stack->container);
        if (refusal == Refusal::none) return put_on_slot(editor_, stack, static_cast<std::int16_t>(saved.slot->value));
        skip(refusal, &saved).stack = stack.key();
    }

    void restore_position(const SavedStack& saved, LoadedStack& plan) {
        const Catalogue& catalogue = editor_.state().catalogue;
        plan.item = catalogue.items.find(saved.item);
        if (const auto alias = catalogue.aliases.find(saved.item);
            plan.item == nullptr && alias != catalogue.aliases.end()) {
            plan.item = alias->second;
        }
        if (plan.item == nullptr || saved.count == 0) {
            skip(plan.item == nullptr ? Refusal::unknown_name : Refusal::bad_count, &saved);
            return;
        }
        const Item& item = *plan.item;
        const auto index = editor_.container_index(saved.container);
        const auto at = saved.address ? present_location(editor_, saved.container, *saved.address) : std::nullopt;
        if (at && editor_.container(*index).layout == Layout::slots && editor_.stack_at(*at) != nullptr) {
            skip(Refusal::occupied, &saved);
            return;
        }
        plan.count = saved.count;
        const std::uint32_t count = within_total(item, std::min(saved.count, item.max_stack));
        if (!index || count == 0) return;
        IncomingItems incoming = incoming_from(saved, item, count);
        if (saved.slot && !editor_.takes_space_on_belt(item.id, *index) &&
            count <= stack_limit(editor_, {.container = *index}, item) &&
            slot_refusal(saved, item, *index) == Refusal::none && admits(editor_, *index, item)) {
            land(editor_, {.container = *index}, incoming, count);
        } else if (!at || put(editor_, *at, incoming) != Refusal::none) {
            return;
        }
        plan.id = incoming.first_stack;
        plan.count -= count;
        restore_slot(saved, editor_[plan.id]);
    }

    void rehome(const SavedStack& saved, LoadedStack& plan) {
        const Item& item = *plan.item;
        IncomingItems incoming = incoming_from(saved, item, within_total(item, plan.count));
        // A stack that is to have its slot or its place in hand again must stay a stack of its own.
        const bool keeps_role = !plan.id && (saved.slot || saved.drawn != 0);
        incoming.merges = incoming.merges && !keeps_role;
        route(editor_, incoming, Among::accessible);
        if (keeps_role && incoming.first_stack) {
            plan.id = incoming.first_stack;
            restore_slot(saved, editor_[plan.id]);
        }
        for (std::uint32_t left = plan.count - incoming.delivered(); left != 0 && !over_limit_;) {
            const StackId id = editor_.change.new_stack_id();
            const std::uint32_t count = std::min(left, item.max_stack);
            write_traits(editor_.change, id, incoming);
            lay_down(editor_, id, item.id, count);
            left -= count;
            over_limit_ = ++dropped_ > limits::stacks_per_actor;
        }
    }

    void restore_hand() {
        Scratch<OrderedStack> drawn(editor_.change.arena);
        for (std::uint32_t i = 0; i < plan_.size(); ++i) {
            // The second of the pair is a position in the save here, which also breaks ties.
            if (save_.stacks[i].drawn != 0 && plan_[i].id) drawn.emplace_back(save_.stacks[i].drawn, StackId{i});
        }
        std::sort(drawn.begin(), drawn.end());
        for (const auto& [order, position] : drawn) {
            const SavedStack& saved = save_.stacks[position.value];
            const Stack& stack = editor_[plan_[position.value].id];
            const Item& item = editor_.item_of(stack);
            const std::uint64_t places = item.grip(saved.alt_places).places;
            const bool same_grip = places != 0 && editor_.in_places(places) == nullptr;
            const std::optional<bool> alt_places = same_grip ? saved.alt_places : free_grip(editor_, item);
            if (editor_.carried(stack) && item.drawable() && alt_places) {
                arrive(editor_, stack, *alt_places, saved.driver);
            } else {
                skip(Refusal::not_drawable, &saved).stack = stack.key();
            }
        }
    }

    ActorEditor& editor_;
    const ActorSave& save_;
    Scratch<LoadedStack> plan_;
    std::uint32_t dropped_ = 0;
    bool over_limit_ = false;
};

}  // namespace

ActorSave save_of(const ActorReader& reader) {
    ActorSave save;
    std::vector<std::pair<std::uint32_t, StackId>> ordered;
    reader.list_in_stack_order(ordered);
    for (const auto& [order, id] : ordered) {
        const Stack& stack = reader[id];
        const Container& container = reader.container(stack->container);
        SavedStack& saved = save.stacks.emplace_back(SavedStack{.item = stack->item,
                                                                .count = stack->count,
                                                                .container = container.id,
                                                                .drawn = stack->drawn,
                                                                .alt_places = stack->alt_places,
                                                                .driver = id == reader.row().driver});
        if (stack->x >= 0) saved.address = saved_address(container, stack->location());
        if (stack->on_belt()) saved.slot = Slot{static_cast<std::uint32_t>(stack->slot)};
        for (const auto& trait : reader.state().traits.of(id)) {
            if (trait_is_saved(reader.item_of(stack), trait.key())) saved.traits.push_back({trait.key(), trait->value});
        }
    }
    for (const auto& active : reader.state().active_slots.of(reader.id())) {
        const Container& hotbar = reader.container(active.key());
        save.active_slots.push_back({hotbar.id, saved_address(hotbar, {active->slot})});
    }
    save_gear(reader, save);
    return save;
}

Outcome run(ActorEditor& editor, const Load& command) {
    ActorSave& save = editor.change.save;
    if (!save.read(command.save)) return Refusal::bad_save;
    editor.raise(EventKind::loaded);
    destroy_everything(editor);
    editor.selection_is_set = true;
    load_base_stats(editor, save);
    const Refusal refusal = Loader(editor, save).run();
    load_kept_slots(editor, save);
    editor.edits.arrivals.clear();
    return refusal;
}

void destroy_everything(ActorEditor& editor) {
    while (!editor.stacks().empty()) editor.reduce(editor.stacks().back(), UINT32_MAX);
    for (auto active = editor.state().active_slots.of(editor.id()); !active.empty();
         active = editor.state().active_slots.of(editor.id())) {
        editor.set_active_slot(active.back().key(), no_slot);
    }
    cancel_replacement(editor);
    editor.edits.emptied_slots.clear();
}

}  // namespace lockstow::rules
