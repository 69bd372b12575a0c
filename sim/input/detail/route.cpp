#include <lockstow/sim/input/detail/route.hpp>

#include <algorithm>

namespace lockstow::input {
namespace {

class RouteFinder {
public:
    RouteFinder(const Wiring& wiring, Route& route, std::vector<Listener>& listeners)
        : wiring_(wiring), route_(route), listeners_(listeners) {}

    /// True if a widget took the key.
    bool through_widgets() {
        for (const std::size_t index : wiring_.focus) {
            const Widget& widget = wiring_.map.widgets[index];
            if (visit(Phase::preview, widget.name, widget.preview, false)) return true;
        }
        for (auto index = wiring_.focus.rbegin(); index != wiring_.focus.rend(); ++index) {
            const Widget& widget = wiring_.map.widgets[*index];
            if (visit(Phase::widget, widget.name, widget.bindings, false)) return true;
        }
        return false;
    }

    void through_contexts() {
        for (const Context& context : wiring_.map.contexts) {
            if (context.enabled && translate(context)) return;
        }
    }

    void through_stack() {
        for (const Layer& layer : wiring_.map.layers) {
            if (layer.enabled && visit(Phase::layer, layer.name, layer.bindings, layer.blocking)) return;
        }
        for (const Signal& signal : signals_) {
            if (!signal.bound) listeners_.push_back(signal.listener);
        }
    }

private:
    // An action or an axis that the key stands for, as it is reported if no layer binds it.
    struct Signal {
        Listener listener;
        bool bound = false;
    };

    /// True if the context hides the key from those below.
    bool translate(const Context& context) {
        bool consumed = false;
        for (const ActionMapping& mapping : context.actions) {
            if (!same_name(mapping.key, route_.key)) continue;
            add_signal(context, {.binding = {Source::action, mapping.action, "", mapping.trigger, mapping.frames}});
            consumed = consumed || mapping.consume;
        }
        for (const AxisMapping& mapping : context.axes) {
            if (!same_name(mapping.key, route_.key)) continue;
            add_signal(
                context,
                {.binding = {Source::axis, mapping.axis}, .scale = mapping.scale, .dead_zone = mapping.dead_zone});
            consumed = consumed || mapping.consume;
        }
        return consumed;
    }

    void add_signal(const Context& context, const Listener& listener) {
        route_.meanings.push_back({context.name, listener.binding.name});
        // Two contexts that agree on a key must not make one press act twice.
        const auto same = [&](const Signal& signal) { return signal.listener == listener; };
        if (std::none_of(signals_.begin(), signals_.end(), same)) signals_.push_back({listener});
    }

    /// True if the route ends here.
    bool visit(Phase phase, const std::string& name, const std::vector<Binding>& bindings, bool blocking) {
        const std::size_t first = listeners_.size();
        for (const Binding& binding : bindings) {
            if (phase == Phase::layer || !taken_since(first, &binding)) listen(phase, name, binding);
        }
        Verdict verdict = listeners_.size() > first ? Verdict::used : Verdict::passed;
        if (blocking) verdict = Verdict::blocked;
        if (taken_since(first, nullptr)) verdict = Verdict::took;
        route_.visits.push_back({phase, name, verdict});
        return route_.taker() != nullptr;
    }

    /// Whether a listener from `first` on consumes the key; given a `rival`, only one with the same trigger counts.
    bool taken_since(std::size_t first, const Binding* rival) const {
        return std::any_of(
            listeners_.begin() + static_cast<std::ptrdiff_t>(first), listeners_.end(), [&](const Listener& earlier) {
                return earlier.binding.consume && (rival == nullptr || rival->trigger == earlier.binding.trigger);
            });
    }

    void listen(Phase phase, const std::string& receiver, const Binding& binding) {
        if (binding.source == Source::key && (binding.name == any_key || same_name(binding.name, route_.key))) {
            listeners_.push_back({phase, receiver, binding});
        }
        for (Signal& signal : signals_) {
            const Binding& offered = signal.listener.binding;
            if (binding.source != offered.source || !same_name(binding.name, offered.name)) continue;
            signal.bound = true;
            Listener& listener = listeners_.emplace_back(signal.listener);
            listener.receiver = receiver;
            listener.binding.command = binding.command;
            listener.binding.consume = binding.consume;
        }
    }

    const Wiring& wiring_;
    Route& route_;
    std::vector<Listener>& listeners_;
    std::vector<Signal> signals_;
};

}  // namespace

const Visit* Route::taker() const {
    const bool ended =
        !visits.empty() && (visits.back().verdict == Verdict::took || visits.back().verdict == Verdict::blocked);
    return ended ? &visits.back() : nullptr;
}

std::string to_string(const Route& route) {
    std::string text = route.key;
    std::string_view separator = " (";
    for (const Meaning& meaning : route.meanings) {
        text.append(separator).append(meaning.context).append(".").append(meaning.name);
        separator = ", ";
    }
    if (!route.meanings.empty()) text += ')';
    if (route.visits.empty()) return text + (route.repeated ? ": already down" : ": nobody saw it");
    separator = ": ";
    for (const Visit& visit : route.visits) {
        text.append(separator).append(name_of(visit.phase)).append(" ").append(visit.name);
        text.append(" ").append(name_of(visit.verdict));
        separator = ", ";
    }
    return text;
}

Route find_route(const Wiring& wiring, std::string_view key, std::vector<Listener>& listeners) {
    Route route{.key = std::string(key)};
    RouteFinder finder(wiring, route, listeners);
    const bool taken = wiring.mode != Mode::game && finder.through_widgets();
    if (!taken && wiring.mode != Mode::ui) {
        finder.through_contexts();
        finder.through_stack();
    }
    return route;
}

}  // namespace lockstow::input
