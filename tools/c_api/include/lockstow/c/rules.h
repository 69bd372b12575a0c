#pragma once

#include <lockstow/c/game.h>

// Inventories, equipment and belts. Actors, stacks and spawners are numbered from 1, a definition's id is the hash of
// its name, and 0 is none. Text in a struct lasts as long as the game.

/// As the issuer of a command, the game's own code; as an owner, no player.
#define LOCKSTOW_NOBODY 255U

/// The id of an item, a container or any other definition, in any letter case. 0 for null.
LOCKSTOW_API uint64_t lockstow_id(const char* name);
/// The same for a trait or a stat, whose ids have 32 bits.
LOCKSTOW_API uint32_t lockstow_short_id(const char* name);
/// The name of an id. `domain` is "item", "container", "actor_kind", "belt", "config", "style", "spawner_kind",
/// "trait" or "stat".
LOCKSTOW_API LockstowStatus lockstow_name(LockstowGame* game, const char* domain, uint64_t id, char* text,
                                          size_t capacity, size_t* size);

// Refusals and kinds of event have numbers from 0. Past the last, these give null; for an unknown name, -1.
/// The text from these calls is constant, and is never freed.
LOCKSTOW_API const char* lockstow_refusal_name(uint32_t refusal);
/// A sentence fit for a player.
LOCKSTOW_API const char* lockstow_refusal_sentence(uint32_t refusal);
LOCKSTOW_API int32_t lockstow_refusal_named(const char* name);
LOCKSTOW_API const char* lockstow_event_kind_name(uint32_t kind);
LOCKSTOW_API int32_t lockstow_event_kind_named(const char* name);
/// Whether a UI should show such an event only to its player.
LOCKSTOW_API bool lockstow_event_kind_is_private(uint32_t kind);

// Commands, in the text of scenarios ("hero press 0", "actor7 give potion*3") or as wire bytes. A refused command is
// no error: see its outcome. Your own game applies them from `create` and `step`; the rules alone take them at any
// time outside a session, as part of the frame that the next `lockstow_advance` ends.

typedef struct LockstowOutcome {
    uint32_t refusal;    ///< 0 unless it was refused
    bool waiting;        ///< a drawn weapon is in the way, and the stack will come out after it
    uint32_t remainder;  ///< how many were left behind
    uint32_t actor;      ///< made by `spawn`
    uint32_t spawner;    ///< made by `place`
    uint32_t stack;      ///< the first that received items, or the one that was dropped
    uint64_t container;  ///< the first that received items
} LockstowOutcome;

typedef struct LockstowStep {
    bool is_draw;  ///< else it is a stow or a use
    uint32_t stack;
    uint64_t item;
    uint32_t frames;
    bool is_use;
} LockstowStep;

typedef struct LockstowPreview {
    LockstowOutcome outcome;
    size_t step_count;
    LockstowStep steps[16];  ///< of the reach that the command would begin
    uint64_t struct_size;
} LockstowPreview;

/// Runs a command now, for a player or for LOCKSTOW_NOBODY. `outcome` may be null.
LOCKSTOW_API LockstowStatus lockstow_apply(LockstowGame* game, uint32_t player, const char* command,
                                           LockstowOutcome* outcome);
LOCKSTOW_API LockstowStatus lockstow_apply_bytes(LockstowGame* game, uint32_t player, const void* data, size_t size,
                                                 LockstowOutcome* outcome);
/// Applies each seat's list of commands, in an order that is fair to the players.
LOCKSTOW_API LockstowStatus lockstow_apply_inputs(LockstowGame* game, const LockstowInput* inputs, size_t count);
/// What applying it would do now. Nothing changes.
LOCKSTOW_API LockstowStatus lockstow_preview(LockstowGame* game, uint32_t player, const char* command,
                                             LockstowPreview* preview);
LOCKSTOW_API LockstowStatus lockstow_preview_bytes(LockstowGame* game, uint32_t player, const void* data, size_t size,
                                                   LockstowPreview* preview);

/// Several commands that happen whole or not at all: a command of your own.
typedef struct LockstowTransaction {
    const char* label;  ///< names it in a trace; may be null
    uint32_t actor;     ///< unless 0, it must exist, and be that player's if the transaction is for one
    void* context;
    /// Applies commands, each for a player or for LOCKSTOW_NOBODY, and may make queries. The first that is refused
    /// refuses the transaction, and later ones do nothing. Return 0, or a refusal of your own. Your own state is not
    /// taken back, so change it only once the transaction has succeeded.
    uint32_t (*body)(void* context, LockstowGame* game);
    uint64_t struct_size;
} LockstowTransaction;

