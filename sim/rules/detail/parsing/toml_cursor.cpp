#include <lockstow/sim/rules/detail/parsing/toml_cursor.hpp>
#include <lockstow/sim/rules/detail/text/words.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow::content {
namespace {

constexpr std::size_t max_messages = 50;

void add_message(std::vector<std::string>& messages, std::string message, std::string_view kind,
                 const std::string& source) {
    if (messages.size() > max_messages) return;
    if (messages.size() == max_messages)
        message = fmt::format("{}: only the first {} {} are listed", source, max_messages, kind);
    messages.push_back(std::move(message));
}

std::string described(const TomlNode& node) {
    switch (node.kind) {
        case TomlNode::Kind::text: return text::mention(node.text);
        case TomlNode::Kind::list: return "a list";
        case TomlNode::Kind::table: return "a table";
        case TomlNode::Kind::date: return "a date or time";
        default: return node.text;
    }
}

std::string schema_type(TomlNode::Kind kind) {
    switch (kind) {
        case TomlNode::Kind::flag: return "boolean";
        case TomlNode::Kind::whole: return "integer";
        case TomlNode::Kind::decimal: return "number";
        case TomlNode::Kind::list: return "array";
        case TomlNode::Kind::table: return "object";
        default: return "string";
    }
}

}  // namespace

TomlCursor TomlCursor::to_describe(TomlNode& schema) {
    schema.kind = TomlNode::Kind::table;
    TomlCursor cursor(schema);
    cursor.describing_ = true;
    return cursor;
}

TomlCursor TomlCursor::state(std::string_view keyword, TomlNode::Kind kind, std::string text) const {
    TomlCursor value = add(keyword);
    value.out_->kind = kind;
    value.out_->text = std::move(text);
    return value;
}

void TomlCursor::write(TomlNode::Kind kind, std::string text) const {
    if (describing_) return void(state("type", TomlNode::Kind::text, schema_type(kind)));
    out_->kind = kind;
    out_->text = std::move(text);
}

TomlCursor TomlCursor::add(std::string_view key) const {
    TomlNode& node = out_->children.emplace_back();
    node.key = key;
    return describing_ ? to_describe(node) : TomlCursor(node);
}

TomlCursor TomlCursor::child(const TomlNode& node) const {
    if (in_->kind == TomlNode::Kind::list) return {*reading_, node, path_};
    const std::string key = text::is_plain_word(node.key) && node.key.size() < 80 ? node.key : text::mention(node.key);
    return {*reading_, node, path_.empty() ? key : path_ + '.' + key};
}

TomlCursor TomlCursor::at(std::string_view key) const {
    const TomlNode* node = in_->find(key);
    return node != nullptr ? child(*node) : *this;
}

bool TomlCursor::expect(TomlNode::Kind kind, std::string_view expected) const {
    if (in_->kind != kind) error("expected " + std::string(expected) + ", not " + described(*in_));
    return in_->kind == kind;
}

std::string TomlCursor::message(const std::string& cause) const {
    return place_of(reading_->texts[in_->layer], in_->line) + ": " + (path_.empty() ? "" : path_ + ": ") + cause;
}

void TomlCursor::error(const std::string& cause) const {
    add_message(reading_->report.errors, message(cause), "errors", reading_->texts[in_->layer].source);
}

void TomlCursor::warn(const std::string& cause) const {
    add_message(reading_->report.warnings, message(cause), "warnings", reading_->texts[in_->layer].source);
}

bool TomlCursor::errors_full() const { return reading_->report.errors.size() > max_messages; }
bool TomlCursor::warnings_full() const { return reading_->report.warnings.size() > max_messages; }

void TomlCursor::check_defined(std::string_view section, const std::string& name) const {
    const auto [entry, is_new] = reading_->defined.try_emplace(std::string(section));
    std::unordered_set<std::string_view>& names = entry->second;
    if (const TomlNode* table = is_new ? reading_->root.find(section) : nullptr) {
        for (const TomlNode& definition : table->children) names.insert(definition.key);
    }
    if (!names.contains(name) && !errors_full()) error(text::unknown_name(section, name, {names.begin(), names.end()}));
}

void TomlCursor::claim_id(std::string_view domain, std::uint64_t id, std::string_view name) const {
    const std::string& holder = reading_->ids[domain].try_emplace(id, name).first->second;
    if (holder == name) return;
    error(text::mention(name) + " and " + text::mention(holder) + " happen to have the same id; rename one of them");
}

std::optional<TomlCursor> Keys::open(std::string_view key) {
    if (!table_.reading()) return table_.add(key);
    known_.push_back(key);
    const TomlNode* node = table_.in().find(key);
    if (node == nullptr) return std::nullopt;
    return table_.child(*node);
}

void Keys::reject_unknown() const {
    for (const TomlNode& node : table_.in().children) {
        if (table_.errors_full()) return;
        if (std::find(known_.begin(), known_.end(), node.key) == known_.end()) {
            table_.child(node).error(text::unknown_name("key", node.key, known_));
        } else if (table_.in().find(node.key) != &node) {
            table_.child(node).error("is given twice; letter case makes no difference");
        }
    }
}

}  // namespace lockstow::content
