#include <lockstow/sim/rules/detail/belt/belt.hpp>
#include <lockstow/sim/rules/detail/inventory/incoming_items.hpp>
#include <lockstow/sim/rules/detail/inventory/inventory.hpp>
#include <lockstow/sim/rules/detail/trade/trade.hpp>

// A price is at most `limits::count` and a count has 32 bits, so a total always fits in 64.

namespace lockstow::rules {

namespace {

bool pays(ActorEditor& editor, const Item& item, std::uint64_t count) {
    return use_up(editor, {.item = &item}, count, Exit::spend) == Refusal::none;
}

Outcome route_price(ActorEditor& editor, const Item& currency, std::uint64_t total) {
    Outcome first;
    while (total != 0) {
        const auto part = static_cast<std::uint32_t>(std::min<std::uint64_t>(total, UINT32_MAX));
        IncomingItems coins = IncomingItems::create(editor.change, currency, part);
        const Outcome outcome = deliver(editor, coins, Destination{}, false);
        if (!outcome) return outcome;
        if (!first.stack) first = outcome;
        total -= part;
    }
    return first;
}

void raise_deal(ActorEditor& editor, EventKind kind, ItemId item, std::uint32_t count, ActorId keeper = {}) {
    Event& event = editor.raise(kind);
    event.item = item;
    event.count = count;
    event.amount = keeper.value;
}

}  // namespace

Outcome run(ActorEditor& editor, const Pay& command) {
    const Item* const item = editor.state().catalogue.items.find(command.item);
    if (item == nullptr) return Refusal::unknown_name;
    if (command.count == 0) return Refusal::bad_count;
    if (!pays(editor, *item, command.count)) return Refusal::cannot_pay;
    raise_deal(editor, EventKind::paid, item->id, command.count);
    return {};
}

Outcome run(ActorEditor& editor, const Buy& command) {
    const Item* const item = editor.state().catalogue.items.find(command.item);
    if (item == nullptr) return Refusal::unknown_name;
    if (command.count == 0) return Refusal::bad_count;
    if (!command.other) return Refusal::no_such_actor;
    const auto [keeper, absent] = partner(editor, command.other);
    if (keeper == nullptr) return absent;
    const Shop* const shop = keeper->kind().shop;
    if (shop == nullptr || !shop->sells.contains(item->id)) return Refusal::not_sold;
    if (!pays(editor, *shop->currency, std::uint64_t{shop->sells.at(item->id)} * command.count))
        return Refusal::cannot_pay;

    raise_deal(editor, EventKind::bought, item->id, command.count, command.other);
    refill(editor);  // Before the goods can land on a slot that paying emptied.
    IncomingItems goods = IncomingItems::create(editor.change, *item, command.count);
    return deliver(editor, goods, Destination{}, false);
}

Outcome run(ActorEditor& editor, const Sell& command) {
    const auto [stack, count, missing] = portion_of(editor, command.stack, command.count);
    if (missing != Refusal::none) return missing;
    if (!command.other) return Refusal::no_such_actor;
    const auto [keeper, absent] = partner(editor, command.other);
    if (keeper == nullptr) return absent;
    if (const Refusal shut = check_access(editor, (*stack)->container); shut != Refusal::none) return shut;
    const Shop* const shop = keeper->kind().shop;
    const ItemId item = (*stack)->item;
    if (shop == nullptr || !shop->buys.contains(item)) return Refusal::not_sold;
    if (const Refusal kept = check_exit(editor, *stack, Exit::give_away); kept != Refusal::none) return kept;
    if (editor.has_contents(*stack)) return Refusal::not_empty;

    raise_deal(editor, EventKind::sold, item, count, command.other);
    editor.reduce(*stack, count);
    refill(editor);
    return route_price(editor, *shop->currency, std::uint64_t{shop->buys.at(item)} * count);
}

}  // namespace lockstow::rules
