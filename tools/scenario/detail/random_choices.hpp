#pragma once

#include <lockstow/scenario/detail/random_player.hpp>
#include <lockstow/sim/rules/detail/state/catalogue.hpp>

namespace lockstow::scenario {

using Choice = std::optional<Command>;

template <class T>
const T* any_of(const std::vector<T>& all, Random& random) {
    return all.empty() ? nullptr : &all[static_cast<std::size_t>(random.below(all.size()))];
}

template <class Definition>
decltype(Definition::id) any_id(const rules::Definitions<Definition>& definitions, Random& random) {
    const Definition* const chosen = any_of(definitions.all(), random);
    return chosen != nullptr ? chosen->id : decltype(Definition::id){};
}

/// Picks the parts of one actor's commands. Braces fix the order in which a command's random parts are drawn.
class RandomChoices {
public:
    RandomChoices(World& world, const ActorView& actor, Random& random)
        : world_(world),
          catalogue_(world.content().catalogue()),
          actor_(actor),
          id_(actor.id),
          random_(random),
          stacks_(world.stacks(actor.id)) {}

protected:
    bool one_in(std::uint64_t times) { return random_.chance(1, times); }
    Direction direction() { return one_in(2) ? Direction::next : Direction::prev; }
    Slot slot() { return {static_cast<std::uint32_t>(random_.below(world_.belt(id_).size()))}; }
    [[nodiscard]] ActorId neighbour() const { return {((id_.value - 1) ^ 1U) + 1}; }

    /// Any stack that passes `test`, else any stack.
    template <class Test>
    StackView stack(Test test) {
        const auto start = static_cast<std::size_t>(random_.below(stacks_.size()));
        for (std::size_t i = 0; i < stacks_.size(); ++i) {
            if (const StackView& view = stacks_[(start + i) % stacks_.size()]; test(view)) return view;
        }
        return stacks_.empty() ? StackView{} : stacks_[start];
    }
    StackView stack() {
        return stack([](const StackView& /*view*/) { return true; });
    }
    StackView gear() {
        return stack(
            [&](const StackView& view) { return view.carried && catalogue_.items[view.item].equip != nullptr; });
    }
    std::optional<std::uint32_t> part_of(const StackView& view) {
        return view.count > 1 && one_in(3) ? std::optional(random_.between(1U, view.count)) : std::nullopt;
    }

    template <class Test>
    Address address(Test test) {
        std::vector<const rules::Container*> fitting = catalogue_.kinds[actor_.kind].containers;
        std::erase_if(fitting, [&](const rules::Container* container) { return !test(*container); });
        if (fitting.empty()) return {};
        const rules::Container& in = **any_of(fitting, random_);
        return {in.id, static_cast<std::uint32_t>(random_.below(std::min(in.width, 2 * random_play_stacks))),
                static_cast<std::uint32_t>(random_.below(in.height)), in.layout == Layout::grid && one_in(4)};
    }
    Address address() {
        return address([](const rules::Container& /*container*/) { return true; });
    }
    Address hotbar_slot() {
        return address([](const rules::Container& container) { return container.spec->hotbar; });
    }
    Address equipment_slot() {
        return address([](const rules::Container& container) { return container.equips; });
    }

    World& world_;
    const rules::Catalogue& catalogue_;
    ActorView actor_;
    ActorId id_;
    Random& random_;
    std::vector<StackView> stacks_;
};

/// A command to do with other actors' containers, holders, shops, trade, loot or stats.
Choice random_dealing(const RandomChoices& choices);

}  // namespace lockstow::scenario
