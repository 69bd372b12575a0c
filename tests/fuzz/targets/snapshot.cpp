#include "mixed_state.hpp"
#include "worlds.hpp"

#include <lockstow/sim/core/detail/snapshot/snapshot.hpp>
#include <lockstow/sim/core/wire.hpp>

// An input is one byte that picks the state and the packing, and then a snapshot in that packing.

namespace lockstow::fuzz {
namespace {

using detail::SnapshotHeader;

/// The first two leave out the header but for the frame, so that the parts may grow and shrink.
enum class Packing : std::uint8_t { own_schema, given_schema, whole, count };

Bytes unpack_snapshot(Packing packing, ByteSpan input, const Schema& own) {
    ByteReader in(input);
    ByteWriter out;
    SnapshotHeader header;
    if (packing == Packing::whole) {
        header = in.raw<SnapshotHeader>();
        out.raw(header);
        out.bytes(in.rest());
    } else {
        header.frames_run = in.raw<FrameCount>();
        Schema schema = own;
        if (packing == Packing::given_schema) decode(in, schema);
        const ByteSpan rest = in.rest();
        if (check_schema(schema)) {
            for (const TableSchema& table : schema) detail::read_rows(in, table, [](std::uint64_t, ByteSpan) {});
        }
        out.raw(header);
        encode(out, schema);
        header.schema_size = static_cast<std::uint32_t>(out.size() - sizeof header);
        header.tables_size = rest.size() - in.rest().size();
        out.bytes(rest);
    }
    detail::close_snapshot(header, {out.data(), out.size()});
    return to_bytes(out.span());
}

/// As the tools do, without the game.
void read_as_image(ByteSpan snapshot, const StateImage& other) {
    const Result<StateImage> image = StateImage::from_snapshot(snapshot);
    if (!accepted(image)) return;
    const StateImage again = must(StateImage::from_snapshot(image->to_snapshot()), "an image's snapshot reads");
    require(again.tables == image->tables && again.fields == image->fields, "an image stays the same");
    const Naming naming;
    for (const FieldDifference& each : diff_states(*image, other, naming, naming)) {
        require(each.layout || each.a != each.b || each.a.has_value(), "a difference has a side");
    }
}

/// Loads, and checks that a failure leaves state, frame and history alone.
bool load_checked(Store& store, Packing packing, ByteSpan snapshot) {
    const Bytes before = store.save();
    const Frame oldest = store.oldest_frame();
    // Only a whole header has the hash that a load without loss is checked against.
    const bool loaded = accepted(store.load(snapshot, {.allow_loss = packing != Packing::whole}));
    require(loaded || (store.save() == before && store.oldest_frame() == oldest), "a failed load changes nothing");
    require(store.hash() == store.hash_from_scratch(), "the hash is that of the state");
    return loaded;
}

bool load_into_world(Packing packing, ByteSpan input) {
    static const StateImage usual = sample_world()->store().image();
    static const Hash usual_future = [] {
        const auto world = sample_world();
        play_randomly(*world, 2);
        return world->hash();
    }();
    const auto world = sample_world();
    const Bytes snapshot = unpack_snapshot(packing, input, usual.schema);
    if (packing != Packing::own_schema) read_as_image(snapshot, usual);
    if (!load_checked(world->store(), packing, snapshot)) {
        play_randomly(*world, 2);
        require(world->hash() == usual_future, "play goes on as if nothing had been loaded");
        return false;
    }
    for (const ActorId actor : world->actors()) require(!world->save_actor(actor).empty(), "an actor can be saved");
    play_randomly(*world, 8);
    require_sound(*world);
    return true;
}

bool load_into_mixed_state(Packing packing, ByteSpan input) {
    MixedState state;
    state.play_frame();
    const Bytes snapshot = unpack_snapshot(packing, input, state.store().schema());
    if (packing != Packing::own_schema) read_as_image(snapshot, state.store().image());
    const bool loaded = load_checked(state.store(), packing, snapshot);

    const Bytes saved = state.store().save();
    MixedState twin;
    must(twin.store().load(saved), "a state's snapshot loads");
    require(twin.store().save() == saved, "a loaded state is the saved one");
    const Frame frame = state.store().frame();
    require(state.play_frame() == twin.play_frame(), "both go on alike");
    require(state.store().rewind(frame) && state.store().save() == saved, "the frame can be taken back");
    return loaded;
}

bool run_snapshot(ByteSpan input) {
    if (input.empty()) return false;
    const auto packing = static_cast<Packing>(input[0] / 2 % static_cast<int>(Packing::count));
    return (input[0] % 2 == 0 ? load_into_world : load_into_mixed_state)(packing, input.subspan(1));
}

Bytes snapshot_seed(Packing packing, bool mixed, ByteSpan snapshot) {
    const detail::SnapshotParts parts = must(detail::open_snapshot(snapshot), "the snapshot opens");
    ByteWriter out;
    out.raw(static_cast<std::uint8_t>(static_cast<int>(packing) * 2 + (mixed ? 1 : 0)));
    packing == Packing::whole ? out.raw(parts.header) : out.raw(parts.header.frames_run);
    if (packing != Packing::own_schema) out.bytes(parts.schema);
    out.bytes(parts.tables);
    out.bytes(parts.objects);
    return to_bytes(out.span());
}

void add_snapshot_seeds(std::vector<Bytes>& seeds, const Store& store, bool mixed) {
    StateImage renamed = store.image();
    renamed.schema.push_back(renamed.schema.front());
    renamed.schema.back().name = "forgotten";
    renamed.tables.emplace_back();
    for (const Packing packing : {Packing::own_schema, Packing::given_schema, Packing::whole}) {
        const Bytes snapshot = packing == Packing::given_schema ? renamed.to_snapshot() : store.save();
        seeds.push_back(snapshot_seed(packing, mixed, snapshot));
    }
}

std::vector<Bytes> snapshot_seeds() {
    std::vector<Bytes> seeds;
    MixedState state;
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        const auto world = seed % 2 == 0 ? busy_world(rich_content(), 2, seed) : sample_world();
        play_randomly(*world, seed % 2 == 0 ? 150 : static_cast<std::uint32_t>(seed - 1));
        add_snapshot_seeds(seeds, world->store(), false);
        state.play_frame();
        if (seed % 4 == 0) add_snapshot_seeds(seeds, state.store(), true);
    }
    // Objects that are stored as text alone are loaded field by field.
    StateImage as_fields = state.store().image();
    as_fields.object_bytes_known = false;
    seeds.push_back(snapshot_seed(Packing::own_schema, true, as_fields.to_snapshot()));
    // A world of other content is fitted to this content.
    seeds.push_back(snapshot_seed(Packing::given_schema, false, frozen_file("v4/world.snapshot")));
    return seeds;
}

const Target snapshot_target{"snapshot", run_snapshot, snapshot_seeds};

}  // namespace
}  // namespace lockstow::fuzz
