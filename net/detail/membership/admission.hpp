#pragma once

#include <lockstow/net/detail/mesh.hpp>
#include <lockstow/net/detail/transfer/packer.hpp>

namespace lockstow::net {

/// A guest, as the host sees it.
struct Visitor {
    PeerId peer;
    std::uint64_t visit = 0;
    std::vector<Player> seats;  ///< promised to it; none for a spectator
    Frame own_frame;
    Hash own_chain = 0;

    bool refused = false;
    std::optional<Frame> fed;  ///< once it has been welcomed
    Frame reached;
    std::uint32_t welcomes = 0;
    std::uint32_t welcomes_seen = 0;
    Time arrived{};
    Time heard{};
    LatencyEstimator gauge;
};

/// The host's dealings with guests: admitting them, bringing them up to date, and feeding them the frames that every
/// member has vouched for. The match never waits for anything here.
class Admission {
public:
    Admission(Node& node, Mesh& mesh) : node_(node), mesh_(mesh) {}

    void receive(PeerId from, const Hello& hello);
    void receive(PeerId from, const AskSetup& question);
    void receive(PeerId from, const Beat& beat);
    void receive(PeerId from, const EvidenceRequest& summons);
    void update();

    /// Forgets a guest. With a reason, it is told first.
    void remove(PeerId peer, const char* reason = nullptr);
    /// Tells every guest that this host is going.
    void close();

    /// Who can have their seats in the next view. In the lobby, nothing until the match can start.
    [[nodiscard]] std::optional<std::vector<const Visitor*>> ready() const;
    /// Feeds the guests up to `frame`, passes a commit on to them, and forgets those that it seats.
    void announce(const Message& commit, Frame frame);

private:
    struct Snapshot {
        Frame frame;
        bool too_large = false;
        Packer packer;
    };

    Visitor* find(PeerId peer);
    [[nodiscard]] Result<std::vector<Player>> find_place(PeerId peer, const Hello& hello) const;
    [[nodiscard]] bool needs_welcome(const Visitor& visitor) const;
    /// The snapshot to welcome with, if one is ready. Otherwise it sees to it that one will be.
    const Snapshot* offer_snapshot();
    void pack_snapshot();
    void welcome(Visitor& visitor);
    void feed(Visitor& visitor, Frame last);

    Node& node_;
    Mesh& mesh_;
    std::vector<Visitor> visitors_;
    std::optional<Snapshot> snapshot_;
    Time snapshot_at_{};
    Time welcome_at_{};
    Time evidence_at_{};
    Time feed_at_{};
    Time beat_at_{};
    ByteWriter feed_;
    std::pair<Frame, Frame> feed_frames_;  ///< what `feed_` holds, as most guests want the same
};

}  // namespace lockstow::net
