#pragma once

#include <lockstow/cli/detail/json.hpp>

#include <iosfwd>

namespace lockstow::cli {

/// Writes one JSON object whose long lists need not be held in memory. Those come first, and `finish` adds the rest.
///
///     stream.open_list("steps");
///     for (const Step& step : steps) stream.add(to_json(step));
///     stream.finish(Json::object().set("ok", true));
class JsonStream {
public:
    explicit JsonStream(std::ostream& out) : out_(out) {}

    /// Begins a list in the open object.
    void open_list(std::string_view key);
    /// Begins an object in the open list, with these first members.
    void open_object(const Json& members);
    /// Adds to the open list.
    void add(const Json& element);
    /// Adds to the open object.
    void add_members(const Json& members);
    /// Ends what was opened last.
    void close();
    /// Takes everything back, unless some has already been written.
    void discard();
    /// Closes all that is open, and ends the whole object with these members and a newline.
    void finish(const Json& members);

private:
    void append(std::string_view text);

    std::ostream& out_;
    std::string unwritten_ = "{";
    std::string closers_;  ///< a bracket for each list or object that is open inside the whole
    bool needs_comma_ = false;
    bool has_written_ = false;
};

}  // namespace lockstow::cli
