#pragma once

#include <lockstow/sim/rules/actor_save.hpp>
#include <lockstow/sim/rules/detail/gate/event_queue.hpp>
#include <lockstow/sim/rules/detail/inventory/occupancy.hpp>
#include <lockstow/sim/rules/detail/state/actor_reader.hpp>

// One command or timer in progress. Rules write freely and refuse at any point: the gate undoes what a refused command
// wrote. Most events are not raised by the rules, but worked out at the end from each stack's state before and after.

namespace lockstow::rules {

class Change;

/// A stack as it was before the command.
struct StackBefore {
    StackId id;
    std::uint32_t position = 0;  ///< where to look for it first
    std::uint32_t earlier = 0;   ///< the one before it in its bucket of the `EditLog`, counting from 1
    bool existed = false;
    bool equipped = false;
    bool trait_changed = false;
    StackRow row;
};

/// How a stack came to be carried, which decides what the belt does with it.
enum class Arrival : std::uint8_t { fresh, split, product, landed_on_belt };

/// What a command has done to one actor so far: each stack that it touched, as it was before, and a few notes for the
/// belt. Comparing these with the present gives the command's events, so no rule has to raise them. It is not for
/// undoing, which the store's savepoint does. The lists keep their memory from one command to the next.
struct EditLog {
    struct OldSelection {
        ContainerIndex container = 0;
        std::int16_t slot = no_slot;
    };
    struct EmptiedSlot {
        std::int16_t slot = no_slot;
        ItemId item;
    };
    struct NewStack {
        StackId id;
        Arrival arrival = Arrival::fresh;
    };

    [[nodiscard]] std::uint32_t latest_like(StackId stack) const {
        return ((buckets_in_use >> (stack.value % 64)) & 1U) != 0 ? buckets[stack.value % 64] : 0;
    }

    detail::Buffer<StackBefore> stacks;
    /// The stacks are chained in buckets by the low bits of their ids. These are the latest, counting from 1.
    std::array<std::uint32_t, 64> buckets{};
    std::uint64_t buckets_in_use = 0;
    detail::Buffer<OldSelection> active_slots;
    detail::Buffer<EmptiedSlot> emptied_slots;
    detail::Buffer<NewStack> arrivals;
};

/// Changes one actor and its stacks during a command. Rules write through it rather than to the tables, because it
/// notes in an `EditLog` how each stack was before. Get one from `Change::editor`; it lasts until the command ends.
/// Adding or removing a stack moves the actor's other stacks, so find them again by id.
class ActorEditor : public ActorReader {
public:
    ActorEditor(Change& owner, EditLog& own_edits, ActorId id, const ActorRow& row);

    /// The row, to write to. The reference is valid until a row is added to its table or removed from it.
    ActorRow& edit();
    StackRow& edit(const Stack& stack);
    /// Notes how a stack is now, ahead of a change that is not to its row.
    StackBefore& remember(const Stack& stack);
    /// The stack as it is now, if the actor still has it.
    [[nodiscard]] const Stack* now(const StackBefore& before) const {
        const bool unmoved = before.position < stacks().size() && stacks()[before.position].key() == before.id;
        return unmoved ? &stacks()[before.position] : find(before.id);
    }
    /// Adds a stack, whose traits are in place.
    void insert(StackId stack, const StackRow& row, Arrival arrival);
    /// Moves a stack, which leaves the belt and the hand if it stops being carried.
    void relocate(const Stack& stack, Location to);
    /// Takes a stack away from this actor, and leaves its traits for its next owner.
    void release(const Stack& stack);
    /// Takes some of a stack. If that is all of it, the stack is destroyed, and its slot may pass to `heir`.
    void reduce(const Stack& stack, std::uint32_t count, StackId heir = {});
    void set_active_slot(ContainerIndex index, std::int16_t slot);
    /// Call after changing the row's belt, config, style or the actor's tags.
    void refresh();

