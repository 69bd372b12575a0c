#include <lockstow/sim/rules/detail/parsing/keys.hpp>
#include <lockstow/sim/rules/detail/state/catalogue.hpp>
#include <lockstow/sim/rules/detail/text/words.hpp>

#include <set>

namespace lockstow::content {
namespace {

/// For the aliases of names that share one scope.
template <class NameId>
class AliasChecks {
public:
    explicit AliasChecks(std::string_view what) : what_(what) {}

    template <class Defined>
    void check(const TomlCursor& cursor, const std::string& name, const Words& aliases, const Defined& defined) {
        for (const std::string& alias : aliases) {
            cursor.claim_id(NameId::domain, id_of<NameId>(alias).value, alias);
            const std::string_view owner = owners_.try_emplace(alias, name).first->second;
            if (owner != name) cursor.error(text::mention(alias) + " is already an alias of " + text::mention(owner));
            if (defined.contains(alias))
                cursor.warn(text::mention(alias) + " has no effect, as " + what_ + " has that name");
        }
    }

private:
    std::string what_;
    std::map<std::string_view, std::string_view> owners_;
};

class ItemChecks {
public:
    explicit ItemChecks(const ContentSpec& spec) : spec_(spec) {}

    void check(const TomlCursor& cursor, const std::string& name) {
        const ItemSpec& item = spec_.items.at(name);
        aliases_.check(cursor.at("aliases"), name, item.aliases, spec_.items);
        AliasChecks<TraitId> trait_aliases("a trait");
        for (const auto& [trait, definition] : item.traits) {
            trait_aliases.check(cursor.at("traits").at(trait), trait, definition.aliases, item.traits);
        }
        for (const std::string& held : item.containers) {
            if (!spec_.containers.at(held).hotbar) continue;
            cursor.at("containers").error(text::mention(held) + " is a hotbar, which only an actor can have");
        }
        if (const std::string wait = rules::cooldown_name(name, item); !wait.empty()) {
            cursor.claim_id(CooldownId::domain, id_of<CooldownId>(wait).value, wait);
        }
        if (!item.equip || places_.size() > limits::places) return;
        places_.insert(item.equip->places.begin(), item.equip->places.end());
        places_.insert(item.equip->alt_places.begin(), item.equip->alt_places.end());
        if (places_.size() > limits::places) {
            cursor.at("equip").error("the content has more than " + std::to_string(limits::places) + " places");
        }
    }

private:
    const ContentSpec& spec_;
    std::set<std::string_view> places_;
    AliasChecks<ItemId> aliases_{"an item"};
};

void check_containers(const TomlCursor& containers, const ContentSpec& spec) {
    // An alias may be another container's name, since it is looked for only among those of one actor or holder.
    AliasChecks<ContainerId> aliases("a container");
    for (const TomlNode& node : containers.in().children) {
        const TomlCursor cursor = containers.child(node);
        const ContainerSpec& container = spec.containers.at(node.key);
        aliases.check(cursor.at("aliases"), node.key, container.aliases, std::set<std::string>());
        std::set<std::string> names;
        for (const SlotSpec& slot : container.slots) names.insert(slot.name);
        AliasChecks<TagId> slot_aliases("a slot");
        for (const SlotSpec& slot : container.slots)
            slot_aliases.check(cursor.at("slots"), slot.name, slot.aliases, names);
    }
}

/// Finds loot tables that contain each other, and those whose rolling would be too much work for one command.
class LootChecks {
public:
    explicit LootChecks(const ContentSpec& spec) : spec_(spec) {}

    void check(const TomlCursor& cursor, const std::string& name) {
        problem_.clear();
        const Size size = measure(name);
        if (problem_.empty() && size.depth > limits::loot_depth) problem_ = too_deep();
        if (problem_.empty() && size.rolls > limits::loot_rolls) {
            problem_ =
                "with the tables in it, this can come to more than " + std::to_string(limits::loot_rolls) + " rolls";
        }
        if (!problem_.empty()) cursor.at("entries").error(problem_);
    }

private:
    struct Size {
        std::uint32_t rolls = 0;  ///< counted to just past the limit
        std::uint32_t depth = 0;
    };

    static std::string too_deep() {
        return "loot tables lie more than " + std::to_string(limits::loot_depth) + " deep";
    }

    Size measure(const std::string& name) {
        if (const auto known = sizes_.find(name); known != sizes_.end()) return known->second;
        if (const auto again = std::find(path_.begin(), path_.end(), name); again != path_.end()) {
            problem_ = "loot tables contain each other: " + text::join({again, path_.end()}, " > ") + " > " + name;
            return {};
        }
        if (path_.size() == limits::loot_depth) {
            problem_ = too_deep();
            return {};
        }
        path_.push_back(name);
        const LootSpec& loot = spec_.loot.at(name);
        Size largest;
        for (const LootEntrySpec& entry : loot.entries) {
            const Size inner = entry.loot.empty() ? Size{} : measure(entry.loot);
            largest = {std::max(largest.rolls, inner.rolls), std::max(largest.depth, inner.depth)};
        }
        path_.pop_back();
        return sizes_[name] = {std::min(loot.rolls * (1 + largest.rolls), limits::loot_rolls + 1), largest.depth + 1};
    }

    const ContentSpec& spec_;
    std::map<std::string, Size> sizes_;
    Words path_;
    std::string problem_;
};

template <class Checks>
void check_each(const TomlCursor& section, Checks checks) {
    for (const TomlNode& node : section.in().children) checks.check(section.child(node), node.key);
}

}  // namespace

void check_across_definitions(const TomlCursor& root, const ContentSpec& spec) {
    if (!spec.items.empty()) check_each(root.at("item"), ItemChecks(spec));
    if (!spec.containers.empty()) check_containers(root.at("container"), spec);
    AliasChecks<KindId> aliases("an actor");
    for (const auto& [name, actor] : spec.actors) {
        if (!actor.aliases.empty())
            aliases.check(root.at("actor").at(name).at("aliases"), name, actor.aliases, spec.actors);
    }
    if (!spec.loot.empty()) check_each(root.at("loot"), LootChecks(spec));
}

}  // namespace lockstow::content
