#include <lockstow/sim/rules/detail/equipment/stats.hpp>

namespace lockstow::rules {

namespace {

/// Adds values as the shortest decimals that stand for them. So three stats of 0.1 give 0.3, where adding fixed point
/// would give 0.30002.
class DecimalSum {
public:
    void add(Fixed value) {
        whole_ += value.floor();
        const Fixed fraction = value - Fixed::from_int(value.floor());
        for (std::int64_t scale = 10;; scale *= 10) {
            const std::int64_t digits = (fraction * scale).round();
            if (scale != finest && Fixed::from_ratio(digits, scale) != fraction) continue;
            fraction_ += digits * (finest / scale);
            return;
        }
    }
    [[nodiscard]] Fixed value() const { return Fixed::from_ratio(fraction_, finest) + whole_; }

private:
    static constexpr std::int64_t finest = 100'000;

    std::int64_t whole_ = 0;
    std::int64_t fraction_ = 0;
};

template <class Counts>
Fixed sum_of_stat(const ActorReader& reader, StatId stat, Counts counts) {
    DecimalSum sum;
    if (const BaseStatRow* const base = reader.state().gear.base_stats.find(reader.id(), stat)) sum.add(base->value);
    for (const Stack& stack : reader.stacks()) {
        if (stack->drawn == 0 && !reader.equipped(stack.row)) continue;
        for (const StatAmount& grant : reader.item_of(stack).stats) {
            if (grant.id != stat || !counts(stack)) continue;
            const TraitRow* const trait = grant.trait ? reader.state().traits.find(stack.key(), grant.trait) : nullptr;
            sum.add(trait != nullptr ? trait->value : grant.value);
        }
    }
    return sum.value();
}

}  // namespace

Fixed base_stat(const ActorReader& reader, StatId stat) {
    const BaseStatRow* const base = reader.state().gear.base_stats.find(reader.id(), stat);
    return base != nullptr ? base->value : Fixed{};
}

Fixed total_stat(const ActorReader& reader, StatId stat) {
    return sum_of_stat(reader, stat, [](const Stack& /*stack*/) { return true; });
}

bool meets_requirements(const ActorReader& reader, const Item& item, const Uncounted& uncounted) {
    const auto left_out = [&](const Stack& stack) {
        const bool lifted = stack->x < 0 && reader.container(stack->container).equips;
        const bool topped_up = item.max_stack > 1 && stack->item == item.id && stack->container == uncounted.topped_up;
        return lifted || topped_up || stack.key() == uncounted.itself ||
               (reader.places_of(stack) & uncounted.places) != 0;
    };
    const auto counts = [&](const Stack& stack) {
        // What is in hand grants of itself, and not through its holder.
        const Stack* one = &stack;
        while (one != nullptr && !left_out(*one)) one = (*one)->drawn != 0 ? nullptr : reader.holder((*one)->container);
        return one == nullptr;
    };
    return std::all_of(item.requirements.begin(), item.requirements.end(),
                       [&](const StatAmount& least) { return sum_of_stat(reader, least.id, counts) >= least.value; });
}

void set_base_stat(ActorEditor& editor, StatId stat, Fixed value) {
    if (value == base_stat(editor, stat)) return;
    auto& table = editor.change.state.gear.base_stats;
    table.erase(editor.id(), stat);
    if (value != Fixed{}) table.insert(editor.id(), stat, {value});
    editor.change.grew = true;
    editor.raise(EventKind::stat_changed).amount = stat.value;
}

Outcome run(ActorEditor& editor, const SetStat& command) {
    if (!command.stat) return Refusal::unknown_name;
    set_base_stat(editor, command.stat, command.value);
    const bool too_many = editor.state().gear.base_stats.of(editor.id()).size() > limits::base_stats_per_actor;
    return too_many ? Refusal::over_limit : Refusal::none;
}

}  // namespace lockstow::rules
