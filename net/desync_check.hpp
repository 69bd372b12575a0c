#pragma once

#include <lockstow/net/detail/desync/evidence_exchange.hpp>
#include <lockstow/net/notices.hpp>

#include <deque>

namespace lockstow {

/// Finds and explains desyncs for a game that keeps its own netcode. It keeps what each frame changed, so it works
/// whatever a rollback does to the store, and costs more than a session does.
///
///     game.advance(inputs);
///     check.record(inputs);
///     check.confirm(last_confirmed);
///     send(peer, check.message_for(peer));   // now and then, reliably or not
///     if (auto desync = check.receive(peer, bytes)) log(to_string(*desync));
class DesyncCheck {
public:
    /// Frames that a peer has not compared are kept up to this many. A desync in an older one is not found.
    static constexpr std::size_t max_frames = 1024;

    /// Starts from the game's state as it is now. Make it between frames, at the same frame on every peer. The game
    /// must outlive it. `report_folder` may be empty, for no report files.
    DesyncCheck(Game& game, MatchSetup setup, PeerId self, const std::vector<PeerId>& others,
                std::string report_folder = ".");

    /// Call it after every `advance`, with the same inputs. Running an unconfirmed frame again drops it and all after
    /// it.
    void record(const Inputs& inputs);
    /// Call it when the recorded frames up to and including `frame` have become final. Only those are compared.
    void confirm(Frame frame);

    /// New bytes to send to that peer, a few times a second. Empty for a peer that is not compared with. There are at
    /// most `max_size`, or `min_packet_size` if that is more, so the account of a desync may take several messages.
    [[nodiscard]] Bytes message_for(PeerId peer, std::size_t max_size = default_packet_size) const;
    /// Call it between frames with each message from a peer. It gives the desync with that peer once, and the caller
    /// owns it. Messages may be lost, repeated, reordered or malformed.
    std::optional<Desync> receive(PeerId from, ByteSpan bytes);
    /// Call it when a peer has left, so that frames are no longer kept for it.
    void remove(PeerId peer) { peers_.erase(peer); }

private:
    struct Kept {
        StoredFrame stored;  ///< without any text
        std::vector<detail::CommandCause> command_causes;
        Hash digest = 0;  ///< of its inputs and its state's hash
    };
    struct Comparison {
        Frame agreed;
        Frame its_agreed;
        bool differs = false;                    ///< at `agreed`
        mutable net::EvidenceExchange evidence;  ///< each message moves on to other slices
        bool reported = false;
    };

    [[nodiscard]] Frame first() const { return base_.frames_run.next(); }
    [[nodiscard]] const Kept& kept(Frame frame) const { return frames_[frame - first()]; }
    /// The state that a kept frame ran on, and the frame itself, each with its text.
    StateImage state_before(Frame frame);
    StoredFrame with_text(Frame frame, const StateImage& before);
    void name_fields(StateImage& state);
    void forget_old_frames();

    Game& game_;
    MatchSetup setup_;
    PeerId self_;
    std::string report_folder_;
    StateImage base_;  ///< before the first kept frame; its `fields` are out of date
    std::deque<Kept> frames_;
    Frame confirmed_;
    std::map<PeerId, Comparison> peers_;
};

}  // namespace lockstow
