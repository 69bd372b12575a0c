#include <fmt/format.h>

#include "patch_fixture.hpp"

BOOST_AUTO_TEST_SUITE(random_patches)

using namespace lockstow;
using namespace lockstow::test;

/// Edits content at random. A new name is the old one with a `+`, so that the two can be compared.
class RandomPatch {
public:
    RandomPatch(ContentSpec from, Random& random) : spec(std::move(from)), random_(random) {
        for (std::uint32_t edits = 1 + below(5); edits != 0; --edits) {
            const std::uint32_t sort = below(9);
            if (sort == 0) reorder();
            if (sort == 1) insert();
            if (sort == 2 || sort == 3) rename();
            if (sort >= 4 && sort < 8) shrink();
            if (sort == 8) remove();
            is_harmless = is_harmless && sort < 4;
        }
    }

    ContentSpec spec;
    bool is_harmless = true;  ///< everything still has its place

private:
    std::uint32_t below(std::size_t bound) {
        return static_cast<std::uint32_t>(random_.below(static_cast<std::uint32_t>(bound)));
    }
    template <class All>
    auto& any_of(All& all) {
        return *std::next(all.begin(), below(all.size()));
    }
    template <class List>
    void shuffle(List& list) {
        for (std::size_t left = list.size(); left > 1; --left) std::swap(list[left - 1], list[below(left)]);
    }

    void reorder() {
        for (auto& [name, kind] : spec.actors) shuffle(kind.containers);
        for (auto& [name, item] : spec.items) shuffle(item.containers);
        for (auto& [name, container] : spec.containers) shuffle(container.slots);
    }

    void insert() {
        const std::string name = fmt::format("new{}", ++added_);
        spec.containers[name].capacity = 2;
        for (Words* list : {&any_of(spec.actors).second.containers, &any_of(spec.items).second.containers}) {
            if (!list->empty()) list->insert(list->begin() + below(list->size()), name);
        }
        for (auto& [container, definition] : spec.containers) {
            if (!definition.slots.empty()) definition.slots.insert(definition.slots.begin(), {name});
        }
        any_of(spec.items).second.traits[name].value = Fixed::from_int(1);
    }

    void rename() {
        const std::string item = any_of(spec.items).first;
        const std::string container = any_of(spec.containers).first;
        const std::string kind = any_of(spec.actors).first;
        rename_with_alias(spec.items, item, item + '+');
        for (auto& [name, spawner] : spec.spawners) spawner.item += spawner.item == item ? "+" : "";
        rename_container(spec, container, container + '+');
        rename_with_alias(spec.actors, kind, kind + '+');
        for (SlotSpec& slot : any_of(spec.containers).second.slots)
            slot.aliases.push_back(std::exchange(slot.name, slot.name + '+'));
        if (auto& traits = any_of(spec.items).second.traits; !traits.empty()) {
            const std::string trait = any_of(traits).first;
            rename_with_alias(traits, trait, trait + '+');
        }
    }

    void shrink() {
        ItemSpec& item = any_of(spec.items).second;
        ContainerSpec& container = any_of(spec.containers).second;
        switch (below(8)) {
            case 0: item.max_stack = 1 + item.max_stack / 3 - (item.max_stack < 3 ? 0 : 1); break;
            case 1: item.max_total = 1 + below(6); break;
            case 2: item.size = {1 + below(3), 1 + below(3)}; break;
            case 3: container.max_weight = Weight{1000 * std::uint64_t{below(10)}}; break;
            case 4: container.max_stack = 2 + below(8); break;
            case 5: item.equip = EquipSpec{.also = {"off", "two"}}; break;
            default:
                if (container.layout == Layout::list) container.capacity /= 2;
                if (container.layout == Layout::grid)
                    container.size = {1 + below(container.size[0]), 1 + below(container.size[1])};
                if (container.slots.size() > 1) container.slots.erase(container.slots.begin());
                spec.belts.at("row").slots.resize(1 + below(3));
        }
    }

    void remove() {
        const std::string item = any_of(spec.items).first;
        const std::string container = any_of(spec.containers).first;
        const std::uint32_t sort = below(5);
        if (sort < 2) {
            spec.items.erase(item);
            std::erase_if(spec.spawners, [&](const auto& spawner) { return spawner.second.item == item; });
        } else if (sort < 4) {
            // A holder stays one, or it would rightly give up its address on the scout's belt.
            const auto has_only_that = [&](const auto& holder) { return holder.second.containers == Words{container}; };
            if (std::any_of(spec.items.begin(), spec.items.end(), has_only_that)) return;
            spec.containers.erase(container);
            for (auto& [name, holder] : spec.items) std::erase(holder.containers, container);
            for (auto& [name, kind] : spec.actors) std::erase(kind.containers, container);
        } else {
            spec.actors.erase("chest");
        }
    }

