#include <lockstow/cli/detail/rules/actor_tables.hpp>
#include <lockstow/scenario/detail/queries.hpp>

#include <fmt/format.h>

#include <utility>

namespace lockstow::cli::report {
namespace {

std::string flag_cell(bool set) { return set ? "true" : ""; }

std::string id_cell(const std::optional<StackView>& stack) { return std::to_string(stack ? stack->id.value : 0); }

const char* state_cell(const StackView& stack) {
    if (stack.drawn) return "drawn";
    if (stack.waiting) return "waiting";
    return stack.equipped ? "equipped" : "";
}

std::string names_cell(const text::Vocabulary& words, const std::vector<ContainerId>& containers) {
    Words names;
    names.reserve(containers.size());
    for (const ContainerId id : containers) names.push_back(words.print_name(id));
    return text::join(names);
}

std::string shop_cell(const text::Vocabulary& words, ActorId actor) {
    const std::optional<ShopView> shop = words.world().shop(actor);
    if (!shop) return {};
    const auto list = [&](const std::vector<Price>& prices) {
        Words entries;
        for (const Price& price : prices)
            entries.push_back(fmt::format("{} {}", words.print_name(price.item), price.price));
        return entries.empty() ? "nothing" : text::join(entries, ", ");
    };
    return fmt::format("For {}, sells {}; buys {}", words.print_name(shop->currency), list(shop->sells),
                       list(shop->buys));
}

}  // namespace

ActorTables::ActorTables(const Content& content, Timeline& out)
    : items_(out, "items", {"name", "width", "height", "containers"}),
      containers_(out, "containers", {"name", "layout", "width", "height", "access", "slots"}),
      actors_(out, "actors", {"name", "kind", "player", "containers", "shop"}),
      stacks_(out, "stacks", {"item", "count", "container", "holder", "x", "y", "rotated", "state"}),
      active_slots_(out, "active_slots", {"container", "x"}),
      hands_(out, "hands", {"place", "stack"}),
      belts_(out, "belts", {"stack", "lit", "driver", "filter"}),
      openings_(out, "openings", {"containers"}),
      trades_(out, "trades", {"revision", "accepted", "offers"}) {
    for (const auto& [name, item] : content.spec().items) {
        if (!item.equip) continue;
        places_.insert(item.equip->places.begin(), item.equip->places.end());
        places_.insert(item.equip->alt_places.begin(), item.equip->alt_places.end());
    }
}

std::vector<ActorId> ActorTables::actors() const {
    std::vector<ActorId> ids;
    ids.reserve(owners_.size());
    for (const auto& [id, owner] : owners_) ids.push_back(id);
    return ids;
}

void ActorTables::write(const text::Vocabulary& words, ActorId actor, const Parts& parts) {
    const World& world = words.world();
    const std::optional<ActorView> view = world.actor(actor);
    if (!view) {
        if (owners_.erase(actor) == 0) return;
        actors_.set(0, actor.value, {});
        for (PageTable* table : {&stacks_, &active_slots_, &hands_, &belts_, &openings_, &trades_})
            table->set_all(actor.value, {});
        return;
    }
    if (std::exchange(owners_[actor], view->player) != view->player || parts.all) {
        const std::vector<ContainerId> containers = world.containers(actor);
        for (const ContainerId id : containers) define(words, id);
        const std::string name = world.name(actor);
        actors_.set(0, actor.value,
                    {name.empty() ? words.print(actor) : name, words.print_name(view->kind),
                     text::Vocabulary::print(view->player), names_cell(words, containers), shop_cell(words, actor)});
    }
    write_stacks(words, actor, parts);
    if (parts.all || parts.gear) write_gear(words, actor);
    if (parts.all || parts.dealings) write_dealings(words, actor);
}

PageTable::Cells ActorTables::cells_of(const text::Vocabulary& words, const StackView& stack) {
    define(words, stack.item);
    const Address address = stack.address.value_or(Address{});
    return {words.print_name(stack.item),
            std::to_string(stack.count),
            stack.address ? words.print_name(address.container) : "",
            std::to_string(stack.holder.value),
            std::to_string(address.x),
            std::to_string(address.y),
            flag_cell(address.rotated),
            state_cell(stack)};
}

void ActorTables::write_stacks(const text::Vocabulary& words, ActorId actor, const Parts& parts) {
    if (parts.all) {
        PageTable::Rows rows;
        for (const StackView& stack : words.world().stacks(actor)) rows[stack.id.value] = cells_of(words, stack);
        return stacks_.set_all(actor.value, rows);
    }
    for (const StackId id : parts.stacks) {
        const std::optional<StackView> stack = words.world().stack(actor, StackById{id});
        stacks_.set(actor.value, id.value, stack ? cells_of(words, *stack) : PageTable::Cells{});
    }
}

void ActorTables::write_gear(const text::Vocabulary& words, ActorId actor) {
    const World& world = words.world();
    std::uint32_t index = 0;
    for (const ContainerId id : world.containers(actor)) {
        const std::optional<std::uint32_t> active = world.active_slot(actor, id);
        active_slots_.set(
            actor.value, index++,
            active ? PageTable::Cells{words.print_name(id), std::to_string(*active)} : PageTable::Cells{});
    }
    index = 0;
    for (const std::string_view place : places_)
        hands_.set(actor.value, index++, {std::string(place), id_cell(world.in_place(actor, place))});

    const std::optional<Slot> driver = world.driver_slot(actor);
    PageTable::Rows slots;
    index = 0;
    for (const SlotView& slot : world.belt(actor)) {
        slots[index] = {id_cell(slot.stack), flag_cell(slot.lit), flag_cell(driver == Slot{index}),
                        std::string(slot.filter)};
        ++index;
    }
    belts_.set_all(actor.value, slots);
}

void ActorTables::write_dealings(const text::Vocabulary& words, ActorId actor) {
    const World& world = words.world();
    PageTable::Rows rows;
    for (const OpeningView& opening : world.openings(actor))
        rows[opening.owner.value] = {names_cell(words, scenario::opened_containers(world, actor, opening.owner))};
    openings_.set_all(actor.value, rows);

    rows.clear();
    for (const ActorId other : world.trade_partners(actor)) {
        const TradeView trade = world.trade(actor, other).value_or(TradeView{});
        Words offers;
        for (const OfferView& offer : trade.own.stacks)
            offers.push_back(fmt::format("{}*{}", offer.stack.id.value, offer.count));
        rows[other.value] = {std::to_string(trade.revision), flag_cell(trade.own.accepted), text::join(offers)};
    }
    trades_.set_all(actor.value, rows);
}

void ActorTables::define(const text::Vocabulary& words, ItemId id) {
    if (!defined_items_.insert(id).second) return;
    const ItemSpec* const item = words.world().content().item(id);
    if (item == nullptr) return;
    for (const std::string& container : item->containers) define(words, id_of<ContainerId>(container));
    items_.set(0, static_cast<std::uint32_t>(defined_items_.size()),
               {words.print_name(id), std::to_string(item->size[0]), std::to_string(item->size[1]),
                text::join(item->containers)});
}

void ActorTables::define(const text::Vocabulary& words, ContainerId id) {
    const ContainerSpec* const container = words.world().content().container(id);
    if (container == nullptr || !defined_containers_.insert(id).second) return;
    std::array<std::size_t, 2> size{container->size[0], container->size[1]};
    if (container->layout != Layout::grid)
        size = {container->layout == Layout::list ? container->capacity : container->slots.size(), 1};
    Words slots;
    for (const SlotSpec& slot : container->slots) slots.push_back(slot.name);
    containers_.set(0, static_cast<std::uint32_t>(defined_containers_.size()),
                    {words.print_name(id), std::string(name_of(container->layout)), std::to_string(size[0]),
                     std::to_string(size[1]), std::string(name_of(container->access)), text::join(slots)});
}

}  // namespace lockstow::cli::report
