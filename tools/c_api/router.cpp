#include "handles.hpp"

#include <lockstow/sim/input/router.hpp>

namespace lockstow::c_api {

namespace {

static_assert(static_cast<int>(input::Trigger::tap) == LOCKSTOW_TRIGGER_TAP &&
              static_cast<int>(input::Mode::both) == LOCKSTOW_MODE_BOTH &&
              static_cast<int>(input::Source::key) == LOCKSTOW_SOURCE_KEY);

struct RouterHandle : Handle<RouterHandle, LockstowRouter> {
    static constexpr std::string_view kind = "router";

    explicit RouterHandle(const input::InputMap& map) : router(map) {}

    input::Router router;
    std::span<const input::Fired> fired;
};

input::Router& router_of(LockstowRouter* router) { return RouterHandle::of(router).router; }
const input::InputMap& bindings_in(const LockstowContent* content) {
    return ContentHandle::of(content).content->spec().input;
}
std::string_view or_empty(const char* text) { return text != nullptr ? text : ""; }
void require_known(const Status& status) { require(status, LOCKSTOW_NOT_FOUND); }

}  // namespace

}  // namespace lockstow::c_api

using namespace lockstow;
using namespace lockstow::c_api;

LockstowStatus lockstow_router_new(const LockstowContent* content, LockstowRouter** router) {
    return make_handle(router, [&] { return std::make_unique<RouterHandle>(bindings_in(content)); });
}

LockstowStatus lockstow_router_free(LockstowRouter* router) { return free_handle<RouterHandle>(router); }

LockstowStatus lockstow_router_key(LockstowRouter* router, const char* key, bool down) {
    return guarded([&] {
        if (!down) return router_of(router).key_up(not_null(key, "key"));
        router_of(router).key_down(not_null(key, "key"));
    });
}

LockstowStatus lockstow_router_stick(LockstowRouter* router, const char* stick, LockstowFixed value) {
    return guarded([&] { router_of(router).move_stick(not_null(stick, "stick"), from_c(value)); });
}

LockstowStatus lockstow_router_release_all(LockstowRouter* router) {
    return guarded([&] { router_of(router).release_all(); });
}

LockstowStatus lockstow_router_end_frame(LockstowRouter* router) {
    return guarded([&] {
        RouterHandle& handle = RouterHandle::of(router);
        handle.fired = handle.router.end_frame();
    });
}

LockstowStatus lockstow_router_fired(LockstowRouter* router, LockstowFired* fired, size_t capacity, size_t* size) {
    return guarded([&] {
        give_list(RouterHandle::of(router).fired, fired, capacity, size, [](const input::Fired& one) {
            return LockstowFired{one.action.c_str(), one.key.c_str(), static_cast<LockstowTrigger>(one.trigger),
                                 one.receiver.c_str(), one.command.c_str()};
        });
    });
}

LockstowStatus lockstow_router_axis(LockstowRouter* router, const char* axis, const char* layer, LockstowFixed* value) {
    return guarded([&] { LOCKSTOW_AT(value) = to_c(router_of(router).axis(not_null(axis, "axis"), or_empty(layer))); });
}

LockstowStatus lockstow_router_held(LockstowRouter* router, const char* action, const char* layer, bool* held) {
    return guarded([&] { LOCKSTOW_AT(held) = router_of(router).held(not_null(action, "action"), or_empty(layer)); });
}

LockstowStatus lockstow_router_trace(LockstowRouter* router, const char* key, char* text, size_t capacity,
                                     size_t* size) {
    return guarded([&] { give_text(to_string(router_of(router).trace(not_null(key, "key"))), text, capacity, size); });
}

LockstowStatus lockstow_router_set_mode(LockstowRouter* router, uint32_t mode) {
    return guarded([&] { router_of(router).set_mode(enum_of<input::Mode>("mode", mode)); });
}

LockstowStatus lockstow_router_set_focus(LockstowRouter* router, const char* const* widgets, size_t count) {
    return guarded([&] {
        std::vector<std::string> path(in_range<size_t>("count", count, 0, UINT16_MAX));
        for (size_t index = 0; index < count; ++index)
            path[index] = not_null(not_null(widgets, "widgets")[index], "a widget");
        require_known(router_of(router).set_focus(path));
    });
}

LockstowStatus lockstow_router_enable_layer(LockstowRouter* router, const char* layer, bool enabled) {
    return guarded([&] {
        not_null(layer, "layer");
        require_known(enabled ? router_of(router).enable_layer(layer) : router_of(router).disable_layer(layer));
    });
}

LockstowStatus lockstow_router_enable_context(LockstowRouter* router, const char* context, bool enabled) {
    return guarded([&] {
        not_null(context, "context");
        require_known(enabled ? router_of(router).enable_context(context) : router_of(router).disable_context(context));
    });
}

LockstowStatus lockstow_router_bind(LockstowRouter* router, const char* layer, const LockstowBinding* binding) {
    return guarded([&] {
        const LockstowBinding given = LOCKSTOW_READ(binding);
        require_known(router_of(router).bind(
            not_null(layer, "layer"),
            {enum_of<input::Source>("source", given.source), LOCKSTOW_TEXT(given.name),
             std::string(or_empty(given.command)), enum_of<input::Trigger>("trigger", given.trigger),
             given.frames != 0 ? given.frames : input::default_trigger_frames, !given.passes_on}));
    });
}

LockstowStatus lockstow_router_unbind(LockstowRouter* router, const char* layer, uint32_t source, const char* name) {
    return guarded([&] {
        require_known(router_of(router).unbind(not_null(layer, "layer"), enum_of<input::Source>("source", source),
                                               not_null(name, "name")));
    });
}

LockstowStatus lockstow_router_define(LockstowRouter* router, const LockstowContent* content) {
    return guarded([&] {
        input::Router& keys = router_of(router);
        const input::InputMap& added = bindings_in(content);
        for (const input::Context& context : added.contexts) keys.define(context);
        for (const input::Layer& layer : added.layers) keys.define(layer);
        for (const input::Widget& widget : added.widgets) keys.define(widget);
    });
}
