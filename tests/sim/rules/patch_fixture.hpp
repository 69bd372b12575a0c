#pragma once

#include "world_fixture.hpp"

namespace lockstow::test {

/// Content with something of everything that a patch can disturb, with some TOML merged into it.
inline ContentPtr estate(std::string_view edits = "") {
    constexpr std::string_view toml = R"(
item.gold = { max_stack = 100 }
item.herb = { max_stack = 10, weight = 1, traits.fresh = 3 }
item.gem = { tags = ["gem"], max_stack = 3, max_total = 20, equip.stats.armor = 1 }
item.tonic = { max_stack = 5, consumed_on_use = 1, cooldown_frames = 50 }
item.sword = { tags = ["gear"], size = [1, 2], rotatable = true, weight = 3, traits.edge = [1, 9], equip = { role = "weapon", places = ["right"], draw_frames = 4 } }
item.shield = { tags = ["gear"], size = [2, 2], equip = { role = "held", places = ["left"] } }
item.helm = { tags = ["gear"], containers = ["sockets"] }
item.bag = { weight = 1, containers = ["satchel", "pocket"] }
container.pack = { capacity = 8, priority = 5, max_weight = 60 }
container.bank = { capacity = 6, accessible = false }
container.crate = { layout = "grid", size = [4, 3] }
container.body = { layout = "slots", slots = ["head", "main", "off"], accepts = ["gear"], equips = true, priority = -5 }
container.bar = { layout = "slots", slots = ["one", "two"], accepts = ["gear"], hotbar = true, priority = -9 }
container.satchel = { capacity = 4, max_weight = 25 }
container.pocket = { layout = "grid", size = [2, 2] }
container.sockets = { capacity = 2, accepts = ["gem"], equips = true, accessible = false }
belt.row = { slots = ["", "", ""], remember = true }
config.light = { belt_takes_space = false }
style.calm = {}
spawner.bush = { item = "herb" }
actor.knight = { containers = ["pack", "bank", "body", "bar"], belt = "row" }
actor.scout = { containers = ["pack", "crate"], belt = "row", config = "light" }
actor.chest = { containers = ["crate", "bank"] }
)";
    const auto content = Content::check(std::array{ContentText{toml, "estate"}, ContentText{edits, "edits"}}).result();
    BOOST_REQUIRE_MESSAGE(content, content.error().message);
    return *content;
}

inline ContentPtr built(const ContentSpec& spec) {
    const Result<ContentPtr> content = Content::build(spec);
    BOOST_REQUIRE_MESSAGE(content, content.error().message);
    return *content;
}

template <class Spec>
void rename_with_alias(std::map<std::string, Spec>& all, const std::string& from, const std::string& to) {
    auto node = all.extract(from);
    node.mapped().aliases.push_back(from);
    node.key() = to;
    all.insert(std::move(node));
}

inline void rename_container(ContentSpec& spec, const std::string& from, const std::string& to) {
    rename_with_alias(spec.containers, from, to);
    for (auto& [name, item] : spec.items) std::replace(item.containers.begin(), item.containers.end(), from, to);
    for (auto& [name, kind] : spec.actors) std::replace(kind.containers.begin(), kind.containers.end(), from, to);
}

}  // namespace lockstow::test
