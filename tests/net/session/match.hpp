#pragma once

#include <lockstow/net/session.hpp>
#include <lockstow/net/sim_network.hpp>

#include <deque>
#include <set>

#include "tally.hpp"

namespace lockstow::test {

using namespace std::chrono_literals;
using Time = std::chrono::microseconds;

inline constexpr Time tick{16'667};

/// What a game may throw, and the main loop of a `Match` catches.
struct ScriptError {};

/// One machine of a `Match`, with all that its session has told it.
struct Machine {
    Transport* transport = nullptr;
    SessionSettings settings;
    Bytes recording;
    std::unique_ptr<Tally> game;
    std::optional<Session> session;  ///< none while it is dead

    std::int32_t drift_per_million = 0;
    std::uint32_t input_percent = 10;   ///< the chance of new input in a tick
    Time wobble{};                      ///< each update's time is up to this much late
    std::uint32_t ticks_an_update = 1;  ///< more for a slow machine
    bool rejoins = false;               ///< as soon as it is cut off

    std::vector<Notice> notices;
    std::multiset<std::pair<Frame, std::string>> predicted;  ///< events that are neither confirmed nor cancelled
    std::vector<std::uint32_t> confirmed_commands;
    std::vector<std::vector<std::pair<Frame, Tally::Counted>>> confirmed_events;  ///< by each of its sessions
    std::uint32_t cancelled_events = 0;
    Bytes saved_commands;

    Session* operator->() { return &*session; }
    [[nodiscard]] PeerId id() const { return transport->self(); }

    template <class T>
    [[nodiscard]] std::vector<T> all() const {
        std::vector<T> found;
        for (const Notice& notice : notices) {
            if (const T* one = std::get_if<T>(&notice)) found.push_back(*one);
        }
        return found;
    }
};

/// Bots that play `Tally` over a simulated network, which refuses packets over 1,100 bytes. Machine 0 hosts.
class Match {
public:
    explicit Match(std::uint8_t players, const LinkQuality& quality = {50ms}, std::uint64_t seed = 1,
                   InputStyle style = InputStyle::commands, Frame first = {});

    Machine& add(const SessionSettings& settings);
    Machine& add() { return add(defaults); }
    Machine& add_spectator();
    /// Adds machines with the `defaults` until there is one for each seat, and runs until all play.
    void start();
    Machine& operator[](std::size_t index) { return machines[index]; }

    void kill(Machine& machine);
    /// With a new game, and the commands that it had saved.
    void restart(Machine& machine, PeerId host);

    /// Leaves the match, and starts a session for the next on the same transport.
    void rematch(Machine& machine);

    void step();
    void run(Time time);
    /// False if `done` has not come true within `limit`.
    bool run_until(const std::function<bool()>& done, Time limit = 60s);

    /// Runs until every living machine has finished. Gives what is wrong, or nothing if they have the same hash, each
    /// command was applied once on its frame or reported lost, each event was settled, none was confirmed that the
    /// match lacks, and their replays verify and hold their result.
    std::string finish(Time limit = 120s);

    SimNetwork network;
    MatchSetup setup;
    SessionSettings defaults;
    /// Starts them in a wrong state. Otherwise they can catch up with a young match from its inputs alone.
    bool late_joiners_need_snapshots = true;
    std::uint32_t state_bytes = 0;  ///< of noise, in the starting state
    std::uint32_t frames_per_second = 60;
    std::function<void(Tally&)> after_step;  ///< for every machine added from now on
    std::deque<Machine> machines;
    Random random;

private:
    struct Submitted {
        Frame frame;
        const Machine* by = nullptr;
        bool lost = false;
        bool in_earlier_match = false;
    };

    void boot(Machine& machine);
    void enter_input(Machine& machine);
    void listen(Machine& machine);
    [[nodiscard]] std::string check_commands(const Tally& game, Frame end) const;

    [[nodiscard]] std::string check_events(const Tally& game) const;

    std::uint32_t ticks_ = 0;
    std::vector<Submitted> submitted_;  ///< command n is at n - 1
    std::string problem_;
};

/// The first frame of a recording whose hash a sound `Tally` does not give, or an error if it cannot be played to the
/// end.
Result<std::optional<Frame>> first_bad_frame(const Bytes& recording);

}  // namespace lockstow::test
