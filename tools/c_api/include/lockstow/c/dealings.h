#pragma once

#include <lockstow/c/rules.h>

// Queries about holders and about what passes between actors. They may be made whenever those of rules.h may, and an
// actor that does not exist is LOCKSTOW_NOT_FOUND.

typedef struct LockstowOpening {
    uint32_t owner;
    uint64_t container;  ///< 0 for all of them
} LockstowOpening;

/// The containers that one of an actor's stacks holds, with their weights. LOCKSTOW_NOT_FOUND without such a stack.
LOCKSTOW_API LockstowStatus lockstow_held_containers(LockstowGame* game, uint32_t actor, uint32_t holder,
                                                     LockstowContainer* containers, size_t capacity, size_t* size);
/// What lies in those containers. Ask again for what that holds.
LOCKSTOW_API LockstowStatus lockstow_contents(LockstowGame* game, uint32_t actor, uint32_t holder,
                                              LockstowStack* stacks, size_t capacity, size_t* size);
/// All that is inside a stack on the ground, at any depth.
LOCKSTOW_API LockstowStatus lockstow_ground_contents(LockstowGame* game, uint32_t holder, LockstowStack* stacks,
                                                     size_t capacity, size_t* size);
/// Why a container of `owner`, or of its stack `holder` unless that is 0, is shut to `actor`'s player: a refusal, or 0
/// if it is open.
LOCKSTOW_API LockstowStatus lockstow_access(LockstowGame* game, uint32_t actor, uint32_t owner, uint32_t holder,
                                            uint64_t container, uint32_t* refusal);
/// What `open` has opened for the actor.
LOCKSTOW_API LockstowStatus lockstow_openings(LockstowGame* game, uint32_t actor, LockstowOpening* openings,
                                              size_t capacity, size_t* size);

// Shops and trades

typedef struct LockstowPrice {
    uint64_t item, currency;
    uint32_t price;  ///< of one
    bool sells;      ///< else the shop buys it
} LockstowPrice;

typedef struct LockstowTrade {
    uint32_t other;
    uint32_t revision;  ///< for `accept`
    bool accepted, other_accepted;
} LockstowTrade;

typedef struct LockstowOffer {
    LockstowStack stack;
    uint32_t count;  ///< how many of it are offered
} LockstowOffer;

/// What the keeper's shop sells, and then what it buys. There are none if it keeps no shop.
LOCKSTOW_API LockstowStatus lockstow_prices(LockstowGame* game, uint32_t keeper, LockstowPrice* prices, size_t capacity,
                                            size_t* size);
/// How many of an item the actor's player could pay.
LOCKSTOW_API LockstowStatus lockstow_spendable(LockstowGame* game, uint32_t actor, uint64_t item, uint64_t* count);
/// Each trade that the actor has.
LOCKSTOW_API LockstowStatus lockstow_trades(LockstowGame* game, uint32_t actor, LockstowTrade* trades, size_t capacity,
                                            size_t* size);
/// The actor's side of its trade with `other`, in the order offered. Swap the two for the other side.
LOCKSTOW_API LockstowStatus lockstow_offers(LockstowGame* game, uint32_t actor, uint32_t other, LockstowOffer* offers,
                                            size_t capacity, size_t* size);
