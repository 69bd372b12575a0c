#include <lockstow/sim/core/detail/inlining.hpp>
#include <lockstow/sim/core/detail/rows/hash.hpp>

#include <xxhash.h>

#include <array>
#include <utility>

#ifdef LOCKSTOW_XXH_DISPATCH
// From xxh_x86dispatch.h, which cannot be included beside the inlined form that short input wants.
extern "C" std::uint64_t XXH3_64bits_dispatch(const void* input, std::size_t size);  // NOLINT(*-identifier-naming)
#endif

namespace lockstow {

namespace {

constexpr std::size_t row_head_size = sizeof(Hash) + sizeof(std::uint64_t);

/// With a `Size`, the copy and the hash compile to straight-line code.
template <std::size_t Size>
LOCKSTOW_FLATTEN Hash hash_row(Hash table, std::uint64_t key, const std::uint8_t* row, std::size_t size) {
    const std::size_t row_size = Size != 0 ? Size : size;
    std::array<std::uint8_t, row_head_size + (Size != 0 ? Size : max_row_size)> input;
    std::memcpy(input.data(), &table, sizeof table);
    std::memcpy(input.data() + sizeof table, &key, sizeof key);
    std::memcpy(input.data() + row_head_size, row, row_size);
    return XXH3_64bits(input.data(), row_head_size + row_size);
}

template <std::size_t... Words>
constexpr std::array<RowHasher, sizeof...(Words)> hashers_by_words(std::index_sequence<Words...> /*words*/) {
    return {hash_row<Words * 8>...};
}

#if defined(LOCKSTOW_XXH_DISPATCH) && defined(__GNUC__)
/// The library's AVX code leaves the upper halves of the registers in use, which slows the SSE code that follows.
__attribute__((target("avx"))) Hash hash_with_avx(ByteSpan bytes) {
    const Hash hash = XXH3_64bits_dispatch(bytes.data(), bytes.size());
    __builtin_ia32_vzeroupper();
    return hash;
}
#endif

}  // namespace

Hash hash_bytes(ByteSpan bytes) {
#if defined(LOCKSTOW_XXH_DISPATCH) && defined(__GNUC__)
    if (bytes.size() > 240 && __builtin_cpu_supports("avx")) return hash_with_avx(bytes);
#endif
    return XXH3_64bits(bytes.data(), bytes.size());
}

std::string hash_to_string(Hash hash) {
    std::string text(16, '0');
    for (auto digit = text.rbegin(); hash != 0; ++digit, hash >>= 4U) *digit = "0123456789abcdef"[hash & 15U];
    return text;
}

RowHasher row_hasher(std::size_t size) {
    static constexpr auto hashers = hashers_by_words(std::make_index_sequence<13>{});
    return hashers[size % 8 == 0 && size / 8 < hashers.size() ? size / 8 : 0];
}

Hash hash_part(Hash table, std::uint64_t key, Hash content) {
    return hash_row<sizeof content>(table, key, bytes_of(content).data(), sizeof content);
}

}  // namespace lockstow
