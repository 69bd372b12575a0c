#pragma once

#include <lockstow/scenario/detail/stepper.hpp>

namespace lockstow::scenario {

inline constexpr std::uint32_t scenario_format = 1;
inline constexpr std::size_t max_scenario_bytes = std::size_t{256} << 20U;
inline constexpr std::size_t max_line_bytes = std::size_t{16} << 20U;

struct Line {
    std::uint32_t number = 0;
    std::string_view text;  ///< in `Scenario::source`, without the spaces around it
};

struct Case {
    std::string name;
    std::vector<Line> lines;
};

/// A `.scn` file, split into cases. Statements are understood only as a case runs, since names depend on its content.
struct Scenario {
    std::string path;
    std::shared_ptr<const std::string> source;
    std::vector<Line> preamble;  ///< the lines above the first case
    std::vector<Case> cases;     ///< a file that names none is one case

    static Result<Scenario> read(const std::string& path);
    /// `path` names the text in messages, and other files are found beside it.
    static Result<Scenario> parse(std::string file, const std::string& path);

    /// `file:line`.
    [[nodiscard]] std::string place_of(const Line& line) const { return path + ':' + std::to_string(line.number); }
};

/// A case's name as names are compared: in lower case, with single spaces.
std::string plain_case_name(std::string_view name);

/// The state that a `start` statement names.
struct StartState {
    std::string content;  ///< as the recording has it
    Bytes snapshot;
};

struct RunOptions {
    /// Reads a recording's state after `frame` has run, or with no frame its starting state.
    std::function<Result<StartState>(const std::string& path, std::optional<Frame> frame)> read_start;
    /// Hears of each file that the case reads, and may object.
    std::function<Status(const std::string& path)> check_input;
    std::vector<Watcher*> watchers;
    bool audit = false;  ///< as if every case said `audit`
    /// Hears of what is allowed but probably a slip, with its file and line.
    std::function<void(const std::string& warning)> warn;
};

/// A statement that did not hold.
struct Failure {
    std::string place;  ///< `file:line`
    std::uint32_t line = 0;
    std::string statement;
    std::string expected;
    std::string actual;

    /// As whole lines.
    [[nodiscard]] std::string print() const;
};

/// Runs one of `scenario`'s cases in a fresh world, and gives its first failure, if it has one. An error is a bad
/// scenario or bad content.
Result<std::optional<Failure>> run_case(const Scenario& scenario, const Case& which, const RunOptions& options = {});

}  // namespace lockstow::scenario
