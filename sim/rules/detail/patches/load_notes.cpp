#include <lockstow/sim/rules/detail/patches/load_notes.hpp>

#include <fmt/format.h>

namespace lockstow::rules {

void LoadNotes::turn_to(ActorId actor) {
    actor_ = actor;
    if (wanted() && actor) owners_.emplace(actor, name(actor));
}

std::string LoadNotes::name(ActorId actor) const {
    const NameRow* const given = state_.names.find(actor);
    return given != nullptr ? name_in(bytes_of(*given)) : fmt::format("actor{}", actor.value);
}

std::string LoadNotes::name(std::string_view domain, std::uint64_t id) const {
    if (const std::string_view present = state_.content->name(domain, id); !present.empty())
        return std::string(present);
    const auto stored = stored_names_.find(id);
    return stored != stored_names_.end() ? stored->second : fmt::format("${:x}", id);
}

std::string LoadNotes::address(const ActorSave& save, std::uint32_t position) const {
    std::string text;
    for (std::uint32_t depth = 0; depth <= limits::depth; ++depth) {
        const SavedStack& stack = save.stacks[position];
        text += stack.container || actor_ ? name(stack.container) : "ground";
        if (const std::optional<SavedAddress>& at = stack.address) {
            const Container* const now = state_.catalogue.containers.find(stack.container);
            const bool in_grid = at->y != 0 || (now != nullptr && now->layout == Layout::grid);
            text += at->slot_name ? fmt::format("[{}]", name(at->slot_name))
                                  : (in_grid ? fmt::format("[{},{}]", at->x, at->y) : fmt::format("[{}]", at->x));
        }
        if (!stack.holder) break;
        position = *stack.holder;
        text += " in ";
    }
    return text;
}

void LoadNotes::items(LoadNote::Fate fate, const ActorSave& save, std::uint32_t position, StackId stack,
                      std::uint32_t count, ContainerId to) {
    if (!wanted()) return;
    LoadNote note{fate, 0, stack.value, name(save.stacks[position].item), count, address(save, position)};
    if (fate != LoadNote::Fate::skipped) note.to = to ? name(to) : "ground";
    add(std::move(note));
}

void LoadNotes::add(LoadNote note) {
    constexpr auto verbs = std::to_array<std::string_view>({"moved", "dropped", "skipped", "cleared"});
    note.actor = actor_.value;
    note.text = fmt::format("{}{} {}", actor_ ? owners_[actor_] + ": " : "", verbs[static_cast<std::size_t>(note.fate)],
                            note.what);
    if (note.count > 1) note.text += fmt::format("*{}", note.count);
    if (!note.from.empty()) note.text += " from " + note.from;
    if (note.fate == LoadNote::Fate::moved) note.text += " to " + note.to;
    notes_->push_back(std::move(note));
}

Status conclude(std::vector<LoadNote> notes, const LoadOptions& options) {
    Status status;
    if (options.strict && !notes.empty()) {
        status = Error{
            fmt::format("the load is strict, and this content would change what was stored: {}{}", notes.front().text,
                        notes.size() > 1 ? fmt::format(", and {} more", notes.size() - 1) : ""),
            ErrorCode::data_loss};
    }
    if (options.report != nullptr) options.report->notes = std::move(notes);
    return status;
}

}  // namespace lockstow::rules
