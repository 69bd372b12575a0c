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
    const std::uint32_t frames = options.scaled(5000);
    Store store;
    BulkTable<Body> bodies(store, "bodies");
    store.keep_history(rollback_frames);
    bodies.resize(options.scaled(20'000));
    Random random = Random::stream(options.seed, "dense");
    for (Body& body : bodies.edit())
        body.velocity = {random.between(Fixed::from_int(1), Fixed::from_int(2)), Fixed::from_int(-1)};
    store.start();
    const auto all_bytes = [&] {
        return to_bytes({reinterpret_cast<const std::uint8_t*>(bodies.rows().data()), bodies.rows().size_bytes()});
    };
    Copier copier(all_bytes());

    Measurement result{0, 0, {{"baseline_bytes_copied", static_cast<double>(copier.live.size())}}};
    const auto run = [&](std::uint32_t count) {
        const Frame first = store.frame();
        result.ns = time_ns([&] {
                        for (std::uint32_t i = 0; i < count; ++i) {
                            move_bodies(bodies.edit());
                            store.end_frame();
                        }
                    }) /
                    count;
        result.baseline_ns = time_ns([&] {
                                 for (std::uint32_t i = 0; i < count; ++i) {
                                     move_bodies({reinterpret_cast<Body*>(copier.live.data()), bodies.size()});
                                     copier.save(first + i);
                                 }
                             }) /
                             count;
    };
    run(4 * rollback_frames);
    run(frames);
    if (!same_bytes(copier.live, all_bytes())) return Error{"the baseline ended in another state", ErrorCode::mismatch};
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
    all.push_back({"dense", "at most 1.15 times the baseline's time", measure_dense});
    all.push_back({"snapshot", "10 times the baseline", measure_snapshot});
}

}  // namespace lockstow::bench
