// The manual's block compiles after an engine's macros, with no include but its own.
#include "engine_macros.hpp"

#include <lockstow/net/desync_check.hpp>

using namespace lockstow;

void send(PeerId peer, const Bytes& message);
void log(const std::string& line);

void without_a_session(Game& game, const MatchSetup& setup, PeerId self, PeerId other, const Inputs& inputs,
                       Frame last_confirmed, ByteSpan received) {
    DesyncCheck desyncs(game, setup, self, {other});

    game.advance(inputs);
    desyncs.record(inputs);
    desyncs.confirm(last_confirmed);
    send(other, desyncs.message_for(other));
    if (auto desync = desyncs.receive(other, received)) log(to_string(*desync));
}
