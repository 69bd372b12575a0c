#include <lockstow/cli/detail/rules/rerun.hpp>
#include <lockstow/cli/detail/rules/shrink.hpp>

#include <algorithm>
#include <set>

namespace lockstow::cli::rules {
namespace {

/// Passes that try every pair of commands are worth their cost only up to here.
constexpr std::size_t few_entries = 40;

std::uint64_t work_of(const Script& script, const std::vector<ScriptEntry>& entries, Frame end) {
    return entries.size() + (end - script.first) / 16 +
           (script.setup.snapshot ? script.setup.snapshot->size() / 256 : 0);
}

class Shrinker {
public:
    Shrinker(Script script, Fault& fault, std::uint64_t work, const ProgressCallback& progress)
        : best_(std::move(script)),
          fault_(fault),
          progress_(progress),
          first_size_(best_.entries.size()),
          work_left_(work) {}

    Shrunk shrink() {
        best_.cut(fault_.shown_by(best_).value_or(best_.end));
        name_actors();
        attempt(best_.entries, best_.end, issue_as_usual);
        while (true) {
            const std::size_t size = best_.entries.size();
            attempt(best_.entries, best_.end, name_stacks_sturdily);
            drop_actors();
            close_all_gaps();
            drop_runs();
            drop_parts();
            if (best_.entries.size() <= few_entries) polish();
            if (best_.entries.size() == size) break;
        }
        const bool minimal = work_left_ != 0;
        // Even a search that was cut short gives a script that reads well.
        work_left_ = UINT64_MAX;
        attempt(best_.entries, best_.end, issue_as_usual);
        attempt(best_.entries, best_.end, name_stacks_readably);
        return {std::move(best_), minimal};
    }

private:
    /// Takes these entries if they still show the fault.
    bool attempt(const std::vector<ScriptEntry>& entries, Frame end, EntryEdit edit_entry = nullptr) {
        if (work_left_ == 0) return false;
        if (progress_) progress_(first_size_ - best_.entries.size(), first_size_);
        work_left_ -= std::min(work_left_, work_of(best_, entries, end));
        Script trial = rerun(best_, entries, end, edit_entry);
        const std::optional<Frame> needed = fault_.shown_by(trial);
        if (!needed) return false;
        trial.cut(*needed);
        best_ = std::move(trial);
        return true;
    }

    bool keep_if(const std::function<bool(const ScriptEntry&, std::size_t index)>& keeps) {
        if (work_left_ == 0) return false;
        std::vector<ScriptEntry> kept;
        for (std::size_t index = 0; index < best_.entries.size(); ++index) {
            if (keeps(best_.entries[index], index)) kept.push_back(best_.entries[index]);
        }
        return kept.size() < best_.entries.size() && attempt(kept, best_.end);
    }

    bool drop_run(std::size_t from, std::size_t size) {
        return keep_if(
            [&](const ScriptEntry& /*entry*/, std::size_t index) { return index < from || index >= from + size; });
    }

    /// An expectation that says `actor7` must go on meaning that actor when its id changes.
    void name_actors() {
        for (ScriptEntry& entry : best_.entries) {
            if (!entry.outcome.actor) continue;
            LoggedCommand step = entry.step.unpacked();
            auto* spawn = step.command ? std::get_if<Spawn>(&*step.command) : nullptr;
            if (spawn == nullptr || text::is_plain_word(spawn->name)) continue;
            spawn->name = "actor" + std::to_string(entry.outcome.actor.value);
            entry.step = step;
        }
    }

    static ActorId subject(const ScriptEntry& entry) {
        const LoggedCommand step = entry.step.unpacked();
        const auto commands = scenario::commands_in(step);
        return entry.outcome.actor || commands.empty() ? entry.outcome.actor : actor_of(*commands.front().command);
    }

    [[nodiscard]] std::vector<ActorId> subjects() const {
        std::set<ActorId> actors;
        for (const ScriptEntry& entry : best_.entries) actors.insert(subject(entry));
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
                  return keep_if([&](const ScriptEntry& entry, std::size_t /*index*/) {
                      const ActorId actor = subject(entry);
                      return actor < actors[from] || actor > actors[from + size - 1];
                  });
              });
    }

    void drop_runs() {
        // Spawns stay at first: without its spawn, every later command of an actor goes too.
        halve([&] { return best_.entries.size(); },
              [&](std::size_t from, std::size_t size) {
                  return keep_if([&](const ScriptEntry& entry, std::size_t index) {
                      return index < from || index >= from + size || (size > 1 && entry.outcome.actor);
                  });
              });
    }

