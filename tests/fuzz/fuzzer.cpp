#include "targets/target.hpp"

#include <cstdlib>
#include <fstream>
#include <iostream>

// usage: fuzzer TARGET [CORPUS_FOLDER | INPUT...] [LIBFUZZER_OPTION...]
// A corpus is first given the target's seeds. Without arguments, it lists the targets.

namespace {

const lockstow::fuzz::Target* chosen = nullptr;

void write_seeds(const std::filesystem::path& corpus) {
    std::size_t number = 0;
    for (const lockstow::Bytes& seed : chosen->seeds()) {
        std::ofstream(corpus / ("seed-" + std::to_string(number++)), std::ios::binary) << lockstow::as_text(seed);
    }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    const std::span<char*> given(*arguments, static_cast<std::size_t>(*count));
    for (const auto& [name, target] : lockstow::fuzz::all_targets()) {
        if (given.size() == 1) std::cout << name << '\n';
        if (given.size() > 1 && name == given[1]) chosen = target;
    }
    if (chosen == nullptr) {
        if (given.size() > 1) std::cerr << "there is no target named " << given[1] << '\n';
        std::exit(given.size() > 1 ? 2 : 0);
    }
    if (given.size() > 2 && std::filesystem::is_directory(given[2])) write_seeds(given[2]);
    // libFuzzer must not see the target's name. Its usual way of choosing inputs would take up to two thirds of the
    // time, since each input reaches so much code.
    static std::string plain_choice = "-entropic=0";
    given[1] = plain_choice.data();
    return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    chosen->run({data, size});
    return 0;
}
