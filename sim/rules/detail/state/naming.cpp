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

std::uint64_t RulesNaming::container(const StateImage& state, std::uint64_t actor, std::uint64_t index) const {
    if (index >= rules::first_held)
        return state.read("world.held_containers", actor << 32U | index, "container").value_or(0);
    const KindId kind_id{state.read("world.actors", actor, "kind").value_or(0)};
    if (const auto stored = state.read("world.kind_containers", rules::key_of(kind_id, index), "container"))
        return *stored;
    // Rules version 1 stored only the position.
    const rules::Kind* const kind = content_->catalogue().kinds.find(kind_id);
    return kind != nullptr && index < kind->containers.size()
               ? kind->containers[static_cast<std::size_t>(index)]->id.value
               : 0;
}

std::string RulesNaming::address(const StateImage& state, std::uint64_t container_id, std::uint64_t x,
                                 std::uint64_t y) const {
    const rules::Container* const in = content_->catalogue().containers.find({container_id});
    std::string position =
        in != nullptr && x < in->slots.size() ? in->spec->slots[static_cast<std::size_t>(x)].name : std::to_string(x);
    if (in != nullptr && in->layout == Layout::grid) position += "," + std::to_string(y);
    return id(state, ContainerId::domain, container_id) + "[" + position + "]";
}

std::string RulesNaming::place(const StateImage& state, std::uint64_t key, std::uint32_t depth) const {
    const auto field = [&](std::string_view name) { return state.read("world.stacks", key, name).value_or(0); };
    const std::uint64_t actor = key >> 32U;
    const std::uint64_t index = field("container");
    const std::uint64_t x = field("x");
    if (static_cast<std::int64_t>(x) < 0)
        return "belt[" + std::to_string(static_cast<std::int64_t>(field("slot"))) + "]";
    const std::uint64_t in = container(state, actor, index);
    if (in == 0 || depth > limits::depth) return id(state, StackId::domain, key & UINT32_MAX);
    std::string here = address(state, in, x, field("y"));
    if (index < rules::first_held) return here;
    const auto holder = state.read("world.held_containers", actor << 32U | index, "holder");
    return holder ? place(state, actor << 32U | *holder, depth + 1) + "." + here : here;
}

std::string RulesNaming::stack(const StateImage& state, std::uint64_t key) const {
    return id(state, ActorId::domain, key >> 32U) + "." + place(state, key, 0) + " (" +
           id(state, ItemId::domain, state.read("world.stacks", key, "item").value_or(0)) + ")";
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
    const std::string_view name = table.name;
    if (name == "world.actors") return id(state, ActorId::domain, key);
    if (name == "world.stacks") {
        owners_[child] = parent;
        return stack(state, key);
    }
    if (name == "world.ground") return ground_stack(state, key);
    if (name == "world.traits") return stack_anywhere(state, parent) + "." + id(state, TraitId::domain, child);
    if (name == "world.controllers") return id(state, ActorId::domain, key) + ".controller";
    if (name == "world.tags") return id(state, ActorId::domain, parent) + ".tags[" + std::to_string(child) + "]";
    if (const std::uint64_t hotbar = name == "world.active_slots" ? container(state, parent, child) : 0)
        return id(state, ActorId::domain, parent) + "." + id(state, ContainerId::domain, hotbar) + ".active";
    if (name == "world.held_containers")
        return id(state, ActorId::domain, parent) + ".held_containers[" + std::to_string(child) + "]";
    if (name == "world.openings")
        return id(state, ActorId::domain, parent) + ".openings[" + std::to_string(child) + "]";
    if (name == "world.ground_contents") {
        return "ground[" + id(state, StackId::domain, parent) + "]." + id(state, StackId::domain, child) + " (" +
               id(state, ItemId::domain, state.read(table.name, key, "item").value_or(0)) + ")";
    }
    return Naming::row(state, table, key);
}

}  // namespace lockstow
