#include <lockstow/scenario/detail/queries.hpp>
#include <lockstow/sim/rules/detail/state/catalogue.hpp>

#include <algorithm>
#include <set>

namespace lockstow::scenario {
namespace {

/// One query about one actor. Each public function reads its own arguments.
class ActorQuery {
public:
    ActorQuery(Stepper& stepper, ActorId actor, text::Tokens& in)
        : world_(stepper.world()), words_(stepper.words()), actor_(actor), view_(world_.actor(actor)), in_(in) {}

    Value belt() {
        Value value;
        for (const SlotView& slot : world_.belt(actor_)) value.words.push_back(stack_word(slot.stack));
        return value;
    }
    Value filters() {
        Value value;
        for (const SlotView& slot : world_.belt(actor_))
            value.words.emplace_back(slot.filter.empty() ? "-" : slot.filter);
        return value;
    }
    Value kept() {
        Value value;
        for (const SlotView& slot : world_.belt(actor_)) value.words.push_back(words_.print_name(slot.kept_for));
        return value;
    }
    Value blocked() {
        const auto id = words_.read_name<ContainerId>(in_);
        const Within within = words_.read_within(in_);
        const ContainerSpec* const spec = world_.content().container(id);
        Value value;
        for (std::uint32_t slot = 0; spec != nullptr && slot < spec->slots.size(); ++slot) {
            if (world_.blocker(actor_, {id, slot}, within)) value.words.push_back(std::to_string(slot));
        }
        return value;
    }
    Value cooldown() { return whole(world_.cooldown_left(actor_, words_.read_name<ItemId>(in_))); }
    Value lit() {
        return slots_where([](const SlotView& slot) { return slot.lit; });
    }
    Value waiting() {
        return slots_where([](const SlotView& slot) { return slot.stack && slot.stack->waiting; });
    }
    Value driver_slot() {
        const std::optional<Slot> slot = world_.driver_slot(actor_);
        return slot ? whole(slot->value) : Value{};
    }
    Value driver() {
        return items_where([&](const StackView& stack) { return stack.id == view_->driver; });
    }
    Value place() {
        const std::string place = in_.word("a place");
        std::vector<std::string_view> known;
        for (const auto& entry : world_.content().catalogue().places) known.push_back(entry.first);
        if (std::find(known.begin(), known.end(), place) == known.end())
            in_.fail(text::unknown_name("place", place, known));
        const std::optional<StackView> stack = world_.in_place(actor_, place);
        return stack ? name(stack->item) : Value{};
    }
    Value drawn() {
        return items_where([](const StackView& stack) { return stack.drawn; });
    }
    Value equipped() {
        return items_where([](const StackView& stack) { return stack.equipped; });
    }
    Value abilities() {
        Words names;
        for (const Grant& grant : world_.abilities(actor_)) names.emplace_back(grant.ability);
        return alphabetical(std::move(names));
    }
    Value shown() {
        Words names;
        for (const Shown& shown : world_.shown(actor_)) names.push_back(shown.attachment->asset);
        return alphabetical(std::move(names));
    }
    Value assets() {
        const std::vector<std::string_view> names = world_.belt_assets(actor_);
        return alphabetical({names.begin(), names.end()});
    }
    Value container() {
        const auto id = words_.read_name<ContainerId>(in_);
        const ContainerSpec* spec = world_.content().container(id);
        const Within within = words_.read_within(in_);
        const ActorId owner = within.of ? within.of : actor_;
        StackId holder;
        if (!within.in.empty()) {
            const std::optional<StackView> found = world_.stack(owner, holder_in(within));
            if (!found) return {};
            holder = found->id;
        }
        Value value;
        for (const StackView& stack : world_.stacks(owner)) {
            if (stack.container != id || stack.holder != holder || !stack.address) continue;
            if (spec->layout != Layout::grid) value.words.resize(stack.address->x, "-");
            value.words.push_back(stack_word(stack));
        }
        return value;
    }
    Value where() {
        const auto item = words_.read_name<ItemId>(in_);
        Value value;
        for (const StackView& stack : world_.stacks(actor_)) {
            if (stack.item != item) continue;
            value.words.push_back(words_.print(place_of(world_, actor_, stack)));
        }
        return value;
    }
    Value count() { return whole(world_.count(actor_, words_.read_name<ItemId>(in_))); }
    Value weight() {
        const auto id = words_.read_name<ContainerId>(in_);
        return Value::number(text::print_weight(world_.weight(actor_, id, words_.read_within(in_))));
    }
    Value stat() {
        const std::string stat(in_.peek());
        words_.read_name<StatId>(in_);
        return Value::number(to_string(world_.stat(actor_, stat)));
    }
    Value trait() {
        const std::optional<StackView> stack = read_stack();
        const auto id = words_.read_name<TraitId>(in_);
        const std::optional<Fixed> value = stack ? world_.trait(stack->id, id) : std::nullopt;
        return value ? Value::number(to_string(*value)) : Value{};
    }
    Value active() {
        const std::optional<std::uint32_t> slot = world_.active_slot(actor_, words_.read_name<ContainerId>(in_));
        return slot ? whole(*slot) : Value{};
    }
    Value route() {
        const auto item = words_.read_name<ItemId>(in_);
        const std::uint32_t count = in_.take("*") ? in_.number("a count") : 1;
        return name(world_.route(actor_, item, count));
    }
    Value stack() { return {{stack_word(read_stack())}}; }
    Value id() {
        const std::optional<StackView> stack = read_stack();
        return stack ? Value{{'@' + std::to_string(stack->id.value)}} : Value{};
    }
    Value copies() { return whole(world_.belt_copies(actor_, words_.read_name<ItemId>(in_))); }
    Value copy_limit() { return whole(world_.belt_limit(actor_, words_.read_name<ItemId>(in_))); }
    Value tagged() { return {{world_.has_tag(actor_, in_.word_or_quoted("a tag")) ? "yes" : "no"}}; }
    Value kind() { return view_ ? name(view_->kind) : Value{}; }
    Value config() { return view_ ? name(view_->config) : Value{}; }
    Value style() { return view_ ? name(view_->style) : Value{}; }
    Value owner() { return view_ ? Value{{text::Vocabulary::print(view_->player)}} : Value{}; }
    Value entity() { return view_ ? whole(view_->entity) : Value{}; }
    Value position() { return view_ ? Value{{to_string(view_->position.x), to_string(view_->position.y)}} : Value{}; }
    Value busy() { return {{view_ && view_->busy_until ? "yes" : "no"}}; }
    Value offer() {
        Value value;
        for (OfferView offer : read_trade().own.stacks) {
            offer.stack.count = offer.count;
            value.words.push_back(stack_word(offer.stack));
        }
        return value;
    }
    Value accepted() { return {{read_trade().own.accepted ? "yes" : "no"}}; }
    Value revision() { return whole(read_trade().revision); }
    Value reach() {
        if (!view_ || !view_->step) return {};
        return {{std::string(name_of(view_->step->action)), words_.print_name(view_->step->item)}};
    }
    Value opened() {
        const ActorId owner = words_.read_actor(in_);
        Value value;
        for (const ContainerId id : opened_containers(world_, actor_, owner))
            value.words.push_back(words_.print_name(id));
        return value;
    }

private:
    static Value whole(std::uint64_t number) { return Value::number(std::to_string(number)); }
    static Value alphabetical(Words names) {
        std::stable_sort(names.begin(), names.end(),
                         [](const std::string& a, const std::string& b) { return fold_case(a) < fold_case(b); });
        for (std::string& name : names) {
            if (!text::is_plain_word(name)) name = text::quote(name);
        }
        return {std::move(names)};
    }
    template <Identifier NameId>
    [[nodiscard]] Value name(NameId id) const {
        return {{words_.print_name(id)}};
    }
    [[nodiscard]] std::string stack_word(const std::optional<StackView>& stack) const {
        if (!stack) return "-";
        return words_.print_name(stack->item) + (stack->count == 1 ? "" : '*' + std::to_string(stack->count));
    }
    std::optional<StackView> read_stack() { return world_.stack(actor_, words_.read_stack(in_)); }
    TradeView read_trade() { return world_.trade(actor_, words_.read_actor(in_)).value_or(TradeView{}); }
    [[nodiscard]] Value slots_where(bool (*test)(const SlotView&)) const {
        const std::vector<SlotView> slots = world_.belt(actor_);
        Value value;
        for (std::size_t slot = 0; slot < slots.size(); ++slot) {
            if (test(slots[slot])) value.words.push_back(std::to_string(slot));
        }
        return value;
    }
    [[nodiscard]] Value items_where(const std::function<bool(const StackView&)>& test) const {
        Words names;
        for (const StackView& stack : world_.stacks(actor_)) {
            if (test(stack)) names.push_back(words_.print_name(stack.item));
        }
        return alphabetical(std::move(names));
    }

