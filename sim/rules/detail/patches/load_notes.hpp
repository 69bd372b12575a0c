#pragma once

#include <lockstow/sim/rules/actor_save.hpp>
#include <lockstow/sim/rules/detail/state/state.hpp>

namespace lockstow::rules {

/// Puts into words what a load does, with the names that things had when they were stored.
class LoadNotes {
public:
    /// Without `notes` to add to, it does nothing.
    LoadNotes(const State& state, std::vector<LoadNote>* notes) : state_(state), notes_(notes) {}

    [[nodiscard]] bool wanted() const { return notes_ != nullptr; }
    [[nodiscard]] std::size_t size() const { return wanted() ? notes_->size() : 0; }
    /// Learns a name that the present content may lack.
    void learn(std::uint64_t id, std::string_view name) { stored_names_.emplace(id, name); }
    /// The notes that follow are about this actor, or with none about the ground.
    void turn_to(ActorId actor);

    /// Notes what became of `count` of the stack at `position` in the save, whose id was `stack`.
    void items(LoadNote::Fate fate, const ActorSave& save, std::uint32_t position, StackId stack, std::uint32_t count,
               ContainerId to = {});
    /// Notes that something was left out, such as "the belt slot of" an item.
    template <class NameId>
    void cleared(std::string_view what, NameId of) {
        if (wanted()) add({.fate = LoadNote::Fate::cleared, .what = std::string(what) + ' ' + name(of)});
    }

private:
    template <class NameId>
    [[nodiscard]] std::string name(NameId id) const {
        return name(NameId::domain, id.value);
    }
    [[nodiscard]] std::string name(ActorId actor) const;
    [[nodiscard]] std::string name(std::string_view domain, std::uint64_t id) const;
    [[nodiscard]] std::string address(const ActorSave& save, std::uint32_t position) const;
    void add(LoadNote note);

    const State& state_;
    std::vector<LoadNote>* notes_;
    std::map<std::uint64_t, std::string> stored_names_;
    std::map<ActorId, std::string> owners_;  ///< kept, since the load may remove them
    ActorId actor_;
};

/// Gives the notes to the report of `options`. If the load is strict, having any is an error.
Status conclude(std::vector<LoadNote> notes, const LoadOptions& options);

}  // namespace lockstow::rules
