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

/// Writes straight through to a file, so that all that was written outlives a crash. For a match in progress.
Result<std::unique_ptr<Sink>> file_sink(const std::string& path);
/// Writes beside `path`, and replaces it on `close`. Without a `close`, nothing is left behind.
Result<std::unique_ptr<Sink>> atomic_file_sink(const std::string& path);
/// Appends to `bytes`, which must outlive it.
std::unique_ptr<Sink> memory_sink(Bytes& bytes);

/// Replaces a file atomically or not at all.
Status replace_file(const std::string& path, ByteSpan bytes);

}  // namespace lockstow
