#include <boost/test/unit_test.hpp>

#include "match.hpp"
#include "net/session/environment.hpp"

// Whole matches from a seed each. LOCKSTOW_MATCHES says how many, and LOCKSTOW_FIRST_MATCH from which seed.
// The network refuses any packet over 1,100 bytes, and in some matches any over 256.

namespace lockstow::test {

BOOST_AUTO_TEST_SUITE(soak)

enum class Mishap : std::uint8_t {
    crash,
    restart,
    partition,
    leave,
    host_crash,
    two_hosts_crash,
    lag,
    broken_link,
    late_player,
    late_spectator,
    spectator_leaves,
    pause,
    speed,
    delay,
    desync,
    slow_peer,
};
constexpr std::array<std::string_view, 16> enum_names(Mishap /*tag*/) {
    return {"crash", "restart",     "partition",   "leave",          "host_crash",       "two_hosts_crash",
            "lag",   "broken_link", "late_player", "late_spectator", "spectator_leaves", "pause",
            "speed", "delay",       "desync",      "slow_peer"};
}

using Counts = std::map<std::string, std::uint64_t>;

/// Mishaps come one soon after another, so that they overlap, but never take away more votes than the match can spare.
class Soak {
public:
    Soak(std::uint64_t seed, Counts& counts)
        : random_(Random::stream(seed, "soak")),
          counts_(counts),
          peers_(random_.chance(1, 8) ? random_.between<std::uint8_t>(7, 16) : random_.between<std::uint8_t>(2, 6)),
          quality_(draw_quality()),
          match_(draw_seats(), quality_, seed, draw_style(), draw_first_frame()) {}

    std::string play() {
        set_up();
        if (random_.chance(1, 3)) rematch();
        for (Machine& machine : match_.machines) machine.rejoins = true;
        for (int mishaps = random_.between(0, 4); mishaps > 0; --mishaps) {
            match_.run(up_to(random_.chance(1, 2) ? 400ms : 2500ms));
            const auto mishap = static_cast<Mishap>(random_.below(enum_names(Mishap{}).size()));
            if (host() == nullptr || !strike(mishap)) continue;
            story_ += " " + std::string(name_of(mishap));
            ++counts_[std::string(name_of(mishap))];
        }
        std::string problem = match_.finish();
        for (const Machine& machine : match_.machines) {
            for (const Desync& desync : machine.all<Desync>()) {
                if (desync.frame != fault_) problem += " a false alarm at " + std::to_string(desync.frame.value);
            }
            counts_["commands reported lost"] += lost_commands(machine);
            counts_["snapshots loaded"] += machine.all<StateLoaded>().size();
            counts_["desyncs reported"] += machine.all<Desync>().size();
            counts_["cut off"] += machine.all<CutOff>().size();
        }
        if (Machine* const one = pick([](Machine& /*machine*/) { return true; }); problem.empty()) {
            const MatchResult result = *(*one)->result();
            ++counts_[result.detail == 0    ? "ended by end_frame"
                      : result.winners == 0 ? "ended in a draw"
                                            : "ended by a win"];
            return "";
        }
        for (Machine& machine : match_.machines) {
            story_ += "\npeer " + std::to_string(machine.id().value) + ", ";
            story_ += machine.session ? name_of(machine->state()) : "dead";
            for (const Notice& notice : machine.notices) story_ += "; " + to_string(notice);
        }
        return problem + ";" + story_;
    }

private:
    static std::size_t lost_commands(const Machine& machine) {
        std::size_t count = 0;
        for (const CommandsLost& lost : machine.all<CommandsLost>()) count += lost.commands.size();
        return count;
    }

