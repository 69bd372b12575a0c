#include <lockstow/bench/copier.hpp>
#include <lockstow/bench/session_ring.hpp>
#include <lockstow/bench/workload.hpp>
#include <lockstow/replay/recorder.hpp>
#include <lockstow/sim/core/cereal_object.hpp>
#include <lockstow/sim/core/struct_object.hpp>

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include <deque>
#include <sstream>

// State held as one attached object, as a fighting game holds it.

namespace lockstow::bench {

namespace {

constexpr std::size_t kilobyte = 1024;
constexpr std::size_t megabyte = kilobyte * kilobyte;

Error ended_apart() { return {"the baseline ended in another state", ErrorCode::mismatch}; }

struct Particle {
    std::int32_t x = 0, y = 0, speed_x = 0, speed_y = 0, health = 0, timer = 0;
    std::uint16_t action = 0, age = 0, flags = 0, owner = 0;

    LOCKSTOW_SERIALIZE(x, y, speed_x, speed_y, health, timer, action, age, flags, owner)
};

/// Changes one particle in 32.
void move_particles(std::span<Particle> particles, std::uint64_t seed, Frame frame) {
    std::uint64_t dice = seed + frame.value;
    for (std::size_t left = particles.size() / 32; left > 0; --left) {
        dice = dice * 6'364'136'223'846'793'005U + 1;
        Particle& particle = particles[static_cast<std::size_t>(((dice >> 32U) * particles.size()) >> 32U)];
        particle.speed_x = static_cast<std::int32_t>((dice >> 20U) % 256);
        particle.x = (particle.x + particle.speed_x) % 100'000;
        ++particle.age;
    }
}

enum class Held : std::uint8_t { as_struct, by_cereal };

/// Its state follows from the frame's number alone, so that a baseline needs no inputs to reach it.
class ParticleGame final : public Game {
public:
    ParticleGame(std::size_t size, Held held, std::uint64_t seed) : seed_(seed) {
        if (size == kilobyte) attach<kilobyte>(held);
        if (size == 64 * kilobyte) attach<64 * kilobyte>(held);
        if (size == megabyte) attach<megabyte>(held);
        keep_a_sessions_history(store());
        store().start();
    }

    [[nodiscard]] GameInfo info() const override { return {"lockstow.bench.particles"}; }
    void step(const Inputs& /*inputs*/) override { move_particles(particles_, seed_, store().frame()); }

    [[nodiscard]] ByteSpan bytes() const {
        return {reinterpret_cast<const std::uint8_t*>(particles_.data()), particles_.size_bytes()};
    }
    void run_frame() {
        advance(std::span<const Input>());
        forget_vouched_frames(store());
    }

private:
    template <std::size_t Size>
    struct alignas(64) State {
        std::array<Particle, Size / sizeof(Particle)> particles;

        LOCKSTOW_SERIALIZE(particles)
    };

    template <std::size_t Size>
    void attach(Held held) {
        const auto state = std::make_shared<State<Size>>();
        held == Held::as_struct ? attach_struct(store(), "state", *state) : attach_object(store(), "state", *state);
        particles_ = state->particles;
        state_ = state;
    }

    std::uint64_t seed_;
    std::shared_ptr<void> state_;
    std::span<Particle> particles_;
};

/// The same game, copied and hashed on every frame that it runs.
struct CopiedParticles {
    CopiedParticles(std::size_t size, std::uint64_t match_seed) : copier(Bytes(size)), seed(match_seed) {}

    void run_frame() {
        move_particles({reinterpret_cast<Particle*>(copier.live.data()), copier.live.size() / sizeof(Particle)}, seed,
                       frame);
        copier.save(++frame);
    }
    void roll_back_and_run(std::uint32_t depth) {
        const Frame end = frame + 1;
        frame = frame - std::min(depth, frame.value);
        copier.load(frame);
        while (frame < end) run_frame();
    }

