#pragma once

#include <lockstow/c/game.h>

/// Turns one player's keys and sticks into actions, axes and commands, by the bindings in content. Report keys as they
/// come, and call `lockstow_router_end_frame` once a frame. Changing a layer, a context or a widget that it does
/// not know is LOCKSTOW_NOT_FOUND. An axis or an action that nothing is bound to is at rest.
typedef struct LockstowRouter LockstowRouter;

// NOLINTBEGIN(readability-identifier-naming)
typedef enum LockstowTrigger {
    LOCKSTOW_TRIGGER_PRESSED,
    LOCKSTOW_TRIGGER_RELEASED,
    LOCKSTOW_TRIGGER_HOLD,
    LOCKSTOW_TRIGGER_TAP
} LockstowTrigger;
typedef enum LockstowRouterMode { LOCKSTOW_MODE_GAME, LOCKSTOW_MODE_UI, LOCKSTOW_MODE_BOTH } LockstowRouterMode;
typedef enum LockstowBindingSource {
    LOCKSTOW_SOURCE_ACTION,
    LOCKSTOW_SOURCE_AXIS,
    LOCKSTOW_SOURCE_KEY
} LockstowBindingSource;
// NOLINTEND(readability-identifier-naming)

/// An action, or a bare key's binding, whose trigger was met.
typedef struct LockstowFired {
    const char* action;  ///< empty for a bare key
    const char* key;
    LockstowTrigger trigger;
    const char* receiver;  ///< the layer or widget that bound it; empty if none did
    const char* command;   ///< the binding's, for this player's input; it may be empty
    uint64_t struct_size;
} LockstowFired;

/// A layer's claim on an action, an axis or a bare key.
typedef struct LockstowBinding {
    uint32_t source;  ///< a `LockstowBindingSource`
    const char* name;
    const char* command;  ///< handed back when it fires; may be null
    uint32_t trigger;     ///< a `LockstowTrigger`, for a bare key
    uint32_t frames;      ///< of a hold or a tap; 0 for the usual
    bool passes_on;       ///< later layers see the key too
    uint64_t struct_size;
} LockstowBinding;

/// Make one for each local player.
LOCKSTOW_API LockstowStatus lockstow_router_new(const LockstowContent* content, LockstowRouter** router);
LOCKSTOW_API LockstowStatus lockstow_router_free(LockstowRouter* router);

/// Reports a press or a release. A key that is down already, as with auto-repeat, does nothing.
LOCKSTOW_API LockstowStatus lockstow_router_key(LockstowRouter* router, const char* key, bool down);
/// One direction of a stick, or an analogue trigger, from -1 to 1. It drives axes and fires nothing.
LOCKSTOW_API LockstowStatus lockstow_router_stick(LockstowRouter* router, const char* stick, LockstowFixed value);
/// For when the window loses focus: releases every key, with no taps, and centres every stick.
LOCKSTOW_API LockstowStatus lockstow_router_release_all(LockstowRouter* router);
LOCKSTOW_API LockstowStatus lockstow_router_end_frame(LockstowRouter* router);

/// What fired in the frame that was ended last, in order. Its text lasts until the next one is ended.
LOCKSTOW_API LockstowStatus lockstow_router_fired(LockstowRouter* router, LockstowFired* fired, size_t capacity,
                                                  size_t* size);
/// With a `layer`, only what that layer's bindings receive. It may be null, here and in the next.
LOCKSTOW_API LockstowStatus lockstow_router_axis(LockstowRouter* router, const char* axis, const char* layer,
                                                 LockstowFixed* value);
/// Whether a key that stands for the action is down.
LOCKSTOW_API LockstowStatus lockstow_router_held(LockstowRouter* router, const char* action, const char* layer,
                                                 bool* held);
/// The way that the key would go if it went down now, in words, for debugging.
LOCKSTOW_API LockstowStatus lockstow_router_trace(LockstowRouter* router, const char* key, char* text, size_t capacity,
                                                  size_t* size);

/// Chooses, by a `LockstowRouterMode`, whether keys go to the game's layers, the UI's widgets or both.
LOCKSTOW_API LockstowStatus lockstow_router_set_mode(LockstowRouter* router, uint32_t mode);
/// Call it when the UI's focus moves, with the widgets from the root to the focused one.
LOCKSTOW_API LockstowStatus lockstow_router_set_focus(LockstowRouter* router, const char* const* widgets, size_t count);
LOCKSTOW_API LockstowStatus lockstow_router_enable_layer(LockstowRouter* router, const char* layer, bool enabled);
LOCKSTOW_API LockstowStatus lockstow_router_enable_context(LockstowRouter* router, const char* context, bool enabled);

// For a key-binding menu

LOCKSTOW_API LockstowStatus lockstow_router_bind(LockstowRouter* router, const char* layer,
                                                 const LockstowBinding* binding);
/// Removes the layer's bindings of that action, axis or key. `source` is a `LockstowBindingSource`.
LOCKSTOW_API LockstowStatus lockstow_router_unbind(LockstowRouter* router, const char* layer, uint32_t source,
                                                   const char* name);
/// Adds the contexts, layers and widgets of some content, in place of any of the same names. To change which key
/// stands for an action, parse a few lines of content that hold the new context.
LOCKSTOW_API LockstowStatus lockstow_router_define(LockstowRouter* router, const LockstowContent* content);
