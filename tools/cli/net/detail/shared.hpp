#pragma once

#include <lockstow/cli/main.hpp>
#include <lockstow/net/session.hpp>

// What the network verbs have in common.

namespace lockstow::cli::net {

Verb netsim_verb();
Verb host_verb(const Program& program);
Verb join_verb();
Verb serve_verb();

/// Adds the options of any peer: `--content`, `--mode`, `--delay`, `--rate`, `--timeout` and `--changes`.
void add_peer_options(std::vector<Option>& options);
/// Adds the options of whoever starts a match: `--seed`, `--actors`, `--relay` and `--on-desync`.
void add_match_options(std::vector<Option>& options);

/// From the peer options, and `--frames`.
SessionSettings session_settings(const Call& call);
RecordOptions record_options(const Call& call);
/// These two are from the match options.
MatchPolicy match_policy(const Call& call);
Result<MatchSetup> match_setup(const Call& call, std::uint8_t players);

/// The text of `--content`, or none.
Result<std::string> content_text(const Call& call);
/// An error names the content's file.
Result<std::unique_ptr<Game>> make_game(const Call& call, const MatchSetup& setup);

/// The result of a finished match, unless it only ran out of frames.
std::optional<MatchResult> declared_result(const Game& game, const Session& session);

/// Plays a session's seats with the game's random input, once a frame.
class Bot {
public:
    Bot(std::uint64_t seed, Fixed rate) : random_(Random::stream(seed, "bot")), rate_(rate) {}

    /// Whether it submitted a command.
    Result<bool> play(Game& game, Session& session);

private:
    Random random_;
    Fixed rate_;
    std::optional<Frame> played_;
    ByteWriter input_;
};

}  // namespace lockstow::cli::net
