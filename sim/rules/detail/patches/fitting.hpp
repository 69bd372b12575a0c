#pragma once

#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/patches/load_notes.hpp>

// Fits a save's stacks to the present content. Holders are filled first, from the innermost out, so that each then
// travels whole, whether to an actor or to the ground. What no longer fits in one is left for the caller to find a
// home.

namespace lockstow::rules {

template <class NameId>
bool is_among(NameId id, const Words& aliases) {
    return std::any_of(aliases.begin(), aliases.end(),
                       [&](const std::string& alias) { return id_of<NameId>(alias) == id; });
}

/// These three find what a stored name means now: itself, or else what has it as an alias.
const Item* present_item(const Catalogue& catalogue, ItemId stored);
std::optional<ContainerIndex> present_container(std::span<const Container* const> containers, ContainerId stored);
std::optional<Location> present_location(const Container& container, ContainerIndex index, const SavedAddress& stored);
/// The trait of the item that has taken over a stored one, or none.
TraitId renamed_trait(const Item& item, TraitId stored);

/// One container as it is filled. Unlike a question to the actor, each call costs the same however much there is.
class Room {
public:
    Room(Change& change, const Container& container, ContainerIndex index)
        : container_(container), occupancy_(container, index), in_slots_(change.arena) {}

    /// Takes the cells at `at` and that weight, unless either is not to be had.
    bool take(Location at, const Item& item, std::uint64_t weight);
    /// Takes a free address for up to `count` items of that weight each, and lowers `count` to what fits.
    std::optional<Location> take_free(const Item& item, std::uint64_t weight_of_one, std::uint32_t& count);
    [[nodiscard]] std::uint64_t weight() const { return weight_; }

private:
    [[nodiscard]] std::uint64_t weight_left() const;
    /// Rule E9.
    [[nodiscard]] bool clashes(Location at, const Item& item) const;
    void add(Location at, const Item& item, std::uint64_t weight);

    const Container& container_;
    Occupancy occupancy_;
    std::uint64_t weight_ = 0;
    Scratch<std::pair<std::size_t, const Item*>> in_slots_;
};

class Fitting {
public:
    /// What is known of one saved stack.
    struct Plan {
        const Item* item = nullptr;            ///< null if it is skipped
        Refusal skipped = Refusal::none;       ///< why
        const Container* container = nullptr;  ///< null if that is gone
        ContainerIndex index = 0;              ///< of the container, in the actor's or the holder's list
        std::span<const Trait> traits;         ///< under their present names
        std::uint32_t left = 0;                ///< how many still need a home
        std::uint32_t excess = 0;              ///< and how many more, which the actor may not have
        StackId id;                            ///< of the first stack that it became, which has its contents
        bool outside = false;                  ///< it lies in a holder that is not to be the actor's
        bool placed = false;                   ///< some of it has a home
        bool slot_settled = false;
        std::uint32_t depth = 0;
        std::uint32_t root = 0;             ///< the position of the outermost stack that it is in, or its own
        std::uint64_t contents_weight = 0;  ///< at any depth
    };

    /// `owner` is null for the ground. `ids` are those that the stacks are to keep, or empty for new ones.
    Fitting(Change& change, ActorEditor* owner, const ActorSave& save, std::span<const StackId> ids, LoadNotes& notes);

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(plans_.size()); }
    Plan& operator[](std::uint32_t position) { return plans_[position]; }
    /// Whether some stack has too many traits.
    [[nodiscard]] bool over_limit() const { return over_limit_; }

    /// The weight of one of the items that `take` would give next.
    [[nodiscard]] static std::uint64_t next_weight(const Plan& plan) {
        return plan.item->weight + (plan.placed ? 0 : plan.contents_weight);
    }
    /// Takes `count` of those that are `left`, to deliver. The first of a stack bring its id and its contents.
    IncomingItems take(std::uint32_t position, std::uint32_t count);
    /// Takes all that still need a home. Of holders it takes the one with contents, and the others when called again.
    IncomingItems take_rest(std::uint32_t position);
    /// Lays on the ground what `incoming` has not delivered, and ends it. False if that passes a limit.
    bool drop_rest(std::uint32_t position, IncomingItems& incoming, Vec2 at, bool is_news = true);
    void note(LoadNote::Fate fate, std::uint32_t position, std::uint32_t count, ContainerId to = {});

private:
    /// A stack that is to lie in a holder.
    struct Piece {
        std::uint32_t position = 0;
        Location at;
        std::uint32_t count = 0;
        std::uint32_t number = 0;  ///< in the order made
        std::uint32_t root = 0;
        Contents::Entry entry;
    };

    void resolve(std::uint32_t position);
    std::uint32_t within_total(const Item& item, std::uint32_t count);
    std::span<const Trait> present_traits(const Item& item, std::span<const Trait> stored);
    void fill_holders();
    void fill(std::span<const std::uint32_t> positions);
    void add_piece(std::uint32_t position, Location at, std::uint32_t count);
    void make_pieces();
    StackId first_id(std::uint32_t position);
    IncomingItems new_items(std::uint32_t position, std::uint32_t count);
    const Contents* contents_of(std::uint32_t position);

    Change& change_;
    ActorEditor* owner_;
    const ActorSave& save_;
    std::span<const StackId> ids_;
    LoadNotes& notes_;
    Scratch<Plan> plans_;
    Scratch<Piece> pieces_;
    Scratch<std::pair<const Item*, std::uint32_t>> totals_;
    std::uint64_t dropped_ = 0;
    bool over_limit_ = false;
};

/// Rules E7 and P3: gives an actor that has nothing all that is in the save.
Refusal restore_actor(ActorEditor& editor, const ActorSave& save, std::span<const StackId> ids, LoadNotes& notes);
/// Rule P2: lays all that is in the save on the ground.
Refusal restore_to_ground(Change& change, Vec2 position, const ActorSave& save, std::span<const StackId> ids,
                          LoadNotes& notes);

}  // namespace lockstow::rules
