#pragma once

#include <lockstow/sim/core/image.hpp>

namespace lockstow::net {

/// The cause of a write to an attached object that no traced run accounts for.
inline constexpr std::string_view unknown_cause = "an unknown system";

/// Which systems write which parts of attached objects, as seen in traced runs of a frame. It stands in for the causes
/// of an untraced frame that no such run has reproduced.
class ObjectWriters {
public:
    void learn(const FrameChanges& traced);
    /// Gives each write to an object that has only the cause `step` all the systems that were seen to write there, as
    /// "a or b", or else `unknown_cause`.
    void name_causes(FrameChanges& changes) const;

private:
    using Systems = std::set<std::string>;
    struct OfBytes {
        std::map<std::size_t, Systems> words;  ///< by offset, in words of four bytes
        Systems all;
        bool resized = false;  ///< then offsets say nothing
    };

    [[nodiscard]] const Systems& writers_of(const ByteWrite& write) const;

    std::map<std::string, Systems> fields_;
    std::map<std::string, OfBytes> objects_;
    Systems nobody_;
};

}  // namespace lockstow::net
