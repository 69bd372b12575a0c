#include "setups.hpp"

#include <lockstow/sim/core/wire.hpp>

namespace lockstow::c_api {

namespace {

struct StoredSettings {
    Bytes rules;
    Bytes own;

    LOCKSTOW_SERIALIZE(rules, own)
};

}  // namespace

ContentPtr content_of(const LockstowSetup& setup) {
    return setup.content != nullptr ? ContentHandle::of(setup.content).content : nullptr;
}

RulesSettings rules_settings_of(const LockstowSetup& setup) {
    const auto or_usual = [](std::uint32_t given, std::uint32_t usual) { return given != 0 ? given : usual; };
    const WorldLimits usual;
    const LockstowLimits& most = setup.limits;
    return {.cheats = setup.cheats,
            .limits = {or_usual(most.actors, usual.actors), or_usual(most.stacks, usual.stacks),
                       or_usual(most.traits, usual.traits), or_usual(most.tag_parts, usual.tag_parts),
                       or_usual(most.spawners, usual.spawners)}};
}

Bytes pack_settings(const RulesSettings& rules, ByteSpan own) {
    // The command line gives no settings, and its peers must be able to play with these.
    if (own.empty() && rules.to_bytes() == RulesSettings{}.to_bytes()) return {};
    return encoded(StoredSettings{rules.to_bytes(), to_bytes(own)});
}

MatchSetup match_setup_of(const LockstowSetup& setup, bool rules_alone) {
    MatchSetup match{in_range<std::uint8_t>("players", setup.players, 1, max_players), setup.seed};
    if (const ContentPtr content = content_of(setup)) match.content = content->to_toml();
    if (rules_alone) check_range("settings_size, without a type,", setup.settings_size, 0, 0);
    const RulesSettings rules = rules_settings_of(setup);
    match.settings =
        rules_alone ? rules.to_bytes() : pack_settings(rules, span_of(setup.settings, setup.settings_size));
    return match;
}

SetupParts::SetupParts(const LockstowSetup& setup)
    : players_(static_cast<std::uint8_t>(setup.players)),
      seed_(setup.seed),
      content_(content_of(setup)),
      rules_(rules_settings_of(setup)),
      own_(to_bytes(span_of(setup.settings, setup.settings_size))) {}

SetupParts::SetupParts(const MatchSetup& setup, bool rules_alone, bool needs_content)
    : players_(setup.players), seed_(setup.seed) {
    if (needs_content || !setup.content.empty()) content_.content = require(Content::parse(setup.content));
    std::optional<StoredSettings> stored = rules_alone || setup.settings.empty()
                                               ? StoredSettings{setup.settings}
                                               : decoded<StoredSettings>(setup.settings);
    if (!stored) fail(Error{"the match's settings are malformed", ErrorCode::damaged});
    rules_ = require(RulesSettings::from_bytes(stored->rules));
    own_ = std::move(stored->own);
}

LockstowSetup SetupParts::to_c() const {
    const WorldLimits& most = rules_.limits;
    return {players_,
            seed_,
            content_.content ? content_.token() : nullptr,
            rules_.cheats,
            {most.actors, most.stacks, most.traits, most.tag_parts, most.spawners},
            own_.data(),
            own_.size()};
}

}  // namespace lockstow::c_api
