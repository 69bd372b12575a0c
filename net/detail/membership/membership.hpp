#pragma once

#include <lockstow/net/detail/desync/desync_search.hpp>
#include <lockstow/net/detail/membership/wishes.hpp>
#include <lockstow/net/detail/pacing/slow_peer_watch.hpp>
#include <lockstow/net/detail/transfer/admission.hpp>

// The membership protocol: how the members of a match agree on who is in it, and from which frame.
//
// The roster has a number, its view. Every change, be it a drop, a join, a new host, a pause or a desync, takes one
// round and adds one to the view: the leader sends `Prepare`, naming the members to exclude; every member that is to
// stay answers with a `Promise`; and the leader sends `Commit`, with the next roster. A member's leader is the first in
// the roster that it has not excluded.
//
// Invariants:
// 1. The members that remain install the same roster for a view. A leader commits only with a promise from every member
//    that stays, and only if those are a quorum (quorum.hpp). A successor and its followers first exchange their last
//    commits, so one that reached only some is adopted by all. A fork or a server's roster waives the quorum.
// 2. Exclusion is for good. Nothing more is taken from an excluded member; it comes back only as a new incarnation.
// 3. Only a leader excludes others for silence. A follower excludes its leader, or those whom its leader names.
// 4. From its promise to the next view, a member runs no frame from its fence on, and counts no more frames as vouched
//    for. A join, a pause or a speed starts at the highest fence, so it changes no frame that anyone has run.
// 5. A promise carries all that the member holds of the excluded members' inputs, and the commit carries every input
//    since the last vouched frame. So a dropped player's last frame is the same for all who remain, and none of their
//    confirmed frames changes.
// 6. After the start a view adds at most one member, and none if it drops any, so a majority of one roster overlaps a
//    majority of the next.

namespace lockstow::net {

/// One member's part in the protocol, as a follower (membership.cpp) or as the leader (membership_leader.cpp).
class Membership {
public:
    Membership(SessionContext& context, Mesh& mesh, Admission& admission, DesyncSearch& desync_search)
        : context_(context), mesh_(mesh), admission_(admission), desync_search_(desync_search) {}

    /// Starts a match, as its only member.
    void start_match();
    /// Moves to the commit's view, as a member.
    void install(Commit commit);
    /// Call it on every update of a member: it notices a silent leader, and leads if it is this member's turn.
    void update(Time elapsed);

    void receive(Link& from, Prepare prepare);
    void receive(Link& from, Commit& commit);
    void receive(Link& from, Dismiss dismissal);
    void receive(Link& from, Promise& promise);
    void receive(Link& from, const Leave& leave);
    /// Passes `peer`'s wish to the leader, which may be this member. False if the policy does not allow it.
    bool request(PeerId peer, const Request& request);
    /// On the host: sends a peer away, whether or not it is there.
    void send_away(const Ban& ban);

    /// Tells the others that this member is going.
    void leave();
    /// Goes on without a quorum, after being cut off.
    void fork();
    /// Drops all that was under way, to come back as an observer.
    void forget();

private:
    /// What another member has said as a leader. It waits until this one follows that member.
    struct Orders {
        std::optional<Commit> commit;
        std::optional<Prepare> prepare;
        std::optional<Dismiss> dismissal;
    };
    struct Round {
        Mask excluded = 0;
        Time deadline{};
    };

    /// Null when this member leads.
    Link* leader();
    [[nodiscard]] Mask excluded() const;
    void exclude(Mask members);
    void cut_off(const Error& reason);
    [[nodiscard]] bool is_silent(const Link& link, Time patience) const;

    void follow();
    void obey(Link& leader, Orders orders);
    Promise promise(std::uint32_t margin_frames);
    bool take_inputs(const Commit& commit);

    void lead();
    void give_up();
    void find_leavers();
    [[nodiscard]] bool wants_change() const;
    void open_round();
    void commit();
    void change_members(Roster& next, Frame fence) const;
    void change_phase_and_speed(Commit& commit, Frame fence);

    SessionContext& context_;
    Mesh& mesh_;
    Admission& admission_;
    DesyncSearch& desync_search_;
    std::optional<Commit> last_commit_;
    std::map<PeerId, Orders> orders_;
    bool desync_reported_ = false;
    bool forking_ = false;

    Wishes wishes_;
    SlowPeerWatch slow_peers_{context_, mesh_};
    bool search_wanted_ = false;
    std::optional<Round> round_;
    std::map<PeerId, Promise> promises_;
};

}  // namespace lockstow::net
