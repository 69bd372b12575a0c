#include <lockstow/sim/rules/detail/parsing/keys.hpp>
#include <lockstow/sim/rules/detail/text/words.hpp>

#include <set>

namespace lockstow::content {
namespace {

/// Every filter that matches some container: their names and tags, and the parents of those.
std::set<std::string_view> container_filters(const ContentSpec& spec) {
    std::set<std::string_view> filters;
    const auto add = [&](std::string_view path) {
        for (std::size_t end = path.size(); end != std::string_view::npos; end = path.rfind('.')) {
            path = path.substr(0, end);
            filters.insert(path);
        }
    };
    for (const auto& [name, container] : spec.containers) {
        add(name);
        for (const std::string& path : container.tags) add(path);
    }
    return filters;
}

class ItemChecks {
public:
    explicit ItemChecks(const ContentSpec& spec) : spec_(spec), filters_(container_filters(spec)) {}

    void check(const TomlCursor& cursor, const std::string& name) {
        const ItemSpec& item = spec_.items.at(name);
        for (const std::string& alias : item.aliases) check_alias(cursor.at("aliases"), name, alias);
        check_filters(cursor, "prefer", item.prefer);
        for (const Words* words : {&item.tolerate.any, &item.tolerate.all, &item.tolerate.none}) {
            check_filters(cursor, "tolerate", *words);
        }
        if (!item.equip || places_.size() > limits::places) return;
        places_.insert(item.equip->places.begin(), item.equip->places.end());
        places_.insert(item.equip->alt_places.begin(), item.equip->alt_places.end());
        if (places_.size() > limits::places) {
            cursor.at("equip").error("the content has more than " + std::to_string(limits::places) + " places");
        }
    }

private:
    void check_alias(const TomlCursor& cursor, const std::string& name, const std::string& alias) {
        cursor.claim_id(ItemId::domain, id_of<ItemId>(alias).value, alias);
        const std::string_view owner = alias_owners_.try_emplace(alias, name).first->second;
        if (owner != name) cursor.error(text::mention(alias) + " is already an alias of " + text::mention(owner));
        if (spec_.items.contains(alias)) cursor.warn(text::mention(alias) + " has no effect, as an item has that name");
    }

    void check_filters(const TomlCursor& item, std::string_view key, const Words& words) const {
        for (const std::string& filter : words) {
            if (filters_.contains(filter) || item.warnings_full()) continue;
            item.at(key).warn(text::unknown_name("container name or tag", filter, {filters_.begin(), filters_.end()}));
        }
    }

    const ContentSpec& spec_;
    std::set<std::string_view> filters_;
    std::set<std::string_view> places_;
    std::map<std::string_view, std::string_view> alias_owners_;
};

}  // namespace

void check_across_definitions(const TomlCursor& root, const ContentSpec& spec) {
    if (spec.items.empty()) return;
    ItemChecks checks(spec);
    const TomlCursor items = root.at("item");
    for (const TomlNode& node : items.in().children) checks.check(items.child(node), node.key);
}

}  // namespace lockstow::content
