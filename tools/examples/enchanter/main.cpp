// A command of the game's own, made as a transaction: see docs/rules/transactions.md.

#include <lockstow/sim/core/table.hpp>
#include <lockstow/sim/rules/world.hpp>

#include <iostream>

using namespace lockstow;

namespace {

constexpr std::string_view content_text = R"(
    item.gold.max_stack = 100
    item.sword.traits.sharpness = 5
    container.pack.capacity = 4
    actor.adventurer = { containers = ["pack"], starting_items = ["sword", "gold*60"] }
)";

struct Enchanter {
    std::uint32_t charges = 3;

    LOCKSTOW_SERIALIZE(charges)
};

struct Town {
    explicit Town(ContentPtr content) : world(store, std::move(content)) { store.start(); }

    void sharpen(Transaction& deal, ActorId hero, const StackRef& blade) {
        const std::optional<StackView> stack = world.stack(hero, blade);
        if (!stack) return deal.refuse(Refusal::no_such_stack);
        if (enchanter->charges == 0) return deal.refuse(Refusal::not_ready);

        const Fixed edge = world.trait(stack->id, sharpness).value_or(Fixed{});
        --enchanter.edit().charges;
        deal.apply(SetTrait{hero, *stack, sharpness, edge + Fixed::from_int(1)});
        deal.apply(Pay{hero, gold, 25});
    }

    ItemId gold = id_of<ItemId>("gold");
    TraitId sharpness = id_of<TraitId>("sharpness");
    Store store;
    World world;
    Single<Enchanter> enchanter{store, "enchanter"};
};

}  // namespace

int main() {
    const Result<ContentPtr> content = Content::parse(content_text);
    if (!content) {
        std::cerr << content.error().message << '\n';
        return 2;
    }
    Town town(*content);
    World& world = town.world;
    const ActorId hero = world.apply(Spawn{id_of<KindId>("adventurer"), Player{0}}).actor;
    const ItemId sword = id_of<ItemId>("sword");

    const TransactionSettings order{.label = "sharpen", .player = Player{0}, .actor = hero};
    const auto body = [&](Transaction& deal) { town.sharpen(deal, hero, sword); };

    while (world.preview_transaction(order, body)) world.transact(order, body);
    const Outcome outcome = world.transact(order, body);
    std::cout << sentence(outcome.refusal) << '\n';  // You cannot afford that.
    world.end_frame();

    // Two were paid for. The third left the sword, the purse and the enchanter alone.
    const bool sound = outcome.refusal == Refusal::cannot_pay && town.enchanter->charges == 1 &&
                       world.count(hero, town.gold) == 10 &&
                       world.trait(world.stack(hero, sword)->id, town.sharpness) == Fixed::from_int(7);
    return sound ? 0 : 1;
}
