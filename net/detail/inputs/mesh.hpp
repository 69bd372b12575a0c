#pragma once

#include <lockstow/net/detail/inputs/frame_packet.hpp>
#include <lockstow/net/detail/membership/voter.hpp>
#include <lockstow/net/detail/session_context.hpp>

namespace lockstow::net {

/// What a member knows of another.
struct Link {
    Member member;
    std::size_t rank = 0;  ///< its position in the roster
    std::vector<Player> seats;

    // Copies of what the `Agreement` says. Only `Membership` writes them.
    Exit exit = Exit::none;
    bool excluded = false;  ///< nothing more is taken from it, or sent to it

    bool interrupted = false;
    View view = 0;  ///< the latest that it has been heard in
    Time heard{};
    Time heard_directly{};
    Time relay_until{};  ///< it has asked for our packets to be relayed

    Frame acked;
    Frame sent_reliably;  ///< inputs too large for a datagram are on their way up to here
    Frame acked_when_sent;
    Time resend_at{};
    Frame confirmed;
    Frame vouched;
    std::optional<std::pair<Frame, std::uint32_t>> early_running_hash;  ///< for a frame that is not confirmed here yet

    LatencyEstimator latency;
    Frame position;
    std::int32_t advantage = 0;  ///< ours over it, in 256ths of a frame
    std::int32_t its_advantage = 0;
    bool leaning = false;  ///< see `TimeSync`
    ByteWriter bundle;     ///< relayed packets that go to it in one datagram

    /// In 256ths of a frame. Latency adds the same to both advantages, and so drops out.
    [[nodiscard]] std::int32_t frames_ahead() const { return (advantage - its_advantage) / 2; }
};

/// The steady traffic among members: inputs, acknowledgements, running hashes and timing, directly or through the host.
class Mesh {
public:
    explicit Mesh(SessionContext& context) : context_(context) {}

    std::span<Link> links() { return links_; }
    [[nodiscard]] std::span<const Link> links() const { return links_; }
    Link* find(PeerId peer);
    /// Matches the links to the context's roster. Every member has vouched up to `base`.
    void rebuild(Frame base);
    void clear() { links_.clear(); }
    /// Whether every member is known to have the present roster, and none is on its way out.
    [[nodiscard]] bool settled() const;
    [[nodiscard]] bool is_relayed(const Link& link) const;

    /// Takes a frame packet or a bundle of them.
    void receive(Link& link, ByteSpan packet);
    /// Compares running hashes with what is newly confirmed, and moves the context's `vouched` on.
    void vouch();
    /// Whether a running hash has differed from ours in this view.
    [[nodiscard]] bool disagrees() const { return disagrees_; }

    /// The frame that this peer's clock has reached.
    void set_position(Frame position) { position_ = position; }
    void set_leaning(bool leaning) { leaning_ = leaning; }
    void send_frames();
    /// Sends this peer's inputs and its latest running hash reliably, since it may never send again.
    void send_last_frames();
    /// Sends what is waiting to be relayed.
    void flush();

private:
    void receive_frame(Link& link, ByteSpan packet);
    void receive_bundle(Link& link, ByteSpan packet);
    void compare_running_hash(Link& link, Frame frame, std::uint32_t running_hash);
    void take_timing(Link& link, const FrameTiming& timing);
    void send_frame(Link& link);
    void write_frame(Link& link, Frame first, Frame last, bool latest_hash = false);
    [[nodiscard]] Frame first_unacked(const Link& link) const;
    void route(Link& link, Channel channel);
    void relay(Link& next_hop, std::uint8_t label, ByteSpan packet, Channel channel);
    void send_bundle(Link& link, Channel channel);
    [[nodiscard]] bool deaf_to(const Link& link) const;

    SessionContext& context_;
    /// Leaves room for a bundle's own bytes.
    const std::size_t max_frame_datagram_ = context_.courier.packet_size() - 8;
    std::vector<Link> links_;
    View since_ = 0;  ///< when this peer came in
    Frame position_;
    bool leaning_ = false;
    bool disagrees_ = false;
    bool bundled_ = false;
    ByteWriter packet_;
    ByteWriter scratch_;
};

}  // namespace lockstow::net
