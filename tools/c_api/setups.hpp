#pragma once

#include "handles.hpp"

// A `LockstowSetup` and the `MatchSetup` that stands for it. The rules alone and a game with a type store their
// settings differently.

namespace lockstow::c_api {

/// Null if it has none.
ContentPtr content_of(const LockstowSetup& setup);
RulesSettings rules_settings_of(const LockstowSetup& setup);
MatchSetup match_setup_of(const LockstowSetup& setup, bool rules_alone);

/// What `MatchSetup::settings` holds for a game with a type.
Bytes pack_settings(const RulesSettings& rules, ByteSpan own);

/// A `MatchSetup` taken apart, and the owner of all that its C form points at.
class SetupParts {
public:
    /// With `needs_content`, no text is content that defines nothing.
    SetupParts(const MatchSetup& setup, bool rules_alone, bool needs_content = false);
    /// A copy of a setup that `match_setup_of` has checked.
    explicit SetupParts(const LockstowSetup& setup);

    [[nodiscard]] LockstowSetup to_c() const;
    [[nodiscard]] const RulesSettings& rules() const { return rules_; }
    [[nodiscard]] const ContentPtr& content() const { return content_.content; }

private:
    std::uint8_t players_;
    std::uint64_t seed_;
    ContentHandle content_;
    RulesSettings rules_;
    Bytes own_;
};

}  // namespace lockstow::c_api
