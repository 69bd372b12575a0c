#pragma once

#include <lockstow/sim/core/result.hpp>

#include <vector>

namespace lockstow::cli {

/// A new folder among the system's temporary files, removed with all that is in it when this goes.
class TemporaryFolder {
public:
    static Result<TemporaryFolder> create();
    TemporaryFolder(TemporaryFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
    TemporaryFolder& operator=(TemporaryFolder&& other) = delete;
    ~TemporaryFolder();

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] std::string file(const std::string& name) const { return path_ + "/" + name; }

private:
    explicit TemporaryFolder(std::string path) : path_(std::move(path)) {}

    std::string path_;
};

struct OtherBuildResult {
    bool found_something = false;  ///< its exit status was 1
    std::string output;
};

/// Runs another build's command line. `command` is shell text as the user gave it, such as `qemu-aarch64 ./game`;
/// `arguments` are passed as they are. An exit status other than 0 or 1 is an error, with what the build said.
Result<OtherBuildResult> run_other_build(const std::string& command, const std::vector<std::string>& arguments);

}  // namespace lockstow::cli
