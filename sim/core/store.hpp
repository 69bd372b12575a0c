#pragma once

#include <lockstow/sim/core/detail/journal/history.hpp>
#include <lockstow/sim/core/detail/objects/attached_objects.hpp>
#include <lockstow/sim/core/events.hpp>
#include <lockstow/sim/core/object.hpp>
#include <lockstow/sim/core/snapshot_options.hpp>

#include <memory>

namespace lockstow {

class Game;

namespace detail {
class GradualSave;
class SessionClaim;
class StoreAccess;
class TableBase;
class TrialRun;
struct SnapshotParts;
}  // namespace detail

/// A row whose bytes changed without going through its table.
struct AuditFault {
    std::string table;
    std::uint64_t key = 0;
    Frame found;
};

/// Whether changes to attached objects are also given field by field, which is much slower than as bytes.
enum class FieldText : std::uint8_t { yes, no };

/// Keeps indexes or rules over a store's tables, and so needs to hear of loads and frame ends.
class StoreClient {
public:
    virtual ~StoreClient() = default;

    /// Makes loaded state fit the client, before anything has checked it. Sets `changed` if it wrote. Indexes are empty
    /// at this point, and are emptied again afterwards.
    virtual Status adapt(const LoadOptions& /*options*/, bool& /*changed*/) { return {}; }
    /// Checks state that came from a file or a peer. Indexes are empty at this point.
    virtual Status validate() { return {}; }
    /// Called after each load, to fill index tables from the loaded state.
    virtual void rebuild_indexes() {}
    /// Called after `step` and before the hash, so it may still write.
    virtual void frame_ending() {}
};

/// All the state of one simulation: tables and attached objects, with their hash, their recent history and the cause
/// of each write. Tables, objects and clients join before the first frame, and outlive every use of the store.
class Store {
public:
    static constexpr std::uint32_t default_history_frames = 16;

    Store();
    ~Store();
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;

    // Setting up: call these from the game's constructor.

    /// Adds state that lives outside tables. The name starts the paths of its fields, and must be new to the store.
    void attach(std::string name, Object& object);
    /// The same, and the store owns the object.
    void attach(std::string name, std::unique_ptr<Object> object);
    /// Lets snapshots load that have a table, an object or a field under an earlier name. `path` is what it is called
    /// now, without positions, and `earlier` stands for its last part: `add_earlier_name("units.health", "hp")`.
    void add_earlier_name(std::string_view path, std::string earlier);
    /// The client hears of each load and frame end from now on.
    void add_client(StoreClient& client);
    /// A store has at most one track.
    void add_track(CommandTrack& track);
    /// The layout of the saved tables. Valid until another table is made.
    [[nodiscard]] const Schema& schema() const { return schema_; }
    /// The compiler, platform and options of this build, if the state holds a struct for one build.
    [[nodiscard]] const std::optional<std::string>& required_build() const { return objects_.required_build(); }

    // Frames. `Game::advance` makes these calls; make them yourself only for a store without a `Game`.

    /// The frame being run, or between frames the next one. It is saved but not hashed.
    [[nodiscard]] Frame frame() const { return frame_; }
    /// Makes what has been written so far the starting state, and forgets history.
    void start(Frame first = {});
    /// `start`, for `make_game`: it also notes the state as the one that the match's setup gives.
    void start_as_made();
    /// Whether the state is still the one that `make_game` left, so that the setup alone can make it again.
    bool is_as_made();
    /// Whether the state has changed since the last frame ended, or since `start`.
    bool has_open_writes() { return hash() != hash_after(FrameCount::before(frame_)); }
    /// Call it before a frame's first write. `events` then gives those of the new frame, not the last one.
    void begin_frame() { begun_ = true; }
    /// Hashes what changed, audits a few rows that did not, and moves on to the next frame.
    Hash end_frame();
    /// `end_frame` for a frame that may be rewound: attached objects are hashed only if `hash_of` asks.
    void end_predicted_frame();
    /// Undoes all that was written since the last frame ended.
    void abandon_frame();
    /// The hash of the state as it is now, even in the middle of a frame.
    Hash hash();
    /// The hash, computed from every byte of state rather than from what changed.
    [[nodiscard]] Hash hash_from_scratch() const;

    // History

