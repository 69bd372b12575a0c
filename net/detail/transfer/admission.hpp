#pragma once

#include <lockstow/net/detail/inputs/mesh.hpp>
#include <lockstow/net/detail/transfer/message_queue.hpp>
#include <lockstow/net/detail/transfer/state_saver.hpp>

namespace lockstow::net {

/// An observer, as the host sees it.
struct RemoteObserver {
    PeerId peer;
    std::uint64_t incarnation = 0;
    std::vector<Player> seats;  ///< promised to it; none for a spectator
    Frame own_frame;
    Hash own_running_hash = 0;

    bool refused = false;
    bool left_behind = false;  ///< it is fed no more, and starts again from a snapshot
    std::optional<Frame> fed;  ///< once it has been welcomed
    Frame reached;
    std::uint32_t welcomes = 0;
    std::uint32_t welcomes_seen = 0;
    bool awaits_snapshot = false;  ///< it is on its way
    /// How far behind it was when last judged, and how many times running it has gained nothing.
    std::uint32_t lag_frames = UINT32_MAX;
    std::uint32_t times_no_nearer = 0;
    Time arrived{};
    Time heard{};
    LatencyEstimator latency;
    MessageQueue held_back;  ///< what a spectator of a delayed match may not see yet
    /// An empty message in `held_back` stands for the first of these, whose snapshots are too large to copy.
    std::vector<Welcome> held_welcomes;
};

/// The host's dealings with observers: admitting them, bringing them up to date, and feeding them the frames that every
/// member has vouched for. The match never waits for anything here.
class Admission {
public:
    Admission(SessionContext& context, Mesh& mesh) : context_(context), mesh_(mesh) {}

    void receive(PeerId from, const Hello& hello);
    void receive(PeerId from, const AskSetup& question);
    void receive(PeerId from, const Heartbeat& heartbeat);
    void receive(PeerId from, const EvidenceRequest& request);
    void update();

    [[nodiscard]] bool has(PeerId peer) { return find(peer) != nullptr; }
    /// Forgets an observer, and what was on its way to it.
    void remove(PeerId peer);
    /// The same, for one that may still be there, and then is told to ask again.
    void lose(PeerId peer);
    /// Sends the peer away if it is an observer, and holds to the ban until a roster has it.
    void ban(const Ban& added);
    [[nodiscard]] std::span<const Ban> new_bans() const { return new_bans_; }
    /// Tells every observer that this host is going.
    void close();

    /// Who can have their seats in the next view. In the lobby, nothing until the match can start.
    [[nodiscard]] std::optional<std::vector<const RemoteObserver*>> ready_to_seat() const;
    /// The earliest frame on which a member or an observer may yet turn out to differ from this peer.
    [[nodiscard]] Frame first_unchecked_frame() const;
    /// Feeds the observers up to `frame`, passes a commit on to them, and forgets those that it seats.
    void announce(Commit commit, Frame frame);

private:
    static constexpr Time judging_interval = std::chrono::seconds(1);

    struct Snapshot {
        Snapshot(Store& store, Frame of, Hash hash) : frame(of), running_hash(hash), paced_to(of), packer(store, of) {}

        Frame frame;
        Hash running_hash;
        Frame paced_to;  ///< the confirmed frame when it was last worked on
        StatePacker packer;
    };

    RemoteObserver* find(PeerId peer);
    void note_lost(const RemoteObserver& observer);
    [[nodiscard]] Result<std::vector<Player>> find_place(PeerId peer, const Hello& hello) const;
    [[nodiscard]] bool is_fed(const RemoteObserver& observer) const {
        return observer.fed && *observer.fed >= context_.timeline.oldest() && !observer.left_behind &&
               !observer.refused;
    }
    [[nodiscard]] bool needs_welcome(const RemoteObserver& observer) const;
    /// The snapshot to welcome with, if one is ready. Otherwise it sees to it that one will be.
    const Snapshot* offer_snapshot();
    [[nodiscard]] bool snapshot_is_usable() const;
    void pack_snapshot();
    [[nodiscard]] bool is_delayed(const RemoteObserver& observer) const {
        return observer.seats.empty() && context_.roster.policy.spectator_delay_seconds != 0;
    }
    /// Sends what tells of the match, after the spectators' delay.
    void show(RemoteObserver& observer, ByteSpan message);
    void show(RemoteObserver& observer, const Message& message) { show(observer, ByteSpan(encoded(message))); }
    void release_held_back(RemoteObserver& observer);
    [[nodiscard]] bool has_room_for_snapshot(const RemoteObserver& observer) const;
    void welcome(RemoteObserver& observer);
    void refuse(RemoteObserver& observer, const char* reason);
    /// How far behind an observer that keeps up may seem to be.
    [[nodiscard]] std::uint32_t usual_lag_frames(const RemoteObserver& observer) const;
    void judge_progress(RemoteObserver& observer);
    void feed(RemoteObserver& observer, Frame last);

    SessionContext& context_;
    Mesh& mesh_;
    std::vector<RemoteObserver> observers_;
    std::vector<std::pair<PeerId, std::uint64_t>> lost_;  ///< the latest, each with its incarnation
    std::vector<Ban> new_bans_;
    std::optional<Snapshot> snapshot_;
    Time snapshot_at_{};
    Time welcome_at_{};
    Time judge_at_{};
    Time evidence_at_{};
    Time feed_at_{};
    Time delayed_feed_at_{};
    Time heartbeat_at_{};
    ByteWriter feed_;
    std::pair<Frame, Frame> feed_frames_;  ///< what `feed_` holds, as most observers want the same
};

}  // namespace lockstow::net