    Copier copier;
    std::uint64_t seed;
    Frame frame;
};

std::string label_of(std::size_t size, Held held) {
    return (size == megabyte ? "1_MB" : std::to_string(size / kilobyte) + "_KB") +
           (held == Held::as_struct ? "_struct" : "_cereal");
}

using SizedMeasure = Result<Measurement> (*)(std::size_t size, Held held, const Options& options);

/// Gives the times of the largest cereal object, and each case's ratio as a figure.
Result<Measurement> measure_sizes(SizedMeasure measure, std::initializer_list<std::size_t> sizes,
                                  const Options& options) {
    Measurement result;
    for (const std::size_t size : sizes) {
        if (size == megabyte && options.shrink > 1) break;
        for (const Held held : {Held::as_struct, Held::by_cereal}) {
            const Result<Measurement> measured = measure(size, held, options);
            if (!measured) return measured.error();
            result = {measured->ns, measured->baseline_ns, result.figures};
            result.figures.emplace_back("times_copying_" + label_of(size, held), times_the_baseline(*measured));
            for (const auto& [name, value] : measured->figures)
                result.figures.emplace_back(name + "_" + label_of(size, held), value);
        }
    }
    return result;
}

Result<Measurement> measure_frame(std::size_t size, Held held, const Options& options) {
    ParticleGame game(size, held, options.seed);
    CopiedParticles baseline(size, options.seed);
    const Measurement result = best_of_turns(
        options.scaled(static_cast<std::uint32_t>(256 * megabyte / size)),
        [&](std::uint32_t frames) {
            for (; frames > 0; --frames) game.run_frame();
        },
        [&](std::uint32_t frames) {
            for (; frames > 0; --frames) baseline.run_frame();
        });
    if (!same_bytes(game.bytes(), baseline.copier.live)) return ended_apart();
    return result;
}

SessionRing particle_match(const SessionShape& shape, std::size_t size, Held held, const Options& options) {
    return {shape, options.seed, max_frames_run,
            [&] { return std::make_unique<ParticleGame>(size, held, options.seed); }};
}

/// The calls that one session makes of its store, with the cache to itself as on a player's machine.
Result<Measurement> measure_rollback_alone(std::size_t size, Held held, const Options& options) {
    ParticleGame game(size, held, options.seed);
    CopiedParticles baseline(size, options.seed);
    Store& store = game.store();
    const auto back = [&](std::uint32_t frames) { return store.frame() - std::min(frames, store.frame().value); };
    Hash hash = 0;
    const Measurement result = best_of_turns(
        options.scaled(static_cast<std::uint32_t>(48 * megabyte / size)),
        [&](std::uint32_t ticks) {
            for (; ticks > 0; --ticks) {
                const Frame end = store.frame() + 1;
                const Frame first = back(rollback_frames);
                store.rewind(first);
                while (store.frame() < end) game.advance_predicted(std::span<const Input>());
                hash = store.hash_of(first);
                store.forget_before(back(2 * rollback_frames));
            }
        },
        [&](std::uint32_t ticks) {
            for (; ticks > 0; --ticks) baseline.roll_back_and_run(rollback_frames);
        });
    if (hash == 0 || !same_bytes(game.bytes(), baseline.copier.live)) return ended_apart();
    return result;
}

/// Two real sessions whose every guess is wrong. The baseline pays for no session, and replays the same frames.
Result<Measurement> measure_rollback(std::size_t size, Held held, const Options& options) {
    SessionRing ring = particle_match({.prediction_frames = 12,
                                       .delay_frames = 0,
                                       .latency = std::chrono::milliseconds(125),
                                       .frames_between_presses = 1},
                                      size, held, options);
    ring.run(options.shrink > 1 ? 60 : 600);
    std::array<CopiedParticles, 2> peers{{{size, options.seed}, {size, options.seed}}};
    const SessionStats before = ring.first().stats();
    const Frame first = ring.first().frame();
    for (CopiedParticles& peer : peers) {
        while (peer.frame < first) peer.run_frame();
    }
    std::deque<std::uint32_t> depths;
    Measurement result = best_of_turns(
        options.scaled(static_cast<std::uint32_t>(24 * megabyte / size)),
        [&](std::uint32_t ticks) {
            for (; ticks > 0; --ticks) {
                const std::uint64_t replayed = ring.first().stats().rolled_back_frames;
                ring.run(1);
                depths.push_back(static_cast<std::uint32_t>(ring.first().stats().rolled_back_frames - replayed));
            }
        },
        [&](std::uint32_t ticks) {
            for (; ticks > 0; --ticks, depths.pop_front()) {
                for (CopiedParticles& peer : peers) peer.roll_back_and_run(std::min(depths.front(), rollback_frames));
            }
        });
    ring.run(10);
    while (peers[0].frame < ring.first().frame()) peers[0].run_frame();
    if (!same_bytes(static_cast<const ParticleGame&>(ring.first_game()).bytes(), peers[0].copier.live))
        return ended_apart();
    const auto replayed = static_cast<double>(ring.first().stats().rolled_back_frames - before.rolled_back_frames);
    const Result<Measurement> alone = measure_rollback_alone(size, held, options);
    if (!alone) return alone.error();
    return Measurement{result.ns / 2,
                       *result.baseline_ns / 2,
                       {{"frames_replayed", replayed / (ring.first().frame() - first)},
                        {"times_copying_for_a_store_alone", times_the_baseline(*alone)}}};
}

Result<Measurement> measure_history(const Options& options) {
    const std::size_t size = options.shrink > 1 ? kilobyte : megabyte;
    SessionRing ring = particle_match({}, size, Held::as_struct, options);
    const std::uint32_t ticks = options.scaled(3600);
    std::size_t most = 0;
    const double ns = time_ns([&] {
        for (std::uint32_t tick = 0; tick < ticks; ++tick) {
            ring.run(1);
            most = std::max(most, ring.first_game().store().memory_size());
        }
    });
    if (!ring.first().active()) return Error{"the match stopped", ErrorCode::mismatch};
    return Measurement{
        ns / ticks / 2, {}, {{"most_copies_of_the_state", static_cast<double>(most) / static_cast<double>(size)}}};
}

class CountingSink final : public Sink {
public:
    explicit CountingSink(std::size_t& size) : size_(size) {}
    Status write(ByteSpan bytes) override {
        size_ += bytes.size();
        return {};
    }

private:
    std::size_t& size_;
};

Result<Measurement> measure_recording(const Options& options) {
    Measurement result;
    for (const Held held : {Held::as_struct, Held::by_cereal}) {
        const std::size_t size = options.shrink > 1 ? 64 * kilobyte : megabyte;
        ParticleGame game(size, held, options.seed);
        for (std::uint32_t frame = options.scaled(300); frame > 0; --frame) game.run_frame();
        std::size_t written = 0;
        std::optional<Recorder> recorder;
        const double start_ns = time_ns([&] {
            recorder.emplace(std::make_unique<CountingSink>(written), ReplayHeader::of(game, {}), game.store());
        });
        double worst_ns = 0;
        for (std::uint32_t frame = options.scaled(7200); frame > 0; --frame) {
            worst_ns = std::max(worst_ns, time_ns([&] {
                                    game.run_frame();
                                    recorder->record(std::span<const Input>());
                                }));
        }
        if (const Status finished = recorder->finish(); !finished) return finished.error();
        result.ns = std::max(result.ns, worst_ns);
        result.figures.insert(result.figures.end(), {{"worst_frame_ns_" + label_of(size, held), worst_ns},
                                                     {"start_ns_" + label_of(size, held), start_ns},
                                                     {"bytes_" + label_of(size, held), static_cast<double>(written)}});
    }
    return result;
}

struct Squad {
    std::string name;
    std::vector<Particle> members;
    std::vector<std::uint32_t> path;
    std::map<std::uint32_t, std::int32_t> threats;

