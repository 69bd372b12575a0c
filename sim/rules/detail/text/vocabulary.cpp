#include <lockstow/sim/rules/detail/text/vocabulary.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lockstow::text {
namespace {

constexpr std::string_view unnamed_actor = "actor";

std::string raw_id(std::uint64_t id) { return id == 0 ? "-" : fmt::format("${:x}", id); }

/// What `raw_id` prints, if that is next.
std::optional<std::uint64_t> take_raw_id(Tokens& in, std::uint64_t most) {
    if (in.take("-")) return 0;
    if (!in.peek().starts_with('$')) return std::nullopt;
    const std::optional<std::uint64_t> id = parse_whole(in.peek().substr(1), 16);
    if (!id || *id > most) in.fail_expecting("an id in hex digits after $");
    in.word("an id");
    return in.ok() ? *id : 0;
}

template <class Map>
std::vector<std::string_view> names_in(const Map& map) {
    std::vector<std::string_view> names;
    names.reserve(map.size());
    for (const auto& entry : map) names.push_back(entry.first);
    return names;
}

bool can_name_actor(std::string_view name) { return is_plain_word(name) && !is_keyword(fold_case(name)); }

}  // namespace

bool is_keyword(std::string_view word) {
    return word == "in" || word == "of" || std::find(keywords.begin(), keywords.end(), word) != keywords.end();
}

void Vocabulary::learn_actors() const {
    for (const std::uint32_t next = world_.next_actor().value; learned_ + 1 < next;) {
        const ActorId actor{++learned_};
        std::string name = world_.name(actor);
        if (!can_name_actor(name)) continue;
        actors_[fold_case(name)] = actor;
        names_[actor] = std::move(name);
    }
}

ActorId Vocabulary::latest_named(const std::string& name) const {
    const auto learned = actors_.find(name);
    const ActorId present = world_.actor_named(name);
    return std::max(learned != actors_.end() ? learned->second : ActorId{},
                    present && can_name_actor(name) ? present : ActorId{});
}

std::string Vocabulary::print(ActorId actor) const {
    if (!actor) return raw_id(0);
    const std::string numbered = std::string(unnamed_actor) + std::to_string(actor.value);
    if (actor_names_ == ActorNames::as_given) {
        const std::string name = world_.name(actor);
        return is_plain_word(name) ? name : numbered;
    }
    const auto learned = names_.find(actor);
    std::string name = learned != names_.end() ? learned->second : world_.name(actor);
    if (!name.empty() && latest_named(fold_case(name)) == actor) return name;
    return latest_named(numbered) ? raw_id(actor.value) : numbered;
}

ActorId Vocabulary::read_actor(Tokens& in) const {
    if (const auto id = take_raw_id(in, UINT32_MAX)) return ActorId{static_cast<std::uint32_t>(*id)};
    const std::string name = in.word("an actor");
    if (const ActorId named = latest_named(name)) return named;
    const auto id = name.starts_with(unnamed_actor) ? parse_whole(name.substr(unnamed_actor.size())) : std::nullopt;
    if (id && *id <= UINT32_MAX) return ActorId{static_cast<std::uint32_t>(*id)};
    learn_actors();
    const bool only_numbered = actors_.empty() && world_.actor_count() != 0;
    in.fail(only_numbered ? fmt::format("unknown actor {}; these actors have no names, so write actor1", mention(name))
                          : unknown_name("actor", name, names_in(actors_)));
    return {};
}

std::string Vocabulary::print(Player player) { return player == nobody ? "nobody" : std::to_string(player.value); }

Player Vocabulary::read_player(Tokens& in) {
    return in.take("nobody") ? nobody : Player{static_cast<std::uint8_t>(in.number("a player", 0, UINT8_MAX))};
}

std::string Vocabulary::print_name(std::string_view domain, std::uint64_t id) const {
    const std::string_view name = world_.content().name(domain, id);
    return name.empty() ? raw_id(id) : std::string(name);
}

std::uint64_t Vocabulary::read_name(Tokens& in, std::string_view domain, std::uint64_t named,
                                    std::uint64_t most) const {
    if (const auto id = take_raw_id(in, most)) return *id;
    std::string what(domain);
    std::replace(what.begin(), what.end(), '_', ' ');
    const std::string name = in.word("the " + what);
    const bool is_open = domain == TraitId::domain || domain == StatId::domain;
    if (!in.ok() || (is_open && !warn_) || !world_.content().name(domain, named).empty()) return named;

    std::vector<std::string_view> known;
    const Names& names = world_.content().names();
    if (const auto found = names.find(std::string(domain)); found != names.end()) {
        for (const auto& entry : found->second) known.push_back(entry.second);
    }
    if (is_open) {
        // A game often has stats that no item names, so only one that looks like a slip is worth a warning.
        if (domain == StatId::domain && near_name(name, known).empty()) return named;
        warn_(known.empty() ? "no item declares the trait " + mention(name)
                            : "no item declares this: " + unknown_name(what, name, known));
        return named;
    }
    in.fail(unknown_name(what, name, known));
    return 0;
}