    /// Tries each transaction without each of its commands, and one that has a single command as just that.
    void drop_parts() {
        for (std::size_t index = 0; index < best_.entries.size() && work_left_ != 0; ++index) {
            for (std::size_t part = best_.entries[index].step.unpacked().steps.size(); part > 0; --part) {
                if (index >= best_.entries.size()) break;
                LoggedCommand step = best_.entries[index].step.unpacked();
                if (part > step.steps.size()) break;
                if (step.steps.size() == 1) {
                    step = LoggedCommand(step.steps.front());
                } else {
                    step.steps.erase(step.steps.begin() + static_cast<std::ptrdiff_t>(part - 1));
                }
                std::vector<ScriptEntry> entries = best_.entries;
                entries[index].step = step;
                attempt(entries, best_.end);
            }
        }
    }

    /// Shortens the idle frames before each entry, and before the last frame, to what `shortened` gives.
    bool close_gaps(const std::function<std::uint32_t(std::size_t index, std::uint32_t idle)>& shortened) {
        std::vector<ScriptEntry> entries = best_.entries;
        entries.push_back({best_.end - 1});
        Frame next_free = best_.first;
        std::uint32_t saved = 0;
        for (std::size_t index = 0; index < entries.size() && best_.end > best_.first; ++index) {
            const Frame frame = entries[index].frame;
            if (frame > next_free) saved += (frame - next_free) - shortened(index, frame - next_free);
            next_free = frame + 1;
            entries[index].frame = frame - saved;
        }
        entries.pop_back();
        return saved > 0 && attempt(entries, best_.end - saved);
    }

    void close_all_gaps() {
        for (const std::uint32_t most : {0U, 32U, 1024U}) {
            if (close_gaps([&](std::size_t /*index*/, std::uint32_t idle) { return std::min(idle, most); })) return;
        }
    }

    /// Lowers a count or a duration of one entry by `by`, and drops the entry at `dropped` if there is one.
    bool lower_number(std::size_t index, std::uint32_t by, std::size_t dropped = SIZE_MAX) {
        std::vector<ScriptEntry> entries = best_.entries;
        bool lowered = false;
        const auto lower = [&](std::uint32_t& number) {
            lowered = number > by;
            if (lowered) number -= by;
        };
        if (index < entries.size()) {
            LoggedCommand step = entries[index].step.unpacked();
            for_each_field<std::uint32_t>(step, lower);
            entries[index].step = step;
        }
        if (dropped < entries.size()) entries.erase(entries.begin() + static_cast<std::ptrdiff_t>(dropped));
        return lowered && attempt(entries, best_.end);
    }

    /// Tries each field of one entry at its default value.
    void clear_fields(std::size_t index) {
        for (std::size_t field = 0; index < best_.entries.size(); ++field) {
            LoggedCommand step = best_.entries[index].step.unpacked();
            if (!step.command) return;
            Command& command = *step.command;
            Command blank = text::blank_command(command.index());
            const text::CommandFields fields(command);
            const text::CommandFields defaults(blank);
            if (field >= fields.all().size()) return;
            if (fields.all()[field].name == "name") continue;
            std::visit([&]<class T>(T* value) { *value = *std::get<T*>(defaults.all()[field].pointer); },
                       fields.all()[field].pointer);
            std::vector<ScriptEntry> entries = best_.entries;
            entries[index].step = step;
            attempt(entries, best_.end);
        }
    }

    /// What the halving misses: commands that cancel each other out, and numbers and waits that are too large.
    void polish() {
        for (std::size_t first = 0; first < best_.entries.size(); ++first) {
            for (std::size_t second = first + 1; second < best_.entries.size(); ++second) {
                const auto is_neither = [&](const ScriptEntry& /*entry*/, std::size_t index) {
                    return index != first && index != second;
                };
                const bool shrank =
                    drop_run(first, second - first + 1) || keep_if(is_neither) || lower_number(first, 1, second);
                if (shrank) second = first;
            }
        }
        for (std::size_t index = 0; index <= best_.entries.size(); ++index) {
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

std::uint64_t usual_work(const Script& script) { return 40'000'000 + 50 * work_of(script, script.entries, script.end); }

Shrunk shrink(Script script, Fault& fault, std::uint64_t work, const ProgressCallback& progress) {
    return Shrinker(std::move(script), fault, work, progress).shrink();
}

}  // namespace lockstow::cli::rules
