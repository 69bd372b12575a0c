#include <lockstow/sim/input/router.hpp>

#include <algorithm>

namespace lockstow::input {
namespace {

template <class List>
auto find_by_name(List& list, std::string_view name) {
    return std::find_if(list.begin(), list.end(), [&](const auto& entry) { return same_name(entry.name, name); });
}

Error unknown_input_name(std::string_view kind, std::string_view name) {
    return {"there is no " + std::string(kind) + " named '" + std::string(name) + "'", ErrorCode::bad_argument};
}

bool outranks(const Context& a, const Context& b) { return a.priority > b.priority; }

bool outranks(const Layer& a, const Layer& b) { return a.role != b.role ? a.role < b.role : a.priority > b.priority; }

// Goes before its equals, which is all that "latest first" needs.
template <class Entry>
void insert_ranked(std::vector<Entry>& list, Entry entry) {
    std::erase_if(list, [&](const Entry& other) { return same_name(other.name, entry.name); });
    const auto place =
        std::find_if(list.begin(), list.end(), [&](const Entry& other) { return !outranks(other, entry); });
    list.insert(place, std::move(entry));
}

// A replacement keeps its place unless it changes rank or is newly enabled, so that rebinding reorders nothing.
template <class Entry>
void replace_ranked(std::vector<Entry>& list, Entry entry) {
    const auto old = find_by_name(list, entry.name);
    if (old != list.end() && old->enabled == entry.enabled && !outranks(*old, entry) && !outranks(entry, *old)) {
        *old = std::move(entry);
    } else {
        insert_ranked(list, std::move(entry));
    }
}

bool listens_to(const Listener& listener, Source source, std::string_view name, std::string_view layer) {
    return listener.binding.source == source && same_name(listener.binding.name, name) &&
           (layer.empty() || same_name(listener.receiver, layer));
}

Fixed axis_share(const Listener& listener, Fixed value) {
    if (abs(value) <= listener.dead_zone) return {};
    const Fixed travel = (abs(value) - listener.dead_zone) / (Fixed::from_int(1) - listener.dead_zone);
    return (value < Fixed{} ? -travel : travel) * listener.scale;
}

}  // namespace

Router::Router(InputMap map) {
    for (Context& context : map.contexts) define(std::move(context));
    for (Layer& layer : map.layers) define(std::move(layer));
    for (Widget& widget : map.widgets) define(std::move(widget));
}

Route Router::key_down(std::string_view key) {
    if (find_by_name(controls_, key) != controls_.end()) return {.key = std::string(key), .repeated = true};
    Control& control = controls_.emplace_back(Control{.name = std::string(key)});
    Route route = find_route(wiring_, key, control.owners);
    control.listeners = control.owners;
    fire(control, Trigger::pressed);
    return route;
}

void Router::key_up(std::string_view key) {
    const auto control = find_by_name(controls_, key);
    if (control == controls_.end()) return;
    fire(*control, Trigger::tap);
    fire(*control, Trigger::released);
    controls_.erase(control);
}

void Router::move_stick(std::string_view stick, Fixed value) {
    auto control = find_by_name(controls_, stick);
    if (control == controls_.end()) {
        control = controls_.insert(control, Control{.name = std::string(stick), .is_stick = true});
        find_route(wiring_, stick, control->listeners);
    }
    control->value = std::clamp(value, Fixed::from_int(-1), Fixed::from_int(1));
    if (value == Fixed{}) controls_.erase(control);
}

void Router::release_all() {
    for (const Control& control : controls_) fire(control, Trigger::released);
    controls_.clear();
}

std::span<const Fired> Router::end_frame() {
    for (Control& control : controls_) {
        ++control.frames_down;
        fire(control, Trigger::hold);
    }
    fired_.swap(firing_);
    firing_.clear();
    return fired_;
}

void Router::fire(const Control& key, Trigger trigger) {
    if (key.is_stick) return;
    for (const Listener& listener : key.listeners) {
        const Binding& binding = listener.binding;
        if (binding.source == Source::axis || binding.trigger != trigger) continue;
        if (trigger == Trigger::hold && key.frames_down != std::max<std::uint32_t>(binding.frames, 1)) continue;
        if (trigger == Trigger::tap && key.frames_down >= binding.frames) continue;
        const std::string action = binding.source == Source::action ? binding.name : std::string();
        firing_.push_back({action, key.name, trigger, listener.receiver, binding.command});
    }
}

Fixed Router::axis(std::string_view name, std::string_view layer) const {
    Fixed highest;
    Fixed lowest;
    for (const Control& control : controls_) {
        for (const Listener& listener : control.listeners) {
            if (!listens_to(listener, Source::axis, name, layer)) continue;
            const Fixed share = axis_share(listener, control.value);
            highest = std::max(highest, share);
            lowest = std::min(lowest, share);
        }
    }
    return highest + lowest;
}

bool Router::held(std::string_view action, std::string_view layer) const {
    const auto wanted = [&](const Listener& listener) { return listens_to(listener, Source::action, action, layer); };
    return std::any_of(controls_.begin(), controls_.end(), [&](const Control& control) {
        return !control.is_stick && std::any_of(control.listeners.begin(), control.listeners.end(), wanted);
    });
}

Route Router::trace(std::string_view key) const {
    std::vector<Listener> listeners;
    return find_route(wiring_, key, listeners);
}

void Router::reroute() {
    for (Control& control : controls_) {
        control.listeners.clear();
        find_route(wiring_, control.name, control.listeners);
        if (control.is_stick) continue;
        std::erase_if(control.listeners, [&](const Listener& listener) {
            return std::find(control.owners.begin(), control.owners.end(), listener) == control.owners.end();
        });
    }
}

void Router::set_mode(Mode mode) {
    wiring_.mode = mode;
    reroute();
}

Status Router::set_focus(const std::vector<std::string>& path) {
    std::vector<std::size_t> focus;
    for (const std::string& name : path) {
        const auto widget = find_by_name(wiring_.map.widgets, name);
        if (widget == wiring_.map.widgets.end()) return unknown_input_name("widget", name);
        focus.push_back(static_cast<std::size_t>(widget - wiring_.map.widgets.begin()));
    }
    wiring_.focus = std::move(focus);
    reroute();
    return {};
}

Status Router::enable_layer(std::string_view name) {
    // Disabled first, so that it comes back as the latest.
    if (Status status = disable_layer(name); !status) return status;
    Layer layer = *find_by_name(wiring_.map.layers, name);
    layer.enabled = true;
    define(std::move(layer));
    return {};
}

Status Router::disable_layer(std::string_view name) {
    const auto layer = find_by_name(wiring_.map.layers, name);
    if (layer == wiring_.map.layers.end()) return unknown_input_name("layer", name);
    layer->enabled = false;
    reroute();
    return {};
}

Status Router::enable_context(std::string_view name) { return set_context_enabled(name, true); }

Status Router::disable_context(std::string_view name) { return set_context_enabled(name, false); }

Status Router::set_context_enabled(std::string_view name, bool enabled) {
    const auto found = find_by_name(wiring_.map.contexts, name);
    if (found == wiring_.map.contexts.end()) return unknown_input_name("context", name);
    Context context = *found;
    context.enabled = enabled;
    define(std::move(context));
    return {};
}

void Router::define(Context context) {
    const auto old = find_by_name(wiring_.map.contexts, context.name);
    const bool was_enabled = old != wiring_.map.contexts.end() && old->enabled;
    if (was_enabled ? *old != context : context.enabled) {
        for (Control& control : controls_) control.owners.clear();
    }
    replace_ranked(wiring_.map.contexts, std::move(context));
    reroute();
}

void Router::define(Layer layer) {
    if (layer.enabled && layer.role != LayerRole::overlay) {
        for (Layer& other : wiring_.map.layers) other.enabled = other.enabled && other.role != layer.role;
    }
    replace_ranked(wiring_.map.layers, std::move(layer));
    reroute();
}

void Router::define(Widget widget) {
    const auto old = find_by_name(wiring_.map.widgets, widget.name);
    if (old == wiring_.map.widgets.end()) {
        wiring_.map.widgets.push_back(std::move(widget));
    } else {
        *old = std::move(widget);
    }
    reroute();
}

Status Router::bind(std::string_view layer, Binding binding) {
    const auto found = find_by_name(wiring_.map.layers, layer);
    if (found == wiring_.map.layers.end()) return unknown_input_name("layer", layer);
    found->bindings.push_back(std::move(binding));
    reroute();
    return {};
}

Status Router::unbind(std::string_view layer, Source source, std::string_view name) {
    const auto found = find_by_name(wiring_.map.layers, layer);
    if (found == wiring_.map.layers.end()) return unknown_input_name("layer", layer);
    const auto matches = [&](const Binding& binding) {
        return binding.source == source && same_name(binding.name, name);
    };
    if (std::erase_if(found->bindings, matches) == 0) {
        return unknown_input_name("bound " + std::string(name_of(source)), name).in("layer " + found->name);
    }
    reroute();
    return {};
}

}  // namespace lockstow::input
