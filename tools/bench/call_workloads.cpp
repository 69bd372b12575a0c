#include <lockstow/bench/made_content.hpp>
#include <lockstow/bench/workload.hpp>
#include <lockstow/scenario/detail/random_player.hpp>
#include <lockstow/scenario/rules_game.hpp>
#include <lockstow/sim/rules/detail/state/catalogue.hpp>
#include <lockstow/sim/rules/detail/text/command_fields.hpp>
#include <lockstow/sim/rules/text/command_text.hpp>

// Each call of the rules, in a world of a usual size and in one with ten times the actors, stacks an actor and items.

namespace lockstow::bench {

namespace {

using Timings = std::vector<std::pair<std::string, double>>;

constexpr std::size_t sample_size = 200;

/// A world that has seen some play and is now at rest, and commands that suit it.
class Scene {
public:
    Scene(const Options& options, std::uint32_t scale, Dealings dealings)
        : world(*Content::parse(made_content(100 * scale, random_play_stacks * scale, options.seed, dealings)),
                {.seed = options.seed, .cheats = true}),
          random_(Random::stream(options.seed, "scene")),
          least_ns_(1e7 / options.shrink) {
        const std::uint32_t population = options.scaled(1000) * scale;
        spawn_for_random_play(world, population, random_);
        for (std::uint32_t played = 0; played < 5 * population; ++played) {
            if (const auto command = random_command(world, Player{}, random_)) world.apply(*command);
            if (played % 100 == 0) world.end_frame();
        }
        for (std::uint32_t number = 0; number < population / 10; ++number) {
            world.apply(Spawn{.kind = id_of<KindId>("ranger"), .name = "Guard" + std::to_string(number)});
        }
        come_to_rest();
        choose_commands(options.scaled(100'000));
        actors = world.actors();
        for (const ActorId actor : actors) fill(actor, random_play_stacks * scale);
        come_to_rest();
        world.store().start();
    }

    /// Notes the time of one of the `calls` that `work` makes.
    void time(std::string name, std::size_t calls, const std::function<void()>& work) {
        if (calls != 0)
            timings.emplace_back(std::move(name), time_each_ns(least_ns_, work) / static_cast<double>(calls));
    }
    /// Asks about as many actors in either world, as there are as many commands of a verb.
    void time_for_actors(std::string name, const std::function<void(ActorId)>& ask) {
        const auto asked = std::span(actors).first(std::min(actors.size(), sample_size));
        time(std::move(name), asked.size(), [&] { std::for_each(asked.begin(), asked.end(), ask); });
    }

    /// The answers go unused, which is safe because every query is compiled apart.
    template <class Ask>
    void query(const char* name, Ask ask) {
        time_for_actors(name, [&](ActorId actor) { static_cast<void>(ask(actor)); });
    }

    World world;
    std::vector<ActorId> actors;
    std::array<std::vector<Command>, std::variant_size_v<Command>> commands;
    Timings timings;

private:
    void come_to_rest() {
        do {
            world.end_frame();
        } while (!world.settled());
    }

    /// Random play is for actors with few stacks, so this comes before they are filled.
    void choose_commands(std::uint32_t draws) {
        for (; draws != 0; --draws) {
            const auto command = random_command(world, Player{}, random_);
            if (!command || commands[command->index()].size() == sample_size || !world.preview(*command).outcome)
                continue;
            commands[command->index()].push_back(*command);
        }
        // Random play issues these only to keep the world's size level, so a world at rest may call for none.
        const auto add = [&](const Command& command) { commands[command.index()].push_back(command); };
        for (const ActorId actor : world.actors()) {
            if (actor.value > sample_size) break;
            add(Spawn{id_of<KindId>("ranger")});
            add(Remove{actor});
            add(Place{id_of<SpawnerKindId>("bush")});
        }
        for (const SpawnerView& spawner : world.spawners()) add(RemoveSpawner{spawner.id});
    }

    void fill(ActorId actor, std::uint32_t stacks) {
        const std::vector<rules::Item>& items = world.content().catalogue().items.all();
        for (std::uint32_t tries = 2 * stacks; tries != 0 && world.stack_count(actor) < stacks; --tries) {
            const rules::Item& item = items[static_cast<std::size_t>(random_.below(items.size()))];
            world.apply(Give{actor, item.id, random_.between(1U, item.max_stack)});
        }
        world.end_frame();
    }

    Random random_;
    double least_ns_;
};

std::string verb_of(Command command) {
    std::string_view syntax = text::CommandFields(command).syntax();
    if (syntax.starts_with('{')) syntax.remove_prefix(syntax.find(' ') + 1);
    return std::string(syntax.substr(0, syntax.find(' ')));
}

void time_commands(Scene& scene) {
    World& world = scene.world;
    for (const std::vector<Command>& commands : scene.commands) {
        if (commands.empty()) continue;
        scene.time(verb_of(commands.front()), commands.size(), [&] {
            for (const Command& command : commands) world.apply(command);
            world.end_frame();
            world.store().rewind(world.frame() - 1);
        });
    }
}

void time_mixed_commands(Scene& scene) {
    World& world = scene.world;
    std::vector<Command> all;
    for (const std::vector<Command>& commands : scene.commands) all.insert(all.end(), commands.begin(), commands.end());
    std::vector<std::string> lines(all.size());
    scene.time("print_command", all.size(), [&] {
        std::transform(all.begin(), all.end(), lines.begin(),
                       [&](const Command& one) { return print_command(world, one); });
    });
    scene.time("parse_command", all.size(), [&] {
        for (const std::string& line : lines) LOCKSTOW_ASSERT(parse_command(world, line));
    });
    const auto preview_all = [&] {
        for (const Command& command : all) world.preview(command);
    };
    scene.time("preview", all.size(), preview_all);
    for (std::size_t index = 0; index < scene.actors.size(); index += 50) world.apply(Busy{scene.actors[index], 1});
    world.end_frame();
    scene.time("preview, timers due", all.size(), preview_all);
    world.end_frame();
}

void time_queries(Scene& scene) {
    World& world = scene.world;
    const auto herb = id_of<ItemId>("herb");
    const auto sack = id_of<ContainerId>("sack");
    const auto rail = id_of<ContainerId>("rail");
    scene.query("actor", [&](ActorId actor) { return world.actor(actor); });
    scene.query("name", [&](ActorId actor) { return world.name(actor); });
    scene.query("actor_named", [&](ActorId /*actor*/) { return world.actor_named("guard1"); });
    scene.query("has_tag", [&](ActorId actor) { return world.has_tag(actor, "state.belt_blocked"); });
    scene.query("settled", [&](ActorId /*actor*/) { return world.settled(); });
    scene.query("containers", [&](ActorId actor) { return world.containers(actor); });
    scene.query("stacks", [&](ActorId actor) { return world.stacks(actor); });
    scene.query("stack", [&](ActorId actor) { return world.stack(actor, herb); });
    scene.query("traits", [&](ActorId actor) { return world.traits(StackId{actor.value}); });
    scene.query("trait", [&](ActorId actor) { return world.trait(StackId{actor.value}, id_of<TraitId>("wear")); });
    scene.query("count", [&](ActorId actor) { return world.count(actor, herb); });
    scene.query("weight", [&](ActorId actor) { return world.weight(actor, sack); });
    scene.query("route", [&](ActorId actor) { return world.route(actor, herb, 30); });
    scene.query("active_slot", [&](ActorId actor) { return world.active_slot(actor, rail); });
    scene.query("in_place", [&](ActorId actor) { return world.in_place(actor, "right"); });
    scene.query("abilities", [&](ActorId actor) { return world.abilities(actor); });
    scene.query("stat", [&](ActorId actor) { return world.stat(actor, "guard"); });
    scene.query("shown", [&](ActorId actor) { return world.shown(actor); });
    scene.query("save_actor", [&](ActorId actor) { return world.save_actor(actor); });
    scene.query("belt", [&](ActorId actor) { return world.belt(actor); });
    scene.query("driver_slot", [&](ActorId actor) { return world.driver_slot(actor); });
    scene.query("belt_copies", [&](ActorId actor) { return world.belt_copies(actor, herb); });
    scene.query("belt_limit", [&](ActorId actor) { return world.belt_limit(actor, herb); });
    scene.query("can_assign", [&](ActorId actor) { return world.can_assign(actor, herb, Slot{1}); });
    scene.query("belt_assets", [&](ActorId actor) { return world.belt_assets(actor); });
    scene.query("ground_near",
                [&](ActorId actor) { return world.ground_near(world.actor(actor)->position, Fixed::from_int(5)); });
    scene.query("ground_count", [&](ActorId /*actor*/) { return world.ground_count(herb); });
    scene.query("check_invariants", [&](ActorId actor) { return world.check_invariants(actor); });
    scene.time("actors", 1, [&] { static_cast<void>(world.actors()); });
    scene.time("ground", 1, [&] { static_cast<void>(world.ground()); });
    scene.time("spawners", 1, [&] { static_cast<void>(world.spawners()); });
}

void time_queries_of_dealings(Scene& scene) {
    World& world = scene.world;
    const auto herb = id_of<ItemId>("herb");
    const auto next = [](ActorId actor) { return ActorId{actor.value + 1}; };
    scene.query("contents", [&](ActorId actor) { return world.contents(actor, id_of<ItemId>("thing_4")); });
    scene.query("access", [&](ActorId actor) {
        return world.access(actor, id_of<ContainerId>("chest"), {{}, next(actor)});
    });
    scene.query("openings", [&](ActorId actor) { return world.openings(actor); });
    scene.query("base_stat", [&](ActorId actor) { return world.base_stat(actor, "might"); });
    scene.query("meets_requirements",
                [&](ActorId actor) { return world.meets_requirements(actor, id_of<ItemId>("thing_8")); });
    scene.query("blocker", [&](ActorId actor) { return world.blocker(actor, {id_of<ContainerId>("worn"), 1}); });
    scene.query("cooldown_left", [&](ActorId actor) { return world.cooldown_left(actor, herb); });
    scene.query("ground_contents", [&](ActorId actor) { return world.ground_contents(StackId{actor.value}); });
    scene.query("shop", [&](ActorId actor) { return world.shop(actor); });
    scene.query("spendable", [&](ActorId actor) { return world.spendable(actor, herb); });
    scene.query("trade", [&](ActorId actor) { return world.trade(actor, next(actor)); });
    scene.query("trade_partners", [&](ActorId actor) { return world.trade_partners(actor); });
    scene.query("preview_transaction", [&](ActorId actor) {
        return world.preview_transaction({.label = "swap", .actor = actor}, [&](Transaction& transaction) {
            transaction.apply(Give{actor, herb, 3});
            transaction.apply(Pay{actor, herb, 2});
        });
    });
}

Timings time_calls(const Options& options, std::uint32_t scale, Dealings dealings) {
    Scene scene(options, scale, dealings);
    time_commands(scene);
    time_mixed_commands(scene);
    time_queries(scene);
    if (dealings == Dealings::with) time_queries_of_dealings(scene);
    return scene.timings;
}

Timings time_content(const Options& options, std::uint32_t scale) {
    const std::string toml =
        made_content(options.scaled(10'000) * scale, random_play_stacks, options.seed, Dealings::without);
    const double least_ns = 2e8 / options.shrink;
    ContentPtr content;
    Timings timings{{"parse", time_each_ns(least_ns, [&] { content = *Content::parse(toml); })}};
    timings.emplace_back("build", time_each_ns(least_ns, [&] { content = *Content::build(content->spec()); }));
    timings.emplace_back("to_toml", time_each_ns(least_ns, [&] { static_cast<void>(content->to_toml()); }));
    timings.emplace_back("a new World", time_each_ns(least_ns, [&] { const World world(content); }));
    return timings;
}

Measurement at_both_sizes(const std::function<Timings(std::uint32_t scale)>& time) {
    const Timings usual = time(1);
    const Timings large = time(10);
    Measurement result;
    for (const auto& timing : usual) {
        const auto match =
            std::find_if(large.begin(), large.end(), [&](const auto& one) { return one.first == timing.first; });
        if (match != large.end()) result.parts.push_back({timing.first, timing.second, match->second});
    }
    for (const Part& part : result.parts) result.ns = std::max(result.ns, part.ns);
    return result;
}

}  // namespace

void add_call_workloads(std::vector<Workload>& all) {
    const std::string target = "the slowest part is shown; each grows no faster than its job";
    const auto calls = [](Dealings dealings) {
        return [dealings](const Options& options) {
            return at_both_sizes([&](std::uint32_t scale) { return time_calls(options, scale, dealings); });
        };
    };
    all.push_back({"calls", target, calls(Dealings::without)});
    all.push_back({"dealings", target, calls(Dealings::with)});
    all.push_back({"content", target, [](const Options& options) {
                       return at_both_sizes([&](std::uint32_t scale) { return time_content(options, scale); });
                   }});
}

}  // namespace lockstow::bench
