#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/equipment/equipment.hpp>
#include <lockstow/sim/rules/detail/equipment/gear_state.hpp>
#include <lockstow/sim/rules/detail/patches/fitting.hpp>

namespace lockstow::rules {

namespace {

/// Puts a save's stacks back. Every stack that can have its own address gets it before any other looks for one, and
/// each of those tries its own container before any is routed.
class ActorLoader {
public:
    ActorLoader(ActorEditor& editor, const ActorSave& save, std::span<const StackId> ids, LoadNotes& notes)
        : editor_(editor),
          save_(save),
          notes_(notes),
          fitting_(editor.change, &editor, save, ids, notes),
          homeless_(editor.change.arena) {}

    Refusal run() {
        load_base_stats(editor_, save_);
        editor_.change.state.gear.kept_slots.erase_all(editor_.id());
        restore_addresses();
        restore_active_slots();
        restore_belt();
        for (std::uint32_t position = 0; position < fitting_.size(); ++position) try_own_container(position);
        for (auto& [position, incoming] : homeless_) {
            deliver(position, incoming, [&](IncomingItems& items) { route(editor_, items, Among::accessible); });
            if (!fitting_.drop_rest(position, incoming, editor_.row().position)) return Refusal::over_limit;
        }
        restore_belt();
        restore_kept_slots();
        restore_hand();
        return fitting_.over_limit() ? Refusal::over_limit : Refusal::none;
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

    void restore_addresses() {
        Scratch<std::optional<Room>> rooms(editor_.containers(), editor_.change.arena);
        for (std::uint32_t position = 0; position < fitting_.size(); ++position) {
            const SavedStack& saved = save_.stacks[position];
            const Fitting::Plan& plan = fitting_[position];
            if (plan.item == nullptr) skip(plan.skipped, &saved);
            if (saved.holder || plan.container == nullptr || plan.left == 0) continue;
            if (!rooms[plan.index]) rooms[plan.index].emplace(editor_.change, *plan.container, plan.index);
            restore_address(position, *rooms[plan.index]);
        }
    }

    void restore_address(std::uint32_t position, Room& room) {
        const SavedStack& saved = save_.stacks[position];
        Fitting::Plan& plan = fitting_[position];
        const Item& item = *plan.item;
        const bool on_belt_alone = saved.slot && !editor_.takes_space_on_belt(item.id, plan.index) &&
                                   slot_refusal(saved, item, plan.index) == Refusal::none;
        std::optional<Location> at =
            saved.address ? present_location(*plan.container, plan.index, *saved.address) : std::nullopt;
        if (on_belt_alone) at = Location{.container = plan.index};
        if (!at || !admits(editor_, plan.index, item)) return;
        const std::uint32_t count = std::min(plan.left, stack_limit(editor_, *at, item));
        if (!on_belt_alone && !room.take(*at, item, Fitting::next_weight(plan) * count)) {
            if (item.is_holder() || !is_second_for_slot(position, *at)) return;
            skip(Refusal::occupied, &saved);
            fitting_.note(LoadNote::Fate::skipped, position, saved.count);
            plan.left = plan.excess = 0;
            return;
        }
        IncomingItems incoming = fitting_.take(position, count);
        plan.id = land(editor_, *at, incoming, count);
        restore_slot(position);
    }

    /// Only an edited save has these. Two slots that an alias has made one are not the save's fault.
    [[nodiscard]] bool is_second_for_slot(std::uint32_t position, Location at) {
        if (editor_.container(at.container).layout != Layout::slots) return false;
        const Stack* const there = editor_.stack_at(at);
        const SavedStack& saved = save_.stacks[position];
        for (std::uint32_t earlier = 0; there != nullptr && earlier < position; ++earlier) {
            const SavedStack& other = save_.stacks[earlier];
            if (fitting_[earlier].id != there->key()) continue;
            return other.container == saved.container && other.address->x == saved.address->x &&
                   other.address->slot_name == saved.address->slot_name;
        }
        return false;
    }

    void restore_active_slots() {
        for (const SavedActiveSlot& active : save_.active_slots) {
            const auto index = present_container(editor_.kind().containers, active.container);
            const auto at = index ? present_location(editor_.container(*index), *index, active.address) : std::nullopt;
            if (at && editor_.container(*index).spec->hotbar) {
                editor_.set_active_slot(*index, at->x);
            } else {
                skip(at ? Refusal::not_hotbar : Refusal::no_such_slot).container = active.container;
                notes_.cleared("the active slot of", active.container);
            }
        }
    }

    [[nodiscard]] Refusal slot_refusal(const SavedStack& saved, const Item& item, ContainerIndex index) const {
        if (editor_.belt() == nullptr) return Refusal::no_belt;
        if (saved.slot->value >= editor_.filters().size()) return Refusal::no_such_slot;
        if (!editor_.carries(index)) return Refusal::not_accessible;
        if (editor_.on_slot(static_cast<std::int16_t>(saved.slot->value)) != nullptr) return Refusal::occupied;
        if (!editor_.filters()[saved.slot->value].admits(item)) return Refusal::filter;
        return at_copy_limit(editor_, item) ? Refusal::copy_limit : Refusal::none;
    }

    /// Does nothing for a stack that has not reached the actor.
    void restore_slot(std::uint32_t position) {
        const SavedStack& saved = save_.stacks[position];
        Fitting::Plan& plan = fitting_[position];
        const Stack* const stack = saved.slot && !plan.slot_settled ? editor_.find(plan.id) : nullptr;
        if (stack == nullptr) return;
        plan.slot_settled = true;
        if ((*stack)->on_belt()) return;
        const Refusal refusal = slot_refusal(saved, *plan.item, (*stack)->container);
        if (refusal == Refusal::none) return put_on_slot(editor_, *stack, static_cast<std::int16_t>(saved.slot->value));
        skip(refusal, &saved).stack = plan.id;
        notes_.cleared("the belt slot of", saved.item);
    }

    void restore_belt() {
        for (std::uint32_t position = 0; position < fitting_.size(); ++position) restore_slot(position);
    }

    void restore_kept_slots() {
        for (const SavedKeptSlot& kept : save_.kept_slots) {
            const Item* const item = present_item(editor_.state().catalogue, kept.item);
            if (item != nullptr && may_keep_slot(editor_, kept.slot.value, item->id)) {
                keep_slot(editor_, kept.slot.value, item->id);
            } else {
                notes_.cleared("the belt slot kept for", kept.item);
            }
        }
    }

    void try_own_container(std::uint32_t position) {
        const SavedStack& saved = save_.stacks[position];
        const Fitting::Plan& plan = fitting_[position];
        while (plan.left != 0 || plan.excess != 0) {
            // A stack that is to have its slot or its place in hand again must stay a stack of its own.
            const bool keeps_role = !plan.placed && (saved.slot || saved.drawn != 0);
            IncomingItems incoming = fitting_.take_rest(position);
            incoming.merges = incoming.merges && !keeps_role;
            const StackId holder = saved.holder ? fitting_[*saved.holder].id : StackId{};
            const bool is_there = plan.container != nullptr && (!saved.holder || editor_.find(holder) != nullptr);
            const auto index = is_there ? editor_.container_index(plan.container->id, holder) : std::nullopt;
            if (index && incoming.left != 0 && check_nesting(editor_, *index, incoming) == Refusal::none &&
                admits(editor_, *index, *plan.item)) {
                deliver(position, incoming, [&](IncomingItems& items) { pour(editor_, *index, items); });
            }
            homeless_.emplace_back(position, incoming);
        }
    }

    /// Runs one way of delivering, and notes where the items went.
    template <class Way>
    void deliver(std::uint32_t position, IncomingItems& incoming, Way way) {
        if (incoming.left == 0) return;
        const bool is_first = !incoming.first_stack && (incoming.whole || !fitting_[position].id);
        std::map<ContainerIndex, std::uint64_t> gains;
        const auto tally = [&](bool after) {
            for (const Stack& stack : notes_.wanted() ? editor_.stacks() : std::span<const Stack>()) {
                const bool came_inside =
                    incoming.contents != nullptr && editor_.is_inside(stack->container, incoming.source);
                if (stack->item == incoming.item->id && !came_inside)
                    gains[stack->container] += after ? stack->count : 0 - std::uint64_t{stack->count};
            }
        };
        tally(false);
        way(incoming);
        tally(true);
        for (const auto& [index, count] : gains) {
            if (count != 0)
                fitting_.note(LoadNote::Fate::moved, position, static_cast<std::uint32_t>(count),
                              editor_.container(index).id);
        }
        if (!is_first || !incoming.first_stack) return;
        fitting_[position].id = incoming.first_stack;
        restore_slot(position);
    }

    void restore_hand() {
        Scratch<std::pair<std::uint32_t, std::uint32_t>> drawn(editor_.change.arena);
        for (std::uint32_t position = 0; position < fitting_.size(); ++position) {
            const std::uint32_t order = save_.stacks[position].drawn;
            if (order != 0 && editor_.find(fitting_[position].id) != nullptr) drawn.emplace_back(order, position);
        }
        std::sort(drawn.begin(), drawn.end());
        for (const auto& [order, position] : drawn) {
            const SavedStack& saved = save_.stacks[position];
            const Stack& stack = editor_[fitting_[position].id];
            const Item& item = editor_.item_of(stack);
            const std::uint64_t places = item.grip(saved.alt_places).places;
            const bool same_grip = places != 0 && editor_.in_places(places) == nullptr;
            const std::optional<bool> alt_places = same_grip ? saved.alt_places : free_grip(editor_, item);
            if (editor_.carried(stack) && item.drawable() && alt_places) {
                arrive(editor_, stack, *alt_places, saved.driver);
            } else {
                skip(Refusal::not_drawable, &saved).stack = stack.key();
                notes_.cleared("the place in hand of", saved.item);
            }
        }
    }

    ActorEditor& editor_;
    const ActorSave& save_;
    LoadNotes& notes_;
    Fitting fitting_;
    Scratch<std::pair<std::uint32_t, IncomingItems>> homeless_;
};

}  // namespace

Refusal restore_actor(ActorEditor& editor, const ActorSave& save, std::span<const StackId> ids, LoadNotes& notes) {
    editor.selection_is_set = true;
    const Refusal refusal = ActorLoader(editor, save, ids, notes).run();
    editor.edits.arrivals.clear();
    editor.check_totals = false;  // The fitting has kept within them, and checking would read every stack for each.
    return refusal;
}

}  // namespace lockstow::rules
