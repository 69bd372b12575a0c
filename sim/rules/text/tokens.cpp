#include <lockstow/sim/rules/text/tokens.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace lockstow::text {
namespace {

constexpr std::string_view blanks = " \t\r\n\v\f";
constexpr std::size_t max_tokens = 1'000'000;

/// The length of the sign that `text` starts with, or 0.
std::size_t sign_length(std::string_view text) {
    if (text.starts_with("->") || text.starts_with("!=") || text.starts_with("&&")) return 2;
    return signs.find(text.front()) != std::string_view::npos ? 1 : 0;
}

bool ends_word(std::string_view text) {
    const char next = text.front();
    return next == '#' || next == '"' || blanks.find(next) != std::string_view::npos || sign_length(text) > 0;
}

}  // namespace

Tokens::Tokens(std::string_view line) {
    while (ok()) {
        line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
        if (line.empty() || line.front() == '#') return;
        if (tokens_.size() == max_tokens) {
            fail(fmt::format("this line has more than {} words and signs", max_tokens));
            return;
        }
        if (line.front() == '"') {
            read_quoted(line);
            continue;
        }
        std::size_t size = sign_length(line);
        const Token::Kind kind = size > 0 ? Token::Kind::sign : Token::Kind::word;
        while (kind == Token::Kind::word && size < line.size() && !ends_word(line.substr(size))) ++size;
        if (line.substr(0, size).find(no_break_space) != std::string_view::npos) {
            fail("this line has " + std::string(stray_character(no_break_space)));
            return;
        }
        tokens_.push_back({kind, fold_case(line.substr(0, size)), std::string(line.substr(0, size))});
        line.remove_prefix(size);
    }
}

void Tokens::read_quoted(std::string_view& line) {
    std::string text;
    for (line.remove_prefix(1); !line.starts_with('"');) {
        if (line.empty()) return fail(with_typing_note("a quote is not closed", text));
        const bool coded = line.starts_with("\\u00") && line.size() >= 6;
        if (const auto code = coded ? parse_whole(line.substr(4, 2), 16) : std::nullopt) {
            text += static_cast<char>(*code);
            line.remove_prefix(6);
            continue;
        }
        // Any other backslash stands for itself, as in a Windows path.
        if (line.starts_with("\\\"") || line.starts_with("\\\\")) line.remove_prefix(1);
        text += line.front();
        line.remove_prefix(1);
    }
    line.remove_prefix(1);
    tokens_.push_back({Token::Kind::quoted, std::move(text)});
}

std::string_view Tokens::peek(std::size_t ahead) const {
    if (next_ + ahead >= tokens_.size() || tokens_[next_ + ahead].kind == Token::Kind::quoted) return {};
    return tokens_[next_ + ahead].text;
}

bool Tokens::take(std::string_view expected) {
    if (peek() != expected) return false;
    ++next_;
    return true;
}

void Tokens::expect(std::string_view expected) {
    if (!take(expected)) fail_expecting(quote(expected));
}

std::string Tokens::word(std::string_view what) {
    if (!at_end() && tokens_[next_].kind == Token::Kind::word) return tokens_[next_++].text;
    fail_expecting(what);
    return {};
}

std::string Tokens::quoted(std::string_view what) {
    if (at_quoted()) return tokens_[next_++].text;
    fail_expecting(std::string(what) + " in double quotes");
    return {};
}

std::string Tokens::word_or_quoted(std::string_view what) {
    if (at_quoted()) return quoted(what);
    if (opens_with_curly_quote(peek())) fail_expecting(what);
    return word(what).empty() ? "" : tokens_[next_ - 1].written;
}

std::uint64_t Tokens::number(std::string_view what, std::uint64_t least, std::uint64_t most) {
    const std::optional<std::uint64_t> value = parse_whole(peek());
    if (!value || *value < least || *value > most) {
        fail_expecting(fmt::format("{} from {} to {}", what, least, most));
        return least;
    }
    ++next_;
    return *value;
}

Fixed Tokens::decimal(std::string_view what) {
    const std::optional<Fixed> value = parse_fixed(peek());
    value ? static_cast<void>(++next_) : fail_expecting(what);
    return value.value_or(Fixed{});
}

std::size_t Tokens::one_of(std::string_view what, std::span<const std::string_view> names) {
    const std::string name = word("the " + std::string(what));
    const auto found = std::find(names.begin(), names.end(), name);
    if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
    fail(unknown_name(what, name, {names.begin(), names.end()}));
    return 0;
}

std::optional<Tokens> Tokens::cut_at_last(std::string_view sign) {
    for (std::size_t at = tokens_.size(); at > next_; --at) {
        if (peek(at - 1 - next_) != sign) continue;
        Tokens tail;
        tail.tokens_.assign(tokens_.begin() + static_cast<std::ptrdiff_t>(at), tokens_.end());
        tokens_.resize(at - 1);
        return tail;
    }
    return std::nullopt;
}

void Tokens::fail(std::string cause) {
    if (ok()) {
        const bool decimal_comma =
            next_ > 0 && peek() == "," && parse_fixed(tokens_[next_ - 1].text) && is_digits(peek(1));
        std::string line;
        for (const Token& token : tokens_) line += token.text + ' ';
        status_ = Error{with_typing_note(std::move(cause.append(decimal_comma ? decimal_comma_note : "")), line),
                        ErrorCode::bad_text};
    }
    next_ = tokens_.size();
}

void Tokens::fail_expecting(std::string_view what) {
    fail(fmt::format("expected {}, {}", what, at_end() ? "but the line ends" : "not " + mention(tokens_[next_].text)));
}

Status Tokens::finish() {
    if (!at_end()) fail("unexpected " + mention(tokens_[next_].text));
    return status_;
}

std::optional<std::uint64_t> parse_whole(std::string_view digits, int base) {
    std::uint64_t value = 0;
    const char* const end = digits.data() + digits.size();
    const std::from_chars_result read = std::from_chars(digits.data(), end, value, base);
    if (read.ec != std::errc{} || read.ptr != end) return std::nullopt;
    return value;
}

std::string print_weight(Weight weight) {
    std::string text = fmt::format("{}.{:03}", weight.thousandths / 1000, weight.thousandths % 1000);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

}  // namespace lockstow::text