std::string Vocabulary::print(const Address& address) const {
    const ContainerSpec* container = world_.content().container(address.container);
    std::string inside = std::to_string(address.x);
    if (address.y != 0 || address.rotated || (container != nullptr && container->layout == Layout::grid)) {
        inside += fmt::format(",{}{}", address.y, address.rotated ? ",r" : "");
    } else if (container != nullptr && address.x < container->slots.size()) {
        if (const std::string& name = container->slots[address.x].name; !is_digits(name)) inside = name;
    }
    return print_name(address.container) + '[' + inside + ']';
}

std::uint32_t Vocabulary::read_slot(Tokens& in, const ContainerSpec* container) const {
    if (container == nullptr || container->slots.empty() || is_digits(in.peek())) return in.number("a position");
    std::vector<std::string_view> names;
    names.reserve(container->slots.size());
    for (const SlotSpec& slot : container->slots) names.push_back(slot.name);
    return static_cast<std::uint32_t>(in.one_of("slot", names));
}

Address Vocabulary::read_address(Tokens& in) const {
    Address address{read_name<ContainerId>(in)};
    const ContainerSpec* container = world_.content().container(address.container);
    in.expect("[");
    address.x = read_slot(in, container);
    if (in.take(",")) {
        address.y = in.number("a row");
        address.rotated = in.take(",");
        if (address.rotated) in.expect("r");
    } else if (container != nullptr && container->layout == Layout::grid) {
        in.fail("an address in a grid is [x,y]");
    }
    in.expect("]");
    return address;
}

std::string Vocabulary::print(const Within& within) const {
    std::vector<std::string> parts;
    for (const StackName& holder : within.in) parts.push_back("in " + print(stack_within(holder)));
    if (within.of) parts.push_back("of " + print(within.of));
    return join(parts);
}

std::string Vocabulary::followed_by(std::string name, const Within& within) const {
    if (!within.empty()) name += ' ' + print(within);
    return name;
}

Within Vocabulary::read_within(Tokens& in) const {
    Within within;
    while (in.take("in")) within.in.push_back(read_stack_name(in));
    if (in.take("of")) within.of = read_actor(in);
    if (in.peek() == "*" && !within.empty()) in.fail("a count goes on the first word, as in potion*2 in bag");
    return within;
}

std::string Vocabulary::print(const StackRef& stack) const {
    if (const Within* within = within_of(stack)) return followed_by(print(stack_within(plain_name(stack))), *within);
    if (const auto* by_id = std::get_if<StackById>(&stack)) {
        return fmt::format("@{}{}", by_id->id.value, by_id->item ? ':' + print_name(by_id->item) : "");
    }
    if (const auto* slot = std::get_if<Slot>(&stack)) return fmt::format("belt[{}]", slot->value);
    if (const auto* address = std::get_if<Address>(&stack)) return print(*address);
    return print_name(std::get<ItemId>(stack));
}

StackRef Vocabulary::read_stack(Tokens& in) const {
    const StackName name = read_stack_name(in);
    return stack_within(name, read_within(in));
}

StackName Vocabulary::read_stack_name(Tokens& in) const {
    if (in.take("@")) {
        const StackId id{in.number("a stack's id")};
        return StackById{id, in.take(":") ? read_name<ItemId>(in) : ItemId{}};
    }
    if (in.peek(1) != "[") return read_name<ItemId>(in);
    if (!in.take("belt")) return read_address(in);
    in.expect("[");
    const Slot slot{in.number("a slot")};
    in.expect("]");
    return slot;
}

std::string Vocabulary::print(const Target& target) const {
    if (const Within* within = within_of(target)) return followed_by(print(target_within(plain_name(target))), *within);
    if (const auto* container = std::get_if<ContainerId>(&target)) return print_name(*container);
    if (const auto* address = std::get_if<Address>(&target)) return print(*address);
    return "anywhere";
}

Target Vocabulary::read_target(Tokens& in) const {
    TargetName name;
    if (in.peek(1) == "[") {
        name = read_address(in);
    } else if (!in.take("anywhere")) {
        name = read_name<ContainerId>(in);
    }
    return target_within(name, read_within(in));
}

Bytes Vocabulary::read_save(Tokens& in) const {
    if (!in.at_quoted()) {
        const std::string name = in.word("a save");
        if (const auto found = saves_.find(name); found != saves_.end()) return found->second;
        in.fail(unknown_name("save", name, names_in(saves_)));
        return {};
    }
    const std::string digits = in.quoted("a save");
    Bytes save;
    for (std::size_t at = 0; at < digits.size() && in.ok(); at += 2) {
        const std::optional<std::uint64_t> byte = parse_whole(std::string_view(digits).substr(at, 2), 16);
        if (!byte || at + 1 == digits.size()) in.fail("a quoted save is two hex digits for each byte");
        save.push_back(static_cast<std::uint8_t>(byte.value_or(0)));
    }
    return save;
}

}  // namespace lockstow::text