    Random& random_;
    int added_ = 0;
};

std::string old_name(std::string_view name) { return std::string(name.substr(0, name.find('+'))); }

/// One stack in the words of the content before the patch.
struct Seen {
    std::string item;
    std::string container;
    std::string address;
    std::int64_t count = 0;
    ActorId owner;
    StackId holder;
    std::map<std::string, Fixed> traits;
};

std::map<StackId, Seen> census(const World& world, const std::vector<ActorId>& actors, bool with_ground) {
    const Content& content = world.content();
    std::map<StackId, Seen> all;
    const auto add = [&](const StackView& stack, ActorId owner) {
        Seen seen{old_name(content.name(stack.item)),
                  stack.container ? old_name(content.name(stack.container)) : "ground",
                  "",
                  stack.count,
                  stack.holder ? ActorId{} : owner,
                  stack.holder};
        if (const std::optional<Address>& at = stack.address) {
            const std::vector<SlotSpec>& slots = content.container(stack.container)->slots;
            seen.address =
                slots.empty() ? fmt::format("{},{},{}", at->x, at->y, at->rotated) : old_name(slots[at->x].name);
        }
        for (const Trait& trait : world.traits(stack.id)) seen.traits[old_name(content.name(trait.id))] = trait.value;
        seen.traits.erase("");
        all[stack.id] = seen;
    };
    for (const ActorId actor : actors) {
        for (const StackView& stack : world.stacks(actor)) add(stack, actor);
    }
    for (const GroundView& stack : with_ground ? world.ground() : std::vector<GroundView>()) {
        add({stack.id, stack.item, stack.count}, {});
        for (const StackView& inner : world.ground_contents(stack.id)) add(inner, {});
    }
    return all;
}

/// Each container has gained and lost just what the report says, and no address has lost more.
void check_accounts(const std::map<StackId, Seen>& before, const std::map<StackId, Seen>& after,
                    const LoadReport& report) {
    std::map<std::pair<std::string, std::string>, std::int64_t> in_containers;
    std::map<std::array<std::string, 3>, std::int64_t> at_addresses;
    for (const auto& [stacks, sign] : {std::pair{&before, 1}, std::pair{&after, -1}}) {
        for (const auto& [id, stack] : *stacks) {
            in_containers[{stack.item, stack.container}] += sign * stack.count;
            at_addresses[{stack.item, stack.container, stack.address}] += sign * stack.count;
        }
    }
    std::map<std::pair<std::string, std::string>, std::int64_t> reported;
    for (const LoadNote& note : report.notes) {
        BOOST_REQUIRE_MESSAGE(note.text.find('$') == std::string::npos, note.text);
        if (note.fate == LoadNote::Fate::cleared) continue;
        const std::pair from{note.what, note.from.substr(0, note.from.find_first_of("[ "))};
        in_containers[from] -= note.count;
        reported[from] += note.count;
        if (note.fate != LoadNote::Fate::skipped) in_containers[{note.what, old_name(note.to)}] += note.count;
    }
    for (const auto& [place, count] : in_containers)
        BOOST_REQUIRE_MESSAGE(count == 0, place.first << " in " << place.second << ": " << count);
    for (const auto& [place, lost] : at_addresses) {
        BOOST_REQUIRE_MESSAGE((reported[{place[0], place[1]}] -= std::max<std::int64_t>(lost, 0)) >= 0,
                              place[0] << " left " << place[1] << '[' << place[2] << ']');
    }
}

/// What the report does not name is in the same stack, in the same place, with the same traits.
void check_each_stack(const std::map<StackId, Seen>& before, const std::map<StackId, Seen>& after,
                      const LoadReport& report) {
    for (const auto& [id, was] : before) {
        std::int64_t stayed = was.count;
        for (const LoadNote& note : report.notes) stayed -= note.stack == id.value ? note.count : 0;
        BOOST_REQUIRE(stayed >= 0);
        if (stayed == 0) continue;
        const Seen& is = after.at(id);
        BOOST_REQUIRE_MESSAGE(std::tie(is.item, is.container, is.address, is.owner, is.holder) ==
                                      std::tie(was.item, was.container, was.address, was.owner, was.holder) &&
                                  is.count >= stayed,
                              was.item << " left " << was.container << '[' << was.address << ']');
        BOOST_REQUIRE(std::includes(is.traits.begin(), is.traits.end(), was.traits.begin(), was.traits.end()));
    }
}

