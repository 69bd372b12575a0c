#pragma once

#include <lockstow/sim/core/bytes.hpp>
#include <lockstow/sim/core/detail/files/read_file.hpp>
#include <lockstow/sim/core/result.hpp>

#include <memory>

namespace lockstow {

/// Where a recording goes. Each `write` is a run of whole chunks.
class Sink {
public:
    virtual ~Sink() = default;

    virtual Status write(ByteSpan bytes) = 0;
    /// Called once, after the last write, unless a write failed.
    virtual Status close() { return {}; }
};

/// For a match in progress: writes straight through to a new file, so that all that was written outlives a crash.
/// A file that is there already is first renamed to `NAME.1.lsr`, or the next free number. If the system will not move
/// it, the new file takes the numbered name instead. A pipe is refused.
Result<std::unique_ptr<Sink>> file_sink(const std::string& path);
/// Whether `file_sink` could write to `path` now. It changes nothing, so it can be asked long before a match.
Status check_file_sink(const std::string& path);
/// Replaces `path` on `close`, once the disk has the new bytes. Without a `close`, nothing is left behind, even if the
/// process is killed. A device, a pipe or /dev/stdout is written to, and not replaced.
Result<std::unique_ptr<Sink>> atomic_file_sink(const std::string& path);
/// Appends to `bytes`, which must outlive it.
std::unique_ptr<Sink> memory_sink(Bytes& bytes);

/// Replaces a file atomically or not at all. For a file that the user named.
Status replace_file(const std::string& path, ByteSpan bytes);
/// For a file whose name the program chose: writes `path`, or if other bytes are there, `NAME.1.EXT` or the next free
/// number. Gives the path that holds `bytes`.
Result<std::string> add_file(const std::string& path, ByteSpan bytes);

}  // namespace lockstow
