#pragma once

#include <lockstow/sim/rules/detail/parsing/node.hpp>

#include <functional>
#include <span>
#include <unordered_map>
#include <unordered_set>

// A form is a function `void(const Field&, T&)` that reads a value from the file and checks it, or writes it. So each
// key is declared once, as a name, a member and a form.

namespace lockstow::content {

/// What one reading of some content has found so far.
struct Reading {
    std::span<const ContentText> texts;
    const Node& root;
    ContentReport& report;
    /// The names that each top-level table defines, once something has referred to it.
    std::map<std::string, std::unordered_set<std::string_view>, std::less<>> defined;
    /// By domain, the name that has each id.
    std::map<std::string_view, std::unordered_map<std::uint64_t, std::string>> ids;
};

/// One value of the content file, which is being either read or written.
class Field {
public:
    Field(Reading& reading, const Node& node, std::string path)
        : reading_(&reading), in_(&node), path_(std::move(path)) {}
    explicit Field(Node& out) : out_(&out) {}

    [[nodiscard]] bool reading() const { return reading_ != nullptr; }

    // For writing

    [[nodiscard]] Node& out() const { return *out_; }
    void write(Node::Kind kind, std::string text = {}) const;
    /// Adds an element to a list, or with a key to a table.
    [[nodiscard]] Field add(std::string_view key = {}) const;

    // For reading

    [[nodiscard]] const Node& in() const { return *in_; }
    [[nodiscard]] Field child(const Node& node) const;
    /// That key of this table; without it, the table, so that a message still has a place.
    [[nodiscard]] Field at(std::string_view key) const;
    /// Whether the value is of this kind. If not, it is an error that says what was `expected`.
    [[nodiscard]] bool expect(Node::Kind kind, std::string_view expected) const;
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
    const Node* in_ = nullptr;
    Node* out_ = nullptr;
    std::string path_;
};

/// The keys of one table. Call it once for each.
class Keys {
public:
    explicit Keys(const Field& table) : table_(table) {}

    template <class T, class Form>
    void operator()(std::string_view key, T& value, const Form& form) {
        if (const std::optional<Field> field = open(key)) form(*field, value);
    }
    /// For checks that span keys, which apply only when it is `reading`.
    [[nodiscard]] const Field& table() const { return table_; }
    /// Makes an error of each key in the file that was not asked for.
    void reject_unknown() const;

private:
    std::optional<Field> open(std::string_view key);

    const Field& table_;
    std::vector<std::string_view> known_;
};

}  // namespace lockstow::content