/// Runs a transaction now, whenever `lockstow_apply` could run a command. `outcome` may be null.
LOCKSTOW_API LockstowStatus lockstow_transact(LockstowGame* game, uint32_t player,
                                              const LockstowTransaction* transaction, LockstowOutcome* outcome);
/// Runs the body and takes all of it back, also while a session has the game.
LOCKSTOW_API LockstowStatus lockstow_preview_transaction(LockstowGame* game, uint32_t player,
                                                         const LockstowTransaction* transaction,
                                                         LockstowOutcome* outcome);

/// Text to wire bytes. Commands joined end to end are a player's input.
LOCKSTOW_API LockstowStatus lockstow_encode_command(LockstowGame* game, const char* command, void* buffer,
                                                    size_t capacity, size_t* size);
/// Wire bytes to text, for a log.
LOCKSTOW_API LockstowStatus lockstow_print_command(LockstowGame* game, const void* data, size_t data_size, char* text,
                                                   size_t capacity, size_t* size);

// NOLINTBEGIN(readability-identifier-naming)
/// What an argument's `value` is, where its field could take several things.
typedef enum LockstowArgumentForm {
    LOCKSTOW_FORM_PLAIN,    ///< the field's own type; for a `stack` a stack's id, and for a `target` a container
    LOCKSTOW_FORM_ADDRESS,  ///< a container, with `x`, `y` and `rotated`
    LOCKSTOW_FORM_SLOT,     ///< the stack on this slot of the belt
    LOCKSTOW_FORM_ITEM,     ///< this item's first stack
    LOCKSTOW_FORM_OF        ///< the actor in whom to look, as `of` in text
} LockstowArgumentForm;
// NOLINTEND(readability-identifier-naming)

/// The value of one field of a command. Leave 0 what the field does not need. `traits` takes an argument for each
/// trait. A stack, a target or a `within` takes a further one for each `in`, innermost first, and one for its `of`.
typedef struct LockstowArgument {
    const char* field;  ///< its name in the command's C++ struct, such as "actor" or "count"
    uint64_t value;     ///< an id, a count, a slot or a player; 1 for a flag that is set, and for the direction `prev`
    uint32_t form;      ///< a LockstowArgumentForm
    bool is_holder;     ///< it names the stack in which to look, as `in` in text
    bool rotated;
    int64_t x, y;      ///< an address, or a position's two LockstowFixed; `x` is the value of a trait or a stat
    uint64_t item;     ///< with a stack's id, the item that you expect there, or 0
    const void* data;  ///< the bytes of a name, a tag or a save
    size_t size;
} LockstowArgument;

/// Wire bytes without text, at any time. `verb` is the word in the command's text, such as "give" or "equip-new".
/// A field with no argument keeps its default. Ids are checked when the command is applied.
LOCKSTOW_API LockstowStatus lockstow_build_command(const char* verb, const LockstowArgument* arguments, size_t count,
                                                   void* buffer, size_t capacity, size_t* size);

typedef struct LockstowStack {
    uint32_t id, count;
    uint64_t item, container;
    uint32_t x, y;  ///< LOCKSTOW_NONE on a belt that takes no space
    uint32_t slot;  ///< LOCKSTOW_NONE off the belt
    bool rotated, carried, equipped, drawn, waiting;
    uint32_t holder;  ///< the stack that `container` belongs to; 0 for one of the actor's own
} LockstowStack;

// NOLINTBEGIN(readability-identifier-naming)
typedef enum LockstowItemAction {
    LOCKSTOW_ACTION_TAKE,
    LOCKSTOW_ACTION_DROP,
    LOCKSTOW_ACTION_EQUIP,
    LOCKSTOW_ACTION_UNEQUIP,
    LOCKSTOW_ACTION_USE,
    LOCKSTOW_ACTION_COMBINE
} LockstowItemAction;
// NOLINTEND(readability-identifier-naming)

typedef struct LockstowTrait {
    uint32_t id;  ///< as `lockstow_short_id` gives it
    LockstowFixed value;
} LockstowTrait;

