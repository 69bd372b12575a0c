#pragma once

#include <lockstow/net/detail/desync/desync_search.hpp>
#include <lockstow/net/detail/membership/agreement.hpp>
#include <lockstow/net/detail/membership/wishes.hpp>
#include <lockstow/net/detail/pacing/slow_peer_watch.hpp>
#include <lockstow/net/detail/transfer/admission.hpp>

// What the agreement on the roster (agreement.hpp) means for frames and inputs.
//
// Invariants:
// 1. From its promise to the next view, a member runs no frame from its fence on, and counts no more frames as vouched
//    for. A join, a pause or a speed starts at the highest fence, so it changes no frame that anyone has run.
// 2. A promise carries all that the member holds of the excluded members' inputs, and the commit carries every input
//    since the last vouched frame. So a dropped player's last frame is the same for all who remain, and none of their
//    confirmed frames changes.

namespace lockstow::net {

/// Joins an `Agreement` to the rest of a session. It tells the agreement what happens (membership.cpp), and carries out
/// what the agreement asks (membership_actions.cpp).
class Membership final : private Agreement::Actions {
public:
    Membership(SessionContext& context, Mesh& mesh, Admission& admission, DesyncSearch& desync_search)
        : context_(context), mesh_(mesh), admission_(admission), desync_search_(desync_search) {}

    /// Starts a match, as its only member.
    void start_match();
    /// Becomes a member, in the view of the commit that seats this peer.
    void enter(Commit commit);
    /// Call it on every update.
    void update(Time elapsed);

    /// These are taken from anyone, and when cut off too.
    template <class Body>
    void receive(PeerId from, const Body& body) {
        tell([&] { agreement_.receive(from, body); });
    }
    void receive(PeerId from, const Leave& leave);
    void receive(PeerId from, const Hello& hello);
    /// The transport has lost its connection with the peer.
    void lose(PeerId peer);
    /// For a peer that plays on though it is no member. The word that it was dropped may have gone with a connection.
    void remind_if_dropped(PeerId peer);
    /// Passes `peer`'s wish to the leader, which may be this member. False if the policy does not allow it.
    bool request(PeerId peer, const Request& request);
    /// On the host: sends a peer away, whether or not it is there.
    void send_away(const Ban& ban);

    /// Tells the others that this member is going.
    void leave();
    /// Goes on without a quorum, after being cut off.
    void fork();
    /// Looks for the other members, after being cut off, if this one may still have its place among them.
    void regroup();
    [[nodiscard]] bool is_regrouping() const { return agreement_.state() == Agreement::State::regrouping; }
    /// Whether regrouping has shown that the match went on without this member, which must then ask for a place.
    [[nodiscard]] bool is_left_behind() const {
        return context_.role == Role::out && context_.ending == SessionState::joining && !is_regrouping();
    }
    /// Drops all that was under way, to come back as an observer.
    void forget();

private:
    struct Dropped {
        Member member;
        LeaveReason reason = LeaveReason::lost;
        Time remind_at{};
    };

    /// Every call that may change the agreement goes through here.
    template <class Call>
    void tell(Call call) {
        // Other parts of the session may have put it out.
        if (context_.role != Role::member && agreement_.state() == Agreement::State::member) agreement_.drop_out();
        agreement_.set_time(context_.now);
        call();
        copy_to_links();
    }
    void copy_to_links();
    void follow_server();
    void keep_policy(Time elapsed);

    void send(PeerId to, const Message& message, Channel channel) override;
    [[nodiscard]] bool wants_change() const override;
    [[nodiscard]] std::uint32_t margin_frames() const override;
    void make_promise(Promise& promise, std::uint32_t margin) override;
    bool take_promise(const Promise& promise) override;
    void decide(Commit& commit, Frame fence) override;
    bool take_commit(const Commit& commit) override;
    bool install(const Commit& commit) override;
    void resume() override { context_.role = Role::member; }
    void cut_off(const Error& reason) override;

    void note_dropped(const Roster& next);
    void change_seats(Roster& next, Frame fence) const;
    void change_phase_and_speed(Commit& commit, Frame fence);

    SessionContext& context_;
    Mesh& mesh_;
    Admission& admission_;
    DesyncSearch& desync_search_;
    Agreement agreement_{*this, context_.self, context_.settings.drop_after};
    std::vector<Dropped> dropped_;  ///< the latest
    Wishes wishes_;
    SlowPeerWatch slow_peers_{context_, mesh_};
    bool desync_reported_ = false;
    bool search_wanted_ = false;
};

}  // namespace lockstow::net
