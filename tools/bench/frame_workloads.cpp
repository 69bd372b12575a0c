#include <lockstow/bench/copier.hpp>
#include <lockstow/bench/play.hpp>
#include <lockstow/bench/workload.hpp>
#include <lockstow/sim/core/detail/journal/store_access.hpp>
#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>

namespace lockstow::bench {

namespace {

constexpr std::uint32_t army_actors = 10'000;
constexpr std::uint32_t large_army_actors = 100'000;

enum class Rollback : std::uint8_t { never, every_frame };

/// The time of a frame, with its rollback, after a tenth of the play has warmed things up.
double time_frames(const Play& play, RulesGame& game, Rollback rollback, Copier* copier) {
    Store& store = game.store();
    const auto run_until = [&](Frame end) {
        for (Frame frame = store.frame(); frame < end; ++frame) {
            if (rollback == Rollback::every_frame && frame.value >= rollback_frames) {
                store.rewind(frame - rollback_frames);
                if (copier != nullptr) copier->load(store.frame());
            }
            while (store.frame() <= frame) {
                game.advance(play.inputs(store.frame()));
                if (copier != nullptr) copier->save(store.frame());
            }
        }
    };
    const Frame warm{play.frames() / 10};
    run_until(warm);
    return time_ns([&] { run_until(Frame{play.frames()}); }) / (play.frames() - warm.value);
}

Result<Measurement> measure_play(const Play& play, Rollback rollback) {
    const auto game = play.new_game();
    Measurement result{time_frames(play, *game, rollback, nullptr)};
    if (game->store().hash() != play.last_hash()) return Error{"the play ended in another state", ErrorCode::mismatch};
    result.figures = {
        {"percent_succeeded", play.percent_succeeded()},
        {"stacks_per_actor", play.stacks_per_actor()},
        {"bytes_per_actor", static_cast<double>(game->store().memory_size()) / game->world().actor_count()}};
    return result;
}

/// The baseline's time for a frame, and the bytes that it copies.
Result<Measurement> measure_copying(const Play& play, Rollback rollback, std::uint32_t window) {
    const auto game = play.new_game();
    // Just the rows and their keys: no schema, no spare capacity and no indexes.
    Copier copier(detail::open_snapshot(game->store().save())->tables, window);
    detail::StoreAccess::stop_hashing(game->store());
    const double ns = time_frames(play, *game, rollback, &copier);
    if (game->store().hash_from_scratch() != play.last_hash())
        return Error{"the baseline ended in another state", ErrorCode::mismatch};
    return Measurement{ns, {}, {{"baseline_bytes_copied", static_cast<double>(copier.live.size())}}};
}

Result<Measurement> measure_once_against_copying(const Play& play, Rollback rollback) {
    Result<Measurement> result = measure_play(play, rollback);
    if (!result) return result;
    const Result<Measurement> baseline = measure_copying(play, rollback, rollback_frames);
    if (!baseline) return baseline.error();
    result->baseline_ns = baseline->ns;
    result->figures.back() = baseline->figures.back();
    return result;
}

/// Each side's best of five turns, since a shared machine only ever adds time.
Result<Measurement> measure_against_copying(const Play& play, Rollback rollback) {
    Result<Measurement> best = measure_once_against_copying(play, rollback);
    for (int turn = 1; best && turn < 5; ++turn) {
        const Result<Measurement> next = measure_once_against_copying(play, rollback);
        if (!next) return next.error();
        best->ns = std::min(best->ns, next->ns);
        best->baseline_ns = std::min(best->baseline_ns, next->baseline_ns);
    }
    if (!best || rollback == Rollback::every_frame) return best;
    // One copy stays in the cache, which is quicker but leaves no window to roll back in.
    const Result<Measurement> one_copy = measure_copying(play, rollback, 0);
    if (!one_copy) return one_copy.error();
    best->figures.emplace_back("baseline_with_one_copy_ns", one_copy->ns);
    return best;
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
    all.push_back({"army", "20 times the baseline", [](const Options& options) {
                       return measure_against_copying(
                           Play(army_size(options.scaled(army_actors), options.scaled(2000)), options.seed),
                           Rollback::never);
                   }});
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