/// What a command is about to do to a stack. It lasts until the predicate returns.
typedef struct LockstowAttempt {
    uint32_t actor;   ///< whose command it is
    uint32_t action;  ///< a LockstowItemAction
    uint32_t owner;   ///< who has the stack; 0 while it is on its way from the ground, a shop or a trade
    LockstowStack stack;
    const LockstowTrait* traits;
    size_t trait_count;
} LockstowAttempt;

/// Your own say in the rules; any may be null. They must answer from your simulation state, and cannot use the game.
typedef struct LockstowPredicates {
    void* context;
    bool (*accepts)(void* context, uint32_t actor, uint64_t container, uint64_t item);
    bool (*allows)(void* context, uint32_t actor, bool is_draw, uint32_t stack, uint64_t item);
    bool (*in_range)(void* context, uint32_t actor, const LockstowVec2* from, const LockstowVec2* to, uint32_t other,
                     bool within_pickup_range);
    /// How far a pickup looks, if that may be further than `pickup_range`.
    LockstowFixed (*search_radius)(void* context, uint32_t actor);
    /// False vetoes it. A stack that is to leave its container is asked about for taking, and then for the rest.
    bool (*permits)(void* context, const LockstowAttempt* attempt);
    uint64_t struct_size;
} LockstowPredicates;

/// Sets the callbacks that later commands ask; null removes them. Their context must live for as long as they are set.
LOCKSTOW_API LockstowStatus lockstow_set_predicates(LockstowGame* game, const LockstowPredicates* predicates);

// Events

typedef struct LockstowEvent {
    uint32_t kind;
    uint32_t player;  ///< the actor's owner
    uint32_t actor, stack, count;
    uint32_t amount;  ///< a count, a duration or an id, as the manual's table of events says
    uint64_t item, container;
    uint32_t slot, x, y;  ///< `slot` and `x` may be LOCKSTOW_NONE
    uint32_t reason;      ///< a refusal
} LockstowEvent;

/// The events of the frame being run, or between frames of the last one.
LOCKSTOW_API LockstowStatus lockstow_events(LockstowGame* game, LockstowEvent* events, size_t capacity, size_t* size);
/// An event as one line of text, for a log.
LOCKSTOW_API LockstowStatus lockstow_print_event(LockstowGame* game, const LockstowEvent* event, char* text,
                                                 size_t capacity, size_t* size);

// Queries. An actor that does not exist is LOCKSTOW_NOT_FOUND.

typedef struct LockstowActor {
    uint32_t id, player;
    uint64_t kind, entity, belt, config, style;
    LockstowVec2 position;
    uint32_t driver;       ///< a stack
    uint32_t driver_slot;  ///< this and the next two may be LOCKSTOW_NONE
    uint32_t busy_until;
    uint32_t step_ends;
    LockstowStep step;  ///< of the running reach
    bool replacement_due, equipment_blocked, belt_blocked;
    uint64_t struct_size;
} LockstowActor;

typedef struct LockstowSlot {
    const char* filter;
    LockstowStack stack;  ///< its id is 0 in an empty slot
    bool lit;
    uint64_t kept_for;  ///< the item that an empty slot waits for, or 0
    uint64_t struct_size;
} LockstowSlot;

typedef struct LockstowContainer {
    uint64_t id;
    uint64_t weight_thousandths;
    uint32_t active_slot;  ///< LOCKSTOW_NONE unless it is a hotbar that has one
    uint64_t struct_size;
} LockstowContainer;

typedef struct LockstowAbility {
    const char* name;
    uint32_t source;  ///< a stack; 0 for the actor's default item
    uint64_t item;
    uint64_t struct_size;
} LockstowAbility;

typedef struct LockstowShown {
    const char* asset;
    const char* socket;
    LockstowFixed offset[3], rotation[3], scale[3];
    uint32_t source;
    uint64_t struct_size;
} LockstowShown;

typedef struct LockstowGroundStack {
    uint32_t id, count;
    uint64_t item;
    LockstowVec2 position;
    uint64_t struct_size;
} LockstowGroundStack;

typedef struct LockstowSpawner {
    uint32_t id, ready_at;
    uint64_t kind, item;
    LockstowVec2 position;
    uint64_t struct_size;
} LockstowSpawner;

