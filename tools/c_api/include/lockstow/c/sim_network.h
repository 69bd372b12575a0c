#pragma once

#include <lockstow/c/session.h>

// A network in memory with a virtual clock, to try a game under lag and loss in one program. The same seed and calls
// give the same packets at the same times.

typedef struct LockstowSimNetwork LockstowSimNetwork;

/// How packets fare in one direction. All zero is a perfect link.
typedef struct LockstowLinkQuality {
    uint32_t latency_microseconds;  ///< one way
    uint32_t jitter_microseconds;   ///< each packet takes up to this much more or less
    LockstowFixed loss_percent;     ///< 100 is a dead link
    uint32_t burst_packets;         ///< the mean length of a run of losses; 0 or 1 for independent ones
    uint32_t duplicate_percent;
    uint32_t reorder_percent;
    uint64_t bits_per_second;  ///< of the sender's uplink; 0 for no cap
    uint64_t struct_size;
} LockstowLinkQuality;

/// `quality` applies to every link, and may be null.
LOCKSTOW_API LockstowStatus lockstow_sim_new(uint64_t seed, const LockstowLinkQuality* quality,
                                             LockstowSimNetwork** network);
/// It may be freed at any time. Its transports then stay valid, on a clock that has stopped.
LOCKSTOW_API LockstowStatus lockstow_sim_free(LockstowSimNetwork* network);
/// A new machine, whose transport you free. Their peers' numbers count from 1, and the first is the host.
LOCKSTOW_API LockstowStatus lockstow_sim_add_peer(LockstowSimNetwork* network, LockstowTransport** transport);
/// Moves the clock on, so that packets arrive, and gives the time for `lockstow_session_update`. Call it once before
/// each round of updates.
LOCKSTOW_API LockstowStatus lockstow_sim_advance(LockstowSimNetwork* network, int64_t microseconds, int64_t* now);

// Faults. Call these between updates.

/// For one link in one direction, or with `from` and `to` both 0 for every link.
LOCKSTOW_API LockstowStatus lockstow_sim_set_quality(LockstowSimNetwork* network, uint64_t from, uint64_t to,
                                                     const LockstowLinkQuality* quality);
/// Makes every transport refuse a longer packet. Call it before making sessions.
LOCKSTOW_API LockstowStatus lockstow_sim_set_max_packet_size(LockstowSimNetwork* network, size_t bytes);
/// Cuts every link between these peers and everyone else, until `lockstow_sim_heal`.
LOCKSTOW_API LockstowStatus lockstow_sim_partition(LockstowSimNetwork* network, const uint64_t* peers, size_t count);
LOCKSTOW_API LockstowStatus lockstow_sim_heal(LockstowSimNetwork* network);
/// Holds everything to and from a peer for a while, and then delivers it at once.
LOCKSTOW_API LockstowStatus lockstow_sim_lag(LockstowSimNetwork* network, uint64_t peer, int64_t microseconds);
/// As if the peer's program had been killed and started again, to ask `host` for a place.
LOCKSTOW_API LockstowStatus lockstow_sim_restart(LockstowSimNetwork* network, uint64_t peer, uint64_t host);
