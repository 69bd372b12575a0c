#include <lockstow/cli/detail/rules/restage.hpp>
#include <lockstow/cli/detail/rules/shrink.hpp>

#include <algorithm>
#include <set>

namespace lockstow::cli::rules {
namespace {

/// Passes that try every pair of commands are worth their cost only up to here.
constexpr std::size_t few_cues = 40;

std::uint64_t work_of(const Script& script, const std::vector<Cue>& cues, Frame end) {
    return cues.size() + (end - script.first) / 16 + (script.setup.snapshot ? script.setup.snapshot->size() / 256 : 0);
}

class Shrinker {
public:
    Shrinker(Script script, Fault& fault, std::uint64_t work, const ProgressCallback& progress)
        : best_(std::move(script)),
          fault_(fault),
          progress_(progress),
          first_size_(best_.cues.size()),
          work_left_(work) {}

    Shrunk shrink() {
        best_.cut(fault_.shown_by(best_).value_or(best_.end));
        name_actors();
        attempt(best_.cues, best_.end, issue_as_usual);
        while (true) {
            const std::size_t size = best_.cues.size();
            attempt(best_.cues, best_.end, name_stacks_sturdily);
            drop_actors();
            close_all_gaps();
            drop_runs();
            if (best_.cues.size() <= few_cues) polish();
            if (best_.cues.size() == size) break;
        }
        const bool minimal = work_left_ != 0;
        // Even a search that was cut short gives a script that reads well.
        work_left_ = UINT64_MAX;
        attempt(best_.cues, best_.end, issue_as_usual);
        attempt(best_.cues, best_.end, name_stacks_readably);
        return {std::move(best_), minimal};
    }

private:
    /// Takes these cues if they still show the fault.
    bool attempt(const std::vector<Cue>& cues, Frame end, Rewording reword = nullptr) {
        if (work_left_ == 0) return false;
        work_left_ -= std::min(work_left_, work_of(best_, cues, end));
        Script trial = restage(best_, cues, end, reword);
        const std::optional<Frame> needed = fault_.shown_by(trial);
        if (!needed) return false;
        trial.cut(*needed);
        best_ = std::move(trial);
        if (progress_) progress_(first_size_ - best_.cues.size(), first_size_);
        return true;
    }

    bool keep_if(const std::function<bool(const Cue&, std::size_t index)>& keeps) {
        if (work_left_ == 0) return false;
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
    void halve(const std::function<std::size_t()>& count,
               const std::function<bool(std::size_t, std::size_t)>& drop) const {
        for (std::size_t size = count(); size > 0;) {
            size = (std::min(size, count()) + 1) / 2;
            // From the end, since a late command seldom needs to be there for an earlier one.
            for (std::size_t end = count(); end > 0 && work_left_ != 0; end = std::min(end, count())) {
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

    /// Tries each field of one cue at its default value.
    void clear_fields(std::size_t index) {
        for (std::size_t field = 0; index < best_.cues.size() && best_.cues[index].step.command; ++field) {
            std::vector<Cue> cues = best_.cues;
            Command& command = *cues[index].step.command;
            Command blank = text::blank_command(command.index());
            const text::CommandFields fields(command);
            const text::CommandFields defaults(blank);
            if (field >= fields.all().size()) return;
            if (fields.all()[field].name == "name") continue;
            std::visit([&]<class T>(T* value) { *value = *std::get<T*>(defaults.all()[field].pointer); },
                       fields.all()[field].pointer);
            attempt(cues, best_.end);
        }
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
            clear_fields(index);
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
    std::uint64_t work_left_;
};

}  // namespace

std::uint64_t usual_work(const Script& script) { return 40'000'000 + 50 * work_of(script, script.cues, script.end); }

Shrunk shrink(Script script, Fault& fault, std::uint64_t work, const ProgressCallback& progress) {
    return Shrinker(std::move(script), fault, work, progress).shrink();
}

}  // namespace lockstow::cli::rules
