#include <lockstow/sim/rules/detail/parsing/codecs.hpp>
#include <lockstow/sim/rules/detail/parsing/input_tables.hpp>
#include <lockstow/sim/rules/detail/parsing/keys.hpp>
#include <lockstow/sim/rules/text/tokens.hpp>

#include <set>

namespace lockstow::content {
namespace {

constexpr std::uint32_t format_version = 1;
constexpr std::uint32_t max_frames_per_second = 1000;

/// A list in which no name comes twice.
template <class Codec>
auto distinct(Codec codec, std::size_t most) {
    return [=](const TomlCursor& cursor, Words& names) {
        list_of(codec, most)(cursor, names);
        if (!cursor.reading()) return;
        std::set<std::string_view> seen;
        for (const std::string& name : names) {
            if (!name.empty() && !seen.insert(name).second) cursor.error(text::mention(name) + " is listed twice");
        }
    };
}

void attachment_keys(Keys& keys, Attachment& attachment) {
    keys("asset", attachment.asset, any_text);
    keys("socket", attachment.socket, any_text);
    keys("offset", attachment.offset, list_of(decimal));
    keys("rotation", attachment.rotation, list_of(decimal));
    keys("scale", attachment.scale, [](const TomlCursor& cursor, std::array<Fixed, 3>& scale) {
        if (!cursor.reading() || cursor.in().kind == TomlNode::Kind::list) return list_of(decimal)(cursor, scale);
        decimal(cursor, scale[0]);
        scale[1] = scale[2] = scale[0];
    });
}

/// A number, or the name of a trait.
void stat_value(const TomlCursor& cursor, std::variant<Fixed, std::string>& value) {
    if (cursor.reading() && cursor.in().kind == TomlNode::Kind::text) value.emplace<std::string>();
    if (auto* const number = std::get_if<Fixed>(&value)) return decimal(cursor, *number);
    name_with_id<TraitId>(cursor, std::get<std::string>(value));
}

void granted_stats(const TomlCursor& cursor, EquipSpec& equip) {
    std::map<std::string, std::variant<Fixed, std::string>> stats(equip.stats.begin(), equip.stats.end());
    for (const auto& [name, trait] : equip.trait_stats) stats[name] = trait;
    map_of(id_name<StatId>, stat_value)(cursor, stats);
    if (!cursor.reading()) return;
    for (const auto& [name, value] : stats) {
        if (const auto* const number = std::get_if<Fixed>(&value)) equip.stats[name] = *number;
        if (const auto* const trait = std::get_if<std::string>(&value)) equip.trait_stats[name] = *trait;
    }
}

void equip_keys(Keys& keys, EquipSpec& equip) {
    keys("role", equip.role, choice);
    keys("places", equip.places, distinct(word, limits::places_per_item));
    keys("alt_places", equip.alt_places, distinct(word, limits::places_per_item));
    keys("draw_frames", equip.draw_frames, whole(0, limits::frames));
    keys("stow_frames", equip.stow_frames, whole(0, limits::frames));
    keys("slots", equip.slots, query);
    keys("abilities", equip.abilities, list_of(any_text));
    keys("stats", equip, granted_stats);
    keys("attach", equip.attach, list_of(table_of<attachment_keys>));
    keys("show_only_when_active", equip.show_only_when_active, flag);
    keys("also", equip.also, distinct(tag, limits::capacity));
    keys("requires", equip.requirements, map_of(id_name<StatId>, decimal));
    if (keys.table().reading() && equip.places.empty() && !equip.alt_places.empty()) {
        keys.table().at("alt_places").error("needs places as well");
    }
}

void trait_value(const TomlCursor& cursor, TraitSpec& trait) {
    const bool is_range = cursor.reading() ? cursor.in().kind == TomlNode::Kind::list : trait.high.has_value();
    if (!is_range) return decimal(cursor, trait.value);
    std::array<Fixed, 2> range{trait.value, trait.high.value_or(Fixed{})};
    list_of(decimal)(cursor, range);
    if (!cursor.reading()) return;
    if (range[1] < range[0]) cursor.error("a range is [low, high], in that order");
    trait.value = range[0];
    trait.high = range[1];
}

void trait_keys(Keys& keys, TraitSpec& trait) {
    keys("value", trait, trait_value);
    keys("saved", trait.saved, flag);
    keys("whole", trait.whole, flag);
    keys("aliases", trait.aliases, distinct(name_with_id<TraitId>, SIZE_MAX));
    const auto has_fraction = [](Fixed number) { return number.floor() != number.ceil(); };
    if (keys.table().reading() && trait.whole &&
        (has_fraction(trait.value) || has_fraction(trait.high.value_or(Fixed{})))) {
        keys.table().at("value").error("needs whole numbers, since whole = true");
    }
}

void trait_form(const TomlCursor& cursor, TraitSpec& trait) {
    const bool is_table = cursor.reading() ? cursor.in().kind == TomlNode::Kind::table
                                           : !trait.saved || trait.whole || !trait.aliases.empty();
    is_table ? table_of<trait_keys>(cursor, trait) : trait_value(cursor, trait);
}

void item_value(const TomlCursor& cursor, ItemValue& value) {
    if (cursor.reading()) {
        const TomlNode::Kind kind = cursor.in().kind;
        if (kind == TomlNode::Kind::text) value.emplace<std::string>();
        if (kind == TomlNode::Kind::flag) value.emplace<bool>();
        if (kind == TomlNode::Kind::list || kind == TomlNode::Kind::date) {
            return void(cursor.expect(TomlNode::Kind::text, "a number, text in quotes, true or false"));
        }
    }
    if (auto* const number = std::get_if<Fixed>(&value)) decimal(cursor, *number);
    if (auto* const words = std::get_if<std::string>(&value)) any_text(cursor, *words);
    if (auto* const truth = std::get_if<bool>(&value)) flag(cursor, *truth);
}

void read_values(const TomlCursor& table, const std::string& prefix, ItemValues& values) {
    for (const TomlNode& node : table.in().children) {
        const TomlCursor member = table.child(node);
        if (node.kind == TomlNode::Kind::table) {
            read_values(member, prefix + node.key + '.', values);
            continue;
        }
        const auto [entry, is_new] = values.try_emplace(prefix + node.key);
        if (!is_new) member.error("is given twice; letter case makes no difference");
        item_value(member, entry->second);
    }
}

void item_values(const TomlCursor& cursor, ItemValues& values) {
    if (!cursor.reading()) return map_of(check_word, item_value)(cursor, values);
    if (cursor.expect(TomlNode::Kind::table, "a table")) read_values(cursor, "", values);
    if (values.size() > limits::values_per_item) {
        cursor.error("has more than " + std::to_string(limits::values_per_item) + " entries");
    }
}

void item_keys(Keys& keys, ItemSpec& item) {
    keys("tags", item.tags, list_of(tag));
    keys("aliases", item.aliases, distinct(word, SIZE_MAX));
    keys("max_stack", item.max_stack, whole(1, limits::count));
    keys("max_total", item.max_total, whole(0, limits::count));
    keys("size", item.size, list_of(whole(1, limits::grid_side)));
    keys("rotatable", item.rotatable, flag);
    keys("weight", item.weight, weight);
    keys("prefer", item.prefer, list_of(tag));
    keys("tolerate", item.tolerate, query);
    keys("belt_limit", item.belt_limit, optional_of(whole(0, limits::count)));
    keys("consumed_on_use", item.consumed_on_use, whole(0, limits::count));
    keys("traits", item.traits, map_of(id_name<TraitId>, trait_form, limits::traits_per_stack));
    keys("equip", item.equip, optional_of(table_of<equip_keys>));
    keys("containers", item.containers, distinct(reference("container"), limits::containers_per_item));
    keys("forbids", item.forbids, list_of(choice));
    keys("use_frames", item.use_frames, whole(0, limits::frames));
    keys("cooldown_frames", item.cooldown_frames, whole(0, limits::frames));
    keys("cooldown_group", item.cooldown_group, or_empty(word));
    keys("leaves", item.leaves, or_empty(reference("item")));
    keys("data", item.data, item_values);
    keys("display", item.display, item_values);
    if (keys.table().reading() && !item.containers.empty() && item.max_stack > 1) {
        keys.table().at("max_stack").error("must be 1 for an item that has containers");
    }
}

void slot_keys(Keys& keys, SlotSpec& slot) {
    keys("name", slot.name, tag);
    keys("accepts", slot.accepts, query);
    keys("max_stack", slot.max_stack, optional_of(whole(1, limits::count)));
    keys("aliases", slot.aliases, distinct(tag, SIZE_MAX));
    if (keys.table().reading() && keys.table().in().find("name") == nullptr) keys.table().error("a slot needs a name");
}

void slot_form(const TomlCursor& cursor, SlotSpec& slot) {
    const bool is_table = cursor.reading() ? cursor.in().kind == TomlNode::Kind::table
                                           : !is_empty(slot.accepts) || slot.max_stack || !slot.aliases.empty();
    is_table ? table_of<slot_keys>(cursor, slot) : tag(cursor, slot.name);
}

/// Each layout has one key for its room. An edit that changes the layout supersedes the other layouts' keys.
void check_layout(const TomlCursor& table, ContainerSpec& container) {
    const TomlNode* layout = table.in().find("layout");
    const auto only_for = [&](Layout owner, std::string_view key, auto member) {
        const TomlNode* node = table.in().find(key);
        if (node == nullptr || container.layout == owner) return;
        container.*member = ContainerSpec{}.*member;
        if (layout != nullptr && layout->layer > node->layer) return;
        table.at(key).error("is only for layout = " + text::quote(name_of(owner)));
    };
    only_for(Layout::list, "capacity", &ContainerSpec::capacity);
    only_for(Layout::grid, "size", &ContainerSpec::size);
    only_for(Layout::slots, "slots", &ContainerSpec::slots);
    if (container.layout == Layout::slots && container.slots.empty())
        table.at("slots").error("needs at least one slot");
}

void check_hotbar(const TomlCursor& table, const ContainerSpec& container) {
    if (container.hotbar) {
        if (container.layout == Layout::grid) table.at("hotbar").error("a grid cannot be a hotbar");
        if (!container.equips && table.in().find("equips") != nullptr)
            table.at("equips").error("a hotbar always equips");
        return;
    }
    if (container.auto_select) table.at("auto_select").error("needs hotbar = true");
    if (container.skip_empty) table.at("skip_empty").error("needs hotbar = true");
    if (container.active_only) table.at("active_only").error("needs hotbar = true");
    if (container.carried) table.at("carried").error("needs hotbar = true");
    if (container.keep_selection) table.at("keep_selection").error("needs hotbar = true");
}

void check_slots(const TomlCursor& table, const ContainerSpec& container) {
    const bool takes_anything = (container.equips || container.hotbar) && is_empty(container.accepts);
    std::set<std::string_view> seen;
    for (std::size_t i = 0; i < container.slots.size(); ++i) {
        const SlotSpec& slot = container.slots[i];
        if (slot.name.empty()) continue;
        const TomlCursor slots = table.at("slots");
        const TomlCursor cursor = slots.child(slots.in().children[i]);
        if (!seen.insert(slot.name).second) cursor.error(text::mention(slot.name) + " is listed twice");
        if (takes_anything && is_empty(slot.accepts)) {
            cursor.warn("neither slot " + text::mention(slot.name) +
                        " nor its container has accepts, so any item can end up equipped there");
        }
    }
    if (takes_anything && container.layout != Layout::slots) {
        table.warn("has no accepts, so any item can end up equipped there");
    }
}

void container_keys(Keys& keys, ContainerSpec& container) {
    keys("layout", container.layout, choice);
    keys("capacity", container.capacity, whole(0, limits::capacity));
    keys("size", container.size, list_of(whole(1, limits::grid_side)));
    keys("slots", container.slots, list_of(slot_form, limits::capacity));
    keys("tags", container.tags, list_of(tag));
    keys("priority", container.priority, whole(INT32_MIN, INT32_MAX));
    keys("accepts", container.accepts, query);
    keys("max_weight", container.max_weight, optional_of(weight));
    keys("accessible", container.accessible, flag);
    keys("equips", container.equips, flag);
    keys("hotbar", container.hotbar, flag);
    keys("auto_select", container.auto_select, flag);
    keys("skip_empty", container.skip_empty, flag);
    keys("active_only", container.active_only, flag);
    keys("carried", container.carried, flag);
    keys("keep_selection", container.keep_selection, flag);
    keys("access", container.access, choice);
    keys("max_stack", container.max_stack, optional_of(whole(1, limits::count)));
    keys("aliases", container.aliases, distinct(word, SIZE_MAX));
    if (!keys.table().reading()) return;
    check_layout(keys.table(), container);
    check_hotbar(keys.table(), container);
    check_slots(keys.table(), container);
}

void container_name(const TomlCursor& cursor, const std::string& name) {
    id_name<ContainerId>(cursor, name);
    if (name == "belt" || name == "anywhere") cursor.error("commands give this word another meaning; rename it");
}

void belt_keys(Keys& keys, BeltSpec& belt) {
    keys("slots", belt.slots, list_of(or_empty(tag), limits::belt_slots));
    keys("blocked_tags", belt.blocked_tags, list_of(tag));
    keys("max_copies", belt.max_copies, whole(0, limits::count));
    keys("auto_populate", belt.auto_populate, flag);
    keys("auto_draw", belt.auto_draw, flag);
    keys("restore", belt.restore, flag);
    keys("weapon_keeps_place", belt.weapon_keeps_place, flag);
    keys("refill", belt.refill, list_of(tag));
    keys("replacement", belt.replacement, choice);
    keys("replacement_limit", belt.replacement_limit, whole(0, limits::count));
    keys("populate", belt.populate, query);
    keys("remember", belt.remember, flag);
}

void config_keys(Keys& keys, ConfigSpec& config) {
    keys("belt_slots", config.belt_slots, list_of(or_empty(tag), limits::belt_slots));
    keys("has_belt", config.has_belt, flag);
    keys("belt_takes_space", config.belt_takes_space, flag);
    if (keys.table().reading() && !config.has_belt && !config.belt_slots.empty()) {
        keys.table().at("belt_slots").warn("has no effect while has_belt = false");
    }
}

void style_keys(Keys& keys, StyleSpec& style) { keys("tags", style.tags, list_of(tag)); }

void defined_item(const TomlCursor& cursor, const std::string& name) { cursor.check_defined("item", name); }

void recipe_keys(Keys& keys, RecipeSpec& recipe) {
    keys("takes", recipe.takes, map_of(defined_item, whole(1, limits::count)));
    keys("makes", recipe.makes, map_of(defined_item, whole(1, limits::count)));
    keys("takes_tagged", recipe.takes_tagged, map_of(check_word, whole(1, limits::count)));
}

void shop_keys(Keys& keys, ShopSpec& shop) {
    keys("currency", shop.currency, reference("item"));
    keys("sells", shop.sells, map_of(defined_item, whole(0, limits::count)));
    keys("buys", shop.buys, map_of(defined_item, whole(0, limits::count)));
    if (keys.table().reading() && keys.table().in().find("currency") == nullptr) keys.table().error("needs a currency");
}

void loot_count(const TomlCursor& cursor, std::array<std::uint32_t, 2>& count) {
    const bool is_range =
        cursor.reading() ? cursor.in().kind == TomlNode::Kind::list : count[0] != count[1] || count[0] == 0;
    is_range ? list_of(whole(0, limits::count))(cursor, count) : whole(1, limits::count)(cursor, count[0]);
    if (!cursor.reading()) return;
    if (!is_range) count[1] = count[0];
    if (count[1] < count[0]) cursor.error("a range is [low, high], in that order");
}

void loot_entry_keys(Keys& keys, LootEntrySpec& entry) {
    keys("weight", entry.weight, whole(0, limits::loot_weight));
    keys("item", entry.item, reference("item"));
    keys("count", entry.count, loot_count);
    keys("loot", entry.loot, reference("loot"));
    const TomlCursor& table = keys.table();
    if (!table.reading()) return;
    if (!entry.item.empty() && !entry.loot.empty()) table.error("an entry has an item or a loot, not both");
    if (table.in().find("count") != nullptr && table.in().find("item") == nullptr)
        table.at("count").error("needs an item");
}

void loot_keys(Keys& keys, LootSpec& loot) {
    keys("rolls", loot.rolls, whole(1, limits::loot_rolls));
    keys("entries", loot.entries, list_of(table_of<loot_entry_keys>, limits::loot_entries));
    const auto has_weight = [](const LootEntrySpec& entry) { return entry.weight != 0; };
    if (keys.table().reading() && std::none_of(loot.entries.begin(), loot.entries.end(), has_weight)) {
        keys.table().at("entries").error("needs an entry with a weight above 0");
    }
}

void spawner_keys(Keys& keys, SpawnerSpec& spawner) {
    keys("item", spawner.item, reference("item"));
    keys("count", spawner.count, whole(1, limits::count));
    keys("cooldown_frames", spawner.cooldown_frames, whole(0, limits::frames));
    keys("assets", spawner.assets, list_of(any_text));
    if (keys.table().reading() && keys.table().in().find("item") == nullptr) keys.table().error("needs an item");
}

void starting_item(const TomlCursor& cursor, StartingItem& start) {
    std::string written = start.item + (start.count == 1 ? "" : '*' + std::to_string(start.count));
    any_text(cursor, written);
    if (!cursor.reading() || cursor.in().kind != TomlNode::Kind::text) return;
    text::Tokens tokens(written);
    start.item = tokens.word("an item");
    if (tokens.take("*")) start.count = static_cast<std::uint32_t>(tokens.number("a count", 1, limits::count));
    if (const Status read = tokens.finish(); !read) return cursor.error(read.error().message);
    cursor.check_defined("item", start.item);
}

void actor_keys(Keys& keys, ActorSpec& actor) {
    keys("containers", actor.containers, distinct(reference("container"), limits::containers_per_actor));
    keys("belt", actor.belt, or_empty(reference("belt")));
    keys("config", actor.config, or_empty(reference("config")));
    keys("starting_items", actor.starting_items, list_of(starting_item, limits::stacks_per_actor));
    keys("draw_starting_items", actor.draw_starting_items, flag);
    keys("default_item", actor.default_item, or_empty(reference("item")));
    keys("change_while_busy", actor.change_while_busy, flag);
    keys("pickup_range", actor.pickup_range, decimal);
    keys("accepts_gifts", actor.accepts_gifts, flag);
    keys("timed_hands", actor.timed_hands, flag);
    keys("shop", actor.shop, or_empty(reference("shop")));
    if (keys.table().reading() && actor.pickup_range < Fixed{}) keys.table().at("pickup_range").error("is negative");
}

void file_keys(Keys& keys, ContentSpec& spec) {
    std::uint32_t format = format_version;
    keys("format", format, whole(1, UINT32_MAX));
    keys("frames_per_second", spec.frames_per_second, whole(1, max_frames_per_second));
    keys("item", spec.items, map_of(id_name<ItemId>, table_of<item_keys>));
    keys("container", spec.containers, map_of(container_name, table_of<container_keys>));
    keys("belt", spec.belts, map_of(id_name<BeltId>, table_of<belt_keys>));
    keys("config", spec.configs, map_of(id_name<ConfigId>, table_of<config_keys>));
    keys("style", spec.styles, map_of(id_name<StyleId>, table_of<style_keys>));
    keys("recipe", spec.recipes, map_of(id_name<RecipeId>, table_of<recipe_keys>));
    keys("spawner", spec.spawners, map_of(id_name<SpawnerKindId>, table_of<spawner_keys>));
    keys("shop", spec.shops, map_of(id_name<ShopId>, table_of<shop_keys>));
    keys("loot", spec.loot, map_of(id_name<LootId>, table_of<loot_keys>));
    keys("actor", spec.actors, map_of(id_name<KindId>, table_of<actor_keys>));
    input_tables(keys, spec.input);
}

}  // namespace

void content_file(const TomlCursor& root, ContentSpec& spec) {
    const TomlNode* format = root.reading() ? root.in().find("format") : nullptr;
    if (format != nullptr && format->kind == TomlNode::Kind::whole && std::stoll(format->text) > format_version) {
        return root.at("format").error("this is format " + format->text + ", and this build reads up to format " +
                                       std::to_string(format_version));
    }
    table_of<file_keys>(root, spec);
    if (root.reading()) return;
    std::vector<TomlNode>& written = root.out().children;
    written.insert(written.begin(), TomlNode{TomlNode::Kind::whole, "format", std::to_string(format_version)});
}

}  // namespace lockstow::content
