#include <lockstow/sim/rules/detail/parsing/codecs.hpp>
#include <lockstow/sim/rules/detail/parsing/input_tables.hpp>
#include <lockstow/sim/rules/detail/text/words.hpp>

namespace lockstow::content {
namespace {

bool was_given(const Keys& keys, std::string_view key) {
    return keys.table().reading() && keys.table().in().find(key) != nullptr;
}

void require_key(const Keys& keys, std::string_view key) {
    if (keys.table().reading() && !was_given(keys, key)) keys.table().error("needs " + std::string(key) + " = \"...\"");
}

// Not a `word`, since keyboards have keys such as "[" and "-".
void key_or_any(const TomlCursor& cursor, std::string& key) {
    any_text(cursor, key);
    if (!cursor.reading() || cursor.in().kind != TomlNode::Kind::text) return;
    key = fold_case(key);
    if (key.empty() || key.front() == ' ' || key.back() == ' ')
        cursor.error(text::mention(key) + " is not a key's name");
}

void one_key(const TomlCursor& cursor, std::string& key) {
    key_or_any(cursor, key);
    if (cursor.reading() && key == input::any_key) cursor.error("only a binding can stand for every key");
}

void trigger_keys(Keys& keys, input::Trigger& trigger, std::uint32_t& frames) {
    keys("trigger", trigger, choice);
    keys("frames", frames, whole(1, limits::frames));
    if (was_given(keys, "frames") && trigger != input::Trigger::hold && trigger != input::Trigger::tap) {
        keys.table().at("frames").error(R"(is only for trigger = "hold" or "tap")");
    }
}

void action_mapping_keys(Keys& keys, input::ActionMapping& mapping) {
    keys("action", mapping.action, word);
    keys("key", mapping.key, one_key);
    trigger_keys(keys, mapping.trigger, mapping.frames);
    keys("consume", mapping.consume, flag);
    require_key(keys, "action");
    require_key(keys, "key");
}

void axis_mapping_keys(Keys& keys, input::AxisMapping& mapping) {
    keys("axis", mapping.axis, word);
    keys("key", mapping.key, one_key);
    keys("scale", mapping.scale, decimal);
    keys("dead_zone", mapping.dead_zone, decimal);
    keys("consume", mapping.consume, flag);
    require_key(keys, "axis");
    require_key(keys, "key");
    if (keys.table().reading() && mapping.dead_zone.floor() != 0) {
        keys.table().at("dead_zone").error("must be from 0 to under 1");
    }
}

void context_keys(Keys& keys, input::Context& context) {
    keys("priority", context.priority, whole(INT32_MIN, INT32_MAX));
    keys("enabled", context.enabled, flag);
    keys("actions", context.actions, list_of(table_of<action_mapping_keys>, limits::bindings));
    keys("axes", context.axes, list_of(table_of<axis_mapping_keys>, limits::bindings));
}

void binding_keys(Keys& keys, input::Binding& binding) {
    const TomlCursor& table = keys.table();
    int sources = 0;
    for (const input::Source source : {input::Source::action, input::Source::axis, input::Source::key}) {
        keys(name_of(source), binding.name, [&](const TomlCursor& cursor, std::string& name) {
            if (cursor.reading() || cursor.describing()) binding.source = source;
            if (binding.source == source) (source == input::Source::key ? key_or_any : word)(cursor, name);
            ++sources;
        });
    }
    trigger_keys(keys, binding.trigger, binding.frames);
    keys("command", binding.command, any_text);
    keys("consume", binding.consume, flag);
    if (!table.reading()) return;
    if (sources != 1) return table.error("needs exactly one of action, axis and key");
    if (binding.source != input::Source::key && was_given(keys, "trigger")) {
        table.at("trigger").error("is only for a key; an action's trigger stands in its context");
    }
    if (binding.source == input::Source::axis && was_given(keys, "command")) {
        table.at("command").error("an axis fires no command");
    }
}

void handler_keys(Keys& keys, input::Binding& binding) {
    binding_keys(keys, binding);
    if (was_given(keys, "action") || was_given(keys, "axis")) {
        keys.table().error("a widget sees keys before they become actions or axes, so it needs a key");
    }
}

void layer_keys(Keys& keys, input::Layer& layer) {
    keys("role", layer.role, choice);
    keys("priority", layer.priority, whole(INT32_MIN, INT32_MAX));
    keys("blocking", layer.blocking, flag);
    keys("enabled", layer.enabled, flag);
    keys("bindings", layer.bindings, list_of(table_of<binding_keys>, limits::bindings));
    if (was_given(keys, "priority") && layer.role != input::LayerRole::overlay) {
        keys.table().at("priority").error(R"(is only for role = "overlay")");
    }
}

void widget_keys(Keys& keys, input::Widget& widget) {
    keys("preview", widget.preview, list_of(table_of<handler_keys>, limits::bindings));
    keys("bindings", widget.bindings, list_of(table_of<handler_keys>, limits::bindings));
}

/// Like `map_of`, but it keeps the order written, which breaks ties of priority.
template <auto Declare>
auto in_written_order(std::size_t most) {
    return [=]<class Entry>(const TomlCursor& cursor, std::vector<Entry>& entries) {
        if (!cursor.reading() && !cursor.describing()) {
            cursor.write(TomlNode::Kind::table);
            for (Entry& entry : entries) definition_of<Declare>(cursor.add(entry.name), entry);
            return;
        }
        std::map<std::string, Entry> by_name;
        map_of(check_word, definition_of<Declare>, most)(cursor, by_name);
        if (by_name.empty() || cursor.describing()) return;
        for (const TomlNode& node : cursor.in().children) entries.emplace_back(by_name[node.key]).name = node.key;
    };
}

}  // namespace

void input_tables(Keys& keys, input::InputMap& map) {
    keys("context", map.contexts, in_written_order<context_keys>(limits::contexts));
    keys("layer", map.layers, in_written_order<layer_keys>(limits::layers));
    keys("widget", map.widgets, in_written_order<widget_keys>(limits::widgets));
}

}  // namespace lockstow::content
