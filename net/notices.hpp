#pragma once

#include <lockstow/net/detail/desync/desync.hpp>
#include <lockstow/sim/core/wire.hpp>

namespace lockstow {

/// `frame` is the first with the player present.
struct PlayerJoined {
    Player player;
    PeerId peer;
    Frame frame;
};

/// `frame` is the first with the player absent.
struct PlayerLeft {
    Player player;
    Frame frame;
};

struct HostChanged {
    PeerId host;
};

/// Every peer stops before `frame`.
struct Paused {
    Frame frame;
};

struct Resumed {
    Frame frame;
};

struct SpeedChanged {
    Frame frame;
    std::uint32_t percent = 100;
};

/// A player's machine has gone quiet, and will be dropped unless `LinkRestored` follows.
struct LinkInterrupted {
    PeerId peer;
};

struct LinkRestored {
    PeerId peer;
};

/// The game's state was replaced by another peer's, and `frame` is the next to run. No events lead up to it.
struct StateLoaded {
    Frame frame;
};

struct SentCommand {
    Player player;
    Frame frame;  ///< as `Session::submit` returned it
    Bytes bytes;  ///< one command if the game has `split_input`, else all for that frame

    LOCKSTOW_SERIALIZE(player, frame, bytes)
};

/// On coming back to a match: what this peer had submitted that the others never applied.
struct CommandsLost {
    std::vector<SentCommand> commands;
};

/// This peer is out of the match, and may `rejoin` or `fork`.
struct CutOff {
    std::string reason;
};

/// An `AuditFault` comes once, for the first write here that bypassed its table. Hashes and rollbacks miss such a
/// write.
using Notice = std::variant<PlayerJoined, PlayerLeft, HostChanged, Paused, Resumed, SpeedChanged, LinkInterrupted,
                            LinkRestored, StateLoaded, CommandsLost, CutOff, Desync, AuditFault>;

/// In words, for a log. Only a desync takes more than one line.
std::string to_string(const Notice& notice);

/// `text` with its control characters replaced, for text from another machine that is bound for a terminal.
std::string printable(std::string_view text);

}  // namespace lockstow
