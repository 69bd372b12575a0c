#pragma once

#include <lockstow/sim/core/store.hpp>

namespace lockstow::detail {

/// What Lockstow's own tools may do to a store, and a game may not.
class StoreAccess {
public:
    /// Turns the hashing of rows off for good, to measure what it costs. The hash means nothing afterwards.
    static void stop_hashing(Store& store);
    /// What a new row of this table holds. Empty if the store has no such table.
    static ByteSpan default_row(const Store& store, const TableSchema& table);
    /// `changes_of` with no text made: it has no fields, and the causes that are commands are left empty and listed.
    static FrameChanges changes_as_bytes(Store& store, Frame frame, std::vector<CommandCause>& commands) {
        return store.changes_of(frame, FieldText::no, &commands);
    }
    /// The text of the first command in a part of a frame's log.
    static std::string command_text(const Store& store, ByteSpan log) { return store.track_->command_text(log); }
    /// Whether a label could become the cause of any write: rows always have causes, and objects while they are traced.
    static bool keeps_causes(const Store& store) { return store.tracing_ || !store.tables_.empty(); }
    static AttachedObjects& objects(Store& store) { return store.objects_; }
};

/// Lets a session tell whether its store still lives, and whether a later session has been given it.
class SessionClaim {
public:
    explicit SessionClaim(Store& store) {
        if (!store.sessions_) store.sessions_ = std::make_shared<std::uint64_t>();
        sessions_ = store.sessions_;
        latest_ = store.sessions_.get();
        number_ = ++*store.sessions_;
    }

    [[nodiscard]] bool store_lives() const { return !sessions_.expired(); }
    /// Ask only while the store lives.
    [[nodiscard]] bool is_latest() const { return *latest_ == number_; }

private:
    std::weak_ptr<std::uint64_t> sessions_;
    const std::uint64_t* latest_;  ///< spares every update the atomic counting of `lock`
    std::uint64_t number_;
};

}  // namespace lockstow::detail
