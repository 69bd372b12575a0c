#include "forgery.hpp"
#include "target.hpp"

#include <lockstow/net/detail/messages.hpp>
#include <lockstow/net/session.hpp>

#include <net/session/tally.hpp>

#include <deque>
#include <set>

// An input is one byte that picks the course of a short match, and then forgeries to be sent during it.

namespace lockstow::fuzz {
namespace {

using namespace std::chrono_literals;

constexpr std::uint8_t through_relay = 1;
constexpr std::uint8_t with_held_input = 2;
constexpr std::uint8_t with_desync = 4;
constexpr std::uint8_t losing_host = 8;
/// Then a roster goes in parts, and a snapshot in a stream.
constexpr std::uint8_t with_long_messages = 16;

// Machines 0 and 1 start the match, and 2 joins it late.
constexpr std::uint8_t spectator = 3;
constexpr std::uint8_t stranger = 4;
constexpr std::uint8_t machine_count = 5;
constexpr std::uint8_t step_count = 48;

std::uint32_t kind_of(ByteSpan packet) { return packet.empty() ? 0 : std::min(packet[0], net::frame_tag); }

class ForgedMatch {
public:
    ForgedMatch(std::uint8_t course, std::vector<Forgery> forgeries)
        : network(std::move(forgeries), machine_count, step_count, kind_of), course_(course) {
        if (has(with_long_messages)) network.max_packet_size = min_packet_size;
        for (std::uint8_t index = 0; index < machine_count; ++index) machines_.emplace_back(*this, index);
    }

    void run() {
        SetupQuery query(network.wire(stranger));
        network.run([&](std::uint8_t step) {
            step_ = step;
            direct();
            for (Machine& machine : machines_) machine.update();
            if (step == 4 || step == 8) query.poll(network.now());
        });
        for (Machine& machine : machines_) machine.check_end();
    }

    /// Whether the match went its course, as the second player sees it.
    [[nodiscard]] bool went_well() const {
        const Machine& witness = machines_[1];
        const bool stranded = has(through_relay) && has(losing_host);
        return witness.session->state() == (stranded ? SessionState::cut_off : SessionState::playing) &&
               witness.session->confirmed_frame().value > 10 && (has(with_desync) || !witness.saw_desync);
    }
    /// Whether no forger has ever been a member, nor has asked to be one.
    [[nodiscard]] bool only_outsiders_forge() const {
        return std::all_of(network.forgeries().begin(), network.forgeries().end(), [](const Forgery& forgery) {
            const std::optional<net::Message> message = net::read_message(forgery.packet);
            const auto* const hello = message ? std::get_if<net::Hello>(&*message) : nullptr;
            // A greeting may also come in parts.
            if (kind_of(forgery.packet) == net::part_tag) return false;
            return forgery.from >= spectator && (hello == nullptr || hello->seats == 0);
        });
    }

    ForgedNetwork network;

private:
    struct Machine {
        Machine(ForgedMatch& owner, std::uint8_t number) : match(owner), index(number) {}

        void start() {
            const MatchSetup setup =
                test::Tally::setup(3, match.has(with_held_input) ? InputStyle::held : InputStyle::commands);
            game = std::make_unique<test::Tally>(setup);
            game->about.frames_per_second = 10;
            if (index == 1 && match.has(with_desync)) game->fault = Frame{14};
            // A late comer in another state needs a snapshot.
            if (index >= 2) game->scores.edit(Player{0}).gold = 1;
            game->weigh_down(match.has(with_long_messages) ? 5000 : 0);
            SessionSettings settings{.history_frames = 64, .drop_after = 600ms, .report_folder = ""};
            settings.local_players = index == spectator ? 0 : 1;
            settings.policy = {match.has(through_relay) ? Links::relay : Links::direct, OnDesync::resynchronise};
            settings.players_to_start = 2;
            settings.on_confirmed = [this](const ConfirmedFrame& done) {
                require(done.frame + 1 == session->confirmed_frame(), "frames are confirmed in order");
            };
            session.emplace(*game, setup, match.network.wire(index), settings);
        }

        void update() {
            if (!session) return;
            const std::array<std::uint8_t, 4> input{static_cast<std::uint8_t>(match.step_ / 3), index};
            if (!session->hold(0, input) && match.step_ % 3 == 0) static_cast<void>(session->submit(0, input));
            session->update(match.network.now());
            require(session->confirmed_frame() <= session->frame(), "no frame is confirmed before it has run");
            for (const Notice& notice : session->notices()) {
                require(!to_string(notice).empty(), "a notice prints");
                saw_desync |= std::holds_alternative<Desync>(notice);
            }
        }

        void check_end() {
            if (!session) return;
            require(game->store().hash() == game->store().hash_from_scratch(), "the hash is that of the state");
            require(session->state() != SessionState::cut_off || !session->reason().empty(),
                    "being cut off has a reason");
            static_cast<void>(session->sent_commands());
            static_cast<void>(session->links());
            const Download download = session->download().value_or(Download{});
            require(download.received_bytes <= download.total_bytes, "no more has come than there is");
        }

        ForgedMatch& match;
        std::uint8_t index;
        std::unique_ptr<test::Tally> game;
        std::optional<Session> session;
        bool saw_desync = false;
    };

    [[nodiscard]] bool has(std::uint8_t feature) const { return (course_ & feature) != 0; }

    void direct() {
        if (step_ <= 1) machines_[step_].start();
        if (step_ == 7) machines_[2].start();
        if (step_ == 7) machines_[spectator].start();
        if (step_ == 28 || step_ == 31) machines_[1].session->set_paused(step_ == 28);
        if (step_ == 33 && has(losing_host)) machines_[0].session.reset();
        if (step_ == 38 && !has(losing_host)) must(machines_[2].session->leave(), "a player can leave");
        if (step_ == 42) machines_[2].session->rejoin();
    }

    std::uint8_t course_;
    std::deque<Machine> machines_;
    std::uint8_t step_ = 0;
};

bool run_packets(ByteSpan input) {
    if (input.empty()) return false;
    ForgedMatch match(input[0], read_forgeries(input.subspan(1)));
    match.run();
    require(match.went_well() || !match.only_outsiders_forge(), "an outsider cannot spoil a match");
    return match.went_well();
}

/// For each course, the first packet of each kind between two machines, in its own place and from the stranger.
std::vector<Bytes> packets_seeds() {
    std::vector<Bytes> seeds;
    for (const int course : {+with_desync, with_held_input | losing_host, with_held_input | through_relay,
                             with_long_messages | with_desync}) {
        std::vector<Forgery> traffic;
        ForgedMatch match(static_cast<std::uint8_t>(course), {});
        match.network.honest_traffic = &traffic;
        match.run();
        std::set<std::array<std::size_t, 4>> seen;
        for (Forgery& forgery : traffic) {
            const std::size_t rough_size = std::bit_ceil(forgery.packet.size() / 8);
            if (!seen.insert({forgery.from, forgery.to, kind_of(forgery.packet), rough_size}).second) continue;
            for (const std::uint8_t from : {forgery.from, stranger}) {
                ByteWriter out;
                out.raw(static_cast<std::uint8_t>(course));
                forgery.from = from;
                if (from != stranger || kind_of(forgery.packet) != 0) write_forgery(out, forgery);
                seeds.push_back(to_bytes(out.span()));
            }
        }
    }
    return seeds;
}

const Target packets_target{"packets", run_packets, packets_seeds};

}  // namespace
}  // namespace lockstow::fuzz
