#include <lockstow/bench/copier.hpp>
#include <lockstow/bench/play.hpp>
#include <lockstow/bench/workload.hpp>
#include <lockstow/sim/core/detail/journal/store_access.hpp>

#include <fmt/format.h>

#include <chrono>

namespace lockstow::bench {

namespace {

constexpr std::uint32_t army_actors = 10'000;
constexpr std::uint32_t large_army_actors = 100'000;

enum class Rollback : std::uint8_t { never, every_frame };

/// The time of a frame, with its rollback, after a tenth of the play has warmed things up.
template <class Rewind, class Save>
double time_frames(const Play& play, RulesGame& game, Rollback rollback, Rewind rewind, Save save) {
    Store& store = game.store();
    const auto run_until = [&](Frame end) {
        for (Frame frame = store.frame(); frame < end; ++frame) {
            if (rollback == Rollback::every_frame && frame.value >= rollback_frames) rewind(frame - rollback_frames);
            while (store.frame() <= frame) {
                game.advance(play.inputs(store.frame()));
                save(store.frame());
            }
        }
    };
    const Frame warm{play.frames() / 10};
    run_until(warm);
    return time_ns([&] { run_until(Frame{play.frames()}); }) / (play.frames() - warm.value);
}

Result<Measurement> measure_play(const Play& play, Rollback rollback) {
    const auto game = play.new_game();
    Measurement result{time_frames(
        play, *game, rollback, [&](Frame to) { game->store().rewind(to); }, [](Frame /*next*/) {})};
    if (game->store().hash() != play.last_hash()) return Error{"the play ended in another state", ErrorCode::mismatch};
    result.figures = {
        {"percent_succeeded", play.percent_succeeded()},
        {"stacks_per_actor", play.stacks_per_actor()},
        {"bytes_per_actor", static_cast<double>(game->store().memory_size()) / game->world().actor_count()}};
    return result;
}

/// Just the hashed rows, each with a key of four bytes: no names, no spare capacity and no indexes.
Bytes live_state(const Store& store) {
    const StateImage state = store.image();
    ByteWriter out;
    for (std::size_t table = 0; table < state.tables.size(); ++table) {
        if (state.schema[table].role != TableRole::state) continue;
        for (const auto& [key, row] : state.tables[table]) {
            out.raw(static_cast<std::uint32_t>(key));
            out.bytes(row);
        }
    }
    return to_bytes(out.span());
}

/// What rewinding the journal adds to a frame.
double time_rewinding(const Play& play) {
    const auto game = play.new_game();
    detail::StoreAccess::stop_hashing(game->store());
    std::chrono::duration<double, std::nano> total{};
    const auto rewind = [&](Frame to) {
        const auto start = std::chrono::steady_clock::now();
        game->store().rewind(to);
        total += std::chrono::steady_clock::now() - start;
    };
    time_frames(play, *game, Rollback::every_frame, rewind, [](Frame /*next*/) {});
    return total.count() / play.frames();
}

/// What the baseline does with the state after each frame.
enum class Baseline : std::uint8_t { copies_and_hashes, only_hashes };

/// The baseline's time for a frame, and the size of its state.
Result<Measurement> measure_baseline(const Play& play, Rollback rollback, Baseline baseline) {
    const auto game = play.new_game();
    Copier copier(live_state(game->store()));
    detail::StoreAccess::stop_hashing(game->store());
    const auto rewind = [&](Frame to) {
        game->store().rewind(to);
        copier.load(to);
    };
    const auto save = [&](Frame next) {
        if (baseline == Baseline::copies_and_hashes) return copier.save(next);
        copier.hash = hash_bytes(copier.live);
    };
    const double ns = time_frames(play, *game, rollback, rewind, save);
    if (game->store().hash_from_scratch() != play.last_hash())
        return Error{"the baseline ended in another state", ErrorCode::mismatch};
    return Measurement{ns, {}, {{"baseline_bytes_copied", static_cast<double>(copier.live.size())}}};
}

/// Each side's best of five turns, since a shared machine only ever adds time.
Result<Measurement> measure_against_copying(const Play& play, Rollback rollback) {
    constexpr double never = std::numeric_limits<double>::infinity();
    Measurement best{never, never};
    double rewinding_ns = rollback == Rollback::every_frame ? never : 0;
    for (int turn = 0; turn < 5; ++turn) {
        const Result<Measurement> ours = measure_play(play, rollback);
        if (!ours) return ours.error();
        const Result<Measurement> baseline = measure_baseline(play, rollback, Baseline::copies_and_hashes);
        if (!baseline) return baseline.error();
        best = {std::min(best.ns, ours->ns), std::min(*best.baseline_ns, baseline->ns), ours->figures};
        best.figures.back() = baseline->figures.back();
        if (rollback == Rollback::every_frame) rewinding_ns = std::min(rewinding_ns, time_rewinding(play));
    }
    // The rules need their journal rewound here, but a game that copies its state back has none to rewind.
    *best.baseline_ns -= rewinding_ns;
    return best;
}

Result<Measurement> measure_army(const Options& options) {
    const Play play(army_size(options.scaled(army_actors), options.scaled(2000)), options.seed);
    Result<Measurement> result = measure_against_copying(play, Rollback::never);
    if (!result) return result;
    // A game that never rolls back needs no copy.
    const Result<Measurement> hashing = measure_baseline(play, Rollback::never, Baseline::only_hashes);
    if (!hashing) return hashing.error();
    result->figures.emplace_back("baseline_that_only_hashes_ns", hashing->ns);
    return result;
}

/// The gain over copying, as more and more of a world is busy. The time shown is that of the first case.
Result<Measurement> measure_busy_worlds(const Options& options) {
    constexpr std::array<std::pair<std::uint32_t, std::int32_t>, 5> cases{
        {{army_actors, 1000}, {1000, 10}, {1000, 100}, {1000, 1000}, {100, 100}}};
    Measurement result;
    for (const auto& [actors, commands] : cases) {
        const Play play(
            {options.scaled(actors), 8, options.scaled(100'000 / static_cast<std::uint32_t>(commands) + 100),
             Fixed::from_int(commands)},
            options.seed);
        const Result<Measurement> measured = measure_against_copying(play, Rollback::never);
        if (!measured) return measured.error();
        if (result.figures.empty()) result = {measured->ns, measured->baseline_ns};
        result.figures.emplace_back(fmt::format("speedup_with_{}_actors_and_{}_commands", actors, commands),
                                    1 / times_the_baseline(*measured));
    }
    return result;
}

/// The large world's time, and its ratio to the small one's.
Result<Measurement> measure_growth(const Play::Size& small, std::uint32_t large_actors, const Options& options) {
    Play::Size large = small;
    large.actors = large_actors;
    const auto before = measure_play(Play(small, options.seed), Rollback::never);
    if (!before) return before.error();
    auto result = measure_play(Play(large, options.seed), Rollback::never);
    if (!result) return result;
    result->figures.emplace_back("small_world_ns", before->ns);
    result->figures.emplace_back("times_small_world", result->ns / std::max(before->ns, 1e-3));
    return result;
}

}  // namespace

void add_frame_workloads(std::vector<Workload>& all) {
    all.push_back({"army", "20 times the baseline", measure_army});
    all.push_back({"army-busy", "", measure_busy_worlds});
    all.push_back({"army-rollback", "20 times the baseline", [](const Options& options) {
                       return measure_against_copying(
                           Play(army_size(options.scaled(army_actors), options.scaled(400)), options.seed),
                           Rollback::every_frame);
                   }});
    all.push_back(
        {"army-100k", "at most 3 times the small world, and 1,500 bytes an actor", [](const Options& options) {
             return measure_growth(army_size(options.scaled(army_actors), options.scaled(2000)),
                                   options.scaled(large_army_actors), options);
         }});
    all.push_back({"idle", "at most twice the small world", [](const Options& options) {
                       return measure_growth({2, 1, options.scaled(3'000'000), Fixed{}},
                                             options.scaled(large_army_actors), options);
                   }});
    all.push_back({"duel", "twice the baseline", [](const Options& options) {
                       return measure_against_copying(
                           Play({2, 2, options.scaled(300'000), Fixed::from_ratio(1, 10)}, options.seed),
                           Rollback::every_frame);
                   }});
}

}  // namespace lockstow::bench
