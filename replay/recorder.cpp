#include <lockstow/replay/detail/format/recent.hpp>
#include <lockstow/replay/detail/format/writer.hpp>
#include <lockstow/replay/recorder.hpp>
#include <lockstow/sim/core/detail/snapshot/gradual_save.hpp>
#include <lockstow/sim/core/wire.hpp>

#include <algorithm>

namespace lockstow {

namespace {

// A keyframe is due once the frames since the last have written this many times its size, so keyframes take a fixed
// share of a recorder's time and a seek costs a fixed number of loads.
constexpr std::uint64_t work_per_keyframe_byte = 24;
constexpr std::uint64_t fixed_cost_of_a_keyframe = 4096;  // in bytes of state
constexpr std::size_t bytes_saved_in_a_frame = std::size_t{1} << 20U;
constexpr std::uint64_t work_of_an_idle_frame = 64;
constexpr std::uint64_t min_keyframe_seconds = 20;
constexpr std::uint32_t max_mispredicted_keyframes = 4;

ReplayHeader starting_from(ReplayHeader header, Store& store) {
    // They belong to the starting state. As part of the next frame, they would be in its changes, and a rewind would
    // undo them.
    if (store.has_open_writes()) store.start(store.frame());
    header.from_snapshot |= !store.is_as_made();
    header.schema = store.schema();
    header.first_frame = store.frame();
    header.start_hash = store.hash();
    return header;
}

}  // namespace

struct Recorder::State {
    /// A snapshot of the store's head, waiting for the recording to catch up with it.
    struct Candidate {
        FrameCount frames_run;
        Hash hash = 0;
    };

    State(std::unique_ptr<Sink> destination, detail::RecentChunks* recent_chunks, ReplayHeader header, Store& source)
        : sink(std::move(destination)),
          recent(recent_chunks),
          store(source),
          writer(*sink, starting_from(std::move(header), source)) {
        if (writer.header().has_changes) store.trace_objects(true);
        if (recent == nullptr) writer.write_header();
        save();
        begin_keyframe(writer.header().start_hash);
        writer.flush();
    }
    ~State() { writer.flush(); }
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    /// The change track gives fields as text, so its keyframes must too.
    [[nodiscard]] SaveFor purpose() const {
        return writer.header().has_changes ? SaveFor::any_build : SaveFor::this_build;
    }

    void save() {
        snapshot_size = snapshot.empty() ? 0 : store.save(snapshot, purpose());
        if (snapshot_size != 0) return;
        snapshot = store.save(purpose());
        snapshot_size = snapshot.size();
        snapshot.resize(snapshot_size + snapshot_size / 2 + 4096);
    }

    void save_from_history(FrameCount frames_run) {
        snapshot = store.save(frames_run, purpose());
        snapshot_size = snapshot.size();
    }

    [[nodiscard]] ByteSpan saved() const { return ByteSpan(snapshot).first(snapshot_size); }

    void begin_keyframe(Hash hash) {
        if (recent != nullptr) {
            recent->begin_segment(writer.frames_run(), hash);
            writer.end_stream();
        }
        write_keyframe(writer.frames_run());
    }

    void write_keyframe(FrameCount frames_run) {
        writer.begin_keyframe(frames_run, saved());
        last_keyframe = frames_run.next();
        work = 0;
        mispredictions = 0;
    }

    [[nodiscard]] bool work_outweighs_keyframe() const {
        return work >= work_per_keyframe_byte * (snapshot_size + fixed_cost_of_a_keyframe);
    }

    bool keyframe_is_due() {
        if (writer.writing_snapshot() || !writer.writing()) return false;
        if (recent != nullptr) return recent->segment_is_full(writer.next_frame());
        if (writer.next_frame() - last_keyframe < min_keyframe_seconds * writer.header().game.frames_per_second ||
            !work_outweighs_keyframe()) {
            return false;
        }
        snapshot_size = gradual.likely_size();
        return work_outweighs_keyframe();
    }

