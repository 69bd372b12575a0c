#include <lockstow/sim/rules/detail/parsing/codecs.hpp>
#include <lockstow/sim/rules/detail/parsing/input_tables.hpp>
#include <lockstow/sim/rules/detail/parsing/keys.hpp>
#include <lockstow/sim/rules/text/tokens.hpp>

#include <algorithm>

namespace lockstow::content {
namespace {

constexpr std::uint32_t format_version = 1;
constexpr std::uint32_t max_frames_per_second = 1000;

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
    one_form(cursor, is_range ? 1 : 0, form(whole(1, limits::count), count[0]),
             form(list_of(whole(0, limits::count)), count));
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
    keys("aliases", actor.aliases, distinct(word, SIZE_MAX));
    if (keys.table().reading() && actor.pickup_range < Fixed{}) keys.table().at("pickup_range").error("is negative");
}

void file_keys(Keys& keys, ContentSpec& spec) {
    std::uint32_t format = format_version;
    keys("format", format, whole(1, UINT32_MAX));
    Words included_before_reading;
    keys("include", included_before_reading, list_of(any_text));
    keys("frames_per_second", spec.frames_per_second, whole(1, max_frames_per_second));
    keys("item", spec.items, map_of(id_name<ItemId>, definition_of<item_keys>));
    keys("container", spec.containers, map_of(container_name, definition_of<container_keys>));
    keys("belt", spec.belts, map_of(id_name<BeltId>, definition_of<belt_keys>));
    keys("config", spec.configs, map_of(id_name<ConfigId>, definition_of<config_keys>));
    keys("style", spec.styles, map_of(id_name<StyleId>, definition_of<style_keys>));
    keys("recipe", spec.recipes, map_of(id_name<RecipeId>, definition_of<recipe_keys>));
    keys("spawner", spec.spawners, map_of(id_name<SpawnerKindId>, definition_of<spawner_keys>));
    keys("shop", spec.shops, map_of(id_name<ShopId>, definition_of<shop_keys>));
    keys("loot", spec.loot, map_of(id_name<LootId>, definition_of<loot_keys>));
    keys("actor", spec.actors, map_of(id_name<KindId>, definition_of<actor_keys>));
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
    if (root.reading() || root.describing()) return;
    std::vector<TomlNode>& written = root.out().children;
    written.insert(written.begin(), TomlNode{TomlNode::Kind::whole, "format", std::to_string(format_version)});
}

}  // namespace lockstow::content