    Time up_to(Time most) { return Time(random_.between<std::int64_t>(0, most.count())); }
    std::uint8_t draw_seats() const { return std::min<std::uint8_t>(peers_ + 2, max_players); }
    InputStyle draw_style() const { return random_.key % 4 == 0 ? InputStyle::held : InputStyle::commands; }
    Frame draw_first_frame() const { return {random_.key % 5 == 0 ? 65'300U : 0U}; }

    LinkQuality draw_quality() {
        LinkQuality quality;
        quality.latency = random_.chance(1, 6) ? 200ms : up_to(200ms);
        quality.jitter = up_to(quality.latency / 3);
        quality.loss_percent = random_.chance(1, 6) ? 30 : random_.between<std::uint32_t>(0, 30);
        quality.burst_packets = random_.between<std::uint32_t>(1, 4);
        quality.duplicate_percent = random_.between<std::uint32_t>(0, 5);
        quality.reorder_percent = random_.between<std::uint32_t>(0, 10);
        // A relaying host sends 60 packets a second to each peer, with a frame from each of the others.
        if (random_.chance(1, 2))
            quality.bits_per_second = random_.between<std::uint64_t>(1, 8) * (200'000U + 20'000U * peers_ * peers_);
        return quality;
    }

    void set_up() {
        SessionSettings& settings = match_.defaults;
        plain_setup_ = match_.setup;
        settings.end_frame = draw_first_frame() + 480;
        if (random_.chance(3, 4)) end_from(random_.between<std::uint32_t>(60, 470));
        settings.drop_after = 4s;
        settings.prediction_frames = random_.chance(1, 2) ? 0 : 8;
        if (random_.chance(1, 4)) settings.delay_frames = random_.between<std::uint32_t>(4, 12);
        if (random_.chance(1, 6)) settings.runahead_frames = 2;
        settings.policy.links = random_.chance(1, 4) ? Links::relay : Links::direct;
        if (random_.chance(1, 4)) settings.history_frames = 64;
        match_.late_joiners_need_snapshots = random_.chance(3, 4);
        if (random_.chance(1, 2)) match_.state_bytes = random_.between<std::uint32_t>(0, 60'000);
        if (random_.chance(1, 8)) match_.network.set_max_packet_size(min_packet_size);
        if (quality_.bits_per_second != 0) ++counts_["capped uplinks"];
        settings.policy.on_desync = OnDesync::resynchronise;
        settings.policy.may_change_speed = Allowed::players;

        SessionSettings first = settings;
        if (random_.chance(1, 4)) first.local_players = random_.chance(1, 2) || peers_ == max_players ? 0 : 2;
        first.players_to_start = static_cast<std::uint8_t>(peers_ - 1 + first.local_players);
        free_seats_ = match_.setup.players - *first.players_to_start;
        match_.add(first);
        if (random_.chance(1, 3)) match_.add_spectator();
        match_.start();
        for (Machine& machine : match_.machines) {
            machine.drift_per_million = random_.between(-5000, 5000);
            machine.input_percent = random_.chance(1, 4) ? 40 : 10;
            if (!random_.chance(1, 2)) continue;
            machine.wobble = up_to(8ms);
            ++counts_["wobbling displays"];
        }
        story_ = " " + std::to_string(peers_) + " peers, " + std::to_string(quality_.latency.count() / 500) + " ms, " +
                 std::to_string(static_cast<int>(quality_.loss_percent)) + "% loss:";
        ++counts_[settings.prediction_frames == 0 ? "lockstep" : "rollback"];
        ++counts_[std::string(name_of(settings.policy.links))];
        if (peers_ >= 3 && quality_.loss_percent >= 25) ++counts_["three or more under heavy loss"];
        if (peers_ == max_players) ++counts_["sixteen peers"];
        if (draw_first_frame().value != 0) ++counts_["wrapping"];
    }

    /// Has `step` end the match soon after so many frames, unless `end_frame` comes first.
    void end_from(std::uint32_t frames) { match_.setup = Tally::with_end(plain_setup_, draw_first_frame() + frames); }

    /// Everyone goes on to a new match, each in their own time, whether or not this one has ended.
    void rematch() {
        match_.run(up_to(6s));
        std::vector<Machine*> players;
        std::vector<Machine*> watching;
        const bool finished = match_[0]->state() == SessionState::finished;
        if (random_.chance(1, 2)) end_from(random_.between<std::uint32_t>(300, 470));
        for (Machine& machine : match_.machines) {
            if (machine.settings.local_players != 0 || &machine == &match_[0]) {
                players.insert(players.begin() + random_.between<int>(0, static_cast<int>(players.size())), &machine);
            } else if (machine->state() == SessionState::finished) {
                match_.rematch(machine);
            } else {
                // One that left now would be let back into the old match.
                watching.push_back(&machine);
            }
        }
        for (Machine* const machine : players) {
            match_.run(up_to(random_.chance(1, 2) ? 30ms : 1000ms));
            match_.rematch(*machine);
        }
        for (Machine* const machine : watching) match_.rematch(*machine);
        match_.start();
        story_ += " rematch";
        ++counts_[finished ? "rematch after the end" : "rematch before the end"];
    }

    static bool is_member(Machine& machine) { return machine.session && machine->state() == SessionState::playing; }
    Machine* host() {
        for (Machine& machine : match_.machines) {
            if (is_member(machine) && machine->host() == machine.id()) return &machine;
        }
        return nullptr;
    }
    template <class Which>
    Machine* pick(Which which) {
        std::vector<Machine*> found;
        for (Machine& machine : match_.machines) {
            if (machine.session && which(machine)) found.push_back(&machine);
        }
        return found.empty() ? nullptr : found[static_cast<std::size_t>(random_.below(found.size()))];
    }

    /// Whether the others still have their quorum without `victims`, of whom the host may be one.
    bool can_spare(std::size_t victims, bool with_host) {
        std::size_t voters = 1;
        std::size_t sound = 1;
        for (const LinkStats& link : (*host())->links()) {
            ++voters;
            sound += is_member(match_[static_cast<std::size_t>(link.peer.value - 1)]) ? 1U : 0U;
        }
        if (with_host && match_.defaults.policy.links == Links::relay) return false;
        // The host's last roster may die with it, and then the one before counts.
        for (Machine& machine : match_.machines) {
            if (with_host && is_member(machine)) voters = std::max(voters, machine->links().size() + 1);
        }
        // A joiner may be in the roster by the time of the blow.
        if (pick([](Machine& machine) { return machine->state() == SessionState::joining; }) != nullptr) ++voters;
        const std::size_t votes = sound - std::min(sound, victims);
        return 2 * votes > voters || (2 * votes == voters && !with_host);
    }

    Machine& add_late(bool player) {
        const PeerId asks = host()->id();
        Machine& machine = player ? match_.add() : match_.add_spectator();
        match_.kill(machine);
        match_.restart(machine, asks);
        machine.rejoins = true;
        // It knows no other peer until the host has answered.
        match_.run_until([&] { return static_cast<bool>(machine->host()); });
        return machine;
    }

    bool strike_host(std::size_t victims) {
        if (!can_spare(victims, true)) return false;
        const PeerId successor = (*host())->links().front().peer;
        if (random_.chance(1, 2)) {
            (*host())->set_speed(random_.between<std::uint32_t>(101, 120));
            match_.run(up_to(4 * quality_.latency));
        }
        if (host() == nullptr) return false;
        match_.kill(*host());
        if (victims == 2) {
            match_.run(match_.defaults.drop_after + up_to(5 * quality_.latency));
            Machine& next = match_[static_cast<std::size_t>(successor.value - 1)];
            if (next.session) match_.kill(next);
        }
        match_.run_until([&] { return host() != nullptr; }, 20s);
        return true;
    }

    bool strike_player(Mishap mishap) {
        Machine* const victim = pick([&](Machine& machine) { return is_member(machine) && &machine != host(); });
        const auto other_player = [&](Machine& one) {
            return is_member(one) && &one != victim && !one->players().empty();
        };
        if (victim == nullptr || !can_spare(1, false) || pick(other_player) == nullptr) return false;
        if (mishap == Mishap::partition) {
            match_.network.partition({victim->id()});
            match_.run(match_.defaults.drop_after * 3 / 4 + up_to(match_.defaults.drop_after));
            match_.network.heal();
            match_.run(2s);
            return true;
        }
        if (mishap == Mishap::leave && !(*victim)->leave()) return false;
        match_.kill(*victim);
        if (mishap != Mishap::restart) return true;
        const PeerId asks = host()->id();
        match_.run(up_to(6s));
        match_.restart(*victim, asks);
        match_.run_until([&] { return static_cast<bool>((*victim)->host()); });
        return true;
    }

    bool strike(Mishap mishap) {
        Machine* const anyone = pick(is_member);
        switch (mishap) {
            case Mishap::crash:
            case Mishap::restart:
            case Mishap::partition:
            case Mishap::leave: return strike_player(mishap);
            case Mishap::host_crash: return strike_host(1);
            case Mishap::two_hosts_crash: return strike_host(2);
            case Mishap::lag:
                match_.network.lag(anyone->id(), 2500ms);
                match_.run(3500ms);
                return true;
            case Mishap::broken_link: return break_link();
            case Mishap::late_player:
                if (free_seats_ == 0 || !can_spare(1, false)) return false;
                --free_seats_;
                add_late(true);
                return true;
            case Mishap::late_spectator: add_late(false); return true;
            case Mishap::spectator_leaves: {
                Machine& spectator = add_late(false);
                match_.run(up_to(1s));
                if (random_.chance(1, 2) && !spectator->leave()) return false;
                match_.kill(spectator);
                return true;
            }
            case Mishap::pause:
                (*anyone)->set_paused(true);
                if (!match_.run_until([&] { return (*anyone)->paused(); }, 30s)) return false;
                match_.run(up_to(1s));
                (*anyone)->set_paused(false);
                // If only the host knew of the pause's end, that could die with it, and nobody would ask again.
                return match_.run_until(
                    [&] {
                        return std::none_of(match_.machines.begin(), match_.machines.end(),
                                            [](Machine& one) { return is_member(one) && one->paused(); });
                    },
                    30s);
            case Mishap::speed: (*anyone)->set_speed(random_.between<std::uint32_t>(70, 200)); return true;
            case Mishap::delay: (*anyone)->set_delay(random_.between<std::uint32_t>(2, 20)); return true;
            case Mishap::slow_peer:
                anyone->ticks_an_update = random_.between<std::uint32_t>(2, 12);
                if (random_.chance(1, 2)) return true;
                match_.run(up_to(3s));
                anyone->ticks_an_update = 1;
                return true;
            case Mishap::desync:
                if (fault_) return false;
                fault_ = anyone->game->fault = (*anyone)->frame() + random_.between<std::uint32_t>(0, 30);
                return true;
        }
        return false;
    }

    bool break_link() {
        Machine* const from = pick([&](Machine& machine) { return is_member(machine) && &machine != host(); });
        Machine* const to = pick([&](Machine& one) { return is_member(one) && &one != host() && &one != from; });
        if (to == nullptr) return false;
        match_.network.set_quality(from->id(), to->id(), {.loss_percent = 100});
        match_.run(up_to(6s));
        match_.network.set_quality(from->id(), to->id(), quality_);
        return true;
    }

    Random random_;
    Counts& counts_;
    std::uint8_t peers_;
    LinkQuality quality_;
    Match match_;
    MatchSetup plain_setup_;
    int free_seats_ = 0;
    std::optional<Frame> fault_;
    std::string story_;
};

BOOST_AUTO_TEST_CASE(seeded_matches_end_alike) {
    const std::uint64_t first = from_environment("LOCKSTOW_FIRST_MATCH", 1);
    const std::uint64_t matches = from_environment("LOCKSTOW_MATCHES", 300);
    Counts counts;
    for (std::uint64_t seed = first; seed < first + matches; ++seed) {
        const std::string problem = Soak(seed, counts).play();
        if (problem.empty()) continue;
        BOOST_ERROR("seed " << seed << ": " << problem);
        BOOST_REQUIRE(++counts["failed"] < 10);
    }
    for (const auto& [what, count] : counts) BOOST_TEST_MESSAGE(what << ": " << count);
    if (matches < 300) return;
    for (const std::string_view mishap : enum_names(Mishap{})) BOOST_TEST(counts[std::string(mishap)] > 0U, mishap);
    for (const char* const what : {"capped uplinks", "wobbling displays", "ended by end_frame", "ended in a draw",
                                   "ended by a win", "rematch after the end", "rematch before the end"}) {
        BOOST_TEST(counts[what] > 0U, what);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace lockstow::test
