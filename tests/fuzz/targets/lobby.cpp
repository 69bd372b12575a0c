#include "forgery.hpp"
#include "target.hpp"

#include <lockstow/net/lobby.hpp>

#include <net/session/tally.hpp>

#include <set>

// An input is forgeries, to be sent while a lobby fills, chats, changes its setup, and starts a match.

namespace lockstow::fuzz {
namespace {

using namespace std::chrono_literals;

/// A packet's tag, and which message follows it.
std::uint32_t lobby_kind_of(ByteSpan packet) { return ByteReader(packet).raw<std::uint16_t>(); }

class ForgedLobby {
public:
    /// Machine 0 hosts, 1 plays, 2 comes late to watch, and the last never joins.
    static constexpr std::uint8_t outsider = 3;
    static constexpr std::uint8_t steps = 24;

    explicit ForgedLobby(std::vector<Forgery> forgeries)
        : network(std::move(forgeries), outsider + 1, steps, lobby_kind_of) {}

    /// Gives whether the match got under way, as the guest sees it.
    bool run() {
        network.run([&](std::uint8_t step) {
            direct(step);
            for (Machine& machine : machines_) machine.update(network.now());
            machines_[0].check_hosting();
        });
        const std::optional<Session>& session = machines_[1].session;
        return session && session->confirmed_frame() > Frame{};
    }

    ForgedNetwork network;

private:
    struct Machine {
        void update(std::chrono::microseconds now) {
            if (!lobby) return;
            lobby->update(now);
            require(lobby->active() || !lobby->reason().message.empty(), "an end has a reason");
            require((lobby->self() != nullptr) == (lobby->state() == LobbyState::open), "an open lobby lists oneself");
            require(lobby->peers().size() <= max_lobby_peers, "the list is in bounds");
            if (std::optional<LobbyMatch> match = session ? std::nullopt : lobby->take_match()) {
                require(match->seat_owners().size() == match->setup().players, "each seat has an owner or none");
                game = std::make_unique<test::Tally>(test::Tally::setup(match->setup().players, InputStyle::held));
                game->about.frames_per_second = 10;
                session = match->play(*game, {.history_frames = 64, .report_folder = ""});
            }
            if (session) session->update(now);
        }

        void check_hosting() const {
            require(lobby->state() == LobbyState::open, "no packet closes the host's lobby");
            std::set<Player> taken;
            for (const LobbyPeer& peer : lobby->peers()) {
                for (const Player seat : peer.seats) require(taken.insert(seat).second, "a seat has one owner");
            }
        }

        std::optional<Lobby> lobby;
        std::unique_ptr<test::Tally> game;
        std::optional<Session> session;
    };

    /// A forgery may have made any of these calls fail.
    void direct(std::uint8_t step) {
        MatchSetup setup = test::Tally::setup(2, InputStyle::held);
        for (std::uint8_t index = 0; index < outsider; ++index) {
            if (step != (index == 2 ? 12 : 0)) continue;
            machines_[index].lobby.emplace(network.wire(index), index == 0 ? setup : MatchSetup{},
                                           LobbySettings{.name = "peer", .drop_after = 1s});
        }
        Lobby& host = *machines_[0].lobby;
        Lobby& guest = *machines_[1].lobby;
        // Content of this length goes in parts.
        setup.content.resize(2 * default_packet_size, ' ');
        if (step == 3) accepted(guest.choose_seats({Player{0}}));
        if (step == 4) accepted(guest.send(as_bytes("hello")));
        if (step == 4) accepted(guest.set_choice(as_bytes("knight")));
        if (step == 5) accepted(host.set_setup(setup));
        if (step == 7) accepted(host.set_ready(true));
        if (step == 7) accepted(guest.set_ready(true));
        if (step == 9) accepted(host.start());
        if (step == 18) machines_[2].session.reset();
        if (step == 20) machines_[2].lobby->leave();
        if (step == 21) guest.rejoin();
    }

    std::array<Machine, outsider> machines_;
};

bool run_lobby(ByteSpan input) { return ForgedLobby(read_forgeries(input)).run(); }

/// The first packet of each kind between two machines, in its own place, and from the outsider at the end.
std::vector<Bytes> lobby_seeds() {
    ForgedLobby lobby({});
    std::vector<Forgery> traffic;
    lobby.network.honest_traffic = &traffic;
    lobby.run();
    std::vector<Bytes> seeds;
    std::set<std::tuple<int, int, std::uint32_t>> seen;
    for (const Forgery& sent : traffic) {
        if (!seen.emplace(sent.from, sent.to, lobby_kind_of(sent.packet)).second) continue;
        ByteWriter out;
        write_forgery(out, sent);
        write_forgery(out, {ForgedLobby::steps - 4, ForgedLobby::outsider, sent.to, false, sent.packet});
        seeds.push_back(to_bytes(out.span()));
    }
    return seeds;
}

const Target lobby_target{"lobby", run_lobby, lobby_seeds};

}  // namespace
}  // namespace lockstow::fuzz
