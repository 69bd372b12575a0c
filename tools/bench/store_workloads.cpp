#include <lockstow/bench/copier.hpp>
#include <lockstow/bench/play.hpp>
#include <lockstow/bench/workload.hpp>
#include <lockstow/sim/core/bulk_table.hpp>
#include <lockstow/sim/rules/detail/state/state.hpp>

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

namespace lockstow::bench {

namespace {

struct Body {
    Vec2 position;
    Vec2 velocity;

    LOCKSTOW_SERIALIZE(position, velocity)
};

void move_bodies(std::span<Body> bodies) {
    for (Body& body : bodies) body.position += body.velocity;
}

Result<Measurement> measure_dense(const Options& options) {
    const std::uint32_t frames = options.scaled(600);
    Store store;
    BulkTable<Body> bodies(store, "bodies");
    keep_a_sessions_history(store);
    bodies.resize(options.scaled(20'000));
    Random random = Random::stream(options.seed, "dense");
    for (Body& body : bodies.edit())
        body.velocity = {random.between(Fixed::from_int(1), Fixed::from_int(2)), Fixed::from_int(-1)};
    store.start();
    const auto all_bytes = [&] {
        return to_bytes({reinterpret_cast<const std::uint8_t*>(bodies.rows().data()), bodies.rows().size_bytes()});
    };
    Copier copier(all_bytes());

    Frame copied;
    Measurement result = best_of_turns(
        frames,
        [&](std::uint32_t count) {
            for (; count > 0; --count) {
                move_bodies(bodies.edit());
                store.end_frame();
                forget_vouched_frames(store);
            }
        },
        [&](std::uint32_t count) {
            for (; count > 0; --count) {
                move_bodies({reinterpret_cast<Body*>(copier.live.data()), bodies.size()});
                copier.save(++copied);
            }
        });
    if (!same_bytes(copier.live, all_bytes())) return Error{"the baseline ended in another state", ErrorCode::mismatch};
    result.figures = {{"baseline_bytes_copied", static_cast<double>(copier.live.size())}};
    return result;
}

struct Soldier {
    Body body{{}, {Fixed::from_int(1), Fixed::from_int(2)}};
    Vec2 goal;
    std::array<std::int32_t, 4> stats{};

    LOCKSTOW_SERIALIZE(body, goal, stats)
};
static_assert(sizeof(Soldier) == 64);

/// A frame in which this share of the rows, drawn anew each time, move.
Result<Measurement> measure_rows_at(std::uint32_t percent, const Options& options) {
    const std::uint32_t rows = options.scaled(10'000);
    Random random = Random::stream(options.seed, "rows");
    std::array<std::vector<std::uint32_t>, 16> movers;
    for (std::vector<std::uint32_t>& keys : movers) {
        for (std::uint32_t key = 0; key < rows; ++key) {
            if (random.chance(percent, 100)) keys.push_back(key);
        }
    }
    Store store;
    Table<std::uint32_t, Soldier> soldiers(store, "soldiers");
    keep_a_sessions_history(store);
    for (std::uint32_t key = 0; key < rows; ++key) soldiers.insert(key);
    store.start();
    const std::vector<Soldier> first(rows);
    Copier copier({reinterpret_cast<const std::uint8_t*>(first.data()), rows * sizeof(Soldier)});
    auto* const plain = reinterpret_cast<Soldier*>(copier.live.data());

    Frame copied;
    const Measurement result = best_of_turns(
        options.scaled(400),
        [&](std::uint32_t count) {
            for (; count > 0; --count) {
                for (const std::uint32_t key : movers[store.frame().value % movers.size()])
                    move_bodies({&soldiers.edit(key).body, 1});
                store.end_frame();
                forget_vouched_frames(store);
            }
        },
        [&](std::uint32_t count) {
            for (; count > 0; --count) {
                for (const std::uint32_t key : movers[copied.value % movers.size()]) move_bodies({&plain[key].body, 1});
                copier.save(++copied);
            }
        });
    for (std::uint32_t key = 0; key < rows; ++key) {
        if (!same_bytes(bytes_of(soldiers[key]), bytes_of(plain[key])))
            return Error{"the baseline ended in another state", ErrorCode::mismatch};
    }
    return result;
}

Result<Measurement> measure_rows(const Options& options) {
    Measurement result;
    double last_percent = 0;
    double last_ratio = 0;
    std::optional<double> even_at;
    for (const std::uint32_t percent : {1U, 10U, 15U, 20U, 25U, 30U, 50U, 100U}) {
        const Result<Measurement> measured = measure_rows_at(percent, options);
        if (!measured) return measured.error();
        if (percent == 25) result = {measured->ns, measured->baseline_ns, result.figures};
        const double ratio = times_the_baseline(*measured);
        result.figures.emplace_back("times_copying_at_" + std::to_string(percent) + "_percent", ratio);
        if (!even_at && ratio >= 1)
            even_at = last_percent + (percent - last_percent) * (1 - last_ratio) / (ratio - last_ratio);
        last_percent = percent;
        last_ratio = ratio;
    }
    result.figures.emplace_back("percent_at_which_copying_wins", even_at.value_or(100));
    return result;
}

/// The rows that make up nearly all of an army, as a user of cereal would keep them.
struct PlainArmy {
    template <class Row>
    using Rows = std::vector<std::pair<std::uint64_t, Row>>;

    Rows<rules::ActorRow> actors;
    Rows<rules::StackRow> stacks;
    Rows<rules::TraitRow> traits;

    LOCKSTOW_SERIALIZE(actors, stacks, traits)
};

template <class Row>
PlainArmy::Rows<Row> plain_rows(const StateImage& state, std::string_view table) {
    PlainArmy::Rows<Row> rows;
    for (const auto& [key, bytes] : state.tables[*state.table_index(table)])
        rows.emplace_back(key, ByteReader(bytes).raw<Row>());
    return rows;
}

template <class Row>
bool same_rows(const PlainArmy::Rows<Row>& a, const PlainArmy::Rows<Row>& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const auto& one, const auto& other) {
        return one.first == other.first && as_text(bytes_of(one.second)) == as_text(bytes_of(other.second));
    });
}

Result<Measurement> measure_snapshot(const Options& options) {
    const Play play(army_size(options.scaled(10'000), options.scaled(200)), options.seed);
    const auto game = play.new_game();
    World& world = game->world();
    for (Frame frame; frame.value < play.frames(); ++frame) game->advance(play.inputs(frame));
    const StateImage state = game->store().image();
    const std::uint32_t rounds = options.scaled(100);

    Bytes buffer(game->store().save_size());
    bool sound = true;
    const auto each = [&](auto work) {
        work();
        return time_ns([&] {
                   for (std::uint32_t round = 0; round < rounds; ++round) work();
               }) /
               rounds;
    };
    const double save_ns = each([&] { sound = sound && world.save(buffer) != 0; });
    const double load_ns = each([&] { sound = sound && world.restore(buffer); });
    const double check_ns = each([&] { sound = sound && world.check_invariants(); });

    const PlainArmy army{plain_rows<rules::ActorRow>(state, "world.actors"),
                         plain_rows<rules::StackRow>(state, "world.stacks"),
                         plain_rows<rules::TraitRow>(state, "world.traits")};
    PlainArmy loaded;
    std::stringstream stream;
    const double baseline_ns = each([&] {
        stream.seekp(0);
        cereal::PortableBinaryOutputArchive{stream}(army);
        stream.seekg(0);
        cereal::PortableBinaryInputArchive{stream}(loaded);
    });
    if (!sound || world.hash() != play.last_hash() || !same_rows(army.actors, loaded.actors) ||
        !same_rows(army.stacks, loaded.stacks) || !same_rows(army.traits, loaded.traits)) {
        return Error{"what was loaded is not what was saved", ErrorCode::mismatch};
    }
    return Measurement{save_ns + load_ns,
                       baseline_ns,
                       {{"save_ns", save_ns},
                        {"load_ns", load_ns},
                        {"check_invariants_ns", check_ns},
                        {"bytes", static_cast<double>(buffer.size())}}};
}

}  // namespace

void add_store_workloads(std::vector<Workload>& all) {
    all.push_back({"rows", "quicker than copying while up to 25% of the rows change", measure_rows});
    all.push_back({"dense", "at most 1.15 times the baseline's time", measure_dense});
    all.push_back({"snapshot", "10 times the baseline", measure_snapshot});
}

}  // namespace lockstow::bench
