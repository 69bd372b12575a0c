#pragma once

#include <lockstow/net/detail/membership/voter.hpp>

// The membership protocol: how the members of a match agree on who is in it, and from which frame.
//
// The roster has a number, its view. Every change, be it a drop, a join, a new host, a pause or a desync, takes one
// round and adds one to the view: the leader sends `Prepare`, naming the members to exclude; every member that is to
// stay answers with a `Promise`; and the leader sends `Commit`, with the next roster. A member's leader is the first in
// the roster that it has not excluded.
//
// Invariants:
// 1. The members that remain install the same roster for a view, and only that roster is ever built on. A leader
//    commits only with a promise from every member that stays, and only if those are a quorum. A successor and its
//    followers first exchange their last commits, so one that reached only some is adopted by all. A fork or a server's
//    roster waives the quorum.
// 2. Nothing is taken from an excluded member. An exclusion that has been promised to a leader stands until that leader
//    says that it gave the attempt up without a commit. Any other is undone only by regrouping.
// 3. Only a leader excludes others for silence. A follower excludes its leader, or those whom its leader names.
// 4. After the start a view adds at most one member, and none if it drops any, so a majority of one roster overlaps a
//    majority of the next.
//
// membership.hpp has the invariants on frames and inputs.

namespace lockstow::net {

/// One member's part in the protocol. Messages and the time go in, and `Actions` come out: it knows no game, inputs or
/// transport. It follows in agreement.cpp, leads in agreement_leader.cpp, and regroups in agreement_regroup.cpp.
class Agreement {
public:
    enum class State : std::uint8_t {
        outside,     ///< in no roster yet, or no longer
        member,      ///< following or leading
        cut_off,     ///< for want of votes; may `regroup` or `fork`
        regrouping,  ///< looking for the others
        dropped,     ///< the match has gone on without it; may `fork`
    };

    /// What the agreement asks of the match. None of these may call back into it, except to read.
    class Actions {
    public:
        virtual ~Actions() = default;

        virtual void send(PeerId to, const Message& message, Channel channel) = 0;
        /// Whether the match wants a new roster, though nobody is to go.
        [[nodiscard]] virtual bool wants_change() const = 0;
        /// How far ahead a round that opens now should put its fences.
        [[nodiscard]] virtual std::uint32_t margin_frames() const = 0;
        /// Fills in a promise's frames and inputs, and keeps to them until the next `install`.
        virtual void make_promise(Promise& promise, std::uint32_t margin_frames) = 0;
        /// Takes the inputs in a follower's promise. False if it makes no sense.
        virtual bool take_promise(const Promise& promise) = 0;
        /// Completes a commit whose roster has its new view, and has lost the excluded members.
        virtual void decide(Commit& commit, Frame fence) = 0;
        /// Takes a commit's inputs. False if it makes no sense.
        virtual bool take_commit(const Commit& commit) = 0;
        /// This member has moved to the commit's view. False if that has put it out.
        virtual bool install(const Commit& commit) = 0;
        /// This member has regrouped, and plays on.
        virtual void resume() = 0;
        /// This member is out, and its state says whether it may regroup.
        virtual void cut_off(const Error& reason) = 0;
    };

    /// `patience` is the silence after which a member is excluded.
    Agreement(Actions& actions, PeerId self, Time patience) : actions_(actions), self_(self), patience_(patience) {}

    [[nodiscard]] State state() const { return state_; }
    [[nodiscard]] const Roster& roster() const { return last_commit_.roster; }
    /// The other members, in order. Valid until the next call that is not const.
    [[nodiscard]] std::span<const Voter> others() const { return others_; }
    /// None when it is this member's turn to lead.
    [[nodiscard]] PeerId leader() const;
    /// By rank.
    [[nodiscard]] Mask excluded() const;
    /// Whether `update` would find nothing to do, as on nearly every frame. It is quicker to ask.
    [[nodiscard]] bool is_steady() const;

    // What goes in.

    /// Call it first whenever time has passed.
    void set_time(Time now) { now_ = now; }
    /// Notices silence, leads if it is this member's turn, and regroups.
    void update();
    /// Makes this peer a member in the commit's view: the first host, or a newcomer.
    void install(Commit commit);
    /// A member's steady traffic has shown that it was alive at `when`, and has reached `view`.
    void heard(PeerId peer, Time when, View view);
    /// A member cannot answer yet, as a long message is still on its way to it.
    void wait_longer() {
        if (round_) round_->deadline = std::max(round_->deadline, now_ + 2 * patience_);
    }
    /// Something besides silence says that a member is to go.
    void note_exit(PeerId peer, Exit exit);

    void receive(PeerId from, const Prepare& prepare);
    void receive(PeerId from, const Promise& promise);
    void receive(PeerId from, const Commit& commit);
    void receive(PeerId from, const Dismiss& dismissal);
    void receive(PeerId from, const Regroup& regroup);

    /// When cut off: looks for the other members, and asks `contact` too. It ends as a member again if a quorum is
    /// found, as `dropped` if the match has gone on, and as `cut_off` if nobody answers.
    void regroup(PeerId contact);
    /// When cut off or dropped: goes on without a quorum.
    void fork();
    /// Takes no more part, for a reason of the match's own.
    void drop_out();
    /// Forgets the roster, to come back as a newcomer or not at all.
    void forget();

private:
    struct Round {
        Mask excluded = 0;
        Time deadline{};
        Promise own;
    };

    Voter* find(PeerId peer);
    /// Null also for one that is excluded.
    Voter* find_included(PeerId peer);
    [[nodiscard]] bool is_host() const { return roster().host() == self_; }
    [[nodiscard]] bool is_silent(const Voter& other, Time patience) const;
    void exclude(Mask members);
    void go_out(State state, const Error& reason);
    void send(const Voter& to, const Message& message) { actions_.send(to.member.peer, message, Channel::reliable); }

    void follow();
    void obey(PeerId peer, Voter::Orders orders);
    Promise promise(std::uint32_t margin_frames, Attempt attempt);

    void lead();
    void give_up();
    void find_leavers();
    void open_round();
    void commit();

    void call(PeerId peer);
    void call_others();
    void note_attempt(Voter& other, View view, Attempt attempt);
    void keep_only_promised_exclusions();
    void resume_if_possible();

    Actions& actions_;
    const PeerId self_;
    const Time patience_;
    Time now_{};

    State state_ = State::outside;
    Commit last_commit_;
    std::uint64_t incarnation_ = 0;
    std::vector<Voter> others_;
    std::optional<Round> round_;
    bool forking_ = false;

    Attempt attempt_ = 0;
    /// A member has regrouped. It may have missed messages, and only a new view lifts its fence.
    bool round_needed_ = false;
    bool calling_ = false;  ///< from regrouping until the next view
    PeerId contact_;
    Time call_at_{};
    Time give_up_at_{};
    std::optional<Time> quorum_since_;
};

}  // namespace lockstow::net