    /// Begins or goes on with a keyframe of recorded state, a part in each frame. False if there is none to work on, or
    /// it cannot be made like this: a segment of the last minutes needs its keyframe at once.
    bool save_gradually() {
        if (!gradual.running() &&
            (recent != nullptr || candidate || !keyframe_is_due() || !gradual.begin(writer.frames_run(), snapshot))) {
            return false;
        }
        if (const std::size_t size = gradual.advance(snapshot, bytes_saved_in_a_frame); size != 0) {
            snapshot_size = size;
            write_keyframe(gradual.frames_run());
        }
        return true;
    }

    /// Takes a candidate if one is due, or again if a rollback has brought the store to its frame in another state.
    void look_at_head() {
        if (candidate ? candidate->frames_run.next() != store.frame() || candidate->hash == store.hash()
                      : !keyframe_is_due()) {
            return;
        }
        candidate = {FrameCount::before(store.frame()), store.hash()};
        save();
    }

    /// Call after each frame is written, with its hash.
    void settle_candidate(Hash hash) {
        if (!candidate || candidate->frames_run != writer.frames_run()) return;
        if (candidate->hash == hash) {
            begin_keyframe(hash);
        } else {
            ++mispredictions;
        }
        candidate.reset();
    }

    void write_resync(FrameCount frames_run) {
        writer.write_resync(frames_run, saved());
        resync_pending = false;
    }

