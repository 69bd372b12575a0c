#pragma once

#include <lockstow/net/detail/membership/membership.hpp>
#include <lockstow/net/detail/pacing/spectator_buffer.hpp>

namespace lockstow::net {

/// A peer outside the roster: it finds the host, plays the frames that it is fed and checks their running hashes. A
/// spectator stays one; a player is one until a commit seats it.
class Observer {
public:
    Observer(SessionContext& context, Membership& membership);

    /// Starts asking for a place, of every peer that may be the host.
    void find_host();
    /// The same, for a peer that was a member. Its next update cancels its predictions.
    void come_back();
    void update(Time elapsed);
    void leave();

    void heard(PeerId from) {
        if (from == host_) heard_ = context_.now;
    }
    void lost(PeerId from, std::string_view why);
    void receive_feed(PeerId from, ByteSpan packet);
    void receive(PeerId from, const Heartbeat& heartbeat);
    void receive(PeerId from, const Welcome& welcome);
    void receive(PeerId from, const Refused& refusal);
    void receive(PeerId from, const OtherMatch& answer);
    void receive(PeerId from, const HostIs& answer);
    void receive(PeerId from, const Evidence& evidence);
    void receive(PeerId from, const Dismiss& dismissal);
    void receive(PeerId from, const Leave& leave);
    void receive(PeerId from, Commit& commit);

    [[nodiscard]] std::optional<LinkStats> link() const;
    [[nodiscard]] const MatchClock& clock() const { return buffer_.clock(); }

private:
    [[nodiscard]] std::vector<PeerId> candidates() const;
    [[nodiscard]] bool is_fed_by(PeerId from) const { return from == host_ && welcomes_ != 0; }
    [[nodiscard]] std::uint32_t backlog() const;
    bool accept_host(PeerId from, std::uint64_t incarnation);
    void give_up();
    void lose_host();
    void greet();
    [[nodiscard]] bool is_delayed() const {
        return context_.settings.local_players == 0 && context_.roster.policy.spectator_delay_seconds != 0;
    }
    void take_feed(ByteSpan packet);
    void take_early_feed();
    void play(std::uint32_t frames);
    void play_all();
    void conclude_desync(ByteSpan hosts_evidence);
    void report_lost_commands();

    SessionContext& context_;
    Membership& membership_;
    SpectatorBuffer buffer_;
    MessageQueue early_feed_;  ///< what the log has no room for yet, as after a long snapshot or a delayed match
    LatencyEstimator latency_;
    PeerId& host_ = context_.feeding_host;
    bool asking_ = false;  ///< this incarnation's greeting has gone out
    bool ever_answered_ = false;
    bool ever_welcomed_ = false;
    bool host_left_ = false;  ///< so that its silence is no outage
    bool met_other_match_ = false;
    bool returning_ = false;
    std::uint32_t welcomes_ = 0;
    Time heard_{};
    Time send_at_{};
    std::vector<std::uint32_t> running_hashes_;  ///< as the host has them, by frame
    std::optional<Time> diverged_;               ///< when the last frame run gave another running hash than the host's
};

}  // namespace lockstow::net
