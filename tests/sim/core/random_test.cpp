#include "number_samples.hpp"

#include <array>
#include <bit>
#include <set>

BOOST_AUTO_TEST_SUITE(random_streams)

using namespace lockstow;

static_assert(std::is_aggregate_v<Random> && std::has_unique_object_representations_v<Random>);

BOOST_AUTO_TEST_CASE(numbers_are_pinned) {
    Random random{.key = 42};
    BOOST_TEST(random.next() == 0x608b0eeb4397212eU);
    BOOST_TEST(random.next() == 0x41e673129b7115f8U);
    BOOST_TEST(random.position == 2U);
}

BOOST_AUTO_TEST_CASE(neighbouring_seeds_and_names_share_no_numbers) {
    std::set<std::uint64_t> seen;
    for (std::uint64_t seed = 0; seed < 16; ++seed) {
        for (const char* name : {"", "a", "b", "loot"}) {
            Random random = Random::stream(seed, name);
            for (int i = 0; i < 100; ++i) seen.insert(random.next());
        }
    }
    BOOST_TEST(seen.size() == 6'400U);
}

BOOST_AUTO_TEST_CASE(streams_with_neighbouring_keys_are_uncorrelated) {
    Random first;
    Random second{.key = 1};
    int differing_bits = 0;
    for (int i = 0; i < 10'000; ++i) differing_bits += std::popcount(first.next() ^ second.next());
    BOOST_TEST(std::abs(differing_bits - 320'000) < 1'600);  // Four standard deviations.
}

// For this count, a remainder would give the lowest third half of all draws, and scaling without rejection would give
// half of them to the multiples of 3.
BOOST_AUTO_TEST_CASE(below_is_unbiased) {
    constexpr std::uint64_t third = std::uint64_t{1} << 62;
    Random random = Random::stream(1, "bias");
    std::array<int, 9> counts{};
    for (int i = 0; i < 90'000; ++i) {
        const std::uint64_t value = random.below(3 * third);
        ++counts.at(static_cast<std::size_t>(value / third * 3 + value % 3));
    }
    for (const int count : counts) BOOST_TEST(std::abs(count - 10'000) < 400);
}

BOOST_AUTO_TEST_CASE(between_includes_both_ends_and_nothing_else) {
    Random random = Random::stream(1, "between");
    std::set<std::int64_t> integers;
    std::set<std::int64_t> raws;
    std::set<bool> signs;
    for (int i = 0; i < 200; ++i) {
        integers.insert(random.between(-2, 1));
        raws.insert(random.between(Fixed::from_raw(-2), Fixed::from_raw(1)).raw());
        signs.insert(random.between(Fixed::min(), Fixed::max()) < Fixed{});
    }
    BOOST_CHECK((integers == std::set<std::int64_t>{-2, -1, 0, 1}));
    BOOST_CHECK(raws == integers);
    BOOST_TEST(signs.size() == 2U);
    BOOST_TEST(random.between(5, 3) == 5);
    BOOST_TEST(random.below(0) == 0U);
}

BOOST_AUTO_TEST_CASE(chance_keeps_its_odds) {
    Random random = Random::stream(1, "chance");
    int by_ratio = 0;
    int by_fixed = 0;
    bool certain = true;
    for (int i = 0; i < 200'000; ++i) {
        by_ratio += random.chance(1, 4) ? 1 : 0;
        by_fixed += random.chance(Fixed::from_ratio(1, 4)) ? 1 : 0;
        certain = certain && random.chance(Fixed::from_int(1)) && !random.chance(Fixed{}) && !random.chance(0, 1);
    }
    BOOST_TEST(std::abs(by_ratio - 50'000) < 800);
    BOOST_TEST(std::abs(by_fixed - 50'000) < 800);
    BOOST_TEST(certain);
}

BOOST_AUTO_TEST_SUITE_END()
