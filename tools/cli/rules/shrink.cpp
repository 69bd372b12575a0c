#include <lockstow/cli/rules/shrink.hpp>
#include <lockstow/sim/rules/text/command_fields.hpp>

#include <algorithm>
#include <set>

namespace lockstow::cli::rules {
namespace {

/// Passes that try every pair of commands are worth their cost only up to here.
constexpr std::size_t few_cues = 40;

/// Calls `visit` with each field of a cue's command that is a `T`.
template <class T, class Visit>
void for_each_field(Cue& cue, const Visit& visit) {
    if (!cue.step.command) return;
    const text::CommandFields fields(*cue.step.command);
    for (const text::CommandFields::Field& field : fields.all()) {
        if (const auto* value = std::get_if<T*>(&field.pointer)) visit(**value);
    }
}

/// Ids are handed out in order, so leaving a command out changes the ids of all that is made after it.
template <class MadeId>
class Renumbering {
public:
    Renumbering(const Script& old, MadeId (*made_by)(const Cue&)) : made_by_(made_by) {
        for (const Cue& cue : old.cues) {
            if (const MadeId id = made_by(cue)) now_[id] = {};
        }
    }

    /// False if the cue names something that is no longer made.
    bool apply(Cue& cue) const {
        bool exists = true;
        for_each_field<MadeId>(cue, [&](MadeId& id) {
            const auto found = now_.find(id);
            if (found == now_.end()) return;
            id = found->second;
            exists = exists && id;
        });
        return exists;
    }
    void note(const Cue& as_it_was, const Cue& as_it_is) {
        if (const MadeId id = made_by_(as_it_was)) now_[id] = made_by_(as_it_is);
    }

private:
    MadeId (*made_by_)(const Cue&);
    std::map<MadeId, MadeId> now_;
};

StackId dropped_by(const Cue& cue) {
    const std::optional<Command>& command = cue.step.command;
    const bool drops =
        command && (std::holds_alternative<Drop>(*command) || std::holds_alternative<DropHeld>(*command));
    return drops ? cue.outcome.stack : StackId{};
}

/// The way to name a stack that depends least on other commands.
StackRef sturdiest_name(const World& world, ActorId actor, const StackRef& name) {
    const std::optional<StackView> stack = world.stack(actor, name);
    if (!stack) return name;
    if (world.stack(actor, stack->item).value_or(StackView{}).id == stack->id) return stack->item;
    if (stack->slot) return *stack->slot;
    return stack->address ? *stack->address : name;
}

class Shrinker {
public:
    Shrinker(Script script, Fault& fault, const ProgressCallback& progress)
        : best_(std::move(script)), fault_(fault), progress_(progress), first_size_(best_.cues.size()) {}

    Script shrink() {
        best_.cut(fault_.shown_by(best_).value_or(best_.end));
        name_actors();
        keep_if([](const Cue& cue, std::size_t /*index*/) { return static_cast<bool>(cue.outcome); });
        while (true) {
            const std::size_t size = best_.cues.size();
            drop_actors();
            attempt(best_.cues, best_.end, true);
            close_all_gaps();
            drop_runs();
            if (best_.cues.size() <= few_cues) polish();
            if (best_.cues.size() == size) return std::move(best_);
        }
    }

private:
    /// Takes these cues, with their ids put right, if they still show the fault.
    bool attempt(const std::vector<Cue>& cues, Frame end, bool rename_stacks = false) {
        Renumbering<ActorId> actors(best_, [](const Cue& cue) { return cue.outcome.actor; });
        Renumbering<SpawnerId> spawners(best_, [](const Cue& cue) { return cue.outcome.spawner; });
        Renumbering<StackId> ground(best_, dropped_by);
        Script trial{best_.setup, best_.first, end};
        const auto stage = trial.open_stage();
        for (const Cue& old : cues) {
            Cue cue = old;
            if (!actors.apply(cue) || !spawners.apply(cue) || !ground.apply(cue)) continue;
            while (stage->world().frame() < cue.frame) stage->end_frame();
            if (rename_stacks && cue.step.command) {
                stage->begin_frame();
                const ActorId actor = actor_of(*cue.step.command);
                for_each_field<StackRef>(cue,
                                         [&](StackRef& name) { name = sturdiest_name(stage->world(), actor, name); });
            }
            cue.outcome = stage->run(cue.step);
            actors.note(old, cue);
            spawners.note(old, cue);
            ground.note(old, cue);
            trial.cues.push_back(std::move(cue));
        }
        const std::optional<Frame> needed = fault_.shown_by(trial);
        if (!needed) return false;
        trial.cut(*needed);
        best_ = std::move(trial);
        if (progress_) progress_(first_size_ - best_.cues.size(), first_size_);
        return true;
    }

    bool keep_if(const std::function<bool(const Cue&, std::size_t index)>& keeps) {
        std::vector<Cue> kept;
        for (std::size_t index = 0; index < best_.cues.size(); ++index) {
            if (keeps(best_.cues[index], index)) kept.push_back(best_.cues[index]);
        }
        return kept.size() < best_.cues.size() && attempt(kept, best_.end);
    }

