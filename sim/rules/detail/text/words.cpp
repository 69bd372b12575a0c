#include <lockstow/sim/core/detail/files/read_file.hpp>
#include <lockstow/sim/rules/detail/text/words.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

namespace lockstow::text {
namespace {

bool is_control(char letter) { return static_cast<unsigned char>(letter) < ' ' || letter == '\x7F'; }

/// The fewest letters to add, remove, change or swap to turn the start of one word into the start of the other.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    constexpr std::size_t compared = 64;
    a = a.substr(0, compared);
    b = b.substr(0, compared);
    std::array<std::size_t, compared + 1> older{};
    std::array<std::size_t, compared + 1> above{};
    std::array<std::size_t, compared + 1> row{};
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older = above;
        above = row;
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0U : 1U)});
            const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row[b.size()];
}

}  // namespace

bool is_plain_word(std::string_view name) {
    return !name.empty() && name != "-" && name.find(no_break_space) == std::string_view::npos &&
           name.find_first_of(signs) == std::string_view::npos &&
           name.find_first_of(" \"#$") == std::string_view::npos && std::none_of(name.begin(), name.end(), is_control);
}

bool is_digits(std::string_view word) {
    return !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string quote(std::string_view text) {
    std::string result = "\"";
    for (const char letter : text) {
        if (letter == '"' || letter == '\\') result += '\\';
        if (is_control(letter)) {
            result += fmt::format("\\u{:04x}", static_cast<unsigned>(letter));
        } else {
            result += letter;
        }
    }
    return result + '"';
}

std::string mention(std::string_view text) {
    constexpr std::size_t shown = 80;
    return text.size() <= shown ? quote(text) : quote(text.substr(0, shown)) + "...";
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
    std::string result;
    for (const std::string& word : words) {
        if (&word != words.data()) result += separator;
        result += word;
    }
    return result;
}

std::string_view near_name(std::string_view name, const std::vector<std::string_view>& known) {
    std::pair<std::size_t, std::string_view> nearest{SIZE_MAX, {}};
    for (const std::string_view other : known) {
        const std::size_t distance = edit_distance(name, other);
        const std::size_t shorter = std::min(name.size(), other.size());
        // Names that look the same can differ in many bytes.
        const bool unseen = !unseen_character(name).empty() || !unseen_character(other).empty();
        const std::size_t allowed = unseen ? shorter : std::min<std::size_t>((shorter + 1) / 3, 3);
        const bool cut_short = shorter >= 3 && name.substr(0, shorter) == other.substr(0, shorter);
        if (distance <= allowed || cut_short) nearest = std::min(nearest, {distance, other});
    }
    return nearest.second;
}

std::string unknown_name(std::string_view what, std::string_view name, const std::vector<std::string_view>& known) {
    constexpr std::size_t most_listed = 8;
    std::string message = fmt::format("unknown {} {}", what, mention(name));
    if (known.empty()) return message + "; there is none yet";
    const std::string_view near = near_name(name, known);
    if (!near.empty()) {
        message += "; the nearest is " + mention(near);
    } else if (known.size() <= most_listed) {
        std::vector<std::string> all;
        for (const std::string_view other : std::set(known.begin(), known.end())) all.push_back(mention(other));
        message += (all.size() == 1 ? "; there is only " : "; there are ") + join(all, ", ");
    }
    for (const auto& [which, spelling] : {std::pair{"first", name}, std::pair{"second", near}}) {
        const std::string_view unseen = unseen_character(spelling);
        if (!unseen.empty()) return fmt::format("{}; the {} has {}", message, which, unseen);
    }
    return message;
}

Result<std::string_view> utf8_text(std::string_view file) {
    if (file.find('\0') != std::string_view::npos)
        return Error{"this is not UTF-8 text; save the file as UTF-8", ErrorCode::bad_text};
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    return file.substr(file.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

Result<std::string> read_text_file(const std::string& path, std::size_t max_bytes) {
    Result<std::string> file = read_whole_file(path, max_bytes, ReadUntil::zero_byte);
    if (!file) return file;
    if (const auto text = utf8_text(*file); !text) return text.error().in(path);
    return file;
}

}  // namespace lockstow::text