    std::unique_ptr<Sink> sink;
    detail::RecentChunks* recent;
    Store& store;
    Bytes snapshot;
    std::size_t snapshot_size = 0;
    detail::ReplayWriter writer;
    detail::GradualSave gradual{store, purpose()};
    std::optional<Candidate> candidate;
    Frame last_keyframe;
    std::uint64_t work = 0;
    std::uint32_t mispredictions = 0;
    bool resync_pending = false;
};

Recorder::Recorder(std::unique_ptr<Sink> sink, ReplayHeader header, Store& store)
    : state_(std::make_unique<State>(std::move(sink), nullptr, std::move(header), store)) {}

Recorder::Recorder(RecentLimits limits, ReplayHeader header, Store& store) {
    auto chunks = std::make_unique<detail::RecentChunks>(limits, header.game.frames_per_second);
    detail::RecentChunks* const recent = chunks.get();
    state_ = std::make_unique<State>(std::move(chunks), recent, std::move(header), store);
}

Recorder::Recorder(Recorder&&) noexcept = default;
Recorder& Recorder::operator=(Recorder&&) noexcept = default;
Recorder::~Recorder() = default;

void Recorder::record(Frame frame, const Inputs& inputs) {
    State& state = *state_;
    if (state.resync_pending) {
        if (frame < next_frame()) return;
        state.save_from_history(FrameCount::before(frame));
        state.write_resync(FrameCount::before(frame));
    }
    LOCKSTOW_ASSERT(frame == next_frame() && "record each frame once, in order, after it has run");
    RecordedFrame recorded = RecordedFrame::of(state.store, frame, inputs);
    std::optional<FrameChanges> changes;
    if (state.writer.header().has_changes && state.writer.writing()) {
        recorded.changes = &changes.emplace(state.store.changes_of(frame));
    }
    state.writer.write_frame(recorded);
    state.work += work_of_an_idle_frame + state.store.written_bytes(frame);

    if (state.mispredictions == max_mispredicted_keyframes) {
        // This is slow and allocates, but a store that mispredicts all the time gives no other chance.
        state.save_from_history(state.writer.frames_run());
        state.begin_keyframe(recorded.hash);
    }
    if (state.save_gradually()) return;
    state.look_at_head();
    state.settle_candidate(recorded.hash);
}

void Recorder::record(const Inputs& inputs) { record(state_->store.frame() - 1, inputs); }

void Recorder::resync() {
    State& state = *state_;
    state.writer.flush();
    state.gradual.cancel();
    state.candidate.reset();
    state.mispredictions = 0;
    state.resync_pending = true;
    if (state.store.frame() < next_frame()) return;
    state.save();
    state.write_resync(FrameCount::before(state.store.frame()));
}

void Recorder::mark(std::string_view text) {
    const Frame first = state_->writer.header().first_frame;
    state_->writer.write_mark({next_frame() == first ? first : next_frame() - 1, std::string(text)});
}

void Recorder::set_result(std::optional<MatchResult> result) { state_->writer.set_result(result); }

void Recorder::flush() { state_->writer.flush(); }

Status Recorder::finish() {
    State& state = *state_;
    state.gradual.cancel();
    state.writer.flush();
    // Without changes, a closing keyframe is what gives `bisect` the fields of a divergence near the end.
    if (!state.writer.header().has_changes && state.writer.writing() && state.last_keyframe != next_frame() &&
        state.store.frame() == next_frame() && state.store.hash() == state.writer.last_hash()) {
        state.save();
        state.begin_keyframe(state.writer.last_hash());
    }
    return state.writer.finish();
}

Status Recorder::dump(Sink& sink) {
    if (state_->recent == nullptr) return Error{"only a recorder with RecentLimits can dump", ErrorCode::unsupported};
    flush();
    return status() ? state_->recent->dump(state_->writer.header(), state_->writer.ending(), sink) : status();
}

Frame Recorder::next_frame() const { return state_->writer.next_frame(); }

const Status& Recorder::status() const { return state_->writer.status(); }

void RollbackRecorder::record(const Inputs& inputs) {
    Recorder::State& state = *recorder_.state_;
    const Frame frame = state.store.frame() - 1;
    // A sync test runs frames again that it has already confirmed.
    if (frame < recorder_.next_frame()) return;
    rewind(frame);
    LOCKSTOW_ASSERT(frame - recorder_.next_frame() == held_count_);
    if (held_count_ == held_.size()) held_.emplace_back().bytes.reserve(1024);
    Held& held = held_[held_count_++];
    if (state.writer.header().has_changes) held.changes = state.store.changes_of(frame);

    const RecordedFrame recorded = RecordedFrame::of(state.store, frame, inputs);
    held.result = recorded.result;
    ByteWriter& out = held.bytes;
    out.clear();
    out.raw(recorded.hash);
    encode(out, recorded.track_hash);
    for (const ByteSpan log : {recorded.commands, recorded.outcomes, recorded.events}) out.sized(log);
    out.varint(state.store.written_bytes(frame));
    for (const Input& input : recorded.inputs) {
        out.raw(input.present);
        out.sized(input.bytes);
    }
    state.look_at_head();
}

void RollbackRecorder::rewind(Frame frame) {
    const Frame next = recorder_.next_frame();
    held_count_ = std::min<std::size_t>(held_count_, std::max(frame, next) - next);
}

void RollbackRecorder::confirm(Frame frame) {
    Recorder::State& state = *recorder_.state_;
    std::size_t done = 0;
    for (; done < held_count_ && recorder_.next_frame() <= frame; ++done) {
        ByteReader in(held_[done].bytes.span());
        RecordedFrame recorded{.frame = recorder_.next_frame(), .hash = in.raw<Hash>()};
        decode(in, recorded.track_hash);
        for (ByteSpan* log : {&recorded.commands, &recorded.outcomes, &recorded.events}) *log = in.sized();
        state.work += work_of_an_idle_frame + in.varint();
        std::array<Input, max_players> seats{};
        std::size_t players = 0;
        while (!in.rest().empty()) seats[players++] = {in.raw<bool>(), in.sized()};
        recorded.inputs = std::span(seats).first(players);
        recorded.changes = &held_[done].changes;
        recorded.result = held_[done].result;
        state.writer.write_frame(recorded);
        state.settle_candidate(recorded.hash);
    }
    std::rotate(held_.begin(), held_.begin() + static_cast<std::ptrdiff_t>(done), held_.end());
    held_count_ -= done;
}

}  // namespace lockstow
