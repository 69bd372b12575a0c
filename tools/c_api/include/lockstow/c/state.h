#pragma once

#include <lockstow/c/game.h>

// Plain structs and tables of them as state, in place of the `save`, `load` and `visit` callbacks.

// NOLINTBEGIN(readability-identifier-naming)
typedef enum LockstowFieldKind {
    LOCKSTOW_FIELD_UNSIGNED,
    LOCKSTOW_FIELD_SIGNED,
    LOCKSTOW_FIELD_BOOL,
    LOCKSTOW_FIELD_FIXED,
    LOCKSTOW_FIELD_FLOAT,  ///< a `float` or a `double`; only in a struct for one build
    LOCKSTOW_FIELD_STRUCT
} LockstowFieldKind;
// NOLINTEND(readability-identifier-naming)

/// Names one member of a struct. The four macros below fill one in.
typedef struct LockstowField {
    const char* name;
    uint32_t kind;  ///< a `LockstowFieldKind`
    size_t offset;
    size_t size;                         ///< of the member, or of one element of an array
    size_t count;                        ///< the length of an array, or 0
    const struct LockstowField* fields;  ///< of a struct
    size_t field_count;
} LockstowField;

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-sizeof-expression)
#define LOCKSTOW_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define LOCKSTOW_MEMBER_OF(Type, member) (((Type*)0)->member)

/// `LOCKSTOW_NUMBER(Fighter, health, LOCKSTOW_FIELD_SIGNED)`
#define LOCKSTOW_NUMBER(Type, member, kind) \
    { #member, kind, offsetof(Type, member), sizeof LOCKSTOW_MEMBER_OF(Type, member), 0, NULL, 0 }
#define LOCKSTOW_NUMBERS(Type, member, kind)                                                                         \
    {                                                                                                                \
#member, kind, offsetof(Type, member),                                                                       \
            sizeof LOCKSTOW_MEMBER_OF(Type, member)[0], LOCKSTOW_COUNT_OF(LOCKSTOW_MEMBER_OF(Type, member)), NULL, 0 \
    }
/// `fields` is the array that names the inner struct's members.
#define LOCKSTOW_STRUCT(Type, member, fields)                                                                       \
    {                                                                                                               \
#member, LOCKSTOW_FIELD_STRUCT, offsetof(Type, member), sizeof LOCKSTOW_MEMBER_OF(Type, member), 0, fields, \
            LOCKSTOW_COUNT_OF(fields)                                                                               \
    }
#define LOCKSTOW_STRUCTS(Type, member, fields)                                                                       \
    {                                                                                                                \
#member, LOCKSTOW_FIELD_STRUCT, offsetof(Type, member),                                                      \
            sizeof LOCKSTOW_MEMBER_OF(Type, member)[0], LOCKSTOW_COUNT_OF(LOCKSTOW_MEMBER_OF(Type, member)), fields, \
                                                    LOCKSTOW_COUNT_OF(fields)                                        \
    }
// NOLINTEND(bugprone-macro-parentheses, bugprone-sizeof-expression)

/// From `create`, once the struct has its first values: makes its `size` bytes part of the state, copied and hashed on
/// every frame. It must stay where it is until `destroy`, and hold no pointer, float or padding. `fields` are read only
/// during the call, and may be null or leave members out: tools show those bytes by offset.
LOCKSTOW_API LockstowStatus lockstow_attach_struct(LockstowGame* game, const char* name, void* data, size_t size,
                                                   const LockstowField* fields, size_t field_count);
/// The same for a struct with floats or padding, in a game whose players all run one binary. `build` names that binary,
/// and a session refuses a peer that gives another. Zero the struct before you fill it in.
LOCKSTOW_API LockstowStatus lockstow_attach_struct_for_one_build(LockstowGame* game, const char* name, void* data,
                                                                 size_t size, const LockstowField* fields,
                                                                 size_t field_count, const char* build);
/// From `create`: lets snapshots load that have a struct or a field under an earlier name. `path` is what it is called
/// now, such as "state.fighters.health", and `earlier` stands for its last part.
LOCKSTOW_API LockstowStatus lockstow_add_earlier_name(LockstowGame* game, const char* path, const char* earlier);

// Tables. A frame copies and hashes all of an attached struct, but of a table only the rows that it wrote.

/// At most one row for each key. It lives as long as its game, and is not freed.
typedef struct LockstowTable LockstowTable;

/// From `create`: adds a table. A row has up to 256 bytes, and `fields` must name them all, so it has no padding.
LOCKSTOW_API LockstowStatus lockstow_table_new(LockstowGame* game, const char* name, size_t row_size,
                                               const LockstowField* fields, size_t field_count, LockstowTable** table);
/// `*row` is null if there is no such row. It is for reading, until the row is erased or the game goes back or loads.
LOCKSTOW_API LockstowStatus lockstow_table_find(LockstowTable* table, uint64_t key, const void** row);
/// How many rows it has.
LOCKSTOW_API LockstowStatus lockstow_table_size(LockstowTable* table, size_t* size);
/// The keys from `first` on, in order, as many as there is room for. `*size` gets how many were written.
LOCKSTOW_API LockstowStatus lockstow_table_keys(LockstowTable* table, uint64_t first, uint64_t* keys, size_t capacity,
                                                size_t* size);

// Only `create`, `step` and a transaction's body may write. A transaction that is refused takes its writes back.

/// Adds the row, or replaces it. The bytes are copied.
LOCKSTOW_API LockstowStatus lockstow_table_put(LockstowTable* table, uint64_t key, const void* row);
/// The row, to write to at once: do not keep it past any other call on the game. LOCKSTOW_NOT_FOUND without one.
LOCKSTOW_API LockstowStatus lockstow_table_edit(LockstowTable* table, uint64_t key, void** row);
/// LOCKSTOW_NOT_FOUND if there is no such row.
LOCKSTOW_API LockstowStatus lockstow_table_erase(LockstowTable* table, uint64_t key);
