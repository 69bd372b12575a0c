// Times a frame of two peers of chase. FrameBench.cs plays the same match in C#, and compares.

#include "../../tools/examples/tutorial/chase/peer.hpp"

#include <lockstow/net/sim_network.hpp>

using namespace std::chrono_literals;

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    const int rounds = std::stoi(argv[1]);
    const int frames = std::stoi(argv[2]);
    SimNetwork network(1, {.latency = 50ms});
    const MatchSetup setup{.players = 2, .seed = 7};
    const auto one = or_exit(make_game<Chase>(setup));
    const auto other = or_exit(make_game<Chase>(setup));
    Session host(*one, setup, network.add_peer());
    Session guest(*other, setup, network.add_peer());
    auto best = std::chrono::nanoseconds::max();
    std::size_t heard = 0;
    for (int round = 0; round < rounds; ++round) {
        const auto start = std::chrono::steady_clock::now();
        for (int frame = 0; frame < frames; ++frame) {
            network.advance(16'667us);
            const Stick stick{.x = static_cast<std::int8_t>(frame / 8 % 2 == 0 ? 1 : -1)};
            for (Session* const peer : {&host, &guest}) {
                if (!peer->players().empty()) peer->hold(0, bytes_of(stick));
                peer->update(network.now());
                heard += peer->notices().size() + peer->events().size();
            }
        }
        best = std::min<std::chrono::nanoseconds>(best, (std::chrono::steady_clock::now() - start) / frames);
    }
    std::cout << best.count() << ' ' << host.confirmed_frame().value << ' ' << host.confirmed_hash() << ' ' << heard
              << '\n';
}
