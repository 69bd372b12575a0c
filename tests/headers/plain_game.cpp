#include <public_headers.hpp>

#include <cstdio>

#if defined(__cpp_exceptions) || defined(__cpp_rtti)
#error this file is to be compiled without exceptions and RTTI
#endif

namespace {

using namespace lockstow;

struct Score {
    std::uint32_t coins = 0;

    LOCKSTOW_SERIALIZE(coins)
};

struct PlainGame final : Game {
    explicit PlainGame(const MatchSetup& setup) : world(store(), *Content::parse(setup.content), {setup.players}) {
        hero = world.apply(Spawn{id_of<KindId>("hero")}).actor;
    }
    [[nodiscard]] GameInfo info() const override { return {.id = "plain"}; }
    void step(const Inputs& inputs) override {
        world.advance();
        for (const auto& [player, count] : inputs.as<std::uint8_t>()) {
            world.apply(Give{hero, id_of<ItemId>("coin"), count});
        }
        for (const Event& event : world.events()) {
            if (event.kind == EventKind::count_changed) score.edit().coins = event.count;
        }
    }

    World world;
    Single<Score> score{store(), "score"};
    ActorId hero;
};

constexpr std::uint32_t frames = 60;

Status play_and_verify() {
    if (Status same = check_platform(); !same) return same;
    // The library throws and catches inside this call.
    if (Content::parse("[item")) return Error{"bad content was accepted"};

    const MatchSetup setup{2, 1, "[item.coin]\nmax_stack = 999\n[container.bag]\n[actor.hero]\ncontainers = ['bag']"};
    const auto a = make_game<PlainGame>(setup);
    const auto b = make_game<PlainGame>(setup);
    SimNetwork network(1, {.latency = std::chrono::milliseconds(30)});
    const SessionSettings settings{.end_frame = Frame{frames}, .report_folder = ""};
    Bytes recording;
    Session host(**a, setup, network.add_peer(), settings);
    Session guest(**b, setup, network.add_peer(), settings);
    host.record(memory_sink(recording));
    for (int tick = 0; tick < 1000 && (host.active() || guest.active()); ++tick) {
        for (Session* session : {&host, &guest}) {
            session->hold(0, bytes_of(std::uint8_t{1}));
            session->update(network.now());
        }
        network.advance(std::chrono::milliseconds(16));
    }
    if (Status left = host.leave(); !left) return left;
    if (host.confirmed_hash() != guest.confirmed_hash() || (*b)->score->coins < frames)
        return Error{"the match went wrong"};

    const Result<Replay> replay = Replay::from_bytes(recording);
    if (!replay) return replay.error();
    const Result<Verdict> verdict = verify(*replay, Engine{factory_of<PlainGame>()});
    if (!verdict) return verdict.error();
    if (!verdict->ok() || verdict->frames != frames) return Error{"the recording does not verify: " + verdict->finding};
    return {};
}

}  // namespace

int main() {
    const Status status = play_and_verify();
    std::puts(status ? "ok" : status.error().message.c_str());
    return status ? 0 : 1;
}
