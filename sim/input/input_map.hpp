#pragma once

#include <lockstow/sim/core/fields.hpp>
#include <lockstow/sim/core/fixed.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// From keys to commands, on the player's own machine. Nothing here is hashed state.
namespace lockstow::input {

/// Whether two names are the same, as every name here is compared: the case of ASCII letters makes no difference.
/// The names of keys and sticks are the game's own.
bool same_name(std::string_view a, std::string_view b);

/// As a binding's key, matches every key and stick.
inline constexpr std::string_view any_key = "*";

enum class Trigger : std::uint8_t {
    pressed,
    released,
    /// Once, when the key has been down for `frames` frames.
    hold,
    /// On release, if the key was down for fewer than `frames` frames.
    tap,
};
constexpr auto enum_names(Trigger /*trigger*/) {
    return std::to_array<std::string_view>({"pressed", "released", "hold", "tap"});
}

/// One default for both `hold` and `tap`, so that exactly one of the two fires.
inline constexpr std::uint32_t default_trigger_frames = 15;

/// Turns a key into an action.
struct ActionMapping {
    std::string action;
    std::string key;
    Trigger trigger = Trigger::pressed;
    std::uint32_t frames = default_trigger_frames;
    /// Hides the key from the contexts below.
    bool consume = true;

    bool operator==(const ActionMapping&) const = default;
};

/// Turns a key, which counts as 1 while it is down, or a stick into a share of an axis.
struct AxisMapping {
    std::string axis;
    /// A key or a stick.
    std::string key;
    Fixed scale = Fixed::from_int(1);
    /// From 0 to under 1. A stick counts as 0 up to here, and rises evenly to 1 from here.
    Fixed dead_zone;
    /// Hides the key from the contexts below.
    bool consume = true;

    bool operator==(const AxisMapping&) const = default;
};

/// What keys mean in one situation, such as on foot or driving.
struct Context {
    std::string name;
    std::int32_t priority = 0;
    bool enabled = true;
    std::vector<ActionMapping> actions;
    std::vector<AxisMapping> axes;

    bool operator==(const Context&) const = default;
};

enum class Source : std::uint8_t { action, axis, key };
constexpr auto enum_names(Source /*source*/) { return std::to_array<std::string_view>({"action", "axis", "key"}); }

/// A layer's or a widget's claim on an action, an axis or a bare key.
struct Binding {
    Source source = Source::action;
    std::string name;
    /// Handed back when the binding fires, such as "press 0". It may be empty. An axis never fires.
    std::string command;
    /// For a bare key only; an action has its mapping's.
    Trigger trigger = Trigger::pressed;
    std::uint32_t frames = default_trigger_frames;
    /// Takes the key, so that nothing later on the route sees it, whatever it means there.
    bool consume = true;

    bool operator==(const Binding&) const = default;
};

/// Where a layer stands in the stack, from the top. Any number of overlays may be enabled, and one of each other role.
enum class LayerRole : std::uint8_t { overlay, controller, level, pawn };
constexpr auto enum_names(LayerRole /*role*/) {
    return std::to_array<std::string_view>({"overlay", "controller", "level", "pawn"});
}

struct Layer {
    std::string name;
    LayerRole role = LayerRole::overlay;
    /// Orders the overlays.
    std::int32_t priority = 0;
    /// Hides every key from the layers below, bound here or not.
    bool blocking = false;
    bool enabled = true;
    std::vector<Binding> bindings;

    bool operator==(const Layer&) const = default;
};

/// A widget's handlers. Widgets come before the contexts, so only bindings of bare keys match.
struct Widget {
    std::string name;
    /// Asked on the way down from the root.
    std::vector<Binding> preview;
    /// Asked on the way back up from the focused widget.
    std::vector<Binding> bindings;

    bool operator==(const Widget&) const = default;
};

/// All of a game's bindings. Contexts and layers that start enabled are enabled in the order listed.
struct InputMap {
    std::vector<Context> contexts;
    std::vector<Layer> layers;
    std::vector<Widget> widgets;

    bool operator==(const InputMap&) const = default;
};

}  // namespace lockstow::input
