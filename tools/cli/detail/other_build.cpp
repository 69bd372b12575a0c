#include <lockstow/cli/detail/other_build.hpp>
#include <lockstow/replay/files.hpp>
#include <lockstow/sim/core/detail/files/paths.hpp>

#include <cstdlib>
#include <filesystem>
#include <random>

#ifndef _WIN32
#include <sys/wait.h>
#endif

namespace lockstow::cli {

namespace {

#ifdef _WIN32
std::string shell_word(const std::string& text) {
    std::string word = "\"";
    for (const char character : text) word += character == '%' ? "\"^%\"" : std::string(1, character);
    return word + "\"";
}

int run_in_shell(const std::string& line) { return _wsystem(path_of("\"" + line + "\"").c_str()); }
#else
std::string shell_word(const std::string& text) {
    std::string word = "'";
    for (const char character : text) word += character == '\'' ? "'\\''" : std::string(1, character);
    return word + "'";
}

int run_in_shell(const std::string& line) {
    const int status = std::system(line.c_str());  // NOLINT(cert-env33-c,concurrency-mt-unsafe): a shell is the point
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
#endif

}  // namespace

Result<TemporaryFolder> TemporaryFolder::create() {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::path path = fs::temp_directory_path(error) / ("lockstow-" + std::to_string(std::random_device()()));
    if (error || !fs::create_directory(path, error))
        return Error{"cannot make a temporary folder: " + error.message(), ErrorCode::io};
    fs::permissions(path, fs::perms::owner_all, error);
    return TemporaryFolder(utf8_of(path));
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    if (!path_.empty()) std::filesystem::remove_all(path_of(path_), ignored);
}

Result<OtherBuildResult> run_other_build(const std::string& command, const std::vector<std::string>& arguments) {
    const Result<TemporaryFolder> folder = TemporaryFolder::create();
    if (!folder) return folder.error();
    std::string line = command;
    for (const std::string& argument : arguments) line += " " + shell_word(argument);
    const int status =
        run_in_shell(line + " >" + shell_word(folder->file("output")) + " 2>" + shell_word(folder->file("errors")));

    const Result<std::string> output = read_whole_file(folder->file("output"), std::size_t{1} << 30U);
    if (output && (status == 0 || status == 1)) return OtherBuildResult{status == 1, *output};
    const Result<std::string> errors = read_whole_file(folder->file("errors"));
    std::string said = errors ? *errors : "";
    said.erase(said.find_last_not_of("\r\n") + 1);
    return Error{"`" + command + "` ended with status " + std::to_string(status) + (said.empty() ? "" : ": " + said),
                 ErrorCode::io};
}

}  // namespace lockstow::cli
