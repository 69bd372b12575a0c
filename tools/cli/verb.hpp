#pragma once

#include <lockstow/cli/detail/json_stream.hpp>
#include <lockstow/replay/detail/jobs.hpp>
#include <lockstow/replay/files.hpp>
#include <lockstow/replay/playback.hpp>

#include <iosfwd>

// A verb is data: its name, its help, its options and one function. Parsing, `--help`, `--json`, errors and exit
// statuses are the same for all.

namespace lockstow::cli {

struct Program;

enum class Exit : std::uint8_t {
    ok = 0,
    finding = 1,    ///< a failed expectation, a mismatch, a desync
    bad_input = 2,  ///< what any `Error` from a verb gives
};

/// What a verb found: `text` is printed for people, or with `--json` the object `json`.
struct Report {
    Exit exit = Exit::ok;
    std::string text;  ///< whole lines
    Json json = Json::object();
    std::string problems;  ///< whole lines for standard error, about bad input that the verb worked around
};

/// `name` is `--frames`, `-o,--output`, or for a positional argument a word in capitals such as `REPLAY`.
struct Option {
    enum class Kind : std::uint8_t { flag, text, number, decimal, choice };

    std::string name;
    std::string help;
    Kind kind = Kind::text;
    std::string placeholder;  ///< stands for the value in the help
    std::optional<std::string> default_value;
    std::uint64_t min = 0;
    std::uint64_t max = 0;
    std::vector<std::string> choices;
    bool is_required = false;
    bool is_repeated = false;

    static Option flag(std::string name, std::string help);
    static Option text(std::string name, std::string placeholder, std::string help);
    /// Decimal digits and nothing else, from `min` to `max`.
    static Option number(std::string name, std::string help, std::uint64_t min, std::uint64_t max);
    /// A number such as `0.25`, from `min` to `max`.
    static Option decimal(std::string name, std::string help, std::uint64_t min, std::uint64_t max);
    static Option choice(std::string name, std::string help, std::vector<std::string> choices);

    [[nodiscard]] Option required() &&;
    /// May be given any number of times.
    [[nodiscard]] Option repeated() &&;
    [[nodiscard]] Option by_default(std::string value) &&;

    /// Whether `value` is one that this option takes.
    [[nodiscard]] Status(check)(const std::string& value) const;
};

/// One use of a verb. Options go by their last name, such as `--output`, and their values are already checked. It
/// and the references that it gives are valid while the verb runs.
class Call {
public:
    using Values = std::map<std::string, std::vector<std::string>, std::less<>>;

    Call(const Program& program, Values values, std::ostream& out, JsonStream& json, std::ostream* terminal);

    [[nodiscard]] const Program& program() const { return program_; }
    /// Whether the option was given or has a default.
    [[nodiscard]] bool has(std::string_view name) const { return !texts(name).empty(); }
    [[nodiscard]] const std::vector<std::string>& texts(std::string_view name) const;
    /// These three need an option that `has` a value.
    [[nodiscard]] const std::string& text(std::string_view name) const;
    template <std::integral Integer = std::uint64_t>
    [[nodiscard]] Integer number(std::string_view name) const {
        return static_cast<Integer>(whole_number(name));
    }
    [[nodiscard]] Fixed decimal(std::string_view name) const;
    /// The text of the file that an option names, or nothing if the option was not given. In a program with the
    /// rules, that of `--content` has its includes merged in.
    [[nodiscard]] Result<std::optional<std::string>> file_text(std::string_view name) const;

    /// An error from making a game, with the `--content` file as its place.
    [[nodiscard]] Error about_content(const Error& error) const;

    [[nodiscard]] bool wants_json() const { return has("--json"); }
    /// Prints now, ahead of the report, for long output. With `--json` it prints nothing.
    void print(std::string_view text) const;
    /// The same for long lists in the JSON output, which the report's `json` then follows. Without `--json` it is null.
    [[nodiscard]] JsonStream* json_stream() const { return wants_json() ? &json_ : nullptr; }
    /// Shows progress if standard error is a terminal. The callback is cheap enough for every frame, may be called
    /// from any thread, and wipes its line when its last copy goes.
    [[nodiscard]] ProgressCallback progress(std::string label) const;

private:
    [[nodiscard]] std::uint64_t whole_number(std::string_view name) const;

    const Program& program_;
    Values values_;
    std::ostream& out_;
    JsonStream& json_;
    std::ostream* terminal_;
};

struct Verb {
    std::string name;
    std::string summary;
    std::string example;  ///< what follows the program's name: `verify match.lsr`
    std::vector<Option> options;
    std::function<Result<Report>(const Call&)> run;
};

/// `--jobs N`, which is the number of cores by default.
Option jobs_option();
using lockstow::run_jobs;

/// `text` with its control characters spelt out, so that names from a file cannot steer a terminal.
std::string printable(std::string_view text);

/// An error if `output` is the same file as one of `inputs`, which writing it would destroy.
Status check_not_an_input(const std::string& output, const std::vector<std::string>& inputs);

}  // namespace lockstow::cli
