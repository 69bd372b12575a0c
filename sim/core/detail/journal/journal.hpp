#pragma once

#include <lockstow/sim/core/detail/journal/buffer.hpp>
#include <lockstow/sim/core/image.hpp>

namespace lockstow {

/// What a frame leaves behind besides its state. Rewinding a frame takes these back with it.
struct FrameLogs {
    ByteWriter events;    ///< see `EventBytes`
    ByteWriter commands;  ///< what passed a command gate, in the gate's own format
    ByteWriter outcomes;  ///< how each of those ended, likewise
    /// The hash of the gate's own tables, if anything happened to them and they share the store.
    std::optional<Hash> track_hash;
};

/// Owns a command gate, and can put its commands into words.
class CausePrinter {
public:
    virtual ~CausePrinter() = default;

    /// The text of the command at the start of `commands`.
    [[nodiscard]] virtual std::string cause_text(ByteSpan commands) const = 0;
};

namespace detail {

enum class Write : std::uint8_t { edit, insert, erase };

/// Enough to undo one write.
struct JournalEntry {
    std::uint64_t key = 0;
    Hash added = 0;           ///< what this write added to its table's sum
    std::size_t old_row = 0;  ///< offset into `FrameRecord::data`
    std::uint32_t old_check = 0;
    std::uint32_t cause = 0;
    std::uint32_t position = 0;  ///< where the row stood among its siblings: a hint
    std::uint32_t earlier = 0;   ///< the table's entry to seal before this one, counting from 1
    std::uint16_t table = 0;
    Write write = Write::edit;
};

/// A label in `FrameRecord::data`, or with a printer a command in `FrameLogs::commands`.
struct Cause {
    const CausePrinter* printer = nullptr;
    std::size_t offset = 0;
    std::size_t size = 0;
};

struct FrameRecord {
    Buffer<JournalEntry> entries;
    Buffer<Cause> causes;  ///< cause n is at n - 1; cause 0 is the step itself
    ByteWriter data;
    FrameLogs logs;
    ByteWriter objects;  ///< each attached object as the frame left it
    std::vector<FieldWrite> field_writes;
    Hash hash = 0;
    bool fields_traced = false;
};

/// The frame being written, as tables see it.
struct OpenFrame {
    static constexpr std::uint32_t dirty = 0x8000'0000U;

    FrameRecord* record = nullptr;
    std::uint32_t cause = 0;
    /// Marks the rows that are journalled since the last savepoint opened or closed.
    std::uint32_t stamp = dirty;
    /// The entries up to this count have been hashed.
    std::uint32_t sealed = 0;
    Hash tables_hash = 0;
};

}  // namespace detail
}  // namespace lockstow
