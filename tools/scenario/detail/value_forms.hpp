#pragma once

#include <lockstow/sim/rules/detail/text/vocabulary.hpp>

// `expect hero driver != swrod` would hold whatever the hero did. So a value that must not be there is first read as
// what it stands for, and one that could never be there is an error.

namespace lockstow::scenario {

/// What the words of a value are.
enum class Form : std::uint8_t {
    any_text,
    number,
    yes_or_no,
    true_or_false,
    stack,  ///< `sword` or `potion*5`
    stack_id,
    address,
    reach,
    ability,
    asset,
    filter,
    actor,
    player,
    container,
    kind,
    config,
    style,
    trait,
    stat,
    action,
    receiver,  ///< a layer or a widget
};

/// Reads one word of that form, or `-`, and fails on anything else.
void read_word(Form form, const text::Vocabulary& words, text::Tokens& in);

/// Reads the name of a "layer", a "receiver", an "action" or an "axis" that the map has.
std::string read_mapped_name(text::Tokens& in, std::string_view kind, const input::InputMap& map);

/// The form of a field of events and reasons.
Form form_of_field(std::string_view field);

}  // namespace lockstow::scenario
