#include <lockstow/cli/detail/report/packer.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace lockstow::cli::report {
namespace {

constexpr Context word_context = 1;
constexpr Context letter_context = 2;
/// The cases below this are numbers of bits, and those from it are places in the list of recent numbers.
constexpr std::uint32_t first_recent_case = 33;
/// Smaller numbers are short anyway, and would crowd ids out of that list.
constexpr std::uint32_t least_recent_number = 16;
/// A value is at most 38 bits, and no bit settles more than 4 bytes.
constexpr std::size_t room_for_a_value = 160;
constexpr std::size_t most_digits = 9;

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

}  // namespace

inline void Packer::Range::put_bit(Odds& odds, bool bit, std::uint8_t*& out) {
    const std::uint32_t middle = low + ((high - low) >> 12U) * (static_cast<std::uint32_t>(odds + 32768) >> 4U);
    // With a mask, since a branch on the bit would be mispredicted as often as the bit is.
    const std::uint32_t mask = 0U - static_cast<std::uint32_t>(bit);
    high ^= (high ^ middle) & mask;
    low ^= (low ^ (middle + 1)) & ~mask;
    odds = static_cast<Odds>(odds + ((static_cast<int>(mask & 65519U) - 32752 - odds) >> 4));
    for (; (low ^ high) >> 24U == 0; low <<= 8U, high = high << 8U | 0xFFU)
        *out++ = static_cast<std::uint8_t>(low >> 24U);
}

std::uint32_t Packer::case_of(std::uint32_t value, bool may_be_recent) {
    if (may_be_recent && value >= least_recent_number) {
        // The value goes to the front, and the others move back until its old place is filled.
        std::uint32_t moved = value;
        for (std::uint32_t place = 0; place < recent_.size(); ++place) {
            std::swap(moved, recent_[place]);
            if (moved == value) return first_recent_case + place;
        }
    }
    return static_cast<std::uint32_t>(std::bit_width(value));
}

void Packer::pack_waiting() {
    Range range = range_;  // A copy can stay in registers.
    Odds* const digit_odds = digit_odds_.data();
    std::array<std::uint8_t, 32 * room_for_a_value> bytes{};
    std::uint8_t* out = bytes.data();
    for (const auto [context, value, may_be_recent] : std::span(waiting_).first(std::exchange(waiting_count_, 0))) {
        if (out > bytes.data() + bytes.size() - room_for_a_value)
            out_.insert(out_.end(), bytes.data(), std::exchange(out, bytes.data()));
        Model& model = models_[within(context, 0) >> 19U];
        const bool repeats = std::exchange(model.last, value) == value;
        range.put_bit(model.odds[0], repeats, out);
        if (repeats) continue;

        const std::uint32_t which = case_of(value, may_be_recent);
        for (std::uint32_t left = 6; left > 0; --left)
            range.put_bit(model.odds[(64 + which) >> left], (which >> (left - 1) & 1U) != 0, out);
        if (which >= first_recent_case || which == 0) continue;
        const std::uint32_t start = within(within(context, which), 0) >> 14U;
        for (std::uint32_t left = which - 1; left > 0; --left)
            range.put_bit(digit_odds[(start + (value >> left)) & 0x3'FFFFU], (value >> (left - 1) & 1U) != 0, out);
    }
    out_.insert(out_.end(), bytes.data(), out);
    range_ = range;
}

void Packer::put_text(Context context, std::string_view text) {
    unpacked_bytes_ += text.size();
    if (pattern_.size() < text.size()) pattern_.resize(text.size());
    numbers_.clear();
    char* end = pattern_.data();
    for (std::size_t at = 0; at < text.size();) {
        // Leading zeros stay in the pattern.
        if (!is_digit(text[at]) || (text[at] == '0' && at + 1 < text.size() && is_digit(text[at + 1]))) {
            *end++ = text[at++];
            continue;
        }
        std::uint32_t number = 0;
        for (const std::size_t stop = std::min(text.size(), at + most_digits); at < stop && is_digit(text[at]); ++at)
            number = number * 10 + static_cast<std::uint32_t>(text[at] - '0');
        numbers_.push_back(number);
        *end++ = '1';
    }
    const Pattern& pattern = put_pattern(context, {pattern_.data(), static_cast<std::size_t>(end - pattern_.data())});
    for (std::size_t i = 0; i < numbers_.size(); ++i) put_number(within(context, pattern.numbers[i]), numbers_[i]);
}

// 0 begins a new pattern, and those that are known count from 1.
const Packer::Pattern& Packer::put_pattern(Context context, std::string_view text) {
    const Pattern*& last = last_patterns_[within(context, 0) >> 24U];
    if (last == nullptr || last->text != text) {
        const auto known = patterns_by_text_.find(text);
        if (known == patterns_by_text_.end()) {
            Pattern& pattern = patterns_.emplace_back(
                Pattern{std::string(text), static_cast<std::uint32_t>(patterns_.size() + 1), {}});
            patterns_by_text_.emplace(pattern.text, &pattern);
            put_choice(context, 0);
            spell_pattern(pattern);
            return pattern;
        }
        last = known->second;
    }
    put_choice(context, last->index);
    return *last;
}

// 0 ends the pattern, 1 begins a new word, and the words that are known count from 2.
void Packer::spell_pattern(Pattern& pattern) {
    std::uint32_t previous = 0;
    for (std::size_t start = 0; start <= pattern.text.size();) {
        const std::string word = pattern.text.substr(start, pattern.text.find(' ', start) - start);
        start += word.size() + 1;
        const auto [entry, is_new] = words_.try_emplace(word, static_cast<std::uint32_t>(words_.size() + 2));
        put_choice(within(word_context, previous), is_new ? 1 : entry->second);
        previous = entry->second;
        if (is_new) {
            put_choice(letter_context, static_cast<std::uint32_t>(word.size()));
            std::uint8_t before = 0;
            for (const std::uint8_t letter : as_bytes(word))
                put_choice(within(letter_context, std::exchange(before, letter)), letter);
        }
        const auto numbers = static_cast<std::uint32_t>(std::count(word.begin(), word.end(), '1'));
        for (std::uint32_t i = 0; i < numbers; ++i) pattern.numbers.push_back(i < 4 ? previous * 4 + i : 0);
    }
    put_choice(within(word_context, previous), 0);
}

Bytes Packer::finish() && {
    pack_waiting();
    for (int byte = 0; byte < 4; ++byte, range_.low <<= 8U)
        out_.push_back(static_cast<std::uint8_t>(range_.low >> 24U));
    return std::move(out_);
}

}  // namespace lockstow::cli::report