    World& world_;
    const text::Vocabulary& words_;
    ActorId actor_;
    std::optional<ActorView> view_;
    text::Tokens& in_;
};

struct NamedQuery {
    std::string_view name;
    Value (ActorQuery::*answer)();
    Form form;
};

constexpr auto actor_queries = std::to_array<NamedQuery>({
    {"belt", &ActorQuery::belt, Form::stack},
    {"filters", &ActorQuery::filters, Form::filter},
    {"kept", &ActorQuery::kept, Form::stack},
    {"blocked", &ActorQuery::blocked, Form::number},
    {"cooldown", &ActorQuery::cooldown, Form::number},
    {"lit", &ActorQuery::lit, Form::number},
    {"waiting", &ActorQuery::waiting, Form::number},
    {"driver-slot", &ActorQuery::driver_slot, Form::number},
    {"driver", &ActorQuery::driver, Form::stack},
    {"place", &ActorQuery::place, Form::stack},
    {"drawn", &ActorQuery::drawn, Form::stack},
    {"equipped", &ActorQuery::equipped, Form::stack},
    {"abilities", &ActorQuery::abilities, Form::ability},
    {"shown", &ActorQuery::shown, Form::asset},
    {"assets", &ActorQuery::assets, Form::asset},
    {"container", &ActorQuery::container, Form::stack},
    {"where", &ActorQuery::where, Form::address},
    {"count", &ActorQuery::count, Form::number},
    {"weight", &ActorQuery::weight, Form::number},
    {"stat", &ActorQuery::stat, Form::number},
    {"trait", &ActorQuery::trait, Form::number},
    {"active", &ActorQuery::active, Form::number},
    {"route", &ActorQuery::route, Form::container},
    {"stack", &ActorQuery::stack, Form::stack},
    {"id", &ActorQuery::id, Form::stack_id},
    {"copies", &ActorQuery::copies, Form::number},
    {"copy-limit", &ActorQuery::copy_limit, Form::number},
    {"tagged", &ActorQuery::tagged, Form::yes_or_no},
    {"kind", &ActorQuery::kind, Form::kind},
    {"config", &ActorQuery::config, Form::config},
    {"style", &ActorQuery::style, Form::style},
    {"owner", &ActorQuery::owner, Form::player},
    {"entity", &ActorQuery::entity, Form::number},
    {"position", &ActorQuery::position, Form::number},
    {"busy", &ActorQuery::busy, Form::yes_or_no},
    {"reach", &ActorQuery::reach, Form::reach},
    {"opened", &ActorQuery::opened, Form::container},
    {"offer", &ActorQuery::offer, Form::stack},
    {"accepted", &ActorQuery::accepted, Form::yes_or_no},
    {"revision", &ActorQuery::revision, Form::number},
});

const NamedQuery* find_query(std::string_view name) {
    for (const NamedQuery& query : actor_queries) {
        if (query.name == name) return &query;
    }
    return nullptr;
}

}  // namespace

std::string Value::print() const { return words.empty() ? "-" : text::join(words); }

Value query_actor(Stepper& stepper, ActorId actor, text::Tokens& in) {
    ActorQuery query(stepper, actor, in);
    if (const NamedQuery* named = find_query(in.peek())) {
        in.take(named->name);
        return {(query.*named->answer)().words, named->form};
    }
    const auto& containers = stepper.world().content().spec().containers;
    if (containers.contains(std::string(in.peek()))) return {query.container().words, Form::stack};

    std::vector<std::string_view> known{"events", "reasons"};
    for (const NamedQuery& named : actor_queries) known.push_back(named.name);
    for (const auto& container : containers) known.push_back(container.first);
    const std::string word = in.word("a query");
    in.fail(text::unknown_name("query", word, known));
    return {};
}

StackRef place_of(const World& world, ActorId actor, const StackView& stack) {
    if (!stack.address) return stack.slot.value_or(Slot{});
    Within within;
    for (StackId holder = stack.holder; holder;) {
        const StackView outer = world.stack(actor, StackById{holder}).value_or(StackView{});
        within.in.emplace_back(outer.address.value_or(Address{}));
        holder = outer.holder;
    }
    return stack_within(*stack.address, std::move(within));
}

StackRef holder_in(const Within& within) {
    return stack_within(within.in.front(), {{within.in.begin() + 1, within.in.end()}, within.of});
}

std::vector<ContainerId> opened_containers(const World& world, ActorId actor, ActorId owner) {
    const std::vector<OpeningView> openings = world.openings(actor);
    std::vector<ContainerId> containers = world.containers(owner);
    std::erase_if(containers, [&](ContainerId id) {
        const auto opens = [&](const OpeningView& one) {
            return one.owner == owner && (!one.container || one.container == id);
        };
        return world.content().container(id)->access == Access::game ||
               std::none_of(openings.begin(), openings.end(), opens);
    });
    return containers;
}

StackRef stack_of(const StackRef& stack, ActorId owner) {
    Within within = within_of(stack) != nullptr ? *within_of(stack) : Within{};
    within.of = owner;
    return stack_within(plain_name(stack), std::move(within));
}

std::vector<std::string> telling_queries(Stepper& stepper, ActorId actor) {
    const World& world = stepper.world();
    std::vector<std::string> queries{"belt",  "drawn",    "driver",    "driver-slot", "waiting",
                                     "reach", "equipped", "abilities", "shown"};
    for (const ContainerId container : world.containers(actor)) {
        const std::string name = stepper.words().print_name(container);
        queries.push_back(find_query(name) != nullptr || name == "events" || name == "reasons" ? "container " + name
                                                                                               : name);
        if (world.content().container(container)->hotbar) queries.push_back("active " + name);
    }
    std::set<std::string> of_stacks;
    for (const StackView& stack : world.stacks(actor)) {
        of_stacks.insert("where " + stepper.words().print_name(stack.item));
        const StackRef place = place_of(world, actor, stack);
        for (const Trait& trait : world.traits(stack.id)) {
            of_stacks.insert("trait " + stepper.words().print(place) + ' ' + stepper.words().print_name(trait.id));
        }
    }
    queries.insert(queries.end(), of_stacks.begin(), of_stacks.end());
    return queries;
}

}  // namespace lockstow::scenario
