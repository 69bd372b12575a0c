#pragma once

#include <lockstow/sim/input/input_map.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lockstow::input {

enum class Mode : std::uint8_t { game, ui, both };
constexpr auto enum_names(Mode /*mode*/) { return std::to_array<std::string_view>({"game", "ui", "both"}); }

/// A key goes down the widgets from the root (`preview`), back up (`widget`), and then through the layers.
enum class Phase : std::uint8_t { preview, widget, layer };
constexpr auto enum_names(Phase /*phase*/) { return std::to_array<std::string_view>({"preview", "widget", "layer"}); }

enum class Verdict : std::uint8_t {
    /// Had no binding for the key.
    passed,
    /// Had a binding that does not consume.
    used,
    took,
    /// Had no binding that consumes, but is a blocking layer.
    blocked,
};
constexpr auto enum_names(Verdict /*verdict*/) {
    return std::to_array<std::string_view>({"passed", "used", "took", "blocked"});
}

/// A widget or a layer that saw a key, and what it did.
struct Visit {
    Phase phase = Phase::layer;
    std::string name;
    Verdict verdict = Verdict::passed;
};

/// What one context made of a key.
struct Meaning {
    std::string context;
    /// An action or an axis.
    std::string name;
};

/// The way that a key went.
struct Route {
    std::string key;
    /// The key was down already, so it went nowhere.
    bool repeated = false;
    std::vector<Visit> visits;
    /// Empty if the key did not get past the widgets.
    std::vector<Meaning> meanings;

    /// Who took or blocked the key; null if nobody did. It points into `visits`.
    const Visit* taker() const;
};

/// One line, such as `e (on_foot.use): widget hud passed, layer door took`.
std::string to_string(const Route& route);

/// A binding that a key has reached. With no `receiver`, an action or an axis that no layer bound and that came out at
/// the bottom of the stack.
struct Listener {
    Phase phase = Phase::layer;
    std::string receiver;
    /// With the trigger and frames of the mapping, if it binds an action.
    Binding binding;
    Fixed scale;
    Fixed dead_zone;

    bool operator==(const Listener&) const = default;
};

/// Everything that decides a route. The enabled contexts and layers stand in the order in which they see a key.
struct Wiring {
    Mode mode = Mode::both;
    InputMap map;
    /// Indexes into the map's widgets, from the root.
    std::vector<std::size_t> focus;
};

/// Follows `key` through `wiring`, and adds what it reaches to `listeners`.
Route find_route(const Wiring& wiring, std::string_view key, std::vector<Listener>& listeners);

}  // namespace lockstow::input
