#pragma once

#include <lockstow/sim/core/result.hpp>
#include <lockstow/sim/input/detail/route.hpp>

#include <span>

namespace lockstow::input {

/// An action, or a bare key's binding, whose trigger was met.
struct Fired {
    /// Empty for the binding of a bare key.
    std::string action;
    std::string key;
    Trigger trigger = Trigger::pressed;
    /// The layer or widget that bound it; empty for an action that came out at the bottom of the stack.
    std::string receiver;
    /// The binding's command, for the game to put into this player's input; it may be empty.
    std::string command;
};

/// Turns one player's keys and sticks into actions, axes and commands. Report keys as they come, and call `end_frame`
/// once a frame. A call that names something unknown is an error and changes nothing.
///
/// A key belongs to the bindings that it reached when it went down. They hear of its hold, tap and release for as long
/// as the key would still reach them, and no other binding does.
class Router {
public:
    /// Make one for each local player, usually from the content's `spec().input`.
    explicit Router(InputMap map = {});

    /// Call it when the platform reports a press. Gives the way that the key went, for debugging. A key that is down
    /// already, as with auto-repeat, does nothing.
    Route key_down(std::string_view key);
    /// Call it when the platform reports a release. Releases and taps come out of the next `end_frame`.
    void key_up(std::string_view key);
    /// One direction of a stick, or an analogue trigger, clamped to -1 to 1. It drives axes and fires nothing.
    void move_stick(std::string_view stick, Fixed value);
    /// For when the window loses focus: releases every key, with no taps, and centres every stick.
    void release_all();

    /// Call it once a frame, after reporting keys. Gives what fired in this frame, in order. The span is valid until
    /// the next `end_frame`.
    std::span<const Fired> end_frame();

    /// The largest positive share plus the largest negative one, so opposite keys cancel and two like keys do not
    /// double. With a `layer`, only what that layer's bindings receive.
    Fixed axis(std::string_view name, std::string_view layer = {}) const;
    /// Whether a key that stands for the action is down, whatever its trigger.
    bool held(std::string_view action, std::string_view layer = {}) const;
    /// The way that the key would go if it went down now.
    Route trace(std::string_view key) const;

    /// Chooses whether keys go to the game's layers, the UI's widgets or both. It is `both` at first.
    void set_mode(Mode mode);
    Mode mode() const { return wiring_.mode; }
    /// Call it when the UI's focus moves, with the widgets from the root to the focused one.
    Status set_focus(const std::vector<std::string>& path);

    /// Makes the layer the latest enabled, even if it was enabled. A controller, level or pawn replaces the one before
    /// it, so this is also how a pawn is possessed.
    Status enable_layer(std::string_view name);
    Status disable_layer(std::string_view name);
    /// Any change to the enabled contexts makes the router ignore the keys that are down until they are released.
    Status enable_context(std::string_view name);
    Status disable_context(std::string_view name);

    /// Adds a context, layer or widget, or replaces the one of that name. To rebind a key, edit a copy from `map()`.
    void define(Context context);
    void define(Layer layer);
    void define(Widget widget);
    /// Adds a binding to a layer, as from a key-binding menu.
    Status bind(std::string_view layer, Binding binding);
    /// Removes the layer's bindings of that action, axis or key; it is an error if there are none.
    Status unbind(std::string_view layer, Source source, std::string_view name);

    /// The bindings as they are now, with contexts and layers in the order in which they see a key. References into it
    /// are valid until a binding, layer or context is changed, enabled or disabled.
    const InputMap& map() const { return wiring_.map; }

private:
    /// A key that is down, or a stick that is off centre.
    struct Control {
        std::string name;
        bool is_stick = false;
        Fixed value = Fixed::from_int(1);
        std::uint64_t frames_down = 0;
        /// What a key reached when it went down.
        std::vector<Listener> owners;
        /// Those of them that it still reaches.
        std::vector<Listener> listeners;
    };

    void fire(const Control& key, Trigger trigger);
    void reroute();
    Status set_context_enabled(std::string_view name, bool enabled);

    Wiring wiring_;
    std::vector<Control> controls_;
    std::vector<Fired> firing_;
    std::vector<Fired> fired_;
};

}  // namespace lockstow::input