    LOCKSTOW_SERIALIZE(name, members, path, threats)
};

struct Campaign {
    std::vector<Squad> squads;
    std::map<std::string, std::int64_t> scores;

    LOCKSTOW_SERIALIZE(squads, scores)
};

Campaign made_campaign(const Options& options) {
    Random random = Random::stream(options.seed, "campaign");
    const auto up_to = [&](std::uint32_t most) { return random.between<std::uint32_t>(1, most); };
    Campaign campaign;
    for (std::uint32_t left = options.scaled(200); left > 0; --left) {
        Squad& squad = campaign.squads.emplace_back(Squad{"squad " + std::to_string(up_to(1'000'000))});
        squad.members.resize(up_to(12));
        squad.path.resize(up_to(20));
        for (std::uint32_t threats = up_to(8); threats > 0; --threats) squad.threats[up_to(1000)] = 1;
        campaign.scores[squad.name] = up_to(1000);
    }
    return campaign;
}

/// The baseline saves with cereal's binary archive into a stream that keeps its memory, and hashes that.
Result<Measurement> measure_mixed(const Options& options) {
    struct Stream : std::stringbuf {
        [[nodiscard]] ByteSpan written() const {
            return as_bytes(std::string_view(pbase(), static_cast<std::size_t>(pptr() - pbase())));
        }
    };
    const auto play = [](Campaign& campaign, Frame frame) {
        ++campaign.squads[frame.value % campaign.squads.size()].members[0].x;
    };
    Campaign ours = made_campaign(options);
    Campaign theirs = ours;
    Store store;
    attach_object(store, "campaign", ours);
    keep_a_sessions_history(store);
    store.start();
    std::array<Stream, rollback_frames + 1> ring;
    std::ostream out(nullptr);
    const auto saved_hash = [&](const Campaign& campaign, Frame frame) {
        Stream& stream = ring[frame.value % ring.size()];
        stream.pubseekpos(0, std::ios::out);
        out.rdbuf(&stream);
        cereal::BinaryOutputArchive{out}(campaign);
        return hash_bytes(stream.written());
    };
    Frame frame;
    Hash hash = 0;
    Measurement result = best_of_turns(
        options.scaled(400),
        [&](std::uint32_t frames) {
            for (; frames > 0; --frames) {
                play(ours, store.frame());
                store.end_frame();
                forget_vouched_frames(store);
            }
        },
        [&](std::uint32_t frames) {
            for (; frames > 0; --frames, ++frame) {
                play(theirs, frame);
                hash = saved_hash(theirs, frame);
            }
        });
    if (hash != saved_hash(ours, frame)) return ended_apart();
    result.figures = {{"bytes", static_cast<double>(store.written_bytes(store.frame() - 1))}};
    return result;
}

}  // namespace

void add_object_workloads(std::vector<Workload>& all) {
    all.push_back(
        {"object", "at most 1.15 times the baseline's time, and 1.5 times at 1 KB", [](const Options& options) {
             return measure_sizes(measure_frame, {kilobyte, 64 * kilobyte, megabyte}, options);
         }});
    all.push_back({"object-rollback", "1.4 times the baseline", [](const Options& options) {
                       return measure_sizes(measure_rollback, {64 * kilobyte, megabyte}, options);
                   }});
    all.push_back({"object-mixed", "2 times the baseline", measure_mixed});
    all.push_back({"object-record", "a worst frame of 2 ms", measure_recording});
    all.push_back({"history", "32 copies of the state", measure_history});
}

}  // namespace lockstow::bench
