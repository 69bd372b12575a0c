#pragma once

#include <lockstow/net/detail/desync/desync_search.hpp>
#include <lockstow/net/detail/transfer/admission.hpp>

namespace lockstow::net {

/// Agrees on the next roster. Every change, be it a drop, a join, a new host, a pause or a desync, takes one round:
/// the leader sends `Prepare`, every member that is to stay answers with a `Promise`, and the leader sends `Commit`.
/// The leader is the first member that this one has not excluded.
class Membership {
public:
    Membership(SessionContext& context, Mesh& mesh, Admission& admission, DesyncSearch& desync_search)
        : context_(context), mesh_(mesh), admission_(admission), desync_search_(desync_search) {}

    /// Starts a match, as its only member.
    void start_match();
    /// Moves to the commit's view, as a member.
    void install(Commit commit);
    void update();

    void receive(Link& from, Prepare prepare);
    void receive(Link& from, Commit& commit);
    void receive(Link& from, Dismiss dismissal);
    void receive(Link& from, Promise& promise);
    void receive(Link& from, const Leave& leave);
    void request(const Request& request);

    void leave();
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

    Request wanted_;
    std::optional<Round> round_;
    std::map<PeerId, Promise> promises_;
};

}  // namespace lockstow::net
