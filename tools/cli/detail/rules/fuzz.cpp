#include <lockstow/cli/detail/rules/mutator.hpp>
#include <lockstow/cli/detail/rules/shrink.hpp>
#include <lockstow/cli/detail/rules/verbs.hpp>
#include <lockstow/scenario/detail/inspector.hpp>
#include <lockstow/scenario/detail/random_player.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>

namespace lockstow::cli::rules {
namespace {

/// Each round is a fresh world, so rounds can run side by side, and a failure has a short history.
constexpr std::uint64_t commands_per_round = 20'000;

using OutcomeCounts = std::array<std::uint64_t, enum_names(Refusal{}).size()>;

class Round {
public:
    Round(const ContentPtr& content, std::uint64_t seed, std::uint64_t number)
        : random_(Random::stream(seed, fmt::format("fuzz.{}", number))),
          setup_{content, made_up_settings(random_)},
          stepper_(setup_),
          inspector_(setup_, frames_between_audits),
          mutator_(stepper_.world(), random_) {
        stepper_.watch(inspector_);
    }

    [[nodiscard]] const scenario::StepperSetup& setup() const { return setup_; }
    scenario::Stepper& stepper() { return stepper_; }
    [[nodiscard]] const OutcomeCounts& outcomes() const { return outcomes_; }

    const std::optional<scenario::Violation>& play(std::uint64_t commands) {
        populate();
        for (std::uint64_t played = 0; played < commands && !inspector_.violation(); ++played) {
            const std::uint64_t frames = random_.chance(1, 64) ? random_.below(30) : random_.below(2);
            for (std::uint64_t frame = 0; frame < frames; ++frame) stepper_.end_frame();
            stepper_.begin_frame();
            ++outcomes_[static_cast<std::size_t>(stepper_.run(next_step()).refusal)];
        }
        stepper_.end_frame();
        stepper_.finish();
        return inspector_.violation();
    }

private:
    static WorldSettings made_up_settings(Random& random) {
        WorldSettings settings;
        settings.players = random.between<std::uint8_t>(1, 4);
        settings.seed = random.next();
        settings.cheats = random.chance(7, 8);
        if (random.chance(1, 8)) settings.limits = {12, 150, 40, 12, 3};
        return settings;
    }

    /// The spawns are made elsewhere and repeated here, so that the watchers see them as commands.
    void populate() {
        scenario::Stepper rehearsal(setup_);
        const auto kinds = static_cast<std::uint32_t>(setup_.content->spec().actors.size());
        spawn_for_random_play(rehearsal.world(), std::clamp(2 * kinds, 8U, 64U), random_);
        rehearsal.world().end_frame();
        LOCKSTOW_ASSERT(stepper_.run_frame(rehearsal.world().store().latest_logs().commands.span()));
    }

    LoggedCommand next_step() {
        const Player player{static_cast<std::uint8_t>(random_.below(setup_.settings.players))};
        return random_.chance(1, 24) ? next_transaction(player) : next_command(player);
    }

    /// Each command is chosen in the light of those before it.
    LoggedCommand next_transaction(Player player) {
        LoggedCommand whole{.transaction = LoggedTransaction{"fuzz"}};
        stepper_.world().rehearse([&] {
            for (std::uint64_t parts = random_.below(5); parts > 0; --parts)
                scenario::apply_step(stepper_.world(), whole.steps.emplace_back(next_command(player)));
        });
        if (random_.chance(1, 2)) whole.player = player;
        if (!whole.steps.empty() && random_.chance(1, 2)) whole.transaction->actor = actor_of(*whole.steps[0].command);
        if (random_.chance(1, 8)) whole.transaction->refusal = Refusal::vetoed;
        return whole;
    }

    LoggedCommand next_command(Player player) {
        LoggedCommand step{player};
        if (random_.chance(15, 16)) step.command = random_command(stepper_.world(), player, random_);
        if (!step.command) {
            step.command = mutator_.invent();
            if (random_.chance(3, 4)) step.player = scenario::usual_issuer(stepper_.world(), *step.command);
        } else if (random_.chance(1, 6)) {
            mutator_.mutate(*step.command);
        }
        // Made-up names would only make a failing scenario harder to read.
        auto* spawn = std::get_if<Spawn>(&*step.command);
        if (spawn != nullptr && spawn->name.size() <= limits::actor_name_bytes) spawn->name.clear();
        if (random_.chance(1, 8)) step.player.reset();
        if (random_.chance(1, 32)) step.answers.overruled.push_back(random_.between(0U, 2U));
        if (random_.chance(1, 32))
            step.answers.overruled.push_back(Answers::first_permission + random_.between(0U, 2U));
        return step;
    }

