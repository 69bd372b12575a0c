#pragma once

#include "handles.hpp"

// A `LockstowSetup` and the `MatchSetup` that stands for it. The rules alone and a game with a type store their
// settings differently.

namespace lockstow::c_api {

MatchSetup match_setup_of(const LockstowSetup& setup, bool rules_alone);

/// What `MatchSetup::settings` holds for a game with a type.
Bytes pack_settings(const RulesSettings& rules, ByteSpan own);

/// A `MatchSetup` taken apart, and the owner of all that its C form points at.
class SetupParts {
public:
    /// `content` saves parsing the setup's, if the caller has it.
    SetupParts(const MatchSetup& setup, bool rules_alone, ContentPtr content = nullptr);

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
