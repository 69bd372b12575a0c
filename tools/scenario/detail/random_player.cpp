#include <lockstow/scenario/detail/random_choices.hpp>

namespace lockstow {

namespace {

using scenario::any_id;
using scenario::any_of;
using scenario::Choice;
using scenario::RandomChoices;

/// Actors stand in pairs, a pair to each point of a square lattice, so that each has a neighbour to trade with.
Vec2 home_of(ActorId actor) {
    const std::uint32_t pair = (actor.value - 1) / 2;
    return {Fixed::from_int(pair % 256 * 10), Fixed::from_int(pair / 256 * 10)};
}

Give random_give(const World& world, ActorId actor, Random& random) {
    const rules::Item* const item = any_of(world.content().catalogue().items.all(), random);
    if (item == nullptr) return {actor};
    return {actor, item->id, random.between(1U, item->max_stack)};
}

std::optional<ActorView> any_actor_of(const World& world, Player player, Random& random) {
    const std::uint32_t issued = world.next_actor().value - 1;
    const std::uint32_t tries = world.actor_count() > issued / 4 ? 8U * world.settings().players : 0;
    for (std::uint32_t i = 0; i < tries; ++i) {
        const auto actor = world.actor({random.between(1U, issued)});
        if (actor && actor->player == player) return actor;
    }
    std::vector<ActorId> own = world.actors();
    std::erase_if(own, [&](ActorId id) { return world.actor(id)->player != player; });
    return own.empty() ? std::nullopt : world.actor(*any_of(own, random));
}

/// Thinks of commands for one actor.
class RandomPlayer : public RandomChoices {
public:
    using RandomChoices::RandomChoices;

    Choice think() {
        if (has_dealings(world_.content()) && one_in(3)) return random_dealing(*this);
        const std::uint64_t roll = random_.below(world_.settings().cheats ? 100 : 70);
        if (roll < 28) return belt_command();
        if (roll < 48) return inventory_command();
        if (roll < 70) return equipment_command();
        if (roll < 90) return supply_command();
        return roll < 99 ? status_command() : rare_command();
    }

private:
    Choice belt_command() {
        switch (random_.below(14)) {
            case 0: return Draw{id_, slot()};
            case 1: return Stow{id_, slot()};
            case 2: return Unassign{id_, slot()};
            case 3:
            case 4: return Cycle{id_, direction()};
            case 5:
            case 6:
            case 7: return Assign{id_, one_in(2) ? gear() : stack(), slot()};
            default: return Press{id_, slot()};
        }
    }

    Choice pickup() {
        const std::vector<GroundView> nearby =
            world_.ground_near(actor_.position, catalogue_.kinds[actor_.kind].spec->pickup_range);
        const GroundView* const lying = any_of(nearby, random_);
        const rules::SpawnerKind* const spawner = any_of(catalogue_.spawners.all(), random_);
        if (lying == nullptr) return spawner != nullptr ? Choice(Pickup{id_, spawner->item->id}) : std::nullopt;
        if (world_.settings().cheats && nearby.size() > 2) return Despawn{lying->id};
        return Pickup{id_, lying->item, one_in(4), one_in(4) ? lying->id : StackId{}};
    }

    Choice inventory_command() {
        const StackView chosen = stack();
        switch (random_.below(20)) {
            case 0: return Sort{id_, address().container};
            case 1:
                return Rotate{id_, stack([&](const StackView& view) { return catalogue_.items[view.item].rotatable; })};
            case 2: return Combine{id_, any_id(catalogue_.recipes, random_)};
            case 3:
            case 4: return Transfer{id_, chosen, neighbour(), part_of(chosen), one_in(4)};
            case 5:
            case 6: return Drop{id_, chosen, part_of(chosen)};
            case 7:
            case 8:
            case 9:
            case 10:
            case 11: return pickup();
            case 12:
            case 13: return Move{id_, chosen, address().container, part_of(chosen), one_in(4)};
            default: return Move{id_, chosen, address(), part_of(chosen)};
        }
    }

    Choice equipment_command() {
        switch (random_.below(16)) {
            case 0: return DropHeld{id_};
            case 1: return Select{id_, hotbar_slot()};
            case 2: return Scroll{id_, hotbar_slot().container, direction()};
            case 3: return Equip{id_, gear(), equipment_slot()};
            case 4: return Equip{id_, gear().item, {}, neighbour()};
            case 5:
            case 6: return Equip{id_, gear()};
            case 7:
            case 8:
                return Unequip{id_, stack([](const StackView& view) { return view.equipped; }),
                               one_in(8) ? neighbour() : ActorId{}};
            case 9:
            case 10: return DrawStack{id_, gear()};
            case 11:
            case 12: return StowStack{id_, stack([](const StackView& view) { return view.drawn; })};
            default:
                return Use{id_, stack([&](const StackView& view) {
                               return catalogue_.items[view.item].spec->consumed_on_use != 0;
                           })};
        }
    }

    /// Gives to an actor that has few stacks and takes from one that has many.
    Choice supply_command() {
        if (stacks_.size() > random_play_stacks || (stacks_.size() < random_play_stacks ? one_in(8) : one_in(2))) {
            const StackView chosen = stack();
            return Consume{id_, chosen, part_of(chosen).value_or(chosen.count)};
        }
        Give give = random_give(world_, id_, random_);
        if (one_in(8))
            return EquipNew{id_, give.item, give.count, equipment_slot(),
                            one_in(2) ? address().container : ContainerId{}};
        if (one_in(4)) give.target = one_in(2) ? Target(address()) : Target(address().container);
        give.partial = one_in(4);
        return give;
    }

