#include <lockstow/bench/workload.hpp>
#include <lockstow/net/enet/detail/meeting/client.hpp>
#include <lockstow/net/enet/meeting_server.hpp>

#include <sys/resource.h>

#include <atomic>
#include <deque>
#include <thread>

// A meeting server has one thread, and all players share another. Each sends its opponent a packet 60 times a second,
// over loopback. The system stamps each packet as it arrives, so the time that it then lies in the socket is left out.

namespace lockstow::bench {

namespace {

using net::Time;

constexpr Time packet_period{16'667};
/// About that of a sealed frame packet.
constexpr std::size_t sealed_size = 48;

Time thread_time() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + Time(time.tv_nsec / 1000);
}

class ServerThread {
public:
    explicit ServerThread(MeetingServer& server)
        : thread_([this, &server] {
              while (!stopping_) {
                  server.serve(std::chrono::milliseconds(10));
                  if (asked_.exchange(false)) busy_ = thread_time();
              }
          }) {}
    ~ServerThread() {
        stopping_ = true;
        thread_.join();
    }
    ServerThread(const ServerThread&) = delete;
    ServerThread& operator=(const ServerThread&) = delete;

    /// The processor time that it has used.
    Time busy() {
        busy_ = Time::min();
        asked_ = true;
        while (busy_.load() == Time::min()) std::this_thread::yield();
        return busy_;
    }

private:
    std::atomic<bool> stopping_ = false;
    std::atomic<bool> asked_ = false;
    std::atomic<Time> busy_{};
    std::thread thread_;
};

struct RelayedPlayer {
    RelayedPlayer(std::unique_ptr<net::Socket> opened, const net::meeting::Client::Settings& settings)
        : socket(std::move(opened)), client(*socket, identity, settings) {}

    std::unique_ptr<net::Socket> socket;
    net::Identity identity{SeatToken::random()};
    net::meeting::Client client;
    net::Endpoint endpoint = socket->local();
};

enum class Sending : std::uint8_t { nothing, direct, relayed };

struct Crowd {
    net::Network& network = net::system_network();
    Time started = network.now();
    std::deque<RelayedPlayer> players;
    std::vector<Time> delays;

    [[nodiscard]] Time now() const { return network.now() - started; }

    /// The players' turns are spread evenly over each frame.
    void play(std::uint32_t frames, Sending sending) {
        const Time start = now();
        const auto count = static_cast<std::int64_t>(players.size());
        for (std::int64_t turn = 0; turn < count * frames; ++turn) {
            while (now() < start + packet_period * turn / count) std::this_thread::yield();
            take_turn(static_cast<std::size_t>(turn % count), sending);
        }
    }

    void take_turn(std::size_t number, Sending sending) {
        RelayedPlayer& player = players[number];
        player.client.tick(now());
        while (const std::optional<net::Datagram> datagram = player.socket->receive()) {
            const Time arrived = now() - datagram->waited.value_or(Time{});
            ByteSpan packet = datagram->bytes;
            if (datagram->from == player.client.server()) {
                const auto forwarded = player.client.receive(packet, now());
                packet = forwarded ? forwarded->bytes : ByteSpan();
            }
            if (packet.size() == sealed_size) delays.push_back(arrived - Time(ByteReader(packet).raw<Time::rep>()));
        }
        const std::array<Time::rep, sealed_size / sizeof(Time::rep)> packet{now().count()};
        const RelayedPlayer& opponent = players[number ^ 1U];
        if (sending == Sending::direct) player.socket->send(opponent.endpoint, bytes_of(packet), 0);
        if (sending == Sending::relayed) player.client.forward(opponent.identity.id, bytes_of(packet));
    }

    /// The delays of all packets, in order. One that was lost counts as a second late.
    std::vector<Time> measure(std::uint32_t frames, Sending sending) {
        const std::size_t sent = players.size() * frames;
        delays.clear();
        delays.reserve(sent);
        play(frames, sending);
        for (int late = 0; late < 60 && delays.size() < sent; ++late) play(1, Sending::nothing);
        lost = sent - std::min(sent, delays.size());
        delays.resize(sent, std::chrono::seconds(1));
        std::sort(delays.begin(), delays.end());
        return delays;
    }

    std::size_t lost = 0;
};

double percentile_ns(const std::vector<Time>& sorted, std::size_t percent) {
    return 1e3 * static_cast<double>(sorted[sorted.size() * percent / 100].count());
}

Result<Measurement> run_serve(const Options& options) {
    const std::uint32_t matches = options.scaled(500);
    const std::uint32_t frames = options.scaled(300);
    // Each player has a socket, and the usual soft limit is 1,024.
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    // All players have one address.
    const auto server = MeetingServer::listen({.limits = {.matches_for_an_address = matches,
                                                          .peers_at_an_address = 2 * matches,
                                                          .bytes_a_second = 100'000'000,
                                                          .entries_a_second = 100'000}});
    if (!server) return server.error();
    const net::Endpoint address{net::loopback_address, (*server)->port()};
    ServerThread thread(**server);

    Crowd crowd;
    for (std::uint32_t match = 0; match < matches; ++match) {
        const Invitation invitation{{"127.0.0.1", address.port}};
        for (const bool hosts : {true, false}) {
            auto socket = crowd.network.open({net::loopback_address, 0});
            if (!socket) return socket.error();
            crowd.players.emplace_back(std::move(*socket), net::meeting::Client::Settings{invitation, address, hosts});
        }
    }
    const auto is_in = [](const RelayedPlayer& player) { return player.client.admitted(); };
    while (!std::all_of(crowd.players.begin(), crowd.players.end(), is_in)) {
        if (crowd.now() > std::chrono::minutes(1)) return Error{"not every player got in", ErrorCode::network};
        crowd.play(1, Sending::nothing);
    }

    const std::vector<Time> direct = crowd.measure(frames / 4, Sending::direct);
    const Time busy_before = thread.busy();
    const Time start = crowd.now();
    const std::vector<Time> relayed = crowd.measure(frames, Sending::relayed);
    const std::chrono::duration<double> elapsed = crowd.now() - start;
    if (crowd.lost == relayed.size()) return Error{"no packet was forwarded", ErrorCode::mismatch};
    return Measurement{percentile_ns(relayed, 99) - percentile_ns(direct, 50),
                       std::nullopt,
                       {{"matches", matches},
                        {"packets_a_second", static_cast<double>(relayed.size()) / elapsed.count()},
                        {"packets_lost", static_cast<double>(crowd.lost)},
                        {"median_added_us", (percentile_ns(relayed, 50) - percentile_ns(direct, 50)) / 1e3},
                        {"server_core_percent", 100 * (thread.busy() - busy_before) / elapsed}}};
}

}  // namespace

void add_serve_workload(std::vector<Workload>& all) {
    all.push_back({"serve", "500 relayed matches on one core, adding under 1 ms at the 99th percentile", run_serve});
}

}  // namespace lockstow::bench
