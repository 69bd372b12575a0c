#pragma once

#include <lockstow/net/detail/membership/agreement.hpp>
#include <lockstow/sim/core/random.hpp>

#include <deque>
#include <set>

namespace lockstow::test {

class Electorate;

/// An `Agreement` whose match has nothing but a frame number.
struct Elector final : net::Agreement::Actions {
    static constexpr net::Time step_time = std::chrono::milliseconds(100);
    static constexpr int patience_steps = 10;
    static constexpr std::uint32_t margin = 7;

    Elector(Electorate& owner, PeerId own) : all(owner), id(own), agreement(*this, own, patience_steps * step_time) {}

    void send(PeerId to, const net::Message& message, Channel channel) override;
    [[nodiscard]] bool wants_change() const override { return wish || newcomer; }
    [[nodiscard]] std::uint32_t margin_frames() const override { return margin; }
    void make_promise(net::Promise& promise, std::uint32_t frames) override { promise.fence = frame + frames; }
    bool take_promise(const net::Promise& /*promise*/) override { return true; }
    void decide(net::Commit& commit, Frame fence) override;
    bool take_commit(const net::Commit& commit) override;
    bool install(const net::Commit& /*commit*/) override { return true; }
    void resume() override;
    void cut_off(const Error& /*reason*/) override {}

    Electorate& all;
    PeerId id;
    net::Agreement agreement;
    bool alive = true;
    bool invited = false;
    Frame frame;
    bool wish = false;
    PeerId newcomer;  ///< to seat, when it next leads
};

/// Electors with ids from 1, and the messages between them. A message takes at least one step.
class Electorate {
public:
    using Way = std::pair<std::size_t, std::size_t>;  ///< from, to

    explicit Electorate(std::size_t members, std::size_t outsiders = 0);
    Elector& operator[](std::size_t id) { return electors[id - 1]; }

    /// `arrives` is asked for each way that has messages.
    void step(const std::function<bool()>& arrives);
    void run(int steps);

    void split(const std::set<std::size_t>& group);
    void cut_all(std::size_t id) { split({id}); }
    void heal() { cut.clear(); }
    /// Loses what is on its way, and tells both ends.
    void break_connection(std::size_t one, std::size_t other);
    /// One that has never been asked in, or none.
    PeerId outsider();
    /// Who plays with whom, as "12|34" for two matches, or "" for none.
    [[nodiscard]] std::string matches() const;

    std::deque<Elector> electors;
    std::set<Way> cut;        ///< reliable messages wait, and nothing else gets through
    std::set<Way> held;       ///< messages wait, but the sender is heard to be alive
    bool regrouping = false;  ///< whether those who are cut off try to come back
    std::string problem;      ///< a broken invariant
    int resumptions = 0;
    int rival_commits = 0;

private:
    friend struct Elector;

    void deliver(const Way& way, const net::Message& message);

    net::Time now_{};
    std::map<Way, std::vector<net::Message>> mail_;
    // A roster's `epoch` serves here to tell commits apart.
    std::vector<net::View> parents_{0};
    std::map<net::View, net::View> built_on_;
};

}  // namespace lockstow::test