    /// Adds an event about this actor, and returns it for the caller to complete.
    Event& raise(EventKind kind);
    Event& raise(EventKind kind, StackId stack_id, const StackRow& stack);
    Event& raise(EventKind kind, const Stack& stack) { return raise(kind, stack.key(), stack.row); }
    void explain(Omission omission, Reason reason, StackId stack, ItemId item, std::int16_t slot = no_slot,
                 ContainerId in = {}) const;
    void explain(Omission omission, Reason reason, const Stack& stack) const {
        explain(omission, reason, stack.key(), stack->item, stack->slot);
    }
    /// Raises the events for all that has changed.
    void report();

    Change& change;
    EditLog& edits;
    bool slots_changed = false;
    bool has_homeless = false;      ///< a stack may lack an address that it needs
    bool selection_is_set = false;  ///< the command chose the active slots itself
    bool driver_left = false;       ///< the driver left the belt
    bool leaving = false;           ///< the actor is removed once its events are out

private:
    /// The caller fills in how the stack was.
    StackBefore& add_to_edits(StackId stack);
    void stop_carrying(const Stack& stack);

    StackId driver_before_;
    std::span<const BeltFilter> filters_before_;
};

/// What the running command or timer works with: the tables, an editor for each actor involved, the events so far, the
/// game's predicates and scratch memory. The gate has one and reuses it, calling `begin`, the rule, and `finish`.
class Change {
public:
    explicit Change(State& world) : state(world) {}

    void begin() {
        editors_[0].reset();
        editors_[1].reset();
        events.clear();
        grew = false;
    }
    /// Runs upkeep for each actor involved and gives out the events, unless that has to refuse the command.
    Refusal finish();

    /// Null if there is no such actor. A command involves at most two.
    ActorEditor* editor(ActorId actor);
    /// The frame in which something that starts now and takes `frames` frames ends.
    [[nodiscard]] Frame deadline(std::uint32_t frames) const;
    /// Adds an event, and returns it for the caller to complete.
    Event& raise(EventKind kind) { return events.add({.kind = kind}); }
    StackId new_stack_id() { return {++state.counters.edit().stacks}; }

    // The game's predicates, or their recorded answers.
    bool accepts(const ActorEditor& editor, const Container& container, const Item& item);
    bool allows(const ActorEditor& editor, HandAction action, const Stack& stack);
    bool in_range(const ActorEditor& editor, Vec2 to, ActorId other = {});
    Fixed search_radius(const ActorEditor& editor);

    State& state;
    std::optional<Player> issuer;
    const Predicates* predicates = nullptr;
    const Answers* recorded = nullptr;  ///< stands in for the predicates
    Answers answers;
    std::uint32_t questions = 0;
    Preview* preview = nullptr;
    bool explaining = false;
    bool grew = false;  ///< rows were added, so the world's limits need checking
    EventQueue events;
    std::vector<Explanation> explanations;

    // Working memory, which keeps steady play from allocating.
    struct Candidate {
        Fixed distance;
        bool spawner = false;
        std::uint32_t order = 0;
        std::uint32_t id = 0;

        auto operator<=>(const Candidate&) const = default;
    };
    struct Packed {
        std::uint64_t order = 0;
        StackId id;
        const Item* item = nullptr;
        std::uint32_t count = 0;
        StackId heir;
        Location at;
    };
    Occupancy occupancy;
    std::vector<TraitRange> traits;
    std::vector<Candidate> candidates;
    std::vector<Packed> packing;
    std::vector<std::pair<std::uint32_t, StackId>> ordered;
    ActorSave save;

private:
    template <class Ask>
    bool answer(bool usual, Ask ask);

    std::array<EditLog, 2> edit_logs_;
    std::array<std::optional<ActorEditor>, 2> editors_;
};

inline ActorRow& ActorEditor::edit() { return change.state.actors.edit(id(), row()); }

}  // namespace lockstow::rules
