#include <lockstow/sim/rules/detail/parsing/codecs.hpp>
#include <lockstow/sim/rules/detail/parsing/keys.hpp>

namespace lockstow::content {
namespace {

void attachment_keys(Keys& keys, Attachment& attachment) {
    keys("asset", attachment.asset, any_text);
    keys("socket", attachment.socket, any_text);
    keys("offset", attachment.offset, list_of(decimal));
    keys("rotation", attachment.rotation, list_of(decimal));
    keys("scale", attachment.scale, [](const TomlCursor& cursor, std::array<Fixed, 3>& scale) {
        const bool as_list = !cursor.reading() || cursor.in().kind == TomlNode::Kind::list;
        one_form(cursor, as_list ? 0 : 1, form(list_of(decimal), scale), form(decimal, scale[0]));
        if (!as_list) scale[1] = scale[2] = scale[0];
    });
}

/// A number, or the name of a trait.
void stat_value(const TomlCursor& cursor, std::pair<Fixed, std::string>& value) {
    const bool is_trait = cursor.reading() ? cursor.in().kind == TomlNode::Kind::text : !value.second.empty();
    one_form(cursor, is_trait ? 1 : 0, form(decimal, value.first), form(name_with_id<TraitId>, value.second));
}

void granted_stats(const TomlCursor& cursor, EquipSpec& equip) {
    std::map<std::string, std::pair<Fixed, std::string>> stats;
    for (const auto& [name, number] : equip.stats) stats[name].first = number;
    for (const auto& [name, trait] : equip.trait_stats) stats[name].second = trait;
    map_of(id_name<StatId>, stat_value)(cursor, stats);
    if (!cursor.reading()) return;
    for (const auto& [name, value] : stats) {
        if (value.second.empty()) {
            equip.stats[name] = value.first;
        } else {
            equip.trait_stats[name] = value.second;
        }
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
    std::array<Fixed, 2> range{trait.value, trait.high.value_or(Fixed{})};
    one_form(cursor, is_range ? 1 : 0, form(decimal, trait.value), form(list_of(decimal), range));
    if (!cursor.reading() || !is_range) return;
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
    one_form(cursor, is_table ? 1 : 0, form(trait_value, trait), form(table_of<trait_keys>, trait));
}

void item_value(const TomlCursor& cursor, ItemValue& value) {
    if (cursor.describing()) {
        const TomlCursor any = cursor.state("anyOf", TomlNode::Kind::list);
        using Kind = TomlNode::Kind;
        for (const Kind kind : {Kind::decimal, Kind::text, Kind::flag, Kind::table}) any.add().write(kind);
        return;
    }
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

}  // namespace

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

}  // namespace lockstow::content
