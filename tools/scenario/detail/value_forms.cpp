#include <lockstow/scenario/detail/value_forms.hpp>

#include <algorithm>

namespace lockstow::scenario {
namespace {

/// Reads one of these names, in any case.
void read_known_name(std::string_view kind, const std::vector<std::string_view>& known, text::Tokens& in) {
    const std::string name = in.word_or_quoted("a name");
    if (std::none_of(known.begin(), known.end(),
                     [&](std::string_view one) { return fold_case(one) == fold_case(name); }))
        in.fail(text::unknown_name(kind, name, known));
}

/// Reads an ability or an asset that some item has.
void read_gear_name(Form form, const ContentSpec& content, text::Tokens& in) {
    std::vector<std::string_view> known;
    for (const auto& [name, item] : content.items) {
        if (!item.equip) continue;
        if (form == Form::ability) {
            known.insert(known.end(), item.equip->abilities.begin(), item.equip->abilities.end());
        } else {
            for (const auto& attachment : item.equip->attach) known.push_back(attachment.asset);
        }
    }
    read_known_name(form == Form::ability ? "ability" : "asset", known, in);
}

/// Reads a filter that some belt or config has.
void read_filter(const ContentSpec& content, text::Tokens& in) {
    std::vector<std::string_view> known;
    for (const auto& [name, belt] : content.belts) known.insert(known.end(), belt.slots.begin(), belt.slots.end());
    for (const auto& [name, config] : content.configs)
        known.insert(known.end(), config.belt_slots.begin(), config.belt_slots.end());
    std::erase(known, "");
    read_known_name("filter", known, in);
}

}  // namespace

std::string read_mapped_name(text::Tokens& in, std::string_view kind, const input::InputMap& map) {
    std::vector<std::string_view> names;
    const auto add = [&](std::string_view its_kind, std::string_view name) {
        if (its_kind == kind) names.push_back(name);
    };
    for (const input::Layer& layer : map.layers) {
        add("layer", layer.name);
        add("receiver", layer.name);
    }
    for (const input::Widget& widget : map.widgets) add("receiver", widget.name);
    for (const input::Context& context : map.contexts) {
        for (const input::ActionMapping& mapping : context.actions) add("action", mapping.action);
        for (const input::AxisMapping& mapping : context.axes) add("axis", mapping.axis);
    }
    std::string name(in.peek());
    in.one_of(kind, names);
    return name;
}

void read_word(Form form, const text::Vocabulary& words, text::Tokens& in) {
    if (in.take("-")) return;
    switch (form) {
        case Form::any_text:
            if (!in.take(in.peek())) in.word_or_quoted("a value");
            break;
        case Form::stack_id: in.expect("@"); [[fallthrough]];
        case Form::number:
            // An entity is too large for a decimal.
            text::is_digits(in.peek()) ? static_cast<void>(in.word("a number"))
                                       : static_cast<void>(in.decimal("a number"));
            break;
        case Form::yes_or_no:
            if (!in.take("yes") && !in.take("no")) in.fail_expecting("yes or no");
            break;
        case Form::true_or_false:
            if (!in.take("true") && !in.take("false")) in.fail_expecting("true or false");
            break;
        case Form::reach: in.one_of<HandAction>("action"); [[fallthrough]];
        case Form::stack:
            words.read_name<ItemId>(in);
            if (in.take("*")) in.number("a count");
            break;
        case Form::address: words.read_stack(in); break;
        case Form::ability:
        case Form::asset: read_gear_name(form, words.world().content().spec(), in); break;
        case Form::filter: read_filter(words.world().content().spec(), in); break;
        case Form::actor: words.read_actor(in); break;
        case Form::player: text::Vocabulary::read_player(in); break;
        case Form::container: words.read_name<ContainerId>(in); break;
        case Form::kind: words.read_name<KindId>(in); break;
        case Form::config: words.read_name<ConfigId>(in); break;
        case Form::style: words.read_name<StyleId>(in); break;
        case Form::trait: words.read_name<TraitId>(in); break;
        case Form::stat: words.read_name<StatId>(in); break;
        case Form::action: read_mapped_name(in, "action", words.world().content().spec().input); break;
        case Form::receiver: read_mapped_name(in, "receiver", words.world().content().spec().input); break;
    }
}

Form form_of_field(std::string_view field) {
    if (field == "actor" || field == "other") return Form::actor;
    if (field == "stack" || field == "holder") return Form::stack_id;
    if (field == "player") return Form::player;
    if (field == "item") return Form::stack;
    if (field == "container") return Form::container;
    if (field == "trait") return Form::trait;
    if (field == "stat") return Form::stat;
    return field == "reason" ? Form::any_text : Form::number;
}

}  // namespace lockstow::scenario
