#include <lockstow/sim/rules/detail/state/catalogue.hpp>

#include <numeric>

namespace lockstow::rules {

namespace {

/// Turns each definition's names into ids, pointers and bits.
class Compiler {
public:
    Compiler(Catalogue& catalogue, Names& names) : catalogue_(catalogue), names_(names) {}

    template <class NameId>
    NameId named(const std::string& name) {
        if (name.empty()) return {};
        const auto id = id_of<NameId>(name);
        names_[std::string(NameId::domain)].emplace(id.value, name);
        return id;
    }

    template <class Definition, class Spec>
    std::vector<Definition> compile_all(const std::map<std::string, Spec>& specs) {
        std::vector<Definition> all;
        all.reserve(specs.size());
        for (const auto& [name, spec] : specs) {
            Definition& definition = all.emplace_back();
            definition.id = named<decltype(Definition::id)>(name);
            if constexpr (std::is_same_v<Spec, ItemSpec>)
                definition.cooldown = named<CooldownId>(cooldown_name(name, spec));
            compile(spec, definition);
        }
        return all;
    }

    /// What things with these tags match. Every query must have been compiled first.
    [[nodiscard]] TagSet matched_by(const Words& tags) const {
        TagSet set;
        for (const std::string& tag : tags) {
            for_each_tag_part(tag, [&](std::string_view part) {
                if (const auto number = numbers_.find(part); number != numbers_.end()) add(set, number->second);
            });
        }
        return set;
    }

    /// Numbers tags that a definition which is compiled after the items will ask for.
    void expect_tags(const std::map<std::string, std::uint32_t>& amounts) {
        for (const auto& amount : amounts) wanted({amount.first});
    }

private:
    static void add(TagSet& set, std::uint32_t number) {
        if (number < 64) set.first |= std::uint64_t{1} << number;
        const auto at = std::lower_bound(set.rest.begin(), set.rest.end(), number);
        if (number >= 64 && (at == set.rest.end() || *at != number)) set.rest.insert(at, number);
    }

    TagSet wanted(const Words& tags) {
        TagSet set;
        for (const std::string& tag : tags) {
            const auto next = static_cast<std::uint32_t>(numbers_.size());
            if (!tag.empty()) add(set, numbers_.try_emplace(tag, next).first->second);
        }
        return set;
    }

    TagQuery query(const Query& spec) {
        return {is_empty(spec), wanted(spec.any), wanted(spec.all), wanted(spec.none)};
    }

    std::vector<BeltFilter> filters(const Words& slots) {
        std::vector<BeltFilter> all;
        for (const std::string& filter : slots) all.push_back({wanted({filter}), filter});
        return all;
    }

    Grip grip(const Words& places) {
        Grip result;
        for (const std::string& place : places) {
            const std::uint64_t next = std::uint64_t{1} << (catalogue_.places.size() % limits::places);
            result.in_order.push_back(catalogue_.places.try_emplace(place, next).first->second);
            result.places |= result.in_order.back();
        }
        return result;
    }

    [[nodiscard]] const Item* item(const std::string& name) const { return catalogue_.items.find(id_of<ItemId>(name)); }

    void compile(const ItemSpec& spec, Item& out) {
        out.spec = &spec;
        out.max_stack = spec.max_stack;
        out.max_total = spec.max_total;
        out.weight = spec.weight.thousandths;
        out.width = static_cast<std::uint8_t>(spec.size[0]);
        out.height = static_cast<std::uint8_t>(spec.size[1]);
        out.rotatable = spec.rotatable;
        for (const std::string& preferred : spec.prefer) out.prefer.push_back(wanted({preferred}));
        out.tolerate = query(spec.tolerate);
        for (const auto& [name, trait] : spec.traits) {
            out.traits.push_back(
                {named<TraitId>(name), trait.value, trait.high.value_or(trait.value), trait.saved, trait.whole});
        }
        std::stable_sort(out.traits.begin(), out.traits.end(),
                         [](const auto& a, const auto& b) { return a.id < b.id; });
        const auto forbids = [&](Forbid what) {
            return std::count(spec.forbids.begin(), spec.forbids.end(), what) != 0;
        };
        out.forbids_give_away = forbids(Forbid::give_away);
        out.forbids_drop = out.forbids_give_away || forbids(Forbid::drop);
        out.forbids_unequip = forbids(Forbid::unequip);
        out.use_frames = spec.use_frames;
        out.cooldown_frames = spec.cooldown_frames;
        if (!spec.equip) return;
        out.equip = &*spec.equip;
        out.role = spec.equip->role;
        out.grips = {grip(spec.equip->places), grip(spec.equip->alt_places)};
        out.equip_slots = query(spec.equip->slots);
        out.also = wanted(spec.equip->also);
        for (const std::string& slot : spec.equip->also) out.also_in_order.push_back(wanted({slot}));
        for (const auto& [name, value] : spec.equip->stats) out.stats.push_back({named<StatId>(name), value, {}});
        for (const auto& [name, trait] : spec.equip->trait_stats) {
            out.stats.push_back({named<StatId>(name), {}, named<TraitId>(trait)});
        }
        for (const auto& [name, least] : spec.equip->requirements) {
            out.requirements.push_back({named<StatId>(name), least, {}});
        }
    }