    bool drop_run(std::size_t from, std::size_t size) {
        return keep_if([&](const Cue& /*cue*/, std::size_t index) { return index < from || index >= from + size; });
    }

    /// An expectation that says `actor7` must go on meaning that actor when its id changes.
    void name_actors() {
        for (Cue& cue : best_.cues) {
            auto* spawn = cue.outcome.actor ? std::get_if<Spawn>(&*cue.step.command) : nullptr;
            if (spawn != nullptr && !text::is_plain_word(spawn->name))
                spawn->name = "actor" + std::to_string(cue.outcome.actor.value);
        }
    }

    static ActorId subject(const Cue& cue) {
        return cue.outcome.actor || !cue.step.command ? cue.outcome.actor : actor_of(*cue.step.command);
    }

    [[nodiscard]] std::vector<ActorId> subjects() const {
        std::set<ActorId> actors;
        for (const Cue& cue : best_.cues) actors.insert(subject(cue));
        return {actors.begin(), actors.end()};
    }

    /// Tries to drop runs of things, in halves, then quarters, and so on down to one at a time.
    static void halve(const std::function<std::size_t()>& count,
                      const std::function<bool(std::size_t, std::size_t)>& drop) {
        for (std::size_t size = count(); size > 0;) {
            size = (std::min(size, count()) + 1) / 2;
            // From the end, since a late command seldom needs to be there for an earlier one.
            for (std::size_t end = count(); end > 0; end = std::min(end, count())) {
                const std::size_t taken = std::min(size, end);
                end -= taken;
                drop(end, taken);
            }
            if (size == 1) return;
        }
    }

    void drop_actors() {
        halve([&] { return subjects().size(); },
              [&](std::size_t from, std::size_t size) {
                  const std::vector<ActorId> actors = subjects();
                  return keep_if([&](const Cue& cue, std::size_t /*index*/) {
                      return subject(cue) < actors[from] || subject(cue) > actors[from + size - 1];
                  });
              });
    }

    void drop_runs() {
        // Spawns stay at first: without its spawn, every later command of an actor goes too.
        halve([&] { return best_.cues.size(); },
              [&](std::size_t from, std::size_t size) {
                  return keep_if([&](const Cue& cue, std::size_t index) {
                      return index < from || index >= from + size || (size > 1 && cue.outcome.actor);
                  });
              });
    }

    /// Shortens the idle frames before each cue, and before the last frame, to what `shortened` gives.
    bool close_gaps(const std::function<std::uint32_t(std::size_t index, std::uint32_t idle)>& shortened) {
        std::vector<Cue> cues = best_.cues;
        cues.push_back({best_.end - 1});
        Frame next_free = best_.first;
        std::uint32_t saved = 0;
        for (std::size_t index = 0; index < cues.size() && best_.end > best_.first; ++index) {
            const Frame frame = cues[index].frame;
            if (frame > next_free) saved += (frame - next_free) - shortened(index, frame - next_free);
            next_free = frame + 1;
            cues[index].frame = frame - saved;
        }
        cues.pop_back();
        return saved > 0 && attempt(cues, best_.end - saved);
    }

    void close_all_gaps() {
        for (const std::uint32_t most : {0U, 32U, 1024U}) {
            if (close_gaps([&](std::size_t /*index*/, std::uint32_t idle) { return std::min(idle, most); })) return;
        }
    }

    /// Lowers a count or a duration of one cue by `by`, and drops the cue at `dropped` if there is one.
    bool lower_number(std::size_t index, std::uint32_t by, std::size_t dropped = SIZE_MAX) {
        std::vector<Cue> cues = best_.cues;
        bool lowered = false;
        const auto lower = [&](std::uint32_t& number) {
            lowered = number > by;
            if (lowered) number -= by;
        };
        if (index < cues.size()) for_each_field<std::uint32_t>(cues[index], lower);
        if (dropped < cues.size()) cues.erase(cues.begin() + static_cast<std::ptrdiff_t>(dropped));
        return lowered && attempt(cues, best_.end);
    }

    /// What the halving misses: commands that cancel each other out, and numbers and waits that are too large.
    void polish() {
        for (std::size_t first = 0; first < best_.cues.size(); ++first) {
            for (std::size_t second = first + 1; second < best_.cues.size(); ++second) {
                const auto is_neither = [&](const Cue& /*cue*/, std::size_t index) {
                    return index != first && index != second;
                };
                const bool shrank =
                    drop_run(first, second - first + 1) || keep_if(is_neither) || lower_number(first, 1, second);
                if (shrank) second = first;
            }
        }
        for (std::size_t index = 0; index <= best_.cues.size(); ++index) {
            for (std::uint32_t by = 1U << 31U; by > 0; by /= 2) {
                lower_number(index, by);
                close_gaps(
                    [&](std::size_t at, std::uint32_t idle) { return at == index && idle >= by ? idle - by : idle; });
            }
        }
    }

    Script best_;
    Fault& fault_;
    const ProgressCallback& progress_;
    std::size_t first_size_;
};

}  // namespace

Script shrink(Script script, Fault& fault, const ProgressCallback& progress) {
    return Shrinker(std::move(script), fault, progress).shrink();
}

}  // namespace lockstow::cli::rules
