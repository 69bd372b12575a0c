#include <lockstow/sim/rules/detail/state/naming.hpp>
#include <lockstow/sim/rules/detail/state/state.hpp>

namespace lockstow {

namespace {

Names merged_names(Names names, const Names& more) {
    for (const auto& [domain, values] : more) names[domain].insert(values.begin(), values.end());
    return names;
}

const RowImages* rows_of(const StateImage& state, std::string_view table) {
    const auto index = state.table_index(table);
    return index ? &state.tables[*index] : nullptr;
}

}  // namespace

RulesNaming::RulesNaming(ContentPtr content, const Names& more)
    : Naming(merged_names(content->names(), more)), content_(std::move(content)) {}

std::string RulesNaming::id(const StateImage& state, std::string_view domain, std::uint64_t value) const {
    if (domain == Player::domain && value == nobody.value) return "nobody";
    if (value == 0 && (domain == ActorId::domain || domain == StackId::domain || domain == BeltId::domain ||
                       domain == ConfigId::domain || domain == StyleId::domain)) {
        return "-";
    }
    if (domain == StackId::domain) return "@" + std::to_string(value);
    if (domain != ActorId::domain) return Naming::id(state, domain, value);
    const RowImages* const names = rows_of(state, "world.names");
    if (names != nullptr && names->contains(value)) return rules::name_in(names->at(value));
    return "actor" + std::to_string(value);
}

const rules::Container* RulesNaming::container(const StateImage& state, std::uint64_t actor,
                                               std::uint64_t index) const {
    const rules::Kind* const kind =
        content_->catalogue().kinds.find({state.read("world.actors", actor, "kind").value_or(0)});
    return kind != nullptr && index < kind->containers.size() ? kind->containers[static_cast<std::size_t>(index)]
                                                              : nullptr;
}

std::string RulesNaming::stack(const StateImage& state, std::uint64_t key) const {
    const auto field = [&](std::string_view name) { return state.read("world.stacks", key, name).value_or(0); };
    const rules::Container* const in = container(state, key >> 32U, field("container"));
    const std::uint64_t x = field("x");
    std::string where = id(state, StackId::domain, key & UINT32_MAX);
    if (static_cast<std::int64_t>(x) < 0) {
        where = "belt[" + std::to_string(static_cast<std::int64_t>(field("slot"))) + "]";
    } else if (in != nullptr) {
        std::string position =
            x < in->slots.size() ? in->spec->slots[static_cast<std::size_t>(x)].name : std::to_string(x);
        if (in->layout == Layout::grid) position += "," + std::to_string(field("y"));
        where = id(state, ContainerId::domain, in->id.value) + "[" + position + "]";
    }
    return id(state, ActorId::domain, key >> 32U) + "." + where + " (" + id(state, ItemId::domain, field("item")) + ")";
}

std::string RulesNaming::ground_stack(const StateImage& state, std::uint64_t stack_id) const {
    const auto item = state.read("world.ground", stack_id, "item");
    return "ground[" + id(state, StackId::domain, stack_id) + "]" +
           (item ? " (" + id(state, ItemId::domain, *item) + ")" : "");
}

std::string RulesNaming::stack_anywhere(const StateImage& state, std::uint64_t stack_id) const {
    const RowImages* const stacks = rows_of(state, "world.stacks");
    if (stacks == nullptr || state.read("world.ground", stack_id, "item")) return ground_stack(state, stack_id);
    const auto holds = [&](std::uint64_t actor) { return stacks->contains(actor << 32U | stack_id); };
    if (!holds(owners_[stack_id])) {
        for (const auto& [key, bytes] : *stacks) owners_[key & UINT32_MAX] = key >> 32U;
    }
    const std::uint64_t actor = owners_[stack_id];
    return holds(actor) ? stack(state, actor << 32U | stack_id) : id(state, StackId::domain, stack_id);
}

std::string RulesNaming::row(const StateImage& state, const TableSchema& table, std::uint64_t key) const {
    const std::uint64_t parent = key >> 32U;
    const std::uint64_t child = key & UINT32_MAX;
    if (table.name == "world.actors") return id(state, ActorId::domain, key);
    if (table.name == "world.stacks") {
        owners_[child] = parent;
        return stack(state, key);
    }
    if (table.name == "world.ground") return ground_stack(state, key);
    if (table.name == "world.traits") return stack_anywhere(state, parent) + "." + id(state, TraitId::domain, child);
    if (table.name == "world.controllers") return id(state, ActorId::domain, key) + ".controller";
    if (table.name == "world.tags") return id(state, ActorId::domain, parent) + ".tags[" + std::to_string(child) + "]";
    if (const rules::Container* hotbar =
            table.name == "world.active_slots" ? container(state, parent, child) : nullptr) {
        return id(state, ActorId::domain, parent) + "." + id(state, ContainerId::domain, hotbar->id.value) + ".active";
    }
    return Naming::row(state, table, key);
}

}  // namespace lockstow