    Choice set_trait() {
        const StackView chosen =
            stack([&](const StackView& view) { return !catalogue_.items[view.item].traits.empty(); });
        const std::vector<Trait> traits = world_.traits(chosen.id);
        if (traits.empty()) return {};
        return SetTrait{id_, chosen, any_of(traits, random_)->id, Fixed::from_int(random_.between(0, 100))};
    }

    /// Whatever holds an actor back is lifted more readily than it is laid on.
    Choice status_command() {
        const std::string_view tag = one_in(2) ? rules::equipment_blocked_tag : "state.belt_blocked";
        if (actor_.style) return SetStyle{id_};
        if (world_.has_tag(id_, tag)) return Untag{id_, std::string(tag)};
        if (actor_.config != catalogue_.kinds[actor_.kind].config && one_in(2))
            return SetConfig{id_, catalogue_.kinds[actor_.kind].config};
        switch (random_.below(16)) {
            case 0:
                return one_in(2) ? Choice(Tag{id_, std::string(tag)})
                                 : SetStyle{id_, any_id(catalogue_.styles, random_)};
            case 1: return SetConfig{id_, any_id(catalogue_.configs, random_)};
            case 2: return Interrupt{id_};
            case 3: return Freeze{id_, random_.between(1U, 8U)};
            case 4:
            case 5: return Teleport{id_, home_of(id_) + Vec2{random_.between(Fixed{}, Fixed::from_int(2)), Fixed{}}};
            case 6:
            case 7: return ForceDraw{id_, gear()};
            case 8:
            case 9:
            case 10: return set_trait();
            default: return Busy{id_, random_.between(1U, 40U)};
        }
    }

    Choice rare_command() {
        const std::uint8_t players = world_.settings().players;
        // A player keeps their last actor.
        switch (random_.below(any_actor_of(world_, actor_.player, random_)->id != id_ ? 6 : 2)) {
            case 0: return Load{id_, world_.save_actor(one_in(4) ? neighbour() : id_)};
            case 1: {
                const std::vector<SpawnerView> spawners = world_.spawners();
                if (spawners.size() >= 8) return RemoveSpawner{any_of(spawners, random_)->id};
                return Place{any_id(catalogue_.spawners, random_), actor_.position};
            }
            case 2: return actor_.belt ? Choice(Possess{id_, neighbour()}) : std::nullopt;
            case 3: return SetOwner{id_, {static_cast<std::uint8_t>(random_.below(players))}};
            default:
                if (world_.actor_count() % 2 == 0) return Remove{id_, one_in(4), true};
                return Spawn{any_id(catalogue_.kinds, random_), actor_.player, home_of(world_.next_actor())};
        }
    }
};

}  // namespace

bool has_dealings(const Content& content) {
    const rules::Catalogue& catalogue = content.catalogue();
    const rules::Features& uses = catalogue.uses;
    return uses.holders || uses.access || uses.forbids || uses.requirements || uses.carried_hotbars ||
           !catalogue.shops.all().empty() || !catalogue.loot.all().empty();
}

SpawnList SpawnList::of(const Content& content) {
    SpawnList spawn_list;
    // Kinds with a belt come first, so that the few actors of a small match can use one.
    for (const bool belted : {true, false}) {
        for (const rules::Kind& kind : content.catalogue().kinds.all()) {
            if (static_cast<bool>(kind.belt) == belted) spawn_list.kinds.push_back(kind.id);
        }
    }
    for (const rules::Item& item : content.catalogue().items.all())
        spawn_list.items.emplace_back(item.id, item.max_stack);
    const auto sample = [](auto& all) {
        constexpr std::size_t most = 64;
        if (all.size() <= most) return;
        for (std::size_t i = 0; i < most; ++i) all[i] = all[i * all.size() / most];
        all.resize(most);
    };
    sample(spawn_list.kinds);
    sample(spawn_list.items);
    return spawn_list;
}

void spawn_for_random_play(World& world, std::uint32_t actors, Random& random, const SpawnList& spawn_list) {
    const std::vector<KindId>& kinds = spawn_list.kinds;
    for (std::uint32_t index = 0; index < actors && !kinds.empty(); ++index) {
        const Player player{static_cast<std::uint8_t>(index % world.settings().players)};
        const ActorId actor =
            world.apply(Spawn{kinds[index % kinds.size()], player, home_of(world.next_actor())}).actor;
        const std::vector<ContainerId> containers = world.containers(actor);
        for (std::uint32_t failures = 0;
             actor && !spawn_list.items.empty() && failures < 8 && world.stack_count(actor) < random_play_stacks;) {
            const auto [item, most] = *any_of(spawn_list.items, random);
            Give give{actor, item, random.between(1U, most)};
            if (failures != 0 && !containers.empty()) give.target = *any_of(containers, random);
            // Previewing keeps refusals out of the recording.
            if (world.preview(give).outcome) {
                world.apply(give);
            } else {
                ++failures;
            }
        }
    }
}

std::optional<Command> random_command(World& world, Player player, Random& random) {
    const auto actor = any_actor_of(world, player, random);
    if (!actor) return {};
    RandomPlayer improviser(world, *actor, random);
    // Now and then a command goes out untried, as a player's slip would.
    const int tries = random.chance(1, 10) ? 1 : 12;
    Choice choice;
    for (int tried = 1; tried <= tries || !choice; ++tried) {
        choice = improviser.think();
        if (choice && tried < tries && world.preview(player, *choice).outcome) break;
    }
    return choice;
}

}  // namespace lockstow