    /// Keeps the last `frames` frames, so that they can be rewound and read.
    void keep_history(std::uint32_t frames);
    /// Lets go of the frames before this one, so that their memory is used again. A recorder may hold on to some.
    void forget_before(Frame frame) { history_.forget_before(frame); }
    /// The earliest frame that can be rewound to or read.
    [[nodiscard]] Frame oldest_frame() const { return history_.oldest(); }
    /// Undoes `frame` and all after it, so that it is the next to run. False, with nothing changed, unless it is
    /// between `oldest_frame()` and `frame()`.
    bool rewind(Frame frame);
    /// The hash after a frame, from `oldest_frame()` to the last one ended.
    [[nodiscard]] Hash hash_of(Frame frame) const {
        const detail::FrameRecord& record = ended(frame);
        return record.objects_hashed ? record.hash : hash_after(FrameCount::after(frame));
    }
    /// The events and commands of such a frame. Valid until it is rewound or leaves the history.
    [[nodiscard]] const FrameLogs& logs_of(Frame frame) const { return ended(frame).logs; }
    /// How many bytes such a frame copied into its history: a measure of its cost.
    [[nodiscard]] std::size_t written_bytes(Frame frame) const;
    /// Every row and field that such a frame changed, with causes. Unless `trace_objects` was on, attached objects
    /// are loaded from history to be read, and then put back.
    FrameChanges changes_of(Frame frame, FieldText text = FieldText::yes) { return changes_of(frame, text, nullptr); }
    /// The state after `frames_run` frames, for any frame that could be rewound to. Call it between frames.
    StateImage image(FrameCount frames_run);
    /// The state just before `next` runs.
    StateImage image(Frame next) { return image(FrameCount::before(next)); }
    /// The state as it is now. An image is a copy, and as slow to make as the state is large.
    [[nodiscard]] StateImage image() const;
    /// Reads attached objects whenever the cause changes, which is slow, so that their fields get causes too.
    void trace_objects(bool on);
    /// Gives fields to the image's `undescribed` objects, by loading each for a moment. Call it between frames.
    void name_fields(StateImage& state) { objects_.name_fields(state); }

    // Events and commands

    /// Logs an event of the frame being run. Call it from `step`.
    template <EventType T>
    void emit(const T& event) {
        EventBytes::write(logs().events.extend(EventBytes::logged_size<T>), event);
    }
    void emit(EventBytes event);
    /// The events of the frame being run, or between frames of the last one. Valid until the next frame begins, or a
    /// rewind or a load.
    template <EventType T>
    [[nodiscard]] Events<T> events() const {
        return Events<T>(latest_logs().events);
    }
    /// The logs of that same frame, valid for as long.
    [[nodiscard]] const FrameLogs& latest_logs() const;
    /// The logs of the frame being run, for its `CommandTrack` to write. Valid until the frame ends.
    FrameLogs& logs() { return open_.record->logs; }

    // Snapshots: they carry their layout and a checksum. One of another layout loads by name: a table that it lacks
    // is empty, a field has its default, and what the store has no place for is an error unless the caller allows it.

    /// The size of a snapshot of the state as it is now. Save and load between frames.
    [[nodiscard]] std::size_t save_size(SaveFor purpose = SaveFor::any_build) const;
    /// The bytes written, or 0 if they do not fit. Tables are saved without allocating.
    std::size_t save(std::span<std::uint8_t> buffer, SaveFor purpose = SaveFor::any_build) const;
    [[nodiscard]] Bytes save(SaveFor purpose = SaveFor::any_build) const;
    /// The state after `frames_run` frames, for any frame that could be rewound to.
    [[nodiscard]] Bytes save(FrameCount frames_run, SaveFor purpose = SaveFor::any_build);
    /// Replaces the state with a snapshot from anywhere, checks it, and forgets history. On an error nothing changes.
    Status load(ByteSpan snapshot, const LoadOptions& options = {});
    /// `load` for a snapshot that this program saved itself: it checks the checksum and the layout but not the
    /// rules, and reuses the tables' memory. Bytes after the snapshot's end are ignored.
    Status restore(ByteSpan snapshot);

    // The audit

    /// The first write seen to have bypassed its table: by the rolling audit, or when the row was next written.
    [[nodiscard]] const std::optional<AuditFault>& audit_fault() const { return audit_fault_; }
    /// Audits every row now, and from now on every row that is written.
    const std::optional<AuditFault>& audit_all();

    /// The bytes that tables and history have allocated.
    [[nodiscard]] std::size_t memory_size() const;

private:
    friend class Game;
    friend class Savepoint;
    friend class detail::GradualSave;
    friend class detail::SessionClaim;
    friend class detail::StoreAccess;
    friend class detail::TableBase;
    friend class detail::TrialRun;

