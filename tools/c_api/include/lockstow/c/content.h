#pragma once

#include <lockstow/c/game.h>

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
