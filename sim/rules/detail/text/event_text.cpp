#include <lockstow/sim/rules/text/command_text.hpp>

namespace lockstow::text {
namespace {

void add_amount(const Vocabulary& words, const Event& event, Record& record) {
    const auto add = [&](std::string_view name, std::string value) {
        record.fields.emplace_back(name, std::move(value));
    };
    const Amount meaning = traits_of(event.kind).amount;
    if (meaning == Amount::trait) return add("trait", words.print_name(event.trait()));
    if (meaning == Amount::stat) return add("stat", words.print_name(event.stat()));
    if (meaning == Amount::other) return add("other", words.print(event.other()));
    if (event.holder()) return add("holder", '@' + std::to_string(event.holder().value));
    const bool zero_is_none = meaning == Amount::none || meaning == Amount::holder || meaning == Amount::spawner;
    if (event.amount != 0 || !zero_is_none) add("amount", std::to_string(event.amount));
}

}  // namespace

std::string Record::print() const {
    std::string out;
    out.reserve(kind.size() + 20 * fields.size());
    out += kind;
    for (const auto& [name, value] : fields) {
        (out += ' ') += name;
        (out += '=') += value;
    }
    return out;
}

Record record_of(const Vocabulary& words, const Event& event) {
    Record record{name_of(event.kind)};
    auto& fields = record.fields;
    fields.reserve(10);
    if (event.actor) fields.emplace_back("actor", words.print(event.actor));
    if (event.actor) fields.emplace_back("player", Vocabulary::print(event.player));
    if (event.stack) fields.emplace_back("stack", '@' + std::to_string(event.stack.value));
    if (event.item) fields.emplace_back("item", words.print_name(event.item));
    if (event.item || event.count != 0) fields.emplace_back("count", std::to_string(event.count));
    if (event.container) fields.emplace_back("container", words.print_name(event.container));
    if (event.x != Event::none) {
        const ContainerSpec* container = words.world().content().container(event.container);
        fields.emplace_back("x", std::to_string(event.x));
        if (container != nullptr && container->layout == Layout::grid)
            fields.emplace_back("y", std::to_string(event.y));
    }
    if (event.slot != Event::none) fields.emplace_back("slot", std::to_string(event.slot));
    add_amount(words, event, record);
    if (event.reason != Refusal::none) fields.emplace_back("reason", name_of(event.reason));
    return record;
}

Record record_of(const Vocabulary& words, const Explanation& explanation) {
    Record record{name_of(explanation.omission)};
    auto& fields = record.fields;
    fields.emplace_back("reason", name_of(explanation.reason));
    if (explanation.actor) fields.emplace_back("actor", words.print(explanation.actor));
    if (explanation.stack) fields.emplace_back("stack", '@' + std::to_string(explanation.stack.value));
    if (explanation.item) fields.emplace_back("item", words.print_name(explanation.item));
    if (explanation.container) fields.emplace_back("container", words.print_name(explanation.container));
    if (explanation.slot != Event::none) fields.emplace_back("slot", std::to_string(explanation.slot));
    return record;
}

std::string print_explanation(const Vocabulary& words, const Explanation& explanation) {
    return record_of(words, explanation)
        .print()
        .append(" (")
        .append(sentence(explanation.omission))
        .append(": ")
        .append(sentence(explanation.reason))
        .append(")");
}

}  // namespace lockstow::text

namespace lockstow {

std::string print_event(const World& world, const Event& event) {
    return text::record_of(text::Vocabulary(world, text::Vocabulary::ActorNames::as_given), event).print();
}

std::string print_outcome(const Outcome& outcome) {
    if (!outcome) return "refused " + std::string(name_of(outcome.refusal));
    if (outcome.waiting) return "waiting";
    return outcome.remainder == 0 ? "ok" : "remainder " + std::to_string(outcome.remainder);
}

}  // namespace lockstow