    [[nodiscard]] detail::FrameRecord& ended(Frame frame) const;
    [[nodiscard]] Hash hash_after(FrameCount frames_run) const;
    void open_record(detail::FrameRecord& next);
    void close_frame();
    void hash_written_rows();
    /// Hashes the written rows of a frame that will not be written again.
    void close_journal();
    void undo(detail::FrameRecord& frame, std::size_t entries);
    void audit_some();
    void trace_fields();
    FrameChanges changes_of(Frame frame, FieldText text, std::vector<detail::CommandCause>* unprinted);
    [[nodiscard]] std::vector<RowWrite> row_writes_backwards(Frame first, Frame last) const;
    /// Writes the objects' part of a snapshot, and gives the state's hash.
    Hash save_objects(SaveFor purpose, ByteWriter& out) const;
    [[nodiscard]] std::size_t tables_save_size() const;
    [[nodiscard]] std::size_t size_without_objects() const;
    void write_snapshot(Hash hash, ByteSpan objects, std::span<std::uint8_t> snapshot) const;
    /// Writes `tables_save_size()` bytes, and gives their end.
    std::uint8_t* write_tables(std::uint8_t* out) const;
    void fill_tables(ByteSpan rows);
    Status adapt_to_clients(const LoadOptions& options, bool& changed);
    Status load_checked(const detail::SnapshotParts& parts, const detail::StoredObjects& objects,
                        detail::Migration& migration, const LoadOptions& options);

    detail::OpenFrame open_;
    Frame frame_;
    Frame audited_;
    std::uint32_t savepoints_ = 0;
    bool begun_ = false;
    bool tracing_ = false;
    detail::History history_;
    std::vector<detail::TableBase*> tables_;
    detail::AttachedObjects objects_;
    std::vector<StoreClient*> clients_;
    std::vector<StoreClient*> frame_clients_;  ///< those that hear of frame ends too
    CommandTrack* track_ = nullptr;
    std::size_t audit_table_ = 0;
    Schema schema_;
    Bytes schema_bytes_;
    std::vector<detail::ObjectView> traced_;
    detail::EarlierNames earlier_names_;
    std::optional<std::pair<Frame, Hash>> made_;
    std::optional<AuditFault> audit_fault_;
    std::shared_ptr<std::uint64_t> sessions_;  ///< how many have been made on this store
};

/// Labels the writes made while it lives, and can take them back, with their events and commands.
/// `const Savepoint label(store, "physics");` is all that a system needs to be named as a cause.
class Savepoint {
public:
    /// Keeps the cause that is in force.
    LOCKSTOW_INLINE explicit Savepoint(Store& store)
        : store_(store),
          outer_cause_(store.open_.cause),
          entries_(store.open_.record->entries.size()),
          causes_(store.open_.record->causes.size()),
          data_(store.open_.record->data.size()),
          events_(store.logs().events.size()),
          commands_(store.logs().commands.size()),
          outcomes_(store.logs().outcomes.size()),
          begun_(store.begun_) {
        ++store.open_.stamp;
        ++store.savepoints_;
    }
    Savepoint(Store& store, std::string_view label) : Savepoint(store) {
        set_cause({data_, label.size()});
        store_.open_.record->data.bytes(as_bytes(label));
        data_ += label.size();
    }
    /// The cause is the next command that the store's track logs.
    Savepoint(Store& store, const CommandTrack& /*track*/) : Savepoint(store) { set_cause({commands_}); }
    ~Savepoint() {
        if (store_.tracing_) store_.trace_fields();
        store_.open_.cause = outer_cause_;
        ++store_.open_.stamp;
        --store_.savepoints_;
    }
    Savepoint(const Savepoint&) = delete;
    Savepoint& operator=(const Savepoint&) = delete;

    /// Puts tables and logs back as they were when this opened.
    void undo();

private:
    LOCKSTOW_INLINE void set_cause(const detail::Cause& cause) {
        if (store_.tracing_) store_.trace_fields();
        detail::Buffer<detail::Cause>& causes = store_.open_.record->causes;
        causes.push(cause);
        causes_ = causes.size();
        store_.open_.cause = static_cast<std::uint32_t>(causes_);
    }

    Store& store_;
    std::uint32_t outer_cause_;
    std::size_t entries_;
    std::size_t causes_;
    std::size_t data_;
    std::size_t events_;
    std::size_t commands_;
    std::size_t outcomes_;
    bool begun_;
};

}  // namespace lockstow