    Random random_;
    scenario::StepperSetup setup_;
    scenario::Stepper stepper_;
    scenario::Inspector inspector_;
    Mutator mutator_;
    OutcomeCounts outcomes_{};
};

struct FuzzPlan {
    ContentPtr content;
    std::uint64_t seed = 0;
    std::uint64_t commands = 0;

    [[nodiscard]] std::uint64_t commands_in(std::uint64_t round) const {
        return std::min(commands_per_round, commands - round * commands_per_round);
    }
};

Result<Report> report_violation(const Call& call, const FuzzPlan& plan, std::uint64_t number) {
    Round round(plan.content, plan.seed, number);
    Script script{round.setup()};
    ScriptRecorder taker(script);
    round.stepper().watch(taker);
    const std::string violation = round.play(plan.commands_in(number))->text;
    std::uint64_t commands = number * commands_per_round;
    for (const std::uint64_t count : round.outcomes()) commands += count;
    call.print(fmt::format("Broken after {} commands: {}\n", commands, violation));
    Report report{Exit::finding};
    report.json.set("ok", false).set("commands", commands).set("violation", violation);

    const FoundFault fault = broken_invariant(script);
    if (!*fault) {
        report.text += "The same commands do not break it again, so choosing a command must have changed the world.\n";
        return report;
    }
    call.print("Looking for the fewest commands that break it.\n");
    const std::uint64_t work = usual_work(script);
    const ScenarioFiles files =
        (*fault)->as_scenario(shrink(std::move(script), **fault, work, call.progress("minimize")).script);
    const bool named = call.has("--output");
    const Result<std::string> chosen = named ? call.text("--output") : files.add(fmt::format("fuzz-{}.scn", plan.seed));
    if (!chosen) return chosen.error();
    const std::string& output = *chosen;
    if (const Status written = named ? files.write(output, call.texts("--content")) : Status(); !written) {
        return written.error();
    }
    report.text += fmt::format("Wrote {}.\n", output);
    report.json.set("scenario", output);
    return report;
}

Report report_clean(const FuzzPlan& plan, const OutcomeCounts& counts) {
    Json refusals = Json::object();
    std::size_t reasons = 0;
    for (std::size_t i = 1; i < counts.size(); ++i) {
        refusals.set(enum_names(Refusal{})[i], counts[i]);
        if (counts[i] > 0) ++reasons;
    }
    const std::uint64_t refused = plan.commands - counts[0];
    return {
        Exit::ok,
        fmt::format("No violation in {} commands; {} were refused, for {} reasons.\n", plan.commands, refused, reasons),
        Json::object()
            .set("ok", true)
            .set("commands", plan.commands)
            .set("refused", refused)
            .set("refusals", std::move(refusals))};
}

Result<Report> fuzz_file(const Call& call) {
    const Result<ContentPtr> content = Content::read(call.text("--content"));
    if (!content) return content.error();
    if ((*content)->spec().actors.empty())
        return Error{"it has no [actor] to play with", ErrorCode::bad_text}.in(call.text("--content"));
    return fuzz_content(call, *content);
}

}  // namespace

Result<Report> fuzz_content(const Call& call, const ContentPtr& content) {
    const FuzzPlan plan{content, call.number("--seed"), call.number("--commands")};
    const std::uint64_t rounds = (plan.commands + commands_per_round - 1) / commands_per_round;

    // Every round before the first broken one is played, so the result does not depend on the threads.
    std::atomic<std::uint64_t> first_broken = rounds;
    std::mutex guard;
    OutcomeCounts counts{};
    std::uint64_t finished = 0;
    {
        const ProgressCallback progress = call.progress("fuzz");
        run_jobs(static_cast<std::size_t>(rounds), call.number<std::size_t>("--jobs"), [&](std::size_t number) {
            if (number > first_broken) return;
            Round round(plan.content, plan.seed, number);
            const bool broken = round.play(plan.commands_in(number)).has_value();
            const std::lock_guard lock(guard);
            if (broken && number < first_broken) first_broken = number;
            for (std::size_t i = 0; i < counts.size(); ++i) counts[i] += round.outcomes()[i];
            if (progress) progress(++finished, rounds);
        });
    }
    if (first_broken < rounds) return report_violation(call, plan, first_broken);
    return report_clean(plan, counts);
}

Verb fuzz_verb() {
    return {"fuzz",
            "Play random commands, legal and not, against the invariants",
            "fuzz --content armoury.toml --commands 5000000",
            {Option::text("--content", "F", "The content").required(),
             Option::number("--seed", "The same seed plays the same commands", 0, UINT64_MAX).by_default("0"),
             Option::number("--commands", "How many to play", 1, 1'000'000'000'000).by_default("1000000"),
             Option::text("-o,--output", "OUT.scn", "Where a failure goes, minimized (fuzz-SEED.scn)"), jobs_option()},
            fuzz_file};
}

}  // namespace lockstow::cli::rules
