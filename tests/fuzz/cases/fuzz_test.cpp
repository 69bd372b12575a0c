#include <boost/test/unit_test.hpp>

#include <fuzz/targets/target.hpp>

BOOST_AUTO_TEST_SUITE(fuzz_suite)

using namespace lockstow;
using namespace lockstow::fuzz;

// A target that refused its seeds would leave a fuzzer stuck at the first check.
BOOST_AUTO_TEST_CASE(seeds_are_accepted_and_their_halves_do_no_harm) {
    constexpr std::size_t tried = 30;
    for (const auto& [name, target] : all_targets()) {
        const std::vector<Bytes> seeds = target->seeds();
        BOOST_TEST(!seeds.empty(), name << " has seeds");
        for (std::size_t at = 0; at < seeds.size(); at += (seeds.size() / tried) | 1U) {
            BOOST_TEST_INFO_SCOPE(name << ", seed " << at);
            BOOST_TEST(target->run(seeds[at]));
            BOOST_CHECK_NO_THROW(target->run(ByteSpan(seeds[at]).first(seeds[at].size() / 2)));
        }
    }
}

BOOST_AUTO_TEST_CASE(what_fuzzing_found_stays_mended) {
    const std::vector<std::filesystem::path> finds = files_under(in_source("tests/fuzz/finds"), ".bin");
    BOOST_TEST(!finds.empty());
    for (const std::filesystem::path& find : finds) {
        BOOST_TEST_CHECKPOINT(find.string());
        // A build may leave out a part of the product, and with it a target.
        const auto target = all_targets().find(find.parent_path().filename().string());
        if (target != all_targets().end()) target->second->run(as_bytes(contents_of(find)));
    }
}

BOOST_AUTO_TEST_SUITE_END()
