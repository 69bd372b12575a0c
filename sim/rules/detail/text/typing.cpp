#include <lockstow/sim/rules/detail/text/typing.hpp>

#include <array>

namespace lockstow::text {
namespace {

/// The characters from `first` to `last`, which have the same length in UTF-8.
struct Stray {
    std::string_view first;
    std::string_view last;
    bool unseen = false;
    std::string_view advice;

    [[nodiscard]] bool starts(std::string_view text) const {
        text = text.substr(0, first.size());
        return text >= first && text <= last;
    }
};

constexpr Stray curly_quotes{"\xE2\x80\x98", "\xE2\x80\x9F", false, "a curly quote; type a straight one"};
constexpr std::array strays{
    curly_quotes,
    Stray{no_break_space, no_break_space, true, "a no-break space (U+00A0); type a plain one"},
    Stray{"\xE2\x80\xAF", "\xE2\x80\xAF", true, "a no-break space (U+202F); type a plain one"},
    Stray{"\xE2\x80\x80", "\xE2\x80\x8A", true, "a typographic space; type a plain one"},
    Stray{"\xE3\x80\x80", "\xE3\x80\x80", true, "a full-width space (U+3000); type a plain one"},
    Stray{"\xE2\x80\x8B", "\xE2\x80\x8F", true, "an invisible character (U+200B to U+200F); delete it"},
    Stray{"\xEF\xBB\xBF", "\xEF\xBB\xBF", true, "a byte order mark that is not at the start; delete it"},
    Stray{"\xCC\x80", "\xCD\xAF", true,
          "an accent stored apart from its letter, which makes another name; save it composed (NFC)"},
    Stray{"\xE2\x80\x90", "\xE2\x80\x95", false, "a typographic dash; type a plain -"},
    Stray{"\xE2\x88\x92", "\xE2\x88\x92", false, "a typographic minus (U+2212); type a plain -"},
    Stray{"\xE2\x86\x92", "\xE2\x86\x92", false, "an arrow (U+2192); type ->"},
};

std::string_view first_stray(std::string_view text, bool only_unseen) {
    const auto byte = [&](std::size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U; };
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (byte(at) < 0xC0) continue;
        if (byte(at + 1) >> 6U != 2) return "a letter that is not UTF-8; save the file as UTF-8";
        for (const Stray& stray : strays) {
            if ((stray.unseen || !only_unseen) && stray.starts(text.substr(at))) return stray.advice;
        }
    }
    return {};
}

}  // namespace

std::string_view stray_character(std::string_view text) { return first_stray(text, false); }
std::string_view unseen_character(std::string_view text) { return first_stray(text, true); }
bool opens_with_curly_quote(std::string_view text) { return curly_quotes.starts(text); }

std::string with_typing_note(std::string cause, std::string_view line) {
    const std::string_view stray = stray_character(line);
    if (!stray.empty() && cause.find(stray) == std::string::npos) cause.append("; this line has ").append(stray);
    return cause;
}

}  // namespace lockstow::text
