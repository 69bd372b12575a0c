// Times a frame of two peers of chase. FrameBench.cs plays the same match in C#, and compares.
// For each line of input it plays some rounds, and prints the processor time of the best and where the match stands.

#include "../../tools/examples/tutorial/chase/peer.hpp"

#include <lockstow/net/sim_network.hpp>

#include <ctime>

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
    std::size_t heard = 0;
    const auto time_round = [&] {
        const std::clock_t start = std::clock();
        for (int frame = 0; frame < frames; ++frame) {
            network.advance(16'667us);
            const Stick stick{.x = static_cast<std::int8_t>(frame / 8 % 2 == 0 ? 1 : -1)};
            for (Session* const peer : {&host, &guest}) {
                if (!peer->players().empty()) peer->hold(0, bytes_of(stick));
                peer->update(network.now());
                heard += peer->notices().size() + peer->events().size();
            }
        }
        return (std::clock() - start) * (std::int64_t{1'000'000'000} / CLOCKS_PER_SEC);
    };
    for (std::string line; std::getline(std::cin, line);) {
        std::int64_t best = INT64_MAX;
        for (int round = 0; round < rounds; ++round) best = std::min<std::int64_t>(best, time_round());
        std::cout << best << ' ' << host.confirmed_frame().value << ' ' << host.confirmed_hash() << ' ' << heard
                  << std::endl;
    }
}
