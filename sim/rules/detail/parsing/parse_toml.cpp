#include <lockstow/sim/rules/detail/parsing/toml_node.hpp>
#include <lockstow/sim/rules/detail/text/words.hpp>

// toml++ asserts on some malformed text that it then goes on to report properly, such as `a = [1, }`, and with NDEBUG
// it has the optimiser assume the same conditions. So it is compiled here from its headers with neither, and under a
// name of its own, which keeps the linker from choosing a copy that the game built otherwise.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#define toml lockstow_toml
#include <toml++/toml.h>
#undef toml
#pragma pop_macro("NDEBUG")

#include <algorithm>

namespace lockstow::content {
namespace {

namespace toml = lockstow_toml;

/// The position just after the string that opens at `at`.
std::size_t end_of_string(std::string_view toml, std::size_t at) {
    const char mark = toml[at];
    const std::string triple(3, mark);
    const std::string_view closing = std::string_view(triple).substr(0, toml.substr(at, 3) == triple ? 3 : 1);
    for (at += closing.size(); at < toml.size(); ++at) {
        if (mark == '"' && toml[at] == '\\') {
            ++at;
        } else if (toml.substr(at).starts_with(closing)) {
            return closing.size() == 1 ? at + 1 : std::min(toml.find_first_not_of(mark, at), toml.size());
        }
    }
    return toml.size();
}

/// Puts all but strings and comments in lower case. It stops at, and gives the position of, anything nested so deeply
/// that the parser's recursion could overflow the stack.
std::optional<std::size_t> fold_and_measure(std::string& toml) {
    constexpr int deepest = 16;
    int dots = 0;
    int brackets = 0;
    for (std::size_t at = 0; at < toml.size(); ++at) {
        switch (const char letter = toml[at]) {
            case '"':
            case '\'': at = end_of_string(toml, at) - 1; break;
            case '#': at = std::min(toml.find('\n', at), toml.size()) - 1; break;
            case '[':
            case '{': ++brackets; break;
            case ']':
            case '}': --brackets; break;
            case '.': ++dots; break;
            case '=':
            case ',':
            case '\n': dots = 0; break;
            default: toml[at] = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
        }
        if (dots > deepest || brackets > deepest) return at;
    }
    return std::nullopt;
}

/// Turns the parser's tree into nodes, going back to the text for each decimal.
class Converter {
public:
    Converter(std::string_view toml, std::uint32_t layer) : toml_(toml), layer_(layer) {
        std::size_t letters = 0;
        for (const char byte : toml) {
            if ((static_cast<unsigned char>(byte) & 0xC0U) == 0x80U) {
                continuations_.push_back(letters);
            } else if (++letters; byte == '\n') {
                line_starts_.push_back(letters);
            }
        }
    }

    [[nodiscard]] TomlNode convert(const toml::node& value) const {
        TomlNode node;
        node.layer = layer_;
        node.line = value.source().begin.line;
        if (const auto* table = value.as_table()) {
            convert_table(*table, node);
        } else if (const auto* array = value.as_array()) {
            node.kind = TomlNode::Kind::list;
            node.children.reserve(array->size());
            for (const toml::node& element : *array) node.children.push_back(convert(element));
        } else if (const auto* string = value.as_string()) {
            node.kind = TomlNode::Kind::text;
            node.text = string->get();
        } else if (const auto* integer = value.as_integer()) {
            node.kind = TomlNode::Kind::whole;
            node.text = std::to_string(integer->get());
        } else if (const auto* flag = value.as_boolean()) {
            node.kind = TomlNode::Kind::flag;
            node.text = flag->get() ? "true" : "false";
        } else if (value.is_floating_point()) {
            node.kind = TomlNode::Kind::decimal;
            node.text = decimal_at(value.source().begin);
        } else {
            node.kind = TomlNode::Kind::date;
        }
        return node;
    }

private:
    void convert_table(const toml::table& table, TomlNode& node) const {
        std::vector<std::pair<const toml::key*, const toml::node*>> members;
        members.reserve(table.size());
        for (const auto& [key, value] : table) members.emplace_back(&key, &value);
        std::stable_sort(members.begin(), members.end(), [](const auto& a, const auto& b) {
            return a.first->source().begin < b.first->source().begin;
        });
        node.kind = TomlNode::Kind::table;
        node.braced = table.is_inline();
        node.children.reserve(members.size());
        for (const auto& [key, value] : members) {
            node.children.push_back(convert(*value));
            node.children.back().key = fold_case(key->str());
        }
    }

    [[nodiscard]] std::string decimal_at(const toml::source_position& position) const {
        // Columns count code points, not bytes.
        const std::size_t letters = line_starts_[position.line - 1] + position.column - 1;
        const auto extra = std::upper_bound(continuations_.begin(), continuations_.end(), letters);
        const std::string_view rest = toml_.substr(letters + static_cast<std::size_t>(extra - continuations_.begin()));
        std::string digits(rest.substr(0, rest.find_first_not_of("0123456789+-._einfa")));
        std::erase(digits, '_');
        return digits;
    }

    std::string_view toml_;
    std::uint32_t layer_;
    std::vector<std::size_t> line_starts_{0};  ///< in code points
    std::vector<std::size_t> continuations_;   ///< for each continuation byte, the code points begun before it
};

/// Whether two digits have a comma between them before any list begins.
bool has_decimal_comma(std::string_view line) {
    line = line.substr(0, line.find_first_of("[#"));
    const auto digit = [&](std::size_t at) { return text::is_digits(line.substr(at, 1)); };
    for (std::size_t at = 1; at < line.size(); ++at) {
        if (line[at] == ',' && digit(at - 1) && digit(at + 1)) return true;
    }
    return false;
}

/// The parser's own words, and what a person may have done to bring them about.
std::string cause_of(const toml::parse_error& error, std::string_view toml) {
    std::string cause(error.description());
    if (cause.find("utf-8") != std::string::npos) return cause + "; save the file as UTF-8";
    for (std::uint32_t line = 1; line < error.source().begin.line; ++line) toml.remove_prefix(toml.find('\n') + 1);
    const std::string_view line = toml.substr(0, toml.find('\n'));
    if (has_decimal_comma(line)) return cause.append(text::decimal_comma_note);
    // The parser repeats the letter at which a bare key went wrong.
    const bool at_letter = std::any_of(cause.begin(), cause.end(), [](unsigned char byte) { return byte >= 0x80; });
    if (at_letter && text::stray_character(line).empty()) return cause + "; a name with such letters needs quotes";
    return text::with_typing_note(std::move(cause), line);
}

}  // namespace

Result<TomlNode> parse_toml(const ContentText& text, std::uint32_t layer) {
    if (text.toml.size() > max_content_bytes) {
        return Error{"larger than " + std::to_string(max_content_bytes >> 20U) + " MiB", ErrorCode::over_limit}.in(
            text.source);
    }
    const Result<std::string_view> body = text::utf8_text(text.toml);
    if (!body) return body.error().in(text.source);
    std::string folded(*body);
    if (const std::optional<std::size_t> at = fold_and_measure(folded)) {
        const auto breaks = std::count(folded.data(), folded.data() + *at, '\n');
        return Error{"nested too deeply", ErrorCode::over_limit}.in(
            place_of(text, static_cast<std::uint32_t>(breaks) + 1));
    }
    try {
        return Converter(folded, layer).convert(toml::parse(std::string_view(folded)));
    } catch (const toml::parse_error& error) {
        return Error{cause_of(error, folded), ErrorCode::bad_text}.in(place_of(text, error.source().begin.line));
    }
}

}  // namespace lockstow::content
