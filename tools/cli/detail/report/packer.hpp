#pragma once

#include <lockstow/sim/core/bytes.hpp>

#include <array>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

// Compresses the page's data; unpacker.js is the mirror image of this. Browsers cannot read zstd, and a general
// compressor would not see that a log is a few thousand sentences with different numbers in them.
//
// It is an arithmetic coder: each bit takes less room the better it was predicted. Every value is written in a
// *context*, any number that says what kind of value it is, and is predicted from earlier values in that context. The
// reader must use the same contexts. Two contexts may share a prediction, which costs room and nothing else.

namespace lockstow::cli::report {

using Context = std::uint32_t;

/// A context for one case within another.
constexpr Context within(Context outer, std::uint32_t inner) { return (outer ^ (outer >> 15U)) * 0x9E37'79B1U + inner; }

class Packer {
public:
    /// For one of a set of choices.
    void put_choice(Context context, std::uint32_t value) { put(context, value, false); }
    /// For an amount or an id, which is also short if it was lately written in another context.
    void put_number(Context context, std::uint32_t value) { put(context, value, true); }
    /// Writes the text's *pattern*, which is what remains when each number in it is replaced by `1`, and then those
    /// numbers. A pattern is spelt out in words the first time only, and a word in letters.
    void put_text(Context context, std::string_view text);

    /// The size of all the texts, and four bytes for each value.
    [[nodiscard]] std::uint64_t unpacked_bytes() const { return unpacked_bytes_; }
    [[nodiscard]] Bytes finish() &&;

private:
    /// How likely a bit is to be set, as the difference from one half, in 65,536ths.
    using Odds = std::int16_t;
    /// Apart from repeating its context's last value, a value is either one of `recent_`, or has some number of bits.
    struct Model {
        std::uint32_t last = 0;
        std::array<Odds, 64> odds{};  ///< of a repeat, and then a binary tree of the other cases
    };
    /// The bounds of the number that the output spells, less the bytes that are settled.
    struct Range {
        std::uint32_t low = 0;
        std::uint32_t high = UINT32_MAX;

        void put_bit(Odds& odds, bool bit, std::uint8_t*& out);
    };
    struct Value {
        Context context = 0;
        std::uint32_t value = 0;
        bool may_be_recent = false;
    };
    struct Pattern {
        std::string text;
        std::uint32_t index = 0;
        std::vector<Context> numbers;
    };

    std::uint32_t case_of(std::uint32_t value, bool may_be_recent);
    void pack_waiting();
    void put(Context context, std::uint32_t value, bool may_be_recent) {
        unpacked_bytes_ += sizeof value;
        waiting_[waiting_count_++] = {context, value, may_be_recent};
        if (waiting_count_ == waiting_.size()) pack_waiting();
    }
    const Pattern& put_pattern(Context context, std::string_view text);
    void spell_pattern(Pattern& pattern);

    /// Values are packed many at a time, while the odds are in the processor's cache.
    std::vector<Value> waiting_ = std::vector<Value>(std::size_t{1} << 15U);
    std::size_t waiting_count_ = 0;
    Bytes out_;
    Range range_;
    std::uint64_t unpacked_bytes_ = 0;
    std::vector<Model> models_ = std::vector<Model>(std::size_t{1} << 13U);
    std::vector<Odds> digit_odds_ = std::vector<Odds>(std::size_t{1} << 18U);
    std::array<std::uint32_t, 16> recent_{};  ///< latest first
    std::deque<Pattern> patterns_;
    std::unordered_map<std::string_view, const Pattern*> patterns_by_text_;
    std::array<const Pattern*, 256> last_patterns_{};  ///< by context; a match saves a search
    std::unordered_map<std::string, std::uint32_t> words_;
    std::string pattern_;  ///< room for that of the text being written
    std::vector<std::uint32_t> numbers_;
};

}  // namespace lockstow::cli::report
