#include <lockstow/sim/rules/text/command_text.hpp>

namespace lockstow::text {
namespace {

bool has_amount(EventKind kind) {
    return kind == EventKind::count_changed || kind == EventKind::belt_changed || kind == EventKind::used ||
           kind == EventKind::slot_count_changed || kind == EventKind::stow_began || kind == EventKind::draw_began;
}

}  // namespace

std::string Record::print() const {
    std::string out(kind);
    for (const auto& [name, value] : fields) out.append(" ").append(name).append("=").append(value);
    return out;
}

Record record_of(const Vocabulary& words, const Event& event) {
    Record record{name_of(event.kind)};
    auto& fields = record.fields;
    if (event.actor) fields.emplace_back("actor", words.print(event.actor));
    if (event.actor) fields.emplace_back("player", Vocabulary::print(event.player));
    if (event.stack) fields.emplace_back("stack", '@' + std::to_string(event.stack.value));
    if (event.item) fields.emplace_back("item", words.print_name(event.item));
    if (event.item) fields.emplace_back("count", std::to_string(event.count));
    if (event.container) fields.emplace_back("container", words.print_name(event.container));
    if (event.x != Event::none) {
        const ContainerSpec* container = words.world().content().container(event.container);
        fields.emplace_back("x", std::to_string(event.x));
        if (container != nullptr && container->layout == Layout::grid)
            fields.emplace_back("y", std::to_string(event.y));
    }
    if (event.slot != Event::none) fields.emplace_back("slot", std::to_string(event.slot));
    if (event.kind == EventKind::trait_changed) {
        fields.emplace_back("trait", words.print_name(TraitId{event.amount}));
    } else if (event.amount != 0 || has_amount(event.kind)) {
        fields.emplace_back("amount", std::to_string(event.amount));
    }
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