void play_with_holders(World& world, std::uint64_t seed, int frames) {
    Random random = Random::stream(seed, "holders");
    for (int frame = 0; frame < frames; ++frame) {
        const std::vector<ActorId> actors = world.actors();
        const ActorId actor = actors[random.below(static_cast<std::uint32_t>(actors.size()))];
        const std::vector<StackView> stacks = world.stacks(actor);
        if (!stacks.empty()) {
            const StackView& stack = stacks[random.below(static_cast<std::uint32_t>(stacks.size()))];
            if (world.apply(Fill{actor, stack}) && random.below(3) == 0) world.apply(Drop{actor, stack});
        }
        random_frame(world, seed);
    }
}

BOOST_AUTO_TEST_CASE(every_item_is_where_it_was_or_in_the_report) {
    const ContentPtr content = estate();
    std::map<LoadNote::Fate, int> fates;
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        const auto old = crowded_world(content, seed);
        play_with_holders(*old, seed, 150);
        const Bytes snapshot = old->store().save();
        const std::vector<ActorId> actors = old->actors();
        const auto before = census(*old, actors, true);
        for (int round = 0; round < 14; ++round) {
            BOOST_TEST_INFO_SCOPE("seed " << seed << ", round " << round);
            Random random = Random::stream(seed, std::to_string(round));
            const RandomPatch patch(content->spec(), random);
            World world(built(patch.spec));
            LoadReport report;
            const Status loaded = world.load(snapshot, {.report = &report, .strict = patch.is_harmless});
            BOOST_REQUIRE_MESSAGE(loaded, (loaded ? "" : loaded.error().message));
            const auto after = census(world, actors, true);
            check_accounts(before, after, report);
            check_each_stack(before, after, report);
            for (const LoadNote& note : report.notes) ++fates[note.fate];

            World twin(world.shared_content());
            BOOST_REQUIRE(twin.load(world.store().save(), {.strict = true}));
            for (int frame = 0; frame < 5; ++frame)
                BOOST_REQUIRE(random_frame(world, seed) == random_frame(twin, seed));

            const ActorId actor = actors[random.below(static_cast<std::uint32_t>(actors.size()))];
            const std::string kind(content->name(old->actor(actor)->kind));
            const auto present = patch.spec.actors.lower_bound(kind);
            if (present == patch.spec.actors.end() || old_name(present->first) != kind) continue;
            World fresh(world.shared_content());
            BOOST_REQUIRE(fresh.apply(Spawn{id_of<KindId>(present->first)}));
            BOOST_REQUIRE(fresh.load_actor(first_actor, old->save_actor(actor), {.report = &report}));
            BOOST_REQUIRE(fresh.check_invariants());
            auto loaded_stacks = census(fresh, {first_actor}, true);
            check_accounts(census(*old, {actor}, false), loaded_stacks, report);
        }
    }
    for (const auto fate :
         {LoadNote::Fate::moved, LoadNote::Fate::dropped, LoadNote::Fate::skipped, LoadNote::Fate::cleared})
        BOOST_TEST(fates[fate] > 10);
}

BOOST_AUTO_TEST_CASE(a_forged_world_is_refused_or_comes_out_sound) {
    const ContentPtr content = estate();
    const auto old = crowded_world(content, 9);
    play_with_holders(*old, 9, 100);
    const StateImage sound = old->store().image();
    Random random = Random::stream(9, "forgery");
    const auto pick = [&](std::size_t size) { return static_cast<std::uint32_t>(random.below(size)); };
    std::array<int, 2> outcomes{};
    for (int round = 0; round < 8; ++round) {
        World world(built(RandomPatch(estate("item.new = {}")->spec(), random).spec));
        for (int forgery = 0; forgery < 12; ++forgery) {
            StateImage forged = sound;
            for (int edits = 0; edits < 4; ++edits) {
                RowImages& rows = forged.tables[pick(forged.tables.size())];
                if (rows.empty()) continue;
                const auto row = std::next(rows.begin(), pick(rows.size()));
                row->second[pick(row->second.size())] = static_cast<std::uint8_t>(pick(4));
                if (pick(4) == 0) rows.erase(row);
            }
            const Hash before = world.hash();
            const bool loaded = static_cast<bool>(world.load(forged.to_snapshot()));
            BOOST_REQUIRE(loaded ? static_cast<bool>(world.check_invariants()) : world.hash() == before);
            ++outcomes[loaded ? 1 : 0];
        }
    }
    BOOST_TEST((outcomes[0] > 5 && outcomes[1] > 5));
}

BOOST_AUTO_TEST_SUITE_END()
