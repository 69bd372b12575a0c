#include <lockstow/sim/rules/ids.hpp>

namespace lockstow {

namespace {

/// Covers the two-byte letters of Latin-1, Latin Extended-A, Greek and Cyrillic. A locale or a Unicode library would
/// let ids differ between machines.
unsigned lower_case_of(unsigned code) {
    const auto within = [&](unsigned first, unsigned last) { return code >= first && code <= last; };
    if ((within(0xC0, 0xDE) && code != 0xD7) || within(0x391, 0x3AB) || within(0x410, 0x42F)) return code + 0x20;
    if (within(0x400, 0x40F)) return code + 0x50;
    if (within(0x100, 0x12F) || within(0x132, 0x137) || within(0x14A, 0x177)) return code | 1U;
    if (within(0x139, 0x148) || within(0x179, 0x17E)) return code + (code & 1U);
    return code == 0x178 ? 0xFF : code;
}

}  // namespace

std::string fold_case(std::string_view name) {
    std::string folded(name);
    const auto byte = [&](std::size_t at) { return static_cast<unsigned>(static_cast<unsigned char>(folded[at])); };
    for (std::size_t at = 0; at < folded.size(); ++at) {
        if (byte(at) >= 'A' && byte(at) <= 'Z') folded[at] = static_cast<char>(byte(at) + ('a' - 'A'));
        if (byte(at) < 0xC2 || byte(at) > 0xDF || at + 1 == folded.size() || byte(at + 1) >> 6U != 2) continue;
        const unsigned code = lower_case_of((byte(at) & 0x1FU) << 6U | (byte(at + 1) & 0x3FU));
        folded[at] = static_cast<char>(0xC0U | code >> 6U);
        folded[++at] = static_cast<char>(0x80U | (code & 0x3FU));
    }
    return folded;
}

}  // namespace lockstow
