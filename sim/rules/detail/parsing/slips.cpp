#include <lockstow/sim/rules/detail/parsing/keys.hpp>
#include <lockstow/sim/rules/detail/state/catalogue.hpp>
#include <lockstow/sim/rules/detail/text/words.hpp>

#include <set>

// Content that is allowed, but is more often a slip than meant.

namespace lockstow::content {
namespace {

/// Every filter that matches something of one sort.
class Matches {
public:
    explicit Matches(std::string_view sort) : sort_(sort) {}

    void add(std::string_view path) {
        rules::for_each_tag_part(path, [&](std::string_view part) { filters_.insert(part); });
    }

    void check(const TomlCursor& cursor, const Words& filters) const {
        for (const std::string& filter : filters) {
            if (filter.empty() || filters_.contains(filter) || cursor.warnings_full()) continue;
            cursor.warn(text::unknown_name(sort_, filter, {filters_.begin(), filters_.end()}));
        }
    }

    void check(const TomlCursor& cursor, const Query& query) const {
        for (const Words* filters : {&query.any, &query.all, &query.none}) check(cursor, *filters);
    }

private:
    std::string_view sort_;
    std::set<std::string_view> filters_;
};

class Slips {
public:
    explicit Slips(const ContentSpec& spec) {
        for (const auto& [name, container] : spec.containers) {
            containers_.add(name);
            for (const std::string& tag : container.tags) containers_.add(tag);
            for (const SlotSpec& slot : container.slots) slots_.add(slot.name);
            if (container.layout != Layout::slots) slots_.add(name);
            if (container.layout == Layout::grid) grids_.insert(container.size);
        }
        for (const auto& [name, item] : spec.items) {
            for (const std::string& tag : item.tags) tags_.add(tag);
            if (!item.equip) continue;
            for (const std::string& place : item.equip->places) users_[place].insert(name);
            for (const std::string& place : item.equip->alt_places) users_[place].insert(name);
        }
    }

    template <class Spec>
    void check_all(const TomlCursor& section, const std::map<std::string, Spec>& specs) const {
        if (specs.empty()) return;
        for (const TomlNode& node : section.in().children) check(section.child(node), specs.at(node.key));
    }

private:
    void check(const TomlCursor& cursor, const ItemSpec& item) const {
        containers_.check(cursor.at("prefer"), item.prefer);
        containers_.check(cursor.at("tolerate"), item.tolerate);
        const auto fits = [&](const std::array<std::uint32_t, 2>& grid) {
            return (item.size[0] <= grid[0] && item.size[1] <= grid[1]) ||
                   (item.rotatable && item.size[1] <= grid[0] && item.size[0] <= grid[1]);
        };
        if (!grids_.empty() && std::none_of(grids_.begin(), grids_.end(), fits)) cursor.at("size").warn("fits no grid");
        if (!item.equip) return;
        const TomlCursor equip = cursor.at("equip");
        slots_.check(equip.at("slots"), item.equip->slots);
        slots_.check(equip.at("also"), item.equip->also);
        check_places(equip, *item.equip);
        for (const auto& [stat, trait] : item.equip->trait_stats) {
            if (item.traits.contains(trait)) continue;
            equip.at("stats").at(stat).warn("the item has no trait " + text::mention(trait) + ", so this adds 0");
        }
    }

    void check_places(const TomlCursor& cursor, const EquipSpec& equip) const {
        if (equip.places.empty() && equip.role != Role::worn) {
            cursor.at("role").warn("without places, the item can never be drawn");
        }
        if (!equip.places.empty() && cursor.in().find("role") == nullptr) {
            cursor.at("places").warn(R"(without a role the item is "worn", and never drives; give it its role)");
        }
        for (const auto& [key, places] :
             {std::pair{"places", &equip.places}, std::pair{"alt_places", &equip.alt_places}}) {
            for (const std::string& place : *places) check_place(cursor.at(key), place, equip);
        }
    }

    /// A ring may well be alone on its finger, a spear in the left hand, and everything in a small content. There a
    /// lone place is suspect only if it looks like another.
    void check_place(const TomlCursor& cursor, const std::string& place, const EquipSpec& equip) const {
        if (users_.at(place).size() > 1) return;
        std::vector<std::string_view> others;
        bool some_are_shared = false;
        for (const auto& [other, items] : users_) {
            if (items != users_.at(place)) others.push_back(other);
            some_are_shared = some_are_shared || items.size() > 1;
        }
        const bool competes = std::any_of(equip.places.begin(), equip.places.end(),
                                          [&](const std::string& own) { return users_.at(own).size() > 1; });
        const std::string_view near = text::near_name(place, others);
        if (near.empty() && (equip.role == Role::worn || !some_are_shared || competes)) return;
        cursor.warn("no other item uses the place " + text::mention(place) +
                    (near.empty() ? "" : "; the nearest is " + text::mention(near)));
    }

    void check(const TomlCursor& cursor, const ContainerSpec& container) const {
        tags_.check(cursor.at("accepts"), container.accepts);
        const TomlCursor slots = cursor.at("slots");
        for (std::size_t i = 0; i < container.slots.size(); ++i) {
            tags_.check(slots.child(slots.in().children[i]).at("accepts"), container.slots[i].accepts);
        }
        if (container.carried && !container.accessible)
            cursor.at("carried").warn("has no effect while accessible = false");
    }

    void check(const TomlCursor& cursor, const BeltSpec& belt) const {
        tags_.check(cursor.at("slots"), belt.slots);
        tags_.check(cursor.at("populate"), belt.populate);
        if (belt.refill != BeltSpec{}.refill) tags_.check(cursor.at("refill"), belt.refill);
    }

    void check(const TomlCursor& cursor, const ConfigSpec& config) const {
        tags_.check(cursor.at("belt_slots"), config.belt_slots);
    }

    void check(const TomlCursor& cursor, const RecipeSpec& recipe) const {
        for (const auto& amount : recipe.takes_tagged) tags_.check(cursor.at("takes_tagged"), Words{amount.first});
    }

    static void check(const TomlCursor& cursor, const ShopSpec& shop) {
        for (const auto& [item, paid] : shop.buys) {
            const auto asked = shop.sells.find(item);
            if (asked == shop.sells.end() || asked->second >= paid) continue;
            cursor.at("buys").at(item).warn("the shop sells this for less, so a player can make money without end");
        }
    }

    Matches containers_{"container name or tag"};
    Matches slots_{"slot"};
    Matches tags_{"item tag"};
    std::set<std::array<std::uint32_t, 2>> grids_;
    std::map<std::string_view, std::set<std::string_view>> users_;  ///< of each place
};

}  // namespace

void warn_of_slips(const TomlCursor& root, const ContentSpec& spec) {
    const Slips slips(spec);
    slips.check_all(root.at("item"), spec.items);
    slips.check_all(root.at("container"), spec.containers);
    slips.check_all(root.at("belt"), spec.belts);
    slips.check_all(root.at("config"), spec.configs);
    slips.check_all(root.at("recipe"), spec.recipes);
    slips.check_all(root.at("shop"), spec.shops);
}

}  // namespace lockstow::content
