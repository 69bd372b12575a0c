#pragma once

#include <lockstow/c/game.h>

// Loading what was saved with other content.

/// Something that the present content has no room for where it was. Its text lasts until the callback returns.
typedef struct LockstowLoadNote {
    const char* fate;  ///< "moved", "dropped" or "skipped" for items, and "cleared" for anything else
    uint32_t actor;    ///< whose it was; 0 on the ground
    const char* what;  ///< the item's name, or words for what was cleared
    uint32_t count;
    const char* from;
    const char* to;
    const char* text;  ///< all of it, for a log
} LockstowLoadNote;

typedef struct LockstowLoadOptions {
    bool strict;                        ///< refuse a load that would have any note, with LOCKSTOW_BAD_DATA
    bool allow_loss;                    ///< as `lockstow_load_allowing_loss`
    const LockstowContent* saved_with;  ///< for a snapshot of rules version 1; null is the game's own
    void* context;
    /// Hears each note after the load, also if `strict` refused it. It may be null, and cannot use the game.
    void (*note)(void* context, const LockstowLoadNote* note);
    uint64_t struct_size;
} LockstowLoadOptions;

/// `lockstow_load` with options.
LOCKSTOW_API LockstowStatus lockstow_load_with(LockstowGame* game, const void* data, size_t size,
                                               const LockstowLoadOptions* options);
/// Applies a `load` of an actor's save as the game's own code, wherever `lockstow_apply` may be called.
LOCKSTOW_API LockstowStatus lockstow_load_actor_with(LockstowGame* game, uint32_t actor, const void* data, size_t size,
                                                     const LockstowLoadOptions* options);

// The game's own values in content: `[item.NAME.data]` and `[item.NAME.display]`. Call these at any time. `item` is
// from `lockstow_id`, and `key` is in any letter case. They give LOCKSTOW_NOT_FOUND if there is no such item or key,
// and LOCKSTOW_BAD_DATA if the value is of the other sort. As a number, true is LOCKSTOW_FIXED_ONE and false is 0.

LOCKSTOW_API LockstowStatus lockstow_data_number(const LockstowContent* content, uint64_t item, const char* key,
                                                 LockstowFixed* number);
LOCKSTOW_API LockstowStatus lockstow_data_text(const LockstowContent* content, uint64_t item, const char* key,
                                               char* text, size_t capacity, size_t* size);

/// `display` may differ between players, so never read it in `step`.
LOCKSTOW_API LockstowStatus lockstow_display_number(const LockstowContent* content, uint64_t item, const char* key,
                                                    LockstowFixed* number);
LOCKSTOW_API LockstowStatus lockstow_display_text(const LockstowContent* content, uint64_t item, const char* key,
                                                  char* text, size_t capacity, size_t* size);
