#pragma once

#include <lockstow/sim/rules/detail/parsing/toml_node.hpp>

#include <functional>
#include <span>
#include <unordered_map>
#include <unordered_set>

// A codec is a function `void(const TomlCursor&, T&)` that reads a value from the file and checks it, writes it, or
// describes it for a JSON Schema. So each key is declared once, as a name, a member and a codec.

namespace lockstow::content {

/// What one reading of some content has found so far.
struct Reading {
    std::span<const ContentText> texts;
    const TomlNode& root;
    ContentReport& report;
    /// The names that each top-level table defines, once something has referred to it.
    std::map<std::string, std::unordered_set<std::string_view>, std::less<>> defined;
    /// By domain, the name that has each id.
    std::map<std::string_view, std::unordered_map<std::uint64_t, std::string>> ids;
};

/// A position in the content's TOML tree, which is being read, written or described. One codec serves all three, so
/// parsing, `Content::to_toml` and `Content::schema` cannot drift apart. When reading, it knows its key's path and
/// line, for messages.
class TomlCursor {
public:
    TomlCursor(Reading& reading, const TomlNode& node, std::string path)
        : reading_(&reading), in_(&node), path_(std::move(path)) {}
    explicit TomlCursor(TomlNode& out) : out_(&out) {}

    [[nodiscard]] bool reading() const { return reading_ != nullptr; }
    [[nodiscard]] bool describing() const { return describing_; }

    // For describing, in which `out` is a schema and `write` gives it a type

    static TomlCursor to_describe(TomlNode& schema);
    /// Adds a keyword to the schema. What it gives is valid until the next is added.
    TomlCursor state(std::string_view keyword, TomlNode::Kind kind, std::string text = {}) const;

    // For writing

    [[nodiscard]] TomlNode& out() const { return *out_; }
    void write(TomlNode::Kind kind, std::string text = {}) const;
    /// Adds an element to a list, or with a key to a table.
    [[nodiscard]] TomlCursor add(std::string_view key = {}) const;

    // For reading

    [[nodiscard]] const TomlNode& in() const { return *in_; }
    [[nodiscard]] TomlCursor child(const TomlNode& node) const;
    /// That key of this table; without it, the table, so that a message still has a place.
    [[nodiscard]] TomlCursor at(std::string_view key) const;
    /// Whether the value is of this kind. If not, it is an error that says what was `expected`.
    [[nodiscard]] bool expect(TomlNode::Kind kind, std::string_view expected) const;
    void error(const std::string& cause) const;
    void warn(const std::string& cause) const;
    /// Whether a further message would be left out, so that working one out is a waste.
    [[nodiscard]] bool errors_full() const;
    [[nodiscard]] bool warnings_full() const;
    /// An error unless `[section.name]` exists.
    void check_defined(std::string_view section, const std::string& name) const;
    /// An error if another name has the same id.
    void claim_id(std::string_view domain, std::uint64_t id, std::string_view name) const;

private:
    [[nodiscard]] std::string message(const std::string& cause) const;

    Reading* reading_ = nullptr;
    const TomlNode* in_ = nullptr;
    TomlNode* out_ = nullptr;
    std::string path_;
    bool describing_ = false;
};

/// The keys of one table. Call it once for each.
class Keys {
public:
    explicit Keys(const TomlCursor& table) : table_(table) {}

    template <class T, class Codec>
    void operator()(std::string_view key, T& value, const Codec& codec) {
        if (const std::optional<TomlCursor> cursor = open(key)) codec(*cursor, value);
    }
    /// For checks that span keys, which apply only when it is `reading`.
    [[nodiscard]] const TomlCursor& table() const { return table_; }
    /// Makes an error of each key in the file that was not asked for.
    void reject_unknown() const;

private:
    std::optional<TomlCursor> open(std::string_view key);

    const TomlCursor& table_;
    std::vector<std::string_view> known_;
};

}  // namespace lockstow::content
