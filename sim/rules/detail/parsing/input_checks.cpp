#include <lockstow/sim/rules/detail/parsing/input_tables.hpp>
#include <lockstow/sim/rules/text/bound_command.hpp>

#include <set>

namespace lockstow::content {
namespace {

/// Calls `check(cursor, binding)` for each binding that was read from the list `key` of `table`.
template <class Check>
void each_binding(const TomlCursor& table, std::string_view key, const std::vector<input::Binding>& bindings,
                  Check check) {
    const TomlCursor list = table.at(key);
    for (std::size_t i = 0; i < bindings.size(); ++i) check(list.child(list.in().children[i]), bindings[i]);
}

}  // namespace

void check_input_tables(const TomlCursor& root, const input::InputMap& map) {
    std::map<input::Source, std::set<std::string_view>> mapped;
    for (const input::Context& context : map.contexts) {
        for (const input::ActionMapping& mapping : context.actions)
            mapped[input::Source::action].insert(mapping.action);
        for (const input::AxisMapping& mapping : context.axes) mapped[input::Source::axis].insert(mapping.axis);
    }
    const auto check_mapped = [&](const TomlCursor& cursor, const input::Binding& binding) {
        const std::set<std::string_view>& names = mapped[binding.source];
        if (binding.source == input::Source::key || names.contains(binding.name) || cursor.errors_full()) return;
        cursor.error(text::unknown_name(name_of(binding.source), binding.name, {names.begin(), names.end()}));
    };

    std::map<input::LayerRole, std::string_view> holders;
    for (const input::Layer& layer : map.layers) {
        const TomlCursor table = root.at("layer").at(layer.name);
        each_binding(table, "bindings", layer.bindings, check_mapped);
        if (layer.role == input::LayerRole::overlay || !layer.enabled) continue;
        if (const auto [holder, is_first] = holders.try_emplace(layer.role, layer.name); !is_first) {
            table.at("role").error(text::mention(holder->second) + " is the enabled " +
                                   std::string(name_of(layer.role)) + " already; give one of the two enabled = false");
        }
    }
}

void check_bound_commands(const TomlCursor& root, const ContentPtr& content) {
    std::optional<World> world;
    const auto check = [&](const TomlCursor& cursor, const input::Binding& binding) {
        if (binding.command.empty() || cursor.warnings_full()) return;
        if (!world) world.emplace(content);
        const Result<Command> command = parse_bound_command(*world, ActorId{1}, binding.command);
        if (!command) cursor.at("command").warn(command.error().message);
    };
    const input::InputMap& map = content->spec().input;
    for (const input::Layer& layer : map.layers) {
        each_binding(root.at("layer").at(layer.name), "bindings", layer.bindings, check);
    }
    for (const input::Widget& widget : map.widgets) {
        const TomlCursor table = root.at("widget").at(widget.name);
        each_binding(table, "preview", widget.preview, check);
        each_binding(table, "bindings", widget.bindings, check);
    }
}

}  // namespace lockstow::content
