#pragma once

#include <lockstow/net/detail/delivery/courier.hpp>
#include <lockstow/net/detail/desync/desync_report.hpp>
#include <lockstow/net/detail/inputs/timeline.hpp>
#include <lockstow/net/detail/pacing/latency_estimator.hpp>

namespace lockstow::net {

enum class Role : std::uint8_t {
    observer,  ///< a spectator, or a player who has no seat yet
    member,    ///< in the roster
    out,
};

/// What all the parts of a session share.
struct SessionContext {
    SessionContext(Game& played, MatchSetup made_from, Transport& carrier, SessionSettings chosen);

    Game& game;
    const MatchSetup setup;
    const GameInfo info;
    SessionSettings settings;
    Transport& transport;
    const PeerId self;
    const Terms terms;
    SessionStats stats;
    Courier courier{transport, stats, settings.drop_after, [this](PeerId peer) { return trusts(peer); }};
    Timeline timeline;
    std::vector<Notice> notices;

    Time now{};      ///< the courier's
    Time arrived{};  ///< when the packet in hand did
    /// Once this peer has started it or been welcomed to it.
    MatchId match = 0;
    const MatchId past_match;  ///< the last that was left or finished on the transport
    Role role = Role::observer;
    SessionState ending = SessionState::left;  ///< once out
    Error reason;                              ///< once refused or cut off
    Roster roster;
    std::uint64_t incarnation = 0;
    std::vector<Player> seats;
    /// Every member has confirmed the same frames up to here.
    Frame vouched;
    /// From a promise until the next view.
    std::optional<Frame> fence;
    /// Who may have a seat, where a server decides.
    std::vector<PeerId> listed;
    View listed_in = 0;
    /// For an observer: the peer that feeds it, and one that a member has named as the host.
    PeerId feeding_host;
    PeerId named_host;

    [[nodiscard]] bool is_host() const { return role == Role::member && roster.host() == self; }
    /// Where the match ends, as the settings or a confirmed frame have it.
    [[nodiscard]] Frame end_frame() const {
        return std::min(
            {roster.end.value_or(no_limit), settings.end_frame.value_or(no_limit), timeline.end(), max_frames_run});
    }
    /// Whether every frame has been run with its true inputs, so that nobody's coming or going can matter any more.
    [[nodiscard]] bool all_frames_run() const { return timeline.confirmed() >= end_frame(); }
    [[nodiscard]] bool finished() const {
        return roster.phase != Phase::lobby && roster.phase != Phase::stopped && timeline.settled() >= end_frame();
    }
    /// The frame at which the match rests. A desync search needs everyone at its stop, wherever they meant to end,
    /// but nobody runs past a frame that has ended the match. Running a frame may change it.
    [[nodiscard]] Frame rest_frame() const {
        if (timeline.result()) return timeline.frame();
        return std::min(roster.stop.value_or(no_limit), roster.phase == Phase::desync_search ? no_limit : end_frame());
    }
    /// The frame that a member cannot run until it hears from others, whatever inputs it has.
    [[nodiscard]] Frame wait_frame() const {
        return std::min(fence.value_or(no_limit), vouched + settings.history_frames);
    }
    [[nodiscard]] std::uint32_t speed_percent() const {
        return timeline.frame() >= roster.speed_from ? roster.speed_percent : earlier_speed_percent_;
    }
    /// The whole frames in `time`, at the match's speed.
    [[nodiscard]] std::uint32_t frames_in(Time time) const {
        return static_cast<std::uint32_t>(time.count() * frames_per_second_ * speed_percent() / 100'000'000);
    }
    [[nodiscard]] bool is_listed(PeerId peer) const {
        return std::find(listed.begin(), listed.end(), peer) != listed.end();
    }

    /// Whether the peer is a member, or for an observer, whether it may be the host.
    [[nodiscard]] bool trusts(PeerId peer) const {
        if (roster.member(peer) != nullptr) return true;
        return role == Role::observer && (peer == feeding_host || peer == named_host || peer == transport.host());
    }

    void send(PeerId to, const Message& message, Channel channel = Channel::reliable);

    /// Takes on a roster, with a notice for each thing that it changes.
    void adopt(const Roster& next);
    void exit_match(SessionState why, const Error& cause = {});
    /// Loads a snapshot from another machine, or goes out.
    bool load(ByteSpan compressed, Frame frame, const std::optional<MatchResult>& result);
    /// Tells the game of the frames that have been vouched for.
    void settle() {
        if (roster.phase != Phase::stopped) timeline.settle(vouched);
    }
    /// Has the next session on the transport wait for another match.
    void put_match_behind() { transport.past_match_ = match; }
    /// Reports a verdict as a member, and takes its state if there is one. False if that has put this peer out.
    bool follow_verdict(const DesyncVerdict& verdict);
    /// This peer's compressed account of a bad frame, which it runs again, once. Empty if the frame is no longer held.
    const Bytes& own_evidence(Frame frame);
    /// The same for an observer that differs. Nothing is run, as that would move any state outside the store, and so
    /// could part this peer from the other players.
    Bytes evidence_for_observer(Frame frame);
    /// Gives notice of a desync, from the compressed evidence of two sides.
    void report_desync(Frame frame, ByteSpan a, ByteSpan b, std::vector<PeerId> odd_peers);
    void report_desync(const DesyncVerdict& verdict);
    /// Does some of the work of that report beforehand. True once none is left.
    bool prepare_report(const DesyncVerdict& verdict, WorkBudget& budget);
    void drop_report() { report_.reset(); }

private:
    /// The report that has been begun on this evidence, or else a new one.
    DesyncReport& report_on(Frame frame, ByteSpan a, ByteSpan b);
    /// The evidence of this peer's side and of another, from a verdict that has two sides or more.
    std::pair<ByteSpan, ByteSpan> compared_sides(const DesyncVerdict& verdict);

    /// To the nearest whole number.
    const std::uint32_t frames_per_second_ = static_cast<std::uint32_t>(
        (std::uint64_t{terms.frame_rate.frames} + terms.frame_rate.seconds / 2) / terms.frame_rate.seconds);
    ByteWriter message_;
    Bytes own_evidence_;
    std::optional<Hash> own_evidence_for_;  ///< the running hash after its frame
    std::unique_ptr<DesyncReport> report_;
    std::uint32_t reports_ = 0;
    std::uint32_t earlier_speed_percent_ = 100;
};

}  // namespace lockstow::net
