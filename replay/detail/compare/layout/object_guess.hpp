#pragma once

#include <lockstow/replay/detail/compare/layout/added_bytes.hpp>
#include <lockstow/replay/detail/compare/layout/object_in_state.hpp>

#include <set>

namespace lockstow::detail {

/// One way to make an object's old bytes of its new ones: the named members first, and then the bytes between them.
struct ObjectGuess {
    /// A run of old bytes that had no name.
    struct Gap {
        std::size_t offset = 0;
        std::size_t size = 0;
    };
    /// Which new bytes hold the old ones that had no name.
    enum class Source : std::uint8_t {
        whole,      ///< all, for an old object of which no byte had a name
        unnamed,    ///< those that still have none
        unmatched,  ///< those and the dropped members, which may only have gained a name
        padding,    ///< none: they were zero, and any that still have no name must be too
    };
    /// The new bytes, taken apart.
    struct Parts {
        Bytes named;
        Bytes rest;
    };

    Source source = Source::whole;
    std::set<std::string> dropped;             ///< new members that the old layout lacks
    std::map<std::string, std::size_t> ranks;  ///< the old order of the others, or empty to keep their order
    std::vector<Gap> gaps;
    AddedBytes added;  ///< within the `source`

    [[nodiscard]] Parts take_apart(const Bytes& bytes, const std::vector<ObjectMember>& members) const;
    /// Nothing if these bytes cannot have come from the old layout in this way.
    [[nodiscard]] std::optional<Bytes> old_bytes(const Bytes& bytes, const std::vector<ObjectMember>& members) const;
};

}  // namespace lockstow::detail