    void compile(const ContainerSpec& spec, Container& out) {
        out.spec = &spec;
        out.layout = spec.layout;
        out.equips = spec.equips || spec.hotbar;
        out.carried = spec.accessible && !out.equips;
        out.carried_hotbar = spec.accessible && spec.carried;
        out.access = spec.access;
        out.max_stack = spec.max_stack.value_or(limits::count);
        out.accepts = query(spec.accepts);
        out.width = spec.layout == Layout::list ? spec.capacity : spec.size[0];
        if (spec.layout == Layout::grid) out.height = spec.size[1];
        if (spec.layout != Layout::slots) return;
        out.width = static_cast<std::uint32_t>(spec.slots.size());
        for (const SlotSpec& slot : spec.slots) {
            const std::uint32_t most = std::min(out.max_stack, slot.max_stack.value_or(limits::count));
            out.slots.push_back({named<TagId>(slot.name), {}, query(slot.accepts), most});
        }
    }

    void compile(const BeltSpec& spec, Belt& out) {
        out.spec = &spec;
        out.filters = filters(spec.slots);
        out.refill = wanted(spec.refill);
        out.populate = query(spec.populate);
        for (const std::string& tag : spec.blocked_tags) out.blocked_tags.push_back(tag_and_parents(tag).back());
    }

    void compile(const ConfigSpec& spec, Config& out) {
        out.spec = &spec;
        out.filters = filters(spec.belt_slots);
    }

    void compile(const StyleSpec& spec, Style& out) {
        for (const std::string& tag : spec.tags) {
            for (const TagId part : tag_and_parents(tag)) out.tags.push_back(part);
        }
    }

    void compile(const RecipeSpec& spec, Recipe& out) {
        for (const auto& [name, count] : spec.takes) out.takes.push_back({item(name), count});
        for (const auto& [name, count] : spec.makes) out.makes.push_back({item(name), count});
        for (const auto& [tag, count] : spec.takes_tagged) out.takes_tagged.push_back({wanted({tag}), count});
    }

    void compile(const ShopSpec& spec, Shop& out) const {
        out.currency = item(spec.currency);
        for (const auto& [name, price] : spec.sells) out.sells.emplace(id_of<ItemId>(name), price);
        for (const auto& [name, price] : spec.buys) out.buys.emplace(id_of<ItemId>(name), price);
    }

    void compile(const LootSpec& spec, Loot& out) {
        out.rolls = spec.rolls;
        for (const LootEntrySpec& entry : spec.entries) {
            out.total_weight += entry.weight;
            out.entries.push_back({entry.weight, entry.item.empty() ? nullptr : item(entry.item), entry.count[0],
                                   entry.count[1], named<LootId>(entry.loot)});
        }
    }

    void compile(const SpawnerSpec& spec, SpawnerKind& out) const {
        out.spec = &spec;
        out.item = item(spec.item);
    }

    void compile(const ActorSpec& spec, Kind& out) {
        out.spec = &spec;
        for (const std::string& name : spec.containers) {
            out.by_priority.push_back(static_cast<std::uint8_t>(out.containers.size()));
            out.containers.push_back(catalogue_.containers.find(id_of<ContainerId>(name)));
            out.has_hotbar = out.has_hotbar || out.containers.back()->spec->hotbar;
        }
        std::stable_sort(out.by_priority.begin(), out.by_priority.end(), [&](std::uint8_t a, std::uint8_t b) {
            return out.containers[a]->spec->priority > out.containers[b]->spec->priority;
        });
        out.belt = named<BeltId>(spec.belt);
        out.config = named<ConfigId>(spec.config);
        for (const StartingItem& start : spec.starting_items)
            out.starting_items.push_back({item(start.item), start.count});
        if (!spec.default_item.empty()) out.default_item = item(spec.default_item);
        if (!spec.shop.empty()) out.shop = catalogue_.shops.find(id_of<ShopId>(spec.shop));
    }

    std::vector<TagId> tag_and_parents(const std::string& tag) {
        std::vector<TagId> parts;
        for_each_tag_part(tag, [&](std::string_view part) { parts.push_back(named<TagId>(std::string(part))); });
        return parts;
    }

