#pragma once

#include <lockstow/sim/rules/detail/text/words.hpp>
#include <lockstow/sim/rules/ids.hpp>

#include <span>

namespace lockstow::text {

struct Token {
    enum class Kind : std::uint8_t { word, sign, quoted };

    Kind kind = Kind::word;
    std::string text;     ///< a word is in lower case, and quoted text has its escapes undone
    std::string written;  ///< a word with its letter case
};

/// Reads one line as words, signs and quoted text, up to a `#`. The first failure is kept, and after it every read
/// gives nothing, so check `finish` once at the end.
class Tokens {
public:
    /// Splits the line at once, and keeps no pointer into it.
    explicit Tokens(std::string_view line);

    /// Whether nothing has failed so far.
    [[nodiscard]] bool ok() const { return static_cast<bool>(status_); }
    [[nodiscard]] bool at_end() const { return next_ >= tokens_.size(); }
    /// The tokens not yet read. This and `peek` are valid until the next call that is not const.
    [[nodiscard]] std::span<const Token> rest() const { return std::span(tokens_).subspan(next_); }
    /// The word or sign that is `ahead` tokens on; empty for quoted text and past the end.
    [[nodiscard]] std::string_view peek(std::size_t ahead = 0) const;
    [[nodiscard]] bool at_quoted() const { return !at_end() && tokens_[next_].kind == Token::Kind::quoted; }

    /// Passes this word or sign if it is next.
    bool take(std::string_view expected);
    /// The same, but anything else is a failure.
    void expect(std::string_view expected);

    // `what` is for the message: "an item".

    std::string word(std::string_view what);
    std::string quoted(std::string_view what);
    /// Quoted text, or a word in the letter case that it was written in.
    std::string word_or_quoted(std::string_view what);
    std::uint64_t number(std::string_view what, std::uint64_t least, std::uint64_t most);
    std::uint32_t number(std::string_view what) { return static_cast<std::uint32_t>(number(what, 0, UINT32_MAX)); }
    Fixed decimal(std::string_view what);
    /// The position of the next word among `names`.
    std::size_t one_of(std::string_view what, std::span<const std::string_view> names);
    template <NamedEnum Enum>
    Enum one_of(std::string_view what) {
        return static_cast<Enum>(one_of(what, enum_names(Enum{})));
    }

    /// Takes the last `sign` and all after it off the line, and gives what came after it.
    std::optional<Tokens> cut_at_last(std::string_view sign);

    /// Records a failure, unless there is one already.
    void fail(std::string cause);
    /// Fails with "expected `what`" and what is there instead.
    void fail_expecting(std::string_view what);
    /// Appends to the failure's message. Call it only when not `ok`.
    void add_to_failure(const std::string& more) { status_ = status_.error().followed_by(more); }
    /// The first failure; something left unread is one.
    Status finish();

private:
    Tokens() = default;

    void read_quoted(std::string_view& line);

    std::vector<Token> tokens_;
    std::size_t next_ = 0;
    Status status_;
};

/// Nothing unless all of `digits` is one number.
std::optional<std::uint64_t> parse_whole(std::string_view digits, int base = 10);
/// The shortest decimal.
std::string print_weight(Weight weight);

}  // namespace lockstow::text