/// The id of every actor.
LOCKSTOW_API LockstowStatus lockstow_actors(LockstowGame* game, uint32_t* actors, size_t capacity, size_t* size);
/// An actor's owner, position and what it is busy with.
LOCKSTOW_API LockstowStatus lockstow_actor(LockstowGame* game, uint32_t actor, LockstowActor* view);
/// The name given to `spawn`.
LOCKSTOW_API LockstowStatus lockstow_actor_name(LockstowGame* game, uint32_t actor, char* text, size_t capacity,
                                                size_t* size);
/// Whether the actor or its style has this tag or a child of it.
LOCKSTOW_API LockstowStatus lockstow_has_tag(LockstowGame* game, uint32_t actor, const char* tag, bool* has);
/// In the order that the actor's kind lists them.
LOCKSTOW_API LockstowStatus lockstow_containers(LockstowGame* game, uint32_t actor, LockstowContainer* containers,
                                                size_t capacity, size_t* size);
/// All of an actor's stacks, by container and then by position, and then what those hold.
LOCKSTOW_API LockstowStatus lockstow_stacks(LockstowGame* game, uint32_t actor, LockstowStack* stacks, size_t capacity,
                                            size_t* size);
/// How many of an item the actor has in all of its containers, at any depth.
LOCKSTOW_API LockstowStatus lockstow_count(LockstowGame* game, uint32_t actor, uint64_t item, uint64_t* count);
/// A value, such as durability, that belongs to one stack. LOCKSTOW_NOT_FOUND if it has no such trait.
LOCKSTOW_API LockstowStatus lockstow_trait(LockstowGame* game, uint32_t stack, const char* trait, LockstowFixed* value);
/// One entry for each slot, empty or not, for drawing the belt.
LOCKSTOW_API LockstowStatus lockstow_belt(LockstowGame* game, uint32_t actor, LockstowSlot* slots, size_t capacity,
                                          size_t* size);
/// The stack in hand that occupies a place. Its id is 0 if there is none.
LOCKSTOW_API LockstowStatus lockstow_in_place(LockstowGame* game, uint32_t actor, const char* place,
                                              LockstowStack* stack);
/// What the actor's equipped and drawn stacks let it do.
LOCKSTOW_API LockstowStatus lockstow_abilities(LockstowGame* game, uint32_t actor, LockstowAbility* abilities,
                                               size_t capacity, size_t* size);
/// A stat's base, and what those stacks add to it.
LOCKSTOW_API LockstowStatus lockstow_stat(LockstowGame* game, uint32_t actor, const char* stat, LockstowFixed* value);
/// What `set-stat` last set, or 0.
LOCKSTOW_API LockstowStatus lockstow_base_stat(LockstowGame* game, uint32_t actor, const char* stat,
                                               LockstowFixed* value);
/// Whether the actor's stats are now at least those that the item requires.
LOCKSTOW_API LockstowStatus lockstow_meets_requirements(LockstowGame* game, uint32_t actor, uint64_t item, bool* met);
/// The id of the stack that blocks an equipment slot, or 0. `holder` is 0 for one of the actor's own containers.
LOCKSTOW_API LockstowStatus lockstow_blocker(LockstowGame* game, uint32_t actor, uint32_t holder, uint64_t container,
                                             uint32_t slot, uint32_t* stack);
/// The frames until the actor may use the item again; 0 if no cooldown is in the way.
LOCKSTOW_API LockstowStatus lockstow_cooldown_left(LockstowGame* game, uint32_t actor, uint64_t item, uint32_t* frames);
/// The models to attach to the actor when drawing it.
LOCKSTOW_API LockstowStatus lockstow_shown(LockstowGame* game, uint32_t actor, LockstowShown* shown, size_t capacity,
                                           size_t* size);
/// Bytes for the `load` command, which takes them as hex digits in quotes.
LOCKSTOW_API LockstowStatus lockstow_save_actor(LockstowGame* game, uint32_t actor, void* buffer, size_t capacity,
                                                size_t* size);
/// What lies within `radius` of `centre`; with a null `centre`, everything.
LOCKSTOW_API LockstowStatus lockstow_ground(LockstowGame* game, const LockstowVec2* centre, LockstowFixed radius,
                                            LockstowGroundStack* stacks, size_t capacity, size_t* size);
/// Every spawner, with the frame from which it has an item to give.
LOCKSTOW_API LockstowStatus lockstow_spawners(LockstowGame* game, LockstowSpawner* spawners, size_t capacity,
                                              size_t* size);