    Catalogue& catalogue_;
    Names& names_;
    std::map<std::string, std::uint32_t, std::less<>> numbers_;
};

/// `items` are in order of name already.
void rank_for_sorting(std::vector<Item>& items) {
    const auto first_tag = [&](std::size_t index) {
        return items[index].spec->tags.empty() ? std::string_view() : items[index].spec->tags.front();
    };
    std::vector<std::size_t> order(items.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t a, std::size_t b) { return first_tag(a) < first_tag(b); });
    for (std::uint32_t rank = 0; rank < order.size(); ++rank) items[order[rank]].sort_rank = rank;
}

/// Points items at what they hold and leave. Moving `items` afterwards keeps their addresses.
void link_items(std::vector<Item>& items, const Definitions<Container>& containers) {
    std::map<ItemId, const Item*> by_id;
    for (const Item& item : items) by_id.emplace(item.id, &item);
    for (Item& item : items) {
        for (const std::string& name : item.spec->containers) {
            item.containers.push_back(containers.find(id_of<ContainerId>(name)));
        }
        if (!item.spec->leaves.empty()) item.leaves = by_id.at(id_of<ItemId>(item.spec->leaves));
    }
}

Features features_of(const Catalogue& catalogue) {
    Features uses;
    for (const Item& item : catalogue.items.all()) {
        uses.holders |= item.is_holder();
        uses.forbids |= !item.spec->forbids.empty();
        uses.cooldowns |= item.cooldown_frames != 0;
        uses.timed_leavings |= item.use_frames != 0 && item.leaves != nullptr;
        uses.also |= !item.also.empty();
        uses.requirements |= !item.requirements.empty();
        uses.trait_stats |= item.equip != nullptr && !item.equip->trait_stats.empty();
    }
    for (const Container& container : catalogue.containers.all()) {
        uses.access |= container.access != Access::owner;
        uses.carried_hotbars |= container.carried_hotbar;
        uses.stack_caps |= container.max_stack != limits::count;
        for (const ContainerSlot& slot : container.slots) uses.stack_caps |= slot.max_stack != limits::count;
    }
    for (const Belt& belt : catalogue.belts.all()) {
        uses.remembering_belts |= belt.spec->remember;
        uses.previous_replacement |= belt.spec->replacement == Replacement::previous;
    }
    for (const Kind& kind : catalogue.kinds.all()) uses.timed_hands |= kind.spec->timed_hands;
    return uses;
}

}  // namespace

bool TagSet::meets_rest(const TagSet& other) const {
    return std::any_of(rest.begin(), rest.end(), [&](std::uint32_t number) {
        return std::binary_search(other.rest.begin(), other.rest.end(), number);
    });
}

Catalogue::Catalogue(const ContentSpec& spec, Names& names) {
    Compiler compiler(*this, names);
    belts = Definitions(compiler.compile_all<Belt>(spec.belts));
    configs = Definitions(compiler.compile_all<Config>(spec.configs));
    styles = Definitions(compiler.compile_all<Style>(spec.styles));
    auto all_containers = compiler.compile_all<Container>(spec.containers);
    auto all_items = compiler.compile_all<Item>(spec.items);
    for (const auto& recipe : spec.recipes) compiler.expect_tags(recipe.second.takes_tagged);

    for (Item& item : all_items) item.tags = compiler.matched_by(item.spec->tags);
    rank_for_sorting(all_items);
    auto container = all_containers.begin();
    for (const auto& [name, definition] : spec.containers) {
        Words tags = definition.tags;
        tags.push_back(name);
        container->tags = compiler.matched_by(tags);
        container->name = compiler.matched_by({name});
        for (std::size_t slot = 0; slot < container->slots.size(); ++slot) {
            container->slots[slot].name = compiler.matched_by({definition.slots[slot].name});
        }
        ++container;
    }
    containers = Definitions(std::move(all_containers));
    link_items(all_items, containers);
    items = Definitions(std::move(all_items));

    recipes = Definitions(compiler.compile_all<Recipe>(spec.recipes));
    spawners = Definitions(compiler.compile_all<SpawnerKind>(spec.spawners));
    shops = Definitions(compiler.compile_all<Shop>(spec.shops));
    loot = Definitions(compiler.compile_all<Loot>(spec.loot));
    kinds = Definitions(compiler.compile_all<Kind>(spec.actors));
    uses = features_of(*this);
    for (const Item& item : items.all()) {
        for (const std::string& alias : item.spec->aliases) aliases.emplace(id_of<ItemId>(alias), &item);
    }
    equipment_blocked = compiler.named<TagId>(std::string(equipment_blocked_tag));
    Fixed widest = Fixed::from_ratio(1, 16);
    for (const Kind& kind : kinds.all()) widest = std::max(widest, kind.spec->pickup_range);
    cell_shift =
        std::min(62U, 65U - static_cast<unsigned>(std::countl_zero(static_cast<std::uint64_t>(widest.raw() - 1))));
}

}  // namespace lockstow::rules
